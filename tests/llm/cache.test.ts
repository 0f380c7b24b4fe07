import { offlineModel } from '../../src/compile/preview';
import { forgetReplies } from '../../src/llm/cache';
import { askAll, manyRequests, OK, request, setUp } from './support';

const replies = async (host) => (await host.store.list('replies')).map(({ name }) => name);

test('a session that is asked nothing makes no request and writes nothing', async () => {
  const { open, server, host } = await setUp({ batchApi: true });
  const session = await open();
  await session.collect();
  expect(await session.submit()).toBe(false);
  await session.close();
  expect([server.requests.length, host.stored.size]).toEqual([0, 0]);
});

test('a reply is stored before it is returned, and is not paid twice', async () => {
  const { open, calls, host, settings } = await setUp();
  await (await open()).ask(request());
  const next = await open({}, { timeout: 5, concurrency: 1 });
  expect(await next.ask(request('notes', { priority: 5 }))).toEqual(OK);
  expect(next.usage().write).toMatchObject({ cacheHits: 1, requests: 0 });
  expect(calls).toHaveLength(1);
  expect(await (await offlineModel(host, settings)).cached(request())).toEqual({
    ok: true,
    text: 'OK',
  });
  expect(
    await (await offlineModel(host, settings, { fresh: true })).cached(request()),
  ).toBeUndefined();
});

test('another model, effort or text misses the cache, as do fresh builds and questions', async () => {
  const { open, calls } = await setUp();
  await (await open()).ask(request());
  await (await open({}, { model: 'other' })).ask(request());
  await (await open({}, { reasoningEffort: 'low' })).ask(request());
  await (await open()).ask(request('notes', { system: 'Other' }));
  await (await open({ fresh: true })).ask(request());
  await (await open()).ask(request('question', { step: 'ask' }));
  await (await open()).ask(request('question', { step: 'ask' }));
  expect(calls).toHaveLength(7);
});

test.each(['', '{"version":1,"no', '{"version":1,"text":5}', 'null'])(
  'damage (%j) costs one request',
  async (damage) => {
    const { open, calls, host } = await setUp();
    await (await open()).ask(request());
    host.stored.set((await replies(host))[0], damage);
    expect(await (await open()).ask(request())).toEqual(OK);
    expect(calls).toHaveLength(2);
  },
);

test('a newer format is refused, and left as it is', async () => {
  const { open, host } = await setUp();
  await (await open()).ask(request());
  const [name] = await replies(host);
  host.stored.set(name, '{"version":2}');
  await expect((await open()).ask(request())).rejects.toMatchObject({ code: 'newer-format' });
  await expect(forgetReplies(host.store, new Set())).rejects.toMatchObject({
    code: 'newer-format',
  });
  expect(host.stored.has(name)).toBe(true);
});

test('the oldest replies go when the cache is full', async () => {
  const { open, host } = await setUp();
  host.stored.set('replies/old.json', 'x'.repeat(50_000_000));
  const session = await open();
  await session.ask(request());
  await session.close();
  expect(await replies(host)).toEqual([expect.stringMatching(/^replies\/[0-9a-f]{64}\.json$/)]);
});

test('replies that carry a removed note are forgotten, cheaply when nothing changed', async () => {
  const { open, host, settings } = await setUp();
  await askAll(await open(), [...manyRequests(2), request('both', { notes: ['r0.md', 'r1.md'] })]);
  await forgetReplies(host.store, new Set(['r0.md', 'other.md']));
  expect(await replies(host)).toHaveLength(1);
  expect(await (await offlineModel(host, settings)).cached(request('r0'))).toEqual({
    ok: true,
    text: 'OK',
  });

  const spies = (['read', 'write', 'list'] as const).map((name) => jest.spyOn(host.store, name));
  await forgetReplies(host.store, new Set(['other.md', 'r0.md']));
  expect(spies.map((spy) => spy.mock.calls.length)).toEqual([1, 0, 0]);
});

import { forgetReplies } from '../../../src/llm/cache';
import { hasPendingJobs } from '../../../src/llm/jobs/record';
import { splitJobs } from '../../../src/llm/jobs/protocol';
import { inWords } from '../../../src/messages/message';
import { askAll, KEY, manyRequests, OK, planRequest, httpError, request, setUp } from '../support';

/** The round protocol, as a build follows it. */
async function rounds(session, requests, { noWait = false, onProgress = (_) => {} } = {}) {
  try {
    for (;;) {
      await session.collect();
      const replies = await askAll(session, requests);
      if (!(await session.submit()) || noWait) return replies;
      await session.wait(onProgress);
    }
  } finally {
    await session.close();
  }
}

const echo = ({ user }) => ({ text: `Reply to ${user}` });
const echoed = (requests) => requests.map((it) => ({ ok: true, ...echo(it) }));
const waiting = (count) => Array(count).fill('batch-job');
const isCreation = ({ method, path }) => method === 'POST' && path.endsWith('/batches');

describe.each(['custom', 'anthropic'])('jobs at %s', (provider) => {
  async function setUpJobs(settings = {}, behave: any = echo) {
    const made = await setUp({ provider, batchApi: true, ...settings }, behave);
    const { batches } = made.server;
    return {
      ...made,
      batches,
      sizes: () => batches.jobs.map(({ lines }) => lines.length),
      direct: () => made.calls.filter(({ batched }) => !batched).length,
      leftovers: () => [
        ...batches.files.keys(),
        ...batches.jobs.filter((job) => job.vendor === 'anthropic' && !job.deleted),
        ...[...made.host.stored.keys()].filter((name) => name === 'jobs.json'),
      ],
    };
  }

  test('one job serves a round, at half price, and leaves nothing behind', async () => {
    const { open, sizes, direct, leftovers } = await setUpJobs({ inputPrice: 1, outputPrice: 10 });
    const session = await open();
    expect(await rounds(session, manyRequests(5))).toEqual(echoed(manyRequests(5)));
    expect([sizes(), direct(), leftovers()]).toEqual([[5], 0, []]);

    const full = await open({ direct: true, fresh: true });
    await askAll(full, manyRequests(5));
    expect(session.usage()).toEqual(full.usage());
    expect(session.cost()).toBeCloseTo(full.cost()! / 2, 12);
  });

  test('polling doubles from 2 s to 5 minutes, and reports progress', async () => {
    const { open, batches, sleeps } = await setUpJobs();
    batches.pollsNeeded = 10;
    const seen: any[] = [];
    await rounds(await open(), manyRequests(3), { onProgress: (it) => seen.push(it) });
    expect(sleeps.filter((ms) => ms <= 300_000).map((ms) => ms / 1000)).toEqual([
      2, 4, 8, 16, 32, 64, 128, 256, 300, 300,
    ]);
    expect([seen[0], seen[1], seen.at(-1)]).toEqual([
      { state: 'submitted', done: 0, total: 3 },
      { state: 'in-progress', done: 1, total: 3 },
      { state: 'completed', done: 3, total: 3 },
    ]);
  });

  test('only a failed line goes again', async () => {
    const { open, sizes } = await setUpJobs({}, (call, index) =>
      index === 1 ? { status: 500 } : echo(call),
    );
    const session = await open();
    expect(await rounds(session, manyRequests(3))).toEqual(echoed(manyRequests(3)));
    expect(sizes()).toEqual([3, 1]);
    expect(session.usage().total).toMatchObject({ requests: 4, retries: 1, cacheHits: 0 });
  });

  test('an expired job keeps what it finished', async () => {
    const { open, batches, sizes } = await setUpJobs();
    batches.onCreate = (job, index) => index === 0 && (job.reach = 3);
    expect(await rounds(await open(), manyRequests(5))).toEqual(echoed(manyRequests(5)));
    expect(sizes()).toEqual([5, 2]);
  });

  test('a malformed or foreign result line costs only itself', async () => {
    const { open, batches, sizes } = await setUpJobs();
    batches.onResults = ([first, ...rest], { id }) =>
      id === 'batch_1'
        ? [first.slice(0, 70), first.replace(/-0"/, '-9"'), 'null', ...rest]
        : [first, ...rest];
    expect(await rounds(await open(), manyRequests(3))).toEqual(echoed(manyRequests(3)));
    expect(sizes()).toEqual([3, 1]);
  });

  test('a line goes three times at most, and directly only by choice', async () => {
    const failing = (call) => (call.batched && call.user === 'r0' ? { status: 500 } : echo(call));
    const { open, sizes, direct, leftovers } = await setUpJobs({}, failing);
    const [reply] = await rounds(await open(), manyRequests(2));
    expect(reply.failure).toMatchObject({ kind: 'server', halve: false });
    expect([sizes(), direct(), leftovers()]).toEqual([[2, 1, 1], 0, []]);
    expect(await rounds(await open({}, { batchFallback: true }), manyRequests(2))).toEqual(
      echoed(manyRequests(2)),
    );
    expect(direct()).toBe(1);
  });

  test('continuations and adapted parameters are lines of the next round', async () => {
    const { open, sizes } = await setUpJobs({ reasoningEffort: 'low' }, ({ body, user, soFar }) => {
      if (JSON.stringify(body).includes('effort'))
        return httpError(400, 'This model does not support the effort parameter.');
      if (user === 'plan') return { text: '```json\n{"a":1}\n```' };
      return soFar ? { text: ' second' } : { text: 'first', finish: 'length' };
    });
    const replies = await rounds(await open(), [planRequest(), request()]);
    expect(replies.map(({ text }) => text)).toEqual(['{"a":1}', 'first second']);
    expect(sizes()).toEqual([2, 2, 1]);
  });

  test('across runs that do not wait, nothing is paid twice: not under fresh, nor an unusable reply', async () => {
    const { open, batches, sizes, host } = await setUpJobs({}, (call, index) =>
      index === 0 ? { status: 500 } : echo(call),
    );
    batches.pollsNeeded = 2;
    const requests = [...manyRequests(2), request('useless', { usable: () => false })];
    const totals: any[] = [];
    let replies;
    do {
      const session = await open({ fresh: true });
      replies = await rounds(session, requests, { noWait: true });
      totals.push(session.usage().total);
    } while (await hasPendingJobs(host.store));
    expect(replies).toMatchObject([
      ...echoed(manyRequests(2)),
      { failure: { kind: 'unusable', halve: true } },
    ]);
    expect([sizes(), totals.length]).toEqual([[3, 1], 5]);
    const sum = (name) => totals.reduce((all, it) => all + it[name], 0);
    expect([sum('requests'), sum('outputTokens'), sum('discardedTokens')]).toEqual([4, 10, 4]);
  });

  test('a crash at any write or call repeats no line and loses no reply', async () => {
    let steps = Infinity;
    for (let crashAt = 1; crashAt <= steps; crashAt++) {
      const { open, host, calls, sizes, leftovers } = await setUpJobs();
      const { http, store } = host;
      let step = 0;
      const crashing =
        (work) =>
        (...args) =>
          ++step >= crashAt ? Promise.reject(new Error('crash')) : work(...args);
      host.http = crashing(http);
      host.store = { ...store, write: crashing(store.write), remove: crashing(store.remove) };
      await rounds(await open(), manyRequests(2)).catch(() => {});
      if (step < crashAt) steps = step;
      Object.assign(host, { http, store });
      expect([crashAt, await rounds(await open(), manyRequests(2))]).toEqual([
        crashAt,
        echoed(manyRequests(2)),
      ]);
      expect([crashAt, sizes(), calls.length, leftovers()]).toEqual([crashAt, [2], 2, []]);
    }
    expect(steps).toBeGreaterThan(8);
  });

  test("a job whose confirmation was lost is found, and a stranger's job is left alone", async () => {
    const { open, server, batches, sizes } = await setUpJobs();
    batches.pollsNeeded = 3;
    server.intercept = async (request, proceed) => {
      if (!isCreation(request)) return undefined;
      await proceed();
      const lines = ['x', 'y'].map((id) => ({ id, body: batches.jobs[0].lines[0].body }));
      batches.jobs.push({ ...batches.jobs[0], id: 'stranger', inputFile: 'other', lines });
      return { status: 502 };
    };
    expect(await rounds(await open(), manyRequests(2))).toEqual(echoed(manyRequests(2)));
    expect(sizes()).toEqual([2, 2]);
    expect(batches.jobs[1].deleted).toBeUndefined();
  });

  test.each([
    ['key', httpError(401, `Bad key ${KEY}`), 1],
    ['server', httpError(400, 'Invalid batch'), 1],
    ['server', { status: 500 }, 3],
  ])('a refused submission ends as a failure of kind %s (%#)', async (kind, refusal, tries) => {
    const { open, server, direct, leftovers } = await setUpJobs();
    server.intercept = (request) => (isCreation(request) ? refusal : undefined);
    const session = await open();
    const replies = await rounds(session, manyRequests(2));
    expect(replies).toMatchObject(Array(2).fill({ failure: { kind, halve: false } }));
    expect(inWords(session.notices)).toEqual([expect.stringContaining('could not be submitted')]);
    expect([server.requests.filter(isCreation).length, direct(), leftovers()]).toEqual([
      tries,
      0,
      [],
    ]);
  });

  test('cancel cancels the job, and keeps what had finished', async () => {
    const { open, batches, sizes, host } = await setUpJobs();
    batches.pollsNeeded = 3;
    const controller = new AbortController();
    const onProgress = ({ state }) => state === 'in-progress' && controller.abort();
    const replies = await rounds(await open({ signal: controller.signal }), manyRequests(4), {
      onProgress,
    });
    expect(replies).toEqual(Array(4).fill('cancelled'));
    expect([batches.jobs[0].state, await hasPendingJobs(host.store)]).toEqual(['cancelled', false]);
    expect(await rounds(await open(), manyRequests(4))).toEqual(echoed(manyRequests(4)));
    expect(sizes()).toEqual([4, 2]);
  });

  test('detaching leaves the job running, and it is collected with the setting off', async () => {
    const { open, batches, sizes, direct } = await setUpJobs();
    batches.pollsNeeded = 3;
    const controller = new AbortController();
    await rounds(await open({ signal: controller.signal }), manyRequests(2), {
      onProgress: () => controller.abort('detach'),
    });
    expect(batches.jobs[0].state).toBe('running');
    expect(await rounds(await open({}, { batchApi: false }), manyRequests(3))).toEqual(
      echoed(manyRequests(3)),
    );
    expect([sizes(), direct()]).toEqual([[2], 1]);
  });

  test("another endpoint's key is never used for a job", async () => {
    const { open, server, host } = await setUpJobs();
    const other = await setUp();
    await rounds(await open(), manyRequests(2), { noWait: true });
    const before = server.requests.length;
    const session = await open(
      { apiKey: 'other-key' },
      { baseUrl: other.server.url, batchApi: false },
    );
    expect(await rounds(session, manyRequests(1))).toEqual([OK]);
    expect(inWords(session.notices)).toEqual([
      expect.stringContaining(`pending at ${new URL(server.url).host}`),
    ]);
    expect([server.requests.length, other.server.requests.length]).toEqual([before, 1]);
    expect(await hasPendingJobs(host.store)).toBe(true);
  });

  test('a job that cannot be checked is left to the next build', async () => {
    const { open, server, sizes } = await setUpJobs();
    server.intercept = ({ method }) => (method === 'GET' ? { status: 503 } : undefined);
    const session = await open();
    expect(await rounds(session, manyRequests(2))).toEqual(waiting(2));
    expect(inWords(session.notices)).toEqual([expect.stringContaining('could not be checked')]);
    server.intercept = undefined;
    expect(await rounds(await open(), manyRequests(2))).toEqual(echoed(manyRequests(2)));
    expect(sizes()).toEqual([2]);
  });

  test('a job that the provider has lost is submitted again', async () => {
    const { open, batches, sizes, leftovers } = await setUpJobs();
    await rounds(await open(), manyRequests(2), { noWait: true });
    batches.jobs[0].deleted = true;
    expect(await rounds(await open(), manyRequests(2))).toEqual(echoed(manyRequests(2)));
    expect([sizes(), leftovers()]).toEqual([[2, 2], []]);
  });

  test('the reply for a removed note is never stored, and an edited note gets its own', async () => {
    const { open, host } = await setUpJobs();
    await rounds(await open(), manyRequests(2), { noWait: true });
    await forgetReplies(host.store, new Set(['r1.md']));
    const edited = [request('r1, edited', { notes: ['r1.md'] })];
    expect(await rounds(await open(), edited)).toEqual(echoed(edited));
    expect(JSON.stringify([...host.stored])).not.toContain('r0');
  });

  test('a build of some rooms keeps the replies for the others', async () => {
    const { open, sizes, leftovers } = await setUpJobs();
    await rounds(await open(), manyRequests(3), { noWait: true });
    await rounds(await open(), manyRequests(1));
    expect(await rounds(await open(), manyRequests(3))).toEqual(echoed(manyRequests(3)));
    expect([sizes(), leftovers()]).toEqual([[3], []]);
  });

  test('the spending cap holds over all runs of a build', async () => {
    const { open, sizes, host } = await setUpJobs(
      { inputPrice: 0, outputPrice: 10, spendingCap: 0.2 },
      ({ body }) => ({
        text: 'word'.repeat(body.max_tokens),
      }),
    );
    let spent = 0;
    let replies;
    do {
      const session = await open();
      replies = await rounds(session, manyRequests(5), { noWait: true });
      spent += session.cost()!;
    } while (await hasPendingJobs(host.store));
    expect([sizes(), replies.slice(3)]).toEqual([
      [2, 1],
      ['cap', 'cap'],
    ]);
    expect(spent).toBeLessThanOrEqual(0.2);
    expect(await rounds(await open(), manyRequests(5), { noWait: true })).toContain('batch-job');
  });
});

describe("OpenAI's own refusals", () => {
  test('a job that fails validation for its model is not sent again', async () => {
    const { open, server } = await setUp({ batchApi: true });
    server.batches.onCreate = (job) =>
      (job.error = { code: 'model_not_found', message: 'Not supported by the Batch API.' });
    expect(await rounds(await open(), manyRequests(2))).toMatchObject(
      Array(2).fill({ failure: { kind: 'model', halve: false } }),
    );
    expect([server.batches.jobs.length, server.batches.files.size]).toEqual([1, 0]);
  });

  test('a job over the queued-token quota goes again in parts that fit', async () => {
    const { open, server } = await setUp({ batchApi: true });
    const message =
      'Enqueued token limit reached for stand-in. Limit: 120 enqueued tokens. Please try again once some in_progress batches have been completed.';
    server.batches.onCreate = (job) =>
      job.lines.length > 2 && (job.error = { code: 'token_limit_exceeded', message });
    expect(await rounds(await open(), manyRequests(5))).toEqual(Array(5).fill(OK));
    expect(server.batches.jobs.map(({ lines }) => lines.length)).toEqual([5, 2, 2, 1]);
  });

  test('a custom endpoint without the protocol says so', async () => {
    const { open, server, calls } = await setUp({ batchApi: true });
    server.intercept = ({ path }) => (path.includes('/files') ? { status: 404 } : undefined);
    const [reply] = await rounds(await open(), manyRequests(1));
    expect([reply.failure.message, calls]).toEqual([
      expect.stringContaining('has no batch jobs'),
      [],
    ]);
  });
});

test('a provider without batch jobs says so, and builds directly', async () => {
  const session = await (await setUp({ provider: 'ollama', batchApi: true })).open();
  expect(await rounds(session, manyRequests(2))).toEqual([OK, OK]);
  expect(inWords(session.notices)).toEqual(['Ollama has no batch jobs, so requests go directly.']);
});

test('a question never waits for a job', async () => {
  const session = await (await setUp({ batchApi: true })).open();
  expect(await session.ask(request('question', { step: 'ask' }))).toEqual(OK);
});

test('a record in a newer format is refused', async () => {
  const { open, host } = await setUp();
  host.stored.set('jobs.json', '{"version":2}');
  await expect(open()).rejects.toMatchObject({ code: 'newer-format' });
});

test('jobs are split at the limits in lines and in bytes', () => {
  const parcels = Array(5).fill({ payload: { text: 'é'.repeat(500) } });
  const sizes = (maxLines, maxBytes) =>
    splitJobs(parcels, { maxLines, maxBytes }).map((job) => job.length);
  expect(sizes(3, 1e6)).toEqual([3, 2]);
  expect(sizes(9, 2500)).toEqual([2, 2, 1]);
});

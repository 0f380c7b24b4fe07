import { inWords } from '../../src/messages/message';
import { askAll, askHalving, manyRequests, OK, httpError, request, setUp } from './support';

const users = (calls) => calls.map(({ user }) => user);
const notes = (count, prefix = 'n') =>
  Array.from({ length: count }, (_, index) => `${prefix}${index}`);

describe('the queue', () => {
  test('orders the requests of one tick before the first starts', async () => {
    const { open, calls } = await setUp({ concurrency: 1 });
    const requests = [1, 3, 2, 3].map((priority, index) => request(`r${index}`, { priority }));
    await askAll(await open(), requests);
    expect(users(calls)).toEqual(['r1', 'r3', 'r2', 'r0']);
  });

  test('lets an urgent request that follows a reply take its place, also with a slow store', async () => {
    const { open, calls, host } = await setUp({ concurrency: 1 });
    const { write } = host.store;
    host.store.write = (...args) =>
      new Promise((resolve) => setTimeout(resolve, 10)).then(() => write(...args));
    const session = await open();
    const urgent = (name) => session.ask(request(name, { priority: 9 }));
    await Promise.all([
      askAll(session, manyRequests(2)),
      urgent('first').then(() => urgent('second')),
    ]);
    expect(users(calls)).toEqual(['first', 'second', 'r0', 'r1']);
  });

  test('fills the concurrency and no more', async () => {
    const { open, load } = await setUp({ concurrency: 12 }, () => ({ delay: 20 }));
    await askAll(await open(), manyRequests(40));
    expect(load.peak).toBe(12);
  });

  test.each([
    [{ delay: 250 }, [0, 250, 500, 750, 1000]],
    [{ requestsPerMinute: 2 }, [0, 0, 60_000, 60_000, 120_000]],
    [{ tokensPerMinute: 500 }, [0, 0, 0, 60_000, 60_000]],
    [{ tokensPerMinute: 1 }, [0, 60_000, 120_000, 180_000, 240_000]],
  ])('keeps to %j', async (limit, expected) => {
    const { open, starts } = await setUp(limit);
    await askAll(await open(), manyRequests(5));
    expect(starts).toEqual(expected);
  });
});

describe('a rate limit', () => {
  const gemini = [
    {
      error: {
        code: 429,
        message: 'You exceeded your current quota, please check your plan and billing details.',
        details: [{ retryDelay: '40s' }],
      },
    },
  ];
  test.each([
    { status: 429, headers: { 'retry-after': '40' } },
    { status: 429, headers: { 'retry-after-ms': '40000' } },
    { status: 503, headers: { 'retry-after': '40' } },
    { status: 429, body: gemini },
    httpError(429, 'Rate limit reached for requests. Please try again in 40s.'),
  ])('pauses every request for as long as it says (%#)', async (limit) => {
    const { open, starts } = await setUp({ concurrency: 2 }, (_, index) =>
      index === 0 ? limit : { delay: 20 },
    );
    expect(await askAll(await open(), manyRequests(4))).toEqual([OK, OK, OK, OK]);
    expect(starts).toEqual([0, 0, 40_000, 40_000, 40_000]);
  });

  test.each([
    ['1m2.5s', 62_500],
    ['9500ms', 9500],
  ])('reads a wait of %s', async (wait, ms) => {
    const limit = httpError(429, `Please try again in ${wait}.`);
    const { open, starts } = await setUp({}, (_, index) => (index === 0 ? limit : undefined));
    await askAll(await open(), manyRequests(1));
    expect(starts).toEqual([0, ms]);
  });

  test('may name a date', async () => {
    const { open, starts, host } = await setUp({}, (_, index) => {
      const headers = { 'retry-after': new Date(host.clock.now() + 31_000).toUTCString() };
      return index === 0 ? { status: 429, headers } : undefined;
    });
    await (await open()).ask(request());
    expect(starts[1]).toBeGreaterThanOrEqual(30_000);
  });

  test('halves the concurrency, once for the requests that met it together', async () => {
    const seen: number[] = [];
    const { open, load } = await setUp({ concurrency: 6 }, (_, index) => {
      seen.push(load.now);
      return index < 6 ? { status: 429 } : { delay: 20 };
    });
    await askAll(await open(), manyRequests(6));
    expect(seen[6]).toBe(3);
  });

  test('ends the build when it asks for hours, or never ends', async () => {
    const long = await setUp({ concurrency: 1 }, () => ({
      status: 429,
      headers: { 'retry-after': '7200' },
    }));
    const [, reply] = await askAll(await long.open(), manyRequests(2));
    expect(reply.failure).toMatchObject({
      kind: 'rate-limit',
      message: expect.stringContaining('120 minutes'),
    });
    expect(long.calls).toHaveLength(1);

    const endless = await setUp({}, () => ({ status: 429 }));
    await askAll(await endless.open(), manyRequests(30));
    expect(endless.calls.length).toBeLessThanOrEqual(24);
  });
});

describe('a dead provider', () => {
  test.each([
    ['key', httpError(401, 'Incorrect API key provided', { code: 'invalid_api_key' })],
    [
      'key',
      { status: 400, body: [{ error: { code: 400, message: 'Please pass a valid API key' } }] },
    ],
    ['credit', httpError(429, 'You exceeded your current quota', { type: 'insufficient_quota' })],
    ['credit', httpError(429, 'No balance', { code: 'credit_balance_exhausted' })],
    ['credit', httpError(429, 'Please recharge', { code: '1113' })],
    ['credit', httpError(400, 'Your credit balance is too low to access the Anthropic API.')],
    ['credit', httpError(402, 'Insufficient Balance')],
    ['credit', { body: { error: { code: 402, message: 'Pay' } } }],
    ['model', httpError(404, 'The model `x` does not exist', { code: 'model_not_found' })],
    ['model', httpError(404, 'model: claude-x', { type: 'not_found_error' })],
    ['model', { status: 404, body: { error: "model 'x' not found" } }],
    ['model', httpError(400, 'Model Not Exist')],
  ])('is not retried for its %s (%#), at any concurrency', async (kind, quirk) => {
    const { open, server } = await setUp({ concurrency: 64 }, () => quirk);
    const session = await open();
    await session.prepare();
    const replies = [
      ...(await askAll(session, manyRequests(100))),
      inWords(await session.ask(request('late'))),
    ];
    expect(new Set(replies.map(({ failure }) => JSON.stringify(failure))).size).toBe(1);
    expect(replies[0].failure).toMatchObject({ kind, halve: false });
    expect(server.requests.length).toBeLessThanOrEqual(8);
    expect(session.usage().total.retries).toBe(0);
  });

  describe.each([1, 4, 64])('at concurrency %i', (concurrency) => {
    test.each([
      ['server', { status: 500 }],
      ['refusal', { refusal: 'No.' }],
      ['empty', { text: '' }],
      ['overflow', { status: 413 }],
      ['timeout', { hang: true as const }],
    ])('opens the breaker after failures of kind %s', async (kind, quirk) => {
      const { open, calls, sleeps, timers } = await setUp(
        { concurrency, timeout: 30 },
        () => quirk,
      );
      const session = await open();
      await Promise.all(notes(20, 'room').map((room) => askHalving(session, notes(25, room))));
      expect(calls.length).toBeGreaterThanOrEqual(8);
      expect(calls.length).toBeLessThanOrEqual(14);
      expect(sleeps.filter((ms) => ms < 25_000).reduce((sum, ms) => sum + ms)).toBeLessThan(30_000);
      expect(inWords(await session.ask(request()))).toMatchObject({
        failure: { kind, halve: false, message: expect.stringContaining('8 failures in a row') },
      });
      expect(timers.size).toBe(0);
    });

    test.each([
      { refusal: 'No.' },
      { status: 403, body: '<html>Blocked</html>' },
      { status: 500 },
      { status: 400 },
      { text: '' },
    ])('is not assumed while halving closes in on one bad note (%j)', async (quirk) => {
      const { open } = await setUp({ concurrency }, ({ user }) =>
        /\bn0\b/.test(user) ? quirk : { delay: 15 },
      );
      const session = await open();
      expect(await askHalving(session, notes(25))).toEqual(['n0']);
      expect(await session.ask(request())).toEqual(OK);
    });
  });

  test('is given up also when it dies in the middle of a build', async () => {
    const { open, calls } = await setUp({}, (_, index) =>
      index < 3 ? undefined : { status: 500 },
    );
    const session = await open();
    await Promise.all(notes(20, 'room').map((room) => askHalving(session, notes(25, room))));
    expect(calls.length).toBeLessThanOrEqual(24);
  });
});

describe('the timeout', () => {
  test('is retried once, and then the request may be halved', async () => {
    const { open, starts, elapsed } = await setUp({ timeout: 10 }, () => ({ hang: true }));
    expect(await (await open()).ask(request())).toMatchObject({
      failure: { kind: 'timeout', halve: true },
    });
    expect([...starts, elapsed()]).toEqual([0, 10_000, 20_000]);
  });

  test('is clamped to what is left of the deadline', async () => {
    const { open, host } = await setUp({ timeout: 10 });
    const took: number[] = [];
    host.http = async ({ signal }) => {
      const start = host.clock.now();
      await host.clock.sleep(9000, signal);
      took.push(Math.round(host.clock.now() - start));
      return { status: 500, headers: {}, body: '' };
    };
    await (await open()).ask(request());
    expect(took).toEqual([9000, 9000, 7000]);
  });

  test('grows from 120 s with the expected output and with reasoning', async () => {
    const timeout = async (expectedTokens, settings = {}) => {
      const { open, host } = await setUp({ idleTimeout: 86_400, ...settings });
      const took: number[] = [];
      host.http = ({ signal }) => {
        const start = host.clock.now();
        signal.addEventListener('abort', () => took.push(host.clock.now() - start));
        return new Promise(() => {});
      };
      await (await open()).ask(request('notes', { expectedTokens }));
      return took[0];
    };
    expect(await timeout(0)).toBe(120_000);
    expect(await timeout(6000)).toBeGreaterThan(300_000);
    expect(await timeout(0, { reasoningEffort: 'high' })).toBeGreaterThan(300_000);
  });
});

describe('stopping', () => {
  test('cancel needs no help from the transport, and leaves no timer', async () => {
    const { open, host, timers, elapsed } = await setUp({ concurrency: 2 });
    const controller = new AbortController();
    let started = 0;
    host.http = () => {
      if (++started === 2) queueMicrotask(() => controller.abort());
      return new Promise(() => {});
    };
    const session = await open({ signal: controller.signal });
    expect(await askAll(session, manyRequests(5))).toEqual(Array(5).fill('cancelled'));
    expect([started, timers.size, elapsed()]).toEqual([2, 0, 0]);
  });

  test('cancel cuts a pause short', async () => {
    const { open, host, elapsed } = await setUp({}, () => ({
      status: 429,
      headers: { 'retry-after': '90' },
    }));
    const controller = new AbortController();
    const asking = askAll(await open({ signal: controller.signal }), manyRequests(1));
    void host.clock.sleep(5000).then(() => controller.abort());
    expect(await asking).toEqual(['cancelled']);
    expect(elapsed()).toBe(5000);
  });

  test('maxRequests counts retries, and cached replies are still free', async () => {
    const { open, calls } = await setUp({ concurrency: 1 }, (_, index) =>
      index === 0 ? { text: '' } : undefined,
    );
    const session = await open({ maxRequests: 3 });
    expect(await askAll(session, manyRequests(4))).toEqual([OK, OK, 'cap', 'cap']);
    expect(await session.ask(request('r0'))).toEqual(OK);
    expect(calls).toHaveLength(3);
  });

  test('the spending cap holds even if every reply fills its output cap', async () => {
    const prices = { inputPrice: 1, outputPrice: 10, spendingCap: 0.5, concurrency: 8 };
    const { open } = await setUp(prices, ({ body }) => {
      const usage = { prompt_tokens: 10, completion_tokens: body.max_tokens };
      return { body: { choices: [{ message: { content: 'OK' } }], usage } };
    });
    const session = await open();
    expect(await askAll(session, manyRequests(8))).toEqual([OK, OK, OK, ...Array(5).fill('cap')]);
    expect(session.cost()).toBeGreaterThan(0.49);
    expect(session.cost()).toBeLessThanOrEqual(0.5);
  });

  test('a small spending cap does not stop requests that fit it', async () => {
    const { open } = await setUp({ inputPrice: 1, outputPrice: 10, spendingCap: 0.01 });
    expect(await askAll(await open(), manyRequests(3))).toEqual([OK, OK, OK]);
  });

  test('a spending cap without a price gets a notice', async () => {
    const session = await (await setUp({ spendingCap: 1 })).open();
    expect(inWords(session.notices)).toEqual([
      expect.stringContaining('spending cap has no effect'),
    ]);
    expect(session.cost()).toBeUndefined();
  });
});

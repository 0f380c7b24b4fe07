import { inWords } from '../../src/messages/message';
import { trafficInWords } from '../../src/messages/traffic';
import { sse } from '../support/stand-in/streams';
import {
  askAll,
  askHalving,
  httpError,
  manyRequests,
  OK,
  planRequest,
  request,
  setUp,
} from './support';

const delta = (fields, finish_reason: string | null = null) =>
  sse({ choices: [{ index: 0, delta: fields, finish_reason }] });
const say = (content) => delta({ content });
const END = `${delta({}, 'stop')}data: [DONE]\n\n`;
const claude = (type, more = {}) => sse({ type, ...more }, type);
const LINES = [
  'Feed the starter every 12 hours. [a1]\n',
  'Keep it at 4 °C when you travel. [a2]\n',
  'Revive it with rye flour. [a3]\n',
  'Discard half of it first. [a4]',
];
const TEXT = LINES.join('');
const FOREVER = 1e9;

describe.each([true, false])('with a host that streams: %s', (streams) => {
  test.each([
    [
      'comments and CRLF',
      [': OPENROUTER PROCESSING\r\n\r\n', say('O').replaceAll('\n', '\r\n'), say('K'), END],
    ],
    ['blank keep-alives', ['\n\n\n', say('OK'), END]],
    ['an event in pieces', [say('OK').slice(0, 3), say('OK').slice(3), END]],
    ["Azure's first chunk", [sse({ choices: [], prompt_filter_results: [] }), say('OK'), END]],
    ['no finish reason', [say('OK'), 'data: [DONE]']],
    ['no [DONE]', [say('OK'), delta({}, 'stop').trimEnd()]],
    [
      'thoughts',
      [delta({ reasoning_content: 'Hm.' }), delta({ reasoning: 'So.' }), say('OK'), END],
    ],
    [
      "Mistral's parts",
      [say([{ type: 'thinking', thinking: [{ type: 'text', text: 'Hm.' }] }]), say('OK'), END],
    ],
  ])('a stream with %s is read', async (_, stream) => {
    const made = await setUp({}, () => ({ stream, headers: { 'content-type': 'text/plain' } }));
    made.streams = streams;
    expect(await (await made.open()).ask(request())).toEqual(OK);
    expect(made.calls).toHaveLength(1);
  });
});

test('a long reply in characters of several bytes arrives whole', async () => {
  const text = '酵母に毎日えさをやる🍞'.repeat(20_000);
  const { open } = await setUp({}, () => ({ text }));
  expect(await (await open()).ask(request())).toEqual({ ok: true, text });
});

test('the connection of a stream is not used again, since llama.cpp closes it unannounced', async () => {
  const { open, calls } = await setUp({ provider: 'llamacpp' });
  await (await open()).ask(request());
  expect(calls[0].headers.connection).toBe('close');
});

test("Groq's count of tokens is read from its own field", async () => {
  const usage = { prompt_tokens: 70, completion_tokens: 9 };
  const last = sse({ choices: [{ delta: {}, finish_reason: 'stop' }], x_groq: { usage } });
  const session = await (
    await setUp({ provider: 'groq' }, () => ({ stream: [say('OK'), last] }))
  ).open();
  await session.ask(request());
  expect(session.usage().total).toMatchObject({ inputTokens: 70, outputTokens: 9 });
});

describe('a stream that breaks', () => {
  const upstream = sse({
    error: { code: 502, message: 'Upstream' },
    choices: [{ delta: {}, finish_reason: 'error' }],
  });
  const overloaded = claude('error', {
    error: { type: 'overloaded_error', message: 'Overloaded' },
  });
  const half = TEXT.slice(0, 50);
  const claudeSays = claude('content_block_delta', {
    index: 0,
    delta: { type: 'text_delta', text: half },
  });
  test.each([
    ['custom', 'drops', { text: half, drop: true as const }],
    ['custom', 'just ends', { text: half, unfinished: true as const }],
    ['custom', 'ends within an event', { stream: [say(half), say('lost').slice(0, 30)] }],
    ['openrouter', 'reports an error', { stream: [say(half), upstream] }],
    ['anthropic', 'drops', { text: half, drop: true as const }],
    ['anthropic', 'reports an error', { stream: [claudeSays, overloaded] }],
    ['ollama', 'just ends', { text: half, unfinished: true as const }],
    [
      'ollama',
      'reports an error',
      {
        stream: [
          `${JSON.stringify({ message: { content: half }, done: false })}\n{"error":"runner stopped"}\n`,
        ],
      },
    ],
  ])('is continued from its last whole line (%s %s)', async (provider, _, quirk) => {
    const { open, calls } = await setUp({ provider }, ({ soFar }) =>
      soFar ? { text: TEXT.slice(soFar.length) } : quirk,
    );
    const session = await open();
    expect(await session.ask(request())).toEqual({ ok: true, text: TEXT });
    expect(calls.map(({ soFar }) => soFar)).toEqual(['', LINES[0]]);
    expect(session.usage().total).toMatchObject({
      continuations: 1,
      retries: 0,
      discardedTokens: 0,
    });
  });

  test('is continued twice at most, and its tokens are counted', async () => {
    const { open, calls } = await setUp({}, (_, index) => ({ text: LINES[index], drop: true }));
    const session = await open();
    expect(await session.ask(request())).toEqual({
      ok: true,
      text: LINES.slice(0, 3).join('').trim(),
    });
    expect(calls).toHaveLength(3);
    expect(session.usage().total.outputTokens).toBeGreaterThan(25);
  });

  test('is asked for again if it is JSON', async () => {
    const text = '{"about":"the starter and its food","a":1}';
    const { open, calls } = await setUp({}, (_, index) =>
      index === 0 ? { text: text.slice(0, 30), drop: true } : { text },
    );
    expect(await (await open()).ask(planRequest())).toEqual({ ok: true, text });
    expect(calls.map(({ soFar }) => soFar)).toEqual(['', '']);
  });
});

describe('a server that', () => {
  test.each([
    [
      'stream',
      httpError(400, 'Your organization must be verified to stream this model.', {
        param: 'stream',
      }),
    ],
    ['stream', httpError(501, 'Streaming is not supported')],
    ['stream', httpError(400, 'Bad request')],
    [
      'stream_options',
      {
        status: 422,
        body: { detail: [{ type: 'extra_forbidden', loc: ['body', 'stream_options'] }] },
      },
    ],
  ])('forbids %s is asked without it from then on (%#)', async (name, error) => {
    const { open, calls } = await setUp({}, ({ body }) => (name in body ? error : undefined));
    expect(await (await open()).ask(request('one'))).toEqual(OK);
    calls.length = 0;
    expect(await (await open()).ask(request('two'))).toEqual(OK);
    expect(calls.map(({ body }) => body.stream)).toEqual([name === 'stream' ? undefined : true]);
  });

  test('demands a stream gets one, also if it once forbade it', async () => {
    const made = await setUp({}, ({ body }) =>
      body.stream ? httpError(400, 'stream is not allowed') : undefined,
    );
    await (await made.open()).ask(request('one'));
    made.streams = false;
    made.behave = ({ body }) =>
      body.stream
        ? undefined
        : httpError(400, 'parameter.enable_thinking must be set to false for non-streaming calls');
    expect(await (await made.open()).ask(request('two'))).toEqual(OK);
  });
});

describe("a gateway's time-out", () => {
  const notes = Array.from({ length: 32 }, (_, index) => `note-${index}-${'word'.repeat(250)}`);
  const cutsLarge = ({ user }) =>
    user.length > 5000 ? { status: 524, body: '<html>' } : undefined;

  test('halves at once without a stream, leaves the breaker closed, and is remembered for a day', async () => {
    const made = await setUp({ concurrency: 8 }, cutsLarge);
    made.streams = false;
    const session = await made.open();
    await session.prepare();
    const rooms = Array.from({ length: 12 }, (_, room) => notes.map((note) => room + note));
    expect((await Promise.all(rooms.map((room) => askHalving(session, room)))).flat()).toEqual([]);
    expect(session.usage().total.retries).toBe(0);
    await session.close();
    expect((await made.open()).budget).toBeLessThan(5000 / 4);
    made.skip(25 * 3_600_000);
    expect((await made.open()).budget).toBe(16_000);
  });

  test('is tried once more with a stream', async () => {
    const { open, calls } = await setUp({}, cutsLarge);
    expect(await (await open()).ask(request(notes.join(' '), { notes }))).toMatchObject({
      failure: { halve: true },
    });
    expect(calls).toHaveLength(2);
  });

  test('on every request is an outage, which teaches nothing', async () => {
    const made = await setUp({}, () => ({ status: 504 }));
    made.streams = false;
    const session = await made.open();
    await session.prepare();
    expect(await askHalving(session, notes)).toEqual(notes);
    expect(made.calls.length).toBeLessThan(40);
    await session.close();
    expect((await made.open()).budget).toBe(16_000);
  });
});

describe('silence', () => {
  const keepAlives = (pause, alive) =>
    Array.from({ length: 100 }, () => [alive, pause(10_000)]).flat();

  test.each([
    ['custom', ': keep-alive\n\n'],
    ['custom', '\n'],
    ['custom', say('')],
    ['anthropic', claude('ping')],
  ])('is not hidden by the keep-alives of %s (%j)', async (provider, alive) => {
    const made = await setUp({ provider, idleTimeout: 45 });
    made.behave = (_, index) =>
      index === 0 ? { stream: keepAlives(made.pause, alive) } : undefined;
    expect(await (await made.open()).ask(request())).toEqual(OK);
    expect(made.starts).toEqual([0, 45_000]);
  });

  test('in the middle of a reply keeps its text', async () => {
    const made = await setUp({ idleTimeout: 45 });
    made.behave = ({ soFar }) =>
      soFar ? { text: TEXT.slice(soFar.length) } : { stream: [say(LINES[0]), made.pause(FOREVER)] };
    expect(await (await made.open()).ask(request())).toEqual({ ok: true, text: TEXT });
    expect(made.starts).toEqual([0, 45_000]);
  });

  test.each([
    [
      { idleTimeout: 5 },
      'no text for 10 s. To wait longer, raise the idle timeout setting (--idle-timeout).',
    ],
    [{ timeout: 5 }, 'within 5 s. To wait longer, raise the timeout setting (--timeout).'],
  ])('with %j ends in a message that names the setting', async (settings, words) => {
    const { open } = await setUp(settings, () => ({ hang: true }));
    const [{ failure }] = await askAll(await open(), [request()]);
    expect(failure).toMatchObject({ kind: 'timeout', message: expect.stringContaining(words) });
  });

  describe.each([true, false])('from the start (streams: %s)', (streams) => {
    test.each([
      { concurrency: 1 },
      { concurrency: 4, model: 'gpt-5' },
      { concurrency: 64, provider: 'ollama' },
    ])('ends a build within 5 minutes at %j', async (settings) => {
      const made = await setUp(settings, () => ({ hang: true }));
      made.streams = streams;
      const replies = await askAll(await made.open(), manyRequests(30, { expectedTokens: 4000 }));
      expect(replies.map(({ failure }) => [failure.kind, failure.halve])).toEqual(
        Array(30).fill(['timeout', false]),
      );
      expect(made.elapsed()).toBe(270_000);
    });
  });

  test('after an error ends a build as soon', async () => {
    const made = await setUp({ model: 'gpt-5' }, (_, index) =>
      index === 0 ? { status: 429, headers: { 'retry-after': '400' } } : { hang: true },
    );
    made.streams = false;
    await (await made.open()).ask(request());
    expect([...made.starts, made.elapsed()]).toEqual([0, 400_000, 670_000]);
  });

  test('is not what a slow model gives, nor one that makes another request wait', async () => {
    const made = await setUp();
    const slowly = (first) => [
      ...Array.from({ length: 8 }, () => [made.pause(100_000), first]).flat(),
    ];
    made.behave = ({ user }) => ({
      stream:
        user === 'r0'
          ? [...slowly(delta({ reasoning: 'Hm. ' })), say('OK'), END]
          : [made.pause(900_000), say('OK'), END],
    });
    expect(await askAll(await made.open(), manyRequests(2, { expectedTokens: 4000 }))).toEqual([
      OK,
      OK,
    ]);
    expect(made.calls).toHaveLength(2);
  });

  test('is expected of a host that cannot stream, once the provider has answered', async () => {
    const made = await setUp();
    made.streams = false;
    const session = await made.open();
    await session.ask(request('first'));
    made.behave = () => ({ stream: [made.pause(900_000), say('OK'), END] });
    expect(await session.ask(request('long', { expectedTokens: 4000 }))).toEqual(OK);
    expect(made.calls).toHaveLength(2);
  });

  test('is not needed for the overall timeout to end a reply', async () => {
    const made = await setUp({ timeout: 25 });
    made.behave = () => ({ stream: keepAlives(made.pause, say('On and on and on. ')) });
    const reply = await (await made.open()).ask(request('notes', { notes: ['a', 'b'] }));
    expect(inWords(reply)).toMatchObject({ failure: { kind: 'timeout', halve: true } });
    expect(made.elapsed()).toBe(62_500);
  });
});

test('progress tells of waiting, retries, rate limits and arriving tokens', async () => {
  const made = await setUp();
  const script = [
    { status: 500 },
    { status: 429, headers: { 'retry-after': '40' } },
    { stream: [say(LINES[0]), made.pause(1000), say(LINES[1]), END] },
  ];
  made.behave = (_, index) => script[index];
  const session = await made.open();
  const shown = new Set();
  session.onTraffic(() =>
    shown.add(trafficInWords(session.traffic(), made.host.clock.now()).join(', ')),
  );
  await session.ask(request());
  expect([...shown]).toEqual([
    '1 request, waiting for the model',
    '1 request',
    '1 request, retrying',
    '2 requests, retrying',
    '2 requests',
    '2 requests, rate-limited for 40 s',
    '3 requests, retrying',
    '3 requests, 12 tokens',
    '3 requests, 25 tokens',
    // The server's count takes the place of our estimate.
    '3 requests, 24 tokens',
  ]);
  const stalled = { requests: 1, tokens: 0, activity: { state: 'receiving' as const, time: 0 } };
  expect(trafficInWords(stalled, 45_000)).toEqual(['1 request', 'waiting for the model (45 s)']);
});

import { offlineModel } from '../../src/compile/preview';
import {
  askAll,
  manyRequests,
  OK,
  planRequest,
  httpError,
  request,
  setUp,
  SCHEMA,
} from './support';

const A = { text: '{"a":1}' };
const formats = (calls) => calls.map(({ body }) => body.response_format?.type);

describe('parameters', () => {
  test('only plan requests set response_format, with a strict schema', async () => {
    const { open, calls } = await setUp({}, () => A);
    await askAll(await open({}, { concurrency: 1 }), [planRequest(), request()]);
    expect(formats(calls)).toEqual(['json_schema', undefined]);
    expect(calls[0].body.response_format.json_schema).toMatchObject({
      strict: true,
      schema: SCHEMA,
    });
  });

  test('step down from json_schema to json_object to nothing, once', async () => {
    const { open, calls } = await setUp({}, ({ body }) =>
      body.response_format ? httpError(400, 'This response_format type is unavailable now') : A,
    );
    expect(await (await open()).ask(planRequest('one'))).toEqual({ ok: true, ...A });
    await (await open()).ask(planRequest('two'));
    expect(formats(calls)).toEqual(['json_schema', 'json_object', undefined, undefined]);
    expect(calls[1].system).toContain(JSON.stringify(SCHEMA));
  });

  test('parallel errors about one parameter step it down only once', async () => {
    const { open, calls } = await setUp({ concurrency: 16 }, ({ body }) =>
      body.response_format.type === 'json_schema'
        ? httpError(400, 'json_schema is not supported')
        : A,
    );
    const replies = await askAll(
      await open(),
      manyRequests(16).map(({ user }) => planRequest(user)),
    );
    expect(replies.every(({ ok }) => ok)).toBe(true);
    expect(formats(calls).filter((type) => type === 'json_object')).toHaveLength(16);
  });

  test.each([
    [
      'max_tokens',
      "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
    ],
    ['temperature', "Unsupported value: 'temperature' does not support 0.2 with this model."],
    ['reasoning_effort', 'Unrecognized request argument supplied: reasoning_effort'],
    ['reasoning_effort', 'For this model, reasoning_effort is not available'],
    ['max_tokens', 'Bad request'],
    ['temperature', 'Bad request'],
    ['reasoning_effort', 'Bad request'],
  ])('%s is dropped after "%s", and nothing else is', async (name, message) => {
    const { open, calls } = await setUp({ reasoningEffort: 'low' }, ({ body }) =>
      name in body ? httpError(400, message) : undefined,
    );
    expect(await (await open()).ask(request('one'))).toEqual(OK);
    calls.length = 0;
    expect(await (await open()).ask(request('two'))).toEqual(OK);
    const kept = ['max_tokens', 'temperature', 'reasoning_effort'].filter((it) => it !== name);
    if (name === 'max_tokens') kept.push('max_completion_tokens');
    expect(calls.map(({ body }) => Object.keys(body).sort())).toEqual([
      ['messages', 'model', 'stream', 'stream_options', ...kept].sort(),
    ]);
  });

  test('are kept if the error also comes without them', async () => {
    const { open, calls } = await setUp({}, ({ user }) =>
      user === 'bad' ? httpError(400, 'Bad request') : A,
    );
    const session = await open();
    expect(await session.ask(planRequest('bad'))).toMatchObject({
      failure: { kind: 'rejected', halve: true },
    });
    await session.ask(planRequest('good'));
    expect(calls.at(-1)!.body).toMatchObject({
      temperature: 0.2,
      response_format: { type: 'json_schema' },
    });
    calls.length = 0;
    await session.ask(planRequest('bad'));
    expect(calls).toHaveLength(1);
  });
});

describe('the output cap', () => {
  test('has headroom for reasoning, but locally only once the model reasons', async () => {
    const hosted = await setUp();
    await (await hosted.open()).ask(request('notes', { expectedTokens: 1000 }));
    expect(hosted.calls[0].body.max_tokens).toBeGreaterThan(1000 + 16_384);

    const local = await setUp({ provider: 'llamacpp' }, () => ({ text: '<think>Hm.</think>OK' }));
    await askAll(await local.open({}, { concurrency: 1 }), manyRequests(2));
    const [first, second] = local.calls.map(({ body }) => body.max_tokens);
    expect(second - first).toBe(16_384);
  });

  test.each([
    'max_tokens is too large: 16790. This model supports at most 4096 completion tokens, whereas you provided 16790.',
    'Invalid max_tokens value, the valid range of max_tokens is [1, 4096]',
    'max_tokens: 16790 > 4096, which is the maximum allowed number of output tokens for claude-3-haiku-20240307',
    '`max_tokens` must be less than or equal to `4096`, the maximum value for `max_tokens` is less than the `context_window` for this model',
    "This model's maximum output is 4096. max_tokens exceeds it.",
  ])('drops to the limit in "%s"', async (message) => {
    const { open, calls } = await setUp({}, ({ body }) =>
      body.max_tokens > 4096 ? httpError(400, message) : undefined,
    );
    const session = await open();
    expect(await session.ask(request())).toEqual(OK);
    expect(calls.map(({ body }) => body.max_tokens)).toEqual([16_790, 4096]);
    expect((await open()).budget).toBe(6144);
  });

  test('shrinks when the server counts it against the window', async () => {
    const message =
      "This model's maximum context length is 8192 tokens. However, you requested 16850 tokens.";
    const { open } = await setUp({}, ({ body }) =>
      body.max_tokens > 8150 ? httpError(400, message) : undefined,
    );
    const replies = await askAll(await open(), manyRequests(3));
    expect(replies).toEqual([OK, OK, OK]);
  });
});

describe('the budget', () => {
  test.each([
    [undefined, 16_000],
    [4096, 2048],
    [1_000_000, 24_000],
  ])('for a window of %s is %s', async (contextWindow, budget) => {
    const session = await (await setUp({ contextWindow })).open();
    await session.prepare();
    expect(session.budget).toBe(budget);
  });

  test.each([
    ['openrouter', '/v1/models', { data: [{ id: 'stand-in', context_length: 8192 }] }],
    ['custom', '/v1/models', { data: [{ id: 'stand-in', max_model_len: 8192 }] }],
    ['anthropic', '/v1/models/stand-in', { max_input_tokens: 8192, max_tokens: 8192 }],
    ['ollama', '/api/show', { model_info: { 'general.name': 'x', 'llama.context_length': 8192 } }],
    ['llamacpp', '/props?model=stand-in', { default_generation_settings: { n_ctx: 8192 } }],
    [
      'lmstudio',
      '/api/v1/models',
      {
        models: [
          { key: 'stand-in', loaded_instances: [{ id: 'i', config: { context_length: 8192 } }] },
        ],
      },
    ],
  ])('is read from %s, once, and remembered for previews', async (provider, path, body) => {
    const { open, server, host, settings } = await setUp({ provider });
    server.intercept = (request) => (request.path === path ? { body } : undefined);
    const session = await open();
    await Promise.all([session.prepare(), session.prepare()]);
    expect(session.budget).toBe(4096);
    await session.close();
    expect(server.requests).toHaveLength(1);
    expect((await offlineModel(host, settings)).budget).toBe(4096);
  });

  test('follows a custom server on this computer that was set up anew', async () => {
    const { open, server } = await setUp();
    for (const window of [4096, 16_384]) {
      const body = { data: [{ id: 'stand-in', max_model_len: window }] };
      server.intercept = () => ({ body });
      const session = await open();
      await session.prepare();
      expect(session.budget).toBe(window / 2);
      await session.close();
    }
  });

  test('falls back when the look-up fails', async () => {
    const { open, server } = await setUp();
    await server.close();
    const session = await open();
    await session.prepare();
    expect(session.budget).toBe(16_000);
  });

  const large = (name) => request(name + ' word'.repeat(8000), { notes: ['a', 'b'] });
  test.each([
    [
      httpError(400, "This model's maximum context length is 8192 tokens.", {
        code: 'context_length_exceeded',
      }),
      4096,
    ],
    [httpError(400, 'prompt is too long: 10002 tokens > 8192 maximum'), 4096],
    [
      httpError(400, 'the request exceeds the available context size', {
        n_prompt_tokens: 10_002,
        n_ctx: 8192,
      }),
      4096,
    ],
    [{ status: 400, body: { error: 'the input length exceeds the context length' } }, 5002],
  ])('is lowered for the next build by overflow %#', async (overflow, budget) => {
    const { open, calls } = await setUp({}, () => overflow);
    const session = await open();
    await session.prepare();
    for (const name of ['one', 'two']) {
      expect(await session.ask(large(name))).toMatchObject({
        failure: { kind: 'overflow', halve: true },
      });
    }
    expect(calls).toHaveLength(1);
    expect(session.budget).toBe(16_000);
    await session.close();
    expect((await open()).budget).toBe(budget);
  });

  test('stays the same until an interrupted build has finished', async () => {
    const { open } = await setUp({}, ({ user }) =>
      user.length > 100
        ? httpError(400, 'prompt is too long: 10002 tokens > 8192 maximum')
        : undefined,
    );
    const first = await open({ maxRequests: 2 });
    await first.prepare();
    await first.ask(request('paid'));
    await first.ask(large('one'));
    await expect(first.ask(request())).rejects.toMatchObject({ reason: 'cap' });
    await first.close();
    const second = await open();
    await second.prepare();
    expect(second.budget).toBe(16_000);
    await second.ask(request());
    await second.close();
    expect((await open()).budget).toBe(4096);
  });
});

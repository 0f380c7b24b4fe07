import { nodeHttp } from '../../src/hosts/node/http';
import { listModels, testConnection } from '../../src/llm/connection';
import { endpointOf, keyWarning, PROVIDER_IDS } from '../../src/llm/providers';
import { estimateTokens } from '../../src/llm/tokens';
import { inWords } from '../../src/messages/message';
import { listen } from '../support/stand-in/listen';
import { KEY, OK, planRequest, httpError, request, setUp, SCHEMA } from './support';

describe('requests', () => {
  test.each(PROVIDER_IDS)('%s answers, lists its models and passes the test', async (provider) => {
    const { open, host, settings } = await setUp({ provider });
    expect(await (await open()).ask(request())).toEqual(OK);
    expect(await listModels(host, settings, { apiKey: KEY })).toMatchObject([{ id: 'stand-in' }]);
    expect(await testConnection(host, settings, { apiKey: KEY })).toMatchObject({ ok: true });
  });

  test('OpenAI gets its own parameters, and no header that describes this machine', async () => {
    const { open, calls } = await setUp({ provider: 'openai', reasoningEffort: 'low' });
    process.env.OPENAI_ORG_ID = 'org-private';
    await (await open()).ask(request()).finally(() => delete process.env.OPENAI_ORG_ID);
    expect(calls[0].body).toEqual({
      model: 'stand-in',
      messages: [
        { role: 'system', content: 'Instructions' },
        { role: 'user', content: 'notes' },
      ],
      max_completion_tokens: 16_790,
      reasoning_effort: 'low',
      stream: true,
      stream_options: { include_usage: true },
    });
    expect(Object.keys(calls[0].headers).sort().join(' ')).toBe(
      'accept authorization connection content-length content-type host',
    );
  });

  test('Anthropic gets its own format', async () => {
    const { open, calls } = await setUp({ provider: 'anthropic', reasoningEffort: 'low' });
    await (await open()).ask(planRequest());
    expect(calls[0].headers).toMatchObject({ 'x-api-key': KEY, 'anthropic-version': '2023-06-01' });
    expect(calls[0].body.output_config).toEqual({
      effort: 'low',
      format: { type: 'json_schema', schema: SCHEMA },
    });
    expect(calls[0].body.system[0].cache_control).toEqual({ type: 'ephemeral' });
  });

  test('Ollama is told its window, and not to cut the prompt', async () => {
    const { open, calls } = await setUp({ provider: 'ollama', contextWindow: 8192 });
    await (await open({ apiKey: undefined })).ask(planRequest());
    expect(calls[0].body).toMatchObject({
      stream: true,
      truncate: false,
      format: SCHEMA,
      options: { num_ctx: 8192 },
    });
    expect(calls[0].headers.authorization).toBeUndefined();
  });

  const choices = [{ message: { content: 'OK' }, finish_reason: 'stop' }];
  test.each([
    [
      'openai',
      {
        choices,
        usage: {
          prompt_tokens: 100,
          completion_tokens: 50,
          prompt_tokens_details: { cached_tokens: 60 },
          completion_tokens_details: { reasoning_tokens: 30 },
        },
      },
      [100, 60, 50, 30],
    ],
    [
      'deepseek',
      {
        choices,
        usage: { prompt_tokens: 100, completion_tokens: 50, prompt_cache_hit_tokens: 60 },
      },
      [100, 60, 50, 0],
    ],
    [
      'gemini',
      { choices, usage: { prompt_tokens: 100, completion_tokens: 20, total_tokens: 150 } },
      [100, 0, 50, 30],
    ],
    [
      'anthropic',
      {
        content: [
          { type: 'thinking', thinking: 'abcdefgh' },
          { type: 'text', text: 'OK' },
        ],
        usage: {
          input_tokens: 30,
          cache_read_input_tokens: 60,
          cache_creation_input_tokens: 10,
          output_tokens: 50,
        },
      },
      [100, 60, 50, 2],
    ],
    ['custom', { choices }, [53, 0, 1, 0]],
  ])('the tokens of %s are counted by step', async (provider, body, expected) => {
    const session = await (await setUp({ provider }, () => ({ body }))).open();
    expect(await session.ask(request())).toEqual(OK);
    const { plan, write, total } = session.usage();
    expect([
      write.inputTokens,
      write.cachedTokens,
      write.outputTokens,
      write.reasoningTokens,
    ]).toEqual(expected);
    expect([total, plan.requests]).toEqual([write, 0]);
  });
});

describe('the connection test', () => {
  test.each([
    ['key', httpError(401, 'Incorrect API key')],
    ['credit', httpError(429, 'Quota', { type: 'insufficient_quota' })],
    ['model', httpError(404, 'No such model')],
    ['server', { status: 503 }],
    ['timeout', { hang: true as const }],
  ])('names the cause %s after one call', async (cause, quirk) => {
    const { host, settings, calls } = await setUp({}, () => quirk);
    expect(await testConnection(host, settings, { apiKey: KEY })).toMatchObject({
      ok: false,
      cause,
    });
    expect([calls.length, host.stored.size]).toEqual([1, 0]);
  });

  test('says when the server is not running', async () => {
    const { host, settings, server } = await setUp();
    await server.close();
    const message = expect.stringMatching(/server is running.*ECONNREFUSED/);
    expect(await testConnection(host, settings)).toEqual({
      ok: false,
      cause: 'unreachable',
      message,
    });
    await expect(listModels(host, settings)).rejects.toMatchObject({ code: 'provider', message });
  });

  test('sends nothing without a key, an address or a model', async () => {
    const { host, settings } = await setUp();
    host.http = jest.fn();
    const test = (changes) => testConnection(host, { ...settings, ...changes });
    expect(await test({ provider: 'openai', baseUrl: '' })).toMatchObject({ cause: 'key' });
    expect(await test({ baseUrl: '' })).toMatchObject({
      message: 'A custom endpoint needs an address.',
    });
    expect(await test({ model: '' })).toMatchObject({ cause: 'model' });
    expect(host.http).not.toHaveBeenCalled();
  });
});

describe('the key', () => {
  test('is in no message or file, even if the server repeats it', async () => {
    const { open, host } = await setUp({}, () =>
      httpError(401, `Wrong key ${KEY}, or sk-proj-****6789.`),
    );
    const session = await open();
    await session.prepare();
    const everything = JSON.stringify([await session.ask(request()), [...host.stored]]);
    expect(everything).toContain('Wrong key [key], or [key]');
    expect(everything).not.toContain('6789');
  });

  test('is trimmed, and refused if it cannot be one', async () => {
    const { open, calls } = await setUp();
    await (await open({ apiKey: ` ${KEY}\n` })).ask(request('one'));
    expect(await (await open({ apiKey: 'ab\ncd' })).ask(request('two'))).toMatchObject({
      failure: { kind: 'key' },
    });
    expect(calls.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`]);
  });

  test('follows a redirect only within its origin', async () => {
    const other = await listen(() => ({}));
    const { open, server } = await setUp({}, () => ({
      status: 307,
      headers: { location: other.origin },
    }));
    const reply = await (await open()).ask(request());
    await other.close();
    expect(inWords(reply)).toMatchObject({
      failure: { message: expect.stringContaining('redirects elsewhere') },
    });
    expect(other.requests).toEqual([]);

    server.intercept = ({ path }) =>
      path === '/old' ? { status: 308, headers: { location: '/v1/models' } } : undefined;
    const { signal } = new AbortController();
    const response = await nodeHttp({
      url: new URL('/old', server.url).href,
      method: 'GET',
      headers: {},
      signal,
    });
    expect(response.status).toBe(200);
  });

  test.each([
    ['http://models.example/v1', true],
    ['http://127.0.0.1.example/v1', true],
    ['https://models.example/v1', false],
    ['http://localhost:8080/v1', false],
    ['http://[::1]:8080/v1', false],
  ])('going to %s needs a warning: %s', (baseUrl, warned) => {
    expect(keyWarning({ provider: 'custom', baseUrl }, KEY) !== undefined).toBe(warned);
    expect(keyWarning({ provider: 'custom', baseUrl }, undefined)).toBeUndefined();
  });
});

test("only the vendor's own address needs its key", () => {
  expect(endpointOf({ provider: 'openai', baseUrl: '' })).toMatchObject({
    host: 'api.openai.com',
    needsKey: true,
    ownAddress: true,
  });
  expect(
    endpointOf({ provider: 'openai', baseUrl: 'https://proxy.example/v1/chat/completions/' }),
  ).toMatchObject({
    baseUrl: 'https://proxy.example/v1',
    needsKey: false,
    ownAddress: false,
  });
});

test('a CJK character counts as at least one token, and English as about four letters each', () => {
  expect(estimateTokens('酵母に毎日えさをやる')).toBeGreaterThanOrEqual(10);
  expect(estimateTokens('feed the starter daily '.repeat(100))).toBe(575);
});

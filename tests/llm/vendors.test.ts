// Each test answers in a form that the vendor's SDK, its docs or its users' reports give.
import { endpointOf, parseHeaders } from '../../src/llm/providers';
import { estimateTokens } from '../../src/llm/tokens';
import { sse } from '../support/stand-in/streams';
import { askAll, httpError, KEY, manyRequests, OK, planRequest, request, setUp } from './support';

const DAY = 25 * 3_600_000;
const capOf = ({ body }) => body.max_tokens ?? body.max_completion_tokens;

describe('Groq', () => {
  const freeTier = (count) => (call) => {
    const requested = count(call.system + call.user) + capOf(call);
    const message = `Request too large for model \`openai/gpt-oss-120b\` in organization \`org_1\` service tier \`on_demand\` on tokens per minute (TPM): Limit 8000, Requested ${requested}, please reduce your message size and try again. Need more tokens? Upgrade to Dev Tier today at https://console.groq.com/settings/billing`;
    return requested > 8000
      ? httpError(413, message, { type: 'tokens', code: 'rate_limit_exceeded' })
      : undefined;
  };

  test('counts the output cap against its 8,000 tokens a minute, until the tier changes', async () => {
    const { open, calls, skip } = await setUp({ provider: 'groq' }, freeTier(estimateTokens));
    expect(await askAll(await open(), manyRequests(3))).toEqual([OK, OK, OK]);
    calls.length = 0;
    const next = await open();
    await next.ask(request('next'));
    expect([calls.length, next.budget]).toEqual([1, 4000]);
    skip(DAY);
    await (await open()).ask(request('upgraded'));
    expect(capOf(calls[1])).toBeGreaterThan(16_000);
  });

  test('may count more tokens than we do', async () => {
    const { open } = await setUp(
      { provider: 'groq' },
      freeTier((text) => text.length / 2),
    );
    expect(await (await open()).ask(request('word '.repeat(800)))).toEqual(OK);
  });
});

describe('OpenRouter', () => {
  const affords = (tokens) => (call) =>
    capOf(call) > tokens
      ? httpError(
          402,
          `This request requires more credits, or fewer max_tokens. You requested up to ${capOf(call)} tokens, but can only afford ${tokens}.`,
          { code: 402 },
        )
      : undefined;

  test('gets a cap that the credit affords, for a day', async () => {
    const { open, calls, skip } = await setUp({ provider: 'openrouter' }, affords(5000));
    expect(await (await open()).ask(request('one'))).toEqual(OK);
    await (await open()).ask(request('two'));
    skip(DAY);
    await (await open()).ask(request('three'));
    expect(calls.map(capOf)).toEqual([16_790, 4000, 4000, 16_790, 4000]);
  });

  test('has no credit left below the floor, and a top-up counts at once', async () => {
    const made = await setUp({ provider: 'openrouter' }, affords(5000));
    const session = await made.open();
    await session.ask(request('one'));
    made.behave = affords(900);
    expect(await session.ask(request('two'))).toMatchObject({ failure: { kind: 'credit' } });
    await session.close();
    made.behave = undefined;
    await (await made.open()).ask(request('two'));
    expect(made.calls.map(capOf)).toEqual([16_790, 4000, 4000, 16_790]);
  });

  test('is waited for when requests under way hold the credit', async () => {
    const metadata = { reason: 'in_flight_budget_exhausted' };
    const busy = httpError(
      402,
      'This request would exceed your available credits given your current in-flight requests.',
      { code: 402, metadata },
    );
    const { open, starts } = await setUp({ provider: 'openrouter' }, (_, index) =>
      index === 0 ? { ...busy, headers: { 'retry-after': '120' } } : undefined,
    );
    expect(await (await open()).ask(request())).toEqual(OK);
    expect(starts).toEqual([0, 120_000]);
  });
});

describe('Gemini', () => {
  test('gives Gemma its instructions in the first message', async () => {
    const error = {
      code: 400,
      message: 'Developer instruction is not enabled for models/gemma-3-27b-it',
      status: 'INVALID_ARGUMENT',
    };
    const { open, calls } = await setUp({ provider: 'gemini' }, ({ system }) =>
      system ? { status: 400, body: [{ error }] } : { text: 'OK' },
    );
    expect(await (await open()).ask(request())).toEqual(OK);
    expect(calls[1].body.messages).toEqual([{ role: 'user', content: 'Instructions\n\nnotes' }]);
  });

  const blocked = { choices: [{ index: 0, finish_reason: 'content_filter: PROHIBITED_CONTENT' }] };
  test.each([{ body: blocked }, { stream: [sse(blocked), 'data: [DONE]\n\n'] }])(
    'blocks a reply by leaving out its message (%#)',
    async (quirk) => {
      const { open, calls } = await setUp({ provider: 'gemini' }, () => quirk);
      expect(await (await open()).ask(request())).toMatchObject({
        failure: { kind: 'refusal', halve: true },
      });
      expect(calls).toHaveLength(1);
    },
  );
});

describe('Anthropic', () => {
  const event = (type, more = {}) => sse({ type, ...more }, type);
  const usage = {
    input_tokens: 25,
    cache_creation_input_tokens: null,
    output_tokens: 900,
    output_tokens_details: { thinking_tokens: 880 },
  };
  const content = [
    { type: 'thinking', thinking: '', signature: 'Eo8B' },
    { type: 'text', text: 'OK' },
  ];
  const stream = [
    event('message_start', {
      message: { type: 'message', content: [], usage: { input_tokens: 25, output_tokens: 1 } },
    }),
    event('content_block_start', {
      index: 0,
      content_block: { type: 'thinking', thinking: '', signature: '' },
    }),
    event('content_block_delta', {
      index: 0,
      delta: { type: 'signature_delta', signature: 'Eo8B' },
    }),
    event('content_block_stop', { index: 0 }),
    event('content_block_start', { index: 1, content_block: { type: 'text', text: '' } }),
    event('content_block_delta', { index: 1, delta: { type: 'text_delta', text: 'OK' } }),
    event('content_block_stop', { index: 1 }),
    event('message_delta', {
      delta: { stop_reason: 'end_turn', stop_sequence: null },
      usage: { ...usage, input_tokens: null },
    }),
    event('message_stop'),
  ];

  test.each([{ stream }, { body: { type: 'message', content, stop_reason: 'end_turn', usage } }])(
    'counts thinking that it does not show (%#)',
    async (quirk) => {
      const session = await (await setUp({ provider: 'anthropic' }, () => quirk)).open();
      expect(await session.ask(request())).toEqual(OK);
      expect(session.usage().total).toMatchObject({
        inputTokens: 25,
        outputTokens: 900,
        reasoningTokens: 880,
      });
    },
  );

  test('gets a larger cap when thinking left no room for text', async () => {
    const { open, calls } = await setUp({ provider: 'anthropic' }, (_, index) =>
      index === 0 ? { text: '', finish: 'max_tokens' } : undefined,
    );
    expect(await (await open()).ask(request())).toEqual(OK);
    expect(calls.map(({ body }) => [body.max_tokens, body.stream])).toEqual([
      [16_790, true],
      [33_580, true],
    ]);
  });

  test('is asked again when it failed to keep to the schema', async () => {
    const script = [{ text: '{"a":2}', finish: 'schema_enforcement_failed' }, { text: '{"a":1}' }];
    const { open } = await setUp({ provider: 'anthropic' }, (_, index) => script[index]);
    expect(await (await open()).ask(planRequest())).toEqual({ ok: true, text: '{"a":1}' });
  });

  test('may refuse to stop thinking', async () => {
    const { open, calls } = await setUp(
      { provider: 'anthropic', reasoningEffort: 'none' },
      ({ body }) =>
        body.thinking &&
        httpError(400, '"thinking.type.disabled" is not supported for this model.'),
    );
    expect(await (await open()).ask(request())).toEqual(OK);
    expect(calls.map(({ body }) => [body.thinking, body.output_config])).toEqual([
      [{ type: 'disabled' }, undefined],
      [undefined, undefined],
    ]);
  });

  test('gets no stream in a batch job, and the extra headers on every call', async () => {
    const { open, server } = await setUp({ provider: 'anthropic', batchApi: true });
    const session = await open({ headers: { 'Anthropic-Workspace-Id': 'wrkspc_01' } });
    await session.prepare();
    await askAll(session, [request()]);
    await session.submit();
    await session.wait(() => {});
    expect(await session.ask(request())).toEqual(OK);
    const [line] = server.requests.find(({ body }) => body?.requests)!.body.requests;
    expect(line.custom_id).toMatch(/^[\w-]{1,64}$/);
    expect(Object.keys(line.params)).toEqual(['model', 'max_tokens', 'system', 'messages']);
    expect(
      new Set(server.requests.map(({ headers }) => headers['anthropic-workspace-id'])),
    ).toEqual(new Set(['wrkspc_01']));
  });
});

describe('extra headers', () => {
  test('are blanked out like a key, and stored nowhere', async () => {
    const { open, host } = await setUp({}, ({ headers }) =>
      httpError(401, `Bad ${headers['x-gateway-token']}`),
    );
    const reply = await (
      await open({ headers: { 'X-Gateway-Token': 'hunter2-token' } })
    ).ask(request());
    expect(JSON.stringify([reply, [...host.stored]])).toMatch(/^(?!.*hunter2).*Bad \[key\]/);
  });

  test('are read from lines', () => {
    expect(parseHeaders(' a-b: c: d \r\n\nE:f')).toEqual({ 'a-b': 'c: d', E: 'f' });
    expect(['no colon', 'a b: c', 'a: é'].map(parseHeaders)).toEqual([
      undefined,
      undefined,
      undefined,
    ]);
  });
});

test.each([
  ['gpt-5.6-luna', { mode: 'explicit' }],
  ['gpt-6.1-sol', { mode: 'explicit' }],
  ['gpt-5.5', undefined],
])('OpenAI is kept from charging %s for cache writes', async (model, options) => {
  const { open, calls } = await setUp({ provider: 'openai', model });
  await (await open()).ask(request());
  expect(calls[0].body.prompt_cache_options).toEqual(options);
});

test.each([
  ['none', { thinking: { type: 'disabled' }, reasoning_effort: undefined }],
  ['high', { thinking: undefined, reasoning_effort: 'high' }],
])('DeepSeek gets the effort %s in its own form', async (reasoningEffort, expected) => {
  const { open, calls } = await setUp({ provider: 'deepseek', reasoningEffort });
  await (await open()).ask(request());
  const { thinking, reasoning_effort } = calls[0].body;
  expect({ thinking, reasoning_effort }).toEqual(expected);
});

describe('Azure', () => {
  test.each([
    ['azure', '/openai/deployments/wiki?api-version=2024-10-21'],
    ['custom', '/openai/deployments/wiki/chat/completions?api-version=2024-10-21'],
  ])("as %s keeps its query after the route, and gets its key's header", async (provider, path) => {
    const { open, server } = await setUp({ provider });
    server.intercept = () => ({ body: { choices: [{ message: { content: 'OK' } }] } });
    expect(
      await (await open({}, { baseUrl: new URL(path, server.url).href })).ask(request()),
    ).toEqual(OK);
    expect(server.requests).toMatchObject([
      {
        path: '/openai/deployments/wiki/chat/completions?api-version=2024-10-21',
        headers: { 'api-key': KEY },
      },
    ]);
  });

  test("takes a resource's bare address, and only its own hosts get its key", () => {
    const at = (baseUrl) => endpointOf({ provider: 'azure', baseUrl });
    expect(at('https://mine.openai.azure.com/')).toMatchObject({
      baseUrl: 'https://mine.openai.azure.com/openai/v1',
      ownAddress: true,
    });
    expect(at('https://mine.openai.azure.com.example/').ownAddress).toBe(false);
    expect(at('').host).toBe('');
  });
});

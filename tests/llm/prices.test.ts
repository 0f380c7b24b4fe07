import { offlineModel, preview } from '../../src/compile/preview';
import { listModels, lookUpPrice } from '../../src/llm/connection';
import { modelChoices } from '../../src/llm/model-list';
import { listedModel } from '../../src/llm/model-table';
import table from '../../src/llm/models.json';
import { costOf, priceOf } from '../../src/llm/prices';
import { parseDollars } from '../../src/messages/amounts';
import { settingsSchema } from '../../src/settings';
import { memoryHost } from '../support/memory-host';
import { askAll, manyRequests, OK, request, setUp } from './support';

const at = (provider, model = '') => ({
  provider,
  model,
  baseUrl: provider === 'azure' ? 'https://mine.openai.azure.com' : '',
});

describe('the table', () => {
  test.each([
    ['openai', 'gpt-5.6-luna'],
    ['anthropic', 'claude-haiku-5-5'],
    ['gemini', 'gemini-3.8-flash'],
    ['deepseek', 'deepseek-flash'],
    ['zai', 'glm-5.3'],
    ['groq', 'openai/gpt-oss-120b'],
    ['mistral', 'mistral-small-latest'],
    ['azure', 'gpt-5.6-luna'],
    ['openrouter', 'anthropic/claude-sonnet-5.5'],
  ])('knows the price and the window of %s %s', async (provider, model) => {
    const known = await offlineModel(memoryHost(), settingsSchema.parse(at(provider, model)));
    expect(known.price!.output).toBeGreaterThan(known.price!.input);
    expect(known.budget).toBe(24_000);
  });

  test("holds for exact names at the vendor, and the user's prices come first", () => {
    const mini = at('openai', 'gpt-5-mini-2025-08-07');
    expect(priceOf(mini)).toEqual(listedModel(at('openai', 'gpt-5-mini'))!.price);
    expect(priceOf({ ...mini, model: 'gpt-5-pro' })).toBeUndefined();
    expect(priceOf({ ...mini, model: 'constructor' })).toBeUndefined();
    expect(priceOf({ ...mini, baseUrl: 'https://proxy.example/v1' })).toBeUndefined();
    expect(priceOf({ ...mini, inputPrice: 0, outputPrice: 0 })).toMatchObject({
      input: 0,
      output: 0,
    });
  });
});

test('a cost counts cache reads at their price, and cache writes at a quarter more', () => {
  const tokens = { inputTokens: 3e6, cachedTokens: 1e6, cacheWriteTokens: 1e6, outputTokens: 1e6 };
  expect(costOf({ input: 2, cached: 0.1, output: 10 }, tokens)).toBeCloseTo(2 + 0.1 + 2.5 + 10, 6);
});

test('a price may be typed with a comma or a dollar sign', () => {
  expect(['0,50', ' $1.25', '2 $', '', '$', '1,2,3'].map(parseDollars)).toEqual([
    0.5,
    1.25,
    2,
    NaN,
    NaN,
    NaN,
  ]);
});

describe('what the server tells', () => {
  const pricing = { prompt: '0.0000003', completion: '0.0000025', input_cache_read: '0.00000003' };
  const listing = (more = {}) => ({ body: { data: [{ id: 'stand-in', pricing, ...more }] } });

  test('is the price for previews and the cap, and is asked again after a day', async () => {
    const { open, server, host, settings, skip } = await setUp({
      provider: 'openrouter',
      contextWindow: 9000,
      spendingCap: 1,
    });
    server.intercept = ({ method }) => (method === 'GET' ? listing() : undefined);
    await lookUpPrice(host, settings, {});
    expect((await offlineModel(host, settings)).price).toEqual({
      input: 0.3,
      output: 2.5,
      cached: 0.03,
    });
    const session = await open();
    await session.prepare();
    expect([session.notices, server.requests.length]).toEqual([[], 1]);
    skip(25 * 3_600_000);
    await lookUpPrice(host, settings, {});
    expect(server.requests).toHaveLength(2);
  });

  test('is no price where it varies', async () => {
    const { server, host, settings } = await setUp({ provider: 'openrouter' });
    server.intercept = () => listing({ pricing: { prompt: '-1', completion: '-1' } });
    expect(await listModels(host, settings)).toEqual([{ id: 'stand-in', isProposed: false }]);
  });

  test('of a reply is its cost, and counts against the cap', async () => {
    const usage = { prompt_tokens: 10, completion_tokens: 1, cost: 0.3 };
    const { open } = await setUp(
      { provider: 'openrouter', spendingCap: 0.5, concurrency: 1 },
      () => ({ body: { choices: [{ message: { content: 'OK' } }], usage } }),
    );
    const session = await open();
    expect(await askAll(session, manyRequests(3))).toEqual([OK, OK, 'cap']);
    expect([session.cost(), session.notices]).toEqual([0.6, []]);
  });
});

describe('an estimate', () => {
  const notes = { 'Baking/Starter.md': 'Feed the starter every 12 hours with rye flour.\n' };

  test('includes thinking, unless that is off', async () => {
    const output = async (more) => {
      const settings = settingsSchema.parse({ ...at('openai', 'gpt-5.6-luna'), ...more });
      return (await preview(memoryHost(notes), { settings })).total.outputTokens;
    };
    expect(await output({})).toBe(2 * (await output({ reasoningEffort: 'none' })));
  });

  test('follows how much the model has thought so far', async () => {
    const usage = {
      prompt_tokens: 9,
      completion_tokens: 400,
      completion_tokens_details: { reasoning_tokens: 300 },
    };
    const { open, host, settings } = await setUp({}, () => ({
      body: { choices: [{ message: { content: 'OK' } }], usage },
    }));
    expect((await offlineModel(host, settings)).thoughtPerToken).toBe(0);
    await (await open()).ask(request());
    expect((await offlineModel(host, settings)).thoughtPerToken).toBe(3);
  });
});

describe('the model list', () => {
  test('offers only chat models', async () => {
    const { server, host, settings } = await setUp();
    const data = [
      ...[
        'chat-b',
        'models/chat-a',
        'text-embedding-3-small',
        'whisper-1',
        'gpt-4o-mini-tts',
        'gpt-image-2',
      ].map((id) => ({ id })),
      { id: 'painter', architecture: { output_modalities: ['image', 'text'] } },
      { id: 'filler', capabilities: { completion_chat: false } },
    ];
    server.intercept = () => ({ body: { data } });
    expect((await listModels(host, settings)).map(({ id }) => id)).toEqual(['chat-a', 'chat-b']);
  });

  test('has prices, and opens with a good cheap model that is not about to go', () => {
    const ids = ['gpt-6-astra', 'gpt-5.4-nano', 'gpt-5.4-pro', 'gpt-5.4-mini', 'gpt-4o-mini'];
    const choices = modelChoices(
      ids.map((id) => ({ id })),
      at('openai'),
    );
    expect(choices.map(({ id }) => id)).toEqual([
      'gpt-5.4-mini',
      'gpt-4o-mini',
      'gpt-5.4-nano',
      'gpt-6-astra',
    ]);
    expect(choices.map(({ price, isProposed }) => [price !== undefined, isProposed])).toEqual([
      [true, true],
      [true, false],
      [true, false],
      [true, false],
    ]);
  });

  test.each(Object.entries(table.providers).filter(([name]) => name !== 'azure'))(
    'has one to propose at %s',
    (provider, rows) => {
      const [first] = modelChoices(
        Object.keys(rows).map((id) => ({ id })),
        at(provider),
      );
      expect(first.isProposed).toBe(true);
      expect(first.price!.output).toBeLessThan(5);
    },
  );
});

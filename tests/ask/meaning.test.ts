import { openWiki } from '../../src';
import { workshop } from '../support/building';
import { madeUpVault } from '../support/made-up-notes';
import { embeddings } from '../support/stand-in/embeddings';

const NOTES = {
  'Money/Bank.md': 'Signed the mortgage.\n\nThe rate is fixed.',
  'Garden/Beds.md': 'Planted garlic.',
};

/** A vault whose embedding model knows one synonym. */
function withMeaning(files = NOTES, more = {}) {
  const shop = workshop(files, { embeddingModel: 'small', ...more });
  const sent: any[] = [];
  const server = { status: 200 };
  const http = async (request) => {
    if (!request.url.endsWith('/embeddings')) return shop.http(request);
    const { input } = JSON.parse(request.body);
    sent.push({ ...request, input });
    const body = JSON.stringify(
      embeddings({ input: input.map((text) => text.replace('loan', 'mortgage')) }),
    );
    return { status: server.status, headers: {}, body };
  };
  const wiki = (settings = {}) => {
    sent.length = 0;
    return openWiki({ ...shop, http }, { ...shop.settings(), apiKey: 'secret', ...settings });
  };
  return { shop, wiki, sent, server };
}

test('a note is found by meaning, and with the words too', async () => {
  const { wiki } = withMeaning();
  expect(await wiki({ embeddingModel: '' }).search('loan')).toEqual([]);
  expect((await wiki().search('loan'))[0]).toMatchObject({
    note: 'Money/Bank.md',
    passage: 'Signed the mortgage.',
  });
  expect((await wiki().search('garlic'))[0].note).toBe('Garden/Beds.md');
});

test('each passage is paid for once, through edits and moves', async () => {
  const { shop, wiki, sent } = withMeaning();
  await wiki().build();
  expect(sent.flatMap(({ input }) => input)).toHaveLength(3);
  shop.move('Garden/Beds.md', 'Plot/Beds.md');
  shop.edit('Money/Bank.md', 'fixed', 'variable');
  await wiki().build();
  expect(sent.flatMap(({ input }) => input)).toEqual(['Bank The rate is variable.']);
  await wiki().search('loan');
  expect(sent.flatMap(({ input }) => input)).toEqual(['loan']);
});

test("an opted-out note's vectors go, also once the model is unset", async () => {
  const { shop, wiki } = withMeaning();
  await wiki().build();
  const stored = () => [...shop.stored].filter(([name]) => name.startsWith('vectors/')).join();
  expect(stored()).toContain('Money/Bank.md');
  shop.edit('Money/Bank.md', /^/, '---\nwiki: false\n---\n');
  await wiki({ embeddingModel: '' }).build();
  expect(stored()).not.toContain('Money/Bank.md');
});

test('the preview counts what the build then sends, within the batch size', async () => {
  const { shop, wiki, sent } = withMeaning(madeUpVault({ Shed: 9 }) as any, {
    model: '',
    batchSize: 4,
  });
  const { total, destination } = await wiki().preview();
  expect([total.requests, total.cost, destination, sent, shop.stored.size]).toEqual([
    3,
    0,
    '127.0.0.1:1',
    [],
    0,
  ]);
  expect((await wiki().build()).usage.total.requests).toBe(3);
  expect(sent.map(({ input }) => input.length)).toEqual([12, 12, 3]);
});

test('a failing server costs a notice, and search goes by words', async () => {
  const { wiki, server } = withMeaning();
  server.status = 500;
  const { outcome, notices } = await wiki().build();
  expect([outcome, notices]).toEqual(['done', [expect.stringMatching(/words alone/)]]);
  const answer = await wiki().ask('garlic');
  expect(answer).toMatchObject({
    outcome: 'answered',
    message: expect.stringMatching(/words alone/),
  });
});

test("a local server gets no key, and another computer's address is refused", async () => {
  const { wiki, sent } = withMeaning();
  await wiki({ embeddingUrl: 'http://localhost:2/v1' }).search('loan');
  expect(sent.map(({ url, headers }) => [url, headers.authorization])).toEqual(
    Array(2).fill(['http://localhost:2/v1/embeddings', undefined]),
  );
  expect(() => wiki({ embeddingUrl: 'http://notes.example/v1' })).toThrow('this computer');
});

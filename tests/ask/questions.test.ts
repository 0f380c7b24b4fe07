import { openWiki } from '../../src';
import { asPlainText, withCitations } from '../../src/ask/answer';
import { workshop } from '../support/building';
import { madeUpVault } from '../support/made-up-notes';

const TODAY = '2026-12-20';
const NOTES = {
  'Projects/Kitchen.md': '---\naliases: [reno]\n---\nI decided on oak for the kitchen worktops.',
  'People/Tom.md': '---\nphone: 555-0142\n---\nTom fits kitchens.',
  'Daily/2026-10-04.md': '- Kitchen: changed to quartz.\n- [x] Pay the plumber',
  'Daily/2026-11-02.md': '- Kitchen: took granite instead.\n- [ ] Book the tiler',
  'Daily/2026-11-28.md': 'Walked to the lighthouse.',
  'Daily/2026-12-15.md': 'Read all day.\n\n- [ ] Wrap presents',
  'Reading/Summaries.md': 'Summaries of last resort, by the month.',
};

async function built(files = {}, settings = {}) {
  const shop = workshop({ ...NOTES, ...files }, { grouping: 'subjects', ...settings });
  await shop.build();
  shop.calls.length = 0;
  const wiki = openWiki(shop, shop.settings());
  const found = async (question) =>
    (await wiki.search(question, { today: TODAY })).map((hit) => hit.note);
  return { shop, wiki, found };
}

test.each(['What did I decide about the kitchen?', 'how is the reno going'])(
  "%s sends the subject's passages in date order, with today's date",
  async (question) => {
    const { shop, wiki } = await built();
    await wiki.ask(question, { today: TODAY });
    expect(shop.calls[0].user).toMatch(/oak[^]*quartz[^]*granite[^]*Today: Sunday 2026-12-20/);
  },
);

test('a passage that matches brings the later ones of its section', async () => {
  const { shop, wiki } = await built();
  await wiki.ask('Which worktops?');
  expect(shop.calls[0].user).toMatch(/oak[^]*granite/);
});

test('a range of days that has not yet come this year is that of the last', async () => {
  const lastYear = ['Daily/2025-12-27.md'];
  const { found } = await built({ [lastYear[0]]: 'Went skating.' });
  expect(await found('What about December 25 to December 29?')).toEqual(lastYear);
});

test.each([
  ['Summarize last month', ['2026-11-28', '2026-11-02']],
  ['What happened in November 2026?', ['2026-11-28', '2026-11-02']],
  ['What did I do in October?', ['2026-10-04']],
  ['What happened this week?', ['2026-12-15']],
  ['What is new since 10 November?', ['2026-12-15', '2026-11-28']],
  ['What did I do on 2026-11-28?', ['2026-11-28']],
])('"%s" finds the notes of those days first', async (question, days) => {
  const { found } = await built();
  expect((await found(question)).slice(0, days.length).sort()).toEqual(
    days.map((day) => `Daily/${day}.md`).sort(),
  );
});

test('a question about tasks finds the open ones', async () => {
  const { wiki } = await built();
  const hits = await wiki.search('What are my open tasks?');
  expect(hits.map((hit) => hit.passage)).toEqual(['- [ ] Wrap presents', '- [ ] Book the tiler']);
});

test('properties are searched, but not sent unless they are read', async () => {
  const { shop, wiki, found } = await built();
  expect(await found('whose phone is 555-0142')).toEqual(['People/Tom.md']);
  await wiki.ask('What phone has Tom?');
  expect(shop.calls[0].user).not.toContain('555');
});

test('a day that is none is refused', async () => {
  const { wiki } = await built();
  await expect(wiki.ask('Why?', { today: '2026-13-01' })).rejects.toThrow('2026-13-01');
});

describe('in a larger vault', () => {
  const filters = {
    terms: 'stone',
    subjects: ['Kitchen'],
    from: '2026-11-01',
    to: '2026-11-30',
    tasks: false,
  };

  test('one small request turns the question into a search', async () => {
    const { shop, wiki } = await built(madeUpVault({ Shed: 30 }));
    shop.reply = () => (shop.calls.length === 1 ? JSON.stringify(filters) : undefined);
    await wiki.ask('Wofür habe ich mich entschieden?', { today: TODAY });
    expect(shop.calls).toHaveLength(2);
    expect(shop.calls[0].user).toMatch(/<topics>Kitchen/);
    expect(shop.calls[1].user).toMatch(/granite[^]*lighthouse/);
  });

  test("if that fails, the question's own words still find an answer", async () => {
    const { shop, wiki } = await built(madeUpVault({ Shed: 30 }));
    shop.reply = () => (shop.calls.length === 1 ? 'No.' : undefined);
    expect((await wiki.ask('lighthouse')).markdown).toContain('Walked');
    expect(shop.calls).toHaveLength(2);
  });
});

test('an answer says when it rests on part of what matched, which is the newest', async () => {
  const { shop, wiki } = await built({}, { batchSize: 2 });
  const { message } = await wiki.ask('kitchen');
  expect(message).toMatch(/part of what matched: 1 of 3 notes/);
  expect(shop.calls[0].user).toContain('granite');
});

test('as plain text, an answer has numbers for citations, and its code as it is', async () => {
  const { shop, wiki } = await built({
    'Tips/Grep.md': 'Search the [[Kitchen]] **log** with `grep [^1]`.',
  });
  shop.reply = () => 'Search the [[Projects/Kitchen|Kitchen]] **log** with `grep [^1]`. [a1]';
  const answer = await wiki.ask('grep');
  expect(asPlainText(withCitations(answer, (n) => `[${n}]`))).toBe(
    'Search the Kitchen log with `grep [^1]`.[1]',
  );
  expect(answer.sources).toEqual([{ note: 'Tips/Grep.md', label: 'Grep', link: 'Tips/Grep' }]);
});

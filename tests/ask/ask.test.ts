import { openAsker } from '../../src/ask/ask';
import { saveAnswer } from '../../src/ask/save';
import { check } from '../../src/check/check';
import { estimateTokens } from '../../src/llm/tokens';
import { splitFrontMatter } from '../../src/markdown/front-matter';
import { lastBuild } from '../../src/wiki/commit/undo';
import { workshop } from '../support/building';
import { madeUpVault } from '../support/made-up-notes';

const STARTER = 'Baking/Starter.md';
const NOTES = {
  [STARTER]: 'It lives in a jar.\n\n## Feeding\n\nFeed the starter every 12 hours.\n',
  'Baking/Oven.md': 'Preheat the oven for 45 minutes.\n',
  'Server/Cleanup.md': 'Delete the folder when finished.\n\n```sh\nrestic forget --prune\n```\n',
  '旅行/京都.md': '京都の紅葉は十一月が見頃です。\n\n猫がいる寺。\n',
  'Baking/Secret.md': '---\nwiki: false\n---\nFeed the starter with xylophones.\n',
};
const QUESTION = 'When is the starter fed, in hours?';
const OPT_OUT = '---\nwiki: false\n---\n';

const askerOf = (shop, settings = {}) => openAsker(shop, { settings: shop.settings(settings) });
const ask = async (shop, question = QUESTION, settings = {}) =>
  (await askerOf(shop, settings)).ask(question);
const notesFound = async (shop, question) =>
  (await (await askerOf(shop)).search(question)).map((hit) => hit.note);

describe('search', () => {
  test.each([
    ['a word form', 'preheating ovens', 'Baking/Oven.md'],
    ['a typo', 'prehiat', 'Baking/Oven.md'],
    ['code', 'restic', 'Server/Cleanup.md'],
    ['Japanese', '紅葉はいつ？', '旅行/京都.md'],
    ['one Han character', '猫', '旅行/京都.md'],
  ])('finds a note by %s', async (_, question, note) => {
    expect((await notesFound(workshop(NOTES), question))[0]).toBe(note);
  });

  test('with no model, a hit has its passage and its page, and nothing is sent', async () => {
    const shop = workshop(NOTES, { model: '' });
    await shop.build();
    const { outcome, hits } = await ask(shop);
    expect(outcome).toBe('no-model');
    expect(hits).toEqual([
      {
        note: STARTER,
        title: 'Starter',
        passage: 'Feed the starter every 12 hours.',
        heading: 'Feeding',
        page: shop.pageWith('every 12 hours'),
      },
    ]);
    expect(shop.calls).toEqual([]);
  });

  test('lists five notes at most, and none for a question without content', async () => {
    const asker = await askerOf(workshop(madeUpVault({ Shed: 9 })));
    expect(await asker.search('hours of care')).toHaveLength(5);
    expect(await asker.search('what is it?')).toEqual([]);
  });

  test("finds a note by its page's words, until it is opted out", async () => {
    const shop = workshop(NOTES);
    shop.reply = (_, usual) => usual().replaceAll('Feed the starter', 'Feed the levain starter');
    await shop.build();
    expect(await notesFound(shop, 'levain')).toEqual([STARTER]);
    shop.edit(STARTER, /^/, OPT_OUT);
    expect(await notesFound(shop, 'levain starter xylophones')).toEqual([]);
  });
});

describe('ask', () => {
  test('one request gives an answer with footnotes, and carries no opted-out note', async () => {
    const shop = workshop(NOTES);
    const answer = await ask(shop);
    expect(answer).toMatchObject({
      outcome: 'answered',
      markdown:
        'Feed the starter every 12 hours.[^1]\n\n[^1]: [[Baking/Starter#Feeding|Starter › Feeding]]\n',
    });
    expect(shop.calls).toHaveLength(1);
    expect(shop.calls[0].user).not.toContain('xylophones');
    expect(JSON.stringify(answer)).not.toContain('jar');
  });

  test('an invented fact is left out, and the user is told', async () => {
    const shop = workshop(NOTES);
    shop.reply = () => 'Feed the starter every 12 hours. [a2] Feed the starter 300 grams. [a2]';
    const { markdown, message } = await ask(shop);
    expect(markdown).toContain('12 hours');
    expect(markdown).not.toContain('300');
    expect(message).toMatch(/Left out 1 statement /);
  });

  test.each([
    ['NOT_IN_NOTES', 'not-in-notes', /do not answer/],
    ['Feed the starter 300 grams. [a2]', 'failed', /bear out nothing/],
    [401, 'failed', /key/i],
  ])('the reply %j gives %s, with the closest notes', async (reply, outcome, message) => {
    const shop = workshop(NOTES);
    shop.reply = () => reply;
    expect(await ask(shop)).toMatchObject({
      outcome,
      markdown: '',
      message: expect.stringMatching(message),
      hits: [{ note: STARTER }],
    });
  });

  test('a question that matches nothing, is empty, or is cancelled costs no request', async () => {
    const shop = workshop(NOTES);
    const asker = await askerOf(shop);
    expect((await asker.ask('Who composed Tosca?')).outcome).toBe('not-in-notes');
    await expect(asker.ask(' ')).rejects.toThrow('empty');
    expect((await asker.ask(QUESTION, { signal: AbortSignal.abort() })).message).toMatch(
      /cancelled/,
    );
    expect(shop.calls).toEqual([]);
  });

  test('a follow-up carries the conversation and its notes, and can change the subject', async () => {
    const shop = workshop(NOTES);
    const asker = await askerOf(shop, { batchSize: 2 });
    const first = await asker.ask(QUESTION);
    expect((await asker.ask('And why?', { earlier: [first] })).hits[0].note).toBe(STARTER);
    expect(shop.calls[1].user).toContain(
      `\n<earlier>\nQ: ${QUESTION}\nA: Feed the starter every 12 hours.\n</earlier>\n<question>And why?</question>`,
    );
    expect((await asker.ask('And the oven?', { earlier: [first] })).markdown).toContain(
      '45 minutes',
    );
  });

  test('an earlier answer is not sent again once its note is opted out', async () => {
    const shop = workshop(NOTES);
    const first = await ask(shop);
    shop.edit(STARTER, /^/, OPT_OUT);
    await (await askerOf(shop)).ask('And the oven?', { earlier: [first] });
    expect(shop.calls[1].user).not.toContain('12 hours');
  });

  test('a copy of an earlier answer is not sent, since its notes are unknown', async () => {
    const shop = workshop(NOTES);
    const copy = JSON.parse(JSON.stringify(await ask(shop)));
    shop.edit(STARTER, /^/, OPT_OUT);
    await (await askerOf(shop)).ask('And the oven?', { earlier: [copy] });
    expect(shop.calls[1].user).not.toContain('12 hours');
  });

  test('a request keeps to the batch size', async () => {
    const shop = workshop(madeUpVault({ Shed: 4, Loft: 4 }));
    await ask(shop, 'hours of care', { batchSize: 3 });
    expect(shop.calls[0].user.match(/<note /g)).toHaveLength(3);
  });

  test('of a note too long for the window, the passages that match are sent', async () => {
    const filler = Array.from({ length: 400 }, (_, i) => `Entry ${i} is about the weather.\n\n`);
    const shop = workshop({ 'Diary.md': `${filler.join('')}The spare key is under the fern.` });
    const { markdown } = await ask(shop, 'Where is the spare key?', { contextWindow: 4096 });
    expect(markdown).toContain('under the fern');
    expect(estimateTokens(shop.calls[0].system + shop.calls[0].user)).toBeLessThan(4096);
  });

  test('a question that fills the window is refused before it is sent', async () => {
    const shop = workshop(NOTES);
    const answer = await ask(shop, 'starter '.repeat(5000), { contextWindow: 2048 });
    expect(answer).toMatchObject({ outcome: 'failed', message: expect.stringMatching(/window/) });
    expect(shop.calls).toEqual([]);
  });
});

describe('a saved answer', () => {
  async function saved() {
    const shop = workshop(NOTES);
    await shop.build();
    const answer = await ask(shop);
    return { shop, answer, path: await saveAnswer(shop, shop.settings(), answer) };
  }

  test('is a page that passes the check, replaces no other, and leaves undo alone', async () => {
    const { shop, answer, path } = await saved();
    expect(path).toBe('Wiki/Answers/When is the starter fed, in hours.md');
    const { properties, body } = splitFrontMatter(shop.vault.get(path));
    expect(properties).toMatchObject({
      'room-wiki-id': expect.any(String),
      kind: 'answer',
      title: QUESTION,
      sources: ['[[Baking/Starter]]'],
      agent: 'stand-in',
    });
    expect(body).toContain('Feed the starter every 12 hours.[^');
    expect(await saveAnswer(shop, shop.settings(), answer)).toBe(path.replace('.md', ' 2.md'));
    expect((await check(shop, shop.settings())).findings).toEqual([]);
    expect((await lastBuild(shop.store)).map((change) => change.path)).toContain('Wiki/Index.md');
  });

  test('is never read as a source, wherever it is moved', async () => {
    const { shop, path } = await saved();
    shop.move(path, 'Baking/Answer.md');
    await shop.build();
    expect(shop.calls).toEqual([]);
    expect(await notesFound(shop, QUESTION)).toEqual([STARTER]);
  });

  test('follows a renamed note, and goes when that note opts out', async () => {
    const { shop, path } = await saved();
    shop.move(STARTER, 'Baking/Levain.md');
    await shop.build();
    expect(shop.vault.get(path)).toContain('[[Baking/Levain#Feeding|');
    shop.edit('Baking/Levain.md', /^/, OPT_OUT);
    await shop.build();
    expect([shop.text(), ...shop.trashed.values(), ...shop.stored.values()].join()).not.toContain(
      '12 hours',
    );
  });

  test('goes stale when its note changes, and not when that is only renamed', async () => {
    const { shop, path } = await saved();
    shop.move(STARTER, 'Baking/Levain.md');
    await shop.build();
    expect(shop.vault.get(path)).toContain('status: current');
    shop.edit('Baking/Levain.md', '12 hours', '8 hours');
    await shop.build();
    expect(shop.vault.get(path)).toMatch(/status: stale[^]*12 hours/);
  });

  test('to a follow-up is saved with the question before it', async () => {
    const { shop, answer } = await saved();
    const next = await (await askerOf(shop)).ask('And the oven?', { earlier: [answer] });
    const path = await saveAnswer(shop, shop.settings(), next);
    expect(path).toBe('Wiki/Answers/When is the starter fed, in hours – And the oven.md');
    expect(shop.vault.get(path)).toContain(
      `> [!question] ${QUESTION}\n\n> [!question] And the oven?`,
    );
  });

  test('is refused if there is none, or its note has opted out since', async () => {
    const { shop, answer } = await saved();
    const none = await ask(shop, 'Who composed Tosca?');
    await expect(saveAnswer(shop, shop.settings(), none)).rejects.toThrow('no answer');
    shop.edit(STARTER, /^/, OPT_OUT);
    await expect(saveAnswer(shop, shop.settings(), answer)).rejects.toThrow(STARTER);
  });
});

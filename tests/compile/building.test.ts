import matter from 'gray-matter';
import { findIndex, pagesUsing, proposeWikiFolder } from '../../src/compile/operations/queries';
import { preview } from '../../src/compile/preview';
import { summarize } from '../../src/messages/report';
import { workshop } from '../support/building';
import { madeUpNote, madeUpVault, word, wordsIn } from '../support/made-up-notes';

const FILES = madeUpVault({ 'Home/Notes': 40, 'Work/Notes': 9, '': 2 });
const notesIn = (call) => call.user.match(/^<note /gm).length;
const propertiesOf = (text) => matter(text, {}).data;
const planAs = (change) => (call, answer) =>
  call.step === 'plan' ? JSON.stringify({ notes: change(JSON.parse(answer()).notes) }) : undefined;

function expectAllIn(shop, kind, files = FILES) {
  const standing = new Set(wordsIn(shop.text(kind)));
  expect(wordsIn(Object.values(files).join('\n')).filter((own) => !standing.has(own))).toEqual([]);
  for (const [path, text] of Object.entries(files)) expect(shop.vault.get(path)).toBe(text);
}

describe('a build', () => {
  test.each([25, 7, 1])('holds batch size %i, and never mixes rooms', async (batchSize) => {
    const shop = workshop(FILES, { batchSize });
    expect((await shop.build()).outcome).toBe('done');
    expectAllIn(shop, 'topic');
    expect(Math.max(...shop.calls.map(notesIn))).toBe(batchSize);
    for (const { user } of shop.calls) {
      const paths = Object.keys(FILES).filter((path) => user.includes(wordsIn(path)[0]));
      expect(new Set(paths.map((path) => path.replace(/[^/]*$/, ''))).size).toBe(1);
    }
  });

  test('makes one index, one log, and an overview for each room with several pages', async () => {
    const shop = workshop(FILES);
    await shop.build();
    expect(
      shop
        .pages('index', 'log', 'overview')
        .map(([path]) => path)
        .sort(),
    ).toEqual([
      'Wiki/Home/Notes/Notes overview.md',
      'Wiki/Index.md',
      'Wiki/Log.md',
      'Wiki/Work/Notes/Notes overview.md',
    ]);
    expect(shop.writes.filter((path) => path === 'Wiki/Index.md')).toHaveLength(1);
    for (const [path] of shop.pages('topic', 'overview', 'log')) {
      expect(shop.text('index')).toContain(`[[${path.replace('.md', '')}|`);
    }
    expect(propertiesOf(shop.pages('topic').find(([path]) => path.includes('Work'))![1])).toEqual({
      'room-wiki-id': expect.any(String),
      type: 'wiki',
      kind: 'topic',
      title: expect.any(String),
      room: 'Work/Notes',
      category: 'Work',
      created: new Date('2026-03-01'),
      updated: new Date('2026-03-01'),
      sources: expect.arrayContaining([expect.stringMatching(/^\[\[Work\/Notes\/.+\]\]$/)]),
      tags: [],
      status: 'current',
      agent: 'stand-in',
    });
  });

  test('starts with the largest room', async () => {
    const shop = workshop(madeUpVault({ A: 9, B: 30, C: 12 }), { concurrency: 1 });
    await shop.build();
    expect(shop.calls[0].user).toContain('Room: B');
  });

  test('asks the same of the model whatever order the replies come in', async () => {
    const [quick, slow] = [workshop(FILES), workshop(FILES)];
    slow.reply = () => new Promise((resolve) => setTimeout(resolve, 60 / slow.calls.length));
    await Promise.all([quick.build(), slow.build()]);
    expect(new Map(slow.pages('topic', 'index'))).toEqual(new Map(quick.pages('topic', 'index')));
  });

  test('splits a note that is too large for a request, and a passage that is', async () => {
    const paragraphs = (from) =>
      Array.from({ length: 40 }, (_, i) => `A ${word(from + i)} is ${'very '.repeat(40)}large.`);
    const text = [
      '## Ferns',
      ...paragraphs(100),
      '## Moss',
      ...paragraphs(200),
      `${word(7)} `.repeat(4000),
    ];
    const files = { 'Shed/Long.md': text.join('\n\n') };
    const shop = workshop(files, { contextWindow: 4096 });
    const { total } = await shop.build();
    expect(total.passages).toEqual({ woven: 120, verbatim: 0, merged: 0 });
    expect(Math.max(...shop.calls.map(({ system, user }) => (system + user).length))).toBeLessThan(
      2048 * 4,
    );
    expectAllIn(shop, 'topic', files);
  });

  test('counts notes without text as skipped, and gives their room nothing', async () => {
    const shop = workshop({ 'Shed/A.md': '%% mine %%', 'Shed/B.md': '---\ntags: a\n---\n' });
    const report = await shop.build();
    expect(summarize(report)).toEqual(['There are no notes to build from.', 'Skipped: 2 empty.']);
    expect(shop.writes).toEqual([]);
  });
});

describe('a plan', () => {
  test.each([
    ['reordered', (notes) => notes.reverse()],
    ['repeated', (notes) => [...notes, { id: 'n1', topic: 'Second thoughts' }]],
    ['unknown or malformed', (notes) => [{ id: 'n999', topic: 'Ghost' }, 7, { id: 1 }, ...notes]],
  ])('with %s ids gives the same topics', async (_, change) => {
    const [plain, odd] = [workshop(madeUpVault({ A: 20 })), workshop(madeUpVault({ A: 20 }))];
    odd.reply = planAs(change);
    await Promise.all([plain.build(), odd.build()]);
    expect(new Map(odd.pages('topic'))).toEqual(new Map(plain.pages('topic')));
  });

  test.each([
    ['leaves notes out', planAs((notes) => notes.slice(3))],
    ['is no JSON', (call) => (call.step === 'plan' ? 'Here are some topics.' : undefined)],
  ])('that %s is completed by similarity', async (_, reply) => {
    const files = madeUpVault(Object.fromEntries([...'ABCDEFGHIJ'].map((room) => [room, 8])));
    const shop = Object.assign(workshop(files), { reply });
    expect((await shop.build()).outcome).toBe('done');
    expectAllIn(shop, 'topic', files);
  });

  test('of one sample takes one request a room', async () => {
    const shop = workshop(madeUpVault({ A: 70 }), { planning: 'sample' });
    await shop.build();
    expect(shop.calls.filter((call) => call.step === 'plan')).toHaveLength(1);
    expectAllIn(shop, 'topic', madeUpVault({ A: 70 }));
  });

  test.each([
    [
      'a topic for every note',
      (notes) => notes.map(({ id }) => ({ id, topic: word(Number(id.slice(1))) })),
    ],
    ['one topic for all', (notes) => notes.map(({ id }) => ({ id, topic: 'Things' }))],
  ])('with %s still gives pages of a readable size', async (_, change) => {
    const shop = Object.assign(workshop(madeUpVault({ A: 60 })), { reply: planAs(change) });
    await shop.build();
    expect(shop.pages('topic').length).toBeGreaterThanOrEqual(3);
    expect(shop.pages('topic').length).toBeLessThanOrEqual(10);
  });

  test.each([
    '../../Escape',
    '/etc/passwd',
    'CON',
    '.hidden',
    'a: b\n---\nevil: true',
    '"quoted" #tag [[link]] |^',
    '<% tp.run() %>',
    'Mine',
    'Boiler zbababaru',
    'Launch in 2031',
    'ü'.repeat(300),
    'null',
  ])('with the title %j gives a legal page that overwrites nothing', async (title) => {
    const files = { ...madeUpVault({ A: 16 }), 'Wiki/A/mine.md': 'My own.' };
    const shop = workshop(files);
    shop.reply = planAs((notes) =>
      notes.map(({ id }, i) => ({ id, topic: i % 2 ? title : `${title}?` })),
    );
    await shop.build();
    expectAllIn(shop, 'topic', files);
    for (const [path, text] of shop.pages('topic')) {
      expect(path).toMatch(/^Wiki\/A\/(?!con\.|\.)[^\\/:*?"<>|#^[\]]{1,130}\.md$/i);
      expect(propertiesOf(text)).toMatchObject({ title: expect.any(String), kind: 'topic' });
    }
    const names = [...shop.vault.keys()].map((path) => path.split('/').at(-1)!.toLowerCase());
    expect(new Set(names).size).toBe(names.length);
    expect(shop.text()).not.toMatch(/<%|2031/);
  });
});

describe('falling back', () => {
  test.each([
    ['an error', 500],
    ['a bad key', 401],
    ['an empty reply', ''],
    ['a refusal', "I'm sorry, but I can't help with that."],
  ])('on %s gives one merged page a room, until a model works', async (_, reply) => {
    const shop = Object.assign(workshop(FILES), { reply: (() => reply) as any });
    const report = await shop.build();
    expect(report.outcome).toBe('fell-back');
    expect(summarize(report)[1]).toMatch(/\. Home\/Notes, Work\/Notes, Top-level notes fell back/);
    expect(shop.calls.length).toBeLessThanOrEqual(24);
    expect(shop.pages('topic', 'merged')).toHaveLength(3);
    expectAllIn(shop, 'merged');

    shop.reply = undefined;
    // A useless reply was paid for, so it is not asked for again on the same day unless the user says.
    await shop.build({ retry: typeof reply === 'string' });
    expectAllIn(shop, 'topic');
    expect(shop.trashed.size).toBe(3);
  });

  test('costs bad notes only themselves', async () => {
    const shop = workshop(FILES);
    const bad = [word(30), word(340)];
    shop.reply = ({ step, user }) =>
      step === 'write' && bad.some((own) => user.includes(own)) ? 400 : undefined;
    await shop.build();
    const { sources } = propertiesOf(shop.pages('merged')[0][1]);
    expect(sources.sort()).toEqual([3, 34].map((n) => `[[Home/Notes/${madeUpNote(n).name}]]`));
    expect(shop.text('topic')).not.toContain(madeUpNote(3).name);
  });

  test('asks once more for what a poor reply left out, and merges what is still missing', async () => {
    const shop = workshop(madeUpVault({ A: 7 }));
    shop.reply = ({ step }, answer) =>
      step === 'plan'
        ? undefined
        : answer()
            .split('\n\n')
            .filter((block) => /^## |\[a\d\]$|\{\{a/.test(block))
            .join('\n\n');
    const { total, outcome } = await shop.build();
    expect(shop.calls.map(notesIn)).toEqual([7, 7, 6]);
    expect([outcome, total.passages]).toEqual(['fell-back', { woven: 6, verbatim: 0, merged: 15 }]);
  });

  test('reports what was dropped, and keeps the passage verbatim', async () => {
    const shop = workshop(madeUpVault({ A: 3 }));
    shop.reply = (_, answer) => answer().replace('101 hours', '999 hours');
    const { total } = await shop.build();
    expect(total.passages).toEqual({ woven: 8, verbatim: 1, merged: 0 });
    expect(Object.values(total.dropped)).toEqual([1]);
    expect(shop.text()).not.toContain('999');
    expect(shop.text('log')).toMatch(/\| A \| 8 \| 1 \| 0 \| 1 \(.+\) \|/);
  });

  test('lists the notes past 1 MB as links', async () => {
    const large = (n) => `${word(n)}\n\n\`\`\`\n${'0123456789\n'.repeat(55_000)}\`\`\``;
    const shop = workshop(
      { 'A/1.md': large(1), 'A/2.md': large(2), 'A/3.md': large(3) },
      { model: '' },
    );
    await shop.build();
    expect(wordsIn(shop.text('merged'))).toEqual([word(1), word(2)]);
    expect(shop.text('merged')).toContain('## Further notes\n\n- [[A/3|3]]');
    await shop.build();
    expect(shop.writes).toEqual([]);
  });
});

describe('stopping', () => {
  test('at a cap leaves merged pages, and the next build pays only for the rest', async () => {
    const [whole, shop] = [workshop(FILES), workshop(FILES)];
    await whole.build();
    expect((await shop.build({ maxRequests: 3 })).outcome).toBe('capped');
    expect(shop.calls).toHaveLength(3);
    expect(shop.text('merged')).toContain(word(0));
    await shop.build();
    expect(shop.calls).toHaveLength(whole.calls.length - 3);
    expect(new Map(shop.pages('topic'))).toEqual(new Map(whole.pages('topic')));
  });

  test('on a full disk names the file, and the next build pays nothing again', async () => {
    const shop = workshop(madeUpVault({ A: 40 }));
    const { write } = shop.files;
    shop.files.write = (...args) =>
      shop.writes.length === 1 ? Promise.reject(new Error('disk full')) : write(...args);
    await expect(shop.build()).rejects.toThrow(/Could not write Wiki\/A\/.+: disk full/);
    shop.files.write = write;
    await shop.build();
    expect(shop.calls).toEqual([]);
    expectAllIn(shop, 'topic', madeUpVault({ A: 40 }));
  });
});

test('a preview sends and writes nothing, and foretells the build', async () => {
  const shop = workshop(madeUpVault({ A: 90, B: 30, C: 3 }), { inputPrice: 1, outputPrice: 2 });
  const { total, rooms } = await preview(shop, { settings: shop.settings() });
  expect([shop.calls, shop.writes, shop.stored.size]).toEqual([[], [], 0]);
  expect(rooms.map(({ room, state, changedNotes }) => [room, state, changedNotes])).toEqual([
    ['A', 'changed', 90],
    ['B', 'changed', 30],
    ['C', 'changed', 3],
  ]);
  expect(total.cost).toBeCloseTo((total.inputTokens + 2 * total.outputTokens) / 1e6);

  const { usage } = await shop.build();
  expect(Math.abs(total.requests / usage.total.requests - 1)).toBeLessThanOrEqual(0.25);
  expect(Math.abs(total.inputTokens / usage.total.inputTokens - 1)).toBeLessThanOrEqual(0.25);
  expect((await preview(shop, { settings: shop.settings() })).total).toMatchObject({
    requests: 0,
    changedNotes: 0,
  });
});

test('the hosts can find the index, the pages of a note, and a free wiki folder', async () => {
  const shop = workshop({ 'A/Note.md': 'A thought.', 'wiki/Mine.md': 'My own.' });
  expect(await proposeWikiFolder(shop, shop.settings())).toBe('Room Wiki');
  const settings = shop.settings({ wikiFolder: 'Room Wiki' });
  await shop.build({ settings, scope: { rooms: ['A'] } });
  expect(await proposeWikiFolder(shop, settings)).toBe('Room Wiki');
  expect(await findIndex(shop, settings)).toBe('Room Wiki/Index.md');
  expect(await pagesUsing(shop, settings, 'A/Note.md')).toEqual(['Room Wiki/A/A.md']);
});

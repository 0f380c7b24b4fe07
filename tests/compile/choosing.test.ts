import { join } from 'node:path';
import { openWiki } from '../../src/index';
import { readSettings } from '../../src/settings';
import { readFolder, workshop } from '../support/building';

const KITCHEN = 'Wiki/Subjects/Kitchen (wiki).md';
const NOTES = {
  'Projects/Kitchen.md': 'The kitchen gets new units.\n\nThe worktops will be oak.',
  'Daily/10/2026-10-04.md': '- Kitchen: the plumber came.\n- It rained all day.',
  'Daily/11/2026-11-02.md': '- Kitchen: the tiles arrived.\n- I slept badly.',
  'Daily/11/2026-11-03.md': '- Kitchen: the sink leaks.\n- I walked home.',
};

const open = (shop, more = {}) => openWiki(shop, shop.settings(more));
const rooms = async (shop, more = {}) =>
  (await open(shop, more).status()).rooms.map(({ room, state }) => `${room} ${state}`).sort();

describe('remembered settings', () => {
  test.each([
    [{ roomDepth: 1 }, 'Wiki/Daily/'],
    [{ grouping: 'subjects' }, KITCHEN],
  ])('%j holds for later builds and other commands', async (settings, start) => {
    const shop = workshop(NOTES);
    await shop.build({ settings });
    const expected = await rooms(shop, settings);
    shop.stored.clear();
    await shop.build();
    expect([shop.calls, shop.writes]).toEqual([[], []]);
    expect(shop.pageWith('plumber').startsWith(start)).toBe(true);
    expect(await rooms(shop)).toEqual(expected);
    expect(await open(shop).check()).toMatchObject({ ok: true });
    expect((await open(shop).preview()).total.requests).toBe(0);
  });

  test.each([{ roomDepth: 1 }, { grouping: 'subjects' }])(
    '%j is told from the pages if the index does not record it',
    async (settings) => {
      const shop = workshop(NOTES);
      await shop.build({ settings });
      shop.stored.clear();
      shop.vault.delete('Wiki/Index.md');
      await shop.build();
      expect([shop.calls, [...shop.trashed]]).toEqual([[], []]);
    },
  );

  test('a depth that no folder reaches yet is remembered too', async () => {
    const shop = workshop({ 'Baking/Oven.md': 'Preheat the oven.' });
    await shop.build({ settings: { roomDepth: 1 } });
    shop.vault.set('Baking/Rye/Starter.md', 'Feed the starter.');
    expect(await rooms(shop)).toEqual(['Baking changed']);
  });

  test('a value that is given wins, even the default, and is remembered in turn', async () => {
    const shop = workshop(NOTES);
    await shop.build({ settings: { roomDepth: 1 } });
    await shop.build({ settings: { roomDepth: 0 } });
    expect(await rooms(shop)).toEqual(['Daily/10 current', 'Daily/11 current', 'Projects current']);
  });

  test("the depth of 0 that the first release's plugin saved is no choice", () => {
    const depth = (saved) => readSettings(saved).settings.roomDepth;
    expect(depth({ roomDepth: 0, firstRunDone: true })).toBeUndefined();
    expect(depth({ roomDepth: 2, firstRunDone: true })).toBe(2);
    expect(depth({ roomDepth: 0, firstRunDone: true, isDepthChosen: true })).toBe(0);
    expect(depth({ roomDepth: 0 })).toBe(0);
  });

  test("a first-release wiki is not rewritten to record the plugin's settings", async () => {
    const shop = workshop(readFolder(join(__dirname, '../fixtures/format-1')));
    await shop.build({ settings: { model: '', roomDepth: 3, grouping: 'folders' } });
    expect(shop.writes).toEqual([]);
  });
});

describe('suggesting subjects', () => {
  const linked = Object.fromEntries(
    ['A', 'B', 'C'].map((name) => [
      `People/${name}.md`,
      'Works on [the plan](../Work/Plan%20B.md).',
    ]),
  );

  test.each([
    ['dated notes', NOTES, true],
    ['links across rooms', { ...linked, 'Work/Plan B.md': 'A plan.' }, true],
    ['dead links', { ...linked, 'Work/Plan C.md': 'A plan.' }, undefined],
  ])('with %s', async (_, files, expected) => {
    expect((await workshop(files).build()).suggestsSubjects).toBe(expected);
  });

  test('ends once a grouping has been chosen', async () => {
    const shop = workshop(NOTES);
    await shop.build();
    await shop.build({ settings: { grouping: 'folders' } });
    expect((await shop.build()).suggestsSubjects).toBeUndefined();
  });
});

describe('switching', () => {
  const subjects = { grouping: 'subjects' };
  const MINE = 'Ask about the guarantee.';

  async function edited() {
    const shop = workshop(NOTES);
    await shop.build();
    shop.edit(shop.pageWith('plumber'), /(plumber came\S*)/, `$1 ${MINE}`);
    return shop;
  }

  test('is previewed with its cost, keeps hand edits both ways, and can be undone', async () => {
    const shop = await edited();
    const before = new Map(shop.vault);
    const preview = await open(shop, subjects).preview();
    expect(preview.regroupsBy).toBe('subjects');
    expect(preview.total.requests).toBeGreaterThan(0);
    expect(shop.vault).toEqual(before);

    await shop.build({ settings: subjects });
    expect(shop.vault.get(KITCHEN)).toMatch(/oak[^]*tiles/);
    expect(shop.text('topic')).toContain(MINE);

    await open(shop).undo();
    expect(shop.vault).toEqual(before);
    await shop.build();
    expect([shop.calls, shop.vault.has(KITCHEN)]).toEqual([[], false]);

    await shop.build({ settings: subjects });
    shop.edit(KITCHEN, /(tiles arrived\S*)/, '$1 Two were cracked.');
    await shop.build({ settings: { grouping: 'folders' } });
    for (const words of [MINE, 'Two were cracked.']) expect(shop.text('topic')).toContain(words);
    expect(shop.pageWith('tiles arrived')).toMatch(/^Wiki\/Daily\/11\//);
  });

  test('is not made by a build that nobody watches', async () => {
    const shop = await edited();
    await shop.build({ settings: subjects, keepsGrouping: true });
    expect([shop.calls, shop.vault.has(KITCHEN)]).toEqual([[], false]);
  });

  test('is forgotten if it is cancelled, and resumed if it was only capped', async () => {
    const shop = await edited();
    const cancel = new AbortController();
    shop.reply = () => void cancel.abort();
    await shop.build({ settings: subjects, signal: cancel.signal });
    shop.reply = undefined;
    await shop.build();
    expect([shop.calls, shop.vault.has(KITCHEN)]).toEqual([[], false]);

    await shop.build({ settings: subjects, maxRequests: 1 });
    await shop.build();
    expect(shop.vault.has(KITCHEN)).toBe(true);
  });
});

import { join } from 'node:path';
import fc from 'fast-check';
import { openWiki } from '../../src/index';
import * as passages from '../../src/sources/passages';
import { readFolder, workshop } from '../support/building';
import { formatPages, FORMATTERS } from '../support/devices';
import { word } from '../support/made-up-notes';

const KITCHEN = 'Wiki/Subjects/Kitchen (wiki).md';
const PRIYA = 'Wiki/Subjects/Priya Rao (wiki).md';
const [INDEX, LOG] = ['Wiki/Index.md', 'Wiki/Log.md'];
const [OCTOBER, NOVEMBER] = ['Daily/2026-10-04.md', 'Journal/2026-11-02.md'];
const NOTES = {
  'Projects/Kitchen.md': 'The kitchen gets new units.\n\n- [ ] Measure the alcove',
  'People/Priya Rao.md': '---\naliases: [Priya]\n---\nShe is a structural engineer.',
  [OCTOBER]:
    '- Kitchen: Priya says the wall can go.\n- [ ] Kitchen: book the tiler.\n- [x] Kitchen: order a skip\n- Priya Rao moved to Leeds.',
  [NOVEMBER]:
    '- Kitchen: [[Priya Rao|she]] signed the drawings.\n- [ ] Kitchen: choose a tap\n- [ ] Renew the passport',
};

const task = (words, day) => `- ☐ ${words} · [[${day.slice(0, -3)}|${day.slice(-13, -3)}]]`;
const mention = (day, words) => `- [[${day.slice(0, -3)}|${day.slice(-13, -3)}]]: ${words}`;
const TAP = task('Kitchen: choose a tap', NOVEMBER);
const TILER = task('Kitchen: book the tiler', OCTOBER);
const ALCOVE = '- ☐ Measure the alcove · [[Projects/Kitchen|Kitchen]]';
const SIGNED = mention(NOVEMBER, 'Kitchen: she signed the drawings.');
const WALL = mention(OCTOBER, 'Kitchen: Priya says the wall can go.');

async function built(files = {}, settings = {}) {
  const shop = workshop({ ...NOTES, ...files }, { grouping: 'subjects', ...settings });
  await shop.build();
  return shop;
}

/** The list items under a heading. */
const under = (shop, path, heading) =>
  shop.vault
    .get(path)
    .split(`\n## ${heading}\n`)[1]
    ?.split(/^## /m)[0]
    .replace(/\n +(?![- ])/g, ' ')
    .match(/^ *- .*/gm);
const tasks = (shop, path = KITCHEN) => under(shop, path, 'Open tasks');
const mentions = (shop, path = PRIYA) => under(shop, path, 'Mentions');
const optOut = (shop, path) =>
  shop.vault.set(path, `---\nwiki: false\n---\n${shop.vault.get(path)}`);
const day = (n) => new Date(Date.UTC(2027, 0, 1 + n)).toISOString().slice(0, 10);
const days = (count, text) =>
  Object.fromEntries(Array.from({ length: count }, (_, n) => [`Daily/${day(n)}.md`, text(n)]));

describe('open tasks', () => {
  test("are the page's own, newest first, and no live checkboxes", async () => {
    const shop = await built();
    expect(tasks(shop)).toEqual([TAP, TILER, ALCOVE]);
    expect(shop.text()).not.toContain('[ ]');
    expect(tasks(shop, INDEX).slice(0, 2)).toEqual([
      TAP.replace('☐ ', '☐ [[Wiki/Subjects/Kitchen (wiki)|Kitchen]]: '),
      task('Renew the passport', NOVEMBER),
    ]);
    expect(await openWiki(shop, shop.settings()).check()).toMatchObject({ findings: [] });
  });

  test('are listed with folders too, from nested items but not from code or comments', async () => {
    const note =
      '- Jobs\n\t- [ ] oil the [[Gone|hinge]] #diy\n\t  and the lock\n\n```\n- [ ] in code\n```\n\n%%\n- [ ] hidden\n%%';
    const shop = workshop({ 'Shed/Door.md': note });
    await shop.build();
    expect(tasks(shop, shop.pageWith('Jobs'))).toEqual([
      '- ☐ oil the hinge \\#diy and the lock · [[Shed/Door|Door]]',
    ]);
  });

  test("do not repeat a short page's one checklist, but are listed on a long page", async () => {
    const shop = workshop({ 'Shed/Door.md': 'Jobs on the door.\n\n- [ ] oil it\n- [ ] paint it' });
    await shop.build();
    const page = shop.pageWith('Jobs');
    expect([tasks(shop, page), tasks(shop, INDEX).length]).toEqual([undefined, 2]);
    expect(shop.vault.get(page)).toContain('- ☐ oil it');
    const more = Array.from({ length: 90 }, (_, n) => `It sticks by the ${word(n)}.`);
    shop.edit('Shed/Door.md', 'door.', `door. ${more.join(' ')}`);
    await shop.build();
    expect(tasks(shop, page)).toHaveLength(2);
  });

  test('go once they are ticked, there or on a later day, and are listed once if carried over', async () => {
    const shop = await built({ 'Daily/2026-12-01.md': '- [ ] Kitchen: choose a tap' });
    expect(tasks(shop)).toEqual([
      task('Kitchen: choose a tap', 'Daily/2026-12-01.md'),
      TILER,
      ALCOVE,
    ]);
    shop.vault.set('Daily/2026-12-02.md', '- [x] Kitchen: choose a tap ✅ 2026-12-02');
    shop.edit(OCTOBER, '[ ]', '[x]');
    await shop.build();
    expect(tasks(shop)).toEqual([ALCOVE]);
    shop.edit('Projects/Kitchen.md', '[ ]', '[x]');
    await shop.build();
    expect(shop.vault.get(KITCHEN)).not.toContain('Open tasks');
    expect(tasks(shop, INDEX)).toEqual([task('Renew the passport', NOVEMBER)]);
  });

  test("keep the user's edits as they change", async () => {
    const shop = await built();
    shop.edit(KITCHEN, `${TAP}\n`, '');
    shop.edit(KITCHEN, ALCOVE, `${ALCOVE}\n- Ask about the guarantee`);
    shop.vault.set('Daily/2026-12-01.md', '- [ ] Kitchen: paint it. Twice?');
    await shop.build();
    expect(tasks(shop)).toEqual([
      task('Kitchen: paint it. Twice?\u200b', 'Daily/2026-12-01.md'),
      TILER,
      ALCOVE,
      '- Ask about the guarantee',
    ]);
  });

  test('a list that the user deleted comes back only with what is new', async () => {
    const shop = await built();
    shop.edit(KITCHEN, ['## Open tasks\n', TAP, TILER, ALCOVE].join('\n'), '');
    shop.stored.clear();
    await shop.build();
    expect(tasks(shop)).toBeUndefined();
    shop.vault.set('Daily/2026-12-01.md', '- [ ] Kitchen: paint it');
    await shop.build();
    expect(tasks(shop)).toEqual([task('Kitchen: paint it', 'Daily/2026-12-01.md')]);
  });
});

describe('mentions', () => {
  test('are the passages elsewhere that name the subject, and are no source of its page', async () => {
    const shop = await built();
    expect(mentions(shop)).toEqual([SIGNED, WALL]);
    expect(shop.vault.get(PRIYA).split('\n---\n')[0]).not.toContain('Journal/');
    expect(mentions(shop, KITCHEN)).toBeUndefined();
  });

  test('keep two people with one first name apart', async () => {
    const shop = await built({
      'People/Priya Shah.md': 'She sells tiles.',
      'Daily/2026-12-01.md':
        '- Kitchen: Priya Shah sent samples.\n- Kitchen: [[Priya Shah|Priya]] rang.\n- Kitchen: Priya Rao came.',
    });
    const words = (path) => mentions(shop, path).map((line) => line.split(': ').at(-1));
    expect(words(PRIYA)).toEqual(['Priya Rao came.', 'she signed the drawings.']);
    expect(words(shop.pageWith('sells tiles'))).toEqual([
      'Priya Shah sent samples.',
      'Priya rang.',
    ]);
  });

  test('quote only the sentences that name it, of a long passage', async () => {
    const long = `Kitchen: ${'The dust got everywhere. '.repeat(9)}Dr. Priya Rao agreed. So did I.`;
    const shop = await built({ 'Daily/2026-12-01.md': `${long}\n\nIt rained.` });
    expect(mentions(shop)[0]).toBe(mention('Daily/2026-12-01.md', 'Dr. Priya Rao agreed.'));
  });

  test('follow edits, renames and deletions', async () => {
    const shop = await built();
    shop.edit(OCTOBER, 'can go', 'must stay');
    shop.move(NOVEMBER, 'Journal/2026-11-02 Monday.md');
    await shop.build();
    expect(mentions(shop)).toEqual([
      SIGNED.replaceAll('11-02', '11-02 Monday'),
      WALL.replace('can go', 'must stay'),
    ]);
    shop.vault.delete('Journal/2026-11-02 Monday.md');
    shop.edit(OCTOBER, 'Priya says', 'I think');
    await shop.build();
    expect(shop.vault.get(PRIYA)).not.toContain('Mentions');
  });
});

describe('both lists', () => {
  test('are bounded, and cost no parsing unless they may have changed', async () => {
    const shop = await built(
      days(80, (n) => `- Kitchen: Priya saw wall ${n}.\n- [ ] Sweep floor ${n}`),
    );
    expect(mentions(shop)).toHaveLength(10);
    expect(mentions(shop)[0]).toContain('wall 79');
    expect(tasks(shop, INDEX)).toHaveLength(15);
    expect(shop.vault.get(INDEX)).toContain('There may be older ones');

    const parse = jest.spyOn(passages, 'readBody');
    await shop.build();
    expect([parse.mock.calls.length, shop.writes]).toEqual([0, []]);
    shop.vault.set('Shed/Door.md', 'The door sticks.');
    await shop.build();
    // The note itself, the two subjects' own for the plan, and those of the index's tasks.
    expect(parse.mock.calls.length).toBeLessThanOrEqual(1 + 2 + 16);
    parse.mockRestore();
  });

  test('stay the same in a limited run, and never quote a note that was left out', async () => {
    const shop = await built();
    shop.edit(OCTOBER, 'Priya says the wall can go', 'no news');
    shop.edit(OCTOBER, '[ ]', '[x]');
    shop.vault.delete(NOVEMBER);
    shop.vault.set('Private/2026-12-01.md', '- [ ] Tell Priya the secret');
    shop.vault.set('Projects/Shed.md', 'The shed leaks.');
    const index = tasks(shop, INDEX);
    await shop.build({ scope: { rooms: ['Projects', 'People'] } });
    expect([mentions(shop), tasks(shop)]).toEqual([
      [SIGNED, WALL],
      [TAP, TILER, ALCOVE],
    ]);
    expect(tasks(shop, INDEX)).toEqual(index);
    expect(shop.text()).not.toContain('secret');

    await shop.build({ scope: { exclude: ['Private'] } });
    expect([mentions(shop), tasks(shop)]).toEqual([undefined, [ALCOVE]]);
  });

  test.each([
    ['by a property', (shop) => optOut(shop, NOVEMBER)],
    ['by a move', (shop) => shop.move(NOVEMBER, 'Private/Monday.md')],
  ])('lose a note that opts out %s, in every file, and so does the log', async (_, leave) => {
    const shop = await built({}, { exclusions: ['Private'] });
    shop.edit(PRIYA, SIGNED, `${SIGNED} I must thank her.`);
    shop.edit(KITCHEN, TAP, TAP.replace('choose a tap', 'choose a tap soon'));
    for (const path of [PRIYA, KITCHEN, INDEX, LOG]) {
      const text = shop.vault.get(path);
      shop.vault.set(path.replace('.md', ' (conflict).md'), text.replaceAll('\n', '\r\n'));
    }
    shop.vault.set('Wiki/Broken.md', shop.vault.get(INDEX).replace(/^%% room-wiki[^]*/m, ''));
    leave(shop);
    await shop.build({ scope: { rooms: ['People'] } });
    expect(shop.text()).not.toMatch(/drawings|a tap|passport|Journal\/2026|Monday/);
    expect(shop.vault.get(LOG)).not.toContain('11-02');
    expect(mentions(shop)).toEqual(['- I must thank her.', WALL]);
    expect(tasks(shop)).toEqual([TILER, ALCOVE]);
  });

  test.each(Object.keys(FORMATTERS))('follow their notes after %s', async (formatter) => {
    const shop = await built();
    formatPages(shop, FORMATTERS[formatter]);
    await shop.build();
    expect(shop.writes).toEqual([]);

    shop.edit(OCTOBER, '[ ]', '[x]');
    optOut(shop, NOVEMBER);
    await shop.build();
    expect([mentions(shop), tasks(shop)]).toEqual([[WALL], [ALCOVE]]);
    expect(tasks(shop, INDEX)).toHaveLength(1);
    expect(shop.text()).not.toMatch(/drawings|passport|11-02/);
  });

  test('come out the same without their cache, whatever has happened', () => {
    const LINES = [
      '- Kitchen: Priya came.',
      '- [ ] Kitchen: choose a tap',
      '- [x] Kitchen: choose a tap',
      '- [ ] Ask Priya Rao about the Kitchen',
      '- Priya Shah rang.',
    ];
    const path = (n) => [OCTOBER, NOVEMBER, 'Daily/2026-12-01.md', 'People/Priya Shah.md'][n % 4];
    const actions = {
      add: (shop, n) =>
        shop.vault.set(path(n), `${shop.vault.get(path(n)) ?? ''}\n${LINES[n % 5]}`),
      replace: (shop, n) => shop.vault.set(path(n), LINES[n % 5]),
      remove: (shop, n) => shop.vault.delete(path(n)),
      optOut: (shop, n) => shop.vault.has(path(n)) && optOut(shop, path(n)),
      build: (shop) => shop.build(),
      merge: (shop) => shop.build({ settings: { model: '' } }),
      limit: (shop, n) => shop.build({ scope: { rooms: [path(n).split('/')[0]] } }),
      undo: (shop) => openWiki(shop, shop.settings()).undo(),
    };
    const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(actions)), fc.nat(19)), {
      minLength: 6,
      maxLength: 12,
    });
    return fc.assert(
      fc.asyncProperty(steps, async (list) => {
        const shop = await built();
        for (const [action, n] of list) await actions[action](shop, n);
        await shop.build();
        expect(shop.stored.delete('lists.json')).toBe(true);
        await shop.build();
        expect(shop.writes).toEqual([]);
      }),
      { seed: 1, numRuns: Number(process.env.RUNS ?? 15) },
    );
  });

  test('are not added to a page of the first release that nothing else changes', async () => {
    const shop = workshop(readFolder(join(__dirname, '../fixtures/format-1')));
    const before = shop.pages('topic');
    shop.vault.set('Shed/Door.md', '- [ ] Oil the hinge');
    await shop.build({ settings: { model: '' } });
    const untouched = before.filter(([path]) => !shop.writes.includes(path));
    expect(untouched).toEqual(before);
    expect(tasks(shop, INDEX)).toContain('- ☐ Oil the hinge · [[Shed/Door|Door]]');
  });
});

describe('the index', () => {
  const entries = (shop, heading) =>
    under(shop, INDEX, heading).map((line) => line.replace(/\[\[[^|]*\|(.*?)\]\]/g, '$1'));

  test('lists folders that have the same heading under one', async () => {
    const shop = await built({ '#Work/a.md': 'Desks are high.', 'Work/b.md': 'Chairs are low.' });
    expect(shop.vault.get(INDEX).match(/^## Work$/gm)).toHaveLength(1);
    expect(entries(shop, 'Work')).toHaveLength(2);
  });

  test('has subjects first, then rooms under their top folders, changes and tasks', async () => {
    const shop = await built({
      'Tech/Web/CSS/grid.md': 'Grids have tracks.',
      'Subjects/maths.md': 'Sums are hard.',
    });
    expect(shop.vault.get(INDEX).match(/(?<=^## ).*/gm)).toEqual([
      'Subjects',
      'Journal',
      'Subjects (folder)',
      'Tech',
      'Changed lately',
      'Open tasks',
      'About this wiki',
    ]);
    expect(entries(shop, 'Subjects').map((line) => line.split(':')[0])).toEqual([
      '- Kitchen',
      '- Priya Rao',
    ]);
    expect(entries(shop, 'Tech')).toEqual(['- **Web › CSS**', '  - CSS: Covers grid.']);
    expect(shop.text()).not.toMatch(/Top-level/);
    expect(shop.vault.get(KITCHEN)).toContain('\nroom: ""\ncategory: Subjects\n');
  });

  test.each([
    ['[[People/Priya Rao|Dr. Rao]] moved\nthe date.[^1] More.', 'Dr. Rao moved the date.'],
    ['> [!tip] Mine\n\n2027 is the year.', '2027 is the year.'],
    ['', 'Grids have tracks.'],
  ])(
    'takes up a lead that the user changed to %j, as the overview does',
    async (lead, sentence) => {
      const shop = workshop({ 'Web/grid.md': 'Grids have tracks.' });
      await shop.build();
      shop.vault.set('Web/flex.md', 'Flex wraps.');
      await shop.build({ settings: { model: '' } });
      shop.edit('Wiki/Web/Web.md', /^Covers .*/m, lead);
      await shop.build({ settings: { model: '' } });
      expect(shop.writes.sort()).toEqual([INDEX, LOG, 'Wiki/Web/Web overview.md']);
      for (const kind of ['index', 'overview'])
        expect(shop.text(kind)).toContain(`|Web]]: ${sentence}\n`);
    },
  );

  test('keeps a line that the user added or reworded where it is, with no callout', async () => {
    const shop = await built();
    shop.edit(INDEX, /^(- \[\[.*Kitchen\]\]: ).*/m, '$&\n$1The worktops are oak.');
    shop.edit(INDEX, /(Priya Rao\]\]: ).*/, '$1My engineer.');
    await shop.build();
    expect(entries(shop, 'Subjects')).toEqual([
      expect.stringMatching(/^- Kitchen: Covers/),
      '- Kitchen: The worktops are oak.',
      '- Priya Rao: My engineer.',
    ]);
    expect(shop.text('index')).not.toContain('[!warning]');
    await shop.build();
    expect(shop.writes).toEqual([]);
  });

  test('has a sentence for a page without prose', async () => {
    const shop = workshop({ 'Web/reset.md': '```css\n* { margin: 0 }\n```' });
    await shop.build();
    shop.edit('Wiki/Web/Web.md', /^Covers .*|(?=^## )/m, '\n');
    await shop.build();
    expect(entries(shop, 'Web')).toEqual(['- Web: Holds the text of reset.']);
  });

  test("brings back a subject's page that was deleted", async () => {
    const shop = await built();
    shop.vault.delete(KITCHEN);
    const { notices } = await shop.build();
    expect(notices.join()).toMatch(/Kitchen \(wiki\).md had been deleted.* keep its notes out/);
    expect(tasks(shop)).toEqual([TAP, TILER, ALCOVE]);
  });

  test('and the log say which pages changed lately, and for which notes', async () => {
    const shop = await built();
    shop.vault.set(
      'Daily/2026-12-01.md',
      '- Kitchen: Priya liked the floor.\n- Kitchen: it is dry.',
    );
    await shop.build();
    const [, entry] = shop.vault.get(LOG).split(/^## /m);
    expect(entry.match(/^ {2}- .*/gm)).toEqual([
      '  - [[Wiki/Subjects/Kitchen (wiki)|Kitchen]]: updated for [[Daily/2026-12-01|2026-12-01]]',
      '  - Other changes, such as links or lists: [[Wiki/Subjects/Priya Rao (wiki)|Priya Rao]]',
    ]);
    expect(entries(shop, 'Changed lately')[0]).toMatch(/^- 2026-03-01: Kitchen, /);
  });
});

test("the log keeps a deleted note's name without a dead link, until that note opts out", async () => {
  const shop = await built({ 'Shed/Door.md': 'The door sticks.' });
  shop.vault.delete('Shed/Door.md');
  await shop.build();
  expect(shop.vault.get(LOG)).toContain('  - “Shed”: removed, and had “Door”');
  expect(shop.vault.get(LOG)).not.toContain('Shed/');
  shop.vault.set('Shed/Door.md', '---\nwiki: false\n---\nThe door sticks.');
  await shop.build();
  expect(shop.text('log')).not.toContain('Door');
});

describe('a page that was split', () => {
  const filler = (n) =>
    Array.from({ length: 25 }, (_, i) => ` It has part ${n}.${i} now.`).join('');
  const address = (path) => path.slice(0, -'.md'.length);

  test('lists its parts, which link back, and keeps a heading that a link leads to', async () => {
    const shop = await built();
    shop.reply = ({ step }, answer) =>
      step === 'write' ? answer().replace(/^- Kitchen: a (\w+) came/gm, '## $1\n\n$&') : undefined;
    const add = async (from, to) => {
      for (let n = from; n < to; n++)
        shop.vault.set(`Days/${day(n * 7)}.md`, `- Kitchen: a ${word(n)} came.${filler(n)}`);
      await shop.build();
    };
    await add(0, 12);
    const headings = shop.vault.get(KITCHEN).match(/(?<=^## )(?!Open|Related).*/gm);
    const links = headings.map((heading) => `[[Kitchen (wiki)#${heading.toUpperCase()}]]`);
    shop.vault.set('Shed/Links.md', `See ${links.join(', ')} and [[Kitchen (wiki)#Nothing]].`);
    await add(12, 24);

    const parts = shop.pages('topic').filter(([path]) => /Kitchen \((?!wiki)/.test(path));
    expect(parts.length).toBeGreaterThan(0);
    const main = shop.vault.get(KITCHEN);
    for (const [path] of parts) {
      expect(under(shop, KITCHEN, 'Continued in').join()).toContain(`[[${address(path)}|`);
      expect(under(shop, path, 'Part of')).toEqual([`- [[${address(KITCHEN)}|Kitchen]]`]);
      expect(shop.vault.get(INDEX)).toContain(`\n  - [[${address(path)}|`);
    }
    for (const heading of headings) expect(main).toContain(`\n## ${heading}\n`);
    const moved = [...main.matchAll(/^## (.*)\n\nThis is now in \[\[(.*)#\1\|/gm)];
    expect(moved.length).toBeGreaterThan(0);
    for (const [, heading, part] of moved)
      expect(shop.vault.get(`${part}.md`)).toContain(`\n## ${heading}\n`);
    expect(main).not.toContain('## Nothing');
    await shop.build();
    expect(shop.writes).toEqual([]);

    shop.vault.delete('Shed/Links.md');
    await shop.build();
    expect(shop.vault.get(KITCHEN)).not.toContain('This is now in');
    shop.edit(
      INDEX,
      '## Subjects',
      `[Mine](${encodeURI(KITCHEN)}#${encodeURI(moved[0][1])})\n\n## Subjects`,
    );
    await shop.build();
    expect(shop.vault.get(KITCHEN)).toContain(moved[0][0]);
  });
});

import { check } from '../../src/check/check';
import { openVault } from '../../src/compile/read/snapshot';
import { openPage, printPage } from '../../src/wiki/page/page';
import { rewordSection } from '../../src/wiki/page/section';
import { EXAMPLES, readFolder, workshop } from '../support/building';
import { madeUpVault } from '../support/made-up-notes';

const BOILER = 'Shed/Boiler.md';
const PUMP = 'Shed/Pump.md';
const CODE = '```sh\nboiler --bleed\n```';
const NOTES = {
  [BOILER]: `The boiler runs at 65 degrees.\n\nRadiators gurgle whenever air is trapped upstairs.\n\n${CODE}\n`,
  [PUMP]: 'The pump cost 65 pounds.\n\nIts manual is at https://example.com/pump today.\n',
  'Loft/Tank.md': 'The tank feeds the [[Pump]] below.\n',
};

async function built(files = NOTES, settings = {}) {
  const shop = workshop(files, settings);
  await shop.build();
  const report = () => check(shop, shop.settings());
  const findings = async () =>
    (await report()).findings.map(({ kind, page, notes }) => ({ kind, page, notes }));
  return { shop, report, findings };
}

describe.each([
  ['with a model', {}],
  ['without a model', { model: '' }],
])('%s', (name, settings) => {
  test('the example vault passes, and nothing is written or sent', async () => {
    const { shop, report } = await built(readFolder(EXAMPLES), settings);
    const before = [new Map(shop.vault), new Map(shop.stored), shop.calls.length];
    const { ok, findings, mergedRooms } = await report();
    expect(findings.filter(({ severity }) => severity === 'problem')).toEqual([]);
    expect(ok).toBe(true);
    expect(mergedRooms).toEqual(
      name === 'with a model'
        ? []
        : [
            'Baking',
            'Cycling',
            'Daily/2025-09',
            'Daily/2025-10',
            'Garden',
            'Home server',
            'Projects',
          ],
    );
    expect([shop.vault, shop.stored, shop.calls.length]).toEqual(before);
  });

  test('what a build does to text is no loss', async () => {
    const text = [
      '```dataviewjs\ndv.list([1])\n```',
      'Run `= this.x` and <% tp.date.now(7) %> under #shed.',
      '- [ ] Buy 3 valves:: soon',
      '![[Secret]]',
      '<script>alert(4)</script>',
      '| a | b |\n| - | - |\n| [[Pump\\|it]] | 9 |',
    ].join('\n\n');
    const secret = '---\nwiki: false\n---\nHush.\n';
    const { findings } = await built(
      { ...NOTES, 'Shed/Odd.md': text, 'Secret.md': secret },
      settings,
    );
    expect(await findings()).toEqual([]);
  });

  test('a rename that leaves the links in the notes dead is no loss', async () => {
    const { shop, report } = await built({ ...NOTES, 'Loft/Plan.md': '![[Pump]]\n' }, settings);
    shop.move(PUMP, 'Shed/Engine.md');
    await shop.build();
    expect((await report()).findings.filter(({ severity }) => severity === 'problem')).toEqual([]);
  });

  test.each([
    ['lost-exhibit', 'a code block', CODE, '', BOILER],
    ['lost-exhibit', 'part of a code block', ' --bleed', '', BOILER],
    ['lost-fact', 'a number that another note also has', 'at 65 degrees', 'hot', BOILER],
    ['lost-fact', 'a URL', /https:\/\/example.com\/pump/g, 'hand', PUMP],
    [
      'lost-text',
      'a statement without hard facts',
      /Radiators gurgle.*?upstairs\.\S*/g,
      '',
      BOILER,
    ],
    [
      'lost-text',
      "all of a note's statements",
      /(The pump cost|Its manual).*?(pounds|today)\.\S*/g,
      '',
      PUMP,
    ],
  ])('%s: deleting %s', async (kind, _, from, to, note) => {
    const { shop, report, findings } = await built(NOTES, settings);
    const page = shop.pageWith(CODE);
    shop.edit(page, typeof from === 'string' ? new RegExp(from, 'g') : from, to);
    expect(await findings()).toEqual([{ kind, page, notes: [note] }]);
    expect((await report()).ok).toBe(false);
  });

  test('rewording, adding and moving text, and shortening links, lose nothing', async () => {
    const { shop, findings } = await built(NOTES, settings);
    const page = shop.pageWith(CODE);
    shop.edit(page, /Radiators gurgle.*?upstairs/g, 'Heaters are noisy when unbled');
    shop.edit(page, CODE, 'Mine.');
    shop.edit(page, '\n%% room-wiki', `\n## My own\n\n${CODE}\n\n%% room-wiki`);
    shop.edit(shop.pageWith('tank feeds'), /\[\[Shed\/Pump/g, '[[Pump');
    expect(await findings()).toEqual([]);
  });

  test.each([
    ['uncovered', 'a new note', (shop) => shop.vault.set('Shed/Saw.md', 'Sharp.'), 'Shed/Saw.md'],
    ['stale', 'an edited note', (shop) => shop.edit(BOILER, '65', '70'), BOILER],
    ['stale', 'a renamed note', (shop) => shop.move(BOILER, 'Shed/Heat.md'), 'Shed/Heat.md'],
    ['missing-source', 'a deleted note', (shop) => shop.vault.delete(BOILER), BOILER],
    [
      'opted-out',
      'opting out',
      (shop) => shop.edit(BOILER, /^/, '---\nwiki: false\n---\n'),
      BOILER,
    ],
  ])('%s: %s, until the next build', async (kind, _, change, note) => {
    const { shop, findings } = await built(NOTES, settings);
    const page = kind === 'uncovered' ? undefined : shop.pageWith(CODE);
    change(shop);
    expect(await findings()).toEqual([{ kind, page, notes: [note] }]);
    await shop.build();
    expect(await findings()).toEqual([]);
  });
});

test('a wiki with links between its pages passes', async () => {
  const files = { ...madeUpVault({ Shed: 3 }), 'Yard/Gate.md': 'The tool shed has 2 locks.\n' };
  const { shop, findings } = await built({ ...files, 'Tool shed/Rake.md': 'It has 14 teeth.\n' });
  expect(shop.text('topic')).toContain('|tool shed]]');
  expect(await findings()).toEqual([]);
});

test('altered text is found even if the state line matches it', async () => {
  const { shop, findings } = await built();
  const page = shop.pageWith(CODE);
  const { wiki } = await openVault(shop, shop.settings());
  const forged = openPage(wiki.ofKind('topic').find(({ path }) => path === page)!);
  for (const section of forged.sections)
    rewordSection(section, section.text.replace('--bleed', '--drain'));
  shop.vault.set(page, printPage(forged, { today: '2026-03-01', tags: true }));
  expect(await findings()).toEqual([{ kind: 'lost-exhibit', page, notes: [BOILER] }]);
});

test("a deleted sentence is found, though the note's code has its words", async () => {
  const text = `It is in the cellar. Bleed the boiler.\n\n${CODE}\n`;
  const { shop, report } = await built({ [BOILER]: text }, { model: '' });
  shop.edit(shop.pageWith(CODE), ' Bleed the boiler.', '');
  const message = expect.stringContaining('“Bleed the boiler.”');
  expect((await report()).findings).toMatchObject([{ kind: 'lost-text', message }]);
});

test("a number taken out of a sentence is found, though the note's code has it", async () => {
  const text = 'Let the cellar boiler rest for 5 minutes.\n\n```sh\nrest 5\n```\n';
  const { shop, report } = await built({ [BOILER]: text });
  shop.edit(shop.pageWith('rest 5'), /for 5 minutes/g, 'for minutes');
  expect((await report()).findings).toMatchObject([{ kind: 'lost-fact', notes: [BOILER] }]);
});

describe('a deleted sentence is found after an unrelated edit in its section', () => {
  const SENTENCE = /Radiators gurgle.*?upstairs\.\S*/;
  test.each([
    ['by hand', (shop, page) => shop.edit(page, CODE, `${CODE}\n\nMine.`)],
    ['in the note', (shop) => (shop.edit(BOILER, '65', '70'), shop.build())],
  ])('%s', async (_, edit) => {
    const { shop, findings } = await built();
    const page = shop.pageWith(CODE);
    shop.edit(page, SENTENCE, '');
    await edit(shop, page);
    expect(await findings()).toEqual([{ kind: 'lost-text', page, notes: [BOILER] }]);
  });
});

describe("the user's correction", () => {
  const [EARLY, LATE] = ['Days/2026-01-05.md', 'Days/2026-02-09.md'];
  const DAYS = {
    [EARLY]: 'The kitchen fitting is on 2026-03-02.\n\nThe tiles cost 480 pounds for 12 boxes.\n',
    [LATE]: 'The kitchen fitting is now on 2026-04-13.\n',
  };
  const FITTING = /The kitchen fitting is on 2026-03-02\.\S*/g;

  test.each([
    ['a replaced number', /480/g, '495', ['corrected']],
    ['a replaced date', /2026-03-02/g, '2026-03-03', ['corrected']],
    ['a deleted sentence that a later note overturns', FITTING, '', ['overturned']],
    [
      'a deleted date that a later note overturns',
      /is on 2026-03-02/g,
      'is booked',
      ['overturned'],
    ],
    [
      'one value replaced and one deleted',
      /480 pounds for 12/g,
      '495 pounds for',
      ['lost-fact', 'corrected'],
    ],
    ['a deleted number', /480 pounds/g, 'a lot', ['lost-fact']],
    ['the newest value deleted', /is now on 2026-04-13/g, 'is now booked', ['lost-fact']],
  ])('%s', async (_, from, to, kinds) => {
    const { shop, report } = await built(DAYS as any);
    shop.edit(shop.pageWith('480'), from, to);
    const { ok, findings } = await report();
    expect([ok, findings.map(({ kind }) => kind)]).toEqual([!kinds.includes('lost-fact'), kinds]);
  });
});

test("a dead link in a note's heading is a remark", async () => {
  const files: any = { [BOILER]: '## Fitted by [[Nobody]]\n\nIt runs at 65 degrees.\n' };
  const { report } = await built(files, { model: '' });
  const findings = [{ kind: 'dead-link-in-note', notes: [BOILER] }];
  expect(await report()).toMatchObject({ ok: true, findings });
});

test('a deleted footnote leaves its note uncited', async () => {
  const { shop, findings } = await built();
  const page = shop.pageWith(CODE);
  shop.edit(page, /^\[\^\w+\]: \[\[Shed\/Pump.*\n/m, '');
  expect(await findings()).toEqual([{ kind: 'lost-text', page, notes: [PUMP] }]);
});

test('a deleted page leaves its notes uncovered, and a dead link in the index', async () => {
  const { shop, findings } = await built();
  shop.vault.delete(shop.pageWith(CODE));
  expect(await findings()).toEqual(
    expect.arrayContaining([
      { kind: 'uncovered', page: undefined, notes: [BOILER, PUMP] },
      { kind: 'dead-link', page: 'Wiki/Index.md', notes: [] },
    ]),
  );
});

test('a dead link is a remark if a note has it, and a problem if only the page does', async () => {
  const { shop, report } = await built({
    ...NOTES,
    'Shed/old saw.md': 'See [[Blades]] for sizes.',
    'Shed/old file.md': 'It is blunt.',
  });
  const page = shop.pageWith(CODE);
  const remark = {
    kind: 'dead-link-in-note',
    severity: 'remark',
    page,
    notes: ['Shed/old saw.md'],
  };
  expect(await report()).toMatchObject({ ok: true, findings: [remark] });

  shop.edit(page, CODE, `${CODE}\n\n[[Nowhere]] and \`[[Code]]\``);
  const problem = { kind: 'dead-link', page, message: 'Links lead nowhere: “Nowhere”.' };
  expect(await report()).toMatchObject({ ok: false, findings: [problem, remark] });
});

test('a collision is found until its callout is deleted', async () => {
  const { shop, findings } = await built();
  const page = shop.pageWith(CODE);
  shop.edit(page, 'trapped upstairs', 'trapped anywhere');
  shop.edit(BOILER, 'trapped upstairs', 'trapped downstairs');
  await shop.build();
  expect(await findings()).toEqual([
    { kind: 'collision', page, notes: expect.arrayContaining([BOILER]) },
  ]);
  shop.edit(page, /> \[!warning\].*\n>.*\n/, '');
  expect(await findings()).toEqual([]);
});

test.each([
  ['removed', /^%% room-wiki.*/m, ''],
  ['removed from a section', /^%%wiki.*/m, ''],
  ['altered in a section', /%%$/m, 'A%%'],
  ['altered', / %%$/m, 'A %%'],
])('a state line that was %s is damaged', async (_, from, to) => {
  const { shop, findings } = await built();
  const page = shop.pageWith(CODE);
  shop.edit(page, from, to);
  expect(await findings()).toContainEqual({ kind: 'damaged-state', page, notes: [] });
});

test("a sync conflict's copy is a duplicate", async () => {
  const { shop, findings } = await built();
  const page = 'Wiki/Shed/Shed (conflicted copy).md';
  shop.vault.set(page, shop.vault.get(shop.pageWith(CODE)));
  expect(await findings()).toEqual([{ kind: 'duplicate', page, notes: [] }]);
});

test('a note that cannot be read is a remark, and no missing source', async () => {
  const { shop, report } = await built();
  const { read } = shop.files;
  shop.files.read = (path) => (path === BOILER ? Promise.reject(new Error('Denied')) : read(path));
  expect(await report()).toMatchObject({
    ok: true,
    findings: [{ kind: 'unreadable', notes: [BOILER] }],
  });
});

test('notes that a full merged page only lists are a remark, while their links stand', async () => {
  const long = `\`\`\`\n${`${'x'.repeat(999)}\n`.repeat(1001)}\`\`\`\n`;
  const files: any = { 'Logs/A.md': long, 'Logs/B.md': 'It took 4 hours.' };
  const { shop, findings } = await built(files, { model: '' });
  const [[page]] = shop.pages('merged');
  expect(await findings()).toEqual([{ kind: 'listed', page, notes: ['Logs/B.md'] }]);
  shop.edit(page, '- [[Logs/B|B]]', '');
  expect(await findings()).toEqual([{ kind: 'lost-text', page, notes: ['Logs/B.md'] }]);
});

import { inWords } from '../../src/messages/message';
import { MAX_PDF_BYTES } from '../../src/sources/extract/extractor';
import { MAX_PDF_PAGES } from '../../src/sources/extract/pdf/pdf';
import { KINDS } from '../../src/sources/kinds';
import { readVault } from '../../src/sources/read';
import { workshop } from '../support/building';
import { documentOf, pdfOf } from '../support/documents';
import { memoryHost } from '../support/memory-host';

const OPTIONS = { wikiFolder: 'Wiki', exclusions: [], contextProperties: [], read: [...KINDS] };
const read = (files, options = {}) => readVault(memoryHost(files), { ...OPTIONS, ...options });
const skippedIn = async (files, options = {}) =>
  inWords((await read(files, options)).skipped).map(Object.values);

/** Each passage of the first file as `page headings: text`. */
async function passagesOf(files, options = {}) {
  const { notes } = await read(files, options);
  const note = notes.find(({ path }) => path === Object.keys(files)[0])!.parse();
  return note.passages.map(({ page, headings, text }) => {
    const place = [page, headings.join(' > ')].filter(Boolean).join(' ');
    return place ? `${place}: ${text}` : text;
  });
}

describe('a PDF', () => {
  const pdf = (name) => passagesOf({ [name]: documentOf(name) });

  test('from LaTeX: two columns, hyphens, accents, powers and a running header', async () => {
    expect(await pdf('paper.pdf')).toEqual([
      '1 1 Ripening: The wheels of cheese were transferred to the underground cellar immediately after salting, where the temperature stayed at 12 degrees throughout the investigation. Humidity was measured continuously by independent instruments.',
      '1 1 Ripening: A well-known difficulty is the efficient distribution of microorganisms.¹ Each gram of rind held 10⁹ cells, as Müller had predicted in her comprehensive characterisation of traditional manufacturing establishments.',
      '1 1 Ripening > 1.1 Turning: Every wheel was turned twice a week by experienced representatives of the cooperative, who documented discolouration and other irregularities in a notebook. The procedure was considerably more straightforward than the organisers had anticipated, although the heaviest wheels weighed 38 kilograms and required two people. Nobody was injured. The shelves were scrubbed with brine afterwards, and left to dry overnight before the wheels were returned to their original positions in the cellar.',
      '1 1 Ripening > 1.1 Turning: - Spruce shelves lasted 14 years.',
      '1 1 Ripening > 1.1 Turning: ¹See the appendix for details.',
      '1 1 Ripening > 1.1 Turning: - Steel shelves were abandoned because condensation accumulated underneath the wheels.',
      '1 2 Results: | Cellar | Loss |\n| --- | --- |\n| North | 4.5 |\n| South | 7.25 |',
      '1 2 Results: The northern cellar produced consistently better results, and the cooperative has therefore recommended its enlargement. Construction is expected to take approximately eighteen months, during which production continues elsewhere.',
      '2 3 Outlook: The next trial starts in 2028.',
    ]);
  });

  test('from LibreOffice: a header, numbered pages, a table and a list', async () => {
    expect(await pdf('minutes.pdf')).toEqual([
      '1 Boathouse: The roof of the boathouse leaks above the racks, and the builder from Zürich will repair it for 2,400 francs before the regatta.',
      '1 Boathouse: The key code changes on 2027-03-01.',
      '2 Fees: | Member | Fee |\n| --- | --- |\n| Adult | 320 |\n| Junior | 140 |',
      '3 Actions: - Order six oars',
      '3 Actions: - Book the trailer',
    ]);
  });

  test('from Chromium: columns drawn either way, and signs that are Markdown', async () => {
    expect(await pdf('report.pdf')).toEqual([
      '1 Orchard report: The orchard has 48 apple trees, most of which were planted by the previous owner on the southern slope. They crop in alternate years unless the fruit is thinned in June, which takes two people about three days.',
      '1 Orchard report: Pears do badly here, because the late frost takes their blossom.',
      '2 Orchard report > Costs: Netting cost \\$40 and stakes cost \\$15 \\[both \\*used\\*], 100%\\% of the budget.',
      '2 Orchard report > Costs: 1. Prune in February.',
      '2 Orchard report > Costs: 2. Graft in April.',
      '3 Orchard report > Drawn row by row: The press stands in the old barn and takes about twenty kilos of fruit at a time, which gives us twelve litres of juice if all the apples are ripe.',
      '3 Orchard report > Drawn row by row: Cider ferments in glass jars and is racked once in the middle of winter, when the cellar is cold enough for the yeast to settle at the bottom.',
    ]);
  });

  test('ends a sentence that runs over the page, and cites the rest to the next', async () => {
    const pages = [
      [
        'The ferry is a long-distance boat that is over',
        'a century old, and it makes the whole long-',
      ],
      ['distance trip in nine hours. It has two decks', 'and a canteen.'],
    ];
    expect(await passagesOf({ 'a.pdf': pdfOf(2, (page) => pages[page - 1]) })).toEqual([
      '1: The ferry is a long-distance boat that is over a century old, and it makes the whole long-distance trip in nine hours.',
      '2: It has two decks and a canteen.',
    ]);
  });

  test('of 600 pages is read to its end', async () => {
    const book = pdfOf(600, (page) => [`Lesson ${page} is short.`]);
    const passages = await passagesOf({ 'book.pdf': book });
    expect([passages.length, passages.at(-1)]).toEqual([600, '600: Lesson 600 is short.']);
  });

  test.each([
    ['scanned', () => documentOf('scanned.pdf'), 'unreadable', 'no text layer'],
    ['encrypted', () => documentOf('encrypted.pdf'), 'unreadable', 'encrypted'],
    ['cut short', () => documentOf('paper.pdf').subarray(0, 3000), 'unreadable', 'damaged'],
    ['empty', () => '', 'unreadable', 'damaged'],
    ['too long', () => pdfOf(MAX_PDF_PAGES + 1, () => []), 'past-limit', '3000 pages'],
  ])('that is %s is named, and costs only itself', async (_, content, reason, cause) => {
    const vault = await read({ 'a.pdf': content(), 'b.pdf': documentOf('minutes.pdf') });
    expect(inWords(vault.skipped)).toEqual([
      { path: 'a.pdf', reason, detail: expect.stringContaining(cause) },
    ]);
    expect(vault.notes.map((file) => file.parse().title)).toEqual(['b']);
  });

  test('that is too large is not opened, and one that is unchanged is opened once', async () => {
    const host = memoryHost({ 'a.pdf': documentOf('minutes.pdf') });
    const files = [
      { path: 'a.pdf', size: 1, modified: 1 },
      { path: 'b.pdf', size: MAX_PDF_BYTES + 1 },
    ];
    host.files.list = async () => ({ files, unreadableFolders: [] });
    const readBytes = jest.spyOn(host.files, 'readBytes');
    await readVault(host, OPTIONS);
    expect(await readVault(host, OPTIONS)).toMatchObject({
      notes: [{ path: 'a.pdf' }],
      skipped: [{ path: 'b.pdf', reason: 'past-limit' }],
    });
    expect(readBytes.mock.calls).toEqual([['a.pdf']]);
    files[0].modified = 2;
    await readVault(host, OPTIONS);
    expect(readBytes).toHaveBeenCalledTimes(2);
  });
});

describe('a canvas', () => {
  const node = (id, x, y, more) => ({ id, type: 'text', x, y, width: 100, height: 50, ...more });
  const canvas = (shift = 0) =>
    JSON.stringify({
      nodes: [
        node('b', 10, 100 + shift, { text: 'Hall B %% ask Jo %%\n\n```\nopen' }),
        node('g', 0, 0, { type: 'group', label: 'Exams', width: 500, height: 500 }),
        node('h', 0, 0, { type: 'group', label: 'Winter', width: 200, height: 80 }),
        node('a', 10, 10, { text: '# Algebra\r\nIt is on 2027-02-11.' }),
        node('f', 900, 0, { type: 'file', file: 'C/Notes.md' }),
      ],
      edges: [
        { fromNode: 'a', toNode: 'b', label: 'is held in' },
        { fromNode: 'a', toNode: 'f', label: 'prepares for', fromEnd: 'arrow', toEnd: 'none' },
        { fromNode: 'b', toNode: 'f' },
        { fromNode: 'b', toNode: 'gone', label: 'leads nowhere' },
      ],
    });

  test('gives cards under their groups, and labelled edges', async () => {
    expect(await passagesOf({ 'C/Plan.canvas': canvas(), 'C/Notes.md': 'x' })).toEqual([
      'Exams > Winter > Algebra: It is on 2027-02-11.',
      'Exams: Hall B',
      'Exams: ```\nopen\n```',
      'Exams: Algebra → is held in → Hall B',
      '[[C/Notes|Notes]] → prepares for → Algebra',
    ]);
  });

  test('is unchanged when a card is nudged', async () => {
    const { notes } = await read({ 'a.canvas': canvas(), 'b.canvas': canvas(7) });
    expect(notes[0].hash).toBe(notes[1].hash);
  });

  test('may be blank, and is named if it is damaged', async () => {
    const files = { 'a.canvas': '', 'b.canvas': '{}', 'c.canvas': '{"nodes":[', 'd.canvas': '[]' };
    expect(await skippedIn(files)).toEqual(
      ['c.canvas', 'd.canvas'].map((path) => [
        path,
        'unreadable',
        expect.stringContaining('damaged'),
      ]),
    );
  });
});

describe('text', () => {
  test.each([
    [
      'a.txt',
      '5%% or 6%% <!-- of it -->\r\n\r\n- Eggs',
      ['5%\\% or 6%\\% &lt;!-- of it -->', '- Eggs'],
    ],
    ['a.markdown', '---\nid: 1\n---\n## Rye\n\nSour %% no %%', ['Rye: Sour']],
    [
      'a.mdx',
      "import {\n  Tip,\n} from './tip';\n\nexport const meta = {\n  a: 1,\n};\n\n<Tip kind={1}>\nSoak it.{/* later */}\n</Tip>\n\n```js\nimport a from 'a';\n```",
      ['Soak it.', "```js\nimport a from 'a';\n```"],
    ],
    [
      'b.mdx',
      'import duties rose, which is\ncalled "a disaster"',
      ['import duties rose, which is\ncalled "a disaster"'],
    ],
    [
      'a.html',
      '<!doctype html><html><head><title>T</title><style>p{}</style></head><body><nav>Home</nav><h1>Tides</h1><script>run()</script><p>High at <b>6&nbsp;pm</b> &amp; low<img src="https://example.com/a.png"></p><ul><li>Spring</li></ul><footer>Cookies</footer></body></html>',
      ['Tides: High at **6\u00A0pm** & low', 'Tides: -   Spring'],
    ],
  ])('in %s', async (path, content, passages) => {
    expect(await passagesOf({ [path]: content })).toEqual(passages);
  });

  test('can opt out like a note', async () => {
    expect([...(await read({ 'a.txt': '---\nwiki: false\n---\nx' })).optedOut]).toEqual(['a.txt']);
  });
});

describe('properties', () => {
  const BOOK =
    '---\nauthor: "[[Ines]]"\nRating: 4\ngenre: [travel, "a|b *c*"]\ntags: [book]\ncssclasses: wide\nuid: 17\ndg-publish: true\ncreated: 2026-01-02\nsync-key: x\nempty:\n---\n';
  const files = { 'B/Salt.md': BOOK, 'P/Ines.md': 'x' };

  test('are a table, without bookkeeping and what the user leaves out', async () => {
    expect(await passagesOf(files, { ignoredProperties: ['Sync-*'] })).toEqual([
      '| Property | Value |\n| --- | --- |\n| author | [[P/Ines\\|Ines]] |\n| rating | 4 |\n| genre | travel, a\\|b \\*c\\* |',
    ]);
  });

  test('leave out secrets, however their names are written or nested', async () => {
    const yaml = 'wifiPassword: a\naccessToken: b\napi_key: c\nlogin:\n  user: me\n  password: d';
    expect(await passagesOf({ 'a.md': `---\n${yaml}\n---\n` })).toEqual([
      '| Property | Value |\n| --- | --- |\n| login | user: me |',
    ]);
  });

  test('that are not read give only those sent along, and only to a note without text', async () => {
    const options = { read: [], contextProperties: ['rating'] };
    expect(await passagesOf(files, options)).toEqual([
      '| Property | Value |\n| --- | --- |\n| rating | 4 |',
    ]);
    expect(await passagesOf({ 'a.md': `${BOOK}Text` }, options)).toEqual(['Text']);
    expect(await passagesOf(files, { read: [] })).toEqual([]);
  });

  test.each([
    ['only names', '---\naliases: [Bob]\ntitle: Robert\n---\nText', ['Text']],
    ['broken YAML, which stays as text', '---\nby: a: [\n---\n', ['by: a: [']],
  ])('give no table with %s', async (_, text, passages) => {
    expect(await passagesOf({ 'a.md': text })).toEqual(passages);
  });
});

describe('what is no note', () => {
  const reasons = async (files) =>
    (await skippedIn(files)).map(([path, reason]) => `${path}: ${reason}`);
  const filled = (...paths) => Object.fromEntries(paths.map((path) => [path, 'Some text.']));

  test("the template folders in Obsidian's and Templater's settings", async () => {
    expect(
      await reasons({
        '.obsidian/templates.json': '\uFEFF{"folder":"/Meta/forms/"}',
        '.obsidian/plugins/templater-obsidian/data.json': '{"templates_folder":"Snips"}',
        'Snips/kept.md': '---\nwiki: true\n---\nx',
        ...filled('Meta/Forms/a.md', 'Meta/Forms 2/a.md', 'Snips/b.md'),
      }),
    ).toEqual(['Meta/Forms/a.md: template', 'Snips/b.md: template']);
  });

  test.each(['{"folder":"/"}', '{"folder":""}', '{"folder":', 'null'])(
    'but none by %s',
    async (text) => {
      expect(
        await reasons({ '.obsidian/templates.json': text, ...filled('a.md', 'A/a.md') }),
      ).toEqual([]);
    },
  );

  test.each([
    'a.sync-conflict-20260301-101500-ABCDEF1.md',
    "a (Jo's conflicted copy 2026-03-01).md",
    'a (Conflicted copy iPhone 202603011015).md',
    'a_conflict-20260301-101500.md',
    'a (SFConflict jo@example.com 2026-03-01-10-15-00).md',
    'a_LAPTOP_Mar-01-101500-2026_Conflict.md',
  ])('%s, while its original is there', async (copy) => {
    expect(await reasons(filled('a.md', copy, 'a (conflict of interest).md'))).toEqual([
      `${copy}: conflict-copy`,
    ]);
    expect(await reasons(filled(copy))).toEqual([]);
  });

  test('the folders of programs', async () => {
    const paths = ['Page_files/a.html', 'app/node_modules/p/README.md', 'logseq/bak/pages/a.md'];
    expect(await reasons(filled(...paths, 'Page.html', 'my_files/a.md', 'logseq/tips.md'))).toEqual(
      paths.map((path) => `${path}: not-a-note`),
    );
  });

  test("Logseq's bookkeeping goes, and a block reference leads to its note", async () => {
    const id = '66a1f0c2-1b2c-4d3e-8f90-a1b2c3d4e5f6';
    const oven = `- Oven\n  collapsed:: true\n  fuel:: gas\n\t- DONE Clean it.\n\t  id:: ${id}\n\t  :LOGBOOK:\n\t  CLOCK: [2026-01-04 Sun 10:00:00]\n\t  :END:\n\n\`\`\`\ncollapsed:: true\n\`\`\``;
    expect(await passagesOf({ 'p/Oven.md': oven })).toEqual([
      '- Oven\n  fuel:: gas\n\t- DONE Clean it.',
      '```\ncollapsed:: true\n```',
    ]);
    expect(await passagesOf({ 'p/Pie.md': `- See ((${id}))`, 'p/Oven.md': oven })).toEqual([
      '- See [[p/Oven|Oven]]',
    ]);
  });

  test.each([
    ['![[Books.base#Unread]]', 0],
    ['# Open\n\n```dataview\nLIST\n```\n\n## Done\n~~~tasks\ndone\n~~~\n', 0],
    ['---\nborn: 1970\n---\n```base\nviews: []\n```', 1],
    ['My books:\n\n![[Books.base]]', 2],
  ])('queries alone are no text: %j', async (text, count) => {
    expect(await passagesOf({ 'a.md': text })).toHaveLength(count);
  });
});

test('the pages of a PDF that have no text are named by the build that first reads it', async () => {
  const book = pdfOf(4, (page) => (page % 2 ? [`Lesson ${page} is short.`] : []));
  const shop = workshop({ 'School/book.pdf': book }, { read: ['pdf'] });
  expect((await shop.build()).notices).toEqual([
    expect.stringContaining('School/book.pdf has no text on pages 2, 4.'),
  ]);
  expect(shop.text('topic')).toContain('Lesson 3 is short.');
  expect((await shop.build()).notices).toEqual([]);
  shop.move('School/book.pdf', 'School/lessons.pdf');
  expect((await shop.build()).notices).toEqual([]);
});

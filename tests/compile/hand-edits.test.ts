import { removeWiki, undo } from '../../src/compile/operations/undo';
import { workshop } from '../support/building';
import { madeUpNote, madeUpVault, word, wordsIn } from '../support/made-up-notes';

const NOTE = `Shed/${madeUpNote(3).name}.md`;
const FACT = `The kayak ${word(30)} needs 103 hours of care.`;
const OTHER = `Keep the ${word(31)} dry.`;
const COLLISION = '[!warning] Updated from the notes';
let files;

beforeAll(async () => {
  const shop = workshop(madeUpVault({ Shed: 30 }));
  await shop.build();
  files = Object.fromEntries(shop.vault);
});

function open() {
  const shop = workshop(files);
  const path = shop.pageWith(FACT);
  const change = (hours = 977) => {
    shop.edit(NOTE, /\d+ hours/, `${hours} hours`);
    return shop.build();
  };
  return { shop, path, change, page: () => shop.vault.get(path) as string };
}

describe('an edit beside what the notes changed stays, and is merged cleanly', () => {
  test.each([
    ['a property', 'type: wiki\n', 'type: wiki\n# mine\nrating:   5\naliases: [Boats]\n'],
    ['a section', '\n## ', '\n## My thoughts\n\nWorth a look.\n\n## '],
    ['a section named like ours', /\n## (.*)\n/, '\n## $1\n\nWorth a look.\n\n## $1\n'],
    ['a paragraph', OTHER, `Worth a look.\n\n${OTHER}`],
    ['a sentence after ours', /(?<=103 hours of care\.\[\^\w+\])/, ' Worth a look.'],
    ['a word in another statement', OTHER, `Keep the ${word(31)} bone dry.`],
    ['a line of code', `service ${word(32)}`, `sudo service ${word(32)}`],
    ['a link', OTHER, `[[Elsewhere]]\n\n${OTHER}`],
    ['a footnote', OTHER, `Mine.[^me]\n\n[^me]: My own.\n\n${OTHER}`],
    ['text after the state line', /$/, '\nWorth a look.\n'],
  ])('%s', async (_, from, to) => {
    const { shop, path, change, page } = open();
    const before = new Set(page().split('\n'));
    shop.edit(path, from, to);
    const added = page()
      .split('\n')
      .filter((line) => !before.has(line));
    await shop.build();
    expect(shop.writes).toEqual([]);

    for (const hours of [977, 555]) {
      await change(hours);
      for (const line of added) expect(page()).toContain(line.replace('103', String(hours)));
      expect(page().match(new RegExp(`${word(30)} needs \\d+`, 'g'))).toEqual([
        `${word(30)} needs ${hours}`,
      ]);
      expect(page()).not.toContain(COLLISION);
    }
  });

  test('a renamed heading', async () => {
    const { shop, path, change, page } = open();
    shop.edit(path, /^## (?!Related).*/gm, '## Mine');
    const headings = page().match(/^## .*/gm);
    await change();
    expect(page().match(/^## .*/gm)).toEqual(headings);
    expect(page()).not.toContain('103 hours');
  });

  test('a deleted sentence', async () => {
    const { shop, path, change, page } = open();
    shop.edit(path, `${OTHER} `, '');
    await change();
    expect(page()).not.toContain(OTHER);
  });

  test('reordered sections', async () => {
    const { shop, path, change, page } = open();
    const [head, ...sections] = page()
      .replace(/\n## Related[^]*?\n\n[^]*?\n\n/, '\n')
      .split(/^(?=## |\[\^\w+\]: )/m);
    const [body, rest] = [true, false].map((is) =>
      sections.filter((s) => s.startsWith('## ') === is),
    );
    shop.vault.set(path, [head, ...body.reverse(), ...rest].join(''));
    const order = () => wordsIn(page().slice(page().indexOf('\n## '), page().indexOf('\n[^')));
    const expected = order();
    await change();
    expect(order()).toEqual(expected);
    expect(page()).not.toContain('103 hours');
  });

  test('a tag, beside new ones from the notes', async () => {
    const { shop, path, page } = open();
    shop.edit(path, 'tags: []', 'tags: [mine]');
    shop.edit(NOTE, /^/, '---\ntags: boats\n---\n');
    await shop.build();
    expect(page()).toContain('tags:\n  - boats\n  - mine\n');
    await shop.build({ settings: { pageTags: false } });
    expect(page()).toContain('tags:\n  - mine\n');
    expect(shop.text('topic').match(/^tags:/gm)).toHaveLength(1);
  });

  test('a new name and place', async () => {
    const { shop, path, change } = open();
    shop.move(path, 'Favourites/Boats.md');
    await change();
    expect(shop.vault.get('Favourites/Boats.md')).toContain('977 hours');
    expect(shop.vault.has(path)).toBe(false);
    expect(shop.text()).not.toContain(path.replace('.md', '|'));
    expect(shop.text('index')).toContain('[[Favourites/Boats|Boats]]');
  });

  test('a line in the index', async () => {
    const { shop } = open();
    shop.edit('Wiki/Index.md', '\n## About', '- [[Mine]]\n\n## About');
    shop.vault.set('Loft/New.md', 'A new thought.');
    await shop.build();
    expect(shop.text('index')).toMatch(/Wiki\/Loft\/Loft[^]*- \[\[Mine\]\]/);
  });
});

test('where both changed a statement, both stand, marked, until the user decides', async () => {
  const { shop, path, change, page } = open();
  shop.edit(path, '103 hours of care', '103 hours of real love');
  const { notices } = await change();
  expect(page()).toMatch(
    /103 hours of real love.*\n\n> \[!warning\].*\n> .*\n\nThe kayak \w+ needs 977/,
  );
  expect(notices).toEqual([expect.stringContaining(`collide in ${path}`)]);

  await change(555);
  expect(page()).toMatch(
    /103 hours of real love.*\n\n> \[!warning\].*\n> .*\n\nThe kayak \w+ needs 555/,
  );
  shop.edit(path, /> \[!warning\].*\n> .*\n\n/, '');
  await change(444);
  expect(page()).toContain('103 hours of real love');
  expect(page()).not.toContain(COLLISION);
});

test('a rebuild keeps edits', async () => {
  const { shop, path } = open();
  shop.edit(path, OTHER, `Worth a look. ${OTHER}`);
  await shop.build({ rebuild: true });
  expect(shop.text('topic')).toContain(`Worth a look. ${OTHER}`);
  expect(shop.text('topic').split(FACT)).toHaveLength(2);
});

test('a page that is edited while the build runs is not overwritten', async () => {
  const { shop, path, change, page } = open();
  shop.reply = () => shop.edit(path, OTHER, `Worth a look. ${OTHER}`);
  const { notices } = await change();
  expect(notices).toEqual([expect.stringContaining('edited during the build')]);
  expect(shop.text('merged')).toContain('977 hours');

  shop.reply = undefined;
  await shop.build();
  expect(shop.calls).toEqual([]);
  expect(page()).toMatch(/977 hours[^]*Worth a look/);
  expect(shop.pages('merged')).toEqual([]);
});

test('a deleted page is restored under its name, with advice', async () => {
  const { shop, path, page } = open();
  const words = wordsIn(page());
  shop.vault.delete(path);
  const { notices } = await shop.build();
  expect(new Set(wordsIn(page()))).toEqual(new Set(words));
  expect(notices).toEqual([expect.stringMatching(/is restored.*wiki: false/)]);
});

test('an edited merged page keeps only the edit once its notes are woven', async () => {
  const shop = workshop(madeUpVault({ Shed: 5 }));
  await shop.build({ settings: { model: '' } });
  shop.edit('Wiki/Shed/Shed (merged).md', FACT, `${FACT}\n\nWorth a look.`);
  await shop.build();
  expect(shop.text('merged')).toMatch(/---\n\nWorth a look\.\s*$/);
  await shop.build();
  expect(shop.writes).toEqual([]);
});

describe('damage', () => {
  test('to the properties as well as the state leaves the page alone, and is explained', async () => {
    const { shop, path, change, page } = open();
    shop.edit(path, /^(%%|kind:).*\n/gm, '');
    const damaged = page();
    const { notices } = await change();
    expect(page()).toBe(damaged);
    expect(shop.text('topic')).toContain('977 hours');
    expect(notices).toEqual([expect.stringContaining(`${path} is damaged`)]);
  });

  test("to the index's state line is repaired in place", async () => {
    const { shop } = open();
    shop.edit('Wiki/Index.md', /^%%wiki.*\n\n/gm, '');
    shop.edit('Wiki/Index.md', /^%% room-wiki.*/m, 'Mine.');
    const { notices } = await shop.build();
    expect(shop.text('index').trim()).toBe(`${workshop(files).text('index').trim()}\n\nMine.`);
    expect(notices).toEqual([expect.stringContaining('was damaged')]);
  });

  test('a sync conflict copy is left alone and explained', async () => {
    const { shop, path, change, page } = open();
    const copy = path.replace('.md', ' (conflicted copy).md');
    shop.vault.set(copy, page());
    const { notices } = await change();
    expect(shop.vault.get(copy)).toBe(files[path]);
    expect(page()).toContain('977 hours');
    expect(notices).toEqual([expect.stringContaining(`${copy} is a copy of ${path}`)]);
  });

  test('a newer format is refused', async () => {
    const { shop, path, change } = open();
    shop.edit(path, '%% room-wiki 2 ', '%% room-wiki 3 ');
    await expect(change()).rejects.toMatchObject({ code: 'newer-format' });
    expect(shop.writes).toEqual([]);
  });
});

describe('undo', () => {
  test('restores every page, and redoing is free', async () => {
    const { shop, change } = open();
    shop.vault.set('Loft/New.md', 'A new thought.');
    await change();
    await shop.build();
    await undo(shop, shop.settings());
    expect(shop.pages()).toEqual(workshop(files).pages());
    expect(await undo(shop, shop.settings())).toEqual({ restored: [], kept: [] });
    await shop.build();
    expect(shop.calls).toEqual([]);
  });

  test('leaves later edits alone', async () => {
    const { shop, path, change, page } = open();
    shop.vault.set('Loft/New.md', 'A new thought.');
    await change();
    shop.edit(path, `service ${word(32)}`, 'service mine');
    shop.edit('Wiki/Loft/Loft.md', 'A new thought.', 'My thought.');
    const { kept } = await undo(shop, shop.settings());
    expect(page()).toMatch(/103 hours[^]*service mine/);
    expect(kept).toEqual(['Wiki/Loft/Loft.md']);
  });

  test('follows a page that was renamed', async () => {
    const { shop, path, change } = open();
    await change();
    shop.move(path, 'Favourites/Boats.md');
    const { restored, kept } = await undo(shop, shop.settings());
    expect([restored, kept]).toEqual([expect.arrayContaining(['Favourites/Boats.md']), []]);
    expect([shop.vault.get('Favourites/Boats.md'), shop.vault.has(path)]).toEqual([
      files[path],
      false,
    ]);
  });

  test('is not used up by a build that changed only the log', async () => {
    const { shop, change } = open();
    await change();
    shop.reply = () => 401;
    await shop.build({ rebuild: true });
    expect(new Set(shop.writes)).toEqual(new Set(['Wiki/Log.md']));
    await undo(shop, shop.settings());
    expect(shop.pages()).toEqual(workshop(files).pages());
  });

  test('brings back a removed wiki, of which edited pages never left', async () => {
    const { shop, path } = open();
    shop.edit(path, 'type: wiki\n', 'type: wiki\nrating: 5\n');
    const before = new Map(shop.vault);
    expect((await removeWiki(shop, shop.settings())).kept).toEqual([path]);
    expect(shop.pages()).toHaveLength(1);
    await undo(shop, shop.settings());
    expect(shop.vault).toEqual(before);
  });
});

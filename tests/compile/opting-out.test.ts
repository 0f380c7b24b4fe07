import { check } from '../../src/check/check';
import { undo } from '../../src/compile/operations/undo';
import { EncodingError, openWiki } from '../../src/index';
import { workshop } from '../support/building';
import { madeUpVault } from '../support/made-up-notes';

const SECRET = /hunter|safe-code|4711/;
const FILES = {
  ...madeUpVault({ Shed: 3 }),
  'Shed/A private note.md': 'The hunter password opens it.\n\n```\nsafe-code 4711\n```',
  'Loft/Board.md': 'Pinned here.\n\n![[A private note]]',
};
const PATH = 'Shed/A private note.md';

/** All that we hold, wherever it is. */
const everything = (shop) =>
  [shop.text(), ...shop.stored.values(), ...shop.trashed.values(), JSON.stringify(shop.calls)].join(
    '\n',
  );

describe.each([
  ['a property', (shop) => shop.edit(PATH, /^/, '---\nwiki: false\n---\n'), {}],
  ['a saved exclusion', () => {}, { exclusions: ['**/A private*'] }],
  [
    "Obsidian's excluded files",
    (shop) => (shop.files.excludedByObsidian = async () => ['/private/']),
    {},
  ],
  [
    'a move to an excluded folder',
    (shop) => shop.move(PATH, 'Hidden/A private note.md'),
    { exclusions: ['Hidden'] },
  ],
])('opting out by %s', (_, optOut, settings) => {
  test.each([
    ['topic pages', 'stand-in', 'stand-in'],
    ['topic pages, with no model', 'stand-in', ''],
    ['merged pages', '', ''],
  ])('clears %s, the cache and the undo history', async (_, first, second) => {
    const shop = workshop(FILES);
    await shop.build({ settings: { model: first } });
    expect(shop.text()).toMatch(SECRET);
    optOut(shop);
    await shop.build({ settings: { ...settings, model: second } });
    expect(everything(shop)).not.toMatch(SECRET);
    expect(shop.text()).not.toContain('![[');
    expect(shop.text().match(/hours of care/g)).toHaveLength(3);
    await undo(shop, shop.settings(settings));
    expect(everything(shop)).not.toMatch(SECRET);
  });
});

describe('opted-out text leaves', () => {
  const built = async (files = FILES) => {
    const shop = workshop(files);
    await shop.build();
    shop.edit(PATH, /^/, '---\nwiki: false\n---\n');
    return shop;
  };

  test("an edited page, while the user's words stay and are reported", async () => {
    const shop = await built();
    shop.edit('Wiki/Shed/Shed.md', 'The hunter', 'Worth a look. The hunter');
    const { notices } = await shop.build();
    expect(everything(shop)).not.toMatch(SECRET);
    expect(shop.text()).toContain('Worth a look.');
    expect(notices).toEqual([expect.stringContaining('Your own words there stay')]);
  });

  test('a page before it is trashed', async () => {
    const shop = await built({ [PATH]: FILES[PATH] } as any);
    await shop.build();
    expect([...shop.trashed.keys()]).toEqual(['Wiki/Shed/Shed.md']);
    expect(everything(shop)).not.toMatch(SECRET);
  });

  test('a room that is out of scope', async () => {
    const shop = await built();
    await shop.build({ scope: { rooms: ['Loft'] } });
    expect(everything(shop)).not.toMatch(SECRET);
  });

  test('a conflict copy and a page with a damaged state line', async () => {
    const shop = await built();
    const page = shop.vault.get('Wiki/Shed/Shed.md');
    shop.vault.set('Wiki/Shed/Shed copy.md', page);
    shop.vault.set('Wiki/Shed/Shed damaged.md', page.replace(/^%% room-wiki.*/m, ''));
    await shop.build();
    expect(everything(shop)).not.toMatch(SECRET);
    expect(shop.text().match(/hours of care/g)).toHaveLength(9);
  });
});

describe('after an opt-out', () => {
  const TITLE = 'Hunter password';
  const optOut = (shop) => shop.edit(PATH, /^/, '---\nwiki: false\n---\n');
  /** Names too, and the pages' state. */
  const allOf = (shop) =>
    JSON.stringify([shop.pages(), ...shop.trashed, ...shop.stored.values(), shop.calls]);

  const PAGE = `Wiki/Shed/${TITLE}.md`;

  /** The model puts all of a room, which is large enough for topics, on one page. */
  async function builtWithTitle(more = {}) {
    const shop = workshop({ ...madeUpVault({ Shed: 8 }), [PATH]: FILES[PATH], ...more });
    shop.reply = ({ step }, answer) =>
      step === 'plan' ? answer().replace(/"topic":".*?"/g, `"topic":"${TITLE}"`) : undefined;
    await shop.build();
    shop.reply = undefined;
    expect(shop.pageWith('hunter')).toBe(PAGE);
    return shop;
  }

  test.each([
    ['that has other notes', PATH, ''],
    ['that is trashed', 'Shed', ''],
    ['that stays for the words of the user', 'Shed', 'Worth a look. '],
  ])('a page %s loses a title and a name that only the note gave it', async (_, path, words) => {
    const shop = await builtWithTitle();
    if (words) shop.edit(PAGE, 'The hunter', `${words}The hunter`);
    const settings = { exclusions: [path] };
    await shop.build({ settings });
    expect(allOf(shop)).not.toMatch(/hunter/i);
    expect(shop.text()).toContain(words.trim());
    expect((await check(shop, shop.settings(settings))).findings).toEqual([]);
  });

  test('a title that the other notes bear out stays', async () => {
    const shop = await builtWithTitle({ 'Shed/Hunt.md': 'A hunter needs no password.' });
    optOut(shop);
    await shop.build();
    expect(shop.vault.has(PAGE)).toBe(true);
  });

  test('nothing is left of a sentence in which an edit collided with the note', async () => {
    const shop = workshop(FILES);
    await shop.build();
    shop.edit(shop.pageWith('hunter'), 'password opens it', 'password always opens it');
    shop.edit(PATH, 'opens it', 'locks it');
    expect((await shop.build()).notices.join()).toContain('collide');
    optOut(shop);
    await shop.build();
    expect(everything(shop)).not.toMatch(SECRET);
  });

  test('words that are much like the note are not said to have left', async () => {
    const shop = workshop(FILES);
    await shop.build();
    shop.edit('Wiki/Loft/Loft.md', 'Pinned', 'It opens to the hunter password. Pinned');
    optOut(shop);
    expect((await shop.build()).notices).toEqual([
      expect.stringContaining('Wiki/Loft/Loft.md still has text that is much like'),
    ]);
  });

  test('a page that cannot be decoded is reported, by the build and by the check', async () => {
    const shop = workshop(FILES);
    await shop.build();
    const page = shop.pageWith('hunter');
    const { read } = shop.files;
    shop.files.read = async (path) => {
      if (path === page) throw new EncodingError(path, `${await read(path)}\nCaf\uFFFD`);
      return read(path);
    };
    optOut(shop);
    expect((await shop.build()).notices.join()).toContain(`text is still in ${page}`);
    expect((await check(shop, shop.settings())).findings).toContainEqual(
      expect.objectContaining({ kind: 'opted-out-unreadable', page, severity: 'problem' }),
    );
  });

  test('a saved answer that goes is named', async () => {
    const shop = workshop(FILES);
    const wiki = openWiki(shop, shop.settings());
    const path = await wiki.saveAnswer(await wiki.ask('What does the password open?'));
    optOut(shop);
    expect((await shop.build()).notices.join()).toContain(`The saved answer ${path} was removed`);
    expect(shop.vault.has(path)).toBe(false);
  });
});

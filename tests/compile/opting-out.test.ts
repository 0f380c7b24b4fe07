import { undo } from '../../src/compile/manage';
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

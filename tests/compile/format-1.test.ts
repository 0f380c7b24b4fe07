import { join } from 'node:path';
import { check } from '../../src/check/check';
import { MASK } from '../../src/text/credentials';
import { readFolder, workshop } from '../support/building';
import { madeUpToken } from '../support/made-up-notes';
import { formatPages, FORMATTERS } from '../support/devices';

// A wiki as a release stored it, with hand edits. It is never built again.
const open = () => workshop(readFolder(join(__dirname, '../fixtures/format-1')));
const PAGE = 'Wiki/Baking/Baking.md';
const MINE = ['rating: 5', 'Mine is called Bubbles.', '## To try\n\nA rye levain.'];

test('it opens with no request, write or notice', async () => {
  const shop = open();
  const { notices } = await shop.build({ settings: { model: '' } });
  expect([notices, shop.writes]).toEqual([[], []]);
});

test('its notes are known by their passages, so a change in white space costs nothing', async () => {
  const shop = open();
  const before = shop.text('topic');
  for (const [path, text] of shop.vault) {
    if (path.endsWith('.md') && !path.startsWith('Wiki/')) shop.vault.set(path, `${text}\n\n`);
  }
  await shop.build({ scope: { rooms: ['Baking', 'Cycling'] } });
  expect(shop.calls).toEqual([]);
  expect(shop.text('topic')).toBe(before);
});

test('an edited note updates it, and the hand edits stay', async () => {
  const shop = open();
  shop.edit('Baking/Feeding the starter.md', 'ten hours', 'nine hours');
  await shop.build({ scope: { rooms: ['Baking'] } });
  expect(shop.calls).toHaveLength(1);
  for (const text of [...MINE, 'nine hours']) expect(shop.vault.get(PAGE)).toContain(text);
  expect(shop.vault.get(PAGE)).not.toMatch(/about ten hours|\[!warning\]/);
});

test('a page that is written becomes format 2, and the others stay byte for byte', async () => {
  const shop = open();
  const cycling = shop.vault.get('Wiki/Cycling/Cycling.md');
  shop.edit('Baking/Feeding the starter.md', 'ten hours', 'nine hours');
  await shop.build({ scope: { rooms: ['Baking'] } });
  // This is the line by which the first release knows to ask for an update.
  expect(shop.vault.get(PAGE).match(/^%% room-wiki \d+ /gm)).toEqual(['%% room-wiki 2 ']);
  expect(shop.vault.get('Wiki/Cycling/Cycling.md')).toBe(cycling);
  await shop.build({ scope: { rooms: ['Baking'] } });
  expect([shop.calls, shop.writes]).toEqual([[], []]);
});

test('what was changed or deleted by hand stays so, with no false collision', async () => {
  const shop = open();
  shop.edit(PAGE, 'Salt stays near 2%. ', '');
  shop.edit(PAGE, 'The one I make every weekend.', 'The one I make on Sundays.');
  for (const share of ['76%', '77%']) {
    shop.edit("Baking/Baker's percentages.md", /about 7\d%/, `about ${share}`);
    await shop.build({ scope: { rooms: ['Baking'] } });
    for (const text of [share, 'on Sundays']) expect(shop.vault.get(PAGE)).toContain(text);
    expect(shop.vault.get(PAGE)).not.toMatch(/Salt stays|every weekend|\[!warning\]/);
  }
});

test.each(Object.keys(FORMATTERS))(
  'a page that %s spoilt follows its notes again',
  async (name) => {
    const shop = open();
    formatPages(shop, FORMATTERS[name]);
    shop.edit('Baking/Feeding the starter.md', 'ten hours', 'nine hours');
    await shop.build({ scope: { rooms: ['Baking'] } });
    const text = shop.text('topic').replace(/\s+/g, ' ');
    expect(text.match(/about (nine|ten) hours|Salt stays|Bubbles|\[!warning\]/g)!.sort()).toEqual([
      'Bubbles',
      'Salt stays',
      'about nine hours',
    ]);
    expect(shop.pages('topic')).toHaveLength(2);
  },
);

test('its merged page is known to be unedited, and gives way to a topic page', async () => {
  const shop = open();
  await shop.build();
  expect([...shop.trashed.keys()]).toEqual(['Wiki/Garden/Garden (merged).md']);
});

test('credentials on its pages are masked, with no request and as no hand edit', async () => {
  // The token is put in here, so that no scanner takes the fixture for a leak.
  const token = `ghp_${madeUpToken(36)}`;
  const files = Object.entries(readFolder(join(__dirname, '../fixtures/format-1-credentials')));
  const shop = workshop(
    Object.fromEntries(
      files.map(([path, text]) => [path, text.replaceAll('MADE_UP_TOKEN', token)]),
    ),
  );
  expect((await check(shop, shop.settings())).findings).toEqual([]);
  const { masked } = await shop.build({ scope: { rooms: ['Shed'] } });
  expect([shop.calls, masked]).toEqual([[], ['Loft/Backup.md', 'Shed/Deploy.md']]);
  expect(JSON.stringify([shop.pages(), ...shop.stored.values()])).not.toContain(token);
  expect(shop.text()).toContain(`export TOKEN=${MASK}`);
  expect((await check(shop, shop.settings())).findings).toEqual([]);

  shop.vault.delete('Shed/Deploy.md');
  await shop.build({ scope: { rooms: ['Shed'] } });
  expect(shop.text()).not.toMatch(/deploy token|export/);
});

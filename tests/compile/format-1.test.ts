import { join } from 'node:path';
import { readFolder, workshop } from '../support/building';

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

test('its merged page is known to be unedited, and gives way to a topic page', async () => {
  const shop = open();
  await shop.build();
  expect([...shop.trashed.keys()]).toEqual(['Wiki/Garden/Garden (merged).md']);
});

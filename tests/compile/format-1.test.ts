import { join } from 'node:path';
import { check } from '../../src/check/check';
import { MASK } from '../../src/text/credentials';
import { readFolder, workshop } from '../support/building';
import { madeUpToken } from '../support/made-up-notes';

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

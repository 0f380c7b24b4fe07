import { join } from 'node:path';
import { openWiki } from '../../src/index';
import { readFolder, workshop } from '../support/building';

// A wiki as a release stored it, with its `.room-wiki/` and hand edits. It is never built again.
function open() {
  const shop = workshop({});
  for (const [path, text] of Object.entries(readFolder(join(__dirname, '../fixtures/format-2')))) {
    if (path.startsWith(STORE)) shop.stored.set(path.slice(STORE.length), text);
    else shop.vault.set(path, text);
  }
  return Object.assign(shop, { wiki: openWiki(shop, shop.settings()) });
}

const STORE = '.room-wiki/';
const KITCHEN = 'Wiki/Subjects/Kitchen (wiki).md';
const TYRES = 'Wiki/Subjects/Tyres.md';
const MERGED = 'Wiki/Garden/Garden (merged).md';
const ANSWER = 'Wiki/Answers/What is the kitchen budget.md';
const MINE = [
  'rating: 5',
  'Her van is the green one.',
  'has gone to the tip',
  '## Ideas\n\nA shelf for the cookbooks.',
];

test('it opens whole, with no request, write or problem', async () => {
  const shop = open();
  const { rooms, total } = await shop.build();
  expect([shop.calls, shop.writes]).toEqual([[], []]);
  // The merged passages are those of a change that was rejected in review.
  expect(total.passages).toEqual({ woven: 33, verbatim: 0, merged: 6 });
  const roomsOf = (page) => rooms.filter(({ pages }) => pages.includes(page)).map((it) => it.room);
  expect([roomsOf(KITCHEN), roomsOf(MERGED)]).toEqual([['Daily', 'Projects'], ['Garden']]);
  expect((await shop.wiki.check()).ok).toBe(true);
});

test('an edited note updates its page and the saved answer, and the hand edits stay', async () => {
  const shop = open();
  shop.edit('Projects/Kitchen.md', '£9,000', '£9,500');
  await shop.build();
  expect(shop.calls).toHaveLength(1);
  for (const text of [...MINE, '£9,500']) expect(shop.vault.get(KITCHEN)).toContain(text);
  expect(shop.vault.get(KITCHEN)).not.toMatch(/£9,000|in a skip|\[!warning\]/);
  expect(shop.vault.get(ANSWER)).toMatch(/status: stale[^]*£9,000/);
});

test('its grouping, and the page that the owner made and instructed, outlast a rebuild', async () => {
  const shop = open();
  await shop.build({ rebuild: true });
  expect(shop.pageWith('pinch flats')).toBe(TYRES);
  expect(shop.calls.some(({ user }) => user.includes('lead with the pressures'))).toBe(true);
  expect(shop.vault.get(KITCHEN)).toContain('[[Daily/2025-09-06]]');
});

test('its last build can be undone', async () => {
  const shop = open();
  expect(shop.vault.get(TYRES)).toContain('Below 36 psi');
  expect((await shop.wiki.undo()).kept).toEqual([]);
  expect(shop.vault.get(TYRES)).toContain('Below 38 psi');
});

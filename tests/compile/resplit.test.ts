import { check } from '../../src/check/check';
import * as parsing from '../../src/sources/parse';
import { hash } from '../../src/util/hash';
import { workshop } from '../support/building';
import { madeUpNote, madeUpVault, wordsIn } from '../support/made-up-notes';

const { parseNote } = parsing;
const withText = (passage, text) => ({ ...passage, text, hash: hash(text, passage.hash.length) });

// Ways in which another release might split the same files.
const SPLITS = {
  finer: (all) => all.flatMap((p) => p.text.split(/(?<=\.) /).map((text) => withText(p, text))),
  coarser: ([a, b, ...rest]) => [withText(a, `${a.text} ${b.text}`), ...rest],
  'hashed otherwise': (all) => all.map((p) => withText(p, `${p.text} `)),
};

afterEach(() => jest.restoreAllMocks());

test.each(Object.keys(SPLITS))('unchanged notes stay covered when they split %s', async (name) => {
  const shop = workshop(madeUpVault({ Shed: 8 }), { batchSize: 4 });
  await shop.build();
  const words = wordsIn(shop.text('topic')).sort();
  jest.spyOn(parsing, 'parseNote').mockImplementation((...args) => {
    const note = parseNote(...args);
    return { ...note, passages: SPLITS[name](note.passages) };
  });
  const isAtRest = async () => {
    await shop.build();
    expect([shop.calls, shop.writes]).toEqual([[], []]);
    expect((await check(shop, shop.settings())).findings).toEqual([]);
  };
  await isAtRest();

  // This opens a page, on which nothing is due.
  const note = `Shed/${madeUpNote(3).name}.md`;
  shop.move(note, note.replace('.md', '!.md'));
  await shop.build();
  expect(shop.calls).toEqual([]);
  await isAtRest();

  shop.edit(`Shed/${madeUpNote(2).name}.md`, '102 hours', '977 hours');
  await shop.build();
  expect(shop.calls).toHaveLength(1);
  expect(shop.text('topic')).toContain('977 hours');
  expect(new Set(wordsIn(shop.text('topic')))).toEqual(new Set(words));
  expect(shop.pages('merged')).toEqual([]);
  await isAtRest();
});

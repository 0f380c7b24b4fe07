import { queryOf } from '../../src/search/query';
import { indexNotes } from '../../src/search/search';
import { parseNote } from '../../src/sources/parse';

const clock = { yieldToUi: async () => {} };

/** Ties go to the earlier note, so each test expects a later one. */
async function best(notes, question) {
  const entries = Object.keys(notes).map((path) => ({
    note: parseNote(path, notes[path], { room: path.slice(0, path.lastIndexOf('/')) }),
    properties: '',
    pageText: '',
  }));
  const search = await indexNotes(entries, clock);
  return search(queryOf([question, 1]), 1)[0]?.note.path;
}

describe('ranking', () => {
  test('a room that the question names goes before a mention of that name', async () => {
    const notes = {
      'Home/Kitchen/Tap.md': '```\ngarden\n```',
      'Home/Garden/Tap.md': '```\nkitchen\n```',
    };
    expect(await best(notes, 'garden tap')).toBe('Home/Garden/Tap.md');
  });

  test("a note's opening counts for more than its end", async () => {
    const padding = Array.from({ length: 40 }, (_, i) => `w${i}`).join(' ');
    const notes = { 'R/B.md': `${padding}\n\nCompost.`, 'R/C.md': `Compost.\n\n${padding}` };
    expect(await best(notes, 'compost')).toBe('R/C.md');
  });

  test('filler counts for less than the subject', async () => {
    const notes = { 'R/B.md': 'Something.', 'R/C.md': 'Compost.' };
    expect(await best(notes, 'something on compost')).toBe('R/C.md');
  });

  test('the room that holds the other good matches goes first', async () => {
    const notes = {
      'Car/Cleaning.md': 'Rinse the filter.',
      'Pond/Cleaning.md': 'Rinse the filter.',
      'Pond/Spring.md': 'Bought a filter.',
    };
    expect(await best(notes, 'rinse the filter')).toBe('Pond/Cleaning.md');
  });

  test('a question with too many common words to score keeps its rare one', async () => {
    const common = Array.from({ length: 60 }, (_, i) => `w${i}`).join(' ');
    const notes = Object.fromEntries(Array.from({ length: 400 }, (_, i) => [`R/${i}.md`, common]));
    notes['R/Last.md'] = `${common} compost`;
    expect(await best(notes, `${common} compost`)).toBe('R/Last.md');
  });

  test.each(['|>', '@>', '\\dt', '~w', 'C++', 'C#'])(
    '%s is searched as written',
    async (symbol) => {
      const notes = {
        'R/One.md': 'Type `dt`, `w` or `C`.',
        'R/Two.md': `Type \`${symbol}\`, not dt.`,
      };
      expect(await best(notes, `what is ${symbol} for?`)).toBe('R/Two.md');
    },
  );

  test('a symbol is found beside emphasis and a question mark', async () => {
    const notes = { 'R/One.md': 'Type **<@**.', 'R/Two.md': 'Type **@>**.' };
    expect(await best(notes, 'What is @>?')).toBe('R/Two.md');
  });
});

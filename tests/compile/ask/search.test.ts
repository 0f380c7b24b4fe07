import { indexNotes, queryOf } from '../../../src/compile/ask/search';
import { parseNote } from '../../../src/notes/parse';

/** Ties go to the earlier note, so each test expects a later one. */
async function best(notes, question) {
  const entries = Object.keys(notes).map((path) => ({
    note: parseNote(path, notes[path], { room: path.slice(0, path.lastIndexOf('/')) }),
    wiki: '',
  }));
  const search = await indexNotes(entries, { breathe: async () => {} });
  return search(queryOf([question]), 1)[0].path;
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

  test('the very word goes before its synonym', async () => {
    const notes = { 'R/B.md': 'Vacation.', 'R/C.md': 'Holiday.' };
    expect(await best(notes, 'holiday')).toBe('R/C.md');
  });
});

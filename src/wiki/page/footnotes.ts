import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { pageWords } from '../../messages/en/page';
import { kindOf } from '../../sources/kinds';
import type { Note, Passage, Source } from '../../sources/note';
import { hash } from '../../util/hash';
import { matchesOf } from '../../util/strings';

/** A page's footnote definitions by id. */
export type Footnotes = Map<string, string>;

const HEADING_HASH_LENGTH = 4;

/** Made of the note's key and the passage's place, so it is the same in every build. */
export function footnoteId(key: string, { passage }: Source): string {
  const headings = placeOf(passage).join('\n');
  return headings ? `${key}-${hash(headings, HEADING_HASH_LENGTH)}` : key;
}

export function footnoteText({ note, passage }: Source): string {
  // Outer headings often hold a date or a number that the passage itself does not repeat.
  const label = plainLine([note.title, ...placeOf(passage)].join(' › '));
  return (
    wikilink(note.path, { heading: anchorOf({ note, passage }), label }) + dateAfter(label, note)
  );
}

function placeOf({ headings, page }: Passage): string[] {
  return page === undefined ? headings : [...headings, pageWords.pdfPage(page)];
}

/** What follows the `#` in a link. Obsidian can go to a PDF's page, and to a note's heading. */
function anchorOf({ note, passage: { headings, page } }: Source): string | undefined {
  if (page !== undefined) return `page=${page}`;
  const picture = headings.indexOf(pageWords.fromPicture);
  const own = picture < 0 ? headings : headings.slice(0, picture);
  return kindOf(note.path) === 'markdown' ? own.at(-1) : undefined;
}

/** The note's date in brackets, unless the label shows it already. */
export function dateAfter(label: string, { date }: Note): string {
  return date && !label.includes(date) ? ` (${plainLine(date)})` : '';
}

/** Whether a definition has the shape that we give it, and so holds no words of the user's. */
export function isPlainFootnote(text: string): boolean {
  return (
    text === pageWords.removedSource ||
    /^\[.*(?:\]\]|\.\w+(?:#[^ ]*)?\))(?: \([^()]*\d[^()]*\))?$/.test(text)
  );
}

/** Takes the definitions of `ids` out of a body. The user's own footnotes stay in it. */
export function takeFootnotes(body: string, ids: string[]): { body: string; footnotes: Footnotes } {
  const ours = new Set(ids);
  const footnotes: Footnotes = new Map();
  const rest = body.replace(/^\[\^([^\]\s]+)\]: ?(.*)\n?/gm, (line, id: string, text: string) => {
    if (!ours.delete(id)) return line;
    footnotes.set(id, text);
    return '';
  });
  return { body: rest, footnotes };
}

/** The definitions that something refers to, in the order of first use, and any that the user wrote in. */
export function footnotesInUse(body: string, footnotes: Footnotes): Footnotes {
  const kept: Footnotes = new Map();
  for (const [, id = ''] of matchesOf(/\[\^([^[\]\s]+)\]/g, body)) {
    const text = footnotes.get(id);
    if (text !== undefined) kept.set(id, text);
  }
  for (const [id, text] of footnotes)
    if (!kept.has(id) && !isPlainFootnote(text)) kept.set(id, text);
  return kept;
}

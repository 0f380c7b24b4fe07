import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { pageWords } from '../../messages/en/page';
import type { Note, Source } from '../../sources/note';
import { hash } from '../../util/hash';
import { matchesOf } from '../../util/strings';

/** A page's footnote definitions by id. */
export type Footnotes = Map<string, string>;

const HEADING_HASH_LENGTH = 4;

/** Made of the note's key and the headings, so it is the same in every build. */
export function footnoteId(key: string, { passage }: Source): string {
  const headings = passage.headings.join('\n');
  return headings ? `${key}-${hash(headings, HEADING_HASH_LENGTH)}` : key;
}

export function footnoteText({ note, passage }: Source): string {
  const heading = passage.headings.at(-1);
  // Outer headings often hold a date or a number that the passage itself does not repeat.
  const label = plainLine([note.title, ...passage.headings].join(' › '));
  return wikilink(note.path, { heading, label }) + dateAfter(label, note);
}

/** The note's date in brackets, unless the label shows it already. */
export function dateAfter(label: string, { date }: Note): string {
  return date && !label.includes(date) ? ` (${plainLine(date)})` : '';
}

/** Whether a definition has the shape that we give it, and so holds no words of the user's. */
export function isPlainFootnote(text: string): boolean {
  return (
    text === pageWords.removedSource ||
    /^\[.*(?:\]\]|\.md[^ ]*\))(?: \([^()]*\d[^()]*\))?$/.test(text)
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

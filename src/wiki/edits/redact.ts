import { sanitize } from '../../markdown/sanitize';
import type { Note } from '../../sources/note';
import { termsOf } from '../../text/terms';
import { ENTRY } from '../compose/listings';
import { marksIn } from '../page/footnotes';
import { MARKS } from '../page/normal-form';
import type { Page } from '../page/page';
import {
  BARE_LINK,
  blankOut,
  hashesIn,
  isCode,
  joinPieces,
  type Piece,
  splitPieces,
} from '../page/pieces';
import { hasOwnWords, matchPieces } from '../page/section';
import { fingerprintHash, fingerprintKeys } from '../page/state';

/** A changed piece is still the note's while this share of its words are. */
const STILL_THE_NOTES = 0.5;
const MUCH_ALIKE = 0.75;
const DISTINCTIVE_LENGTH = 20;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/**
 * Where the user changed text that came from an opted-out note, takes the note's words out of it
 * and leaves theirs. What they only added beside it is not touched.
 */
export function redactEdits(page: Page, key: string, note: Note): void {
  const terms = new Set(termsOfNote(note));
  const lines = new Set(
    wholeText(note)
      .split('\n')
      .map((line) => line.trim()),
  );
  for (const section of page.sections) {
    const standing = matchPieces(section);
    const pieces = standing.map(({ piece, fingerprint, replaces }): Piece => {
      const citesIt = !fingerprint && marksIn(piece.text).some((id) => id.startsWith(key));
      if (!citesIt && !replaces.flatMap(fingerprintKeys).includes(key)) return piece;
      return {
        ...piece,
        text: isCode(piece) ? withoutLines(piece.text, lines) : withoutTerms(piece.text, terms),
      };
    });
    if (pieces.some((piece, i) => piece.text !== standing[i]?.piece.text))
      section.text = joinPieces(pieces);
  }
}

/**
 * An entry that the user reworded, or that a merge garbled, is not made again. It loses the terms
 * that `termsLeaving` gives for its page.
 */
export function redactEntries(
  listing: Page,
  termsLeaving: (target: string) => ReadonlySet<string>,
): void {
  for (const section of listing.sections.filter(hasOwnWords)) {
    const ours = new Set(section.fingerprints.map(fingerprintHash));
    section.text = section.text.replace(
      ENTRY,
      (entry, link: string, target: string, words: string) =>
        hashesIn(entry).every((hash) => ours.has(hash))
          ? entry
          : link + blankTerms(words, termsLeaving(target)),
    );
  }
}

/**
 * Returns a search for the text of these notes among what no fingerprint claims. It takes exact
 * copies off a page, and tells whether something much like a passage is left.
 */
export function leftoverSearch(notes: Note[]): (page: Page) => boolean {
  const passages = notes.flatMap((note) => note.passages);
  const pieces = passages.flatMap(({ text }) => splitPieces(sanitize(text)));
  const copies = new Set(pieces.filter(isDistinctive).map((piece) => piece.hash));
  const vocabularies = passages.map(({ text }) => new Set(termsOf(text)));
  const isAlike = (piece: Piece) => {
    const terms = isDistinctive(piece) ? termsOf(piece.text.replace(MARKS, '')) : [];
    const enough = Math.max(1, terms.length * MUCH_ALIKE);
    return vocabularies.some((known) => terms.filter((term) => known.has(term)).length >= enough);
  };
  return (page) => {
    let isAnyLeft = false;
    for (const section of page.sections.filter(hasOwnWords)) {
      const rest = matchPieces(section).map(({ piece, fingerprint }) => {
        if (!fingerprint && copies.has(piece.hash)) return blankOut(piece);
        isAnyLeft ||= !fingerprint && isAlike(piece);
        return piece;
      });
      if (rest.some((piece) => !piece.text)) section.text = joinPieces(rest);
    }
    return isAnyLeft;
  };
}

export function termsOfNote(note: Note): string[] {
  return termsOf(wholeText(note));
}

function wholeText({ title, passages }: Note): string {
  return [title, ...passages.map((passage) => passage.text)].join('\n');
}

/** Anyone might write a shorter one, or a bare link, by themselves. */
function isDistinctive({ text, hash }: Piece): boolean {
  return text.length >= DISTINCTIVE_LENGTH && hash !== BARE_LINK;
}

function withoutLines(code: string, known: Set<string>): string {
  const lines = code.split('\n');
  const own = lines.slice(1, -1).filter((line) => !known.has(line.replace(/^[ >]*/, '').trim()));
  return own.length > 0 ? [lines[0], ...own, lines.at(-1)].join('\n') : '';
}

function withoutTerms(text: string, known: Set<string>): string {
  const bare = text.replace(MARKS, '');
  const terms = termsOf(bare);
  const shared = terms.filter((term) => known.has(term)).length;
  if (shared < terms.length * STILL_THE_NOTES) return text;
  return shared === terms.length ? '' : blankTerms(bare, known);
}

/** The text with dots for the words that have one of these terms. */
export function blankTerms(text: string, known: ReadonlySet<string>): string {
  if (!termsOf(text).some((term) => known.has(term))) return text;
  const blanked = text.replace(WORD, (word) =>
    termsOf(word).some((term) => known.has(term)) ? '…' : word,
  );
  // The small words between two that went are the note's as well.
  const parts = blanked.split('…');
  return parts
    .filter((part, i) => i === 0 || i === parts.length - 1 || termsOf(part).length > 0)
    .join('…');
}

import type { Note } from '../../sources/note';
import { termsOf } from '../../text/terms';
import type { Page } from '../page/page';
import { joinPieces, type Piece } from '../page/pieces';
import { matchPieces } from '../page/section';
import { fingerprintKeys } from '../page/state';

/** A changed piece is still the note's while this share of its words are. */
const STILL_THE_NOTES = 0.5;
const WORD = /[\p{L}\p{N}\p{M}]+/gu;

/**
 * Where the user changed text that came from an opted-out note, takes the note's words out of it
 * and leaves theirs. What they only added beside it is not touched.
 */
export function redactEdits(page: Page, key: string, note: Note): void {
  const text = [note.title, ...note.passages.map((passage) => passage.text)].join('\n');
  const terms = new Set(termsOf(text));
  const lines = new Set(text.split('\n').map((line) => line.trim()));
  for (const section of page.sections) {
    const standing = matchPieces(section);
    const pieces = standing.map(({ piece, replaces }): Piece => {
      if (!replaces.some((fingerprint) => fingerprintKeys(fingerprint).includes(key))) return piece;
      const isCode = piece.whole && piece.text.includes('\n');
      return {
        ...piece,
        text: isCode ? withoutLines(piece.text, lines) : withoutTerms(piece.text, terms),
      };
    });
    if (pieces.some((piece, i) => piece.text !== standing[i]?.piece.text))
      section.text = joinPieces(pieces);
  }
}

function withoutLines(code: string, known: Set<string>): string {
  const lines = code.split('\n');
  const own = lines.slice(1, -1).filter((line) => !known.has(line.replace(/^[ >]*/, '').trim()));
  return own.length > 0 ? [lines[0], ...own, lines.at(-1)].join('\n') : '';
}

function withoutTerms(text: string, known: Set<string>): string {
  const bare = text.replace(/\[\^[^[\]\s]+\]/g, '');
  const terms = termsOf(bare);
  const shared = terms.filter((term) => known.has(term)).length;
  if (shared < terms.length * STILL_THE_NOTES) return text;
  if (shared === terms.length) return '';
  const blanked = bare.replace(WORD, (word) =>
    termsOf(word).some((term) => known.has(term)) ? '…' : word,
  );
  // The small words between two that went are the note's as well.
  const parts = blanked.split('…');
  return parts
    .filter((part, i) => i === 0 || i === parts.length - 1 || termsOf(part).length > 0)
    .join('…');
}

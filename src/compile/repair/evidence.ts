import { mapLinks } from '../../markdown/links';
import { plainLine, sanitize } from '../../markdown/sanitize';
import { inAllLanguages } from '../../messages/message';
import type { Note, Passage } from '../../sources/note';
import { termsOf } from '../../text/terms';
import { append, distinct } from '../../util/lists';
import { once } from '../../util/once';
import { termsOfNote } from '../../wiki/edits/redact';
import { dateAfter } from '../../wiki/page/footnotes';
import { hashPiece, MARKS } from '../../wiki/page/normal-form';
import { hashesIn, type Piece } from '../../wiki/page/pieces';
import { noteKeyOf } from '../../wiki/page/state';

/** A piece is about a note if the note has this share of its words. */
const LIKE_THE_NOTE = 0.5;

/** A passage in which a piece stands word for word. A title or a heading stands in none. */
export interface Origin {
  key: string;
  passage?: Passage;
}

/** The hashes that a passage's pieces have on a page. */
export const pieceHashesOf = once((passage: Passage) => hashesIn(sanitize(passage.text)));

const termsIn = once((note: Note) => new Set(termsOfNote(note)));

/** What a page's notes can prove about its text. */
export class RepairEvidence {
  private readonly origins = new Map<string, Origin[]>();

  constructor(
    /** The notes that can be read, by key. */
    readonly notes: ReadonlyMap<string, Note>,
    /** Whether a link's target is one of our pages. */
    readonly isPage: (target: string) => boolean,
  ) {
    for (const title of inAllLanguages('callout-verbatim'))
      append(this.origins, hashPiece(`[!quote]- ${title}`), { key: '' });
    for (const [key, note] of notes) {
      for (const passage of note.passages)
        for (const hash of pieceHashesOf(passage)) append(this.origins, hash, { key, passage });
      for (const hash of new Set(textsAround(note).map(hashPiece)))
        append(this.origins, hash, { key });
    }
  }

  /** The piece's hash without the links that we added to other pages, and their labels. */
  unlinked({ text, hash }: Piece): { hash: string; labels: string[] } {
    const labels: string[] = [];
    const plain = mapLinks(text, ({ target, label }) =>
      label && this.isPage(target) && labels.push(label) ? label : undefined,
    );
    return { hash: labels.length > 0 ? hashPiece(plain) : hash, labels };
  }

  /** Where the notes have this piece word for word. If they do, it holds nothing of the user's. */
  originsOf(piece: Piece): Origin[] {
    return this.origins.get(this.unlinked(piece).hash) ?? [];
  }

  hasPiece(key: string, hash: string): boolean {
    return this.origins.get(hash)?.some((origin) => origin.key === key) ?? false;
  }

  /** A note that cannot be read may have said anything. */
  mayBeFrom(key: string, piece: Piece): boolean {
    const note = this.notes.get(key);
    const terms = termsOf(piece.text.replace(MARKS, ''));
    return (
      !note ||
      terms.filter((term) => termsIn(note).has(term)).length >= terms.length * LIKE_THE_NOTE
    );
  }
}

/** What code puts around a note's passages. */
function textsAround(note: Note): string[] {
  const title = plainLine(note.title);
  const headings = [
    title,
    ...note.passages.flatMap((p) => (p.kind === 'heading' ? [...p.headings, p.text] : p.headings)),
  ];
  const origins = inAllLanguages('copied-from', { link: '[[]]' });
  return [
    `— ${title}`,
    '— [[]]',
    ...origins.map((origin) => origin + dateAfter(title, note)),
    ...distinct(headings).map((heading) => `## ${sanitize(heading)}`),
  ];
}

/** Whether the passage behind a reference is still in its note. */
export function isInNotes(ref: string, notes: ReadonlyMap<string, Note>): boolean {
  return notes.get(noteKeyOf(ref))?.passages.some(({ hash }) => ref.endsWith(hash)) ?? false;
}

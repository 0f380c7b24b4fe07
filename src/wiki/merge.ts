import { diffIndices } from 'node-diff3';
import { append } from '../notes/lists';
import { hollow, joinPieces, type Piece, splitPieces } from './pieces';
import { isEdited, type Section } from './section';
import { markHash, markKeys } from './state';

export const COLLISION = '[!warning] Updated from the notes';
const ADVICE = 'Delete this callout once you have compared them.';
const NEW_TEXT_FOLLOWS = `> ${COLLISION}\n> You edited this part, and it was rewritten since. Your version is above and the new one follows. ${ADVICE}`;
const NO_NEW_TEXT = `> ${COLLISION}\n> You edited the text above, and the notes no longer say what it was based on. ${ADVICE}`;

/**
 * Carries the hand edits in `old` over to its replacement: a three-way merge whose base is known
 * only by its hashes. Where both sides changed a piece, the user's stays, and a callout parts it
 * from the new one. The callout then counts as the user's text, so it stays until they delete it.
 *
 * `moved` says that text missing from `fresh` went to another page, and so is not outdated.
 */
export function mergeSection(
  old: Section,
  fresh: Section,
  mentions: string[],
  moved = false,
): Section {
  if (!isEdited(old, mentions)) return fresh;
  const theirs = splitPieces(fresh.text);
  const base = old.marks.map(markHash);
  const mine = setSurplusApart(splitPieces(old.text, mentions), base, theirs);
  const inBase = new Set(base);
  const places = placesIn(theirs, base);
  const standing = new Set(theirs.map((piece) => piece.hash));
  const sharesNotes = (marks: string[]) => {
    const keys = new Set(marks.flatMap(markKeys));
    return (mark: string) => markKeys(mark).some((key) => keys.has(key));
  };

  const inserted = new Map<number, Piece[]>();
  const overruled = new Set<number | undefined>();
  const hunks = diffIndices(
    base,
    mine.map((piece) => piece.hash),
  );
  for (const { buffer1: removed, buffer2: added } of hunks) {
    const [start, end] = [removed[0], removed[0] + removed[1]];
    const own = places.slice(start, end);
    for (const place of own) overruled.add(place);
    // Our own text that the user only moved is not theirs to keep once it is outdated.
    const words = mine
      .slice(added[0], added[0] + added[1])
      .map((piece) =>
        inBase.has(piece.hash) && !standing.has(piece.hash) ? hollow(piece) : piece,
      );

    const contested = old.marks.slice(start, end).filter((_, i) => own[i] === undefined);
    const rivals = sharesNotes(contested);
    const rival = fresh.marks.findIndex((mark) => rivals(mark) && !inBase.has(markHash(mark)));
    const before = places[start - 1];
    const kin = fresh.marks.findLastIndex(
      sharesNotes(old.marks.slice(Math.max(0, start - 1), start)),
    );
    const at =
      rival >= 0
        ? rival
        : (own.find((place) => place !== undefined) ??
          (start === 0 ? 0 : before === undefined ? undefined : before + 1) ??
          places[end] ??
          (kin >= 0 && end < base.length ? kin + 1 : theirs.length));

    const outdated =
      !moved && words.some((word) => word.text) && contested.flatMap(markKeys).length > 0;
    const marked = words.some((word) => word.text.startsWith(COLLISION));
    const callout = rival >= 0 ? NEW_TEXT_FOLLOWS : outdated ? NO_NEW_TEXT : '';
    // What followed the user's words decides how the next piece is parted from them.
    const following = mine[added[0] + added[1]];
    const run = [
      ...words.map((word, i) => (i === 0 && added[0] === 0 ? apart(word) : word)),
      ...(callout && !marked
        ? splitPieces(`\n\n${callout}`).concat(gap('\n\n'))
        : gap(words.length === 0 ? '' : (following?.breaks ?? '\n\n'))),
    ];
    inserted.set(at, [...(inserted.get(at) ?? []), ...run]);
  }

  const merged = [...theirs, undefined].flatMap((piece, i) => [
    ...(inserted.get(i) ?? []),
    ...(piece ? [overruled.has(i) ? hollow(piece) : piece] : []),
  ]);
  return { ...fresh, text: joinPieces(merged) };
}

/**
 * Pieces that differ only in their links hash alike. Where there are more of them than we wrote,
 * those that the new text lacks are the user's, and get a hash that matches nothing.
 */
function setSurplusApart(mine: Piece[], base: string[], theirs: Piece[]): Piece[] {
  const surplus = new Map<string, number>();
  for (const { hash } of mine) surplus.set(hash, (surplus.get(hash) ?? 0) + 1);
  for (const hash of base) surplus.set(hash, (surplus.get(hash) ?? 0) - 1);
  const ours = new Set(theirs.map((piece) => piece.text));
  return mine
    .toReversed()
    .map((piece) => {
      const extra = surplus.get(piece.hash) ?? 0;
      if (extra <= 0 || ours.has(piece.text)) return piece;
      surplus.set(piece.hash, extra - 1);
      return { ...piece, hash: '' };
    })
    .reverse();
}

/** Where each piece of the base stands in the new text. Equal pieces pair up in order. */
function placesIn(pieces: Piece[], base: string[]): (number | undefined)[] {
  const places = new Map<string, number[]>();
  for (let i = pieces.length - 1; i >= 0; i--) {
    const hash = pieces[i]?.hash ?? '';
    append(places, hash, i);
  }
  return base.map((hash) => places.get(hash)?.pop());
}

function apart(piece: Piece): Piece {
  return { ...piece, breaks: '\n\n' };
}

function gap(breaks: string): Piece[] {
  return breaks ? [{ breaks, prefix: '', text: '', from: 0, hash: '' }] : [];
}

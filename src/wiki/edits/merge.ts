import { diffIndices } from 'node-diff3';
import { findLinks } from '../../markdown/links';
import { type Language, patternOf, sayIn } from '../../messages/message';
import { append, countsOf } from '../../util/lists';
import { formerHashes } from '../page/format-1';
import { hashPiece } from '../page/normal-form';
import { blankOut, joinPieces, type Piece, splitPieces } from '../page/pieces';
import { isEdited, type Section } from '../page/section';
import { fingerprintHash, fingerprintKeys, withHash } from '../page/state';

export const COLLISION = new RegExp(`> \\[!warning\\] ${patternOf('callout-collision')}`);

/** One hand edit: the base's pieces from `start` to `end` gave way to `words`. */
interface HandEdit {
  start: number;
  end: number;
  words: Piece[];
  /** The piece that the user left after them. */
  following?: Piece;
}

/**
 * Carries the hand edits in `edited` over to its replacement: a three-way merge whose base is known
 * only by its hashes. Where both sides changed a piece, the user's stays, and a callout parts it
 * from the new one. The callout then counts as the user's text, so it stays until they delete it.
 *
 * `isDerived` says that code alone writes this section. An edit of text that has left it is then not
 * called outdated, and a formatter's changes stay while it reads the same.
 */
export function mergeSection(
  edited: Section,
  fresh: Section,
  language: Language | undefined,
  isDerived = false,
): Section {
  const merged = isEdited(edited) ? withEdits(edited, fresh, language, isDerived) : fresh;
  // Otherwise every build would undo what a formatter did to a listing.
  const isSame =
    isDerived &&
    edited.covers.join() === fresh.covers.join() &&
    readsAlike(edited.text, merged.text);
  return isSame ? { ...merged, text: edited.text } : merged;
}

function readsAlike(a: string, b: string): boolean {
  const form = (text: string) => {
    const links = findLinks(text).map(
      ({ target, subpath, label = '' }) => target + subpath + label,
    );
    return [...splitPieces(text).map((piece) => piece.hash), ...links].join();
  };
  return a === b || form(a) === form(b);
}

function withEdits(
  edited: Section,
  fresh: Section,
  language: Language | undefined,
  isDerived: boolean,
): Section {
  const freshPieces = splitPieces(fresh.text);
  const old = withTodaysHashes(withoutTitleLinks(edited, freshPieces), freshPieces);
  const base = old.fingerprints.map(fingerprintHash);
  const places = placesIn(freshPieces, base);
  const inBase = new Set(base);
  const novel = [...fresh.fingerprints.entries()].filter(
    ([, fingerprint]) => !inBase.has(fingerprintHash(fingerprint)),
  );
  const kept = freshPieces.map((piece) => [piece]);
  const inserted = new Map<number, Piece[][]>();

  for (const { start, end, words, following } of editsOf(old, freshPieces)) {
    const own = places.slice(start, end).filter((place) => place !== undefined);
    const contested = old.fingerprints
      .slice(start, end)
      .filter((_, i) => places[start + i] === undefined);
    const reworded = old.fingerprints.slice(0, start).filter((_, i) => places[i] === undefined);
    const rival = rivalOf(contested, reworded, novel);
    const at = rival >= 0 ? rival : (own[0] ?? placeBetween(start, end, places, old, fresh));

    const hasWords = words.some((word) => word.text);
    for (const place of own) {
      kept[place] = hasWords && rival < 0 ? [] : (kept[place] ?? []).map(blankOut);
    }
    const outdated = !isDerived && hasWords && contested.flatMap(fingerprintKeys).length > 0;
    const marked = words.some((word) => COLLISION.test(`> ${word.text}`));
    const rivalry = hasWords ? 'callout-new-text' : 'callout-text-is-back';
    const warning = marked ? '' : rival >= 0 ? rivalry : outdated ? 'callout-edit-outdated' : '';
    if (warning) {
      const [title, text] = [sayIn(language, 'callout-collision'), sayIn(language, warning)];
      append(inserted, at, [
        ...words,
        ...splitPieces(`\n\n> [!warning] ${title}\n> ${text}`),
        BLANK,
      ]);
    } else if (hasWords) {
      // The user decided how their words are parted from the next piece.
      const next = places[end];
      const adjoins =
        next !== undefined && next === at + own.length && following?.hash === base[end];
      if (adjoins && following)
        kept[next] = [{ ...following, text: freshPieces[next]?.text ?? '' }];
      const gap = following ? blankOut(following) : BLANK;
      append(inserted, at, adjoins ? words : [...words, gap]);
    }
  }
  const merged = [...kept, []].flatMap((own, i) => [...(inserted.get(i) ?? []).flat(), ...own]);
  const text = joinPieces(merged);
  const mentions = old.mentions?.filter(
    (label) => !fresh.text.includes(`|${label}]]`) && text.includes(`|${label}]]`),
  );
  return { ...fresh, text, mentions: mentions?.length ? mentions : undefined };
}

const BLANK: Piece = { breaks: '\n\n', prefix: '', text: '', from: 0, hash: '', whole: false };

/** The new text has no links to other pages yet, so the base is compared with it without them. */
function withoutTitleLinks(section: Section, freshPieces: Piece[]): Section {
  const { mentions = [] } = section;
  const unlinked = new Map<string, Piece>();
  for (const piece of freshPieces) {
    const own = mentions.filter((label) => piece.text.includes(label));
    for (const labels of [own, ...own.map((label) => [label])]) {
      const linked = labels.reduce((text, label) => text.replace(label, '[[]]'), piece.text);
      if (linked !== piece.text) unlinked.set(hashPiece(linked), piece);
    }
  }
  if (unlinked.size === 0) return section;
  const pieces = splitPieces(section.text).map((piece) => ({
    ...piece,
    text: unlinked.get(piece.hash)?.text ?? piece.text,
  }));
  const fingerprints = section.fingerprints.map((fingerprint) =>
    withHash(fingerprint, unlinked.get(fingerprintHash(fingerprint))?.hash),
  );
  return { ...section, text: joinPieces(pieces), fingerprints };
}

/** What the user changed on a page of the first release is known only by that release's hash. */
function withTodaysHashes(section: Section, freshPieces: Piece[]): Section {
  const known = new Set(
    splitPieces(section.text)
      .concat(freshPieces)
      .map((piece) => piece.hash),
  );
  const now = new Map(
    formerHashes(freshPieces).flatMap((all, i) => all.map((was) => [was, freshPieces[i]?.hash])),
  );
  const fingerprints = section.fingerprints.map((fingerprint) => {
    const hash = fingerprintHash(fingerprint);
    return known.has(hash) ? fingerprint : withHash(fingerprint, now.get(hash));
  });
  return { ...section, fingerprints };
}

function editsOf(old: Section, freshPieces: Piece[]): HandEdit[] {
  const base = old.fingerprints.map(fingerprintHash);
  const editedPieces = markUserCopies(splitPieces(old.text), base, freshPieces);
  const outdated = new Set(base);
  for (const { hash } of freshPieces) outdated.delete(hash);
  const inBase = new Set(base);
  const novel = new Set(freshPieces.flatMap(({ hash }) => (inBase.has(hash) ? [] : hash)));
  const texts = new Set(freshPieces.map((piece) => piece.text));
  const hashes = editedPieces.map((piece) => piece.hash);
  // Another device may have written the same, and a merge have kept its text without its state.
  const isFresh = (piece: Piece) =>
    novel.has(piece.hash) && (texts.has(piece.text) || findLinks(piece.text).length === 0);
  const edits = diffIndices(base, hashes).filter(
    ({ buffer2: [from, added] }) =>
      added === 0 || !editedPieces.slice(from, from + added).every(isFresh),
  );
  return edits.map(({ buffer1: [start, removed], buffer2: [from, added] }) => ({
    start,
    end: start + removed,
    words: editedPieces.slice(from, from + added).map((piece, i) => {
      // Our own text that the user only moved is not theirs to keep once it is outdated.
      if (outdated.has(piece.hash) || isFresh(piece)) return blankOut(piece);
      return from + i === 0 ? { ...piece, breaks: BLANK.breaks } : piece;
    }),
    following: editedPieces[from + added],
  }));
}

/**
 * The place of the new piece that competes with an edit of the `contested` fingerprints, or -1. A note's
 * nth reworded piece most likely became its nth new one, so those `reworded` before it are counted.
 */
function rivalOf(contested: string[], reworded: string[], novel: [number, string][]): number {
  const isRival = sharesNoteWith(contested);
  const rivals = novel.flatMap(([place, fingerprint]) => (isRival(fingerprint) ? place : []));
  return rivals[reworded.filter(isRival).length] ?? rivals.at(-1) ?? -1;
}

/** Where words go that stood between two pieces: by either of them, or else by their note's text. */
function placeBetween(
  start: number,
  end: number,
  places: (number | undefined)[],
  old: Section,
  fresh: Section,
): number {
  if (start === 0) return 0;
  if (end === places.length) return fresh.fingerprints.length;
  const [before, after] = [places[start - 1], places[end]];
  if (before !== undefined) return before + 1;
  if (after !== undefined) return after;
  const related = fresh.fingerprints.findLastIndex(
    sharesNoteWith(old.fingerprints.slice(start - 1, start)),
  );
  return related >= 0 ? related + 1 : fresh.fingerprints.length;
}

function sharesNoteWith(fingerprints: string[]): (fingerprint: string) => boolean {
  const keys = new Set(fingerprints.flatMap(fingerprintKeys));
  return (fingerprint) => fingerprintKeys(fingerprint).some((key) => keys.has(key));
}

/**
 * Pieces that differ only in their links hash alike. Where there are more of them than we wrote,
 * those that the new text lacks are the user's, and get a hash that matches nothing. But nobody
 * types our very words around several links: that is another device's version, left by a merge.
 */
function markUserCopies(editedPieces: Piece[], base: string[], freshPieces: Piece[]): Piece[] {
  const surplus = countsOf(editedPieces.map((piece) => piece.hash));
  for (const hash of base) surplus.set(hash, (surplus.get(hash) ?? 0) - 1);
  const freshTexts = new Set(freshPieces.map((piece) => piece.text));
  return editedPieces
    .toReversed()
    .map((piece) => {
      const extra = surplus.get(piece.hash) ?? 0;
      if (extra <= 0 || freshTexts.has(piece.text)) return piece;
      surplus.set(piece.hash, extra - 1);
      const isVersion = base.includes(piece.hash) && findLinks(piece.text).length > 1;
      return { ...(isVersion ? blankOut(piece) : piece), hash: '' };
    })
    .reverse();
}

/** Where each piece of the base stands in the new text. Equal pieces pair up in order. */
function placesIn(pieces: Piece[], base: string[]): (number | undefined)[] {
  const places = new Map<string, number[]>();
  for (const [i, { hash }] of [...pieces.entries()].reverse()) append(places, hash, i);
  return base.map((hash) => places.get(hash)?.pop());
}

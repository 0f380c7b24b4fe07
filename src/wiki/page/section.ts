import { diffIndices } from 'node-diff3';
import { flatMap, groupBy } from '../../util/lists';
import { memoized } from '../../util/once';
import type { Span } from '../render/draft';
import { BARE_LINK, blankOut, joinPieces, type Piece, splitPieces } from './pieces';
import { fingerprintHash, fingerprintKeys, noteKeyOf, type SectionRecord, withHash } from './state';

/** A section as it stands on the page, hand edits included, with the record of how we wrote it. */
export interface Section extends SectionRecord {
  text: string;
}

/** Makes a section of generated text. The spans name notes by their keys. */
export function createSection(spans: Span[], record: Partial<SectionRecord> = {}): Section {
  const text = spans
    .map((span) => span.text)
    .join('')
    .trimEnd();
  let next = 0;
  let start = 0;
  const fingerprints = splitPieces(text).map((piece) => {
    const keys = new Set<string>();
    const end = piece.from + piece.text.length;
    for (let span = spans[next]; span && start < end; span = spans[++next]) {
      if (start + span.text.length > piece.from) for (const key of span.notes) keys.add(key);
      if (start + span.text.length > end) break;
      start += span.text.length;
    }
    return [...keys].join('') + piece.hash;
  });
  return { heading: '', covers: [], alsoUses: [], ...record, fingerprints, text };
}

/** A section whose text comes from no note. */
export function plainSection(text: string, record: Partial<SectionRecord> = {}): Section {
  return createSection([{ text, notes: [] }], record);
}

/** A section in which no text is ours. */
export function userSection(text = ''): Section {
  return { ...plainSection('', { role: 'user' }), text };
}

/** A page's sections are compared, and then some are reworded. */
const piecesOf = memoized({ count: 20, length: 20_000 }, (text): readonly Piece[] =>
  splitPieces(text),
);

export function isEdited(section: Section): boolean {
  const pieces = piecesOf(section.text);
  return (
    pieces.length !== section.fingerprints.length ||
    pieces.some((piece, i) => piece.hash !== fingerprintHash(section.fingerprints[i] ?? ''))
  );
}

/** Whether the section holds any text that we did not write. */
export function hasOwnWords(section: Section): boolean {
  const written = new Set(section.fingerprints.map(fingerprintHash));
  return splitPieces(section.text).some((piece) => !written.has(piece.hash));
}

/** The keys of the notes that a section, or several, have text from. */
export function keysIn(sections: SectionRecord | SectionRecord[]): Set<string> {
  const keys = new Set<string>();
  for (const { covers, alsoUses, fingerprints } of [sections].flat()) {
    for (const ref of [...covers, ...alsoUses]) keys.add(noteKeyOf(ref));
    for (const key of flatMap(fingerprints, fingerprintKeys)) keys.add(key);
  }
  return keys;
}

/** Whether the section has text from any of the notes with these keys. */
export function drawsOn(section: SectionRecord, keys: Set<string>): boolean {
  return [...keysIn(section)].some((key) => keys.has(key));
}

/** A piece that stands in a section: ours with its fingerprint, the user's with those it replaces. */
export interface MatchedPiece {
  piece: Piece;
  fingerprint?: string;
  /** The index of that fingerprint. */
  place?: number;
  replaces: string[];
}

export function matchPieces(section: Section, pieces = splitPieces(section.text)): MatchedPiece[] {
  const { fingerprints } = section;
  const replaced = new Map<number, string[]>();
  const gone = new Set<number>();
  const edits = diffIndices(
    fingerprints.map(fingerprintHash),
    pieces.map((piece) => piece.hash),
  );
  for (const { buffer1, buffer2 } of edits) {
    const [[start, removed], [from, added]] = [buffer1, buffer2];
    const replaces = fingerprints.slice(start, start + removed);
    for (let i = 0; i < removed; i++) gone.add(start + i);
    for (let i = 0; i < added; i++) replaced.set(from + i, replaces);
  }
  const kept = [...fingerprints.keys()].filter((i) => !gone.has(i)).reverse();
  return pieces.map((piece, i) => {
    const replaces = replaced.get(i);
    if (replaces) return { piece, replaces };
    const place = kept.pop() ?? 0;
    return { piece, fingerprint: fingerprints[place], place, replaces: [] };
  });
}

/**
 * Removes from `sections` those pieces of `homes` that are going and that the user moved, or
 * copied with their footnote. Any other equal piece is the user's own, like a table's rule.
 */
export function removeMovedPieces(
  sections: Section[],
  homes: Section[],
  goes: (fingerprint: string) => boolean,
): void {
  const going = new Set(
    homes.flatMap((home) => home.fingerprints.filter(goes).map(fingerprintHash)),
  );
  const moved = new Set(going);
  for (const { fingerprint } of homes.flatMap((home) => matchPieces(home)))
    if (fingerprint) moved.delete(fingerprintHash(fingerprint));
  // A bare link's hash does not tell which link it is.
  moved.delete(BARE_LINK);
  for (const section of sections.filter(isEdited)) {
    const pieces = matchPieces(section).map(({ piece, fingerprint }) => {
      const stray = moved.has(piece.hash) || (going.has(piece.hash) && piece.text.includes('[^'));
      return stray && !fingerprint ? blankOut(piece) : piece;
    });
    if (pieces.some((piece) => !piece.text)) section.text = joinPieces(pieces);
  }
}

/**
 * Changes a section's text piece for piece, so that what was ours stays ours. It does nothing if
 * the pieces do not pair up.
 */
export function rewordSection(section: Section, text: string): void {
  if (text === section.text) return;
  const [before, after] = [piecesOf(section.text), piecesOf(text)];
  if (before.length !== after.length) return;
  const changes = groupBy(before.entries(), ([, piece]) => piece.hash);
  section.fingerprints = section.fingerprints.map((fingerprint) => {
    const [at = -1] = changes.get(fingerprintHash(fingerprint))?.shift() ?? [];
    return withHash(fingerprint, after[at]?.hash);
  });
  section.text = text;
}

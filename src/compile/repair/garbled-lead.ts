// A merge by characters splices two devices' leads, and their lines of state, into nonsense. The
// undo history has this device's lead whole, so that one comes back, as if git had kept "ours".

import { type Note, sourcesOf, textOf } from '../../sources/note';
import { contentOf, type Page } from '../../wiki/page/page';
import { hashesIn, joinPieces, type Piece, splitPieces } from '../../wiki/page/pieces';
import { type Section, userSection } from '../../wiki/page/section';
import type { SectionRecord } from '../../wiki/page/state';
import { isInNotes } from './evidence';
import type { LastChange } from './last-build';

const MARK_OR_REMAINS = /\[\^[^[\]\s]*\]?/g;
/** Shorter runs of letters occur in any word. */
const RUN_LENGTH = 3;

/**
 * Puts this device's lead in the place of a garbled one. A sentence with a word that neither the
 * notes nor this device's versions account for may be the user's, and is returned to be judged.
 */
export function restoreLead(
  page: Page,
  { before, after }: LastChange,
  notes: ReadonlyMap<string, Note>,
  isDamaged: boolean,
): Section | undefined {
  const versions = [before, after];
  const [old, own] = versions.map((version) => contentOf(version).find(isLead));
  const recorded = page.origin?.stored.state.sections.find(isLead);
  if (!own || old?.text === own.text) return undefined;
  // Unless the lead's line has changed since this device wrote it, there was no merge.
  if (!isDamaged && recorded && recordKey(recorded) === recordKey(own)) return undefined;

  const end = page.sections.findIndex((section) => section.heading && section.text);
  const top = page.sections.slice(0, Math.max(0, end)).filter(({ heading }) => !heading);
  const pieces = splitPieces(top.map(({ text }) => text).join('\n\n'));
  const { isKnown, isSpliced } = wordTests(before, after, notes);
  const standing = new Set(hashesIn(own.text));
  const remains = pieces.filter(
    ({ text }, i) =>
      isCitedOrScrap(pieces, i) &&
      wordsOutsideMarks(text).every((word) => isKnown(word) || isSpliced(word)),
  );
  if (!isDamaged && remains.every(({ text }) => wordsOutsideMarks(text).every(isKnown)))
    return undefined;

  const seen = new Set(after.state.notes.map(({ key }) => key));
  const isBehind =
    own.alsoUses.some((ref) => !isInNotes(ref, notes)) ||
    [...notes.keys()].some((key) => !seen.has(key));
  const rest = pieces.filter((piece) => !remains.includes(piece) && !standing.has(piece.hash));
  const unknown = userSection(joinPieces(rest));
  page.sections = [
    { ...own, stale: isBehind || own.stale },
    unknown,
    ...page.sections.filter((section) => !top.includes(section)),
  ];
  return unknown;
}

export function isLead({ role, heading }: SectionRecord): boolean {
  return !role && !heading;
}

function recordKey({ alsoUses, fingerprints }: SectionRecord): string {
  return [alsoUses, fingerprints].join();
}

/** Whether a mark follows it in its paragraph, or it is a scrap of a mark or of state. */
function isCitedOrScrap(pieces: Piece[], i: number): boolean {
  const { text = '' } = pieces[i] ?? {};
  if (text.includes('[^') || !/\s/.test(text)) return true;
  return pieces[i + 1]?.breaks === '' && isCitedOrScrap(pieces, i + 1);
}

/**
 * A word is known if the notes or this device's versions have it. It is spliced if half of it is
 * runs of letters from what the two leads were made of: the old lead, this device's, the notes'
 * titles, and the passages that only the other device had seen.
 */
function wordTests(before: Page, after: Page, notes: ReadonlyMap<string, Note>) {
  const versions = [before, after];
  const seen = new Set(after.sections.flatMap(({ covers }) => covers));
  const all = versions.map(({ origin }) => origin?.stored.text);
  const leads = versions.map((version) => contentOf(version).find(isLead)?.text);
  for (const [key, note] of notes) {
    const sources = sourcesOf(note);
    all.push(key, note.title, textOf(sources));
    leads.push(note.title, textOf(sources.filter(({ passage }) => !seen.has(key + passage.hash))));
  }
  const known = new Set(wordsOutsideMarks(all.join('\n')));
  const material = leads.join('\n').toLowerCase();
  return {
    isKnown: (word: string) => known.has(word),
    isSpliced: (word: string) => {
      const length = Math.min(RUN_LENGTH, word.length);
      const shared = new Set<number>();
      for (let from = 0; from + length <= word.length; from++) {
        if (!material.includes(word.slice(from, from + length))) continue;
        for (let i = from; i < from + length; i++) shared.add(i);
      }
      return shared.size * 2 >= word.length;
    },
  };
}

function wordsOutsideMarks(text: string): string[] {
  return (
    text
      .replace(MARK_OR_REMAINS, ' ')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  );
}

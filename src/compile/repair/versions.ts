// A merge can leave two devices' versions of a section. Each is right about the notes that it saw
// last, so the section is put together from both, note by note.

import { diffComm } from 'node-diff3';
import type { Note } from '../../sources/note';
import { append, countsOf, sum } from '../../util/lists';
import type { Page } from '../../wiki/page/page';
import { BARE_LINK, blankOut, joinPieces, type Piece, splitPieces } from '../../wiki/page/pieces';
import { keysIn, type Section } from '../../wiki/page/section';
import { joinRecords, type SectionLine, versionsOf } from '../../wiki/page/section-line';
import {
  fingerprintHash,
  fingerprintKeys,
  noteKeyOf,
  type NoteRecord,
} from '../../wiki/page/state';

/** Makes one section of each group of versions. Returns the sections whose line was altered. */
export function joinVersions(
  page: Page,
  lines: SectionLine[],
  notes: ReadonlyMap<string, Note>,
): Set<Section> {
  const altered = new Set<Section>();
  const records: NoteRecord[] = [];
  for (const versions of versionsOf(lines)) {
    const own = page.sections.filter((s) =>
      versions.some(({ record }) => record.fingerprints === s.fingerprints),
    );
    const whole = versions.find((line) => isUpToDate(line, versions, notes));
    const newest = newestByKey(whole ? [whole] : versions, notes);
    const [first] = own;
    if (!first) continue;
    const section = own.length > 1 ? joined(own, versions, newest) : first;
    const place = own.find(({ text }) => text) ?? first;
    page.sections = page.sections.flatMap((s) =>
      s === place ? section : own.includes(s) ? [] : s,
    );
    if (versions.some(({ isIntact }) => !isIntact)) altered.add(section);
    records.push(
      ...[...newest].flatMap(([key, line]) => line.notes.filter((note) => note.key === key)),
    );
  }
  const seen = new Map(joinRecords(records).map((record) => [record.key, record]));
  page.state.notes = page.state.notes.map((record) => seen.get(record.key) ?? record);
  dropStrays(page, lines);
  return altered;
}

/** Whether a version saw all its notes as they are now, and lacks none that another covers. */
function isUpToDate(
  line: SectionLine,
  all: SectionLine[],
  notes: ReadonlyMap<string, Note>,
): boolean {
  const own = keysIn(line.record);
  return (
    line.notes.every(({ key, hash }) => notes.get(key)?.hash === hash) &&
    all.every(({ record }) =>
      record.covers.map(noteKeyOf).every((key) => own.has(key) || !notes.has(key)),
    )
  );
}

/** For each note, the version that saw it as it is now, or else that has most of its passages. */
function newestByKey(versions: SectionLine[], notes: ReadonlyMap<string, Note>) {
  const keys = keysIn(versions.map(({ record }) => record));
  return new Map(
    [...keys].flatMap((key): [string, SectionLine][] => {
      const note = notes.get(key);
      const refs = new Set(note?.passages.map(({ hash }) => key + hash));
      const fit = (line: SectionLine) => {
        const seen = line.notes.find((record) => record.key === key);
        if (!seen) return -Infinity;
        const own = line.record.covers.filter((ref) => noteKeyOf(ref) === key);
        return seen.hash === note?.hash ? Infinity : sum(own, (ref) => (refs.has(ref) ? 1 : -1));
      };
      return [[key, versions.reduce((best, line) => (fit(line) > fit(best) ? line : best))]];
    }),
  );
}

function joined(
  own: Section[],
  versions: SectionLine[],
  newest: Map<string, SectionLine>,
): Section {
  const lists = versions.map(({ record }) => record.fingerprints);
  const all = lists.reduce((a, b) =>
    diffComm(a, b).flatMap(
      (hunk) => hunk.common ?? [...(hunk.buffer1 ?? []), ...(hunk.buffer2 ?? [])],
    ),
  );
  const counts = new Map(versions.map((line) => [line, countsOf(line.record.fingerprints)]));
  const met = new Map<string, number>();
  const lacking = new Set<string>();
  const stays = all.map((fingerprint) => {
    const count = countsOf([fingerprint], met).get(fingerprint) ?? 0;
    const has = (line?: SectionLine) =>
      (line && (counts.get(line)?.get(fingerprint) ?? 0) >= count) === true;
    const keys = fingerprintKeys(fingerprint);
    if (keys.length === 0) return versions.some(has);
    if (new Set(newest.values()).size === 1) return keys.every((key) => has(newest.get(key)));
    const agreeing = keys.filter((key) => has(newest.get(key)));
    // A statement on several notes that is outdated for one takes the others' content with it.
    if (agreeing.length < keys.length) for (const key of agreeing) lacking.add(key);
    return agreeing.length === keys.length;
  });
  const refs = (field: 'covers' | 'alsoUses') =>
    [...newest].flatMap(([key, { record }]) =>
      record[field].filter((ref) => noteKeyOf(ref) === key),
    );
  const isLacking = (ref: string) => lacking.has(noteKeyOf(ref));
  const mentions = [...new Set(own.flatMap((section) => section.mentions ?? []))];
  return {
    heading: '',
    ...own[0],
    text: inOrder(own, all, stays),
    fingerprints: all.filter((_, i) => stays[i]),
    covers: refs('covers').filter((ref) => !isLacking(ref)),
    alsoUses: [...refs('alsoUses'), ...refs('covers').filter(isLacking)],
    stale: lacking.size > 0 || own.some(({ stale }) => stale) || undefined,
    mentions: mentions.length > 0 ? mentions : undefined,
  };
}

/** The versions' pieces in the order of `all`, each once. The user's stay after what they followed. */
function inOrder(sections: Section[], all: string[], stays: boolean[]): string {
  const places = new Map<string, number[]>();
  const byWorth = [...all.keys()].sort((a, b) => Number(stays[b]) - Number(stays[a]));
  for (const i of byWorth) append(places, fingerprintHash(all[i] ?? ''), i);
  const lastPlace = new Map<string, number>();
  const slots = all.map((): Piece[] => []);
  const top: Piece[] = [];
  let slot = top;
  for (const piece of sections.flatMap(({ text }) => splitPieces(`\n\n${text}`))) {
    const own = places.get(piece.hash);
    const place = own?.shift();
    if (place !== undefined) lastPlace.set(piece.hash, place);
    if (own) slot = slots[lastPlace.get(piece.hash) ?? 0] ?? top;
    if (place !== undefined) slot.unshift(stays[place] ? piece : blankOut(piece));
    else if (!own && !slot.some(({ text }) => text === piece.text)) slot.push(piece);
  }
  return joinPieces([...top, ...slots.flat()]);
}

/** Where sections ran into each other, a piece that we wrote may also stand in another. */
function dropStrays(page: Page, lines: SectionLine[]): void {
  const cited = (fingerprints: string[]) =>
    fingerprints.filter((each) => fingerprintKeys(each).length > 0).map(fingerprintHash);
  const outdated = new Set(lines.flatMap(({ record }) => cited(record.fingerprints)));
  const standing = new Set<string>();
  for (const { text, fingerprints } of page.sections) {
    const own = new Set(splitPieces(text).map(({ hash }) => hash));
    for (const hash of cited(fingerprints)) {
      outdated.delete(hash);
      if (own.has(hash)) standing.add(hash);
    }
  }
  for (const section of page.sections) {
    const own = new Set(section.fingerprints.map(fingerprintHash));
    const isStray = ({ hash }: Piece) =>
      hash !== BARE_LINK && !own.has(hash) && (outdated.has(hash) || standing.has(hash));
    const pieces = splitPieces(section.text);
    if (pieces.some(isStray))
      section.text = joinPieces(pieces.map((p) => (isStray(p) ? blankOut(p) : p)));
  }
}

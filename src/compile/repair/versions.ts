// A merge can leave two devices' versions of a section. Each is right about the notes that it saw
// last, so the section is put together from both, note by note.

import { diffComm, diffIndices } from 'node-diff3';
import type { Note } from '../../sources/note';
import { append, countsOf, distinct, groupBy, sum } from '../../util/lists';
import { hasTrait } from '../../wiki/kinds';
import type { Page } from '../../wiki/page/page';
import {
  BARE_LINK,
  blankOut,
  hashesIn,
  headingLevel,
  joinPieces,
  type Piece,
  splitPieces,
  withoutPieces,
} from '../../wiki/page/pieces';
import { keysIn, type Section } from '../../wiki/page/section';
import { joinRecords, type SectionLine, versionsOf } from '../../wiki/page/section-line';
import {
  fingerprintHash,
  fingerprintKeys,
  noteKeyOf,
  type NoteRecord,
} from '../../wiki/page/state';

/** One section's versions: their lines, their text, and the hashes of the pieces in that. */
interface Group {
  versions: SectionLine[];
  sections: Section[];
  standing: Set<string>;
}

/**
 * Makes one section of each group of versions, and returns each with its lines. `known` has pieces
 * by their hashes, for those that the merge has dropped.
 */
export function joinVersions(
  page: Page,
  lines: SectionLine[],
  notes: ReadonlyMap<string, Note>,
  known: ReadonlyMap<string, Piece> = new Map(),
): Map<Section, SectionLine[]> {
  const linesOf = new Map<Section, SectionLine[]>();
  const records: NoteRecord[] = [];
  const onPage = page.sections.flatMap(({ text }) => splitPieces(text));
  for (const versions of versionsOf(lines)) {
    const sections = page.sections.filter((s) =>
      versions.some(({ record }) => record.fingerprints === s.fingerprints),
    );
    const place = sections.find(({ text }) => text) ?? sections[0];
    if (!place) continue;
    const standing = new Set(sections.flatMap(({ text }) => hashesIn(text)));
    const group = { versions, sections, standing };
    const newest = newestByKey(group, notes);
    followMoves(newest, group, page);
    const recover = (fingerprint: string) =>
      fingerprintKeys(fingerprint).every((key) => hasSeen(newest.get(key), key, notes))
        ? (known.get(fingerprintHash(fingerprint)) ??
          onPage.find(({ hash }) => hash === fingerprintHash(fingerprint)))
        : undefined;
    const section = sections.length > 1 ? joined(group, newest, recover) : place;
    page.sections = page.sections.flatMap((s) =>
      s === place ? section : sections.includes(s) ? [] : s,
    );
    linesOf.set(section, versions);
    for (const [key, line] of newest) records.push(...line.notes.filter((it) => it.key === key));
  }
  const seen = new Map(joinRecords(records).map((record) => [record.key, record]));
  page.state.notes = page.state.notes.map((record) => seen.get(record.key) ?? record);
  return linesOf;
}

/** Whether a version saw a note as it is now. */
function hasSeen(line: SectionLine | undefined, key: string, notes: ReadonlyMap<string, Note>) {
  return line?.notes.some((it) => it.key === key && it.hash === notes.get(key)?.hash) ?? false;
}

/**
 * For each note, the version to follow. That is one for all, if it saw all notes as they are now.
 * Otherwise it is the one that saw this note so and stands most whole, or has most of its passages.
 */
function newestByKey({ versions, standing }: Group, notes: ReadonlyMap<string, Note>) {
  const covered = versions.flatMap(({ record }) => record.covers.map(noteKeyOf));
  const upToDate = versions.find((line) =>
    [...line.notes.map(({ key }) => key), ...covered.filter((key) => notes.has(key))].every((key) =>
      hasSeen(line, key, notes),
    ),
  );
  const candidates = upToDate ? [upToDate] : versions;
  return new Map(
    [...keysIn(candidates.map(({ record }) => record))].map((key): [string, SectionLine] => {
      const refs = new Set(notes.get(key)?.passages.map(({ hash }) => key + hash));
      const fit = (line: SectionLine) => {
        const { covers, fingerprints } = line.record;
        if (!line.notes.some((it) => it.key === key)) return -Infinity;
        if (!hasSeen(line, key, notes))
          return sum(covers, (ref) => (noteKeyOf(ref) !== key ? 0 : refs.has(ref) ? 1 : -1));
        const own = fingerprints.filter((each) => fingerprintKeys(each).includes(key));
        return (
          Number.MAX_SAFE_INTEGER - sum(own, (it) => Number(!standing.has(fingerprintHash(it))))
        );
      };
      return [key, candidates.reduce((best, line) => (fit(line) > fit(best) ? line : best))];
    }),
  );
}

/** Where one device moved a note's passages to another section, follows the version without them. */
function followMoves(newest: Map<string, SectionLine>, { versions, sections }: Group, page: Page) {
  if (versions.length < 2) return;
  const elsewhere = new Set(page.sections.flatMap((s) => (sections.includes(s) ? [] : s.covers)));
  for (const [key, { record }] of newest) {
    const refs = record.covers.filter((ref) => noteKeyOf(ref) === key);
    const without = versions.find((line) => !keysIn(line.record).has(key));
    if (without && refs.length > 0 && refs.every((ref) => elsewhere.has(ref)))
      newest.set(key, without);
  }
}

function joined(
  { versions, sections, standing }: Group,
  newest: Map<string, SectionLine>,
  recover: (fingerprint: string) => Piece | undefined,
): Section {
  const lists = versions.map(({ record }) => record.fingerprints);
  const all = lists.reduce(interleaved);
  const counts = new Map(versions.map((line) => [line, countsOf(line.record.fingerprints)]));
  const isOneVersion = new Set(newest.values()).size === 1;
  const pieces = sections.flatMap(({ text }) => splitPieces(`\n\n${text}`));
  const isIntact = versions.every((line) => line.isIntact);
  const reworded = rewordedIn(pieces, all);
  const met = new Map<string, number>();
  /** The keys of the notes of which some text is missing. */
  const lacking = new Set<string>();

  const stays = all.map((fingerprint) => {
    const count = countsOf([fingerprint], met).get(fingerprint) ?? 0;
    const has = (line?: SectionLine) =>
      line !== undefined && (counts.get(line)?.get(fingerprint) ?? 0) >= count;
    const keys = fingerprintKeys(fingerprint);
    const agreeing = keys.filter((key) => has(newest.get(key)));
    if (agreeing.length < keys.length || !versions.some(has)) {
      // A statement on several notes that is outdated for one takes the others' content with it.
      for (const key of isOneVersion ? [] : agreeing) lacking.add(key);
      return false;
    }
    // A piece is missing by the user's doing if every version has it, or their words are in its place.
    // Otherwise the merge dropped it for another version's wording.
    const isHandEdit = isIntact && (versions.every(has) || reworded.has(fingerprint));
    if (standing.has(fingerprintHash(fingerprint)) || isHandEdit) return true;
    const piece = recover(fingerprint);
    if (piece) pieces.push(piece.from === 0 ? { ...piece, breaks: '\n\n' } : piece);
    else for (const key of keys) lacking.add(key);
    return piece !== undefined;
  });

  const refs = (field: 'covers' | 'alsoUses') =>
    [...newest].flatMap(([key, { record }]) =>
      record[field].filter((ref) => noteKeyOf(ref) === key),
    );
  const isLacking = (ref: string) => lacking.has(noteKeyOf(ref));
  const mentions = distinct(sections.flatMap((section) => section.mentions ?? []));
  return {
    heading: '',
    ...sections[0],
    text: inOrder(pieces, all, stays, lists),
    fingerprints: all.filter((_, i) => stays[i]),
    covers: refs('covers').filter((ref) => !isLacking(ref)),
    alsoUses: [...refs('alsoUses'), ...refs('covers').filter(isLacking)],
    stale: lacking.size > 0 || sections.some(({ stale }) => stale) || undefined,
    mentions: mentions.length > 0 ? mentions : undefined,
  };
}

/** Both lists in one, with what they share once. Where they differ, each note's pieces stay together. */
function interleaved(a: string[], b: string[]): string[] {
  const notesOf = (fingerprint: string) => fingerprintKeys(fingerprint).join();
  const notesIn = (list: string[]) => distinct(list.map(notesOf));
  return diffComm(a, b).flatMap(({ common, buffer1 = [], buffer2 = [] }) => {
    if (common) return common;
    const byNotes = groupBy([...buffer1, ...buffer2], notesOf);
    const order = diffComm(notesIn(buffer1), notesIn(buffer2)).flatMap(
      (hunk) => hunk.common ?? [...(hunk.buffer1 ?? []), ...(hunk.buffer2 ?? [])],
    );
    return distinct(order).flatMap((notes) => byNotes.get(notes) ?? []);
  });
}

/** The fingerprints in whose place as many pieces stand that no version has. */
function rewordedIn(pieces: Piece[], all: string[]): Set<string> {
  const hashes = all.map(fingerprintHash);
  const edits = diffIndices(
    hashes,
    pieces.map(({ hash }) => hash),
  );
  return new Set(
    edits.flatMap(({ buffer1: [start, count], buffer2Content: put }) =>
      put.filter((hash) => !hashes.includes(hash)).length >= count
        ? all.slice(start, start + count)
        : [],
    ),
  );
}

/** The versions' pieces in the order of `all`, each once. The user's stay after what they followed. */
function inOrder(pieces: Piece[], all: string[], stays: boolean[], lists: string[][]): string {
  const places = new Map<string, number[]>();
  const byWorth = [...all.keys()].sort((a, b) => Number(stays[b]) - Number(stays[a]));
  for (const i of byWorth) append(places, fingerprintHash(all[i] ?? ''), i);
  const lastPlace = new Map<string, number>();
  const slots = all.map((): Piece[] => []);
  const top: Piece[] = [];
  let slot = top;
  for (const piece of pieces) {
    const own = places.get(piece.hash);
    const place = own?.shift();
    if (place !== undefined) lastPlace.set(piece.hash, place);
    if (own) slot = slots[lastPlace.get(piece.hash) ?? 0] ?? top;
    if (place !== undefined) slot.unshift(stays[place] ? piece : blankOut(piece));
    else if (!own && !slot.some(({ text }) => text === piece.text)) slot.push(piece);
  }
  return joinPieces(withoutFalseBreaks([...top, ...slots.flat()], lists));
}

/** A dropped piece keeps its line break, which must not part two that a version has on one line. */
function withoutFalseBreaks(pieces: Piece[], lists: string[][]): Piece[] {
  const pairs = new Set(
    lists.flatMap((list) => list.map(fingerprintHash).map((hash, i, all) => all[i - 1] + hash)),
  );
  const result: Piece[] = [];
  for (const piece of pieces) {
    const last = result.findLastIndex(({ text }) => text);
    if (piece.text && !piece.breaks && pairs.has(result[last]?.hash + piece.hash))
      result.length = last + 1;
    result.push(piece);
  }
  return result;
}

/** Where sections ran into each other, a piece that we wrote may also stand in another. */
export function dropStrays(page: Page, lines: SectionLine[]): void {
  const written = lines.flatMap(({ record }) => record.fingerprints);
  const cited = new Set(
    written.filter((it) => fingerprintKeys(it).length > 0).map(fingerprintHash),
  );
  // One that has left its section, and stands nowhere else, was moved by the user.
  const strays = new Set(written.map(fingerprintHash));
  const [missing, standing] = [new Set<string>(), new Set<string>()];
  for (const { text, fingerprints } of page.sections) {
    const own = new Set(hashesIn(text));
    for (const hash of fingerprints.map(fingerprintHash))
      (own.has(hash) ? standing : missing).add(hash);
  }
  for (const hash of missing) if (!standing.has(hash)) strays.delete(hash);
  strays.delete(BARE_LINK);
  // All bare links hash alike, so those of a listing are known by their text.
  const links = page.sections
    .filter(({ fingerprints }) => fingerprints.includes(BARE_LINK))
    .map(({ text }) => text);
  for (const section of page.sections) {
    const own = new Set(section.fingerprints.map(fingerprintHash));
    const isStray = ({ hash }: Piece) => strays.has(hash) && !own.has(hash);
    // The user may have chosen a heading like ours for words of their own.
    const isAllOurs = section.role !== 'user' || splitPieces(section.text).every(isStray);
    const isList = hasTrait(page.state, 'listsPages') && section.role !== 'user';
    section.text = withoutPieces(section.text, (piece) =>
      piece.hash === BARE_LINK
        ? isList && !own.has(BARE_LINK) && links.some((text) => text.includes(piece.text))
        : isStray(piece) &&
          (isList || cited.has(piece.hash) || (isAllOurs && headingLevel(piece) === 2)),
    );
  }
}

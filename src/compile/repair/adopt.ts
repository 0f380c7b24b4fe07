// Decides whose the pieces are that no state vouches for. Those that a note holds word for word are
// ours. Others that cite a note are set aside, where the state is not to be trusted. The rest are
// the user's.

import { findLinks } from '../../markdown/links';
import { isExhibit, type Passage } from '../../sources/note';
import { factsOf, holds } from '../../text/facts/facts';
import { countsOf } from '../../util/lists';
import { marksIn } from '../../wiki/page/footnotes';
import { opensAs } from '../../wiki/page/language';
import { blankOut, headingLevel, isCode, joinPieces, type Piece } from '../../wiki/page/pieces';
import { keysIn, type MatchedPiece, matchPieces, type Section } from '../../wiki/page/section';
import { fingerprintHash, fingerprintKeys, noteKeyOf } from '../../wiki/page/state';
import { isInNotes, type Origin, pieceHashesOf, type RepairEvidence } from './evidence';

/** How far a section's state can be trusted: all of it, what fits the text, or it has none. */
export type Trust = 'sound' | 'altered' | 'lost';

export interface AdoptOptions {
  evidence: RepairEvidence;
  /** Whether another section, here or on another page, answers for a passage. */
  isCovered(key: string, passage: Passage): boolean;
  /** Whether a piece with this hash stands in another section, as one that the user moved does. */
  standsElsewhere(hash: string): boolean;
  /** Whether a cited id is one of our footnotes. */
  isOurFootnote(id: string): boolean;
  /** Whether citing this note shows that a piece came by a merge, though the state is sound. */
  isForeign(key: string): boolean;
  /** The key of the note that this link leads to, or the link itself if the page records none. */
  keyOf(link: string): string;
  isCopy: boolean;
  /** The hashes of pieces that are known to be the user's. */
  handEdits?: ReadonlySet<string>;
}

export interface Adopted {
  section: Section;
  /** The pieces that have left it, each with the ids or keys that it cites. */
  unproven: { piece: Piece; cites: string[] }[];
}

export function adoptPieces(given: Section, trust: Trust, options: AdoptOptions): Adopted {
  const { evidence } = options;
  const matched = matchPieces(given);
  const citations = citationsOf(matched, options);
  const isLead = given.heading === '';
  const met = countsOf(
    matched.flatMap(({ piece, fingerprint }) => (fingerprint ? piece.hash : [])),
  );
  const unproven: Adopted['unproven'] = [];
  const origins: Origin[] = [];

  const judged = matched.map((each, i): MatchedPiece => {
    const { piece } = each;
    if (each.fingerprint) return each;
    const { cites, isOwn } = citations[i] ?? { cites: [], isOwn: false };
    const keys = cites.map(noteKeyOf);
    const all = evidence.originsOf(piece);
    const open = all.filter(({ key, passage }) =>
      passage
        ? !options.isCovered(key, passage) &&
          (!given.covers.includes(key + passage.hash) ||
            each.replaces.flatMap(fingerprintKeys).includes(key))
        : trust !== 'sound' || options.isForeign(key),
    );
    const usable =
      trust === 'sound'
        ? open
        : all.filter(({ key, passage }) => isLead || !passage || !options.isCovered(key, passage));
    const origin = usable.find(({ key }) => keys.includes(key)) ?? usable[0];
    const count = countsOf([piece.hash], met).get(piece.hash) ?? 0;
    const isRepeat = origin?.passage !== undefined && count > all.length;
    if (origin && !isRepeat) {
      origins.push(origin);
      const own = headingLevel(piece) === 2 && keys.length === 0 ? '' : origin.key;
      return { ...each, fingerprint: own + piece.hash };
    }
    const isDoubted = trust !== 'sound' || keys.some((key) => options.isForeign(key));
    if (!isDoubted || cites.length === 0 || options.handEdits?.has(piece.hash)) return each;
    if (all.length === 0) {
      if (!isOwn && !keys.some((key) => evidence.mayBeFrom(key, piece))) return each;
      unproven.push({ piece, cites });
    }
    return { ...each, piece: blankOut(piece) };
  });

  const section = { ...given };
  if (judged.some(({ piece }) => !piece.text))
    section.text = joinPieces(judged.map(({ piece }) => piece));
  const labels = judged.flatMap(({ piece, fingerprint }, i) =>
    fingerprint && !matched[i]?.fingerprint ? evidence.unlinked(piece).labels : [],
  );
  if (labels.length > 0) section.mentions = [...(given.mentions ?? []), ...labels];
  recordPieces(section, judged, trust, options);
  const cited = unproven.flatMap(({ cites }) => cites.map(noteKeyOf));
  recordPassages(section, judged, origins, cited, options);
  if (trust === 'altered' && !keepsFacts(section, evidence)) section.stale = true;
  return { section, unproven };
}

/**
 * What each piece cites. A run is cited at its end, code by what introduces it, a subheading by
 * what follows it, and a copy by its first line.
 */
function citationsOf(matched: MatchedPiece[], options: AdoptOptions) {
  const pieces = matched.map(({ piece }) => piece);
  const own = pieces.map((piece) => (isCode(piece) ? [] : ownCitations(piece, options)));
  const cites = [...own];
  for (const [i, piece] of [...pieces.entries()].reverse()) {
    const goesOn = headingLevel(piece) > 2 || !/\n[\s>]*\n/.test(pieces[i + 1]?.breaks ?? '');
    if (own[i]?.length === 0 && goesOn && headingLevel(piece) !== 2) cites[i] = cites[i + 1] ?? [];
  }
  let [above, copied]: [string[], string[]] = [[], []];
  return pieces.map((piece, i) => {
    const isOpening = options.isCopy && opensAs('copied-from', piece.text);
    const [link] = isOpening ? findLinks(piece.text) : [];
    if (link) copied = [options.keyOf(piece.text.slice(link.from, link.to))];
    const found = cites[i] ?? [];
    if (found.length > 0) above = found;
    const inherited = piece.whole && !headingLevel(piece) && above.length > 0 ? above : copied;
    return {
      cites: found.length > 0 ? found : inherited,
      isOwn: Boolean(own[i]?.length) || (found.length > 0 && headingLevel(piece) > 0),
    };
  });
}

/** Its marks, or in a callout the link at its end. */
function ownCitations({ text, prefix }: Piece, options: AdoptOptions): string[] {
  const link = /— (\[\[[^[\]]*\]\])$/.exec(text)?.[1];
  const isQuoted = prefix.includes('>') || text.startsWith('—');
  return link && isQuoted
    ? [options.keyOf(link)]
    : marksIn(text).filter((id) => options.isOurFootnote(id));
}

/** Brings the fingerprints up to date, and forgets what they no longer vouch for. */
function recordPieces(
  section: Section,
  judged: MatchedPiece[],
  trust: Trust,
  options: AdoptOptions,
): void {
  const { evidence } = options;
  const recorded = section.fingerprints;
  const standing = new Set(judged.map(({ place }) => place));
  const touched = new Set([
    ...recorded.flatMap((fingerprint, i) => (standing.has(i) ? [] : fingerprintKeys(fingerprint))),
    ...judged.flatMap(({ fingerprint = '', place }) =>
      place === undefined ? fingerprintKeys(fingerprint) : [],
    ),
  ]);
  const recordedKeys = new Set(recorded.flatMap(fingerprintKeys));
  if (trust !== 'sound')
    for (const key of section.covers.map(noteKeyOf)) if (!recordedKeys.has(key)) touched.add(key);
  const moved = recorded
    .filter((each, i) => !standing.has(i) && options.standsElsewhere(fingerprintHash(each)))
    .flatMap(fingerprintKeys);
  // The notes that the section only quotes word for word. What left such a note has left it too.
  const proven = new Set(
    [...touched].filter(
      (key) =>
        evidence.notes.has(key) &&
        !moved.includes(key) &&
        judged.every(
          ({ piece, fingerprint, replaces }) =>
            ![fingerprint ?? replaces].flat().some((each) => fingerprintKeys(each).includes(key)) ||
            !piece.text ||
            (fingerprint !== undefined &&
              evidence.originsOf(piece).some((origin) => origin.key === key)),
        ),
    ),
  );
  const isDeleted = (fingerprint: string) =>
    trust === 'sound' &&
    (fingerprintKeys(fingerprint).length === 0 ||
      fingerprintKeys(fingerprint).some(
        (key) => !proven.has(key) || evidence.hasPiece(key, fingerprintHash(fingerprint)),
      ));

  const fingerprints: string[] = [];
  let next = 0;
  for (const { fingerprint, place } of [
    ...judged,
    { place: recorded.length, fingerprint: undefined },
  ]) {
    if (place !== undefined) {
      fingerprints.push(...recorded.slice(next, place).filter(isDeleted));
      next = place + 1;
    }
    if (fingerprint) fingerprints.push(fingerprint);
  }
  section.fingerprints = fingerprints;

  const stays = (ref: string) => !proven.has(noteKeyOf(ref)) || isInNotes(ref, evidence.notes);
  const isDoubted = (ref: string) => trust !== 'sound' && touched.has(noteKeyOf(ref));
  if ([...touched].some((key) => trust !== 'sound' && !proven.has(key))) section.stale = true;
  section.alsoUses = [
    ...section.alsoUses,
    ...section.covers.filter((ref) => isDoubted(ref) && !proven.has(noteKeyOf(ref))),
  ].filter(stays);
  section.covers = section.covers.filter((ref) => stays(ref) && !isDoubted(ref));
}

/** It covers the passages of which every piece stands in it, and is stale where only some do. */
function recordPassages(
  section: Section,
  judged: MatchedPiece[],
  origins: Origin[],
  cited: string[],
  options: AdoptOptions,
): void {
  const { evidence } = options;
  const standing = new Set(
    judged.flatMap(({ piece, fingerprint }) => (fingerprint ? evidence.unlinked(piece).hash : [])),
  );
  const adopted = new Set(origins.map(({ passage }) => passage));
  const [covers, alsoUses] = [new Set(section.covers), new Set(section.alsoUses)];
  for (const key of new Set([...keysIn(section), ...cited])) {
    const passages = evidence.notes.get(key)?.passages ?? [];
    for (const passage of passages) {
      const ref = key + passage.hash;
      const isWhole = pieceHashesOf(passage).every((hash) => standing.has(hash));
      if (isWhole && section.heading && !options.isCovered(key, passage)) covers.add(ref);
      else if (adopted.has(passage) && !covers.has(ref)) {
        alsoUses.add(ref);
        if (section.heading) section.stale = true;
      }
    }
    // This keeps the note's passages on the page, to be written here again.
    const [first] = passages;
    if (!first || !cited.includes(key)) continue;
    alsoUses.add(key + first.hash);
    section.stale = true;
  }
  section.covers = [...covers];
  section.alsoUses = [...alsoUses].filter((ref) => !covers.has(ref));
}

function keepsFacts({ text, covers }: Section, { notes }: RepairEvidence): boolean {
  const onPage = factsOf(text);
  return [...notes].every(([key, { passages }]) =>
    passages.every(
      (passage) =>
        isExhibit(passage) ||
        !covers.includes(key + passage.hash) ||
        factsOf(passage.text).facts.every((fact) => holds(onPage, fact)),
    ),
  );
}

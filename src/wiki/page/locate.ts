import { countsOf, groupBy } from '../../util/lists';
import { headingLevel, type Piece, splitPieces } from './pieces';
import { type Section, userSection } from './section';
import { fingerprintHash, type SectionRecord } from './state';

/** How many pieces must agree before a section is taken to start at an unusual piece. */
const LOOKAHEAD = 6;
/** How many equal pieces are tried as a section's start, which keeps the search linear. */
const MAX_PLACES = 50;

interface Start {
  /** The index of its first piece. */
  at: number;
  record?: SectionRecord;
}

interface Sought {
  record: SectionRecord;
  /** The hashes of its pieces that have not been met yet, with their counts. */
  unmet: Map<string, number>;
  /** The hash of its first piece that still stands on the page. */
  opener?: string;
  /** How well the page fits it at the best of the places where that piece stands. */
  bestFit: number;
  /** The indexes of its first and last pieces, once found. */
  range?: [number, number];
}

/**
 * Finds the recorded sections in a page's body by their pieces, not by their headings, so that the
 * user can rename, repeat, reorder and add headings. Text under a heading of the user's own becomes
 * a section with the role `user`. A section that the user deleted comes back with no text.
 */
export function locateSections(
  body: string,
  records: SectionRecord[],
  pieces = splitPieces(body),
): Section[] {
  const all = seek(pieces, records);
  const starts = startsOf(pieces, all);
  const offset = (piece?: Piece) => (piece ? piece.from - piece.prefix.length : body.length);
  const sections = starts.flatMap(({ at, record }, i) => {
    const end = starts[i + 1]?.at ?? pieces.length;
    const text = body.slice(offset(pieces[at]), offset(pieces[end])).trimEnd();
    if (record) return { ...record, text };
    return text ? userSection(text) : [];
  });

  all.forEach(({ range, record }, i) => {
    if (range) return;
    const previous = sections.findIndex(
      (section) => section.fingerprints === records[i - 1]?.fingerprints,
    );
    sections.splice(previous + 1, 0, { ...record, text: '' });
  });
  return sections;
}

/** Where each section begins. One without a record is the user's. */
function startsOf(pieces: Piece[], all: Sought[]): Start[] {
  const found = all.flatMap(({ range, record }) => (range ? [{ range, record }] : []));
  found.sort((a, b) => a.range[0] - b.range[0]);

  const starts: Start[] = [{ at: 0 }];
  let free = 0;
  for (const next of [...found, undefined]) {
    let at = next?.range[0] ?? pieces.length;
    const headings = pieces
      .slice(free, at)
      .flatMap((piece, i) => ([1, 2].includes(headingLevel(piece)) ? free + i : []));
    const lostHeading =
      next && pieces[at]?.hash !== fingerprintHash(next.record.fingerprints[0] ?? '');
    if (lostHeading && next.record.heading) at = headings.pop() ?? at;
    else if (lostHeading && free === 0) at = 0;
    // Words put before a section's first piece, on the same line, belong to it.
    while (next && at > free && !pieces[at]?.breaks) at--;
    if (headings[0] !== undefined && headings[0] < at) starts.push({ at: headings[0] });
    if (next) starts.push({ at, record: next.record });
    free = (next?.range[1] ?? 0) + 1;
  }
  return starts;
}

function seek(pieces: Piece[], records: SectionRecord[]): Sought[] {
  const present = groupBy(pieces.keys(), (i) => pieces[i]?.hash);
  const holders = new Map<string, Set<Sought>>();
  const all = records.map((record) => {
    const hashes = record.fingerprints.map(fingerprintHash);
    const sought: Sought = {
      record,
      unmet: countsOf(hashes),
      opener: hashes.find((h) => present.has(h)),
      bestFit: 0,
    };
    for (const hash of hashes) holders.set(hash, (holders.get(hash) ?? new Set()).add(sought));
    const places = present.get(sought.opener)?.slice(0, MAX_PLACES) ?? [];
    sought.bestFit = Math.max(
      ...places.map((at) => fitOf(pieces.slice(at, at + LOOKAHEAD), sought)),
    );
    return sought;
  });

  let current: Sought | undefined;
  pieces.forEach(({ hash }, i) => {
    if (!current?.unmet.get(hash)) {
      const next = startingAt(pieces.slice(i, i + LOOKAHEAD), holders.get(hash) ?? []);
      if (!next) return;
      current = next;
      for (const own of next.unmet.keys()) holders.get(own)?.delete(next);
    }
    current.unmet.set(hash, (current.unmet.get(hash) ?? 0) - 1);
    current.range = [current.range?.[0] ?? i, i];
  });
  return all;
}

/** The section, among those not yet found, that the coming pieces fit best. */
function startingAt(coming: Piece[], candidates: Iterable<Sought>): Sought | undefined {
  let best: Sought | undefined;
  let bestFit = 0;
  for (const sought of candidates) {
    const fit = fitOf(coming, sought);
    if (fit === 1) return sought;
    const opens = sought.opener === coming[0]?.hash && fit >= sought.bestFit;
    if (opens && fit > bestFit) [best, bestFit] = [sought, fit];
  }
  return best;
}

function fitOf(coming: Piece[], sought: Sought): number {
  const window = coming.slice(0, sought.record.fingerprints.length);
  return window.filter((piece) => sought.unmet.has(piece.hash)).length / window.length;
}

import type { Clock } from '../../host';
import { strongest, type Vector, vectorsOf } from '../../text/similarity';
import { append } from '../../util/lists';

export interface Relatable {
  id: string;
  room: string;
  text: string;
  tags: string[];
  /** The paths of its notes. */
  notes: string[];
  /** The paths that its notes link to. */
  links: string[];
}

const MOST_RELATED = 4;
/** A page's few strongest terms are those of its examples. Its subject shows further down. */
const TERMS_PER_PAGE = 300;
/** Below this score, pages have no more in common than chance gives them. */
const FLOOR = 0.18;
/** Under the floor, because one shared word is a coincidence, however short the pages are. */
const MOST_PER_TERM = 0.1;
/** A link that the user made relates two pages by itself. */
const LINK_SCORE = 0.3;
/** For a tag that only these two pages have. It thins out as more pages share it. */
const TAG_SCORE = 0.3;
/** Breaks near-ties, and lifts no page over the floor. */
const SAME_ROOM_FACTOR = 1.2;
/** Only this many holders of a term or tag are followed, which keeps the work linear. */
const MOST_HOLDERS = 50;

/** A page with its score against the page in hand. A map of scores would be many times slower. */
interface Candidate {
  page: Relatable;
  vector: Vector;
  score: number;
}

interface Holder {
  candidate: Candidate;
  weight: number;
}

/** For each wanted page, the few pages that have most to do with it, best first. */
export async function relatedPages(
  pages: Relatable[],
  wanted: Set<string>,
  clock: Pick<Clock, 'yieldToUi'>,
): Promise<Map<string, string[]>> {
  const related = new Map<string, string[]>();
  const vectors = await vectorsOf(
    pages.map(({ text }) => text),
    clock,
    TERMS_PER_PAGE,
  );
  const all = pages.map((page, i): Candidate => ({
    page,
    vector: vectors[i] ?? evenly([]),
    score: 0,
  }));
  const byTerm = await holdersOf(all, ({ vector }) => vector, clock);
  const byTag = await holdersOf(all, ({ page }) => evenly(tagsOf(page)), clock);
  const byNote = await holdersOf(all, ({ page }) => evenly(page.notes), clock);
  const byLink = await holdersOf(all, ({ page }) => evenly(page.links), clock);

  for (const { page, vector } of all) {
    if (!wanted.has(page.id)) continue;
    const scored: Candidate[] = [];
    const add = (candidate: Candidate, score: number) => {
      if (candidate.score === 0) scored.push(candidate);
      candidate.score += score;
    };

    for (const [term, own] of vector) {
      for (const { candidate, weight } of byTerm.get(term) ?? []) {
        add(candidate, Math.min(own * weight, MOST_PER_TERM));
      }
    }
    for (const tag of tagsOf(page)) {
      const holders = byTag.get(tag) ?? [];
      for (const { candidate } of holders)
        add(candidate, TAG_SCORE / Math.max(1, holders.length - 1));
    }
    const linked = [
      ...page.links.flatMap((path) => byNote.get(path) ?? []),
      ...page.notes.flatMap((path) => byLink.get(path) ?? []),
    ];
    for (const other of new Set(linked.map(({ candidate }) => candidate))) add(other, LINK_SCORE);

    related.set(page.id, best(scored, page));
    for (const candidate of scored) candidate.score = 0;
    await clock.yieldToUi();
  }
  return related;
}

function best(scored: Candidate[], self: Relatable): string[] {
  const scores = scored
    .filter(({ page, score }) => page !== self && score >= FLOOR)
    .map(({ page, score }): [string, number] => [
      page.id,
      page.room === self.room ? score * SAME_ROOM_FACTOR : score,
    ]);
  return strongest(scores, MOST_RELATED).map(([id]) => id);
}

/** For each key, the pages that give it most weight. */
async function holdersOf(
  candidates: Candidate[],
  weightsOf: (candidate: Candidate) => Vector,
  clock: Pick<Clock, 'yieldToUi'>,
): Promise<Map<string, Holder[]>> {
  const holders = new Map<string, Holder[]>();
  for (const candidate of candidates) {
    for (const [key, weight] of weightsOf(candidate)) append(holders, key, { candidate, weight });
    await clock.yieldToUi();
  }
  for (const list of holders.values()) {
    if (list.length <= MOST_HOLDERS) continue;
    list.sort((a, b) => b.weight - a.weight).splice(MOST_HOLDERS);
    await clock.yieldToUi();
  }
  return holders;
}

function tagsOf(page: Relatable): Set<string> {
  return new Set(page.tags.map((tag) => tag.toLowerCase()));
}

function evenly(keys: Iterable<string>): Vector {
  return new Map([...keys].map((key) => [key, 1]));
}

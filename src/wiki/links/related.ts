import type { Clock } from '../../host';
import { Corpus, strongest, type Vector } from '../../text/similarity';
import { append } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';

export interface Relatable {
  id: string;
  /** Unset if it spans rooms. */
  room?: string;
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

/** For each wanted page, the few pages that have most to do with it, best first. */
export async function relatedPages(
  pages: Relatable[],
  wanted: Set<string>,
  clock: Clock,
): Promise<Map<string, string[]>> {
  if (wanted.size === 0) return new Map();
  const corpus = new Corpus();
  const counted = await mapInSlices(pages, clock, (page) => ({
    page,
    counts: corpus.add(page.text),
  }));
  const holders = new Holders();
  const all = await mapInSlices(counted, clock, ({ page, counts }) => {
    const candidate = { page, vector: corpus.vectorOf(counts, TERMS_PER_PAGE), score: 0 };
    for (const [term, weight] of candidate.vector) holders.add(term, candidate, weight);
    for (const key of [...tagsOf(page), ...keys('note', page.notes), ...keys('link', page.links)])
      holders.add(key, candidate, 1);
    return candidate;
  });
  const asked = all.filter(({ page }) => wanted.has(page.id));
  return new Map(
    await mapInSlices(asked, clock, (own) => [own.page.id, relatedTo(own, holders)] as const),
  );
}

function relatedTo({ page, vector }: Candidate, holders: Holders): string[] {
  const scored: Candidate[] = [];
  const add = (candidate: Candidate, score: number) => {
    if (candidate.score === 0) scored.push(candidate);
    candidate.score += score;
  };
  for (const [term, own] of vector) {
    for (const { other, weight } of holders.of(term))
      add(other, Math.min(own * weight, MOST_PER_TERM));
  }
  for (const tag of tagsOf(page)) {
    const tagged = holders.of(tag);
    for (const { other } of tagged) add(other, TAG_SCORE / Math.max(1, tagged.length - 1));
  }
  const linked = [...keys('note', page.links), ...keys('link', page.notes)].flatMap((key) =>
    holders.of(key).map(({ other }) => other),
  );
  for (const other of new Set(linked)) add(other, LINK_SCORE);

  const scores = scored
    .filter((other) => other.page !== page && other.score >= FLOOR)
    .map(({ page: { id, room }, score }): [string, number] => [
      id,
      room !== undefined && room === page.room ? score * SAME_ROOM_FACTOR : score,
    ]);
  for (const candidate of scored) candidate.score = 0;
  return strongest(scores, MOST_RELATED).map(([id]) => id);
}

interface Holder {
  other: Candidate;
  weight: number;
}

/** For each term, tag, note and link, the pages that give it most weight. */
class Holders {
  private readonly lists = new Map<string, Holder[]>();

  add(key: string, other: Candidate, weight: number): void {
    append(this.lists, key, { other, weight });
  }

  of(key: string): Holder[] {
    const list = this.lists.get(key) ?? [];
    if (list.length > MOST_HOLDERS) list.sort((a, b) => b.weight - a.weight).splice(MOST_HOLDERS);
    return list;
  }
}

function tagsOf({ tags }: Relatable): string[] {
  return keys(
    'tag',
    tags.map((tag) => tag.toLowerCase()),
  );
}

/** Keys for `Holders`, each once. The space keeps them apart from terms. */
function keys(kind: 'tag' | 'note' | 'link', names: string[]): string[] {
  return [...new Set(names)].map((name) => `${kind} ${name}`);
}

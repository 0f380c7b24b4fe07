import type { Clock } from '../../host';
import { Corpus, strongest, type Vector } from '../../text/similarity';
import { append } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';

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
  clock: Clock,
): Promise<Map<string, string[]>> {
  if (wanted.size === 0) return new Map();
  const corpus = new Corpus();
  const counted = await mapInSlices(pages, clock, (page) => ({
    page,
    counts: corpus.add(page.text),
  }));
  const index = new RelatedIndex();
  const all = await mapInSlices(counted, clock, ({ page, counts }) =>
    index.add(page, corpus.vectorOf(counts, TERMS_PER_PAGE)),
  );
  const asked = all.filter(({ page }) => wanted.has(page.id));
  return new Map(
    await mapInSlices(asked, clock, (own) => [own.page.id, index.relatedTo(own)] as const),
  );
}

class RelatedIndex {
  private readonly byTerm = new Holders();
  private readonly byTag = new Holders();
  private readonly byNote = new Holders();
  private readonly byLink = new Holders();

  add(page: Relatable, vector: Vector): Candidate {
    const candidate = { page, vector, score: 0 };
    this.byTerm.add(candidate, vector);
    this.byTag.add(candidate, evenly(tagsOf(page)));
    this.byNote.add(candidate, evenly(page.notes));
    this.byLink.add(candidate, evenly(page.links));
    return candidate;
  }

  relatedTo({ page, vector }: Candidate): string[] {
    const scored: Candidate[] = [];
    const add = (candidate: Candidate, score: number) => {
      if (candidate.score === 0) scored.push(candidate);
      candidate.score += score;
    };
    for (const [term, own] of vector) {
      for (const { candidate, weight } of this.byTerm.of(term)) {
        add(candidate, Math.min(own * weight, MOST_PER_TERM));
      }
    }
    for (const tag of tagsOf(page)) {
      const holders = this.byTag.of(tag);
      const score = TAG_SCORE / Math.max(1, holders.length - 1);
      for (const { candidate } of holders) add(candidate, score);
    }
    const linked = [
      ...page.links.flatMap((path) => this.byNote.of(path)),
      ...page.notes.flatMap((path) => this.byLink.of(path)),
    ];
    for (const other of new Set(linked.map(({ candidate }) => candidate))) add(other, LINK_SCORE);

    const related = best(scored, page);
    for (const candidate of scored) candidate.score = 0;
    return related;
  }
}

/** For each key, the pages that give it most weight. */
class Holders {
  private readonly lists = new Map<string, Holder[]>();

  add(candidate: Candidate, weights: Vector): void {
    for (const [key, weight] of weights) append(this.lists, key, { candidate, weight });
  }

  of(key: string): Holder[] {
    const list = this.lists.get(key) ?? [];
    if (list.length > MOST_HOLDERS) list.sort((a, b) => b.weight - a.weight).splice(MOST_HOLDERS);
    return list;
  }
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

function tagsOf(page: Relatable): Set<string> {
  return new Set(page.tags.map((tag) => tag.toLowerCase()));
}

function evenly(keys: Iterable<string>): Vector {
  return new Map([...keys].map((key) => [key, 1]));
}

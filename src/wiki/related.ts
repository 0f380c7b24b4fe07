import type { Clock } from '../host';
import { strongest, vectorsOf, type Vector } from '../notes/similarity';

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
/** Below this score, pages have no more in common than chance gives them. */
const FLOOR = 0.12;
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

/** For each wanted page, the few pages that have most to do with it, best first. */
export async function relatedPages(
  pages: Relatable[],
  wanted: Set<string>,
  clock: Pick<Clock, 'breathe'>,
): Promise<Map<string, string[]>> {
  const related = new Map<string, string[]>();
  if (wanted.size === 0) return related;

  const vectors = await vectorsOf(
    pages.map(({ text }) => text),
    clock,
  );
  const byTerm = await holdersOf(pages, (_, i) => vectors[i] ?? [], clock);
  const byTag = await holdersOf(pages, (page) => evenly(tagsOf(page)), clock);
  const byNote = await holdersOf(pages, (page) => evenly(page.notes), clock);
  const byLink = await holdersOf(pages, (page) => evenly(page.links), clock);
  const rooms = new Map(pages.map(({ id, room }) => [id, room]));

  for (const [i, page] of pages.entries()) {
    if (!wanted.has(page.id)) continue;
    const scores = new Map<string, number>();
    const add = (id: string, score: number) => scores.set(id, (scores.get(id) ?? 0) + score);

    for (const [term, weight] of vectors[i] ?? []) {
      for (const [id, theirs] of byTerm.get(term) ?? [])
        add(id, Math.min(weight * theirs, MOST_PER_TERM));
    }
    for (const tag of tagsOf(page)) {
      const holders = byTag.get(tag) ?? [];
      for (const [id] of holders) add(id, TAG_SCORE / Math.max(1, holders.length - 1));
    }
    const linked = [
      ...page.links.flatMap((path) => byNote.get(path) ?? []),
      ...page.notes.flatMap((path) => byLink.get(path) ?? []),
    ];
    for (const id of new Set(linked.map(([id]) => id))) add(id, LINK_SCORE);

    const candidates = [...scores]
      .filter(([id, score]) => id !== page.id && score >= FLOOR)
      .map(([id, score]): [string, number] => [
        id,
        rooms.get(id) === page.room ? score * SAME_ROOM_FACTOR : score,
      ]);
    related.set(
      page.id,
      strongest(candidates, MOST_RELATED).map(([id]) => id),
    );
    await clock.breathe();
  }
  return related;
}

/** For each key, the ids of the pages that give it most weight, with that weight. */
async function holdersOf(
  pages: Relatable[],
  weightsOf: (page: Relatable, index: number) => Iterable<[string, number]>,
  clock: Pick<Clock, 'breathe'>,
): Promise<Map<string, [string, number][]>> {
  const holders = new Map<string, [string, number][]>();
  for (const [i, page] of pages.entries()) {
    for (const [key, weight] of weightsOf(page, i)) {
      if (!holders.has(key)) holders.set(key, []);
      holders.get(key)?.push([page.id, weight]);
    }
    await clock.breathe();
  }
  for (const [key, all] of holders) {
    if (all.length > MOST_HOLDERS) holders.set(key, strongest(all, MOST_HOLDERS));
  }
  return holders;
}

function tagsOf(page: Relatable): Set<string> {
  return new Set(page.tags.map((tag) => tag.toLowerCase()));
}

function evenly(keys: Iterable<string>): Vector {
  return new Map([...keys].map((key) => [key, 1]));
}

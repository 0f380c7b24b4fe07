import type { Clock } from '../../host';
import { isNamedByDate } from '../../sources/note-date';
import { clusters } from '../../text/cluster';
import { centroid, keywords, NO_TERMS, similarity, type Vector } from '../../text/similarity';
import { distinct, sum } from '../../util/lists';
import { collectInSlices, mapInSlices } from '../../util/scheduler';
import type { Room } from '../read/rooms';
import { verifyTitle } from '../verify/headings';
import type { PlanItem } from './items';
import type { Offer } from './offers';
import { roomTitle, titleKey } from './placement';

/** A page reads best with 8 to 25 notes. */
const NOTES_PER_PAGE = 16;
const MAX_NOTES = 25;
/** A room of fewer notes has as many pages as its notes have subjects, however small. */
const SMALL_ROOM = 8;
const SMALL = 4;
const MIN_AVERAGE = 6;

export interface Topic {
  title: string;
  /** The page that has this topic already, and what that is about. */
  page?: { offer: Offer; vector: Vector };
  items: PlanItem[];
}

/** How many topics a plan should use. It counts the whole room, so that one which grows gains some. */
export function topicsWanted(room: Room, items: PlanItem[], known: number): number {
  const onOneThing = items.filter((item) => !isNamedByDate(item.note.path));
  if (onOneThing.length === 0) return known;
  const forNew = known + Math.round(weightOf({ items: onOneThing }) / NOTES_PER_PAGE);
  const forRoom =
    known > 0 ? Math.min(known + 1, Math.round(room.notes.length / NOTES_PER_PAGE)) : 0;
  return Math.max(forNew, forRoom, known === 0 && onOneThing.length >= SMALL_ROOM ? 2 : 1);
}

/** The one page that a small room has, unless a plan finds several. */
export function smallRoomTitle(room: Room, existing: Topic[]): string | undefined {
  if (room.notes.length >= SMALL_ROOM) return undefined;
  return existing[0]?.title ?? roomTitle(room.name);
}

/** A room's topics while it is planned, and what code does for them without a model. */
export class Topics {
  private readonly byTitle = new Map<string, Topic>();
  private readonly centres = new Map<Topic, { size: number; centre: Vector }>();

  constructor(
    private readonly room: Room,
    existing: Topic[],
    private readonly vectors: Map<PlanItem, Vector | undefined>,
    private readonly clock: Clock,
  ) {
    for (const topic of existing) this.byTitle.set(titleKey(topic.title), topic);
  }

  get all(): Topic[] {
    return [...this.byTitle.values()];
  }

  place(item: PlanItem, title: string): Topic {
    const topic = this.byTitle.get(titleKey(title)) ?? { title, items: [] };
    this.byTitle.set(titleKey(title), topic);
    topic.items.push(item);
    return topic;
  }

  /** `candidates` in the order of their likeness to the items. */
  nearest(items: PlanItem[], candidates: Topic[]): Topic[] {
    const vector = centroid(this.vectorsOf(items));
    return candidates
      .map((topic) => ({ topic, score: similarity(vector, this.centre(topic)) }))
      .sort((a, b) => b.score - a.score)
      .map(({ topic }) => topic);
  }

  /** Places what the model did not, among the topics that it `planned` and the `existing` ones. */
  async placeUnplanned(items: PlanItem[], planned: Topic[], existing: Topic[]): Promise<void> {
    const candidates = distinct([...existing, ...planned]);
    const tooManyToGuess = planned.length === 0 && items.length >= SMALL_ROOM;
    if (candidates.length > 0 && !tooManyToGuess) this.placeBySimilarity(items, candidates);
    else await this.group(items);
  }

  private placeBySimilarity(items: PlanItem[], candidates: Topic[]): void {
    const centres = candidates.map((topic) => ({ topic, centre: this.centre(topic) }));
    for (const item of items) {
      const vector = this.vectorOf(item);
      const scored = centres.map(({ topic, centre }) => ({
        topic,
        score: similarity(vector, centre),
      }));
      scored.reduce((a, b) => (b.score > a.score ? b : a)).topic.items.push(item);
    }
  }

  /** The topics that have no page yet. */
  get fresh(): Topic[] {
    return this.all.filter((topic) => !topic.page);
  }

  /** Shares out the smallest new topics among the others, until those average a page's size. */
  absorbSmall(): void {
    if (this.room.notes.length < SMALL_ROOM) return;
    const most = Math.ceil(sum(this.fresh, weightOf) / MIN_AVERAGE);
    let count = this.fresh.length;
    for (const topic of this.fresh.sort((a, b) => weightOf(a) - weightOf(b))) {
      if (count <= most || weightOf(topic) >= SMALL) continue;
      this.byTitle.delete(titleKey(topic.title));
      this.placeBySimilarity(topic.items, this.nearest(topic.items, this.all).slice(0, SMALL));
      count--;
    }
  }

  /** Gives a new topic a title that its notes bear out. */
  async verify(topic: Topic): Promise<void> {
    if (topic.title === roomTitle(this.room.name)) return;
    const title = verifyTitle(
      topic.title,
      topic.items.flatMap((item) => item.sources),
    );
    if (title === topic.title) return;
    this.byTitle.delete(titleKey(topic.title));
    if (title === undefined) await this.group(topic.items);
    else for (const item of topic.items) this.place(item, title);
  }

  /** Groups items by similarity, and names each group by the words that set it apart. */
  private async group(items: PlanItem[]): Promise<void> {
    if (this.room.notes.length < SMALL_ROOM) {
      for (const item of items) this.place(item, roomTitle(this.room.name));
      return;
    }
    const size = (MAX_NOTES * items.length) / weightOf({ items });
    const groups = await collectInSlices(clusters(this.vectorsOf(items), size), this.clock);
    const names = groups.map((group) => group.map((i) => items[i]?.text ?? ''));
    await mapInSlices(groups.entries(), this.clock, ([n, group]) => {
      const others = [names[n - 1], names[n + 1], names.at(n - 2)].flatMap((texts) =>
        texts === names[n] ? [] : (texts ?? []),
      );
      const words = keywords(names[n] ?? [], others, 3).join(', ') || 'notes';
      const title = words.replace(/^./u, (c) => c.toUpperCase());
      for (const item of group.flatMap((i) => items[i] ?? [])) this.place(item, title);
    });
  }

  private centre(topic: Topic): Vector {
    const known = this.centres.get(topic);
    if (known?.size === topic.items.length) return known.centre;
    const centre = topic.page?.vector ?? centroid(this.vectorsOf(topic.items));
    this.centres.set(topic, { size: topic.items.length, centre });
    return centre;
  }

  vectorsOf(items: PlanItem[]): Vector[] {
    return items.map((item) => this.vectorOf(item));
  }

  private vectorOf(item: PlanItem): Vector {
    return this.vectors.get(item) ?? NO_TERMS;
  }
}

function weightOf({ items }: Pick<Topic, 'items'>): number {
  return sum(items, (item) => item.weight);
}

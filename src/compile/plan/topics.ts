import { clusters } from '../../text/cluster';
import { centroid, keywords, similarity, type Vector } from '../../text/similarity';
import { sum } from '../../util/lists';
import { foldCase } from '../../util/strings';
import { verifyTitle } from '../verify/headings';
import type { PlanItem } from './digests';

/** A page reads best with 8 to 25 notes. */
export const NOTES_PER_PAGE = 16;
const MAX_NOTES = 25;
/** A topic is cut up only well past that, since the model's grouping is better than ours. */
const OVERSIZE = 40;
const SMALL = 4;
const MIN_AVERAGE = 6;

export interface Topic {
  title: string;
  /** The page that has this topic already. */
  pageId?: string;
  /** What that page is about. */
  vector?: Vector;
  items: PlanItem[];
}

export function titleKey(title: string): string {
  return foldCase(title).trim();
}

/** A room's topics while it is planned, and what code does for them without a model. */
export class Topics {
  private readonly byTitle = new Map<string, Topic>();
  private readonly centres = new Map<Topic, { size: number; centre: Vector }>();

  constructor(
    existing: Topic[],
    private readonly vectors: Map<PlanItem, Vector | undefined>,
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

  /** Puts each item in the most similar of `candidates`. Without any, it makes topics. */
  placeBySimilarity(items: PlanItem[], candidates: Topic[]): void {
    if (candidates.length === 0) return this.group(items, '');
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
    return this.all.filter((topic) => !topic.pageId);
  }

  /** Shares out the smallest new topics among the others, until those average a page's size. */
  absorbSmall(): void {
    const most = Math.ceil(sum(this.fresh, weightOf) / MIN_AVERAGE);
    let count = this.fresh.length;
    for (const topic of this.fresh.sort((a, b) => weightOf(a) - weightOf(b))) {
      if (count <= most || weightOf(topic) >= SMALL) continue;
      this.byTitle.delete(titleKey(topic.title));
      this.placeBySimilarity(topic.items, this.nearest(topic.items, this.all).slice(0, SMALL));
      count--;
    }
  }

  /** Gives a new topic a title that its notes bear out, and cuts it up if it is far too large. */
  tidy(topic: Topic): void {
    const title = verifyTitle(
      topic.title,
      topic.items.flatMap((item) => item.sources),
    );
    const oversize = weightOf(topic) > OVERSIZE && topic.items.length > 1;
    if (title === topic.title && !oversize) return;
    this.byTitle.delete(titleKey(topic.title));
    if (oversize || title === undefined) this.group(topic.items, title ?? '');
    else for (const item of topic.items) this.place(item, title);
  }

  /** Groups items by similarity, and names each group by the words that set it apart. */
  private group(items: PlanItem[], family: string): void {
    const size = (MAX_NOTES * items.length) / weightOf({ items });
    const groups = [...clusters(this.vectorsOf(items), size)];
    const names = groups.map((group) => group.map((i) => items[i]?.text ?? ''));
    for (const [n, group] of groups.entries()) {
      const others = [names[n - 1], names[n + 1], names.at(n - 2)].flatMap((texts) =>
        texts === names[n] ? [] : (texts ?? []),
      );
      const words = keywords(names[n] ?? [], others, family ? 2 : 3).join(', ') || 'notes';
      const title = family ? `${family} (${words})` : words.replace(/^./u, (c) => c.toUpperCase());
      for (const item of group.flatMap((i) => items[i] ?? [])) this.place(item, title);
    }
  }

  private centre(topic: Topic): Vector {
    const known = this.centres.get(topic);
    if (known?.size === topic.items.length) return known.centre;
    const centre = topic.vector ?? centroid(this.vectorsOf(topic.items));
    this.centres.set(topic, { size: topic.items.length, centre });
    return centre;
  }

  vectorsOf(items: PlanItem[]): Vector[] {
    return items.map((item) => this.vectorOf(item));
  }

  private vectorOf(item: PlanItem): Vector {
    return this.vectors.get(item) ?? new Map<string, number>();
  }
}

export function weightOf({ items }: Pick<Topic, 'items'>): number {
  return sum(items, (item) => item.weight);
}

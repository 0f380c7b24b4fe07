import type { Clock } from '../../host';
import { cluster } from '../../text/cluster';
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

  /** Puts each item in the most similar of `candidates`. Without any, it makes topics. */
  async placeBySimilarity(items: PlanItem[], candidates: Topic[]): Promise<void> {
    if (candidates.length === 0) return this.group(items, '');
    const centres = candidates.map((topic) => ({ topic, centre: this.centre(topic) }));
    for (const item of items) {
      const vector = this.vectorOf(item);
      const scored = centres.map(({ topic, centre }) => ({
        topic,
        score: similarity(vector, centre),
      }));
      scored.reduce((a, b) => (b.score > a.score ? b : a)).topic.items.push(item);
      await this.clock.yieldToUi();
    }
  }

  /** Makes new topics the size of a page, and gives them titles that the notes bear out. */
  async tidy(): Promise<Topic[]> {
    const fresh = () => this.all.filter((topic) => !topic.pageId);
    const most = Math.ceil(sum(fresh(), weightOf) / MIN_AVERAGE);
    let count = fresh().length;
    for (const topic of fresh().sort((a, b) => weightOf(a) - weightOf(b))) {
      if (count <= most || weightOf(topic) >= SMALL) continue;
      this.byTitle.delete(titleKey(topic.title));
      await this.placeBySimilarity(
        topic.items,
        this.nearest(topic.items, this.all).slice(0, SMALL),
      );
      count--;
    }
    for (const topic of fresh()) {
      const title = verifyTitle(
        topic.title,
        topic.items.flatMap((item) => item.sources),
      );
      const oversize = weightOf(topic) > OVERSIZE && topic.items.length > 1;
      if (title === topic.title && !oversize) continue;
      this.byTitle.delete(titleKey(topic.title));
      if (oversize || title === undefined) await this.group(topic.items, title ?? '');
      else for (const item of topic.items) this.place(item, title);
    }
    return this.all.filter((topic) => topic.items.length > 0);
  }

  /** Groups items by similarity, and names each group by the words that set it apart. */
  private async group(items: PlanItem[], family: string): Promise<void> {
    const size = (MAX_NOTES * items.length) / weightOf({ items });
    const groups = await cluster(this.vectorsOf(items), size, this.clock);
    const names = groups.map((group) => group.map((i) => items[i]?.text ?? ''));
    for (const [n, group] of groups.entries()) {
      const others = [names[n - 1], names[n + 1], names.at(n - 2)].flatMap((texts) =>
        texts === names[n] ? [] : (texts ?? []),
      );
      const words = keywords(names[n] ?? [], others, family ? 2 : 3).join(', ') || 'notes';
      const title = family ? `${family} (${words})` : words.replace(/^./u, (c) => c.toUpperCase());
      for (const item of group.flatMap((i) => items[i] ?? [])) this.place(item, title);
      await this.clock.yieldToUi();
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

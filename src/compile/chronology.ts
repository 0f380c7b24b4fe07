import { positionOf } from '../sources/neighbours';
import { isExhibit, type Passage, type Source } from '../sources/note';
import { sortableDate } from '../sources/note-date';
import { NO_TERMS, similarity, vectorsOf } from '../text/similarity';
import { append, groupBy, sum } from '../util/lists';
import { compareText } from '../util/strings';
import { byPassage } from '../wiki/render/draft';

/** Below this likeness, two passages of a page share no more than its subject. */
const SAME_MATTER = 0.2;

export function dateOfSource({ note }: Source): string {
  return sortableDate(note);
}

/** Whether these passages tell a history: most of them are from the notes of particular days. */
export function isHistory(sources: Source[]): boolean {
  const notes = new Set(sources.map(({ note }) => note));
  return sum(notes, (note) => Number(sortableDate(note) !== '')) * 2 > notes.size;
}

/** Each passage once. Notes go by date, after those that have none, and each keeps its own order. */
export function inDateOrder(sources: Source[]): Source[] {
  return [...groupBy(byPassage(sources).values(), (source) => source.note)]
    .sort(([a], [b]) => compareText(sortableDate(a), sortableDate(b)))
    .flatMap(([, own]) => own.sort((a, b) => positionOf(a) - positionOf(b)));
}

export function newestFirst(sources: Source[]): Source[] {
  return inDateOrder(sources).reverse();
}

/**
 * Which of a page's passages may overturn which. Code cannot tell that one does, so each dated
 * passage is paired with the earlier one that is most like it, and the model sees both.
 */
export class LaterNews {
  private readonly later = new Map<Passage, Source[]>();

  constructor(sources: Source[]) {
    const prose = inDateOrder(sources).filter(({ passage }) => !isExhibit(passage));
    if (!prose.some(dateOfSource)) return;
    const vectors = vectorsOf(prose.map(({ passage }) => passage.text));
    prose.forEach((source, i) => {
      let [match, best] = [undefined as Source | undefined, SAME_MATTER];
      for (const [j, earlier] of prose.entries()) {
        if (earlier.note === source.note || !dateOfSource(source)) break;
        const score = similarity(vectors[i] ?? NO_TERMS, vectors[j] ?? NO_TERMS);
        if (score >= best) [match, best] = [earlier, score];
      }
      if (match) append(this.later, match.passage, source);
    });
  }

  /** The other passages that may overturn these, or those in turn, newest first. */
  about(sources: Source[]): Source[] {
    const found = byPassage(sources);
    const known = found.size;
    for (const passage of found.keys()) {
      for (const source of this.later.get(passage) ?? []) found.set(source.passage, source);
    }
    return newestFirst([...found.values()].slice(known));
  }

  /** Whether one of `news` is paired directly with one of `sources`. */
  overturns(news: Source[], sources: Source[]): boolean {
    const isNews = ({ passage }: Source) => news.some((each) => each.passage === passage);
    return sources.some(({ passage }) => this.later.get(passage)?.some(isNews));
  }
}

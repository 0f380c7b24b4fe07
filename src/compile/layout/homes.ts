import { positionOf } from '../../sources/neighbours';
import type { Source } from '../../sources/note';
import { termsOf } from '../../text/terms';
import { append, distinct } from '../../util/lists';
import { type Block, citesOf, type Draft, statementsOf } from '../../wiki/render/draft';

interface Place<T> {
  section: T;
  block: Block;
  /** The position, in its note, of the passage that stands here. */
  position: number;
}

/** Knows where each note's text stands on a page, and so where the rest of it belongs. */
export class Homes<T extends Draft> {
  private readonly places = new Map<string, Place<T>[]>();
  private readonly body: T[];
  private readonly empty?: T;
  private terms?: Set<string>[];

  constructor(sections: T[]) {
    this.body = sections.filter(({ heading }) => heading !== '');
    this.empty = this.body.find(({ blocks }) => blocks.length === 0);
    // The lead takes in nothing, unless it is the whole page.
    for (const section of this.body.length > 0 ? this.body : sections) {
      for (const block of section.blocks) {
        for (const source of citesOf(block)) {
          append(this.places, source.note.path, { section, block, position: positionOf(source) });
        }
      }
    }
    for (const places of this.places.values()) places.sort((a, b) => a.position - b.position);
  }

  /** The last place of the nearest passage up to this one in its note, or else the first after it. */
  near(source: Source): Place<T> | undefined {
    const places = this.places.get(source.note.path) ?? [];
    const position = positionOf(source);
    let [low, high] = [0, places.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((places[middle]?.position ?? 0) <= position) low = middle + 1;
      else high = middle;
    }
    return places[low - 1] ?? places[0];
  }

  /** For a note that the page leaves out: the section most like it, or else an empty one. */
  like({ note, passage }: Source): T | undefined {
    this.terms ??= this.body.map(({ heading, blocks }) => {
      const terms = blocks.flatMap(statementsOf).flatMap((statement) => [...statement.terms()]);
      return new Set([...termsOf(heading), ...terms]);
    });
    const wanted = distinct(termsOf(`${note.title}\n${passage.text.slice(0, 2000)}`));
    const scores = this.terms.map((terms) => wanted.filter((term) => terms.has(term)).length);
    const best = scores.reduce((most, score) => Math.max(most, score), 1);
    return this.body[scores.indexOf(best)] ?? this.empty;
  }
}

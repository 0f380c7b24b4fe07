// The first release kept no requests, and split notes otherwise. So the passage behind an id in one
// of its replies is found again from the id's number and from the words that cite it.

import { mustBePlaced, type Note, type Passage } from '../../sources/note';
import { termsIn } from '../analysis';

/** What a reply does with one id. */
export interface Use {
  /** The terms of the text that cites it. */
  terms: Set<string>;
  isPlaced: boolean;
}

/**
 * For each use, its passages in the note. Both are in the note's order, so this is the cheapest path
 * through the table of their distances. Where nothing tells them apart, they pair up one to one.
 */
export function align(uses: Use[], { passages }: Note): Passage[][] {
  interface Step {
    cost: number;
    use: number;
    passage: Passage;
    likeness: number;
    previous?: Step;
  }
  let above: Step[] = [];
  for (const [index, use] of uses.entries()) {
    const row: Step[] = [];
    for (const [i, passage] of passages.entries()) {
      const [previous] = [above[i - 1], row[i - 1], above[i]]
        .filter((step) => step !== undefined)
        .sort((a, b) => a.cost - b.cost);
      const likeness = likenessOf(use, passage);
      const cost = (previous?.cost ?? 0) + MISMATCH - likeness;
      row.push({ cost, use: index, passage, likeness, previous });
    }
    above = row;
  }
  const steps = uses.map((): Step[] => []);
  for (let step = above.at(-1); step; step = step.previous) steps[step.use]?.unshift(step);
  // A request for one section left passages out, which the path has to cross all the same.
  return steps.map((own) => {
    const alike = own.filter(({ likeness }) => likeness > 0);
    return (alike.length > 0 ? alike : own).map(({ passage }) => passage);
  });
}

/** Above the greatest likeness, so that a longer path never pays. */
const MISMATCH = 1.01;

/** From 0 to 1: the share of the passage's terms that the citing text has. */
export function likenessOf({ terms, isPlaced }: Use, passage: Passage): number {
  if (isPlaced && !mustBePlaced(passage)) return 0;
  const own = [...termsIn(passage)];
  const share = own.filter((term) => terms.has(term)).length / (own.length || 1);
  return isPlaced ? (1 + share) / 2 : share;
}

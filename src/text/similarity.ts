import type { Clock } from '../host';
import { countsOf, sum } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { termOf, termsOf, wordsOf } from './terms';

/** Weights by term, of unit length. Empty for a text without content words. */
export type Vector = Map<string, number>;

const TERMS_PER_VECTOR = 48;
/** A term that only one text has would be the strongest, yet relates that text to nothing. */
const UNSHARED_WEIGHT = 0.6;

/** Texts whose terms are weighed against each other. Only vectors of one corpus are comparable. */
export class Corpus {
  private readonly holders = new Map<string, number>();
  private size = 0;

  /** Returns the text's count of each term. */
  add(text: string): Map<string, number> {
    return this.addCounts(countsOf(termsOf(text)));
  }

  /** Adds a text whose terms are already counted. */
  addCounts(counts: Map<string, number>): Map<string, number> {
    countsOf(counts.keys(), this.holders);
    this.size++;
    return counts;
  }

  /** A text's `length` strongest terms by tf-idf, once all texts are added. */
  vectorOf(counts: Map<string, number>, length = TERMS_PER_VECTOR): Vector {
    const weights: [string, number][] = [];
    counts.forEach((times, term) => {
      const held = this.holders.get(term) ?? 1;
      const rarity = Math.log(1 + this.size / held) * (held === 1 ? UNSHARED_WEIGHT : 1);
      weights.push([term, (1 + Math.log(times)) * rarity]);
    });
    return unit(new Map(strongest(weights, length)));
  }

  /** Readable words that many of these added texts have and few of the others, the most telling first. */
  keywordsOf(texts: string[], count: number): string[] {
    const own = new Corpus();
    for (const text of texts) own.add(text);
    const elsewhere = (term: string) =>
      (this.holders.get(term) ?? 0) - (own.holders.get(term) ?? 0);
    const rarityOf = (term: string) => Math.log((this.size - own.size + 2) / (elsewhere(term) + 1));
    return mostTelling(texts, rarityOf, count);
  }
}

export const NO_TERMS: Vector = new Map();

/** The vectors of a few texts. */
export function vectorsOf(texts: string[]): Vector[] {
  const corpus = new Corpus();
  return texts.map((text) => corpus.add(text)).map((counts) => corpus.vectorOf(counts));
}

/** The vectors of any number of texts, with turns for the interface. */
export async function vectorsInSlices(texts: string[], clock: Clock): Promise<Vector[]> {
  const corpus = new Corpus();
  const counts = await mapInSlices(texts, clock, (text) => corpus.add(text));
  return mapInSlices(counts, clock, (own) => corpus.vectorOf(own));
}

/** The cosine of two vectors, from 0 to 1. */
export function similarity(a: Vector, b: Vector): number {
  if (a.size > b.size) return similarity(b, a);
  let product = 0;
  for (const [term, weight] of a) product += weight * (b.get(term) ?? 0);
  return product;
}

/** The direction that the vectors share. */
export function centroid(vectors: Vector[]): Vector {
  const total: Vector = new Map();
  for (const vector of vectors) {
    vector.forEach((weight, term) => total.set(term, (total.get(term) ?? 0) + weight));
  }
  return unit(total);
}

/** Readable words that many of `texts` have and few of `others`, the most telling first. */
export function keywords(texts: string[], others: string[], count: number): string[] {
  const corpus = new Corpus();
  for (const text of [...texts, ...others]) corpus.add(text);
  return corpus.keywordsOf(texts, count);
}

function mostTelling(texts: string[], rarityOf: (term: string) => number, count: number): string[] {
  const here = new Map<string, number>();
  const uses = new Map<string, number>();
  for (const text of texts) {
    const words = wordsOf(text).filter((word) => !/\p{N}|^[a-z]{1,2}$/u.test(word));
    countsOf(words, uses);
    countsOf(new Set(words.map(termOf)), here);
  }

  // Each term is shown in its commonest form.
  const scores = new Map<string, [string, number]>();
  for (const [word, times] of strongest([...uses], uses.size)) {
    const term = termOf(word);
    if (scores.has(term)) continue;
    scores.set(term, [word, (here.get(term) ?? 0) * rarityOf(term) * Math.log(2 + times)]);
  }
  return strongest([...scores.values()], count).map(([word]) => word);
}

/** The `count` entries of most weight. Ties go by key, so that the result is the same everywhere. */
export function strongest(entries: [string, number][], count: number): [string, number][] {
  return entries.sort((a, b) => b[1] - a[1] || (a[0] < b[0] ? -1 : 1)).slice(0, count);
}

/** Scales the weights in place. */
function unit(weights: Vector): Vector {
  const length = Math.sqrt(sum(weights.values(), (weight) => weight * weight));
  weights.forEach((weight, term) => weights.set(term, weight / length));
  return weights;
}

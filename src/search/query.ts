import type { Note } from '../sources/note';
import { termsOf } from '../text/terms';
import { countsOf, sum } from '../util/lists';

/** Search terms with their weights. */
export type Query = Map<string, number>;

/** What people look up although it is no word: `|>`, `\d`, `~w`, `C++`. */
const SYMBOL = /\b[a-z](?:#|\+\+)|[\\~][a-z]+|[|<>=@~!&*+#?:^%$-]{2,}/gi;
/** Emphasis or a question mark may be part of a symbol or stand beside it, so both are kept. */
const PUNCTUATION = /^\*+|\**[?!:]?$/g;
const LONGEST_SYMBOL = 12;
/** Words that are common in questions, and seldom say what it is about. */
const FILLER = new Set(
  termsOf(`something someone thing instead actually really need possible please know try without
  up out over off give put take go make`),
);
const FILLER_WEIGHT = 0.4;
/** A pasted essay is searched by its opening, which keeps a search quick. */
const MAX_TERMS = 64;

export function searchTermsOf(text: string): string[] {
  const terms = termsOf(text);
  for (const symbol of text.match(SYMBOL) ?? []) {
    if (symbol.length > LONGEST_SYMBOL) continue;
    const bare = symbol.replace(PUNCTUATION, '');
    terms.push(symbol.toLowerCase());
    if (bare !== symbol && bare.length > 1) terms.push(bare);
  }
  return terms;
}

/** The query for these texts, each with its weight. A term counts as in the first that has it. */
export function queryOf(...texts: [text: string, weight: number][]): Query {
  const query: Query = new Map();
  for (const [text, weight] of texts) {
    for (const term of searchTermsOf(text)) {
      if (query.has(term) || query.size === MAX_TERMS) continue;
      query.set(term, weight * (FILLER.has(term) ? FILLER_WEIGHT : 1));
    }
  }
  return query;
}

/** How much of the query each of a note's passages holds, as a share of the most that any does. */
export function passageMatches({ passages }: Note, query: Query): number[] {
  const matches = passages.map(({ headings, text }) => [
    ...new Set(searchTermsOf([...headings, text].join('\n')).filter((term) => query.has(term))),
  ]);
  const frequencies = countsOf(matches.flat());
  const weight = (term: string) => (query.get(term) ?? 0) / Math.sqrt(frequencies.get(term) ?? 1);
  const scores = matches.map((terms) => sum(terms, weight));
  const best = scores.reduce((most, score) => Math.max(most, score), 0);
  // The note may match by its title alone, and then its opening tells most.
  return scores.map((score, i) => (best > 0 ? score / best : i === 0 ? 1 : 0.5));
}

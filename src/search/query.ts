import type { Note, Passage } from '../sources/note';
import { termsOf } from '../text/terms';
import { countsOf, sum } from '../util/lists';
import { type Glossary, isSynonymGroup, RELATED_WEIGHT, searchTermsOf } from './search-terms';

/** Search terms with their weights. */
export type Query = Map<string, number>;

/** A word that has synonyms already counts through its group, so this is a bonus for an exact match. */
const EXACT_WEIGHT = 0.3;
/** Words that are common in questions, and seldom say what it is about. */
const FILLER = new Set(
  termsOf(`something someone thing instead actually really need possible please know try without
  up out over off give put take go make`),
);
const FILLER_WEIGHT = 0.4;
/** How much a question counts, against the one that followed it. */
const EARLIER_WEIGHT = 0.6;
/** A pasted essay is searched by its opening, which keeps a search quick. */
const MAX_TERMS = 64;

/** The query for the last of these questions. The earlier ones count for less and less. */
export function queryOf(questions: string[]): Query {
  const query: Query = new Map();
  for (const [age, question] of questions.toReversed().entries()) {
    const terms = searchTermsOf(question);
    for (const [i, term] of terms.entries()) {
      if (query.has(term) || query.size === MAX_TERMS) continue;
      const word = isSynonymGroup(term) ? terms[i - 1] : term;
      const filler = FILLER.has(word ?? '') ? FILLER_WEIGHT : 1;
      const exact = isSynonymGroup(terms[i + 1] ?? '') ? EXACT_WEIGHT : 1;
      query.set(term, EARLIER_WEIGHT ** age * filler * exact);
    }
  }
  return query;
}

/** A note's passages, those that hold most of the query first. */
export function rankPassages(note: Note, query: Query, glossary: Glossary): Passage[] {
  const inQuery = (terms: string[]) => [...new Set(terms.filter((term) => query.has(term)))];
  const matches = note.passages.map((passage) => {
    const text = [...passage.headings, passage.text].join('\n');
    const own = inQuery(searchTermsOf(text));
    return { passage, own, related: inQuery(glossary(text)).filter((term) => !own.includes(term)) };
  });
  const frequencies = countsOf(matches.flatMap(({ own }) => own));
  const weight = (term: string) => (query.get(term) ?? 0) / Math.sqrt(frequencies.get(term) ?? 1);
  return matches
    .map(({ passage, own, related }) => ({
      passage,
      score: sum(own, weight) + RELATED_WEIGHT * sum(related, weight),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
}

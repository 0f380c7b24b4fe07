import type { Note, Passage } from '../sources/note';
import { termsOf } from '../text/terms';
import { countsOf, sum } from '../util/lists';
import type { Glossary } from './glossary';
import { isIdea, LENT_WEIGHT, searchTermsOf } from './search-terms';

/** Search terms with their weights. */
export type Query = Map<string, number>;

/** A word that has synonyms already counts through its idea, so this is a bonus for the very word. */
const EXACT_WEIGHT = 0.3;
/** Words that carry a question along, and seldom say what it is about. */
const FILLER = new Set(
  termsOf(`something someone thing instead actually really need possible please know try without
  up out over off give put take go make`),
);
const FILLER_WEIGHT = 0.4;
/** How much a question counts, against the one that followed it. */
const EARLIER_WEIGHT = 0.6;
/** A pasted essay is searched by its opening, which keeps a search quick. */
const MOST_TERMS = 64;

/** The query for the last of these questions. The earlier ones count for less and less. */
export function queryOf(questions: string[]): Query {
  const query: Query = new Map();
  for (const [age, question] of questions.toReversed().entries()) {
    const terms = searchTermsOf(question);
    for (const [i, term] of terms.entries()) {
      if (query.has(term) || query.size === MOST_TERMS) continue;
      const word = isIdea(term) ? terms[i - 1] : term;
      const filler = FILLER.has(word ?? '') ? FILLER_WEIGHT : 1;
      const exact = isIdea(terms[i + 1] ?? '') ? EXACT_WEIGHT : 1;
      query.set(term, EARLIER_WEIGHT ** age * filler * exact);
    }
  }
  return query;
}

/** A note's passages, those that hold most of the query first. */
export function rankPassages(note: Note, query: Query, gloss: Glossary): Passage[] {
  const asked = (terms: string[]) => [...new Set(terms.filter((term) => query.has(term)))];
  const matches = note.passages.map((passage) => {
    const text = [...passage.headings, passage.text].join('\n');
    const own = asked(searchTermsOf(text));
    return { passage, own, lent: asked(gloss(text)).filter((term) => !own.includes(term)) };
  });
  const holders = countsOf(matches.flatMap(({ own }) => own));
  const worth = (term: string) => (query.get(term) ?? 0) / Math.sqrt(holders.get(term) ?? 1);
  return matches
    .map(({ passage, own, lent }) => ({
      passage,
      score: sum(own, worth) + LENT_WEIGHT * sum(lent, worth),
    }))
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
}

import MiniSearch from 'minisearch';
import type { Clock } from '../../host';
import { termsOf } from '../../notes/likeness/terms';
import { sum } from '../../notes/lists';
import { isExhibit, type Note, type Passage } from '../../notes/note';
import type { Entry } from './entries';
import { isIdea, searchTermsOf } from './synonyms';

/** Search terms with their weights. */
export type Query = Map<string, number>;

/** The notes that match a query, best first. */
export type Search = (query: Query, count: number) => Note[];

const BM25 = { k: 1.2, b: 1, d: 0 };
const WIKI_WEIGHT = 0.3;
/** A word that has synonyms already counts through its idea, so this is a bonus for the very word. */
const EXACT_WEIGHT = 0.3;
/** A longer word that starts alike, or one that is a letter off, is often another word. */
const NEAR_WEIGHTS = { prefix: 0.15, fuzzy: 0.45 };
/** Words that carry a question along, and seldom say what it is about. */
const FILLER = new Set(
  termsOf(`something someone thing instead actually really need possible please know try without
  up out over off give put take go make`),
);
const FILLER_WEIGHT = 0.4;
/** A question that names a room is mostly after a note in it, however common the name is. */
const ROOM_WEIGHT = 1.5;
/** A note tends to open with what it is for, so this many terms of its prose count twice. */
const OPENING_TERMS = 30;
/** How much a question counts, against the one that followed it. */
const EARLIER_WEIGHT = 0.6;
/** A pasted essay is searched by its opening, which keeps a search quick. */
const MOST_TERMS = 64;

export async function indexNotes(entries: Entry[], clock: Pick<Clock, 'breathe'>): Promise<Search> {
  // A note is one field. Separate ones would each have their own idea of which words are rare.
  const index = new MiniSearch({
    fields: ['note', 'wiki'],
    tokenize: (terms) => terms.split(' '),
    processTerm: (term) => term,
  });
  for (const [id, { note, wiki }] of entries.entries()) {
    const terms = [...searchTermsOf(textOf(note)), ...openingOf(note)];
    const own = new Set(terms);
    const added = searchTermsOf(wiki).filter((term) => !own.has(term));
    index.add({ id, note: terms.join(' '), wiki: added.join(' ') });
    await clock.breathe();
  }

  const rooms = entries.map(({ note }) => termsOf(note.room.split('/').at(-1) ?? ''));

  return (query, count) =>
    index
      .search([...query.keys()].join(' '), {
        bm25: BM25,
        boost: { wiki: WIKI_WEIGHT },
        boostTerm: (term) => query.get(term) ?? 1,
        weights: NEAR_WEIGHTS,
        // Pairs of Han characters are indexed, and a single one can be a word.
        prefix: (term) => !isIdea(term) && (term.length >= 4 || /^\p{sc=Han}$/u.test(term)),
        fuzzy: (term) => (!isIdea(term) && /^\D{6,}$/.test(term) ? 1 : false),
      })
      // MiniSearch multiplies by the number of matching terms, which favours long notes.
      .map(({ id, score, queryTerms }) => ({ id: Number(id), score: score / queryTerms.length }))
      .map(({ id, score }) => ({
        id,
        score: names(query, rooms[id]) ? score * ROOM_WEIGHT : score,
      }))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .slice(0, count)
      .flatMap(({ id }) => entries[id]?.note ?? []);
}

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
export function rankPassages(note: Note, query: Query): Passage[] {
  const holders = new Map<string, number>();
  const matches = note.passages.map((passage) => {
    const all = searchTermsOf([...passage.headings, passage.text].join('\n'));
    const terms = [...new Set(all.filter((term) => query.has(term)))];
    for (const term of terms) holders.set(term, (holders.get(term) ?? 0) + 1);
    return { passage, terms };
  });
  const worth = (term: string) => (query.get(term) ?? 0) / Math.sqrt(holders.get(term) ?? 1);
  return matches
    .map(({ passage, terms }) => ({ passage, score: sum(terms, worth) }))
    .sort((a, b) => b.score - a.score)
    .map(({ passage }) => passage);
}

function names(query: Query, room: string[] = []): boolean {
  return room.length > 0 && room.every((term) => query.has(term));
}

function openingOf({ passages }: Note): string[] {
  const terms: string[] = [];
  for (const passage of passages) {
    if (terms.length >= OPENING_TERMS) break;
    if (!isExhibit(passage)) terms.push(...searchTermsOf(passage.text).slice(0, OPENING_TERMS));
  }
  return terms.slice(0, OPENING_TERMS);
}

/** The title mostly stands in the path as well, and so counts twice. */
function textOf({ path, title, date, tags, properties, passages }: Note): string {
  return [
    path.replace(/\.md$/i, ''),
    title,
    date ?? '',
    ...tags,
    ...Object.values(properties),
    ...new Set(passages.flatMap(({ headings }) => headings)),
    ...passages.map(({ text }) => text),
  ].join('\n');
}

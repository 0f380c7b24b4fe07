import MiniSearch from 'minisearch';
import type { Clock } from '../host';
import { isExhibit, type Note } from '../sources/note';
import { termsOf } from '../text/terms';
import { countsOf, sum } from '../util/lists';
import type { Entry } from './entries';
import type { Glossary } from './glossary';
import type { Query } from './query';
import { isIdea, LENT_WEIGHT, searchTermsOf } from './search-terms';

/** The notes that match a query, best first. */
export type Search = (query: Query, count: number) => Note[];

interface Match {
  note: Note;
  score: number;
}

const BM25 = { k: 1.6, b: 1, d: 0 };
/** A longer word that starts alike, or one that is a letter off, is often another word. */
const NEAR_WEIGHTS = { prefix: 0.15, fuzzy: 0.45 };
/** A question that names a room is mostly after a note in it, however common the name is. */
const NAMED_ROOM_WEIGHT = 1.5;
/** The best matches show which room a question is about. One that holds them all gains this much. */
const LEADING_ROOM_BONUS = 0.7;
const LEADING_MATCHES = 20;
/** These keep a search quick: the pairs of a term and a note to score, and the notes to weigh. */
const MOST_SCORED = 12_000;
const MOST_WEIGHED = 500;
/** A note tends to open with what it is for, so this many terms of its prose count twice. */
const OPENING_TERMS = 30;

export async function indexNotes(
  entries: Entry[],
  gloss: Glossary,
  clock: Pick<Clock, 'yieldToUi'>,
): Promise<Search> {
  // A note is one field. Separate ones would each have their own idea of which words are rare.
  const index = new MiniSearch({
    fields: ['own', 'lent'],
    tokenize: (terms) => terms.split(' '),
    processTerm: (term) => term,
  });
  const holders = new Map<string, number>();
  for (const [id, entry] of entries.entries()) {
    const { own, lent } = fieldsOf(entry, gloss);
    index.add({ id, own: own.join(' '), lent: lent.join(' ') });
    countsOf(new Set([...own, ...lent]), holders);
    await clock.yieldToUi();
  }

  return (query, count) => {
    const matches = index
      .search(affordableTerms(query, holders).join(' '), {
        bm25: BM25,
        boost: { lent: LENT_WEIGHT },
        boostTerm: (term) => query.get(term) ?? 1,
        weights: NEAR_WEIGHTS,
        // Pairs of Han characters are indexed, and a single one can be a word.
        prefix: (term) => !isIdea(term) && (term.length >= 4 || /^\p{sc=Han}$/u.test(term)),
        fuzzy: (term) => (!isIdea(term) && /^\D{6,}$/.test(term) ? 1 : false),
      })
      // MiniSearch multiplies by the number of matching terms, which favours long notes.
      .map(({ id, score, queryTerms }) => ({ id: Number(id), score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .slice(0, MOST_WEIGHED)
      .flatMap(({ id, score }) => (entries[id] ? { note: entries[id].note, score } : []));
    return favourLeadingRooms(favourNamedRooms(matches, query))
      .slice(0, count)
      .map(({ note }) => note);
  };
}

/** The query's terms, rarest first. In a large vault the commonest cost most and tell least. */
function affordableTerms(query: Query, holders: Map<string, number>): string[] {
  const cost = (term: string) => holders.get(term) ?? 0;
  let spent = 0;
  return [...query.keys()]
    .sort((a, b) => cost(a) - cost(b))
    .filter((term) => {
      const isAffordable = spent < MOST_SCORED;
      spent += cost(term);
      return isAffordable;
    });
}

function favourNamedRooms(matches: Match[], query: Query): Match[] {
  return weighRooms(matches, (room) => {
    const name = termsOf(room.split('/').at(-1) ?? '');
    return name.length > 0 && name.every((term) => query.has(term)) ? NAMED_ROOM_WEIGHT : 1;
  });
}

function favourLeadingRooms(ranked: Match[]): Match[] {
  const leading = ranked.slice(0, LEADING_MATCHES);
  const total = sum(leading, ({ score }) => score);
  return weighRooms(ranked, (room) => {
    const held = sum(leading, ({ note, score }) => (note.room === room ? score : 0));
    return 1 + (LEADING_ROOM_BONUS * held) / total;
  });
}

/** Best first. Ties keep their order. */
function weighRooms(matches: Match[], weightOf: (room: string) => number): Match[] {
  const rooms = new Set(matches.map(({ note }) => note.room));
  const weights = new Map([...rooms].map((room) => [room, weightOf(room)]));
  return matches
    .map(({ note, score }) => ({ note, score: score * (weights.get(note.room) ?? 1) }))
    .sort((a, b) => b.score - a.score);
}

function fieldsOf({ note, wiki }: Entry, gloss: Glossary): { own: string[]; lent: string[] } {
  const text = textOf(note);
  // A title is what people put in other words, so its plain words count as much as it does.
  const plainTitle = gloss(note.title);
  const own = [...searchTermsOf(text), ...openingOf(note), ...plainTitle, ...plainTitle];
  const owned = new Set(own);
  const lent = [...searchTermsOf(wiki), ...gloss(text)].filter((term) => !owned.has(term));
  return { own, lent };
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

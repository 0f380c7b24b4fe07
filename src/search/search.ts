import MiniSearch from 'minisearch';
import type { Clock } from '../host';
import { isExhibit, type Note } from '../sources/note';
import { termsOf } from '../text/terms';
import { countsOf, sum } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import type { SearchEntry } from './entries';
import { type Query, searchTermsOf } from './query';

/** The notes that match a query, best first. */
export type Search = (query: Query, count: number) => Match[];

interface Match {
  note: Note;
  score: number;
}

/** Words that only the wiki has for a note count for less than its own. */
const RELATED_WEIGHT = 0.3;
const BM25 = { k: 1.6, b: 0.6, d: 0 };
/** A longer word that starts alike, or one that is a letter off, is often another word. */
const NEAR_WEIGHTS = { prefix: 0.15, fuzzy: 0.45 };
/** A question that names a room is mostly after a note in it, however common the name is. */
const NAMED_ROOM_WEIGHT = 1.5;
/** The best matches show which room a question is about. One that holds them all gains this much. */
const LEADING_ROOM_BONUS = 0.7;
const LEADING_MATCHES = 20;
/** These keep a search quick: the pairs of a term and a note to score, and the notes to rerank. */
const MAX_SCORED = 12_000;
const MAX_RERANKED = 500;
/** A note tends to open with what it is for, so this many terms of its prose count twice. */
const OPENING_TERMS = 30;

export async function indexNotes(entries: SearchEntry[], clock: Clock): Promise<Search> {
  // A note is one field. Separate ones would each have their own idea of which words are rare.
  const index = new MiniSearch({
    fields: ['own', 'related'],
    tokenize: (terms) => terms.split(' '),
    processTerm: (term) => term,
  });
  const frequencies = new Map<string, number>();
  await mapInSlices(entries.entries(), clock, ([id, entry]) => {
    const { own, related } = fieldsOf(entry);
    index.add({ id, own: own.join(' '), related: related.join(' ') });
    countsOf(new Set([...own, ...related]), frequencies);
  });

  return (query, count) => {
    const matches = index
      .search(termsWithinBudget(query, frequencies).join(' '), {
        bm25: BM25,
        boost: { related: RELATED_WEIGHT },
        boostTerm: (term) => query.get(term) ?? 1,
        weights: NEAR_WEIGHTS,
        // Pairs of Han characters are indexed, and a single one can be a word.
        prefix: (term) => term.length >= 4 || /^\p{sc=Han}$/u.test(term),
        fuzzy: (term) => (/^\D{6,}$/.test(term) ? 1 : false),
      })
      // MiniSearch multiplies by the number of matching terms, which favours long notes.
      .map(({ id, score, queryTerms }) => ({ id: Number(id), score: score / queryTerms.length }))
      .sort((a, b) => b.score - a.score || a.id - b.id)
      .slice(0, MAX_RERANKED)
      .flatMap(({ id, score }) => (entries[id] ? { note: entries[id].note, score } : []));
    return favourLeadingRooms(favourNamedRooms(matches, query)).slice(0, count);
  };
}

/** The query's terms, rarest first. In a large vault the commonest cost most and tell least. */
function termsWithinBudget(query: Query, frequencies: Map<string, number>): string[] {
  const cost = (term: string) => frequencies.get(term) ?? 0;
  let spent = 0;
  return [...query.keys()]
    .sort((a, b) => cost(a) - cost(b))
    .filter((term) => {
      const fits = spent < MAX_SCORED;
      spent += cost(term);
      return fits;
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

function fieldsOf({ note, properties, pageText }: SearchEntry) {
  const own = [...searchTermsOf(`${searchedText(note)}\n${properties}`), ...openingOf(note)];
  const owned = new Set(own);
  const related = searchTermsOf(pageText).filter((term) => !owned.has(term));
  return { own, related };
}

function openingOf({ passages }: Note): string[] {
  const terms: string[] = [];
  for (const passage of passages) {
    if (terms.length >= OPENING_TERMS) break;
    if (!isExhibit(passage)) terms.push(...searchTermsOf(passage.text).slice(0, OPENING_TERMS));
  }
  return terms.slice(0, OPENING_TERMS);
}

/** The title is mostly in the path as well, and so counts twice. */
function searchedText({ path, title, date, tags, passages }: Note): string {
  return [
    path.replace(/\.md$/i, ''),
    title,
    date ?? '',
    ...tags,
    ...new Set(passages.flatMap(({ headings }) => headings)),
    ...passages.map(({ text }) => text),
  ].join('\n');
}

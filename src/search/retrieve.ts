import { dateOfSource, inDateOrder, newestFirst } from '../compile/chronology';
import { type Note, type Passage, type Source, sourcesOf } from '../sources/note';
import { sortableDate } from '../sources/note-date';
import { groupBy } from '../util/lists';
import type { Library } from './entries';
import type { Lookup } from './lookup';
import { passageMatches } from './query';
import type { Search } from './search';

/** How many of the best notes have their passages ranked. */
const NOTES_RANKED = 40;
/** The share of a note's relevance that even a passage without a matching word gets. */
const BY_ITS_NOTE = 0.3;
/** Meaning and words count alike where there are both. */
const MEANING_SHARE = 0.5;
/** What stands in the wiki beside the best few passages is as likely to have changed them. */
const LEADING_PASSAGES = 5;
const BESIDE_LEADING = 0.35;
const OF_SUBJECT = 0.45;
/** On top of that for the subject's newest note, down to nothing for its oldest. */
const NEWEST = 0.3;
const IN_PERIOD = 0.5;
const OUTSIDE_PERIOD_FACTOR = 0.4;
const OPEN_TASK = 0.6;
/** As shares of the best score: below the first is noise, and above the second a clear match. */
const LEAST_SHARE = 0.12;
const STRONG_SHARE = 0.6;

const OPEN_BOX = /^[\s>]*(?:[-*+]|\d+[.)]) \[ \] /m;

/** How near in meaning passages are to the question, as cosines. It may hold only the nearest. */
export type Nearness = Map<Passage, { source: Source; cosine: number }>;

export interface Retrieved {
  /** The best first. */
  sources: Source[];
  /** What the question's subjects, period and tasks take in. A complete answer rests on all of it. */
  asked: Source[];
}

/** Ranks passages for a question: by words and meaning, and by what the wiki knows of them. */
export function retrieve(
  lookup: Lookup,
  library: Library,
  search: Search,
  nearness?: Nearness,
): Retrieved {
  const { subjects, period, wantsTasks } = lookup;
  const scores = new Map<Passage, { source: Source; score: number }>();
  const scoreOf = ({ passage }: Source) => scores.get(passage)?.score ?? 0;
  const add = (source: Source, score: number) =>
    scores.set(source.passage, { source, score: scoreOf(source) + score });
  const best = () => [...scores.values()].sort((a, b) => b.score - a.score);

  const wordShare = nearness ? 1 - MEANING_SHARE : 1;
  const matches = search(lookup.query, NOTES_RANKED);
  for (const { note, score } of matches) {
    const relevance = (wordShare * score) / (matches[0]?.score ?? 1);
    const own = passageMatches(note, lookup.query);
    sourcesOf(note).forEach((source, i) =>
      add(source, relevance * (BY_ITS_NOTE + (1 - BY_ITS_NOTE) * (own[i] ?? 0))),
    );
  }
  if (nearness) addMeaning(nearness, scoreOf, add);
  for (const { source: leading } of best().slice(0, LEADING_PASSAGES)) {
    const beside = library.sections.get(leading.passage) ?? [];
    for (const source of beside.filter((each) => dateOfSource(each) > dateOfSource(leading))) {
      add(source, Math.max(0, BESIDE_LEADING * scoreOf(leading) - scoreOf(source)));
    }
  }

  const ofSubjects = inDateOrder(subjects.flatMap((subject) => subject.sources));
  ofSubjects.forEach((source, i) =>
    add(source, OF_SUBJECT + (NEWEST * (i + 1)) / ofSubjects.length),
  );
  const notes = period || wantsTasks ? [...library.entries.values()].map(({ note }) => note) : [];
  const isInPeriod = (note: Note) =>
    !period || (sortableDate(note) >= period.from && sortableDate(note) <= period.to);
  const isOpenTask = ({ passage }: Source) => OPEN_BOX.test(passage.text);
  const inPeriod = period ? newestFirst(notes.filter(isInPeriod).flatMap(sourcesOf)) : [];
  const tasks = wantsTasks ? newestFirst(notes.flatMap(sourcesOf).filter(isOpenTask)) : [];
  for (const source of inPeriod) add(source, IN_PERIOD);
  for (const source of tasks) add(source, OPEN_TASK);
  // A period that holds no note is more likely the date of an event than of the notes on it.
  for (const entry of inPeriod.length > 0 ? scores.values() : []) {
    if (!isInPeriod(entry.source.note)) entry.score *= OUTSIDE_PERIOD_FACTOR;
  }

  const ranked = best();
  const least = (ranked[0]?.score ?? 0) * LEAST_SHARE;
  const strong = ranked
    .filter(({ score }) => score >= (ranked[0]?.score ?? 0) * STRONG_SHARE)
    .map(({ source }) => source);
  const narrowest =
    [ofSubjects, tasks, inPeriod, strong].find((sources) => sources.length > 0) ?? [];
  return {
    sources: ranked.filter(({ score }) => score >= least).map(({ source }) => source),
    asked: narrowest.filter(
      (source) =>
        (inPeriod.length === 0 || isInPeriod(source.note)) &&
        (tasks.length === 0 || isOpenTask(source)),
    ),
  };
}

/** Cosines have no fixed scale, so each counts by how far it stands above the last that is ranked. */
function addMeaning(
  nearness: Nearness,
  scoreOf: (source: Source) => number,
  add: (source: Source, score: number) => void,
): void {
  const byNote = [...groupBy(nearness.values(), ({ source }) => source.note)]
    .map(([note, own]) => ({ note, cosine: Math.max(...own.map(({ cosine }) => cosine)) }))
    .sort((a, b) => b.cosine - a.cosine);
  const [top, floor] = [byNote[0]?.cosine ?? 1, byNote[NOTES_RANKED]?.cosine ?? 0];
  const relevance = (cosine = floor) =>
    (MEANING_SHARE * Math.max(0, cosine - floor)) / (top - floor || 1);
  for (const { note, cosine } of byNote.slice(0, NOTES_RANKED)) {
    const sources = sourcesOf(note);
    const byWords = Math.max(...sources.map(scoreOf));
    for (const source of sources) {
      const own = relevance(nearness.get(source.passage)?.cosine);
      // A note's best passage by meaning need not be its best by words, and the note has both.
      const lift = own === relevance(cosine) ? byWords - scoreOf(source) : 0;
      add(source, lift + Math.max(own, BY_ITS_NOTE * relevance(cosine)));
    }
  }
}

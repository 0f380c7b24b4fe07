import type { ParsedResult } from 'chrono-node';
import type { Clock } from '../host';
import { namesOf } from '../sources/names';
import type { NoteFile } from '../sources/vault';
import { NameIndex } from '../text/names';
import { groupBy } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { foldCase } from '../util/strings';
import { timestamp } from '../util/timestamp';
import type { Library, WikiSubject } from './entries';
import { type Query, queryOf } from './query';

/** What a question asks for, in terms that code can look up. */
export interface Lookup {
  query: Query;
  /** The subjects that it is about. */
  subjects: WikiSubject[];
  period?: Period;
  /** Whether it asks what is still to do. */
  wantsTasks: boolean;
}

/** From one day to another, both included, as YYYY-MM-DD. */
export interface Period {
  from: string;
  to: string;
}

/** How much a question counts, against the one that followed it. */
const EARLIER_WEIGHT = 0.6;
/** How much a subject's other names count, against the one that was used. */
const OTHER_NAME_WEIGHT = 0.7;
const TASKS =
  /\b(?:tasks?|to-?dos?|(?:open|outstanding) (?:actions?|items?)|(?:left|still \w+) to do)\b/i;
/** Only a question's opening is read for dates, since a pasted essay would take long. */
const DATED_LENGTH = 300;
const SAMPLE_QUESTION = 'What happened last week, on 3 May 2024 and in June?';

/** Things that a question may name: a subject, a note, or both. */
interface Named {
  names: string[];
  subjects: WikiSubject[];
}

/** Returns a function that reads the last of some questions, without a model. */
export async function questionReader(
  { subjects }: Library,
  files: NoteFile[],
  clock: Clock,
): Promise<(questions: string[], today: string) => Lookup> {
  const { casual, Chrono } = await import('chrono-node/en');
  // Patterns are compiled on their first use, and to machine code on their second. That would hold
  // up the first questions, so each parser is run here.
  const parsers = [...casual.parsers, ...casual.parsers];
  await mapInSlices(parsers, clock, (parser) =>
    new Chrono({ parsers: [parser], refiners: casual.refiners }).parse(SAMPLE_QUESTION),
  );
  const byTitle = groupBy(subjects, ({ title }) => foldCase(title));
  const ofNotes = await mapInSlices(files, clock, (file): Named => {
    const names = namesOf(file).map(foldCase);
    return { names, subjects: names.flatMap((name) => byTitle.get(name) ?? []) };
  });
  const withNote = new Set(ofNotes.flatMap(({ names }) => names));
  const ofPages = [...byTitle]
    .filter(([title]) => !withNote.has(title))
    .map(([title, own]) => ({ names: [title], subjects: own }));
  const index = new NameIndex<Named>();
  for (const named of [...ofNotes, ...ofPages]) {
    if (named.names.length + named.subjects.length < 2) continue;
    for (const name of named.names) index.add(name, named);
  }

  return (questions, today) => {
    const [last = '', ...earlier] = questions.toReversed();
    const [year = 0, month = 1, day] = today.split('-').map(Number);
    const now = new Date(year, month - 1, day, 12);
    const dates = casual.parse(last.slice(0, DATED_LENGTH), now);
    const found = dates
      .map((date) => ({ date, period: periodOf(date, last, now) }))
      .find(({ period }) => period);
    // A follow-up that names nothing goes on about the same things.
    const named =
      [last, ...earlier].map((text) => [...index.namedIn(text)]).find((own) => own.length > 0) ??
      [];
    return {
      query: queryOf(
        // Words such as "last month" would match notes by chance, but a date as written may stand in one.
        [found && !/\d/.test(found.date.text) ? last.replace(found.date.text, ' ') : last, 1],
        [named.flatMap(({ names }) => names).join('\n'), OTHER_NAME_WEIGHT],
        ...earlier.map((text, age): [string, number] => [text, EARLIER_WEIGHT ** (age + 1)]),
      ),
      subjects: named.flatMap((each) => each.subjects),
      period: found?.period,
      wantsTasks: TASKS.test(last),
    };
  };
}

/** The days that an expression such as "last week" or "in November" stands for. */
function periodOf(
  { start, end, text, index }: ParsedResult,
  question: string,
  now: Date,
): Period | undefined {
  if (/^now$|second|minute|hour/i.test(text) || !/\d|\w{4}|^May$/.test(text)) return undefined;
  const from = start.date();
  const to = end?.date() ?? new Date(from);
  // Notes tell of the past, so "in November" means the last one.
  if (from > now && !start.isCertain('year'))
    for (const date of [from, to]) date.setFullYear(date.getFullYear() - 1);
  const count = /\b(?:last|past) \w+ (?:day|week|month|year)s\b/i.test(text);

  if (count || /\bsince\s+(?:\w+\s+)?$/i.test(question.slice(0, index))) to.setTime(now.getTime());
  else if (/week\b/i.test(text)) {
    from.setDate(from.getDate() - ((from.getDay() + 6) % 7));
    to.setTime(from.getTime());
    to.setDate(to.getDate() + 6);
  } else if (/year/i.test(text)) {
    from.setMonth(0, 1);
    to.setMonth(11, 31);
  } else if (!start.isCertain('day') && !start.isCertain('weekday')) {
    if (!start.isCertain('month')) return undefined;
    from.setDate(1);
    to.setMonth(to.getMonth() + 1, 0);
  }
  return { from: dayOf(from), to: dayOf(to) };
}

function dayOf(date: Date): string {
  return timestamp({ now: () => date.getTime() }).slice(0, 10);
}

import type { Clock } from '../../host';
import type { Form, Reading } from './facts';

/** Languages that name their months. Dates in any other are compared number by number. */
const LOCALES = 'en de fr es it pt nl sv da pl tr id ru uk ar ar-SY hi'.split(' ');

const months = new Map([['sept', 9]]);
const unread = readMonthNames();

/** Loads ahead, a language at a time, the names that the first date would load all at once. */
export async function loadMonthNames(clock: Pick<Clock, 'yieldToUi'>): Promise<void> {
  do await clock.yieldToUi();
  while (!unread.next().done);
}

function monthOf(word = ''): number | undefined {
  while (!unread.next().done);
  return months.get(word.toLowerCase());
}

function* readMonthNames(): Generator<void> {
  for (const locale of LOCALES) yield addNames(locale, 'long');
  // Short names are English only: elsewhere they are words such as "set", "out" and "ago".
  addNames('en', 'short');
}

function addNames(locale: string, length: 'long' | 'short'): void {
  const format = new Intl.DateTimeFormat(locale, {
    month: length,
    day: 'numeric',
    timeZone: 'UTC',
  });
  for (let month = 1; month <= 12; month++) {
    const parts = format.formatToParts(Date.UTC(2000, month - 1));
    const name = parts.find(({ type }) => type === 'month')?.value.toLowerCase();
    if (name && !months.has(name)) months.set(name, month);
  }
}

type Field = string | number | undefined;

function date(yearField: Field, monthField: Field, dayField: Field): Reading | undefined {
  const [year, month, day] = [yearField, monthField, dayField].map((field) => Number(field ?? 0));
  if (!month || month > 12 || (dayField !== undefined && (!day || day > 31))) return undefined;
  const [inYear, inMonth] = [`date ${year}-${month}`, `date --${month}-${day}`];
  // A note that says "March 5" and is dated 2026 supports "March 5, 2026".
  const undated = `undated ${month}-${day}`;
  if (!day) return { meanings: [[inYear]], gives: [inYear, `${year}`, `month ${month}`] };
  const parts = [`month ${month}`, `day ${day}`];
  if (!year) return { meanings: [[inMonth]], gives: [inMonth, undated, ...parts] };
  const full = `date ${year}-${month}-${day}`;
  return {
    meanings: [[full], [undated, `${year}`]],
    gives: [full, inYear, inMonth, `${year}`, ...parts],
  };
}

/** `3/4/2026` is in March or in April. */
function either(...readings: (Reading | undefined)[]): Reading | undefined {
  const valid = readings.filter((reading) => reading !== undefined);
  if (valid.length === 0) return undefined;
  return {
    meanings: valid.flatMap(({ meanings }) => meanings),
    gives: valid.flatMap(({ gives }) => gives),
  };
}

/** `3/16` is a day of the year, or just two numbers. */
function dayOrFraction([, first, second]: RegExpExecArray): Reading | undefined {
  const numbers = [first, second].map((digits) => String(Number(digits)));
  const fraction = { meanings: [numbers], gives: numbers };
  return either(fraction, date(undefined, first, second), date(undefined, second, first));
}

/** Without a year, "may" and "march" are verbs. */
function named(year: Field, name: string | undefined, day: Field): Reading | undefined {
  return !year && /^ma(?:y|rch)$/.test(name ?? '') ? undefined : date(year, monthOf(name), day);
}

function form(pattern: string, read: Form['read']): Form {
  return { kind: 'date', pattern: new RegExp(pattern, 'gu'), read };
}

const YEAR = '([12]\\d{3})';
const DAY = '(\\d{1,2})(?:st|nd|rd|th|er)?';
/** With a least length over 1, V8 unrolls this class and takes some 70 ms to compile a pattern. */
const NAME = '([\\p{L}\\p{M}]{1,14})\\.?';
const START = '(?:^|[^\\p{L}\\p{N}])';
const END = '(?!\\d|[.,:]\\d)';

export const DATE_FORMS: Form[] = [
  form(`\\b${YEAR}([-/.]) ?(\\d\\d?)\\2 ?(\\d\\d?)(?!\\d)`, (m) => date(m[1], m[3], m[4])),
  form(`\\b(\\d\\d?)([-/.])(\\d\\d?)\\2${YEAR}(?!\\d)`, (m) =>
    either(date(m[4], m[3], m[1]), m[2] === '.' ? undefined : date(m[4], m[1], m[3])),
  ),
  form(`\\b(?:${YEAR} ?[年년] ?)?(\\d\\d?) ?[月월] ?(\\d\\d?) ?[日号일]`, (m) =>
    date(m[1], m[2], m[3]),
  ),
  form(`\\b${YEAR} ?[年년] ?(\\d\\d?) ?[月월]`, (m) => date(m[1], m[2], undefined)),
  form(`\\b${DAY}\\.?\\s(?:of |de )?${NAME},?\\s(?:de )?${YEAR}${END}`, (m) =>
    named(m[3], m[2], m[1]),
  ),
  form(`${START}${NAME}\\s${DAY}(?:,?\\s${YEAR})?${END}\\b`, (m) => named(m[3], m[1], m[2])),
  form(`\\b${DAY}\\.?\\s(?:of |de )?${NAME}`, (m) => named(undefined, m[2], m[1])),
  form(`${START}${NAME},?\\s(?:of |de )?${YEAR}${END}`, (m) => named(m[2], m[1], undefined)),
  form(`\\b${YEAR}-(\\d\\d)\\b(?!-\\d)`, (m) => date(m[1], m[2], undefined)),
  form('(?:^|[^\\w/.,:])(\\d\\d?)/(\\d\\d?)(?![\\w/]|[.,:]\\d)', dayOrFraction),
];

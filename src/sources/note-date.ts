import type { NoteProperties } from './properties';

const DATE_PROPERTIES = ['date', 'created', 'datecreated', 'creationdate', 'createdat', 'day'];
const MONTHS =
  'january february march april may june july august september october november december'.split(
    ' ',
  );

const YEAR_FIRST = /(?:^|\D)(\d{4})(?:[-/._ ]|年 ?)(\d\d?)(?:[-/._ ]|月 ?)(\d\d?)(?!\d)/;
const COMPACT = /(?:^|[^\da-z])((?:19|20)\d\d)(\d\d)(\d\d)(?:\d{4}|\d{6})?(?!\d)/i;
const YEAR_LAST = /(?:^|\D)((\d\d?)([-/._])(\d\d?)\3(\d{4}))(?!\d)/;
const DAY_MONTH =
  /(?:^|\D)(\d\d?)(?:st|nd|rd|th|\.)?[ -]?(?:of )?([a-z]{3,9})\.?,?[ -]?(\d{4})(?!\d)/i;
const MONTH_DAY = /\b([a-z]{3,9})\.?[ -](\d\d?)(?:st|nd|rd|th)?,?[ -](\d{4})(?!\d)/i;
const YEAR_MONTH = /(?:^|\D)(\d{4})[ -]([a-z]{3,9})[ -](\d\d?)(?!\d)/i;
const JOURNAL_PATH = /(?:^|\/)(\d{4})\/(\d\d?)(?:[ -][^/]*)?\/(\d\d?)(?: [a-z]+day)?\.md$/i;

/** YYYY-MM-DD, or the date as written where its meaning would be a guess (03/04/2026). */
export function dateOf(properties: NoteProperties, path: string): string | undefined {
  const byName = new Map(
    [...properties].map(([name, [value]]) => [name.replace(/[ _-]/g, ''), value]),
  );
  const written = DATE_PROPERTIES.flatMap((name) => byName.get(name) ?? []).filter(mayBeDate);
  return written.map(dateIn).find(Boolean) ?? dateInPath(path) ?? written[0];
}

function dateInPath(path: string): string | undefined {
  const [, year, month, day] = JOURNAL_PATH.exec(path) ?? [];
  return dateIn(path.slice(path.lastIndexOf('/') + 1)) ?? iso(year, month, day);
}

/** Whether its path holds a day, as that of a daily note or of minutes does. */
export function isNamedByDate(path: string): boolean {
  return dateInPath(path) !== undefined;
}

/** A date by which notes can be sorted. Empty if there is none, or its meaning would be a guess. */
export function sortableDate({ date = '' }: { date?: string }): string {
  return /^\d{4}-\d\d-\d\d$/.test(date) ? date : '';
}

/** A template's placeholder is none, nor is a count such as `day: 73`. */
function mayBeDate(value = ''): boolean {
  return value.length <= 80 && /\d/.test(value) && !/[{<]|^\d{1,3}$/.test(value);
}

function dateIn(text: string): string | undefined {
  if (!/\d{4}/.test(text)) return undefined;
  const read = (pattern: RegExp, year: number, month: number, day: number) => {
    const match = pattern.exec(text);
    return iso(match?.[year], match?.[month], match?.[day]);
  };
  return (
    read(YEAR_FIRST, 1, 2, 3) ??
    read(COMPACT, 1, 2, 3) ??
    read(DAY_MONTH, 3, 2, 1) ??
    read(MONTH_DAY, 3, 1, 2) ??
    read(YEAR_MONTH, 1, 2, 3) ??
    yearLast(text)
  );
}

function yearLast(text: string): string | undefined {
  const [, written, first, , second, year] = YEAR_LAST.exec(text) ?? [];
  const [dayFirst, monthFirst] = [iso(year, second, first), iso(year, first, second)];
  return dayFirst && monthFirst && dayFirst !== monthFirst ? written : (dayFirst ?? monthFirst);
}

/** Undefined for a day that the calendar lacks. */
function iso(year?: string, month?: string, day?: string): string | undefined {
  if (!year || !month || !day) return undefined;
  const index = /\d/.test(month)
    ? Number(month) - 1
    : MONTHS.findIndex((name) => name.startsWith(month.toLowerCase()));
  const date = new Date(Date.UTC(Number(year), index, Number(day)));
  const exists = date.getUTCMonth() === index && date.getUTCFullYear() === Number(year);
  return exists ? date.toISOString().slice(0, 10) : undefined;
}

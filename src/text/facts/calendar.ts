import { matchesOf } from '../../util/strings';
import { MONTHS } from './dates';
import type { FactSet } from './facts';
import { numbered } from './numerals';

const WEEKDAYS = new Map(
  [
    'sunday/sun monday/mon tuesday/tue/tues wednesday/wed/weds thursday/thu/thur/thurs friday/fri saturday/sat',
    'sonntag/so montag/mo dienstag/di mittwoch/mi donnerstag/do freitag/fr samstag/sonnabend/sa',
    'dimanche lundi mardi mercredi jeudi vendredi samedi',
    'domingo lunes martes miércoles jueves viernes sábado',
  ].flatMap((week) => numbered(week, 0)),
);
/** Shorter forms, and the months of other languages, are also everyday words. */
const SHORTEST_WEEKDAY = 5;
/** Without a capital, these are no weekdays. */
const EVERYDAY_WORD = /^(?:[a-z]{2}|sat|sun|wed|mon)$/;

/** Whether a word, as it is written, names a weekday or a month. */
export function isCalendarWord(word: string): boolean {
  const lower = word.toLowerCase();
  return weekdayOf(lower) === undefined
    ? lower !== word && MONTHS.has(lower)
    : word.length >= SHORTEST_WEEKDAY;
}

function weekdayOf(word: string): number | undefined {
  return (
    WEEKDAYS.get(word) ??
    (word.length > SHORTEST_WEEKDAY ? WEEKDAYS.get(word.replace(/s$/, '')) : undefined)
  );
}

/** Whether a note names this weekday or month, or has a date from which it follows. */
export function followsFromNote(word: string, text: string, { keys }: FactSet, date = ''): boolean {
  const lower = text.toLowerCase();
  const written = matchesOf(/\p{L}+/gu, text).map(([each]) => each);
  const weekday = weekdayOf(word.toLowerCase());
  const [year = NaN, month = NaN, day = NaN] = date.split('-').map(Number);
  if (weekday === undefined) {
    const wanted = MONTHS.get(word.toLowerCase());
    const neighbours = /\bmonth\b/.test(lower) ? [(month % 12) + 1, month - 1 || 12] : [];
    return (
      keys.has(`month ${wanted}`) ||
      neighbours.some((each) => each === wanted) ||
      written.some((each) => each !== 'may' && MONTHS.get(each.toLowerCase()) === wanted)
    );
  }
  const dates = [...keys].flatMap((key) => {
    const [, own, ...rest] = /^(?:date (\d+)-|undated )(\d+)-(\d+)$/.exec(key) ?? [];
    return rest.length > 0 ? [[own ?? year, ...rest].map(Number)] : [];
  });
  if (lower.includes('tomorrow')) dates.push([year, month, day + 1]);
  if (/yesterday|last night/.test(lower)) dates.push([year, month, day - 1]);
  return (
    dates.some(([y = 0, m = 0, d]) => new Date(Date.UTC(y, m - 1, d)).getUTCDay() === weekday) ||
    (weekday % 6 === 0 && lower.includes('weekend')) ||
    written.some((each) => !EVERYDAY_WORD.test(each) && weekdayOf(each.toLowerCase()) === weekday)
  );
}

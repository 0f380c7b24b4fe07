import type { Form, Reading } from './facts';

/**
 * The months as they stand in a date, a language to a line. Dates in any other are compared number
 * by number. Short names are English only: elsewhere they are words such as "set", "out" and "ago".
 */
const MONTH_NAMES = `january,february,march,april,may,june,july,august,september,october,november,december
januar,februar,märz,april,mai,juni,juli,august,september,oktober,november,dezember
janvier,février,mars,avril,mai,juin,juillet,août,septembre,octobre,novembre,décembre
enero,febrero,marzo,abril,mayo,junio,julio,agosto,septiembre,octubre,noviembre,diciembre
gennaio,febbraio,marzo,aprile,maggio,giugno,luglio,agosto,settembre,ottobre,novembre,dicembre
janeiro,fevereiro,março,abril,maio,junho,julho,agosto,setembro,outubro,novembro,dezembro
januari,februari,maart,april,mei,juni,juli,augustus,september,oktober,november,december
januari,februari,mars,april,maj,juni,juli,augusti,september,oktober,november,december
januar,februar,marts,april,maj,juni,juli,august,september,oktober,november,december
stycznia,lutego,marca,kwietnia,maja,czerwca,lipca,sierpnia,września,października,listopada,grudnia
ocak,şubat,mart,nisan,mayıs,haziran,temmuz,ağustos,eylül,ekim,kasım,aralık
januari,februari,maret,april,mei,juni,juli,agustus,september,oktober,november,desember
января,февраля,марта,апреля,мая,июня,июля,августа,сентября,октября,ноября,декабря
січня,лютого,березня,квітня,травня,червня,липня,серпня,вересня,жовтня,листопада,грудня
يناير,فبراير,مارس,أبريل,مايو,يونيو,يوليو,أغسطس,سبتمبر,أكتوبر,نوفمبر,ديسمبر
كانون الثاني,شباط,آذار,نيسان,أيار,حزيران,تموز,آب,أيلول,تشرين الأول,تشرين الثاني,كانون الأول
जनवरी,फ़रवरी,मार्च,अप्रैल,मई,जून,जुलाई,अगस्त,सितंबर,अक्टूबर,नवंबर,दिसंबर
jan,feb,mar,apr,may,jun,jul,aug,sep,oct,nov,dec`;

export const MONTHS = new Map(
  MONTH_NAMES.split(/[,\n]/).map((name, index) => [name, (index % 12) + 1]),
).set('sept', 9);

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
  const month = MONTHS.get(name?.toLowerCase() ?? '');
  return !month || (!year && /^ma(?:y|rch)$/.test(name ?? '')) ? undefined : date(year, month, day);
}

/** A full stop after a month's whole name is no abbreviation's, as in "on 18 March. 4 came". */
function endsSentence([found, name = '']: RegExpExecArray): boolean {
  return found.includes(`${name}.`) && !/^(?!may)(?:\w{3}|sept)$/i.test(name);
}

/** The 12 of "12 to 17 June" is a day of that month, or else a number. */
function firstOfRange(match: RegExpExecArray): Reading | undefined {
  const { 1: first = '', 2: last, 3: name, 4: year, index, input } = match;
  const wordBefore = /\p{L}+(?=\.?$)/u.exec(input.slice(Math.max(0, index - 14), index))?.[0];
  if (Number(first) >= Number(last) || MONTHS.has(wordBefore?.toLowerCase() ?? '')) return;
  const day = named(year, name, first);
  return day && either({ meanings: [[first]], gives: [first] }, day);
}

/** "June 12–17" has its first day, and 17 as another day or a number. */
function monthWithRange([, name, first, last = '', year]: RegExpExecArray): Reading | undefined {
  const [from, to] = [named(year, name, first), named(year, name, last)];
  if (!from || !to || Number(first) >= Number(last)) return undefined;
  const ends = [...to.meanings, [last]];
  return {
    meanings: from.meanings.flatMap((start) => ends.map((end) => [...start, ...end])),
    gives: [...from.gives, ...to.gives, last],
  };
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
const UNTIL = '\\s?(?:[-–]|to|and|until|bis|au|al)\\s?(?:the )?';

export const DATE_FORMS: Form[] = [
  form(`\\b${YEAR}([-/.]) ?(\\d\\d?)\\2 ?(\\d\\d?)(?!\\d)`, (m) => date(m[1], m[3], m[4])),
  form(`\\b(\\d\\d?)([-/.])(\\d\\d?)\\2${YEAR}(?!\\d)`, (m) =>
    either(date(m[4], m[3], m[1]), m[2] === '.' ? undefined : date(m[4], m[1], m[3])),
  ),
  form(`\\b(?:${YEAR} ?[年년] ?)?(\\d\\d?) ?[月월] ?(\\d\\d?) ?[日号일]`, (m) =>
    date(m[1], m[2], m[3]),
  ),
  form(`\\b${YEAR} ?[年년] ?(\\d\\d?) ?[月월]`, (m) => date(m[1], m[2], undefined)),
  form(
    `(?:^|[\\s(])${DAY}\\.?(?=${UNTIL}${DAY}\\.?\\s(?:of |de )?${NAME}(?:,?\\s${YEAR})?)`,
    firstOfRange,
  ),
  form(
    `${START}${NAME}\\s${DAY}\\s?[-–]\\s?${DAY}(?:,?\\s${YEAR})?(?=$|[,;)\\n]|\\.\\D|\\.$| [a-z]{2,3} )`,
    monthWithRange,
  ),
  form(`\\b${DAY}\\.?\\s(?:of |de )?${NAME},?\\s(?:de )?${YEAR}${END}`, (m) =>
    named(m[3], m[2], m[1]),
  ),
  form(`${START}${NAME}\\s${DAY}(?:,?\\s${YEAR})?${END}\\b`, (m) =>
    endsSentence(m) ? undefined : named(m[3], m[1], m[2]),
  ),
  form(`\\b${DAY}\\.?\\s(?:of |de )?${NAME}`, (m) => named(undefined, m[2], m[1])),
  form(`${START}${NAME},?\\s(?:of |de )?${YEAR}${END}`, (m) => named(m[2], m[1], undefined)),
  form(`\\b${YEAR}-(\\d\\d)\\b(?!-\\d)`, (m) => date(m[1], m[2], undefined)),
  form('(?:^|[^\\w/.,:])(\\d\\d?)/(\\d\\d?)(?![\\w/]|[.,:]\\d)', dayOrFraction),
];

import type { Form, Reading } from './facts';
import { HAN_NUMERAL, hanValue, numbered, valued, valueOfWords } from './numerals';

const UNITS = new Map([
  ...numbered(
    `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen`,
    0,
  ),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
]);

const SCALES = valued(
  'dozen hundred thousand million billion trillion',
  [12, 100, 1e3, 1e6, 1e9, 1e12],
);

/** Scales that are joined to their digits: `10k`, `3M`, `5万`. */
const SUFFIXES = valued('k/K/千/천 万/萬/만 M 亿/億/억 bn', [1e3, 1e4, 1e6, 1e8, 1e9]);

/** Words that support a number, but have too many other uses to be held to one. */
const LOOSE_WORDS = new Map(
  [
    'first/once/single second/twice/double/both/pair/couple third/triple fourth fifth sixth seventh eighth ninth tenth',
    'eins zwei drei vier fünf sechs sieben acht neun zehn elf zwölf',
    'une deux trois quatre cinq six sept huit neuf dix onze douze',
    'uno dos tres cuatro cinco seis siete ocho nueve diez',
    '한/하나 두/둘 세/셋 네/넷 다섯 여섯 일곱 여덟 아홉 열',
    'واحد/واحدة اثنان/اثنين/مرتين ثلاث/ثلاثة أربع/أربعة خمس/خمسة ست/ستة سبع/سبعة ثماني/ثمانية تسع/تسعة عشر/عشرة',
  ].flatMap((words) => numbered(words, 1)),
);

/** These are scales only in a sum of money: `$3m`, but not `3m` of rope. */
const MONEY_SUFFIXES = valued('m B/b', [1e6, 1e9]);
const CURRENCY = /[$€£¥₹₩] ?$/;
/** What stands between hours and minutes, or the sides of a ratio, where no colon does. */
const SECOND_HALF =
  /^(?:(?:\.| to )(?=\d\d)| ?(?:h|hours?|min|minutes?|Uhr|時間|小时|[時时点點시分분対比]) ?)([0-5]?\d)(?!\d)/;

/** The values that digits may stand for: `1,500` is 1500, or one and a half. */
function valuesOf(digits: string): string[] {
  const values = [];
  const grouped = /^([1-9]\d{0,2}([.,])\d{3}(?:\2\d{3})*)(?:(?!\2)[.,](\d+))?$/.exec(digits);
  if (grouped) values.push(decimal(grouped[1]?.replace(/\D/g, ''), grouped[3]));
  const plain = /^(\d*)(?:[.,](\d+))?$/.exec(digits);
  if (plain) values.push(decimal(plain[1], plain[2]));
  return values;
}

/** 2.0 is 2, but 3.10 is not 3.1: it may be a version. */
function decimal(whole = '', fraction = ''): string {
  return (whole.replace(/^0+/, '') || '0') + (/^0{0,2}$/.test(fraction) ? '' : `.${fraction}`);
}

function anyOf(values: string[], also: string[] = []): Reading {
  return { meanings: values.map((value) => [value]), gives: [...values, ...also] };
}

function times(values: string[], scale: number): string[] {
  return values.map((value) => String(Number((Number(value) * scale).toPrecision(15))));
}

function readDigits(match: RegExpExecArray): Reading {
  const { 0: found, 1: dash = '', 2: digits = '', 3: suffix = '', index, input } = match;
  const values = valuesOf(digits);
  if (values.length === 0) {
    // A list, such as 1,2,3, or else a version or an address, which counts only as a whole.
    const items = digits.includes(',') ? digits.split(',') : [digits];
    return { meanings: [items], gives: items };
  }
  const before = input.slice(Math.max(0, index - 10), index);
  const after = input.slice(index + found.length, index + found.length + 30);
  const isMoney = CURRENCY.test(before);
  // 512M may be a size, which is also written 512 MB.
  const [, unit] = /^ ?([kKM])i?B?\b/.exec(suffix + after) ?? [];
  const sizes = unit && !isMoney ? [`size ${digits}${unit.toUpperCase()}`] : [];
  const scale = scaleOf(suffix, isMoney);
  if (scale) return anyOf([...times(values, scale), ...sizes], isMoney ? [] : values);

  const signed = signsOf(dash, before, after).flatMap((sign) =>
    values.map((value) => sign + value),
  );
  // In 10–20k, the scale is that of both ends.
  const shared = scaleOf(RANGE_END.exec(after)?.[1] ?? '', isMoney);
  const reading = anyOf([...signed, ...(shared ? times(signed, shared) : []), ...sizes]);
  if (/^(?:st|nd|rd|th|[日일])$/.test(suffix)) reading.meanings.push([`day ${digits}`]);
  if (/^[月월]/.test(after)) reading.meanings.push([`month ${digits}`]);
  const [, hours = '', rest = ''] = /^(\d\d?)(\.\d\d)?$/.exec(digits) ?? [];
  const [, minutes] = SECOND_HALF.exec(rest + after) ?? [];
  if (hours && minutes) reading.gives.push(`time ${Number(hours)}:${minutes.padStart(2, '0')}`);
  return reading;
}

function scaleOf(suffix: string, isMoney: boolean): number | undefined {
  const always = SCALES.get(suffix.trim()) ?? SUFFIXES.get(suffix);
  return always ?? (isMoney ? MONEY_SUFFIXES.get(suffix) : undefined);
}

/** The signs that a number may have, since a dash is also a hyphen, a bullet or part of a range. */
function signsOf(dash: string, before: string, after: string): string[] {
  const either = ['-', ''];
  if (!dash) {
    const isBelow = /(?:minus|negative|moins|menos|零下|氷点下|マイナス|영하) ?$/i.test(before);
    return isBelow || /^\D{0,10} below\b/.test(after) ? either : [''];
  }
  if (/\d[\p{L}°%]{0,3}$|[a-z]$/iu.test(before)) return [''];
  if (/\d[a-z°%]{0,3} $/i.test(before)) return either;
  if (/^ ?[°度도]/.test(after)) return ['-'];
  if (!/(?:^|[\s(=:~*_|"“])$/.test(before)) return [''];
  return dash === '–' || /(?:^|\n)[ \t]*$/.test(before) ? either : ['-'];
}

function readTime([, hours, minutes = '00', half]: RegExpExecArray): Reading {
  const hour = Number(hours);
  const written = minutes === '00' ? [`${hour}`] : [`${hour}`, `${Number(minutes)}`];
  const clock = [hour, ...(half ? [(hour % 12) + (/p/i.test(half) ? 12 : 0)] : [])];
  const keys = clock.map((value) => `time ${value}:${minutes}`);
  // "At 9" names a time by its hour alone.
  const meanings = [...keys, ...(minutes === '00' ? written : [])].map((key) => [key]);
  return { meanings, gives: [...keys, ...written] };
}

function readWords({ 0: phrase, index, input }: RegExpExecArray): Reading {
  const words = phrase.toLowerCase().split(/[\s-]+/);
  const value = valueOfWords(words, UNITS, SCALES);
  // "One" and "the two" are as often pronouns, and "zero" an adjective.
  const isPronoun =
    value === 2 && /\b(?:the|these|those) $/i.test(input.slice(Math.max(0, index - 7), index));
  return value <= 1 || isPronoun ? loosely(value) : anyOf([String(value)]);
}

function loosely(value: number): Reading {
  return { meanings: [], gives: [String(value)] };
}

function readLooseWord({ 0: word, index, input }: RegExpExecArray): Reading | undefined {
  const value = LOOSE_WORDS.get(word.toLowerCase());
  return value === undefined || /\p{L}/u.test(input.charAt(index - 1)) ? undefined : loosely(value);
}

function form(pattern: RegExp, read: Form['read']): Form {
  return { kind: 'number', pattern, read };
}

const oneOf = (words: Map<string, number>) => `(?:${[...words.keys()].join('|')})`;
const TENS = '(?:twen|thir|for|fif|six|seven|eigh|nine)ty';
const SMALL = `(?:${TENS}[- ](?:one|two|three|four|five|six|seven|eight|nine)|${oneOf(UNITS)})\\b`;
const SCALE = `${oneOf(SCALES)}\\b`;
const SUFFIX = `(?: ${SCALE}|(?:st|nd|rd|th|(?!千[米克瓦卡])${oneOf(SUFFIXES)}|${oneOf(MONEY_SUFFIXES)}|[日일])(?![a-zA-Z]))`;
const RANGE_END = new RegExp(`^(?: ?[-–~〜] ?| to | and )[$€£]?\\d[\\d.,]*(${SUFFIX})`);

/** Numbers in digits. */
export const DIGIT_FORMS: Form[] = [
  form(/\b(\d\d?)(?::([0-5]\d))?(?: ?([ap])\.?m\b|(?!\d))/gi, (match) =>
    (match[2] ?? match[3]) && !/[.,]/.test(match.input.charAt(match.index - 1))
      ? readTime(match)
      : undefined,
  ),
  form(new RegExp(`([-–])?(\\d+(?:[.,]\\d+)*)(${SUFFIX})?`, 'g'), readDigits),
];

/** Numbers in words. */
export const WORD_FORMS: Form[] = [
  form(
    new RegExp(`\\b(?:${SMALL}|${SCALE})(?: ${SCALE}(?: (?:and )?${SMALL})?){0,4}`, 'gi'),
    readWords,
  ),
  form(new RegExp(HAN_NUMERAL, 'g'), ([numeral]) => loosely(hanValue(numeral))),
  form(
    new RegExp(`${oneOf(LOOSE_WORDS)}(?![a-z\\u00C0-\\u06FF\\uAC00-\\uD7AF])`, 'gi'),
    readLooseWord,
  ),
];

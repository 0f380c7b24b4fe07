import type { Form, Reading } from './facts';

/** The zeros of Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

/** Writes digits and their separators in ASCII, and drops Markdown's escapes. */
export function plainDigits(written: string): string {
  const text = written
    .replace(/\\(?=[.:-])/g, '')
    .replace(/&#(\d{1,5}|x[\da-f]{1,4});/gi, (_, code) => String.fromCharCode(Number(`0${code}`)));
  if (!/[\u00A0-\uDFFF\uF000-\uFFFF]/.test(text)) return text;
  return text
    .replace(/[¼-¾⅐-⅞²³¹⁰-₉]+/g, ' $&')
    .replace(/(\d)[\u00A0\u2009\u202F](?=\d{3}\b)/g, '$1,')
    .replaceAll('，', '、')
    .normalize('NFKC')
    .replace(/[٠-٩۰-۹०-९০-৯๐-๙]/g, (digit) => {
      const code = digit.charCodeAt(0);
      return String(code - (ZEROS.findLast((zero) => zero <= code) ?? 0));
    })
    .replaceAll('٫', '.')
    .replaceAll('٬', ',')
    .replaceAll('−', '-');
}

function numbered(words: string, first: number, step = 1): [string, number][] {
  return words
    .split(/\s+/)
    .flatMap((forms, index) =>
      forms.split('/').map((word) => [word, first + index * step] as [string, number]),
    );
}

const UNITS = new Map([
  ...numbered(
    `zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen`,
    0,
  ),
  ...numbered('twenty thirty forty fifty sixty seventy eighty ninety', 20, 10),
]);

const SCALES = new Map(
  Object.entries({
    dozen: 12,
    hundred: 100,
    thousand: 1e3,
    million: 1e6,
    billion: 1e9,
    trillion: 1e12,
  }),
);

/** Suffixes that may be a scale or a unit: `10k`, `3M`, `5万`. */
const SUFFIXES = new Map(
  Object.entries({
    k: 1e3,
    K: 1e3,
    M: 1e6,
    bn: 1e9,
    千: 1e3,
    천: 1e3,
    万: 1e4,
    萬: 1e4,
    만: 1e4,
    亿: 1e8,
    億: 1e8,
    억: 1e8,
  }),
);

/** Words that vouch for a number, but have too many other uses to be held to one. */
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

const HAN_DIGITS = new Map(numbered('〇/零 一 二/两/兩 三 四 五 六 七 八 九', 0));
const HAN_SCALES = new Map(Object.entries({ 十: 10, 百: 100, 千: 1e3, 万: 1e4, 萬: 1e4 }));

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
  const [, sign, digits = '', suffix = ''] = match;
  const values = valuesOf(digits);
  if (values.length === 0) {
    // A list, such as 1,2,3, or else a version or an address, which counts only as a whole.
    const items = digits.includes(',') ? digits.split(',') : [digits];
    return { meanings: [items], gives: items };
  }
  const scale = SCALES.get(suffix.trim());
  if (scale) return anyOf(times(values, scale), values);
  const maybe = SUFFIXES.get(suffix);
  if (maybe) return anyOf([...values, ...times(values, maybe)]);
  // After a word or a number, a dash is a hyphen.
  if (sign && /^$|[\s(=:~]/.test(match.input.charAt(match.index - 1))) {
    return anyOf(
      values.map((value) => `-${value}`),
      values,
    );
  }
  const reading = anyOf(values);
  if (/^(?:st|nd|rd|th|[日일])$/.test(suffix)) reading.meanings.push([`day ${digits}`]);
  return reading;
}

function readTime([, hours, minutes = '00', half]: RegExpExecArray): Reading {
  const hour = Number(hours);
  const written = minutes === '00' ? [`${hour}`] : [`${hour}`, `${Number(minutes)}`];
  const clock = [hour, ...(half ? [(hour % 12) + (/p/i.test(half) ? 12 : 0)] : [])];
  const keys = clock.map((value) => `time ${value}:${minutes}`);
  // "At 9", "9時30分" and "9h30" name a time by its numbers alone.
  return { meanings: [...keys.map((key) => [key]), written], gives: [...keys, ...written] };
}

function readWords({ 0: phrase, index, input }: RegExpExecArray): Reading {
  const words = phrase.toLowerCase().split(/[\s-]+/);
  const value = sum(words, UNITS, SCALES);
  // "One" and "the two" are as often pronouns, and "zero" an adjective.
  const isPronoun =
    value === 2 && /\b(?:the|these|those) $/i.test(input.slice(Math.max(0, index - 7), index));
  return value <= 1 || isPronoun ? loosely(value) : anyOf([String(value)]);
}

function sum(words: string[], units: Map<string, number>, scales: Map<string, number>): number {
  let total = 0;
  let group = 0;
  for (const word of words) {
    const scale = scales.get(word);
    if (!scale) {
      group += units.get(word) ?? 0;
    } else {
      total = total < scale ? (total + group || 1) * scale : total + (group || 1) * scale;
      group = 0;
    }
  }
  return total + group;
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
const SUFFIX = `(?: ${SCALE}|(?:st|nd|rd|th|${oneOf(SUFFIXES)}|[日일])(?![a-zA-Z]))`;

export const NUMBER_FORMS: Form[] = [
  form(/\b(\d\d?)(?::([0-5]\d))?(?: ?([ap])\.?m\b|(?!\d))/gi, (match) =>
    (match[2] ?? match[3]) && !/[.,]/.test(match.input.charAt(match.index - 1))
      ? readTime(match)
      : undefined,
  ),
  form(new RegExp(`(-)?(\\d+(?:[.,]\\d+)*)(${SUFFIX})?`, 'g'), readDigits),
  form(
    new RegExp(`\\b(?:${SMALL}|${SCALE})(?: ${SCALE}(?: (?:and )?${SMALL})?){0,4}`, 'gi'),
    readWords,
  ),
  form(/[〇零一二两兩三四五六七八九十百千万萬]{1,12}/g, ([run]) =>
    loosely(sum([...run], HAN_DIGITS, HAN_SCALES)),
  ),
  form(
    new RegExp(`${oneOf(LOOSE_WORDS)}(?![a-z\\u00C0-\\u06FF\\uAC00-\\uD7AF])`, 'gi'),
    readLooseWord,
  ),
];

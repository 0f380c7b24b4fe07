import { isPlainLatin } from '../../util/strings';

/** The zeros of Arabic, Persian, Devanagari, Bengali and Thai digits. */
const ZEROS = [0x660, 0x6f0, 0x966, 0x9e6, 0xe50];

const NAMED_REFERENCES: Record<string, string> = { colon: ':', sol: '/', period: '.', commat: '@' };
const REFERENCE = /&(?:#(\d{1,7}|x[\da-f]{1,6})|(colon|sol|period|commat));/gi;

/** A text as it is shown, without the escapes that could hide a number or a URL. */
export function unescaped(text: string): string {
  if (!/[\\&]/.test(text)) return text;
  return text
    .replace(/\\(?=[.:/@-])/g, '')
    .replace(REFERENCE, (_, code?: string, name: string = '') =>
      code ? String.fromCharCode(Number(`0${code}`)) : (NAMED_REFERENCES[name.toLowerCase()] ?? ''),
    );
}

/** Writes numerals and their separators in ASCII. */
export function plainDigits(written: string): string {
  const text = unescaped(written).replace(/(^|[\s(=:~$€£])\.(?=\d)/g, '$10.');
  if (isPlainLatin(text)) return text;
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
    .replaceAll('−', '-')
    .replace(MIXED_NUMERAL, (numeral) => String(hanValue(numeral)))
    .replace(HAN_FIGURE, hanInDigits);
}

/** Numbers the words of a list. Slashes set apart the forms of one word. */
export function numbered(words: string, first: number, step = 1): [string, number][] {
  return words
    .split(/\s+/)
    .flatMap((forms, index) =>
      forms.split('/').map((word) => [word, first + index * step] as [string, number]),
    );
}

/** The same, with a value given for each word. */
export function valued(words: string, values: number[]): Map<string, number> {
  return new Map(numbered(words, 0).map(([word, index]) => [word, values[index] ?? 0]));
}

/** The value of a number in words. A scale multiplies all that is smaller before it. */
export function valueOfWords(
  words: string[],
  units: Map<string, number>,
  scales: Map<string, number>,
): number {
  const parts: number[] = [];
  for (const word of words) {
    const scale = scales.get(word);
    let group = 0;
    while (scale && (parts.at(-1) ?? scale) < scale) group += parts.pop() ?? 0;
    parts.push(scale ? (group || 1) * scale : (units.get(word) ?? (Number(word) || 0)));
  }
  return parts.reduce((total, part) => total + part, 0);
}

const HAN_DIGITS = new Map(numbered('〇/零 一 二/两/兩 三 四 五 六 七 八 九', 0));
const HAN_SCALES = valued('十 百 千 万/萬 亿/億', [10, 100, 1e3, 1e4, 1e8]);
const DIGIT = `[${[...HAN_DIGITS.keys()].join('')}]`;
const SCALE = `[${[...HAN_SCALES.keys()].join('')}]`;

export const HAN_NUMERAL = `(?:${DIGIT}|${SCALE}){1,16}`;
/** With its decimals, if they are not the minutes of a time. */
const HAN_FIGURE = new RegExp(
  `(${HAN_NUMERAL})(?:[点點](${DIGIT}{1,6})(?!${DIGIT}|[十分刻]))?`,
  'g',
);
const HAN_YEAR = new RegExp(`^${DIGIT}{4}年`);
/** Such as 1万2千. */
const MIXED_NUMERAL = new RegExp(`\\b\\d{1,4}(?:${SCALE}{1,2}\\d{1,4}){1,4}${SCALE}{0,2}`, 'g');
/** Two digits in a row are a guess, as in 三四天, and 万一 means "in case". */
const NO_NUMERAL = /[一二两兩三四五六七八九]{2}|^[万萬亿億]|^[千百][万萬]$/;
const COUNTER =
  /^(?:小[时時]|公[里斤分升]|毫[升克米]|[个個元円块塊年月日号號天周週岁歲歳时時点點分秒次回度倍人名位件本台张張条條只隻杯枚冊册页頁层層階米克斤吨升つ%]|[かヶカ]月)/;
/** "Very", "percent", "all around" and Baidu. */
const IDIOM = /^(?:[十百]分(?![钟鐘間])|四周|百度)/;
/** Weekdays, ordinals, "several" and "some", and the digits that a scale belongs to. */
const NO_FIGURE_AFTER = /(?:[周週期拜第数數几幾何]|\d ?)$/;

export function hanValue(numeral: string): number {
  return valueOfWords(numeral.match(/\d+|./g) ?? [], HAN_DIGITS, HAN_SCALES);
}

/** Han numerals are also parts of words, as in 一起 and 十分. Only a sure figure becomes digits. */
function hanInDigits(
  found: string,
  numeral: string,
  decimals: string | undefined,
  at: number,
  text: string,
): string {
  const before = text.slice(Math.max(0, at - 2), at);
  const after = text.slice(at + found.length, at + found.length + 4);
  const digitsOf = (run: string) => [...run].map((digit) => HAN_DIGITS.get(digit)).join('');
  if (HAN_YEAR.test(numeral + after)) return digitsOf(numeral);
  if (NO_NUMERAL.test(numeral) || NO_FIGURE_AFTER.test(before)) return found;
  const value = hanValue(numeral);
  if (decimals) return COUNTER.test(after) ? `${value}.${digitsOf(decimals)}` : found;
  const inDate =
    (before.endsWith('月') && /^[日号]/.test(after)) || /^月[一二三四五六七八九十]/.test(after);
  const isCounted = value > 1 && COUNTER.test(after) && !IDIOM.test(numeral + after);
  return inDate || isCounted || (numeral.length > 1 && value >= 10) ? String(value) : found;
}

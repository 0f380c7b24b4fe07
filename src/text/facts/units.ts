import { append } from '../../util/lists';
import { matchesOf } from '../../util/strings';
import { numbered, plainDigits } from './numerals';

/** The spellings of each unit, set apart by slashes. One spelling may stand for several units. */
const MEASURES = `mcg/µg/μg/microgram mg/milligram/毫克 g/gram/gramm/gramme/克 kg/kilo/kilogram/公斤/千克
  lb/pound oz/ounce ml/millilitre/milliliter/毫升 cl l/litre/liter/升 tsp/teaspoon tbsp/tablespoon cup
  mm/millimetre/millimeter cm/centimetre/centimeter m/metre/meter km/k/kilometre/kilometer/公里
  mi/m/mile ft/foot/feet inch/inches kb/k/kib/kilobyte mb/m/mib/megabyte gb/g/gib/gig/gigabyte
  tb/tib/terabyte °c/c/celsius/degree/°/grad °f/f/fahrenheit/degree/°/grad w/watt kw kwh kcal/calorie
  $/usd/dollar/buck €/eur/euro £/gbp/pound/quid ¥/jpy/yen/cny/yuan/元/円 ₹/inr/rupee ₩/krw/won/원`;
/** A bare number often implies one of these, as in "back by 6" or "ran it in 1:20". */
const IMPLIED = `ms/millisecond s/sec/second/秒 min/m/minute/分钟 h/hr/hour/小时/時間 d/day/天 w/wk/week/周
  mo/m/month/个月 y/yr/year/年 %/percent/pct m/million k/thousand am/a.m pm/p.m`;

const UNITS = new Map<string, number[]>();
for (const [spelling, unit] of numbered(`${MEASURES} ${IMPLIED}`, 0)) append(UNITS, spelling, unit);
const FIRST_IMPLIED = MEASURES.split(/\s+/).length;
const NO_UNIT = -1;
const CLOCK = ['am', 'pm'].flatMap((half) => UNITS.get(half) ?? []);

const [MILLION = NO_UNIT] = UNITS.get('million') ?? [];
const SCALE_WORD = /thousand|illion/;
const SCALED = /(\d[\d.]*) (?:thousand|[mb]illion)/g;

const WORDS = new Map(numbered('two three four five six seven eight nine ten eleven twelve', 2));
const SPELLINGS = [...UNITS.keys()]
  .sort((a, b) => b.length - a.length)
  .join('|')
  .replace(/[$.]/g, '\\$&');
const QUANTITY = new RegExp(
  `([$€£¥₹₩]|\\b(?:usd|eur|gbp))? ?([1-9][/⁄][1-9]\\b|\\d+(?:[.,:]\\d+)*|\\b(?:${[...WORDS.keys()].join('|')})\\b)` +
    `(k\\b)?(?:[ -]?(${SPELLINGS})s?(?![a-zà-ÿ'’]))?`,
  'g',
);

interface Quantity {
  number: string;
  /** What its unit may be. Empty for a bare number. */
  units: number[];
}

/**
 * Whether a text gives one of its sources' numbers a unit, currency or half of the day that they do
 * not. The first of the `sources` that has the number decides. In a translation, a source's unit
 * may be unknown to us, so only a different one counts.
 */
export function changesUnit(text: string, sources: () => string[], isTranslated: boolean): boolean {
  const stated = quantitiesIn(text, false).filter(({ units }) => units.length > 0);
  if (stated.length === 0) return false;
  const texts = sources();
  const known: Quantity[][] = [];
  return stated.some(({ number, units }) => {
    const isClock = units.some((unit) => CLOCK.includes(unit));
    for (const [index, source] of texts.entries()) {
      const same = (known[index] ??= quantitiesIn(source, true)).filter(
        (each) =>
          each.number === number && (!isClock || each.units.every((u) => CLOCK.includes(u))),
      );
      if (same.length === 0) continue;
      if (same.some((each) => each.units.some((unit) => units.includes(unit)))) return false;
      if (same.every((each) => each.units.length > 0)) return true;
      // A bare number may take its unit from a table's header, or from the end of its range.
      return (
        !isTranslated &&
        units.every((unit) => unit < FIRST_IMPLIED) &&
        !names(texts.join(' '), units)
      );
    }
    return false;
  });
}

/** Whether a text has just the digits of a number that its source gives only with a word such as "million". */
export function dropsScale(text: string, source: string): boolean {
  if (!SCALE_WORD.test(source) || SCALE_WORD.test(text)) return false;
  const unscaled = quantitiesIn(source.replace(SCALED, ''), true).map(({ number }) => number);
  const scaled = matchesOf(SCALED, source).map(([, digits]) => digits);
  return quantitiesIn(text, false).some(
    ({ number, units }) =>
      scaled.includes(number) && !unscaled.includes(number) && !units.includes(MILLION),
  );
}

export function hasUnit(text: string, number: number): boolean {
  return quantitiesIn(text, false).some((each) => +each.number === number && each.units.length > 0);
}

/** In a source, `13k` is 13,000 and also 13 km. A statement is held only to the first reading. */
function quantitiesIn(text: string, isSource: boolean): Quantity[] {
  const found = matchesOf(QUANTITY, plainDigits(text).toLowerCase());
  return found.flatMap(([, currency, digits = '', thousands, unit]) => {
    const number = String(
      WORDS.get(digits) ?? digits.replace(/,(?=\d{3})|:00$/g, '').replace('⁄', '/'),
    );
    const scaled = thousands ? String(Number(number) * 1000) : number;
    const spellings = currency && unit ? [currency, unit] : [currency ?? unit ?? ''];
    const read = spellings.map((each) => ({ number: scaled, units: UNITS.get(each) ?? [] }));
    if (isSource && unit && number.includes('/')) return [...read, ...partsOfFraction(number)];
    return thousands && isSource ? [...read, { number, units: UNITS.get('k') ?? [] }] : read;
  });
}

/** `1/2 cup` has a 1 and a 2, but neither is a number of cups, or of anything else. */
function partsOfFraction(fraction: string): Quantity[] {
  const parts = fraction.split('/');
  return [...parts, [...parts].reverse().join('/')].map((number) => ({ number, units: [NO_UNIT] }));
}

function names(text: string, units: number[]): boolean {
  const words = text.toLowerCase().match(/[$€£¥₹₩°]|°?\p{L}+/gu) ?? [];
  return words.some((word) =>
    (UNITS.get(word) ?? UNITS.get(word.replace(/s$/, '')))?.some((unit) => units.includes(unit)),
  );
}

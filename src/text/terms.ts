import { stemmer } from 'stemmer';
import { flatMap } from '../util/lists';
import { memoized } from '../util/once';
import { isPlainLatin, matchesOf } from '../util/strings';

/** Scripts whose words are not set apart by spaces, as the inside of a character class. */
export const UNSPACED = ['Han', 'Hiragana', 'Katakana', 'Hangul', 'Thai', 'Lao', 'Khmer', 'Myanmar']
  .map((script) => `\\p{sc=${script}}`)
  .join('')
  .concat('ー');

const RUN = /[\p{L}\p{N}\p{M}]+/gu;
const ASCII_RUN = /[A-Za-z\d]+/g;
const SCRIPT_RUN = new RegExp(`([${UNSPACED}]+)|[^${UNSPACED}]+`, 'gu');
const LONGEST_WORD = 40;
const PLAIN_WORD = new RegExp(`^[A-Za-z\\d][a-z\\d]{0,${LONGEST_WORD - 1}}$`);

const STOP_WORDS = new Set(
  `a about after again all also am an and any are aren as at be because been before being both but
  by can cannot could d did didn do does doesn doing don each else for from get gets got had has
  have having he her here him his how i if in into is isn it its just let like ll m may me might
  more most much must my no nor not now of on once one only or other our own re s same she should
  so some such t than that the their them then there these they this those through to too us use
  used uses using ve very want was way we were what when where whether which while who why will
  with won would you your`.split(/\s+/),
);

/** The content words of a text, in lower case. Unspaced scripts give overlapping pairs. */
export function wordsOf(text: string): string[] {
  return flatMap(runsOf(text), wordsOfRun);
}

function runsOf(text: string): string[] {
  return (isPlainLatin(text) ? text.match(ASCII_RUN) : text.normalize('NFKC').match(RUN)) ?? [];
}

function wordsOfRun(text: string): string[] {
  if (PLAIN_WORD.test(text)) {
    const word = text.toLowerCase();
    return STOP_WORDS.has(word) ? [] : [word];
  }
  const words: string[] = [];
  const add = (word: string) => {
    const lower = word.toLowerCase();
    if (!STOP_WORDS.has(lower)) words.push(lower);
  };
  for (const [run, unspaced] of matchesOf(SCRIPT_RUN, text)) {
    if (unspaced) {
      const letters = [...unspaced];
      if (letters.length === 1) add(unspaced);
      for (let i = 1; i < letters.length; i++) add(`${letters[i - 1]}${letters[i]}`);
    } else if (run.length <= LONGEST_WORD) {
      add(run);
      // A name such as `useState` also counts as its parts.
      const parted = run.replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2');
      if (parted !== run) parted.split(' ').forEach(add);
    }
  }
  return words;
}

/** Splitting and stemming are the slow part, and a vault repeats its words. */
const REMEMBERED = { count: 50_000, length: LONGEST_WORD };

/** What the forms of one word share: its English stem, without accents. */
export const termOf = memoized(REMEMBERED, (word) =>
  isPlainLatin(word)
    ? stemmer(word)
    : stemmer(word.normalize('NFD').replace(/[\u0300-\u036f]/g, '')).normalize(),
);

const termsOfRun = memoized(REMEMBERED, (run) => wordsOfRun(run).map(termOf));

/** The terms by which texts are compared and searched, in order and with repeats. */
export function termsOf(text: string): string[] {
  const all: string[] = [];
  for (const run of runsOf(text)) for (const term of termsOfRun(run)) all.push(term);
  return all;
}

/** Terms leave out the words that turn an English sentence into its opposite. */
export function isNegated(text: string): boolean {
  return /\b(?:no|not|never|cannot|without)\b|n['’]t\b/i.test(text);
}

const SCRIPTS = [
  'Latin',
  'Cyrillic',
  'Greek',
  'Arabic',
  'Hebrew',
  'Devanagari',
  'Thai',
  'Hangul',
  'Han',
].map((name) => ({ name, letters: new RegExp(`\\p{sc=${name}}`, 'gu') }));
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** One of their characters says about as much as three letters. */
const DENSE = /[\p{sc=Han}\p{sc=Hangul}]/gu;

const COMMON_WORDS = Object.entries({
  English: 'the and of to is that with for it you are this be by from',
  German: 'der die das und ist nicht mit ein eine den zu von auf für wird',
  French: 'le les et est une des du pour dans pas qui avec sur au',
  Spanish: 'el los las y es una del por con para más como',
  Italian: 'il di che è per non della gli sono nel più',
  Portuguese: 'os não uma com é da em ao mais são',
  Dutch: 'het een van niet op dat zijn voor wordt ook',
}).map(([name, words]) => ({ name, words: new Set(words.split(' ')) }));

const SAMPLE = 4000;

/**
 * A rough name for the language of a text, good only for telling whether two texts are in the same
 * one: a script, or one of a few languages in Latin letters. Undefined if it cannot be told.
 */
export function languageOf(text: string): string | undefined {
  const sample = text.slice(0, SAMPLE).toLowerCase();
  const script = best(SCRIPTS, ({ letters }) => lengthOf(sample.match(letters)?.join('') ?? ''));
  if (script === 'Han' && KANA.test(sample)) return 'Japanese';
  if (script !== 'Latin') return script;
  const all = sample.match(/\p{L}+/gu) ?? [];
  return best(COMMON_WORDS, ({ words }) => {
    const count = all.filter((word) => words.has(word)).length;
    return count >= Math.max(2, all.length / 20) ? count : 0;
  });
}

/** The length of a text, in a measure that is about the same in any script. */
export function lengthOf(text: string): number {
  return text.length + 2 * (text.match(DENSE)?.length ?? 0);
}

function best<T extends { name: string }>(
  options: T[],
  score: (option: T) => number,
): string | undefined {
  const [top] = options
    .map((option) => ({ name: option.name, score: score(option) }))
    .sort((a, b) => b.score - a.score);
  return top?.score ? top.name : undefined;
}

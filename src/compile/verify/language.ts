import { termsOf } from '../../notes/terms';

/** Scripts that several languages share say only that two texts differ, never that they agree. */
const SHARED_SCRIPTS = ['Latin', 'Cyrillic', 'Arabic', 'Devanagari', 'Han'];
const SCRIPTS = [...SHARED_SCRIPTS, 'Greek', 'Hebrew', 'Thai', 'Hangul'].map((name) => ({
  name,
  letters: new RegExp(`\\p{sc=${name}}+`, 'gu'),
}));
const KANA = /[\p{sc=Hiragana}\p{sc=Katakana}]/u;
/** One of these characters says about as much as three letters. */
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

const NOT_IN_LATIN =
  /korean|japanese|chinese|arabic|russian|ukrainian|hindi|greek|hebrew|thai|한국|日本|中文|عرب/i;
const SAMPLE = 4000;
/** A reply with this share of its words in the notes is in their language. */
const SAME_VOCABULARY = 0.4;

interface Written {
  /** Without code and links. */
  prose: string;
  terms: Set<string>;
}

/**
 * The notes that a reply may have translated, and so need not share words with. `setting` is the
 * language that the user asked for. With none, a note is translated only to join other notes, which
 * are in the language of the reply.
 */
export function translatedAmong<T extends Written>(
  notes: T[],
  reply: string,
  setting: string,
): Set<T> {
  const written = languageOf(reply);
  const languages = notes.map(({ prose }) => languageOf(prose));
  const differs = (language?: string) => Boolean(written && language && language !== written);
  if (setting === '') {
    return new Set(
      languages.includes(written) ? notes.filter((_, at) => differs(languages[at])) : [],
    );
  }
  if (NOT_IN_LATIN.test(setting) && !/[^\P{L}\p{sc=Latin}]/u.test(reply)) return new Set();

  const terms = termsOf(reply.slice(0, SAMPLE));
  const shared = terms.filter((term) => notes.some((note) => note.terms.has(term)));
  return new Set(
    notes.filter((_, at) => {
      const language = languages[at];
      if (language && !SHARED_SCRIPTS.includes(language)) {
        if (language === written || setting.toLowerCase().includes(language.toLowerCase()))
          return false;
      }
      return differs(language) || shared.length < terms.length * SAME_VOCABULARY;
    }),
  );
}

/** A script, or one of a few languages that common words give away. */
function languageOf(text: string): string | undefined {
  const sample = text.slice(0, SAMPLE).toLowerCase();
  const script = best(SCRIPTS, ({ letters }) => lengthOf(sample.match(letters)?.join('') ?? ''));
  if (script === 'Hangul') return 'Korean';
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

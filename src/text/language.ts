import { countsOf, sum } from '../util/lists';
import { once } from '../util/once';
import { isPlainLatin } from '../util/strings';

const SCRIPTS = 'Latin Cyrillic Arabic Devanagari Han Greek Hebrew Thai Hangul'
  .split(' ')
  .map((name) => ({ name, letters: new RegExp(`\\p{sc=${name}}+`, 'gu') }));
/** Letters that tell a language from the others of its script. */
const OWN_LETTERS = [
  { name: 'Japanese', script: 'Han', letters: /[\p{sc=Hiragana}\p{sc=Katakana}]/u },
  { name: 'Ukrainian', script: 'Cyrillic', letters: /[іїєґ]/ },
  { name: 'Persian', script: 'Arabic', letters: /[یک]/ },
];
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
const ANY_COMMON_WORD = new Set(COMMON_WORDS.flatMap(({ words }) => [...words]));

/** How a setting may name the languages that are known by their letters. */
const SETTINGS: Record<string, RegExp> = {
  Han: /chinese|mandarin|中文|[汉漢][语語]/i,
  Japanese: /japanese|日本/i,
  Hangul: /korean|한국/i,
  Arabic: /arabic|عرب/i,
  Persian: /persian|farsi|فارسی/i,
  Cyrillic: /russian|русск/i,
  Ukrainian: /ukrainian|україн/i,
  Devanagari: /hindi|हिन्दी|हिंदी/i,
  Greek: /greek|ελλην/i,
  Hebrew: /hebrew|עברית/i,
  Thai: /thai|ไทย/i,
};
/** What sets the best-known language of a script apart from the others that use it. */
const NAMED_BY_LETTERS = [
  { name: 'Chinese', script: 'Han', sign: /[的了是在]/ },
  { name: 'Korean', script: 'Hangul', sign: /./ },
  { name: 'Russian', script: 'Cyrillic', sign: /что|это|ый |ые / },
  { name: 'Arabic', script: 'Arabic', sign: /ة/ },
  { name: 'Hindi', script: 'Devanagari', sign: /है/ },
  { name: 'Persian', script: 'Persian', sign: /است/ },
  ...['Japanese', 'Ukrainian', 'Greek', 'Hebrew', 'Thai'].map((name) => ({
    name,
    script: name,
    sign: /./,
  })),
];
const SAMPLE = 4000;

const languageOfNote = once(({ prose }: { prose: string }) => languageOf(prose));

/**
 * Returns the language of a note that a reply may have translated, and so need not share words with.
 * `setting` is the language that the user asked for. With none, a note is translated only to join
 * other notes, which are in the language of the reply.
 */
export function translatedFrom<T extends { prose: string }>(
  notes: T[],
  reply: string,
  setting: string,
): (note: T) => string | undefined {
  const written = languageOf(reply);
  const isNamed = (language: string) =>
    SETTINGS[language]?.test(setting) ?? setting.toLowerCase().includes(language.toLowerCase());
  const isAskedFor = setting
    ? !isLatin(written) || !Object.keys(SETTINGS).some(isNamed)
    : notes.some((note) => languageOfNote(note) === written);
  if (!written || !isAskedFor) return () => undefined;

  const differs = (note: T, language: string) => {
    if (language === written || isNamed(language)) return false;
    if (!isLatin(language) || !isLatin(written)) return true;
    // Without common words, a text is in some other language, or just short.
    if (language === 'Latin') return setting !== '' && !hasWordsOf(written, note.prose);
    return written !== 'Latin' || (setting !== '' && !hasWordsOf(language, reply));
  };
  return once((note: T) => {
    const language = languageOfNote(note);
    return language && differs(note, language) ? language : undefined;
  });
}

/** The name of a text's language, only if it is beyond doubt: a wrong one would get it translated. */
export function languageName(text: string): string | undefined {
  const found = languageOf(text) ?? '';
  const common = COMMON_WORDS.find(({ name }) => name === found)?.words;
  if (!common)
    return NAMED_BY_LETTERS.find(({ script, sign }) => script === found && sign.test(text))?.name;
  // Related languages, such as Danish and German, share a few of these words, but not many.
  const all = sampleWords(text);
  const used = all.filter((word) => common.has(word));
  return new Set(used).size >= 3 && used.length >= all.length / 9 ? found : undefined;
}

/** Whether a reply is clearly in one language, and its notes are clearly in another. */
export function isInOtherLanguage(reply: string, notes: { prose: string }[]): boolean {
  const written = languageOf(reply) ?? 'Latin';
  if (written === 'Latin' || notes.some((note) => languageOfNote(note) === written)) return false;
  const all = notes.map(({ prose }) => prose).join('\n');
  return languageName(all) !== undefined || !isLatin(languageOf(all));
}

/** Roughly the text without its code, links and citations: enough to tell its language by. */
export function proseOf(text: string): string {
  return text.replace(/`[^`]*`|\[[^[\]]*\]+|\{\{[^{}]*\}\}|\bhttps?:\S+/g, ' ');
}

/** Whether a text is clearly in a language that `translatedFrom` gave. */
export function isInLanguage(text: string, language: string | undefined): boolean {
  return language !== 'Latin' && language === languageOf(text);
}

/** One of a few languages that letters or common words give away, or else a script. */
function languageOf(text: string): string | undefined {
  const sample = text.slice(0, SAMPLE).toLowerCase();
  const script =
    isPlainLatin(sample) && /[a-z]/.test(sample)
      ? 'Latin'
      : best(SCRIPTS, ({ letters }) => weightedLength(sample.match(letters)?.join('') ?? ''));
  if (script === 'Latin') {
    const countAmong = wordCounter(sample);
    return best(COMMON_WORDS, ({ words }) => countAmong(words, 2)) ?? script;
  }
  const own = OWN_LETTERS.find((each) => each.script === script && each.letters.test(sample));
  return own?.name ?? script;
}

function isLatin(language = 'Latin'): boolean {
  return !(language in SETTINGS);
}

function hasWordsOf(language: string, text: string): boolean {
  const countAmong = wordCounter(text);
  return COMMON_WORDS.some(({ name, words }) => name === language && countAmong(words, 1) > 0);
}

function sampleWords(text: string): string[] {
  const sample = text.slice(0, SAMPLE).toLowerCase();
  return sample.match(isPlainLatin(sample) ? /[a-z]+/g : /\p{L}+/gu) ?? [];
}

/** Counts a text's words among a language's common ones. Too few to be more than chance count as none. */
function wordCounter(text: string): (words: Set<string>, least: number) => number {
  const all = sampleWords(text);
  const uses = countsOf(all.filter((word) => ANY_COMMON_WORD.has(word)));
  return (words, least) => {
    const count = sum(words, (word) => uses.get(word) ?? 0);
    return count >= Math.max(least, all.length / 20) ? count : 0;
  };
}

/** The length of a text, in a measure that is about the same in any script. */
export function weightedLength(text: string): number {
  return text.length + 2 * (text.match(DENSE)?.length ?? 0);
}

function best<T extends { name: string }>(options: T[], score: (option: T) => number) {
  const scores = options.map(score);
  return options[scores.indexOf(Math.max(1, ...scores))]?.name;
}

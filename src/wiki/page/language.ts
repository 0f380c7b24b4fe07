// The language of the words that code puts on a page. The page records it, so that it stays the
// same from build to build and on every device.

import { inAllLanguages, type Language, LANGUAGES, sayIn } from '../../messages/message';
import { isExhibit, type Passage } from '../../sources/note';
import { languageName, proseOf } from '../../text/language';
import { sum } from '../../util/lists';
import type { PageState } from './state';

/** How the setting, or `languageName`, may name each language. */
const NAMES: Record<Language, RegExp> = {
  en: /^en$|^en[-_]|englis|anglais|ingl[eé]s|英[语語文]|영어/i,
  de: /^de$|^de[-_]|german|deutsch|allemand|alem[aá]n|德[语語文]|ドイツ|독일/i,
  es: /^es$|^es[-_]|spanis|espa[ñn]ol|espagnol|castellano|西班牙|スペイン|스페인/i,
  fr: /^fr$|^fr[-_]|french|fran[cç]ais|franz[oö]s|franc[eé]s|法[语語文]|フランス|프랑스/i,
  ja: /^ja$|^ja[-_]|japan|japon|日本|日[语語文]|일본/i,
  ko: /^ko$|^ko[-_]|korean|cor[eé]en|coreano|[韩韓][语語文国]|한국|한글/i,
  zh: /^zh$|^zh[-_]|chin(?:es|ois|o)|mandarin|中[文国]|[汉漢][语語]|[简繁簡][体體]|중국/i,
};
/** Nearly every page that has words of ours has one of these. */
const SIGNS = [
  'heading-related',
  'heading-tasks',
  'heading-mentions',
  'heading-parts',
  'heading-part-of',
  'heading-about',
  'callout-merged',
  'callout-verbatim',
] as const;
/** So many characters tell a language. */
const SAMPLE = 3000;

/**
 * Call it before a page gets new text. The setting decides, or else what the page has recorded, or
 * else the language of its passages. Where these are too terse to tell, what was `written` does.
 */
export function settleLanguage(
  state: PageState,
  setting: string,
  passages: Passage[],
  written: string[] = [],
): void {
  const prose = passages.flatMap((passage) => (isExhibit(passage) ? [] : passage.text));
  const nameOf = (texts: string[]) => languageName(proseOf(texts.join('\n').slice(0, SAMPLE)));
  const found = languageNamed(nameOf(prose) ?? nameOf(written) ?? '');
  state.language = toRecord(setting ? languageNamed(setting) : state.language, found);
}

/**
 * What the index records. By the same rule it takes the setting, or else keeps its language, as
 * long as any page is in that. Otherwise it takes that of most notes' pages.
 */
export function listingLanguage(
  listing: PageState | undefined,
  setting: string,
  pages: PageState[],
): Language | undefined {
  const notes = new Map<Language, number>();
  for (const { language = 'en', notes: own } of pages)
    notes.set(language, (notes.get(language) ?? 0) + own.length);
  const [commonest = 'en'] = [...notes.keys()].sort(
    (a, b) => (notes.get(b) ?? 0) - (notes.get(a) ?? 0),
  );
  const wanted = [setting ? languageNamed(setting) : undefined, listing?.language];
  return toRecord(
    wanted.find((language) => language && notes.has(language)),
    commonest,
  );
}

/** For a page whose state is lost: the language that most of its headings and callouts are in. */
export function languageShownIn(text: string): Language | undefined {
  const shown = (language: Language) =>
    sum(SIGNS, (code) => Number(text.includes(` ${sayIn(language, code)}\n`)));
  return toRecord(undefined, LANGUAGES.toSorted((a, b) => shown(b) - shown(a))[0] ?? 'en');
}

/** Whether a text starts as this message does in some language, up to its link. */
export function opensAs(code: 'moved-to' | 'copied-from', text: string): boolean {
  return inAllLanguages(code, { link: '[' }).some((whole) =>
    text.startsWith(whole.slice(0, whole.indexOf('[') + 1)),
  );
}

/** English needs no record, unless it was chosen against another language. */
function toRecord(chosen: Language | undefined, found: Language): Language | undefined {
  const language = chosen ?? found;
  return language === 'en' && found === 'en' ? undefined : language;
}

/** The first that the text names. English also stands in for those that we have no words in. */
function languageNamed(text: string): Language {
  const named = LANGUAGES.filter((language) => NAMES[language].test(text));
  return named.sort((a, b) => text.search(NAMES[a]) - text.search(NAMES[b]))[0] ?? 'en';
}

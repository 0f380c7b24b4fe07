import type { Clock } from '../host';
import { termsOf } from '../text/terms';
import { mapInSlices } from '../util/scheduler';
import { COMPUTING } from './words/computing';
import { EVERYDAY } from './words/everyday';
import { SYNONYMS } from './words/synonyms';

/** Words that the wiki or the glossary has for a text count for less than its own. */
export const RELATED_WEIGHT = 0.3;

/** Starts the term that a group of synonyms shares. */
const GROUP_PREFIX = '≈';
/** What people look up although it is no word: `|>`, `\d`, `~w`, `C++`. */
const SYMBOL = /\b[a-z](?:#|\+\+)|[\\~][a-z]+|[|<>=@~!&*+#?:^%$-]{2,}/gi;
/** Emphasis or a question mark may be part of a symbol or stand beside it, so both are kept. */
const PUNCTUATION = /^\*+|\**[?!:]?$/g;
const LONGEST_SYMBOL = 12;

/** Read on the first search, not when the plugin loads. */
let groupOfTerm: Map<string, string> | undefined;

function readSynonyms(): Map<string, string> {
  const groups = SYNONYMS.split('\n').map(termsOf);
  return new Map(
    groups.flatMap((group) => group.map((term) => [term, `${GROUP_PREFIX}${group[0]}`])),
  );
}

/** The terms of a text, each followed by a term that its synonyms share, if it has any. */
export function searchTermsOf(text: string): string[] {
  groupOfTerm ??= readSynonyms();
  const terms: string[] = [];
  for (const term of termsOf(text)) {
    const group = groupOfTerm.get(term);
    terms.push(term);
    if (group) terms.push(group);
  }
  for (const symbol of text.match(SYMBOL) ?? []) {
    if (symbol.length > LONGEST_SYMBOL) continue;
    const bare = symbol.replace(PUNCTUATION, '');
    terms.push(symbol.toLowerCase());
    if (bare !== symbol && bare.length > 1) terms.push(bare);
  }
  return terms;
}

export function isSynonymGroup(term: string): boolean {
  return term.startsWith(GROUP_PREFIX);
}

/** The search terms by which someone would ask for a text, having forgotten its exact words. */
export type Glossary = (text: string) => string[];

/**
 * Each line of the lists is `term:plain words`, where the term has one word or two. Unlike a
 * synonym, an entry works in one direction: "loan" finds a mortgage, but "mortgage" not every loan.
 */
export async function loadGlossary(clock: Pick<Clock, 'yieldToUi'>): Promise<Glossary> {
  const entries = new Map<string, string[]>();
  await mapInSlices(`${COMPUTING}${EVERYDAY}`.split('\n').filter(Boolean), clock, (line) => {
    const [term = '', words = ''] = line.split(':');
    const key = termsOf(term).join(' ');
    entries.set(key, [...(entries.get(key) ?? []), ...searchTermsOf(words)]);
  });

  return (text) => {
    const terms = termsOf(text);
    const keys = new Set(terms.flatMap((term, i) => [term, `${term} ${terms[i + 1] ?? ''}`]));
    return [...keys].flatMap((key) => entries.get(key) ?? []);
  };
}

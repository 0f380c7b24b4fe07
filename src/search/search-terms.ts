import { termsOf } from '../text/terms';
import { SYNONYMS } from './words/synonyms';

/** Words that the wiki or the glossary has for a text count for less than its own. */
export const LENT_WEIGHT = 0.3;

const IDEA = '≈';
/** What people look up although it is no word: `|>`, `\d`, `~w`, `C++`. */
const SYMBOL = /\b[a-z](?:#|\+\+)|[\\~][a-z]+|[|<>=@~!&*+#?:^%$-]{2,}/gi;
/** Emphasis or a question mark may be part of a symbol or stand beside it, so both are kept. */
const PUNCTUATION = /^\*+|\**[?!:]?$/g;
const LONGEST_SYMBOL = 12;

/** Read on the first search, not when the plugin loads. */
let ideas: Map<string, string> | undefined;

function readIdeas(): Map<string, string> {
  const groups = SYNONYMS.split('\n').map(termsOf);
  return new Map(groups.flatMap((group) => group.map((term) => [term, `${IDEA}${group[0]}`])));
}

/** The terms of a text, each followed by a term that its synonyms share, if it has any. */
export function searchTermsOf(text: string): string[] {
  ideas ??= readIdeas();
  const terms: string[] = [];
  for (const term of termsOf(text)) {
    const idea = ideas.get(term);
    terms.push(term);
    if (idea) terms.push(idea);
  }
  for (const symbol of text.match(SYMBOL) ?? []) {
    if (symbol.length > LONGEST_SYMBOL) continue;
    const bare = symbol.replace(PUNCTUATION, '');
    terms.push(symbol.toLowerCase());
    if (bare !== symbol && bare.length > 1) terms.push(bare);
  }
  return terms;
}

/** Whether this is a term that synonyms share, and not a word's own. */
export function isIdea(term: string): boolean {
  return term.startsWith(IDEA);
}

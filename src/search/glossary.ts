import type { Clock } from '../host';
import { termsOf } from '../text/terms';
import { searchTermsOf } from './search-terms';
import { COMPUTING } from './words/computing';
import { EVERYDAY } from './words/everyday';

/** The search terms by which someone would ask for a text, having forgotten its exact words. */
export type Glossary = (text: string) => string[];

/**
 * Each line of the lists is `term:plain words`, where the term has one word or two. Unlike a
 * synonym, an entry leads one way: "loan" finds a mortgage, but "mortgage" not every loan.
 */
export async function openGlossary(clock: Pick<Clock, 'yieldToUi'>): Promise<Glossary> {
  const entries = new Map<string, string[]>();
  for (const line of `${COMPUTING}${EVERYDAY}`.split('\n').filter(Boolean)) {
    const [term = '', words = ''] = line.split(':');
    const key = termsOf(term).join(' ');
    entries.set(key, [...(entries.get(key) ?? []), ...searchTermsOf(words)]);
    await clock.yieldToUi();
  }

  return (text) => {
    const terms = termsOf(text);
    const keys = new Set(terms.flatMap((term, i) => [term, `${term} ${terms[i + 1] ?? ''}`]));
    return [...keys].flatMap((key) => entries.get(key) ?? []);
  };
}

import { linksAmong } from '../markdown/links';
import { tokensOf } from '../markdown/mask';
import type { Passage } from '../sources/note';
import { type FactSet, factsOf } from '../text/facts/facts';
import { termsOf } from '../text/terms';
import { once } from '../util/once';

// Verification and layout share these, and each is computed only when one of them needs it.
export const tokensIn = once(({ text }: Passage) => tokensOf(text));
export const factsIn = once((passage: Passage) => factsOf(passage.text, tokensIn(passage)));
export const linksIn = once((passage: Passage) => linksAmong(tokensIn(passage), passage.text));
export const termsIn = once(({ text }: Passage) => new Set(termsOf(text)));

/** A passage as a reply would give it word for word: on one line, and without its bullet. */
const wordingOf = once(({ text }: Passage) => text.replace(/^[-*+] /, '').replace(/\n */g, ' '));

/** Whether these texts, one after the other, are the passage word for word. */
export function isCopyOf(passage: Passage, pieces: { text: string }[]): boolean {
  return pieces.map(({ text }) => text).join(' ') === wordingOf(passage);
}

/** The facts of text within a line, where a leading "42." is a number and not a list's numbering. */
export function inlineFacts(text: string): FactSet {
  return factsOf(`¶ ${text}`);
}

/** The form in which texts are compared letter by letter. */
export function comparable(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s>]{2,}|[^\S ]|>/g, ' ')
    .trim();
}

/** Whether a text leads in to what follows it. */
export function endsWithColon(text: string): boolean {
  return /[:：]$/.test(text);
}

import type { Passage } from '../sources/note';
import { AnalysedText } from '../text/analysed';
import { once } from '../util/once';

/** A passage's analysis, which verification and layout share. */
export const analysePassage = once(({ text }: Passage) => new AnalysedText(text));

/** Analyses text within a line, where a leading "42." is a number and not a list's numbering. */
export function analyseInline(text: string): AnalysedText {
  return new AnalysedText(`¶ ${text}`);
}

/** The form in which texts are compared letter by letter. */
export function comparable(text: string): string {
  return text
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s>]+/g, ' ')
    .trim();
}

import type { Clock } from '../../host';
import { isExhibit, type Passage, type Source } from '../../sources/note';
import { UNSPACED } from '../../text/terms';
import { sum } from '../../util/lists';
import { once } from '../../util/once';
import { mapInSlices } from '../../util/scheduler';
import { requestText } from './write-request';

/** A page reads well up to this many words of prose. */
export const PAGE_WORDS = 2500;
/** A note over this many characters may be on many subjects, and is placed heading by heading. */
export const LONG_NOTE = 6000;
/** Code, a table or a picture takes room on a page, though it is no prose. */
const EXHIBIT_WORDS = 10;

const NOT_PROSE = /^ *(`{3,}|~{3,})[^]*?^ *\1|\[\^\S+?\]|\[\[[^[\]|]*\||\]\([^()\s]*\)/gm;
/** Scripts without spaces have about two characters to a word. */
const WORD = new RegExp(`[${UNSPACED}]{1,2}|[^\\s${UNSPACED}]+`, 'gu');

export function proseWords(markdown: string): number {
  return markdown.replace(NOT_PROSE, '').match(WORD)?.length ?? 0;
}

const wordsInPassage = once((passage: Passage) =>
  isExhibit(passage) ? EXHIBIT_WORDS : proseWords(passage.text),
);

/** How many words these passages take on a page, at most. */
export function wordsIn(sources: Source[]): number {
  return sum(sources, ({ passage }) => wordsInPassage(passage));
}

/** How many characters they take in a request. */
export function requestLength(sources: Source[]): number {
  return sum(sources, ({ passage }) => requestText(passage).length);
}

/** Sizes are remembered. Taking them ahead keeps a book's first count from holding up the interface. */
export async function measure(sources: Source[], clock: Clock): Promise<void> {
  await mapInSlices(sources, clock, (source) => wordsIn([source]) + requestLength([source]));
}

import { withPlainLineEnds } from '../../util/strings';
import { isDerived, type PageState } from './state';
import { STATE_LINE } from './state-line';

/** A list item with the lines that it is wrapped onto. */
export const LIST_ITEM = /^[-*+] .*(?:\n(?![ \t]*(?:[-*+] |#|%%|$)).*)*/gm;

const STATE_LINES = new RegExp(`(?:${STATE_LINE.source})\\n*`, 'g');

/** A page's text without its properties and state. `withoutState` is exact, but decodes every line. */
export function visibleTextOf(page: string): string {
  return withPlainLineEnds(page)
    .replace(/^\s*---[ \t]*\n[^]*?\n---[ \t]*\n/, '')
    .replace(STATE_LINES, '');
}

/** A page's text from after its properties to where its derived sections begin, without opening it. */
export function ownTextOf({ text, state }: { text: string; state: PageState }): string {
  const body = visibleTextOf(text);
  const ends = state.sections
    .filter(isDerived)
    .map(({ heading }) => body.indexOf(`\n## ${heading}\n`));
  const footnotes = body.search(/\n\[\^\S+\]: /);
  return body.slice(0, Math.min(...[...ends, footnotes].filter((end) => end >= 0)));
}

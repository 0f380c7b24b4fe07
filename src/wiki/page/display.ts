// What an editor needs to show a page's source as a reader should see it.

import { findLinks, visibleText } from '../../markdown/links';
import { maskLiterals } from '../../markdown/mask';
import { matchesOf, type Range } from '../../util/strings';
import { definitionsIn } from './footnotes';
import { MARKS } from './normal-form';
import { pageId } from './properties';
import { stateRanges } from './state-line';

/** A footnote's mark, in the text or before its definition. */
export interface Citation extends Range {
  /** Counted in the order of first use, as in reading view. */
  number: number;
  /** The source's path, with its heading or page. */
  link: string;
  label: string;
}

/** Both lists are empty for a file that is not one of our pages. */
export function displayOf(text: string): { state: Range[]; citations: Citation[] } {
  if (!pageId(text)) return { state: [], citations: [] };
  const definitions = definitionsIn(text);
  const numbers = new Map<string, number>();
  const marks = definitions.size > 0 ? matchesOf(MARKS, maskLiterals(text)) : [];
  const citations = marks.flatMap(({ 0: mark, 1: id = '', index }) => {
    const definition = definitions.get(id) ?? '';
    const [link] = findLinks(definition);
    if (link?.from !== 0) return [];
    const number = numbers.get(id) ?? numbers.size + 1;
    numbers.set(id, number);
    const label = visibleText(link) + definition.slice(link.to);
    return {
      from: index,
      to: index + mark.length,
      number,
      link: link.target + link.subpath,
      label,
    };
  });
  return { state: stateRanges(text), citations };
}

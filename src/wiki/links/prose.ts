import { parseMarkdown } from '../../markdown/markdown';
import { findUrls, HIDDEN, mask } from '../../markdown/mask';
import type { Range } from '../../util/strings';

export interface Prose extends Range {
  inTable: boolean;
}

const CONTAINERS = /^(?:Document|BulletList|OrderedList|ListItem|Table)$/;
const TEXT_BLOCKS = /^(?:Paragraph|TableHeader|TableRow)$/;
const HTML_TAG = /<\/?[a-z][\w-]*[\s/>]/i;
/** Whatever stands in brackets is a link or a mark, or would become one around ours. */
const RUN = new RegExp(`\\[[^[\\]]*\\]|([^${HIDDEN}[\\n]+)`, 'g');

/**
 * The runs of plain running text, in order. Headings, quotations, callouts, code, math, links,
 * addresses and paragraphs that hold HTML are left out.
 */
export function proseRanges(markdown: string): Prose[] {
  const { tree, tokens } = parseMarkdown(markdown);
  const withoutTokens = mask(markdown, tokens);
  const masked = mask(withoutTokens, findUrls(withoutTokens));
  const runs: Prose[] = [];
  tree.iterate({
    enter({ name, from, to }) {
      if (!TEXT_BLOCKS.test(name)) return CONTAINERS.test(name);
      const block = masked.slice(from, to);
      if (HTML_TAG.test(block)) return false;
      for (const { 1: run, index } of block.matchAll(RUN)) {
        const start = from + index;
        if (run) runs.push({ from: start, to: start + run.length, inTable: name !== 'Paragraph' });
      }
      return false;
    },
  });
  return runs;
}

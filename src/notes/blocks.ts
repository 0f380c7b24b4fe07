import type { Tree } from '@lezer/common';
import { parser as commonMark, Table } from '@lezer/markdown';
import type {
  BlockContext,
  BlockParser,
  InlineContext,
  Line,
  MarkdownParser,
} from '@lezer/markdown';
import { finder } from './text';

/** Lists and quotes nested deeper than this are read as plain text. */
export const MAX_NESTING = 50;

export const FOOTNOTE_DEFINITION = /^\[\^([^\s[\]]+)\]:[ \t]*/;
/** Its groups are the label, the destination and the title. */
export const LINK_DEFINITION =
  /^\[([^[\]\n]{1,999})\]:[ \t]*(?:\n[ \t]+)?(<[^<>\n]*>|[^\s<]\S*)(?:(?:[ \t]+|[ \t]*\n[ \t]*)("[^\n]*"|'[^\n]*'|\([^\n]*\)))?[ \t]*(?=\n|$)/;

/** CommonMark with tables and footnotes. Lezer's link definitions can take quadratic time. */
const dialect = commonMark.configure([
  Table,
  {
    remove: ['LinkReference'],
    defineNodes: [
      'Unparsed',
      { name: 'MathBlock', block: true },
      { name: 'LinkDefinition', block: true },
      { name: 'FootnoteDefinition', block: true, composite: continuesFootnote },
    ],
    parseBlock: [
      { name: 'TooDeep', before: 'IndentedCode', parse: tooDeep },
      {
        name: 'FootnoteDefinition',
        parse: startsFootnote,
        endLeaf: (_, line) => FOOTNOTE_DEFINITION.test(rest(line)),
      },
    ],
  },
]);

/** Lezer's inline parsers take quadratic time on some input, so they only get this much at once. */
const MAX_INLINE = 4000;
const withInline = before((cx) => (cx.text.length > MAX_INLINE ? unparsed(cx) : -1));
const blocksOnly = before((cx) => cx.end);

/** The blocks of Markdown with `\n` line ends, without inline nodes. */
export function parseBlocks(markdown: string): Tree {
  return parseWith(blocksOnly, markdown);
}

/** Adds CommonMark's inline nodes, which know nothing of wikilinks, comments or inline math. */
export const parser = { parse: (markdown: string): Tree => parseWith(withInline, markdown) };

/** The dialect, with an inline parser that goes before all others. */
function before(parse: InlineParser['parse']): MarkdownParser {
  return dialect.configure({ parseInline: [{ name: 'Skip', before: 'Escape', parse }] });
}

/** One node for each line, since Lezer is slow to put many quote marks into one. */
function unparsed(cx: InlineContext): number {
  for (const { index, 0: line } of cx.text.matchAll(/\n?[^\n]+/g)) {
    cx.addElement(cx.elt('Unparsed', cx.offset + index, cx.offset + index + line.length));
  }
  return cx.end;
}

/** These block parsers look ahead, which Lezer's context does not offer. */
function parseWith(base: MarkdownParser, markdown: string): Tree {
  const parseBlock = [comment(markdown), math(markdown), linkDefinition(markdown)];
  return base.configure({ parseBlock }).parse(markdown);
}

function rest(line: Line): string {
  return line.text.slice(line.pos);
}

/** Adds a node from the current position through the line that holds `end`. */
function takeLines(cx: BlockContext, line: Line, name: string, end = 0): true {
  const from = cx.lineStart + line.pos;
  while (cx.lineStart + line.text.length < end) cx.nextLine();
  const to = cx.lineStart + line.text.length;
  cx.nextLine();
  cx.addElement(cx.elt(name, from, to));
  return true;
}

function tooDeep(cx: BlockContext, line: Line): boolean {
  // A level of a list is two nodes deep: the list and its item.
  return cx.depth > 2 * MAX_NESTING + 1 && takeLines(cx, line, 'Paragraph');
}

function startsFootnote(cx: BlockContext, line: Line): false | null {
  const marker = FOOTNOTE_DEFINITION.exec(rest(line));
  if (!marker) return false;
  cx.startComposite('FootnoteDefinition', line.pos);
  line.moveBase(line.pos + marker[0].length);
  return null;
}

function continuesFootnote(_: BlockContext, line: Line): boolean {
  if (line.next >= 0 && line.indent < line.baseIndent + 4) return false;
  line.moveBaseColumn(line.baseIndent + 4);
  return true;
}

/** A comment that opens a block hides all structure up to its end. Unclosed, it hides nothing. */
function comment(markdown: string): BlockParser {
  const find = finder(markdown);
  return {
    name: 'ObsidianComment',
    before: 'HTMLBlock',
    parse(cx, line) {
      const from = cx.lineStart + line.pos;
      const isHtml = markdown.startsWith('<!--', from);
      if (!isHtml && !markdown.startsWith('%%', from)) return false;
      const end = find(isHtml ? '-->' : '%%', from + 2);
      const endsLater = end > cx.lineStart + line.text.length;
      return (isHtml || endsLater) && takeLines(cx, line, 'Paragraph', end);
    },
  };
}

function math(markdown: string): BlockParser {
  const find = finder(markdown);
  const nothingFollows = /[ \t]*(?:\^[\w-]+[ \t]*)?(?:\n|$)/y;
  const endOf = (from: number) => {
    const close = markdown.startsWith('$$', from) ? find('$$', from + 2) : -1;
    if (close < 0) return undefined;
    const fence = find('```', from);
    nothingFollows.lastIndex = close + 2;
    return (fence < 0 || fence > close) && nothingFollows.test(markdown) ? close + 2 : undefined;
  };
  return {
    name: 'MathBlock',
    parse(cx, line) {
      const end = endOf(cx.lineStart + line.pos);
      return end !== undefined && takeLines(cx, line, 'MathBlock', end);
    },
    endLeaf(cx, line, leaf) {
      const from = cx.lineStart + line.pos;
      // After an earlier `$$` in the paragraph, this one may be closing it.
      return endOf(from) !== undefined && markdown.lastIndexOf('$$', from - 1) < leaf.start;
    },
  };
}

function linkDefinition(markdown: string): BlockParser {
  return {
    name: 'LinkDefinition',
    parse(cx, line) {
      const from = cx.lineStart + line.pos;
      const match = markdown[from] === '[' && LINK_DEFINITION.exec(markdown.slice(from));
      return match ? takeLines(cx, line, 'LinkDefinition', from + match[0].length) : false;
    },
  };
}

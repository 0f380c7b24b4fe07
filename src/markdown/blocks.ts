import type { Tree } from '@lezer/common';
import {
  type BlockContext,
  type BlockParser,
  type Line,
  parser as commonMark,
  Table,
} from '@lezer/markdown';
import { finder } from '../util/strings';

/** Lists nested deeper than this, and quotes twice as deep, are read as plain text. */
const MAX_NESTING = 50;

export const FOOTNOTE_DEFINITION = /^\[\^([^\s[\]]+)\]:[ \t]*/;
/** Its groups are the label, the destination and the title. */
export const LINK_DEFINITION =
  /^\[([^[\]\n]{1,999})\]:[ \t]*(?:\n[ \t]*(?![#>`~$|[-]))?(<[^<>\n]*>|[^\s<]\S*)(?:(?:[ \t]+|[ \t]*\n[ \t]*)("[^\n]*"|'[^\n]*'|\([^\n]*\)))?[ \t]*(?=\n|$)/;

/**
 * CommonMark's blocks, with tables and footnotes. Lezer's inline and link definition parsers take
 * quadratic time on some input and know nothing of Obsidian's syntax, so they are left out.
 */
const dialect = commonMark.configure([
  Table,
  {
    remove: ['LinkReference'],
    parseInline: [{ name: 'SkipInline', before: 'Escape', parse: (cx) => cx.end }],
    defineNodes: [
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

/** The blocks of Markdown with `\n` line ends. The tree has no inline nodes. */
export function parseBlocks(markdown: string): Tree {
  // These parsers look ahead, which Lezer's context does not offer.
  const parseBlock = [comment(markdown), math(markdown), linkDefinition(markdown)];
  return dialect.configure({ parseBlock }).parse(withTidyDelimiterRows(markdown));
}

/** Lezer misses a table whose delimiter row ends in a space. The space moves, so offsets hold. */
function withTidyDelimiterRows(markdown: string): string {
  return markdown.replace(/(-:?[ \t]*)\|([ \t]+)$/gm, '$1$2|');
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
  const endsLater = (cx: BlockContext, line: Line) =>
    line.text.startsWith('%%', line.pos) &&
    find('%%', cx.lineStart + line.pos + 2) > cx.lineStart + line.text.length;
  return {
    name: 'ObsidianComment',
    before: 'HTMLBlock',
    parse(cx, line) {
      const isHtml = line.text.startsWith('<!--', line.pos);
      if (!isHtml && !endsLater(cx, line)) return false;
      const open = cx.lineStart + (isHtml ? line.text.lastIndexOf('<!--') : line.pos);
      return takeLines(cx, line, 'Paragraph', find(isHtml ? '-->' : '%%', open + 2));
    },
    endLeaf: (cx, line, leaf) =>
      endsLater(cx, line) && markdown.lastIndexOf('%%', cx.lineStart - 1) < leaf.start,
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

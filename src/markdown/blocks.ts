import type { Tree } from '@lezer/common';
import {
  type BlockContext,
  type LeafBlock,
  type Line,
  parser as commonMark,
  Table,
} from '@lezer/markdown';
import { finder, matchAt } from '../util/strings';

/** Lists nested deeper than this, and quotes twice as deep, are read as plain text. */
const MAX_NESTING = 50;

export const FOOTNOTE_DEFINITION = /^\[\^([^\s[\]]+)\]:[ \t]*/;
/** Its groups are the label, the destination and the title. */
export const LINK_DEFINITION =
  /^\[([^[\]\n]{1,999})\]:[ \t]*(?:\n[ \t]*(?![#>`~$|[-]))?(<[^<>\n]*>|[^\s<]\S*)(?:(?:[ \t]+|[ \t]*\n[ \t]*)("[^\n]*"|'[^\n]*'|\([^\n]*\)))?[ \t]*(?=\n|$)/;
const NOTHING_FOLLOWS = /[ \t]*(?:\^[\w-]+[ \t]*)?(?:\n|$)/y;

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
      { name: 'ObsidianComment', before: 'HTMLBlock', parse: comment, endLeaf: commentInterrupts },
      { name: 'MathBlock', parse: math, endLeaf: mathInterrupts },
      { name: 'LinkDefinition', parse: linkDefinition },
    ],
  },
]);

/** The text being parsed. Some blocks look ahead in it, which Lezer's context does not offer. */
let source = { text: '', find: finder('') };

/** The blocks of Markdown with `\n` line ends. The tree has no inline nodes. */
export function parseBlocks(markdown: string): Tree {
  source = { text: markdown, find: finder(markdown) };
  return dialect.parse(withTidyDelimiterRows(markdown));
}

/** Lezer misses a table whose delimiter row ends in a space. The space moves, so offsets hold. */
function withTidyDelimiterRows(markdown: string): string {
  if (!markdown.includes('|')) return markdown;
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
function comment(cx: BlockContext, line: Line): boolean {
  const isHtml = line.text.startsWith('<!--', line.pos);
  if (!isHtml && !opensLongComment(cx, line)) return false;
  const open = cx.lineStart + (isHtml ? line.text.lastIndexOf('<!--') : line.pos);
  return takeLines(cx, line, 'Paragraph', source.find(isHtml ? '-->' : '%%', open + 2));
}

function opensLongComment(cx: BlockContext, line: Line): boolean {
  return (
    line.text.startsWith('%%', line.pos) &&
    source.find('%%', cx.lineStart + line.pos + 2) > cx.lineStart + line.text.length
  );
}

function commentInterrupts(cx: BlockContext, line: Line, leaf: LeafBlock): boolean {
  return opensLongComment(cx, line) && source.text.lastIndexOf('%%', cx.lineStart - 1) < leaf.start;
}

function math(cx: BlockContext, line: Line): boolean {
  const end = mathEnd(cx.lineStart + line.pos);
  return end !== undefined && takeLines(cx, line, 'MathBlock', end);
}

function mathEnd(from: number): number | undefined {
  const { text, find } = source;
  const close = text.startsWith('$$', from) ? find('$$', from + 2) : -1;
  if (close < 0) return undefined;
  const fence = find('```', from);
  const closes = (fence < 0 || fence > close) && matchAt(NOTHING_FOLLOWS, text, close + 2);
  return closes ? close + 2 : undefined;
}

function mathInterrupts(cx: BlockContext, line: Line, leaf: LeafBlock): boolean {
  const from = cx.lineStart + line.pos;
  // After an earlier `$$` in the paragraph, this one may be closing it.
  return mathEnd(from) !== undefined && source.text.lastIndexOf('$$', from - 1) < leaf.start;
}

function linkDefinition(cx: BlockContext, line: Line): boolean {
  const from = cx.lineStart + line.pos;
  const match = source.text[from] === '[' && LINK_DEFINITION.exec(source.text.slice(from));
  return match ? takeLines(cx, line, 'LinkDefinition', from + match[0].length) : false;
}

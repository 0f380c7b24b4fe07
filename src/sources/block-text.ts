import type { SyntaxNode } from '@lezer/common';
import {
  decodePath,
  encodePath,
  linkOf,
  type LinkRef,
  replacementFor,
  visibleText,
} from '../markdown/links';
import { flatten, tokenEdits } from '../markdown/markdown';
import { isLiteral, type Token } from '../markdown/tokens';
import {
  applyEdits,
  type Edit,
  foldCase,
  lineStart,
  matchAt,
  noteName,
  type Range,
} from '../util/strings';
import type { Link } from './note';
import type { BlockPart } from './split-blocks';

/** How one note's links are resolved. */
export interface Linker {
  resolve(target: string): string | undefined;
  mayEmbed(path: string): boolean;
}

export interface BlockText {
  /** Stands alone on any page. */
  text: string;
  /** What the hash covers: the text without link targets and list numbers. */
  hashed: string;
  links: Link[];
}

/** The text of a block, or of the part `range` of it, given the tokens in it. */
export function blockText(
  markdown: string,
  { node, depth, continues }: BlockPart,
  tokens: Token[],
  linker: Linker,
  range: Range,
): BlockText {
  if (node.name === 'CodeBlock') {
    const text = fenced(markdown, node, depth ? columnOf(markdown, node.from) : 4);
    return { text, hashed: text, links: [] };
  }
  // Most blocks are a paragraph that stands as it is.
  if (node.name === 'Paragraph' && !depth && !continues && tokens.every(isLiteral)) {
    const text = dedent(markdown.slice(range.from, range.to), indentOf(markdown, node));
    return { text, hashed: text, links: [] };
  }
  const links: Link[] = [];
  const shown = tokenEdits(markdown, tokens, (token, label) => {
    if (token.kind === 'img') return withFullSource(markdown.slice(token.from, token.to), linker);
    const link = linkOf(token, label);
    if (!link) return defused(markdown, token);
    const path = linker.resolve(link.target);
    links.push(path === undefined ? { target: link.target } : { target: link.target, path });
    return path === undefined ? undefined : replacementFor(token, byFullPath(link, path, linker));
  });
  const untargeted = tokenEdits(markdown, tokens, (token, label) => {
    const link = linkOf(token, label);
    return link ? withoutTarget(link, linker) : defused(markdown, token);
  });
  const { closers, numbers } = structureEdits(markdown, node, range);
  const blockIds = flatten(tokens).flatMap((token) =>
    token.kind === 'block-id' ? blockIdEdit(markdown, token, range) : [],
  );
  const indent = depth ? columnOf(markdown, node.from) : indentOf(markdown, node);
  const finish = (edits: Edit[]) => {
    const text = dedent(applyEdits(markdown, [...edits, ...closers, ...blockIds], range), indent);
    if (!continues) return text;
    return node.name === 'Blockquote'
      ? text.replace(/^(?!>)/, '> ')
      : text.replace(/^[ \t]+/gm, '');
  };
  const hashed = finish([...untargeted, ...numbers]);
  return {
    text: finish(shown),
    // Numbers of another width indent an item's children differently.
    hashed: numbers.length > 0 ? dedent(hashed, leastIndent(hashed)) : hashed,
    links,
  };
}

/** Escapes delimiters that mean nothing in the note, but could pair with another note's on a page. */
function defused(markdown: string, { kind, from, to }: Token): string | undefined {
  if (kind === 'footnote') return `\\${markdown.slice(from, to)}`;
  if (kind !== 'stray' && kind !== 'comment') return undefined;
  return markdown
    .slice(from, to)
    .replace(/%(?=%)/g, '%\\')
    .replace(/<!--/g, '&lt;!--');
}

function byFullPath(link: LinkRef, path: string, linker: Linker): LinkRef {
  const embed = link.embed && linker.mayEmbed(path);
  const label = embed ? link.label : visibleText(link);
  const isPath = `${label}.md` === path;
  return { embed, target: path, subpath: link.subpath, label: isPath ? undefined : label };
}

function withFullSource(tag: string, linker: Linker): string {
  return tag.replace(/( src=["'])([^"']+)/, (whole, start: string, source: string) => {
    const path = linker.resolve(decodePath(source));
    return path === undefined ? whole : start + encodePath(path).replace(/'/g, '%27');
  });
}

/** A label that repeats the file's name is part of the target: Obsidian renames both. */
function withoutTarget({ embed, target, subpath, label = '' }: LinkRef, linker: Linker): string {
  const path = embed ? linker.resolve(target) : undefined;
  const shows = embed && (path === undefined || linker.mayEmbed(path));
  const name = foldCase(noteName(target));
  const names = [
    name,
    `${name}.md`,
    name.replace(/\.\w+$/, ''),
    foldCase(target).replace(/\.md$/, ''),
  ];
  return `${shows ? '!' : ''}[[${subpath}|${names.includes(foldCase(label.trim())) ? '' : label}]]`;
}

function blockIdEdit(markdown: string, { from, to }: Range, block: Range): Edit {
  while (from > block.from && /\s/.test(markdown[from - 1] ?? '')) from--;
  return { from, to, text: '' };
}

/** Edits that close open fences, and edits that level the numbers of list items. */
function structureEdits(markdown: string, block: SyntaxNode, range: Range) {
  const closers: Edit[] = [];
  const numbers: Edit[] = [];
  block.cursor().iterate(({ name, from, to, node }) => {
    if (from >= range.to || to <= range.from) return false;
    if (name === 'ListMark' && to - from > 1) numbers.push({ from, to, text: '1.' });
    if (name !== 'FencedCode') return true;
    const [open, close] = node.getChildren('CodeMark');
    if (open && !close) {
      const margin = markdown.slice(lineStart(markdown, from), from).replace(/[^>\s]/g, ' ');
      const fence = margin + markdown.slice(open.from, open.to);
      closers.push({ from: to, to, text: markdown[to - 1] === '\n' ? fence : `\n${fence}` });
    }
    return false;
  });
  return { closers, numbers };
}

/** How far a top-level block is indented. A list item's node includes its indent. */
function indentOf(markdown: string, node: SyntaxNode): number {
  const start = lineStart(markdown, node.from);
  return /^ */.exec(markdown.slice(start, start + 3))?.[0].length ?? 0;
}

/** The column at which the text from this position on starts, with tab stops of four. */
function columnOf(markdown: string, from: number): number {
  const space = matchAt(/[ \t]*/y, markdown, from)?.[0] ?? '';
  return widthOf(markdown.slice(lineStart(markdown, from), from) + space);
}

function widthOf(text: string): number {
  return [...text].reduce((width, char) => width + (char === '\t' ? 4 - (width % 4) : 1), 0);
}

function dedent(text: string, indent: number): string {
  return (indent ? withoutMargin(text, indent) : text).trim();
}

function withoutMargin(text: string, indent: number): string {
  return text.replace(/^[ \t]+/gm, (space) => {
    let end = Math.min(indent, space.length);
    while (widthOf(space.slice(0, end)) > indent) end--;
    return space.slice(end);
  });
}

function leastIndent(text: string): number {
  const widths = Array.from(text.matchAll(/\n +/g), ([indent]) => indent.length - 1);
  return widths.reduce((least, width) => Math.min(least, width), widths[0] ?? 0);
}

function fenced(markdown: string, node: SyntaxNode, indent: number): string {
  const code = withoutMargin(markdown.slice(lineStart(markdown, node.from), node.to), indent);
  let fence = '```';
  for (const [run] of code.matchAll(/`{3,}/g)) if (run.length >= fence.length) fence = `${run}\``;
  return `${fence}\n${code}\n${fence}`;
}

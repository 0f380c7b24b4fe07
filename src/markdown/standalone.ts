import type { SyntaxNode } from '@lezer/common';
import { applyEdits, type Edit, escapePipes, matchAt, oneLine, type Range } from '../util/strings';
import { FOOTNOTE_DEFINITION } from './blocks';
import { referenceKey } from './inline';
import { childrenOf, flatten, parseMarkdown, tokenEdits } from './markdown';

/** A long definition is written out only so often, since each use multiplies the text. */
const LONG_TARGET = 300;
const MAX_LONG_USES = 20;

const SPACES = /[ \t]*/y;

/** Makes every block stand alone: comments go, and definitions move to where they are used. */
export function withStandaloneBlocks(source: string): string {
  const markdown = withoutComments(source);
  return markdown.includes(']:') ? inlineFootnotes(inlineLinks(markdown)) : markdown;
}

/** Removes `%%` and `<!-- -->` comments outside code and math. An unclosed one is text. */
export function withoutComments(markdown: string): string {
  if (!markdown.includes('%%') && !markdown.includes('<!--')) return markdown;
  const edits: Edit[] = [];
  for (const token of flatten(parseMarkdown(markdown).tokens)) {
    if (token.kind !== 'comment') continue;
    const { from, to } = withSpace(markdown, token);
    edits.push({ from: Math.max(from, edits.at(-1)?.to ?? 0), to, text: '' });
  }
  return applyEdits(markdown, edits);
}

/** A comment on lines of its own takes them along, so that a list or table around it stays whole. */
function withSpace(markdown: string, { from, to }: Range): Range {
  let start = from;
  while (/[ \t>]/.test(markdown[start - 1] ?? '')) start--;
  const end = to + (matchAt(SPACES, markdown, to)?.[0].length ?? 0);
  const startsLine = (markdown[start - 1] ?? '\n') === '\n';
  if (startsLine && markdown[end] === '\n') return { from: start, to: end + 1 };
  return { from, to: /\s/.test(markdown[from - 1] ?? ' ') ? end : to };
}

/** Reference links become inline links. A definition that nothing uses becomes text. */
function inlineLinks(markdown: string): string {
  const { tree, tokens, definitions } = parseMarkdown(markdown);
  const uses = new Map<number, number>();
  const edits = tokenEdits(markdown, tokens, (token, label) => {
    if (token.kind !== 'reference') return undefined;
    const definition = definitions.get(token.destination);
    if (!definition) return undefined;
    const count = (uses.get(definition.from) ?? 0) + 1;
    uses.set(definition.from, count);
    if (count > MAX_LONG_USES && definition.target.length > LONG_TARGET) return label;
    const target = token.inTable ? escapePipes(definition.target) : definition.target;
    return `${token.embed ? '!' : ''}[${label}](${target})`;
  });
  tree.iterate({
    enter({ name, from, to }) {
      if (name !== 'LinkDefinition') return;
      const text = markdown.slice(from, to);
      // `[//]: # (…)` is how plain Markdown writes a comment.
      const goes = uses.has(from) || /^\[[^\]]*\]:\s*(?:#|<>)(?:\s|$)/.test(text);
      edits.push({ from, to, text: goes ? '' : `\\${text}` });
    },
  });
  return applyEdits(markdown, edits);
}

/**
 * A footnote of paragraphs goes inline where it is first used. Any other stays where it is, as
 * text, and a plain label such as [1] ties it to its uses.
 */
function inlineFootnotes(markdown: string): string {
  if (!markdown.includes('[^')) return markdown;
  const { tree, tokens } = parseMarkdown(markdown);
  const nodes: SyntaxNode[] = [];
  tree.iterate({
    enter: ({ name, node }) => void (name === 'FootnoteDefinition' && nodes.push(node)),
  });
  const footnotes = new Map<string, { node: SyntaxNode; text?: string }>();
  for (const node of nodes) {
    const key = referenceKey(
      FOOTNOTE_DEFINITION.exec(markdown.slice(node.from, node.to))?.[1] ?? '',
    );
    if (!footnotes.has(key)) footnotes.set(key, { node, text: inlineText(markdown, node) });
  }

  const edits: Edit[] = [];
  const inlined = new Set<SyntaxNode>();
  for (const token of flatten(tokens).filter(({ kind }) => kind === 'footnote')) {
    const label = markdown.slice(token.from + 2, token.to - 1);
    const footnote = footnotes.get(referenceKey(label));
    if (!footnote) continue;
    if (footnote.text === undefined) {
      edits.push({ from: token.from, to: token.to, text: `\\[${label}]` });
      continue;
    }
    const text = inlined.has(footnote.node) ? '' : `^[${footnote.text}]`;
    edits.push({ from: token.from, to: token.to, text: token.inTable ? escapePipes(text) : text });
    inlined.add(footnote.node);
  }
  const rest = nodes.flatMap((node) =>
    inlined.has(node) ? { from: node.from, to: node.to, text: '' } : asText(markdown, node),
  );
  return applyEdits(markdown, [...rest, ...edits]);
}

/** Undefined if `^[…]` cannot hold the footnote. */
function inlineText(markdown: string, node: SyntaxNode): string | undefined {
  const blocks = childrenOf(node);
  const isProse = blocks.length > 0 && blocks.every(({ name }) => name === 'Paragraph');
  if (!isProse || !node.parent?.type.isTop) return undefined;
  const text = blocks.map(({ from, to }) => oneLine(markdown.slice(from, to))).join(' ');
  return isBalanced(text) && !text.includes('[^') && !text.endsWith('\\') ? text : undefined;
}

function isBalanced(text: string): boolean {
  let depth = 0;
  for (const char of text) {
    if (char === '[') depth++;
    else if (char === ']' && --depth < 0) return false;
  }
  return depth === 0;
}

/** Makes the label plain, and takes the indent from the further blocks, which would make them code. */
function asText(markdown: string, node: SyntaxNode): Edit[] {
  const text = markdown.slice(node.from, node.to);
  const indents = node.parent?.type.isTop ? [...text.matchAll(/\n(?: {4}| {0,3}\t)/g)] : [];
  const [marker = '', label = ''] = FOOTNOTE_DEFINITION.exec(text) ?? [];
  const first = node.firstChild;
  const opensBlock = first && first.name !== 'Paragraph' && node.parent?.type.isTop;
  return [
    { from: node.from, to: node.from + marker.length, text: `\\[${label}] ` },
    ...(opensBlock ? [{ from: first.from, to: first.from, text: '\n\n' }] : []),
    ...indents.map(({ index, 0: indent }) => {
      const from = node.from + index;
      return { from, to: from + indent.length, text: '\n' };
    }),
  ];
}

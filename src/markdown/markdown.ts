import type { SyntaxNode, Tree } from '@lezer/common';
import { flatMap } from '../util/lists';
import { applyEdits, type Edit, type Range } from '../util/strings';
import { LINK_DEFINITION, parseBlocks } from './blocks';
import { InlineScanner, type Leaf, referenceKey } from './inline';
import { isLiteral, type LiteralRange, type Token } from './tokens';

export interface Markdown {
  /** The blocks, as a Lezer tree without inline nodes. */
  tree: Tree;
  /** In order, and never overlapping. */
  tokens: Token[];
  /** Link reference definitions by key. The first of a key counts. */
  definitions: Map<string, Definition>;
}

export interface Definition extends Range {
  /** The destination and any title, as they would stand in a link's parentheses. */
  target: string;
}

const RAW_HTML = /^<(?:pre|script|style|textarea)\b/i;
/** A line that might start or end a block. A text without one is a single paragraph. */
const OTHER_BLOCK = /(?:^|\n)(?:[\s#>$%<|:=~+_-]|\[[^[\]\n]*\]:|\*+(?:\s|$)|```|\d+[.)]|$)|\r/;

/** Parses Obsidian's Markdown, without front matter. Offsets hold for any line ends. */
export function parseMarkdown(source: string): Markdown {
  const markdown = source.replace(/\r\n?/g, (end) => (end.length === 2 ? ' \n' : '\n'));
  const tree = parseBlocks(markdown);
  const definitions = new Map<string, Definition>();
  const leaves: (Leaf | LiteralRange)[] = [];
  tree.iterate({
    enter({ name, from, to }) {
      const kind = leafKind(name);
      if (name === 'LinkDefinition') {
        const [, label = '', url = '', title] =
          LINK_DEFINITION.exec(markdown.slice(from, to)) ?? [];
        const key = referenceKey(label);
        const target = title ? `${url} ${title}` : url;
        if (key && !definitions.has(key)) definitions.set(key, { from, to, target });
      } else if (kind && !(kind === 'html' && RAW_HTML.test(markdown.slice(from, to)))) {
        leaves.push({ kind, from, to });
      }
      return !kind;
    },
  });

  const scanner = new InlineScanner(markdown, definitions);
  for (const leaf of leaves) {
    if (!isLiteral(leaf)) scanner.scan(leaf);
    else if (leaf.from >= scanner.position && leaf.from < leaf.to) scanner.tokens.push(leaf);
  }
  return { tree, tokens: scanner.tokens, definitions };
}

function leafKind(name: string): (Leaf | LiteralRange)['kind'] | undefined {
  if (name === 'Paragraph' || name.includes('Heading')) return 'text';
  if (name === 'TableHeader' || name === 'TableRow') return 'row';
  if (name === 'HTMLBlock' || name === 'ProcessingInstructionBlock') return 'html';
  if (name === 'FencedCode' || name === 'CodeBlock') return 'code-block';
  return name === 'MathBlock' ? 'math' : undefined;
}

/** The tokens of a text, as `parseMarkdown` gives them. A lone paragraph or fence needs no tree. */
export function parseTokens(markdown: string): Token[] {
  if (isLoneFence(markdown)) return [{ kind: 'code-block', from: 0, to: markdown.length }];
  if (OTHER_BLOCK.test(markdown)) return parseMarkdown(markdown).tokens;
  const scanner = new InlineScanner(markdown);
  scanner.scan({ kind: 'text', from: 0, to: markdown.length });
  return scanner.tokens;
}

/** Whether the text is one closed code block and nothing else. */
export function isLoneFence(markdown: string): boolean {
  return (
    /^```[^`\n\r]*\n/.test(markdown) &&
    markdown.endsWith('\n```') &&
    markdown.indexOf('```', 3) === markdown.length - 3
  );
}

/** Code and math, with their delimiters, in order. */
export function literalRanges(markdown: string): LiteralRange[] {
  return flatten(parseTokens(markdown)).flatMap((token) =>
    isLiteral(token) ? [{ from: token.from, to: token.to, kind: token.kind }] : [],
  );
}

/** Each token, followed by those in its label. */
export function flatten(tokens: Token[]): Token[] {
  if (!tokens.some((token) => 'children' in token && token.children.length > 0)) return tokens;
  return flatMap(tokens, (token) =>
    'children' in token ? [token, ...flatten(token.children)] : token,
  );
}

/**
 * The edits that replace tokens, where `replace` gives a string. A link is offered with its label,
 * in which the replacements have been made.
 */
export function tokenEdits(
  markdown: string,
  tokens: Token[],
  replace: (token: Token, label: string) => string | undefined,
): Edit[] {
  const edits: Edit[] = [];
  for (const token of tokens) {
    const inner = 'children' in token ? tokenEdits(markdown, token.children, replace) : [];
    const text = replace(token, 'label' in token ? applyEdits(markdown, inner, token.label) : '');
    if (text === undefined) for (const edit of inner) edits.push(edit);
    else edits.push({ from: token.from, to: token.to, text });
  }
  return edits;
}

export function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

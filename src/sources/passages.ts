import type { SyntaxNode } from '@lezer/common';
import { linkOf, visibleText } from '../markdown/links';
import { childrenOf, flatten, parseMarkdown, tokenEdits } from '../markdown/markdown';
import { withStandaloneBlocks } from '../markdown/standalone';
import type { Token } from '../markdown/tokens';
import { hash } from '../util/hash';
import { flatMap } from '../util/lists';
import { applyEdits, oneLine, type Range } from '../util/strings';
import { blockText, type BlockText, type Linker } from './block-text';
import { type Passage, PASSAGE_HASH_LENGTH, type PassageKind } from './note';
import { type BlockPart, partsOf } from './split-blocks';

export interface Body {
  /** The sole opening `#` heading: as a reader sees it, and as it is hashed. */
  title?: { text: string; hashed: string };
  passages: Passage[];
  tags: string[];
}

interface Block extends BlockText {
  kind: PassageKind;
  /** A heading's text as it stands in the note. */
  typed: string;
  /** 1 to 6 for a heading, and otherwise deeper than any. */
  level: number;
  range: Range;
  tokens: Token[];
  depth?: number;
}

const BELOW_HEADINGS = 7;
/** Each passage carries its headings, so a longer one is read as a paragraph. */
const MAX_HEADING = 500;
const KINDS: Record<string, PassageKind> = {
  ListItem: 'item',
  Blockquote: 'quote',
  HTMLBlock: 'html',
  ProcessingInstructionBlock: 'html',
  FencedCode: 'code',
  CodeBlock: 'code',
  Table: 'table',
  MathBlock: 'math',
};
/** A bullet, checkbox or quote with nothing in it. */
const BARE_MARKER = /^(?:>[>\s]*|(?:[-*+]|\d+[.)])(?:\s+\[ \])?)$/;

/** Splits a note's body, which has `\n` line ends and no front matter. */
export function readBody(body: string, linker: Linker): Body {
  const markdown = withStandaloneBlocks(body);
  const { tree, tokens } = parseMarkdown(markdown);
  const blocks = blocksOf(markdown, tree.topNode, tokens, linker);
  const tags = flatten(tokens)
    .filter((token) => token.kind === 'tag')
    .map(({ from, to }) => markdown.slice(from + 1, to));

  const [first, ...rest] = blocks;
  if (first?.level !== 1 || rest.some((block) => block.level === 1)) {
    return { passages: passagesOf(blocks), tags };
  }
  const text = plainTitle(markdown, first);
  // A title is plain text, so one that holds a link also stands as a passage.
  const stands = rest.length === 0 || text !== first.text;
  const passages = passagesOf(stands ? [{ ...first, level: BELOW_HEADINGS }, ...rest] : rest);
  return { title: { text, hashed: first.hashed }, passages, tags };
}

function blocksOf(markdown: string, top: SyntaxNode, tokens: Token[], linker: Linker): Block[] {
  let next = 0;
  const parts = flatMap(childrenOf(top), (node) => partsOf(markdown, node, tokens));
  return flatMap(parts, (part) => {
    const { node, depth } = part;
    const first = next;
    while ((tokens[next]?.from ?? Infinity) < part.to) next++;
    if (node.name === 'HorizontalRule') return [];
    const own = tokens.slice(first, next);
    const { range, level } = levelOf(markdown, part);
    const { text, hashed, links } = blockText(markdown, part, own, linker, range);
    if (text === '' || BARE_MARKER.test(text)) return [];
    const kind = level < BELOW_HEADINGS ? 'heading' : kindOf(markdown, part, own);
    const typed = kind === 'heading' ? markdown.slice(range.from, range.to).trim() : text;
    return { text, typed, hashed, links, kind, level, range, tokens: own, depth };
  });
}

/** A block's level, and its text without any `#` signs. */
function levelOf(markdown: string, part: BlockPart): { range: Range; level: number } {
  const { node, depth } = part;
  const level = Number(/Heading(\d)$/.exec(node.name)?.[1]);
  if (!level || depth) return { range: part, level: BELOW_HEADINGS };
  const [first, second] = node.getChildren('HeaderMark');
  const range = node.name.startsWith('ATX')
    ? { from: first?.to ?? node.from, to: second?.from ?? node.to }
    : { from: node.from, to: first?.from ?? node.to };
  // Several lines above `---` are a paragraph above a rule.
  const text = markdown.slice(range.from, range.to).trim();
  const isHeading = text.length <= MAX_HEADING && !text.includes('\n');
  return { range, level: isHeading ? level : BELOW_HEADINGS };
}

function kindOf(markdown: string, part: BlockPart, tokens: Token[]): PassageKind {
  const kind = KINDS[part.node.name];
  if (kind === 'item' && part.continues) return 'paragraph';
  if (kind) return kind;
  if (!tokens.some((token) => isImage(markdown, token))) return 'paragraph';
  const removals = tokens
    .filter((token) => isImage(markdown, token) || token.kind === 'block-id')
    .map(({ from, to }) => ({ from, to, text: '' }));
  return applyEdits(markdown, removals, part).trim() === '' ? 'embed' : 'paragraph';
}

/** An image or embed, or a link around one. */
function isImage(markdown: string, token: Token): boolean {
  if (!('embed' in token)) return false;
  const [inner] = token.children;
  const fills = inner?.from === token.label.from && inner.to === token.label.to;
  return token.embed || (fills && isImage(markdown, inner));
}

function plainTitle(markdown: string, { tokens, range }: Block): string {
  const edits = tokenEdits(markdown, tokens, (token, label) => {
    if (token.kind === 'block-id') return '';
    const link = linkOf(token, label);
    return link ? visibleText(link) : token.kind === 'link' ? label : undefined;
  });
  return oneLine(applyEdits(markdown, edits, range));
}

function passagesOf(blocks: Block[]): Passage[] {
  const passages: Passage[] = [];
  const uniqueHash = uniqueHasher();
  let above: Block[] = [];
  let place = '';
  const moveUnder = (headings: Block[]) => {
    above = headings;
    place = hash(headings.map((heading) => heading.hashed).join('\n'));
  };
  moveUnder([]);
  blocks.forEach((block, index) => {
    const { kind, text, links, level, hashed, depth } = block;
    if (level < BELOW_HEADINGS) moveUnder(above.filter((heading) => heading.level < level));
    if ((blocks[index + 1]?.level ?? 0) > level) return moveUnder([...above, block]);
    const headings = above.map((heading) => heading.text);
    passages.push({
      kind,
      text,
      headings,
      ...(above.some((heading) => heading.links.length > 0) && {
        anchors: above.map((heading) => heading.typed),
      }),
      hash: uniqueHash(`${place}\n${hashed}`),
      links,
      ...(depth && { depth }),
    });
  });
  return passages;
}

/** Passages that hash alike are told apart by their order. */
export function uniqueHasher(): (text: string) => string {
  const repeats = new Map<string, number>();
  const taken = new Set<string>();
  return (text) => {
    const base = hash(text.normalize('NFC'), 8);
    let result = base.slice(0, PASSAGE_HASH_LENGTH);
    let count = repeats.get(base) ?? 0;
    while (taken.has(result)) result = hash(`${base} ${++count}`, PASSAGE_HASH_LENGTH);
    repeats.set(base, count);
    taken.add(result);
    return result;
  };
}

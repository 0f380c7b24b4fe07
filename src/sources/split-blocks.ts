import type { SyntaxNode } from '@lezer/common';
import { childrenOf } from '../markdown/markdown';
import { mask } from '../markdown/mask';
import type { Token } from '../markdown/tokens';
import { weightedLength } from '../text/language';
import { sentenceRanges } from '../text/sentences';
import { chunkByWeight } from '../util/lists';
import { matchesOf, type Range } from '../util/strings';
import { CALLOUT } from './note';

/** Longer prose is split, so that it fits a request to a model with a small context window. */
const LONGEST_PROSE = 1500;
const PIECE_LENGTH = 1000;

/** A block, or the part of it that becomes one passage. */
export interface BlockPart extends Range {
  node: SyntaxNode;
  /** How many list items enclose it. */
  depth: number;
  /** It goes on where the part before it ends, in the same paragraph. */
  continues?: boolean;
}

/** Cuts a list item that has code or is long at its children, and long prose at its sentences. */
export function partsOf(
  markdown: string,
  node: SyntaxNode,
  tokens: Token[],
  depth = 0,
): BlockPart[] {
  if (node.name.endsWith('List'))
    return node.getChildren('ListItem').flatMap((item) => partsOf(markdown, item, tokens, depth));
  const whole = { node, from: node.from, to: node.to, depth };
  const text = markdown.slice(node.from, node.to);
  const hasCode = /```|~~~/.test(text) && hasFence(node);
  if (node.name !== 'ListItem') {
    const isProse =
      node.name === 'Paragraph' || (node.name === 'Blockquote' && !CALLOUT.test(text));
    return isProse && !hasCode ? bySentences(markdown, whole, tokens) : [whole];
  }
  if (!hasCode && !isLong(text)) return [whole];

  const [mark, ...children] = childrenOf(node);
  const own = children[0]?.name === 'Paragraph' ? children.shift() : mark;
  return [
    ...bySentences(markdown, { ...whole, to: own?.to ?? node.to }, tokens),
    ...children.flatMap((child) => partsOf(markdown, child, tokens, depth + 1)),
  ];
}

function isLong(text: string): boolean {
  return text.length * 3 > LONGEST_PROSE && lengthOf(text) > LONGEST_PROSE;
}

/** A picture's data is never sent. */
function lengthOf(text: string): number {
  return weightedLength(text.replace(/;base64,[\w+/=]+/g, ''));
}

function hasFence(node: SyntaxNode): boolean {
  return node.name === 'FencedCode' || childrenOf(node).some(hasFence);
}

function bySentences(markdown: string, part: BlockPart, tokens: Token[]): BlockPart[] {
  if (!isLong(markdown.slice(part.from, part.to))) return [part];
  const relative = tokens
    .filter(({ from, to }) => from >= part.from && to <= part.to)
    .map(({ from, to }) => ({ from: from - part.from, to: to - part.from }));
  // No cut may fall within code or a link, even at a line end.
  const masked = mask(markdown.slice(part.from, part.to), relative).replaceAll('\n\uE000', '__');
  const units = sentenceRanges(masked).flatMap((sentence) =>
    isLong(masked.slice(sentence.from, sentence.to)) ? wordRanges(masked, sentence) : sentence,
  );
  const weigh = ({ from, to }: Range) => lengthOf(markdown.slice(part.from + from, part.from + to));
  return chunkByWeight(units, PIECE_LENGTH, weigh).map((run, index) => ({
    ...part,
    from: part.from + (run[0]?.from ?? 0),
    to: part.from + (run.at(-1)?.to ?? 0),
    continues: index > 0,
  }));
}

/** A transcript may have no stops at all. */
function wordRanges(text: string, { from, to }: Range): Range[] {
  return matchesOf(/[^]{1,100}(?:\s+|$)|\S+\s*/g, text.slice(from, to)).map(
    ({ 0: word, index }) => ({
      from: from + index,
      to: from + index + word.length,
    }),
  );
}

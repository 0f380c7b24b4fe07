import type { Range } from '../util/strings';

/** Syntax that Room Wiki acts on. Emphasis and the like are simply text. */
export type Token = PlainToken | LinkToken;

export interface PlainToken extends Range {
  /** A `stray` opens a comment that never closes. A `footnote` is a reference to one. */
  kind: LiteralRange['kind'] | 'comment' | 'stray' | 'footnote' | 'tag' | 'block-id' | 'img';
  inTable?: boolean;
}

export interface LinkToken extends Range {
  kind: 'wikilink' | 'link' | 'reference';
  embed: boolean;
  /** What stands in the (first) brackets. */
  label: Range;
  /** As written. For a reference, the key of its definition. Empty for a wikilink. */
  destination: string;
  /** The tokens in the label. */
  children: Token[];
  inTable: boolean;
  /** It stands in another link's label. */
  nested?: boolean;
}

/** Code or math, whose text is never Markdown. */
export interface LiteralRange extends Range {
  kind: 'code-block' | 'code-span' | 'math';
}

export function isLiteral<T extends { kind: string }>(range: T): range is T & LiteralRange {
  return range.kind === 'code-block' || range.kind === 'code-span' || range.kind === 'math';
}

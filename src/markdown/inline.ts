import { finder, matchAt, type Range } from '../util/strings';
import type { LinkToken, PlainToken, Token } from './tokens';

/** A block that holds text. */
export interface Leaf extends Range {
  kind: 'text' | 'row' | 'html';
}

const SPECIAL = /[\\`$#^\]]|!?\[|%%|</g;
const BACKTICKS = /`+/y;
const PERCENTS = /%+/y;
const INLINE_MATH = /\$(?![\s$])(?:[^$`\\\n]|\\.){0,2000}(?:[^\s$`\\]|\\\S)\$(?!\d)/y;
const HTML_OR_AUTOLINK =
  /<(?:[a-z][\w+.-]+:[^\s<>]*|[a-z][\w-]*(?:\s+[\w:.-]+(?:\s*=\s*(?:[^\s"'=<>`]+|'[^']*'|"[^"]*"))?){0,100}\s*\/?)>/iy;
const WIKILINK = /!?\[\[(?!\[)(?:(?!%%|<!--)[^[\]\n]|\[[^[\]\n]*\]){1,1000}\]\]/y;
const FOOTNOTE = /\[\^[^\s[\]]+\]/y;
const TAG = /#(?:[\p{L}\p{N}\p{M}\p{Extended_Pictographic}_/-]|\u200D){1,200}/uy;
const BLOCK_ID = /\^[a-z\d-]+[ \t]*$/iy;
const SPACE = /\s*/y;
const ANGLED_DESTINATION = /<[^<>\n]*>/y;
const LINK_END = /(?:\s+(?:"(?:[^"\\]|\\.){0,1000}"|'[^']*'|\([^()]*\)))?\s*\)/y;
const REFERENCE = /\[([^[\]]{0,999})\]/y;
const MAX_PARENTHESES = 32;

/** The form in which the labels of definitions are compared. */
export function referenceKey(label: string): string {
  return label.trim().replace(/\s+/g, ' ').toLowerCase();
}

/** Finds the inline tokens of one document, leaf by leaf and in order, in linear time. */
export class InlineScanner {
  readonly tokens: Token[] = [];
  private readonly find: ReturnType<typeof finder>;
  private leaf: Leaf = { kind: 'text', from: 0, to: 0 };
  /** The leaf's text. Positions below are relative to it; those of tokens are not. */
  private text = '';
  private brackets: { at: number; embed: boolean; firstToken: number }[] = [];
  /** Where the last run of backticks of each length starts, once one has found no closer. */
  private lastRuns?: Map<number, number>;

  constructor(
    private readonly markdown: string,
    private readonly definitions?: ReadonlyMap<string, unknown>,
  ) {
    this.find = finder(markdown);
  }

  /** Where the last token ends. A comment can reach past its own leaf. */
  get position(): number {
    return this.tokens.at(-1)?.to ?? 0;
  }

  scan(leaf: Leaf): void {
    this.leaf = leaf;
    this.text = this.markdown.slice(leaf.from, leaf.to);
    this.brackets = [];
    this.lastRuns = undefined;
    let match = matchAt(SPECIAL, this.text, Math.max(0, this.position - leaf.from));
    while (match) {
      const next = this.read(match[0], match.index) ?? match.index + match[0].length;
      match = matchAt(SPECIAL, this.text, next);
    }
  }

  /** Returns where to go on, if the opener began something longer than itself. */
  private read(opener: string, at: number): number | undefined {
    const isHtml = this.leaf.kind === 'html';
    switch (opener) {
      case '\\':
        return isHtml ? undefined : at + 2;
      case '`':
        return isHtml ? undefined : this.codeSpan(at);
      case '$':
        return isHtml ? undefined : this.math(at);
      case '#':
        return this.followsSpace(at) && !isHtml ? this.take('tag', TAG, at) : undefined;
      case '^':
        return this.followsSpace(at) ? this.take('block-id', BLOCK_ID, at) : undefined;
      case '%%':
        return this.comment(at);
      case '<':
        if (this.text.startsWith('<!--', at)) return this.htmlComment(at);
        if (this.text.startsWith('<img ', at)) return this.take('img', HTML_OR_AUTOLINK, at);
        return this.endOf(HTML_OR_AUTOLINK, at);
      case ']':
        return this.closeBracket(at);
      default:
        return this.openBracket(at, opener === '![');
    }
  }

  private followsSpace(at: number): boolean {
    return /\s/.test(this.text[at - 1] ?? ' ');
  }

  private endOf(pattern: RegExp, at: number): number | undefined {
    return matchAt(pattern, this.text, at) ? pattern.lastIndex : undefined;
  }

  private take(kind: PlainToken['kind'], pattern: RegExp, at: number): number | undefined {
    const end = this.endOf(pattern, at);
    return end === undefined ? undefined : this.add(kind, at, end);
  }

  private add(kind: PlainToken['kind'], from: number, to: number): number {
    const { from: offset, kind: block } = this.leaf;
    this.tokens.push({ kind, from: offset + from, to: offset + to, inTable: block === 'row' });
    return to;
  }

  private range(from: number, to: number): Range {
    return { from: this.leaf.from + from, to: this.leaf.from + to };
  }

  private search(needle: string, from: number): number | undefined {
    const found = this.find(needle, this.leaf.from + from);
    return found < 0 ? undefined : found - this.leaf.from;
  }

  private codeSpan(at: number): number {
    const start = this.endOf(BACKTICKS, at) ?? at + 1;
    const size = start - at;
    if (this.lastRuns && (this.lastRuns.get(size) ?? -1) < start) return start;
    for (let run = this.text.indexOf('`', start); run >= 0;) {
      const end = this.endOf(BACKTICKS, run) ?? run + 1;
      if (end - run === size) return this.add('code-span', at, end);
      run = this.text.indexOf('`', end);
    }
    this.lastRuns = new Map(
      Array.from(this.text.matchAll(/`+/g), (run) => [run[0].length, run.index]),
    );
    return start;
  }

  private math(at: number): number | undefined {
    if (this.text[at + 1] !== '$') return this.take('math', INLINE_MATH, at);
    const close = this.search('$$', at + 2) ?? Infinity;
    const limit = Math.min(this.text.length, this.search('`', at) ?? Infinity);
    return close < limit ? this.add('math', at, close + 2) : at + 2;
  }

  private comment(at: number): number | undefined {
    const close = this.search('%%', at + 2);
    const closes = close !== undefined && (close < this.text.length || this.spansBlocks(at, close));
    return closes ? this.add('comment', at, close + 2) : this.take('stray', PERCENTS, at);
  }

  /** Delimiters in different blocks pair up only where they look meant to, unlike "100%% sure". */
  private spansBlocks(open: number, close: number): boolean {
    const endsLine = /[ \t]{0,80}(?:\n|$)/y;
    return (
      this.startsLine(open) ||
      (this.followsSpace(open) && !!matchAt(endsLine, this.markdown, this.leaf.from + close + 2))
    );
  }

  private startsLine(at: number): boolean {
    return at === 0 || /\n[ \t>]*$/.test(this.text.slice(Math.max(0, at - 80), at));
  }

  private htmlComment(at: number): number {
    const close = this.search('-->', at + 2);
    const reach = this.leaf.kind === 'html' || this.startsLine(at) ? Infinity : this.text.length;
    return close !== undefined && close < reach
      ? this.add('comment', at, close + 3)
      : this.add('stray', at, at + 4);
  }

  private openBracket(at: number, embed: boolean): number | undefined {
    const bracket = embed ? at + 1 : at;
    const end = this.endOf(WIKILINK, at);
    // `[[1]](https://…)` is a Markdown link whose text is in brackets.
    if (end !== undefined && !/^\(https?:/.test(this.text.slice(end, end + 7))) {
      return this.addLink('wikilink', at, end, this.range(bracket + 2, end - 2), '', []);
    }
    const footnote = this.endOf(FOOTNOTE, bracket);
    if (footnote !== undefined && this.text[footnote] !== '(') {
      return this.add('footnote', bracket, footnote);
    }
    this.brackets.push({ at, embed, firstToken: this.tokens.length });
    return undefined;
  }

  private closeBracket(at: number): number | undefined {
    const open = this.brackets.pop();
    if (!open) return undefined;
    const start = open.at + (open.embed ? 2 : 1);
    const tail = this.inlineTail(at + 1) ?? this.referenceTail(start, at);
    if (!tail) return undefined;
    // An image may stand in a link. Nothing else nests.
    const outer = this.brackets.at(-1);
    this.brackets = open.embed && outer && !outer.embed ? [outer] : [];
    const children = this.tokens
      .splice(open.firstToken)
      .map((token) => ({ nested: true, ...token }));
    const label = this.range(start, at);
    return this.addLink(tail.kind, open.at, tail.end, label, tail.destination, children);
  }

  private inlineTail(at: number) {
    if (this.text[at] !== '(') return undefined;
    const from = this.endOf(SPACE, at + 1) ?? at + 1;
    const to = this.endOf(ANGLED_DESTINATION, from) ?? bareDestinationEnd(this.text, from);
    const end = this.endOf(LINK_END, to);
    if (end === undefined) return undefined;
    return { kind: 'link' as const, destination: this.text.slice(from, to), end };
  }

  private referenceTail(start: number, close: number) {
    if (!this.definitions?.size) return undefined;
    const second = matchAt(REFERENCE, this.text, close + 1);
    const named = second?.[1]?.startsWith('^') ? null : second;
    const label = named?.[1] || (close - start < 1000 ? this.text.slice(start, close) : '');
    const destination = referenceKey(label);
    const isCheckbox = start === 1 && !named && destination === 'x';
    if (isCheckbox || !this.definitions.has(destination)) return undefined;
    return { kind: 'reference' as const, destination, end: close + 1 + (named?.[0].length ?? 0) };
  }

  private addLink(
    kind: LinkToken['kind'],
    from: number,
    to: number,
    label: Range,
    destination: string,
    children: Token[],
  ): number {
    const embed = this.text[from] === '!';
    const inTable = this.leaf.kind === 'row';
    const offset = this.leaf.from;
    this.tokens.push({
      kind,
      from: offset + from,
      to: offset + to,
      embed,
      label,
      destination,
      children,
      inTable,
    });
    return to;
  }
}

function bareDestinationEnd(text: string, from: number): number {
  let depth = 0;
  for (let at = from; at < text.length; at++) {
    const char = text[at];
    if (char === '\\') at++;
    else if (char === '(' && ++depth > MAX_PARENTHESES) return at;
    else if (char === ')' && --depth < 0) return at;
    else if (char === ' ' || char === '\t' || char === '\n') return at;
  }
  return text.length;
}

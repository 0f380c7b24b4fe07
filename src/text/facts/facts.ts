import { linkOf } from '../../markdown/links';
import { findUrls, HIDDEN, mask, tokensOf, ZERO_WIDTH } from '../../markdown/mask';
import type { Token } from '../../markdown/tokens';
import { flatMap } from '../../util/lists';
import { lazy, memoized } from '../../util/once';
import { foldCase, matchesOf, noteName, type Range } from '../../util/strings';
import { addressKeys, findAddresses } from './addresses';
import { DATE_FORMS } from './dates';
import { DIGIT_FORMS, WORD_FORMS } from './numbers';
import { plainDigits, unescaped } from './numerals';

/** A number, date, URL, link or piece of code. */
export interface Fact {
  kind: 'number' | 'date' | 'url' | 'link' | 'code';
  /** As it is written. */
  text: string;
  /** Its possible meanings. A text holds the fact if it has every key of one of them. */
  meanings: string[][];
}

interface Found {
  /** What the text states. */
  facts: Fact[];
  /** What it supports, which is more: a date gives its year, and "a dozen" gives 12. */
  keys: Set<string>;
}

/** A text is read only when it is asked for more than its code. */
export class FactSet {
  private found?: Found;

  constructor(
    /** The text itself, in which code is looked up. */
    readonly text: () => string,
    private readonly read: () => Found,
  ) {}

  get facts(): Fact[] {
    return (this.found ??= this.read()).facts;
  }

  get keys(): Set<string> {
    return (this.found ??= this.read()).keys;
  }
}

/** One way of writing numbers or dates. */
export interface Form {
  kind: 'number' | 'date';
  /** Global, and never matches the empty string. */
  pattern: RegExp;
  /** Undefined if the match is not of this form after all. */
  read(match: RegExpExecArray): Reading | undefined;
}

export interface Reading {
  /** Empty for a word such as "one", which may or may not be a number. */
  meanings: string[][];
  /** The keys that it supports. */
  gives: string[];
}

const ALL_FORMS = [...DATE_FORMS, ...DIGIT_FORMS, ...WORD_FORMS];

/** A list's own numbering, footnote references, and the attributes that style a tag. */
const MARKUP =
  /^[ \t>]*(?:\p{Nd}{1,3}(?:[.)-](?=[ \t])|[、）])|[①-⑳])|\[\^[\w-]{1,40}\]|="[^"<>]*"(?=[^<>]{0,300}>)/gmu;
const FENCE_LINE = /^[ \t>]*(?:`{3,}|~{3,})[^`\n]*$/gm;
/** What another parser might take for a link's destination, even where ours does not. */
const DESTINATION = /\]\(\s?<?((?:[^\s()<>\uE000]|\([^\s()]{0,200}\))+)/g;

/** The hard facts of a Markdown text. */
export function factsOf(source: string, tokens?: Token[]): FactSet {
  if (source.includes(ZERO_WIDTH)) return factsOf(source.replaceAll(ZERO_WIDTH, ''));
  return new FactSet(
    lazy(() => normalizeCode(source)),
    () => readFacts(source, tokens),
  );
}

function readFacts(source: string, tokens = tokensOf(source)): Found {
  const set: Found = { facts: [], keys: new Set() };
  const taken = flatMap(tokens, (token) => readToken(token, source, set));

  let prose = unescaped(mask(source, taken));
  for (const find of [findDestinations, findUrls, findAddresses]) {
    const urls = find(prose);
    for (const { from, to } of urls) {
      const url = prose.slice(from, to);
      addFact(set, 'url', url, find === findAddresses ? addressKeys(url)[0] : undefined);
      addUrlKeys(set.keys, url);
    }
    prose = mask(prose, urls);
  }
  readFigures(prose.replace(MARKUP, ' '), set.keys, set.facts);
  return set;
}

/** Reads code and links, and returns the ranges that are not prose. */
function readToken(token: Token, source: string, set: Found): Range[] {
  const text = source.slice(token.from, token.to);
  if (token.kind === 'code-block' || token.kind === 'code-span' || token.kind === 'math') {
    const code = codeOf(text, token.kind);
    if (code) set.facts.push({ kind: 'code', text: code, meanings: [] });
    for (const key of keysInCode(code)) set.keys.add(key);
    return [token];
  }
  if (token.kind !== 'link' && token.kind !== 'wikilink') return [];

  const link = linkOf(token, source.slice(token.label.from, token.label.to));
  if (!link) {
    const url = token.destination.replace(/^<(.*)>$/, '$1');
    if (url) addFact(set, 'url', url, token.embed ? `image ${url}` : undefined);
    addUrlKeys(set.keys, url);
    return [{ from: token.label.to, to: token.to }];
  }
  const { embed, target, subpath, label } = link;
  const file = foldCase(target.replace(/\.md$/i, ''));
  addFact(set, 'link', text, `${embed ? 'embed' : 'link'} ${file}${foldCase(subpath)}`);
  set.keys.add(`link ${file}${foldCase(subpath)}`).add(`link ${file}`);
  // A target is not the note's own words, so its numbers need not be kept.
  if (label === undefined) readFigures(noteName(target) + subpath, set.keys, []);
  else readFigures(label, set.keys, embed ? [] : set.facts);
  return [token];
}

/**
 * Code is a fact as a whole, but what stands in it may still be put into words. A statement repeats
 * the code of its passage, so that is read only once.
 */
const keysInCode = memoized({ count: 2000, length: 100 }, (code) => {
  const keys = new Set<string>();
  const urls = findUrls(code);
  const rest = mask(code, urls);
  for (const { from, to } of [...urls, ...findAddresses(rest)])
    addUrlKeys(keys, code.slice(from, to));
  readFigures(rest, keys, []);
  // The dash of `head -5` is no sign.
  for (const [, count = ''] of matchesOf(/ -(\d+)/g, rest)) keys.add(count);
  return [...keys];
});

function addFact(set: Found, kind: Fact['kind'], text: string, key = `${kind} ${text}`): void {
  set.facts.push({ kind, text, meanings: [[key]] });
  set.keys.add(key);
}

function addUrlKeys(keys: Set<string>, url: string): void {
  for (const key of [`url ${url}`, ...addressKeys(url)]) keys.add(key);
}

function findDestinations(text: string): Range[] {
  return matchesOf(DESTINATION, text).map(({ 0: all, 1: url = '', index }) => ({
    from: index + all.length - url.length,
    to: index + all.length,
  }));
}

export function holds(set: FactSet, fact: Fact): boolean {
  if (fact.kind === 'code') return containsWhole(set.text(), fact.text);
  return fact.meanings.some((meaning) => meaning.every((key) => set.keys.has(key)));
}

export function joinFacts(sets: FactSet[]): FactSet {
  const text = lazy(() => sets.map((set) => set.text()).join('\n'));
  return new FactSet(text, () => ({
    facts: flatMap(sets, ({ facts }) => facts),
    keys: new Set(flatMap(sets, ({ keys }) => [...keys])),
  }));
}

/** Earlier forms win: the digits of a date are not read again as numbers. */
function readFigures(text: string, keys: Set<string>, facts: Fact[]): void {
  let rest = plainDigits(text);
  const forms = /\d/.test(rest) ? ALL_FORMS : WORD_FORMS;
  for (const form of forms) {
    const taken = [];
    for (const match of matchesOf(form.pattern, rest)) {
      const reading = form.read(match);
      if (!reading) continue;
      const { meanings, gives } = reading;
      if (meanings.length > 0) facts.push({ kind: form.kind, text: match[0].trim(), meanings });
      for (const key of gives) keys.add(key);
      taken.push({ from: match.index, to: match.index + match[0].length });
    }
    rest = mask(rest, taken);
  }
}

function codeOf(literal: string, kind: 'code-block' | 'code-span' | 'math'): string {
  if (kind === 'code-block') return normalizeCode(literal.replace(FENCE_LINE, ''));
  const delimiter = /^(?:`+|\$+)/.exec(literal)?.[0].length ?? 0;
  return normalizeCode(literal.slice(delimiter, literal.length - delimiter));
}

/** Evens out what depends on where code stands: wrapping, quote marks, and a table's escapes. */
function normalizeCode(text: string): string {
  if (!/[^\S ]| {2}|[|\uE000]/.test(text)) return text.trim();
  return text
    .replace(/\n(?: *>)+/g, ' ')
    .replace(/\s{2,}|[^\S ]/g, ' ')
    .replaceAll('\\|', '|')
    .replaceAll(HIDDEN, '')
    .trim();
}

/** Whether the code stands in the text, and not merely as a piece of some longer word. */
function containsWhole(text: string, code: string): boolean {
  const isWord = (pair: string) => /^[a-z\d]{2}$/i.test(pair);
  for (let at = text.indexOf(code); at >= 0; at = text.indexOf(code, at + 1)) {
    const before = text.charAt(at - 1) + code.charAt(0);
    const after = code.slice(-1) + text.charAt(at + code.length);
    if (!isWord(before) && !isWord(after)) return true;
  }
  return false;
}

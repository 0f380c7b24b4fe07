import { inOrder, matchesOf, type Range } from '../util/strings';
import { flatten, parseTokens } from './markdown';
import { isLiteral, type Token } from './tokens';

/** Stands for a hidden character. It is no letter, digit, space or punctuation mark. */
export const HIDDEN = '\uE000';

/** Invisible, and enough to keep a program from recognising its syntax. */
export const ZERO_WIDTH = '\u200B';

/**
 * Hides these ranges, but not their line ends. Offsets stay as they are, so a pattern can be
 * matched on the mask and applied to the text.
 */
export function mask(text: string, ranges: Range[]): string {
  if (ranges.length === 0) return text;
  let masked = '';
  for (const { from, to } of inOrder(ranges)) {
    const start = Math.max(from, masked.length);
    masked += text.slice(masked.length, start) + hidden(text.slice(start, to));
  }
  return masked + text.slice(masked.length);
}

function hidden(text: string): string {
  if (!text.includes('\n')) return HIDDEN.repeat(text.length);
  return text.replace(/[^\n]+/g, (line) => HIDDEN.repeat(line.length));
}

/** A text without one of these has no code, math or link, and is not worth parsing. */
const MAY_HAVE_TOKENS = /[`$\t]|~~~|\[\[|\][(:]| {4}/;

/** The code, math and links of a text, in order. */
export function tokensOf(markdown: string): Token[] {
  return MAY_HAVE_TOKENS.test(markdown) ? flatten(parseTokens(markdown)) : [];
}

/** Hides code and math. */
export function maskLiterals(markdown: string, tokens = tokensOf(markdown)): string {
  return mask(markdown, tokens.filter(isLiteral));
}

/** Hides code, math, links and URLs: all that must be taken whole. */
export function maskAtoms(markdown: string, tokens = tokensOf(markdown)): string {
  const isAtom = (token: Token) =>
    isLiteral(token) || token.kind === 'link' || token.kind === 'wikilink';
  const masked = mask(markdown, tokens.filter(isAtom));
  return mask(masked, findUrls(masked));
}

/** Replaces in `text` what a global `pattern` matches in its mask. */
export function replaceMasked(
  text: string,
  masked: string,
  pattern: RegExp,
  replace: (found: string, match: RegExpExecArray) => string,
): string {
  let result = '';
  let end = 0;
  for (const match of matchesOf(pattern, masked)) {
    result += text.slice(end, match.index);
    end = match.index + match[0].length;
    result += replace(text.slice(match.index, end), match);
  }
  return result + text.slice(end);
}

const URL_CHARACTER = '[^\\s<>"`()[\\]\\uE000\\u3000-\\u303F\\uFF00-\\uFF65]';
const URL_START =
  '(?:[a-z][a-z\\d+]{1,19}://(?:\\[[\\da-f:]+\\])?|www\\.(?=\\w)|(?:mailto|tel|data|javascript):)';
const URL = new RegExp(
  `\\b${URL_START}(?:${URL_CHARACTER}|\\(${URL_CHARACTER}{0,200}\\))+` +
    '|\\b[\\w.+-]{1,64}@[a-z\\d-]{1,63}(?:\\.[a-z][a-z\\d-]{1,62})+',
  'gi',
);

/** URLs and mail addresses, without the punctuation that follows them. */
export function findUrls(text: string): Range[] {
  if (!/:\/\/|www\.|@|(?:mailto|tel|data|javascript):/i.test(text)) return [];
  return matchesOf(URL, text).map(({ 0: url, index: from }) => {
    let length = url.length;
    while (".,;:!?*_~'|\\،”’".includes(url.charAt(length - 1))) length--;
    return { from, to: from + length };
  });
}

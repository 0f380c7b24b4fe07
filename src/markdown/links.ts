import { applyEdits, escapePipes, noteName, oneLine, type Range } from '../util/strings';
import { flatten, parseTokens, tokenEdits } from './markdown';
import type { Token } from './tokens';

/** A link or embed that leads into the vault. */
export interface LinkRef {
  embed: boolean;
  /** Decoded, and empty for a link within the same note. */
  target: string;
  /** Empty, or `#heading` or `#^block`. */
  subpath: string;
  label?: string;
}

const EXTERNAL = /^(?:[a-z][a-z\d+.-]*:|\/\/|www\.)/i;
/** Without one of these, a text has no link into the vault, and need not be parsed. */
const MAY_LINK = /\[\[|\]\((?!https?:)/;
const UNFIT_TARGET = /[#|^[\]\\`<>\n\r]|%%|^\s|\s$/;
const UNFIT_LABEL = /[[\]|\\`\n]|%%|<[!%/a-z]/i;

/** Wikilinks, and Markdown links and images into the vault, outside code, math and comments. */
export function findLinks(markdown: string): (LinkRef & Range)[] {
  return MAY_LINK.test(markdown) ? linksAmong(flatten(parseTokens(markdown)), markdown) : [];
}

export function linksAmong(tokens: Token[], markdown: string): (LinkRef & Range)[] {
  return tokens.flatMap((token) => {
    const label = 'label' in token ? markdown.slice(token.label.from, token.label.to) : '';
    const link = linkOf(token, label);
    return link ? { ...link, from: token.from, to: token.to } : [];
  });
}

/** Replaces each link by what `map` gives: another link, any text, or undefined to keep it. */
export function mapLinks(
  markdown: string,
  map: (link: LinkRef) => LinkRef | string | undefined,
): string {
  if (!MAY_LINK.test(markdown)) return markdown;
  const edits = tokenEdits(markdown, parseTokens(markdown), (token, label) => {
    const link = linkOf(token, label);
    const mapped = link && map(link);
    return mapped === undefined ? undefined : replacementFor(token, mapped);
  });
  return applyEdits(markdown, edits);
}

/** A link to a vault path, whatever characters the path, heading and plain-text label hold. */
export function wikilink(
  path: string,
  options: { heading?: string | string[]; label?: string } = {},
): string {
  const subpath = [options.heading ?? []]
    .flat()
    .map((heading) => oneLine(heading.replace(/(?:[:#|^\\[\]\s]|%%)+/g, ' ')))
    .flatMap((heading) => (heading ? `#${heading}` : []))
    .join('');
  const label = oneLine(options.label ?? '');
  if (fitsWikilink(path, subpath)) {
    return formatLink({ embed: false, target: path, subpath, label: fitLabel(label) });
  }
  const text = fitLabel(label || oneLine(noteName(path))).replace(/[*_$#<]/g, '\\$&');
  return markdownLink({ embed: false, target: path, subpath, label: text });
}

/** The link that a token stands for, given the text in its brackets. */
export function linkOf(token: Token, brackets: string): LinkRef | undefined {
  if (token.kind === 'wikilink') {
    const [address, label] = splitAt(brackets.replace(/\\\|/g, '|'), '|');
    const [target, subpath] = splitAt(address.trim(), '#');
    if (!target && !subpath) return undefined;
    const link = { embed: token.embed, target: target.trim(), subpath };
    return label ? { ...link, label: label.slice(1) } : link;
  }
  if (token.kind !== 'link') return undefined;
  const address = token.destination.replace(/^<(.*)>$/, '$1');
  if (address === '' || address === '#' || EXTERNAL.test(address)) return undefined;
  const [target, subpath] = splitAt(address.replace(/\\([!-/:-@[-`{-~])/g, '$1'), '#');
  const link = { embed: token.embed, target: decodePath(target), subpath: decodePath(subpath) };
  const label = token.inTable ? brackets.replace(/\\\|/g, '|') : brackets;
  return label ? { ...link, label } : link;
}

/** The text to put in a token's place. */
export function replacementFor(token: Token, link: LinkRef | string): string {
  const format = token.kind === 'link' && token.nested ? markdownLink : formatLink;
  const text = typeof link === 'string' ? link : format(link, token.kind === 'link');
  return token.inTable ? escapePipes(text) : text;
}

/** What a reader sees of a link. */
export function visibleText({ target, subpath, label }: LinkRef): string {
  return label || [target, ...subpath.split('#')].filter(Boolean).join(' > ');
}

/** A wikilink where one can hold it. A wikilink's label shows emphasis as plain characters. */
function formatLink(link: LinkRef, labelIsMarkdown = false): string {
  const { embed, target, subpath, label = '' } = link;
  // In an embed, further pipes give the size.
  const labelFits = labelIsMarkdown
    ? !UNFIT_LABEL.test(embed ? label.replace(/\|/g, '') : label) && !/[*$]|~~|==|\b_/.test(label)
    : !/\[\[|\]\]|\]$|\n/.test(label);
  if (!labelFits || !fitsWikilink(target, subpath)) {
    return markdownLink(embed ? link : { ...link, label: visibleText(link) });
  }
  const address = target.replace(/\.md$/i, '') + subpath;
  return `${embed ? '!' : ''}[[${address}${label && `|${label}`}]]`;
}

function fitsWikilink(target: string, subpath: string): boolean {
  return !UNFIT_TARGET.test(target.replace(/\.md$/i, '')) && !/[|[\]\n]|%%|<!--|\\$/.test(subpath);
}

function markdownLink({ embed, target, subpath, label = '' }: LinkRef): string {
  const address = encodePath(target) + subpath.split('#').map(encodePath).join('#');
  return `${embed ? '!' : ''}[${label}](${address})`;
}

/** Swaps the characters that would end the link or start other syntax for their like. */
function fitLabel(label: string): string {
  return label
    .replace(/\[/g, '(')
    .replace(/\]/g, ')')
    .replace(/\|/g, '¦')
    .replace(/\\/g, '⧵')
    .replace(/`/g, '')
    .replace(/%(?=%)/g, '% ')
    .replace(/<(?=[!%/a-z])/gi, '‹');
}

function splitAt(text: string, separator: string): [string, string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at)];
}

export function encodePath(part: string): string {
  return part.replace(/[\s%#|^:[\]()<>\\`$"]/g, (char) =>
    char === '(' ? '%28' : char === ')' ? '%29' : encodeURIComponent(char),
  );
}

/** A percent sign that starts no valid escape stands for itself. */
export function decodePath(part: string): string {
  return part.replace(/(?:%[\da-f]{2}){1,3000}/gi, (escapes) => {
    try {
      return decodeURIComponent(escapes);
    } catch {
      return escapes;
    }
  });
}

/** Makes links of embeds and pictures, so that nothing is shown or loaded from the web. */
export function withoutEmbeds(text: string): string {
  return text.replace(/!+\[?/g, (marks) => (marks.endsWith('[') ? '[' : marks));
}

/** Text as a reader sees its links. */
export function withoutLinks(text: string): string {
  return mapLinks(text, (link) => visibleText({ ...link, target: noteName(link.target) }));
}

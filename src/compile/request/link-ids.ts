import { linkOf, replacementFor, visibleText } from '../../markdown/links';
import { findUrls, mask, maskLiterals, replaceMasked } from '../../markdown/mask';
import type { Token } from '../../markdown/tokens';
import { mustBePlaced, type Passage } from '../../sources/note';
import { distinct } from '../../util/lists';
import { once } from '../../util/once';
import { applyEdits, type Range } from '../../util/strings';
import { tokensIn } from '../analysis';

/** A shorter address is often what its sentence is about, and an id would save little. */
const LONG_URL = 40;
const SHORT_LINK = /!?\[((?:[^[\]]|\[[^[\]]*\])*)\] ?[([]@(\d+)[)\]]/g;

/** A link of a passage, and how to write it out again with the label that the model gave it. */
interface Link extends Range {
  label: string;
  embed?: boolean;
  withLabel: (label: string) => string;
}

/** Link targets are long, and models miscopy them. A request has `[label](@1)` in their place. */
export class LinkIds {
  private readonly links: Link[];
  private readonly ids: Map<Link, number>;

  /** The same passages, in the same order, give the same ids. */
  constructor(passages: Passage[]) {
    this.links = distinct(passages).flatMap(linksToShorten);
    this.ids = new Map(this.links.map((link, index) => [link, index + 1]));
  }

  shorten(passage: Passage): string {
    const edits = linksToShorten(passage).map((link) => ({
      ...link,
      text: `${link.embed ? '!' : ''}[${link.label}](@${this.ids.get(link)})`,
    }));
    return applyEdits(passage.text, edits);
  }

  restore(text: string): string {
    if (!/[([]@\d/.test(text)) return text;
    return replaceMasked(text, maskLiterals(text), SHORT_LINK, (found, match) => {
      const link = this.links[Number(match[2]) - 1];
      const from = found.indexOf('[') + 1;
      return link?.withLabel(found.slice(from, from + (match[1]?.length ?? 0))) ?? found;
    });
  }
}

const linksToShorten = once((passage: Passage): Link[] => {
  if (mustBePlaced(passage)) return [];
  const { text } = passage;
  const tokens = tokensIn(passage);
  const bare = findUrls(mask(text, tokens)).flatMap((range) => bareLink(text, range));
  return [...tokens.flatMap((token) => writtenLink(text, token)), ...bare];
});

function writtenLink(text: string, token: Token): Link[] {
  if (token.kind !== 'link' && token.kind !== 'wikilink') return [];
  // A picture within a link keeps both its targets.
  if (token.nested || token.children.some(({ kind }) => kind.endsWith('link'))) return [];
  const { from, to, embed, label: brackets } = token;
  const inner = text.slice(brackets.from, brackets.to);
  const link = linkOf(token, inner);
  const label = link ? visibleText(link) : inner;
  if (/[[\]]/.test(label) || to - from < label.length + 8) return [];
  const withLabel = (given: string) => {
    if (given === label || (link && embed)) return text.slice(from, to);
    return link
      ? replacementFor(token, { ...link, label: given })
      : text.slice(from, brackets.from) + given + text.slice(brackets.to, to);
  };
  return [{ from, to, label, embed, withLabel }];
}

function bareLink(text: string, range: Range): Link[] {
  const url = text.slice(range.from, range.to);
  const [, host] = /^https?:\/\/(?:[^/@]*@)?([\w.-]+)/.exec(url) ?? [];
  // Within a tag, it is an attribute's value.
  if (!host || url.length <= LONG_URL || /["'=]/.test(text.charAt(range.from - 1))) return [];
  const brackets = Number(text[range.from - 1] === '<' && text[range.to] === '>');
  const [from, to] = [range.from - brackets, range.to + brackets];
  const withLabel = (label: string) => (label === host ? `<${url}>` : `[${label}](${url})`);
  return [{ from, to, label: host, withLabel }];
}

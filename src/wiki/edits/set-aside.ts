// Cited text that is not provably ours is neither deleted nor left standing as current. It moves to
// the end of the page, into a callout for each source. That is the user's text from then on.

import { findLinks, type LinkRef } from '../../markdown/links';
import { inAllLanguages, patternOf, sayIn } from '../../messages/message';
import { groupBy } from '../../util/lists';
import { MARKS } from '../page/normal-form';
import type { Page } from '../page/page';
import { joinPieces, type Piece, withoutPieces } from '../page/pieces';
import { userSection } from '../page/section';
import { fingerprintHash } from '../page/state';

export const SET_ASIDE = new RegExp(`^> \\[!warning\\] ${patternOf('callout-set-aside')}`, 'm');
const HEADINGS = inAllLanguages('heading-compare').map((heading) => `## ${heading}`);

/** A piece, with links to the notes that it cites. Marks cannot be followed inside a callout. */
export interface Unproven {
  piece: Piece;
  links: string[];
}

export function setAside(page: Page, unproven: Unproven[]): void {
  const { language } = page.state;
  const title = `> [!warning] ${sayIn(language, 'callout-set-aside')}`;
  const callouts = [...groupBy(unproven, ({ links }) => links.join(', '))].map(([links, own]) => {
    const text = joinPieces(
      own.map(({ piece }) => ({ ...piece, text: piece.text.replace(MARKS, '') })),
    );
    const lines = `${sayIn(language, 'callout-set-aside-text', { links })}\n\n${text}`.split('\n');
    return [`${title}\n>`, ...lines.map((line) => `> ${line}`.trimEnd())].join('\n');
  });
  if (callouts.length === 0) return;
  const text = [`## ${sayIn(language, 'heading-compare')}`, ...callouts].join('\n\n');
  page.sections.push(userSection(text));
}

/** Takes out of the callouts what the page has since been found to say itself. */
export function dropRepeated(page: Page): void {
  const ours = new Set(
    page.sections.flatMap((section) => section.fingerprints.map(fingerprintHash)),
  );
  changeCallouts(page, (text) => withoutPieces(text, ({ hash }) => ours.has(hash)));
}

/**
 * Removes the callouts with text from a note that `isGone` picks. A merge may have spliced its words
 * into others, which `redact` takes them out of.
 */
export function scrubSetAside(
  page: Page,
  isGone: (link: LinkRef) => boolean,
  redact: (text: string) => string,
): void {
  changeCallouts(page, redact, (opening) => findLinks(opening).some(isGone));
}

/** A callout's opening is its title and the paragraph that names its sources, if that is still there. */
function changeCallouts(
  page: Page,
  change: (text: string) => string,
  goes?: (opening: string) => boolean,
): void {
  for (const section of page.sections.filter(({ text }) => SET_ASIDE.test(text))) {
    const blocks = section.text.split('\n\n').flatMap((block) => {
      if (block.search(SET_ASIDE) !== 0) return block;
      const paragraphs = block.split('\n>\n');
      const opening = paragraphs.splice(0, namesSources(paragraphs[1]) ? 2 : 1).join('\n>\n');
      if (goes?.(opening)) return [];
      const before = paragraphs.join('\n>\n');
      const text = change(before);
      if (text === before) return block;
      return text ? `${opening}\n>\n${text}` : [];
    });
    const isEmpty = (i: number) =>
      HEADINGS.includes(blocks[i] ?? '') && (blocks[i + 1] ?? '## ').startsWith('## ');
    section.text = blocks.filter((_, i) => !isEmpty(i)).join('\n\n');
  }
}

/** Only letters are compared, since a formatter may wrap the sentence. */
function namesSources(paragraph = ''): boolean {
  const letters = (text: string) => text.replace(/\P{L}/gu, '');
  return inAllLanguages('callout-set-aside-text', { links: '\n' }).some((sentence) =>
    sentence.split('\n').every((part) => letters(paragraph).includes(letters(part))),
  );
}

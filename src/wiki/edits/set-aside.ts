// Cited text that is not provably ours is neither deleted nor left standing as current. It moves to
// the end of the page, into a callout for each source. That is the user's text from then on.

import { findLinks, type LinkRef } from '../../markdown/links';
import { inAllLanguages, patternOf, sayIn } from '../../messages/message';
import { groupBy } from '../../util/lists';
import { MARKS } from '../page/normal-form';
import type { Page } from '../page/page';
import { blankOut, joinPieces, type Piece, splitPieces } from '../page/pieces';
import { plainSection } from '../page/section';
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
  page.sections.push({ ...plainSection('', { role: 'user' }), text });
}

/** Takes out of the callouts what the page has since been found to say itself. */
export function dropRepeated(page: Page): void {
  const ours = new Set(
    page.sections.flatMap((section) => section.fingerprints.map(fingerprintHash)),
  );
  changeCallouts(page, (opening, text) => {
    const pieces = splitPieces(text);
    if (!pieces.some(({ hash }) => ours.has(hash))) return text;
    return joinPieces(pieces.map((piece) => (ours.has(piece.hash) ? blankOut(piece) : piece)));
  });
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
  changeCallouts(page, (opening, text) => (findLinks(opening).some(isGone) ? '' : redact(text)));
}

/** A callout's opening is its title and the paragraph that names its sources. */
function changeCallouts(page: Page, change: (opening: string, text: string) => string): void {
  for (const section of page.sections.filter(({ text }) => SET_ASIDE.test(text))) {
    const blocks = section.text.split('\n\n').flatMap((block) => {
      if (block.search(SET_ASIDE) !== 0) return block;
      const paragraphs = block.split('\n>\n');
      const opening = paragraphs.slice(0, 2).join('\n>\n');
      const text = change(opening, paragraphs.slice(2).join('\n>\n'));
      return text ? `${opening}\n>\n${text}` : [];
    });
    const isEmpty = (i: number) =>
      HEADINGS.includes(blocks[i] ?? '') && (blocks[i + 1] ?? '## ').startsWith('## ');
    section.text = blocks.filter((_, i) => !isEmpty(i)).join('\n\n');
  }
}

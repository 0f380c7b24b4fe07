// Sections whose line of state is gone: with their text, or from under it.

import { findLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { inAllLanguages, patternOf } from '../../messages/message';
import type { Note, Passage } from '../../sources/note';
import { noteKeys } from '../../wiki/compose/compose';
import { copiedSections } from '../../wiki/compose/merged-page';
import { hasTrait } from '../../wiki/kinds';
import { opensAs } from '../../wiki/page/language';
import type { Page } from '../../wiki/page/page';
import { headingLevel, splitPieces } from '../../wiki/page/pieces';
import { matchPieces, plainSection, type Section } from '../../wiki/page/section';
import type { PageState } from '../../wiki/page/state';
import { pieceHashesOf } from './evidence';

/** The lists that code makes on a written page, by their headings. */
const ROLES = new Map(
  (
    [
      ['heading-tasks', 'tasks'],
      ['heading-mentions', 'mentions'],
      ['heading-parts', 'parts'],
      ['heading-part-of', 'parts'],
      ['heading-related', 'related'],
    ] as const
  ).flatMap(([code, role]) => inAllLanguages(code).map((heading) => [heading, role])),
);
const INTRO = new RegExp(`^> \\[!info\\] ${patternOf('callout-merged')}`);
const OLDER_NOT_LISTED = inAllLanguages('older-not-listed');

/** Text that no state claims, as a section of the user's for each heading. */
export function splitAtHeadings(section: Section): Section[] {
  const starts = splitPieces(section.text).flatMap((p) =>
    p.from > 0 && headingLevel(p) === 2 ? p.from : [],
  );
  return [0, ...starts].map((from, i) => {
    const text = section.text.slice(from, starts[i]).trimEnd();
    return { ...section, heading: /^## (.*)/.exec(text)?.[1]?.trim() ?? '', text };
  });
}

/**
 * A section that code alone writes, with its heading and its entries as ours, so that they are made
 * again. Undefined for any other section.
 */
export function adoptListing(
  section: Section,
  { state }: Page,
  isPage: (target: string) => boolean,
): Section | undefined {
  const { heading, text } = section;
  if (state.kind === 'log') return heading ? plainSection(text, { heading }) : section;
  const isIntro = hasTrait(state, 'copiesNotes') && INTRO.test(text);
  const role = isIntro ? 'intro' : section.role === 'user' ? roleOf(section, state) : section.role;
  if (!role && hasTrait(state, 'citesNotes')) return undefined;

  let isEntry = false;
  let entries = 0;
  const fingerprints = matchPieces(section).flatMap(({ piece, fingerprint }) => {
    if (/\S/.test(piece.prefix) || /\n\s*\n/.test(piece.breaks)) {
      const [line = ''] = text.slice(piece.from).split(/\n(?![ \t]+[^\s*+-])/, 1);
      const isItem = /[-*+]/.test(piece.prefix);
      const links = isItem || role === 'moved' ? findLinks(line) : [];
      isEntry = isIntro
        ? piece.prefix.includes('>')
        : OLDER_NOT_LISTED.includes(line) ||
          // A room's name in the index.
          (isItem && /^\*\*.*\*\*$/.test(line)) ||
          links.some(({ target }) => role !== undefined || ROLES.has(heading) || isPage(target));
      entries += Number(isEntry);
    }
    return fingerprint ?? (isEntry || headingLevel(piece) > 0 ? piece.hash : []);
  });
  return entries > 0 ? { ...section, role, fingerprints } : section;
}

function roleOf({ heading, text }: Section, state: PageState): Section['role'] {
  if (!hasTrait(state, 'isWritten')) return undefined;
  return opensAs('moved-to', text.slice(`## ${heading}\n\n`.length)) ? 'moved' : ROLES.get(heading);
}

/**
 * A section that the user deleted takes its state along. These empty sections answer for its
 * passages, so that they are not written again until their note changes.
 */
export function deletedSections(
  page: Page,
  notes: { note: Note; passages: Passage[] }[],
): Section[] {
  if (hasTrait(page.state, 'copiesNotes'))
    return [...copiedSections(page, notes)].map((section) => ({ ...section, text: '' }));
  const keyFor = noteKeys(page);
  return notes.map(({ note, passages }) => ({
    ...plainSection('', { heading: plainLine(note.title) }),
    covers: passages.map(({ hash }) => keyFor(note) + hash),
    fingerprints: passages.flatMap(pieceHashesOf).map((hash) => keyFor(note) + hash),
  }));
}

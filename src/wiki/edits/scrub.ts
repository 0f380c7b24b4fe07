import { mapLinks } from '../../markdown/links';
import { mendHeadings } from '../compose/compose';
import { isPlainFootnote, REMOVED_SOURCE } from '../page/footnotes';
import type { Page } from '../page/page';
import { blankOut, joinPieces, splitPieces } from '../page/pieces';
import { drawsOn, keysIn, matchPieces, removeStrays, type Section } from '../page/section';
import { KEY_LENGTH, noteKeyOf, fingerprintHash, fingerprintKeys } from '../page/state';

/** Removes, with no model, the text that came from the notes with these keys. The user's words stay. */
export function scrubPage(page: Page, gone: Set<string>): void {
  const leaves = (mark: string) => fingerprintKeys(mark).some((key) => gone.has(key));
  removeStrays(page.sections, page.sections, leaves);
  page.sections = page.sections.map((section) => scrubSection(section, gone));
  page.state.notes = page.state.notes.filter((record) => !gone.has(record.key));
  for (const [id, text] of page.footnotes) {
    if (!gone.has(id.slice(0, KEY_LENGTH))) continue;
    page.footnotes.set(id, isPlainFootnote(text) ? REMOVED_SOURCE : mapLinks(text, () => ''));
  }
  page.state.linked = undefined;
  mendHeadings(page);
}

function scrubSection(section: Section, gone: Set<string>): Section {
  if (!drawsOn(section, gone)) return section;
  const emptied = [...keysIn(section)].every((key) => gone.has(key));
  const leaves = (mark: string) => emptied || fingerprintKeys(mark).some((key) => gone.has(key));
  const pieces = matchPieces(section).map(({ piece, mark }) =>
    mark && leaves(mark) ? blankOut(piece) : piece,
  );

  // A statement that cited several notes takes the others' content with it.
  const shaken = new Set(section.marks.filter(leaves).flatMap(fingerprintKeys));
  const stays = (ref: string) => !gone.has(noteKeyOf(ref));
  const uncovered = section.covers.filter((ref) => shaken.has(noteKeyOf(ref)));
  const scrubbed = {
    ...section,
    text: joinPieces(pieces),
    marks: section.marks.filter((mark) => !leaves(mark)),
    covers: section.covers.filter((ref) => stays(ref) && !shaken.has(noteKeyOf(ref))),
    echoes: [...section.echoes, ...uncovered].filter(stays),
  };
  if (emptied) return { ...scrubbed, role: 'user', heading: '' };
  return withoutEmptyCallout({ ...scrubbed, stale: true });
}

/** Our callout comes last in a section, so it is empty once its first line is our last piece. */
function withoutEmptyCallout(section: Section): Section {
  const last = fingerprintHash(section.marks.at(-1) ?? '');
  const pieces = splitPieces(section.text);
  const at = pieces.findIndex((piece) => piece.hash === last && piece.text.startsWith('[!'));
  if (at < 0 || pieces[at + 1]?.prefix.includes('>')) return section;
  const text = joinPieces(pieces.map((piece, i) => (i === at ? blankOut(piece) : piece)));
  return { ...section, text, marks: section.marks.slice(0, -1), verbatim: undefined };
}

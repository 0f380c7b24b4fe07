import { mapLinks } from '../../markdown/links';
import { sayIn } from '../../messages/message';
import { showHeadingsOnce } from '../compose/compose';
import { isPlainFootnote } from '../page/footnotes';
import type { Page } from '../page/page';
import { blankOut, joinPieces, splitPieces } from '../page/pieces';
import { drawsOn, keysIn, matchPieces, removeMovedPieces, type Section } from '../page/section';
import { fingerprintHash, fingerprintKeys, KEY_LENGTH, noteKeyOf } from '../page/state';

/** Removes, with no model, the text that came from the notes with these keys. The user's words stay. */
export function scrubPage(page: Page, gone: Set<string>): void {
  const leaves = (fingerprint: string) => fingerprintKeys(fingerprint).some((key) => gone.has(key));
  removeMovedPieces(page.sections, page.sections, leaves);
  page.sections = page.sections.map((section) => scrubSection(section, gone));
  page.state.notes = page.state.notes.filter((record) => !gone.has(record.key));
  for (const [id, text] of page.footnotes) {
    if (!gone.has(id.slice(0, KEY_LENGTH))) continue;
    page.footnotes.set(
      id,
      isPlainFootnote(text)
        ? sayIn(page.state.language, 'source-removed')
        : mapLinks(text, () => ''),
    );
  }
  page.state.linked = undefined;
  showHeadingsOnce(page);
}

/**
 * Gives up the passages that `isTaken` picks. Text is traced only to its note, so the rest of what
 * their sections have of that note goes too, and is uncovered.
 */
export function giveUpPassages(page: Page, isTaken: (ref: string) => boolean): Page {
  page.sections = page.sections.map((section) =>
    scrubSection(section, new Set(section.covers.filter(isTaken).map(noteKeyOf))),
  );
  if (page.sections.some(({ stale }) => stale)) page.state.stale = true;
  showHeadingsOnce(page);
  return page;
}

function scrubSection(section: Section, gone: Set<string>): Section {
  if (!drawsOn(section, gone)) return section;
  const emptied = [...keysIn(section)].every((key) => gone.has(key));
  const leaves = (fingerprint: string) =>
    emptied || fingerprintKeys(fingerprint).some((key) => gone.has(key));
  const pieces = matchPieces(section).map(({ piece, fingerprint }) =>
    fingerprint && leaves(fingerprint) ? blankOut(piece) : piece,
  );

  // A statement that cited several notes takes the others' content with it.
  const affected = new Set(section.fingerprints.filter(leaves).flatMap(fingerprintKeys));
  const stays = (ref: string) => !gone.has(noteKeyOf(ref));
  const uncovered = section.covers.filter((ref) => affected.has(noteKeyOf(ref)));
  const scrubbed = {
    ...section,
    text: joinPieces(pieces),
    fingerprints: section.fingerprints.filter((fingerprint) => !leaves(fingerprint)),
    covers: section.covers.filter((ref) => stays(ref) && !affected.has(noteKeyOf(ref))),
    alsoUses: [...section.alsoUses, ...uncovered].filter(stays),
  };
  if (emptied) return { ...scrubbed, role: 'user', heading: '' };
  return withoutEmptyCallout({ ...scrubbed, stale: true });
}

/** Our callout comes last in a section, so it is empty once its first line is our last piece. */
function withoutEmptyCallout(section: Section): Section {
  const last = fingerprintHash(section.fingerprints.at(-1) ?? '');
  const pieces = splitPieces(section.text);
  const at = pieces.findIndex((piece) => piece.hash === last && piece.text.startsWith('[!'));
  if (at < 0 || pieces[at + 1]?.prefix.includes('>')) return section;
  const text = joinPieces(pieces.map((piece, i) => (i === at ? blankOut(piece) : piece)));
  return { ...section, text, fingerprints: section.fingerprints.slice(0, -1), verbatim: undefined };
}

import { allTextOf, type Note } from '../../sources/note';
import { termsOf } from '../../text/terms';
import { folderOf, noteName } from '../../util/strings';
import { pruneSmallSubjects, renameSection, showHeadingsOnce } from '../../wiki/compose/compose';
import { summaryOf } from '../../wiki/compose/summary';
import { scrubPage } from '../../wiki/edits/scrub';
import { hasTrait } from '../../wiki/kinds';
import { FIXED_NAMES, roomName } from '../../wiki/names';
import { contentOf, type Page } from '../../wiki/page/page';
import { drawsOn, keysIn } from '../../wiki/page/section';
import { fallbackHeading } from '../../wiki/render/draft';
import type { Snapshot } from '../read/snapshot';

/** Takes notes off a page, and with them any heading that may speak of them. */
export function removeNotes(page: Page, gone: Set<string>, snapshot: Snapshot): void {
  if (gone.size === 0) return;
  const shared = contentOf(page).filter((s) => drawsOn(s, gone));
  const headings = new Set(shared.map((section) => section.heading).filter(Boolean));
  scrubPage(page, gone);
  if (!hasTrait(page.state, 'isWritten')) return;

  for (const heading of headings) {
    const sections = contentOf(page).filter((section) => section.heading === heading);
    const keys = keysIn(sections);
    const notes = page.state.notes
      .filter((record) => keys.has(record.key))
      .flatMap((record) => snapshot.fileNow(record)?.parse() ?? []);
    const terms = new Set(notes.flatMap((note) => termsOf(allTextOf(note))));
    if (termsOf(heading).every((term) => terms.has(term))) continue;
    for (const section of sections) renameSection(section, fallbackHeading(notes[0]));
  }
  showHeadingsOnce(page);
  pruneSmallSubjects(page);
  page.state.summary = summaryOf(page);
}

/**
 * Gives a written page a new title if its own came from the `departed` notes: it has a word that
 * only they have, or, unless the owner chose it, none that the others have. A file's name that the
 * user chose stays.
 */
export function retitle(page: Page, departed: Note[], snapshot: Snapshot): void {
  const { state } = page;
  if (!hasTrait(state, 'isWritten')) return;
  const notes = state.notes.flatMap((record) => snapshot.fileNow(record)?.parse() ?? []);
  const named = (note: Note) => termsOf(`${noteName(note.path)}\n${allTextOf(note)}`);
  const staying = new Set([...termsOf(roomName(state.room, 'en')), ...notes.flatMap(named)]);
  const leaving = new Set(departed.flatMap(named));
  const terms = termsOf(state.title);
  const lacking = terms.filter((term) => !staying.has(term));
  const isBorneOut = state.isKept === true || lacking.length < Math.max(1, terms.length);
  if (isBorneOut && !lacking.some((it) => leaving.has(it))) return;

  const folder = folderOf(page.path);
  const isOurName = noteName(page.path) === noteName(state.assignedPath);
  state.title = notes[0] ? fallbackHeading(notes[0]) : FIXED_NAMES.untitled;
  const name = noteName(snapshot.wiki.paths.propose('', state.title));
  if (isOurName) page.path = `${folder && `${folder}/`}${name}.md`;
}

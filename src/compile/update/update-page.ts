import { noteName } from '../../util/strings';
import { describeNote } from '../../wiki/compose/compose';
import { mergedTitle } from '../../wiki/compose/merged-page';
import { hasTrait } from '../../wiki/kinds';
import { refreshFootnotes } from '../../wiki/page/footnotes';
import { openPage, type Page } from '../../wiki/page/page';
import { followResplit } from '../../wiki/page/resplit';
import { noteKeyOf } from '../../wiki/page/state';
import { folderFor, type Wiki } from '../../wiki/wiki';
import type { PageDiff } from '../diff/diff';
import type { Snapshot } from '../read/snapshot';
import { relink } from './relink';
import { removeNotes } from './remove-notes';

/**
 * Opens a page, and does all for it that needs no model: it follows renamed notes, files and rooms,
 * loses the text of notes that are gone, and has its outdated sections marked.
 */
export function updatePage(diff: PageDiff, snapshot: Snapshot): Page {
  const { notes, room, changed, reordered } = diff;
  const page = openPage(diff.stored);
  page.state.notes = page.state.notes.map((record) => {
    const note = notes.get(record.key);
    if (note) followResplit(page.sections, note, record);
    return note ? { ...record, ...describeNote(note) } : record;
  });
  removeNotes(page, diff.gone, snapshot);

  const isChanged = (ref: string) =>
    changed.has(noteKeyOf(ref)) || changed.has(ref) || reordered.has(ref);
  for (const section of page.sections) {
    if ([...section.covers, ...section.alsoUses].some(isChanged)) section.stale = true;
    // Like a new passage, it goes to the section of the one that it now follows.
    section.covers = section.covers.filter((ref) => !reordered.has(ref));
  }
  relink(page, snapshot, diff.movedFiles);
  if (page.footnotes.size > 0)
    for (const [key, note] of notes) refreshFootnotes(page.footnotes, key, note);
  if (hasTrait(page.state, 'coversNotes')) moveToRoom(page, room ?? '', snapshot.wiki);
  return page;
}

function moveToRoom(page: Page, room: string, wiki: Wiki): void {
  const { state } = page;
  const isRenamed = hasTrait(state, 'copiesNotes') && room !== state.room;
  if (isRenamed) state.title = mergedTitle(room);
  if (wiki.mustMove(page, room)) {
    page.path = wiki.paths.propose(
      folderFor(state, room),
      isRenamed ? state.title : noteName(page.path),
    );
  }
  state.room = room;
}

import type { Note } from '../sources/note';
import type { NoteFile } from '../sources/vault';
import { mapInSlices } from '../util/scheduler';
import { fillMergedPage, mergedTitle } from '../wiki/compose/merged-page';
import { contentOf, openPage, type Page } from '../wiki/page/page';
import type { RecordedCoverage } from '../wiki/page/recorded-coverage';
import { keysIn } from '../wiki/page/section';
import { follow, isOutdated } from './diff/follow';
import type { Room, Snapshot } from './snapshot';

/**
 * The room's merged page, made to hold whatever its topic pages, as they stand on disk, do not
 * cover. There are no pages in the answer if it does so already.
 */
export async function fallBack(
  room: Room,
  snapshot: Snapshot,
): Promise<{ pages: Page[]; notes: Note[] }> {
  const merged = snapshot.pagesOf(room, 'merged');
  const woven = snapshot.coverage(snapshot.pagesOf(room, 'topic'));
  const copied = snapshot.coverage(merged);
  const isUpToDate =
    room.notes.every((file) => isSettled(file, woven, copied)) &&
    !merged.some((page) => isOutdated(page, room.name, snapshot));
  if (isUpToDate) return { pages: [], notes: [] };

  const [stored, ...extras] = merged;
  const unwoven = room.notes.filter((file) => !woven.isWhole(file));
  const rests = await mapInSlices(unwoven, snapshot.clock, (file) => {
    const note = file.parse();
    return { note, passages: woven.missing(note).map((source) => source.passage) };
  });
  const waiting = rests.filter(({ passages }) => passages.length > 0);
  if (!stored && waiting.length === 0) return { pages: [], notes: [] };

  const title = mergedTitle(room.name);
  const main = snapshot.wiki.obtain(stored, { kind: 'merged', room: room.name, title });
  // A room has a second merged page only after two rooms became one.
  const pages = [main, ...extras.map(openPage)];
  for (const page of pages) {
    const notes = await follow(page, room.name, snapshot);
    const frozen = contentOf(page).filter((s) => [...keysIn(s)].some((key) => !notes.has(key)));
    await fillMergedPage(page, page === main ? waiting : [], frozen, snapshot.clock);
  }
  return { pages, notes: waiting.map(({ note }) => note) };
}

/** Whether a note stands where it should: all woven in, or else all copied or only listed. */
function isSettled(file: NoteFile, woven: RecordedCoverage, copied: RecordedCoverage): boolean {
  if (woven.has(file.path)) return woven.isWhole(file) && !copied.has(file.path);
  return copied.isWhole(file) || copied.onlyLists(file);
}

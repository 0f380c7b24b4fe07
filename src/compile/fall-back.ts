import type { Note } from '../notes/note';
import type { NoteFile } from '../notes/vault';
import { fillMergedPage, mergedTitle } from '../wiki/compose/merged-page';
import { contentOf, openPage, type Page } from '../wiki/page/page';
import { keysIn } from '../wiki/page/section';
import { follow, lags } from './compare/follow';
import { relink } from './compare/relink';
import type { Room, Survey } from './compare/survey';

/**
 * The room's merged page, made to hold whatever its topic pages, as they stand on disk, do not
 * cover. There are no pages in the answer if it does so already.
 */
export async function fallBack(
  room: Room,
  survey: Survey,
): Promise<{ pages: Page[]; notes: Note[] }> {
  const [stored, ...extras] = survey.pagesOf(room, 'merged');
  if (isUpToDate(room, survey)) return { pages: [], notes: [] };

  const woven = survey.coverage(survey.pagesOf(room, 'topic'));
  const waiting = [];
  for (const file of room.notes.filter((each) => !woven.isWhole(each))) {
    const note = file.parse();
    const passages = woven.missing(note).map((source) => source.passage);
    if (passages.length > 0) waiting.push({ note, passages });
    await survey.clock.breathe();
  }
  if (!stored && waiting.length === 0) return { pages: [], notes: [] };

  const title = mergedTitle(room.name);
  const main = survey.wiki.obtain(stored, { kind: 'merged', room: room.name, title });
  // A room has a second merged page only after two rooms became one.
  const pages = [main, ...extras.map(openPage)];
  for (const page of pages) {
    const notes = await follow(page, room.name, survey);
    const frozen = contentOf(page).filter((s) => [...keysIn(s)].some((key) => !notes.has(key)));
    await fillMergedPage(page, page === main ? waiting : [], frozen, survey.clock);
    await relink(page, survey);
  }
  return { pages, notes: waiting.map(({ note }) => note) };
}

function isUpToDate(room: Room, survey: Survey): boolean {
  const merged = survey.pagesOf(room, 'merged');
  const woven = survey.coverage(survey.pagesOf(room, 'topic'));
  const copied = survey.coverage(merged);
  const isSettled = (file: NoteFile) => {
    if (!woven.has(file.path)) return copied.isWhole(file) || isListed(file);
    return woven.isWhole(file) && !copied.has(file.path);
  };
  const isListed = (file: NoteFile) =>
    copied.isCurrent(file) && copied.passagesOf(file.path).size === 0;
  return room.notes.every(isSettled) && !merged.some((page) => lags(page, room.name, survey));
}

import type { Clock } from '../../host';
import type { Note, Passage } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { collectInSlices, mapInSlices } from '../../util/scheduler';
import { copiedSections, fillMergedPage, mergedTitle } from '../../wiki/compose/merged-page';
import { settleLanguage } from '../../wiki/page/language';
import { contentOf, type Page } from '../../wiki/page/page';
import type { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { keysIn, type Section } from '../../wiki/page/section';
import { noteKeyOf, passageHashOf } from '../../wiki/page/state';
import { diffPages, isOutdated } from '../diff/diff';
import { refsCovered } from '../read/refs';
import { type Room, writtenShares } from '../read/rooms';
import type { Snapshot } from '../read/snapshot';
import { updatePage } from './update-page';

/**
 * The room's merged page, made to hold whatever its written pages do not cover, and the notes that
 * it copies. There are no pages if it does so already.
 */
export async function mergedPages(
  room: Room,
  snapshot: Snapshot,
  clock: Clock,
): Promise<{ pages: Page[]; notes: Note[] }> {
  const woven = snapshot.coverage(writtenShares(room));
  const copied = snapshot.coverage(room.merged);
  const isUpToDate =
    room.notes.every((file) => isSettled(file, woven, copied)) &&
    !room.merged.some((page) => isOutdated(page, snapshot));
  if (isUpToDate) return { pages: [], notes: [] };

  const unwoven = room.notes.filter((file) => !woven.isWhole(file));
  const rests = await mapInSlices(unwoven, clock, (file) => {
    const note = file.parse();
    return { note, passages: woven.missing(note).map((source) => source.passage) };
  });
  const waiting = rests.filter(({ passages }) => passages.length > 0);

  const diffs = await diffPages(room.merged, snapshot, clock);
  const opened = diffs.map((diff) => {
    const page = updatePage(diff, snapshot);
    const isFrozen = (section: Section) => [...keysIn(section)].some((key) => !diff.notes.has(key));
    return { page, frozen: contentOf(page).filter(isFrozen) };
  });
  if (opened.length === 0 && waiting.length > 0) {
    const identity = { kind: 'merged', room: room.name, title: mergedTitle(room.name) } as const;
    opened.push({ page: snapshot.wiki.openOrCreate(undefined, identity), frozen: [] });
  }
  for (const [i, { page, frozen }] of opened.entries()) {
    const own = i === 0 ? waiting : [];
    const passages = own.flatMap((each) => each.passages);
    const had = new Set(refsCovered(page.sections).map(passageHashOf));
    if (passages.some(({ hash }) => !had.has(hash)))
      settleLanguage(page.state, snapshot.settings.language, passages);
    const copies = await collectInSlices(copiedSections(page, own), clock);
    fillMergedPage(page, [...frozen, ...copies]);
    page.state.rejected &&= stillWaiting(page, frozen, waiting);
  }
  return { pages: opened.map(({ page }) => page), notes: waiting.map(({ note }) => note) };
}

/** A rejection ends once its passage is edited or woven in. */
function stillWaiting(
  { state }: Page,
  frozen: Section[],
  waiting: { note: Note; passages: Passage[] }[],
) {
  const keys = new Map(state.notes.map(({ path, key }) => [path, key]));
  const refs = new Set(
    waiting.flatMap(({ note, passages }) =>
      passages.map(({ hash }) => `${keys.get(note.path)}${hash}`),
    ),
  );
  const frozenKeys = keysIn(frozen);
  const left = state.rejected?.filter((ref) => refs.has(ref) || frozenKeys.has(noteKeyOf(ref)));
  return left?.length ? left : undefined;
}

/** Whether a note stands where it should: all woven in, or else all copied or only listed. */
function isSettled(file: NoteFile, woven: RecordedCoverage, copied: RecordedCoverage): boolean {
  if (woven.has(file.path)) return woven.isWhole(file) && !copied.has(file.path);
  return copied.isWhole(file) || copied.onlyLists(file);
}

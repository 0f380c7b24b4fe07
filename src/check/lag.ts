import { isOutdated } from '../compile/diff/diff';
import { pagesOf, type Room, type Snapshot } from '../compile/snapshot';
import type { Clock } from '../host';
import { mapInSlices } from '../util/scheduler';
import { roomName } from '../wiki/names';
import type { StoredPage } from '../wiki/page/page';
import { keysIn } from '../wiki/page/section';
import type { NoteRecord } from '../wiki/page/state';
import { finding, type Finding, type FindingKind } from './findings';

/** Notes that no page answers for in full. Edited ones are left to their stale pages. */
export async function uncoveredNotes(
  room: Room,
  snapshot: Snapshot,
  clock: Clock,
): Promise<Finding[]> {
  const all = snapshot.coverage(pagesOf(room));
  const copied = snapshot.coverage(room.merged);
  const lacking = await mapInSlices(room.notes, clock, (file) => {
    const hasGaps =
      !copied.onlyLists(file) && all.isCurrent(file) && all.missing(file.parse()).length > 0;
    return hasGaps || !all.has(file.path) ? file.path : [];
  });
  const paths = lacking.flat();
  const message = `No page covers these notes of ${roomName(room.name)} in full.`;
  return paths.length > 0 ? [finding('uncovered', undefined, paths, message)] : [];
}

/**
 * What has happened to a page's notes since it was written. A page without a `room`, such as a
 * saved answer, is not kept up to date and so is never stale.
 */
export function lagging(page: StoredPage, room: string | undefined, snapshot: Snapshot): Finding[] {
  const { path, state } = page;
  const staleKeys = keysIn(state.sections.filter((section) => section.stale));
  const about = (kind: FindingKind, message: string, test: (record: NoteRecord) => boolean) => {
    const notes = state.notes.filter(test).map((record) => snapshot.pathNow(record.path));
    return notes.length > 0 ? [finding(kind, path, notes, message)] : [];
  };
  const isGone = (record: NoteRecord) =>
    snapshot.statusOf(record, undefined) === 'gone' && !snapshot.isOptedOut(record);
  const hasChanged = (record: NoteRecord) => {
    const now = snapshot.statusOf(record, undefined);
    if (typeof now === 'string' || room === undefined) return false;
    return now.hash !== record.hash || now.path !== record.path || staleKeys.has(record.key);
  };

  const findings = [
    ...about('opted-out', 'It has text from notes that are opted out.', (r) =>
      snapshot.isOptedOut(r),
    ),
    ...about('missing-source', 'It cites notes that are gone.', isGone),
    ...about('stale', 'These notes have changed or moved since it was written.', hasChanged),
  ];
  if (findings.length > 0 || room === undefined) return findings;
  const message = 'It lags behind its notes, the files that they link to, or the settings.';
  return state.stale || isOutdated(page, room, snapshot)
    ? [finding('stale', path, [], message)]
    : [];
}

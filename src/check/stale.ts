import { isOutdated } from '../compile/diff/diff';
import { allShares, type Room } from '../compile/read/rooms';
import type { Snapshot } from '../compile/read/snapshot';
import type { Clock } from '../host';
import { message, type Message } from '../messages/message';
import { mapInSlices } from '../util/scheduler';
import { roomLabel } from '../wiki/names';
import type { StoredPage } from '../wiki/page/page';
import { keysIn } from '../wiki/page/section';
import type { NoteRecord } from '../wiki/page/state';
import { finding, type Finding, type FindingKind } from './findings';

/** Notes that no page covers in full. Edited ones are reported by `staleFindings`. */
export async function uncoveredNotes(
  room: Room,
  snapshot: Snapshot,
  clock: Clock,
): Promise<Finding[]> {
  const all = snapshot.coverage(allShares(room));
  const copied = snapshot.coverage(room.merged);
  const uncovered = await mapInSlices(room.notes, clock, (file) => {
    const hasGaps =
      !copied.onlyLists(file) && all.isCurrent(file) && all.missing(file.parse()).length > 0;
    return hasGaps || !all.has(file.path) ? file.path : [];
  });
  const paths = uncovered.flat();
  const what = message('found-uncovered', { room: roomLabel(room.name) });
  return paths.length > 0 ? [finding('uncovered', undefined, paths, what)] : [];
}

/**
 * What has happened to a page's notes since it was written. A page without a `room`, such as a
 * saved answer, is never written again, so only notes that it must lose are reported.
 */
export function staleFindings(
  page: StoredPage,
  room: string | undefined,
  snapshot: Snapshot,
): Finding[] {
  const { path, state } = page;
  const staleKeys = keysIn(state.sections.filter((section) => section.stale));
  const found = (kind: FindingKind, what: Message, test: (record: NoteRecord) => boolean) => {
    const notes = state.notes.filter(test).map((record) => snapshot.pathNow(record.path));
    return notes.length > 0 ? [finding(kind, path, notes, what)] : [];
  };
  const isGone = (record: NoteRecord) =>
    snapshot.statusOf(record) === 'gone' && !snapshot.isOptedOut(record);
  const hasChanged = (record: NoteRecord) => {
    const now = snapshot.usableFile(record);
    if (!now || room === undefined) return false;
    return now.hash !== record.hash || now.path !== record.path || staleKeys.has(record.key);
  };

  const findings = [
    ...found('opted-out', message('found-opted-out'), (record) => snapshot.isOptedOut(record)),
    ...found('missing-source', message('found-missing-source'), isGone),
    ...found('stale', message('found-changed'), hasChanged),
  ];
  if (findings.length > 0 || room === undefined) return findings;
  return state.stale || isOutdated(page, snapshot)
    ? [finding('stale', path, [], message('found-outdated'))]
    : [];
}

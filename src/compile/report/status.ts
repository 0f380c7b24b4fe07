import type { KindCount, RoomStatus } from '../../reports';
import { KINDS } from '../../sources/kinds';
import { sum } from '../../util/lists';
import { isBehind, isGroupedOtherwise } from '../diff/diff';
import { refsCovered } from '../read/refs';
import {
  allShares,
  type PageShare,
  rejectedShares,
  type Room,
  writtenPagesOf,
  writtenShares,
} from '../read/rooms';
import type { Snapshot } from '../read/snapshot';
import type { Run } from '../run';

/** Where a room stands, from its pages' state lines alone. */
export function roomStatus(room: Room, snapshot: Snapshot): RoomStatus {
  const [topics, merged] = [writtenShares(room), room.merged];
  const pages = allShares(room);
  const recorded = snapshot.coverage(pages);
  const changed =
    needsRegrouping(room, snapshot) ||
    room.notes.some((file) => !recorded.has(file.path)) ||
    pages.some((page) => isBehind(page, room, snapshot));
  const hasCopies = merged.some((page) => page.state.notes.length > 0);
  const verbatim = sum(
    topics.flatMap((page) => page.state.sections),
    (section) => Math.min(section.verbatim ?? 0, section.covers.length),
  );
  return {
    room: room.name,
    state: changed ? 'changed' : hasCopies ? 'merged' : 'current',
    notes: room.notes.length,
    pages: pages.map((page) => page.path).sort(),
    passages: { woven: covered(topics) - verbatim, verbatim, merged: covered(merged) },
  };
}

function needsRegrouping(room: Room, snapshot: Snapshot): boolean {
  const pages = snapshot.settings.model ? writtenPagesOf([room], snapshot) : [];
  return pages.some((page) => isGroupedOtherwise(page, snapshot));
}

function covered(pages: PageShare[]): number {
  return sum(pages, ({ state }) => new Set(refsCovered(state.sections)).size);
}

/** How many of a room's notes are new, edited, gone, or waiting for the model that there now is. */
export function changedNotes(room: Room, snapshot: Snapshot, { settings, rebuild }: Run): number {
  if (rebuild || needsRegrouping(room, snapshot)) return room.notes.length;
  const pages = settings.model ? writtenShares(room) : allShares(room);
  const recorded = snapshot.coverage([...pages, ...rejectedShares(room)]);
  const records = pages.flatMap((page) => page.state.notes);
  const gone = records.filter((record) => snapshot.statusOf(record, room.name) === 'gone');
  return (
    room.notes.filter((file) => !recorded.isWhole(file)).length +
    new Set(gone.map((r) => r.path)).size
  );
}

/** The kinds that there are in scope besides the text of notes, and whether they are read. */
export async function countKinds({ vault, settings, maySend }: Snapshot): Promise<KindCount[]> {
  const readable = (await vault.readable()).filter(({ note }) => maySend(note));
  return KINDS.flatMap((kind) => {
    const count = new Set(readable.filter((each) => each.kind === kind).map(({ path }) => path))
      .size;
    const isRead = settings.read.includes(kind);
    return count > 0 || isRead ? { kind, count, isRead } : [];
  });
}

import type { RoomStatus, Tally } from '../../reports';
import { sum } from '../../util/lists';
import type { StoredPage } from '../../wiki/page/page';
import { isOutdated } from '../diff/follow';
import type { Run } from '../run';
import type { Room, Snapshot } from '../snapshot';

/** Where a room stands, from its pages' state lines alone. */
export function roomStatus(room: Room, snapshot: Snapshot): RoomStatus {
  const topics = snapshot.pagesOf(room, 'topic');
  const merged = snapshot.pagesOf(room, 'merged');
  const pages = [...topics, ...merged];
  const recorded = snapshot.coverage(pages);
  const changed =
    room.notes.some((file) => !recorded.has(file.path)) ||
    pages.some((page) => page.state.stale || isOutdated(page, room.name, snapshot));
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

function covered(pages: StoredPage[]): number {
  return sum(pages, ({ state }) => new Set(state.sections.flatMap((s) => s.covers)).size);
}

/** How many of a room's notes are new, edited, gone, or waiting for the model that there now is. */
export function changedNotes(room: Room, snapshot: Snapshot, { settings, rebuild }: Run): number {
  if (rebuild) return room.notes.length;
  const pages = settings.model
    ? snapshot.pagesOf(room, 'topic')
    : snapshot.pagesOf(room, 'topic', 'merged');
  const recorded = snapshot.coverage(pages);
  const records = pages.flatMap((page) => page.state.notes);
  const gone = records.filter((record) => snapshot.statusOf(record, room.name) === 'gone');
  return (
    room.notes.filter((file) => !recorded.isWhole(file)).length +
    new Set(gone.map((r) => r.path)).size
  );
}

export function totalOf(rooms: Tally[]): Tally {
  const dropped: Tally['dropped'] = {};
  for (const [reason, count] of rooms.flatMap((room) => Object.entries(room.dropped))) {
    dropped[reason] = (dropped[reason] ?? 0) + count;
  }
  return {
    passages: {
      woven: sum(rooms, (room) => room.passages.woven),
      verbatim: sum(rooms, (room) => room.passages.verbatim),
      merged: sum(rooms, (room) => room.passages.merged),
    },
    dropped,
    defused: rooms.flatMap((room) => room.defused),
  };
}

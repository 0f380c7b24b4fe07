import type { Host } from '../../host';
import type { WikiStatus } from '../../reports';
import { mapInSlices } from '../../util/scheduler';
import { departedNotes } from '../../wiki/commit/journal';
import { lastBuild } from '../../wiki/commit/undo';
import { type Snapshot, takeSnapshot } from '../read/snapshot';
import { roomStatus } from '../report/status';
import { withReview } from '../review/show';
import type { Run } from '../run';

export async function status(host: Host, run: Run): Promise<WikiStatus> {
  return wikiStatus(host, await takeSnapshot(host, run));
}

async function wikiStatus(host: Host, snapshot: Snapshot): Promise<WikiStatus> {
  const rooms = await mapInSlices(snapshot.rooms, host.clock, (room) => roomStatus(room, snapshot));
  const reviewed = await withReview(host, snapshot, rooms);
  return { ...reviewed, withheld: snapshot.withheld, index: snapshot.wiki.index?.path };
}

/** The status, and what `undo` would reverse. That may hold opted-out text until the next build. */
export async function activity(host: Host, run: Run) {
  const snapshot = await takeSnapshot(host, run);
  const { vault, wiki, isOptedOut } = snapshot;
  const hasOptedOut =
    [...wiki.pages.values()].some(({ state }) => state.notes.some(isOptedOut)) ||
    (await departedNotes(host.store)).some((path) => vault.optedOut.has(path));
  return {
    status: await wikiStatus(host, snapshot),
    changes: await lastBuild(host.store),
    mayShow: !hasOptedOut,
  };
}

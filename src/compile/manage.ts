import type { Host } from '../host';
import { pendingNotes } from '../llm/jobs/record';
import type { UndoReport, WikiStatus } from '../reports';
import type { Settings } from '../settings';
import { roomOfPath } from '../sources/read';
import { distinct } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { noteName } from '../util/strings';
import { Committer } from '../wiki/commit/commit';
import { departedNotes, recover } from '../wiki/commit/journal';
import { withLock } from '../wiki/commit/lock';
import { stageChanges } from '../wiki/commit/stage';
import { lastBuild, undoLastBuild } from '../wiki/commit/undo';
import { isPageEdited, openPage, type StoredPage } from '../wiki/page/page';
import { spansRooms } from '../wiki/page/state';
import { removeOptedOut } from './opt-out';
import { roomStatus } from './report/status';
import { withReview } from './review/show';
import {
  keepForUndo,
  pruneWaiting,
  readWaiting,
  saveWaiting,
  waitingAfterUndo,
} from './review/waiting';
import type { Run } from './run';
import { openVault, type Snapshot, takeSnapshot } from './snapshot';

export async function status(host: Host, run: Run): Promise<WikiStatus> {
  return wikiStatus(host, await takeSnapshot(host, run));
}

async function wikiStatus(host: Host, snapshot: Snapshot): Promise<WikiStatus> {
  const rooms = await mapInSlices(snapshot.rooms, host.clock, (room) => roomStatus(room, snapshot));
  const reviewed = await withReview(host, snapshot, rooms);
  return { ...reviewed, withheld: snapshot.withheld, index: snapshot.wiki.index?.path };
}

/** Restores the pages as they were before the last build, but for text that is opted out. */
export function undo(host: Host, settings: Settings): Promise<UndoReport> {
  return withLock(host, async () => {
    await recover(host);
    const { wiki } = await openVault(host, settings);
    const waiting = await waitingAfterUndo(host.store);
    const report = await undoLastBuild(host, (id) => wiki.pages.get(id)?.path);
    if (report.restored.length > 0) {
      const snapshot = await takeSnapshot(host, { settings });
      const committer = new Committer(host, snapshot.onDisk);
      const repairs = snapshot.vault.optedOut.size > 0 ? snapshot.repairs : [];
      await committer.commit((staged) => stageChanges(staged, repairs, host.clock), 'skip');
      await removeOptedOut(host, snapshot, committer);
      if (waiting) await saveWaiting(host.store, waiting);
      await pruneWaiting(host, { ...snapshot, wiki: committer.committed.wiki });
    }
    return report;
  });
}

/** Whether the last build made the wiki, so that undoing it trashes every page. */
export async function undoTrashesAll({ store }: Host): Promise<boolean> {
  const changes = await lastBuild(store);
  return changes.length > 1 && changes.every(({ before }) => before === undefined);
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

/** Trashes the pages that the user has not edited, renamed or moved away. `undo` brings them back. */
export function removeWiki(
  host: Host,
  settings: Settings,
): Promise<{ removed: string[]; kept: string[] }> {
  return withLock(host, async () => {
    await recover(host);
    const { vault, wiki } = await openVault(host, settings);
    const isPlacedByUser = ({ path, state }: StoredPage) =>
      path !== state.assignedPath &&
      // The wiki's folder may have been renamed as a whole.
      (noteName(path) !== noteName(state.assignedPath) ||
        !path.startsWith(`${settings.wikiFolder}/`));
    const changes = await mapInSlices(wiki.pagesThat('isRebuildable'), host.clock, (page) =>
      isPlacedByUser(page) || isPageEdited(openPage(page))
        ? []
        : [{ path: page.path, before: page.text }],
    );
    const committer = new Committer(host, wiki);
    await committer.commit((staged) => stageChanges(staged, changes.flat(), host.clock), {
      departed: [],
    });
    const waiting = await readWaiting(host.store);
    if (waiting.length > 0) await keepForUndo(host.store, waiting);
    await saveWaiting(host.store, []);
    const removed = new Set(committer.committed.changes.map((change) => change.path));
    const kept = vault.pages.map((page) => page.path).filter((path) => !removed.has(path));
    return { removed: [...removed], kept };
  });
}

/** The paths of the pages that have text from a note. */
export async function pagesUsing(
  host: Host,
  settings: Settings,
  notePath: string,
): Promise<string[]> {
  const snapshot = await takeSnapshot(host, { settings, scope: { rooms: [] } });
  return snapshot.wiki
    .pagesThat('citesNotes')
    .filter((page) => page.state.notes.some((note) => snapshot.pathNow(note.path) === notePath))
    .map((page) => page.path);
}

/** The rooms that a model has seen, by their names at that time: it wrote pages, or is to in a job. */
export async function sentRooms(host: Host, given: Settings) {
  const { wiki, settings } = await openVault(host, given);
  const inJobs = (await pendingNotes(host.store)).map((it) => roomOfPath(it, settings.roomDepth));
  const pages = wiki.pagesThat('isWritten').filter(({ state }) => !spansRooms(state));
  const rooms = distinct([...pages.map(({ state }) => state.room), ...inJobs]);
  return { rooms, roomDepth: settings.roomDepth };
}

export async function findIndex(host: Host, settings: Settings): Promise<string | undefined> {
  return (await openVault(host, settings)).wiki.index?.path;
}

/** The wiki folder that is set, or another if that holds the user's notes, which it would hide. */
export async function proposeWikiFolder(host: Host, settings: Settings): Promise<string> {
  const { vault } = await openVault(host, settings);
  const ours = new Set(vault.pages.map((page) => page.path));
  const theirs = [...vault.paths].filter((path) => /\.md$/i.test(path) && !ours.has(path));
  const isFree = (folder: string) =>
    !theirs.some((path) => path.toLowerCase().startsWith(`${folder.toLowerCase()}/`));
  let folder = settings.wikiFolder;
  for (let n = 1; !isFree(folder); n++) folder = n === 1 ? 'Room Wiki' : `Room Wiki ${n}`;
  return folder;
}

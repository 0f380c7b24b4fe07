import type { Host } from '../../host';
import type { UndoReport } from '../../reports';
import type { Settings } from '../../settings';
import { mapInSlices } from '../../util/scheduler';
import { noteName } from '../../util/strings';
import { Committer } from '../../wiki/commit/commit';
import { recover } from '../../wiki/commit/journal';
import { withLock } from '../../wiki/commit/lock';
import { stageChanges } from '../../wiki/commit/stage';
import { lastBuild, undoLastBuild } from '../../wiki/commit/undo';
import { isPageEdited, openPage, type StoredPage } from '../../wiki/page/page';
import { removeOptedOut } from '../opt-out';
import { openVault, takeSnapshot } from '../read/snapshot';
import {
  keepForUndo,
  pruneWaiting,
  readWaiting,
  saveWaiting,
  waitingAfterUndo,
} from '../review/waiting';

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

import type { Host } from '../host';
import type { UndoReport } from '../reports';
import type { Settings } from '../settings';
import { mapInSlices } from '../util/scheduler';
import type { Change } from '../wiki/commit/changes';
import { Journal, lastBuild, recover, undoLastBuild } from '../wiki/commit/journal';
import { withLock } from '../wiki/commit/lock';
import { Publisher } from '../wiki/commit/publisher';
import { isPageEdited, openPage } from '../wiki/page/page';
import { forget } from './forget';
import { openVault } from './open-vault';
import { Snapshot } from './snapshot';

/** Restores the pages as they were before the last build, but for text that is opted out. */
export function undo(host: Host, settings: Settings): Promise<UndoReport> {
  return withLock(host, async () => {
    const report = await undoLastBuild(host);
    if (report.restored.length > 0) {
      const journal = new Journal(host);
      const publisher = new Publisher(journal, host.clock, settings.pageTags);
      await forget(host, await Snapshot.take(host, { settings }), journal, publisher);
    }
    return report;
  });
}

/** What `undo` would reverse. */
export function lastChanges(host: Host): Promise<Change[]> {
  return lastBuild(host.store);
}

/** Trashes the pages that hold nothing of the user's. `undo` brings them back. */
export function removeWiki(
  host: Host,
  settings: Settings,
): Promise<{ removed: string[]; kept: string[] }> {
  return withLock(host, async () => {
    await recover(host);
    const { vault, wiki } = await openVault(host, settings);
    // A saved answer cannot be built again, so it counts as the user's.
    const pages = wiki.ofKind('topic', 'merged', 'overview', 'index', 'log');
    const changes = await mapInSlices(pages, host.clock, (page) =>
      isPageEdited(openPage(page)) ? [] : { path: page.path, before: page.text },
    );
    const removed = new Set<string>();
    await new Journal(host).apply(
      changes.flat(),
      ({ path }, applied) => applied && removed.add(path),
    );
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
  const snapshot = await Snapshot.take(host, { settings, scope: { rooms: [] } });
  return snapshot.wiki
    .ofKind('topic', 'merged', 'answer')
    .filter((page) => page.state.notes.some((note) => snapshot.pathNow(note.path) === notePath))
    .map((page) => page.path);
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

import type { Host } from '../host';
import { forgetReplies } from '../llm/cache';
import { saveExtracts } from '../sources/extract/extractor';
import { maskCredentials } from '../text/credentials';
import { mapInSlices } from '../util/scheduler';
import type { Committer } from '../wiki/commit/commit';
import { stageChanges, stagePages } from '../wiki/commit/stage';
import { maskPage } from '../wiki/edits/mask';
import { openPage } from '../wiki/page/page';
import { withoutState } from '../wiki/page/state-line';
import { forgetOutdatedLines } from './first-release/outdated';
import { removeOptedOut } from './opt-out';
import { pruneOutline } from './plan/saved-outline';
import { forgetPlan } from './plan/saved-plan';
import type { Snapshot } from './read/snapshot';
import { vanishedNotes } from './read/vanished';
import { partlyReadNotices, repairNotices } from './report/notices';
import type { StepNotices } from './report/report';
import { pruneWaiting } from './review/waiting';

/**
 * What comes before any request: pages are repaired, and text that may not be kept leaves the
 * caches, the pages and what waits for review. Returns the earlier rounds' notices with its own.
 */
export async function cleanUp(
  host: Host,
  read: Snapshot,
  committer: Committer,
  { notices = [], masked = [] }: Partial<StepNotices> = {},
): Promise<StepNotices> {
  await cleanCaches(host, read);
  await committer.commit((staged) => stageChanges(staged, read.repairs, host.clock), {
    departed: vanishedNotes(read),
  });
  const optOutNotices = await removeOptedOut(host, read, committer);
  const maskedNow = await maskOldPages(host, read, committer);
  await pruneWaiting(host, { ...read, wiki: committer.committed.wiki });
  return {
    notices: [...notices, ...repairNotices(read), ...partlyReadNotices(read), ...optOutNotices],
    masked: [...masked, ...maskedNow],
  };
}

/** Whatever stores a reply calls this first, so that an opt-out finds that reply later. */
export async function cleanCaches({ store }: Host, read: Snapshot): Promise<void> {
  const usable = usablePaths(read);
  await forgetReplies(store, usable);
  await forgetOutdatedLines(store, read);
  await forgetPlan(store, usable);
  await pruneOutline(store, usable);
  await saveExtracts(store, read.vault.extracts);
}

/** The notes and pictures whose text may stay in the caches. */
function usablePaths({ vault, wiki, isOptedOut }: Snapshot): Set<string> {
  const paths = new Set([vault.notes, ...vault.pictures.values()].flat().map(({ path }) => path));
  for (const record of [...wiki.pages.values()].flatMap((page) => page.state.notes)) {
    if (isOptedOut(record)) paths.delete(record.path);
  }
  return paths;
}

/**
 * Masks the credentials that the first release copied to its pages, with no model. Returns the
 * paths of the notes that they came from.
 */
async function maskOldPages(
  { clock }: Host,
  { settings, files, pathNow }: Snapshot,
  committer: Committer,
): Promise<string[]> {
  const old = [...committer.committed.wiki.pages.values()].filter((page) => page.isFormat1);
  const found = await mapInSlices(old, clock, (stored) => {
    const text = withoutState(stored.text);
    return maskCredentials(text) === text ? [] : maskPage(openPage(stored));
  });
  const pages = found.flat();
  // Undoing an earlier build would bring them back.
  await committer.commit((staged) => stagePages(staged, pages, { clock, settings }), 'erase');
  const paths = pages.flatMap(({ state }) => state.notes.map(({ path }) => pathNow(path)));
  return paths.filter((path) => files.get(path)?.parse().hasCredentials);
}

import type { Host } from '../host';
import { maskCredentials } from '../text/credentials';
import { mapInSlices } from '../util/scheduler';
import type { Committer } from '../wiki/commit/commit';
import { stagePages } from '../wiki/commit/stage';
import { maskPage } from '../wiki/edits/mask';
import { openPage } from '../wiki/page/page';
import { withoutState } from '../wiki/page/state-line';
import type { Snapshot } from './snapshot';

/**
 * Masks the credentials that the first release copied to its pages, with no model. Returns the
 * paths of the notes that they came from.
 */
export async function maskOldPages(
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

import type { Store } from '../../host';
import { forgetJobLines } from '../../llm/jobs/record';
import type { Snapshot } from '../read/snapshot';

/**
 * Drops the first release's lines on notes that are written by now, or of which one has changed. That
 * release put the notes on a page before it submitted them, so this has to be called before any page
 * follows the change.
 */
export async function forgetOutdatedLines(store: Store, snapshot: Snapshot): Promise<void> {
  const { wiki, files, coverage } = snapshot;
  const pages = wiki.pagesThat('coversNotes');
  let recorded: ReturnType<typeof coverage> | undefined;
  let written: typeof recorded;
  const isUnchanged = (path: string) => {
    const file = files.get(path);
    recorded ??= coverage(pages);
    if (!file || recorded.isCurrent(file)) return file !== undefined;
    // A written page that waits for its reply records no hash.
    const records = pages.flatMap(({ state }) => state.notes.filter((each) => each.path === path));
    return (
      records.every(({ hash }) => !hash || hash === file.hash) &&
      recorded.missing(file.parse()).length === 0
    );
  };
  const isWaiting = (path: string) => {
    const file = files.get(path);
    return file !== undefined && !(written ??= coverage(wiki.pagesThat('isWritten'))).isWhole(file);
  };
  await forgetJobLines(
    store,
    (notes, isFirstRelease) =>
      !isFirstRelease || (notes.every(isUnchanged) && notes.some(isWaiting)),
  );
}

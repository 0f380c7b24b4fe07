import type { Clock } from '../host';
import type { Remembered } from '../settings';
import { mapInSlices } from '../util/scheduler';
import { type Staged, type StageOptions, stagePages } from '../wiki/commit/stage';
import { indexPage, overviews } from '../wiki/compose/listings';
import { logWith } from '../wiki/compose/log';
import { linkPages } from '../wiki/links/linking';
import type { Page } from '../wiki/page/page';
import { diffPages, isOutdated } from './diff/diff';
import { type Snapshot, withWiki } from './snapshot';
import { updatePage } from './update/update-page';

export interface WholeWikiOptions extends StageOptions {
  /** Whether pages are still to come, so that related pages cannot be chosen yet. */
  isIncomplete: boolean;
  /** The settings for the index to record. Without them, it keeps those that it has. */
  remember?: Remembered;
  /** The log's new entry, if there is one, given the wiki with its links and overviews. */
  logEntry?: (staged: Staged) => string | undefined;
}

/** Stages what depends on all pages: the links between them, overviews, the log and the index. */
export async function stageWholeWiki(
  start: Staged,
  snapshot: Snapshot,
  options: WholeWikiOptions,
): Promise<Staged> {
  const { clock } = options;
  if (start.wiki.pages.size === 0) return start;
  const { pages, linkTargets } = await linkPages(start.wiki, clock, options.isIncomplete);
  const answers = await updatedAnswers(withWiki(snapshot, start.wiki, []), clock);
  let staged = await stagePages(start, [...pages, ...answers], options);
  staged = await stagePages(staged, overviews(staged.wiki), options);
  const entry = options.logEntry?.(staged);
  if (entry) staged = await stagePages(staged, [logWith(staged.wiki, entry)], options);
  const index = indexPage(staged.wiki, linkTargets);
  // The first release's index stays as it is until something else changes.
  if (
    index.state.settings ||
    staged.changes.length > 0 ||
    options.remember?.grouping ||
    options.remember?.read
  )
    index.state.settings = options.remember ?? index.state.settings ?? {};
  return stagePages(staged, [index], options);
}

/** Saved answers are never rewritten, but they follow renames, lose deleted notes and go stale. */
async function updatedAnswers(snapshot: Snapshot, clock: Clock): Promise<Page[]> {
  const outdated = snapshot.wiki.ofKind('answer').filter((page) => isOutdated(page, snapshot));
  const diffs = await diffPages(outdated, snapshot, clock);
  return mapInSlices(diffs, clock, (diff) => {
    const page = updatePage(diff, snapshot);
    // A rename changes the text of the notes that link to it, but not their passages.
    const before = new Map(diff.stored.state.notes.map(({ key, order }) => [key, order]));
    const isEdited = page.state.notes.some(({ key, order }) => before.get(key) !== order);
    if (isEdited || diff.gone.size + diff.changed.size > 0) page.state.stale = true;
    return page;
  });
}

import type { Clock, Store } from '../host';
import type { Language } from '../messages/message';
import type { Remembered } from '../settings';
import { createResolver } from '../sources/resolve';
import { collectInSlices, mapInSlices } from '../util/scheduler';
import { type Staged, type StageOptions, stagePages } from '../wiki/commit/stage';
import { indexPage, isIndexBehind } from '../wiki/compose/index-page';
import { openListing, overviews, withoutDeadEntries } from '../wiki/compose/listings';
import { addEntry, withoutDeadLinks } from '../wiki/compose/log';
import { type LogContext, pageLines } from '../wiki/compose/log-entry';
import { linkPages } from '../wiki/links/linking';
import { linkParts } from '../wiki/links/parts';
import { linkRedirects } from '../wiki/links/redirects';
import { FIXED_NAMES } from '../wiki/names';
import { listingLanguage } from '../wiki/page/language';
import type { Page, StoredPage } from '../wiki/page/page';
import { diffPages, isOutdated } from './diff/diff';
import { deriveLists, type ListsCache } from './lists/lists';
import { type Snapshot, withWiki } from './read/snapshot';
import { relink } from './update/relink';
import { updatePage } from './update/update-page';

export interface WholeWikiOptions extends StageOptions {
  store: Store;
  /** Whether pages are still to come, so that related pages cannot be chosen yet. */
  isIncomplete: boolean;
  /** The settings for the index to record. Without them, it keeps those that it has. */
  remember?: Remembered;
  /** The log's new entry, if there is one, given the wiki so far. */
  logEntry?: (staged: Staged, log: LogContext) => string | undefined;
}

/** Stages what depends on all pages: their links and lists, overviews, the log and the index. */
export async function stageWholeWiki(
  start: Staged,
  snapshot: Snapshot,
  options: WholeWikiOptions,
): Promise<Staged & { listsCache?: ListsCache }> {
  const { clock } = options;
  if (start.wiki.pages.size === 0) return start;
  const { pages, linkTargets } = await linkPages(start.wiki, clock, options.isIncomplete);
  const answers = await updatedAnswers(withWiki(snapshot, start.wiki, []), clock);
  let staged = await stagePages(start, pages, options);
  staged = await stagePages(staged, answers, options);
  if (isUntouchedFirstRelease(staged, linkTargets, options)) return staged;

  const linking = () => {
    const files = [...snapshot.vault.notes, ...staged.wiki.pages.values()];
    return { files, resolve: resolverOf(staged, snapshot) };
  };
  staged = await stagePages(staged, await linkRedirects(staged.wiki, linking, clock), options);
  staged = await stagePages(staged, await linkParts(staged.wiki, linking, clock), options);

  const recorded = indexLanguage(staged, snapshot);
  const language = recorded ?? 'en';
  // A page of the first release stays as it is until it is written for another reason.
  const changed = new Set(staged.changes.map(({ path }) => path));
  const mayChange = ({ path, state, isFormat1 }: StoredPage) =>
    changed.has(path) || state.isSubject === true || !isFormat1;
  const lists = await deriveLists(
    withWiki(snapshot, staged.wiki, []),
    mayChange,
    language,
    options,
  );
  staged = await stagePages(staged, lists.pages, options);
  const mended = (page: Page) => {
    let resolve: ReturnType<typeof resolverOf> | undefined;
    const exists = (target: string) =>
      (resolve ??= resolverOf(staged, snapshot))(target, page.path) !== undefined;
    return withoutDeadEntries(page, exists);
  };
  const listings = await collectInSlices(overviews(staged.wiki), clock);
  staged = await stagePages(staged, listings.map(mended), options);
  staged = await stagePages(staged, updatedLog(staged, snapshot, language, options), options);

  const index = mended(await indexPage(staged.wiki, language, lists.indexTasks));
  index.state.language = recorded;
  index.state.linkTargets = linkTargets;
  index.state.settings = options.remember ?? index.state.settings ?? {};
  staged = await stagePages(staged, [index], options);
  return { ...staged, listsCache: lists.cacheFor?.(staged.wiki) };
}

/** Devices may differ in their setting, so it counts only in a build that changes something. */
function indexLanguage({ wiki, changes }: Staged, { settings }: Snapshot): Language | undefined {
  const pages = wiki.pagesThat('coversNotes').map(({ state }) => state);
  return listingLanguage(wiki.index?.state, changes.length > 0 ? settings.language : '', pages);
}

/** The first release's listings get their new shape only once something else changes. */
function isUntouchedFirstRelease(staged: Staged, linkTargets: string, options: WholeWikiOptions) {
  const { index } = staged.wiki;
  // Only a grouping or kinds other than the default need the index rewritten.
  const { grouping, read = [] } = options.remember ?? {};
  const hasChoice = grouping === 'subjects' || read.length > 0;
  return (
    index?.state.linkTargets === linkTargets &&
    !index.state.settings &&
    staged.changes.length === 0 &&
    !hasChoice &&
    !options.logEntry?.(staged, { pages: [], language: 'en' }) &&
    !isIndexBehind(staged.wiki)
  );
}

/** The log with this build's entry, if there is one. Its older links follow what has moved. */
function updatedLog(
  staged: Staged,
  snapshot: Snapshot,
  language: Language,
  { logEntry }: WholeWikiOptions,
): Page[] {
  const { wiki, changes } = staged;
  const isOptedOut = (path: string) => snapshot.vault.optedOut.has(snapshot.pathNow(path));
  const entry = logEntry?.(staged, {
    pages: pageLines(changes, wiki, isOptedOut, language),
    language,
  });
  const [stored] = wiki.ofKind('log');
  if (!entry && !stored) return [];
  const log = openListing(wiki, stored, {
    kind: 'log',
    room: '',
    title: FIXED_NAMES.log,
  });
  const moves = [
    ...changes.map(({ from, path }) => [from ?? path, path] as const),
    ...[...wiki.pages.values()].map(({ path, state }) => [state.assignedPath, path] as const),
  ];
  relink(log, snapshot, new Map(moves.filter(([from, to]) => from !== to)));
  const resolve = resolverOf(staged, snapshot);
  if (entry) addEntry(log, entry);
  // A note that has gone outside the run's scope is still on its pages, and stays in the log as long.
  const recorded = createResolver(
    wiki.pagesThat('coversNotes').flatMap(({ state }) => state.notes.map(({ path }) => path)),
  );
  const exists = (target: string) => resolve(target, log.path) ?? recorded(target, log.path);
  return [withoutDeadLinks(log, ({ target }) => exists(target) !== undefined)];
}

/** Resolves links to the user's files and to our pages as they are staged. */
function resolverOf({ wiki }: Staged, { vault }: Snapshot) {
  const ours = new Set(vault.pages.map(({ path }) => path));
  return createResolver([...[...vault.paths].filter((path) => !ours.has(path)), ...wiki.filePaths]);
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

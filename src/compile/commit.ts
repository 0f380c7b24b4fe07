import { Postponed } from '../llm/model';
import type { Note } from '../sources/note';
import { append, countsOf, settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { Committer } from '../wiki/commit/commit';
import type { History } from '../wiki/commit/journal';
import { type Staged, stagePages } from '../wiki/commit/stage';
import type { Page } from '../wiki/page/page';
import { asPostponed } from './assign';
import { type ListsCache, saveListsCache } from './lists/lists';
import type { Build, Commit } from './open-build';
import { finishOutline, type SavedOutline } from './plan/saved-outline';
import { forgetPlan } from './plan/saved-plan';
import type { Room } from './read/rooms';
import { type Snapshot, withWiki } from './read/snapshot';
import { type BuiltRooms, roomResult, type RoomResult } from './report/report';
import { followChanges } from './review/waiting';
import { mergedPages } from './update/merged-pages';
import { stageWholeWiki, type WholeWikiOptions } from './whole-wiki';
import type { Compiled, PageGroup } from './write/write-work';

/** Commits each group's pages as soon as they are written, and with them the merged pages. */
export async function commitPages(
  groups: PageGroup[],
  rooms: Room[],
  snapshot: Snapshot,
  build: Build,
  commit: Commit,
): Promise<(RoomResult | Postponed)[]> {
  const { host, run, progress } = build;
  const groupCounts = countsOf(groups.flatMap((group) => group.rooms));
  const byRoom = new Map<string, Compiled[]>();
  const unfinished = new Set<string>();

  const outcomes = groups.map(async (group) => {
    const compiled = await group.done;
    let { postponed } = compiled;
    if (postponed && (run.signal?.aborted || postponed.reason === 'kept-out')) return [postponed];
    for (const room of group.rooms) append(byRoom, room, compiled);
    // A room's merged page holds what is left once all pages with its notes are written.
    const through = rooms.filter(
      ({ name }) =>
        group.rooms.includes(name) && byRoom.get(name)?.length === groupCounts.get(name),
    );
    let copied: Note[] = [];
    await commit(async (start) => {
      const staged = await stageGroup(start, compiled.pages, through, snapshot, build);
      copied = staged.copied;
      return staged.staged;
    }).catch((error: unknown) => (postponed = asPostponed(error)));
    if (postponed) for (const room of group.rooms) unfinished.add(room);

    const done = through.filter(({ name }) => !unfinished.has(name));
    const results = await mapInSlices(done, host.clock, ({ name }) => {
      progress.finish(name);
      const writing = byRoom.get(name)?.flatMap((each) => each.writing) ?? [];
      return roomResult(name, writing, copied, host.clock);
    });
    return postponed ? [...results, postponed] : results;
  });
  return (await settleAll(outcomes)).flat();
}

/** Stages written pages, and the merged pages of `rooms`. Rejects if a note was kept out meanwhile. */
async function stageGroup(
  start: Staged,
  pages: Page[],
  rooms: Room[],
  snapshot: Snapshot,
  { host: { clock }, run: { settings }, gate }: Build,
): Promise<{ staged: Staged; copied: Note[] }> {
  const written = await stagePages(start, pages, { clock, settings });
  const now = withWiki(snapshot, written.wiki, rooms);
  const merged = await mapInSlices(now.rooms, clock, (room) => mergedPages(room, now, clock));
  const copied = merged.flatMap(({ notes }) => notes);
  const paths = [...pages.flatMap(({ state }) => state.notes), ...copied].map(({ path }) => path);
  await gate.pass(paths.filter((path) => snapshot.files.has(path) && snapshot.maySend(path)));
  const copies = merged.flatMap((each) => each.pages);
  return { staged: await stagePages(written, copies, { clock, settings }), copied };
}

/** Sorts the rooms' outcomes, and drops the saved plan and outline as far as they are carried out. */
export async function finishRooms(
  outcomes: (RoomResult | Postponed)[],
  outline: SavedOutline['placements'],
  { host: { store }, session }: Build,
): Promise<BuiltRooms> {
  const postponed = outcomes.flatMap((each) => (each instanceof Postponed ? each.reason : []));
  if (session && postponed.length === 0) await forgetPlan(store);
  const results = outcomes.filter((each) => 'room' in each);
  const written = new Set(results.flatMap(({ room, failure }) => (failure ? [] : room)));
  await finishOutline(
    store,
    outline.filter(({ room }) => written.has(room)),
  );
  return { results, postponed };
}

/** Commits links, lists and listings. The changes that wait for review follow them. */
export async function commitWholeWiki(
  { snapshot, committer, history }: { snapshot: Snapshot; committer: Committer; history: History },
  options: WholeWikiOptions,
): Promise<void> {
  let cache: ListsCache | undefined;
  const made = await committer.commit(async (start) => {
    const staged = await stageWholeWiki(start, snapshot, options);
    cache = staged.listsCache;
    return staged;
  }, history);
  if (cache) await saveListsCache(options.store, cache);
  await followChanges(options.store, made);
}

import { asPostponed, Postponed } from '../llm/model';
import type { Note } from '../sources/note';
import { append, countsOf, settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { Committer } from '../wiki/commit/commit';
import type { History } from '../wiki/commit/journal';
import { stagePages } from '../wiki/commit/stage';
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
  { host: { clock }, run, gate, progress }: Build,
  commit: Commit,
): Promise<(RoomResult | Postponed)[]> {
  const staging = { clock, settings: run.settings };
  const isSendable = (path: string) => snapshot.files.has(path) && snapshot.maySend(path);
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
      const written = await stagePages(start, compiled.pages, staging);
      const now = withWiki(snapshot, written.wiki, through);
      const merged = await mapInSlices(now.rooms, clock, (room) => mergedPages(room, now, clock));
      copied = merged.flatMap(({ notes }) => notes);
      const used = [...compiled.pages.flatMap(({ state }) => state.notes), ...copied];
      await gate.pass(used.map(({ path }) => path).filter(isSendable));
      const copies = merged.flatMap(({ pages }) => pages);
      return stagePages(written, copies, staging);
    }).catch((error: unknown) => (postponed = asPostponed(error)));
    if (postponed) for (const room of group.rooms) unfinished.add(room);

    const done = through.filter(({ name }) => !unfinished.has(name));
    const results = await mapInSlices(done, clock, ({ name }) => {
      progress.finish(name);
      const writing = byRoom.get(name)?.flatMap((each) => each.writing) ?? [];
      return roomResult(name, writing, copied, clock);
    });
    return postponed ? [...results, postponed] : results;
  });
  return (await settleAll(outcomes)).flat();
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

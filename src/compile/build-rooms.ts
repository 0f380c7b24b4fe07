import { Postponed } from '../llm/model';
import type { Message } from '../messages/message';
import type { Note } from '../sources/note';
import { append, countsOf, settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import type { Stage } from '../wiki/commit/commit';
import { stagePages } from '../wiki/commit/stage';
import { asPostponed, compile, type Compiled, roomGroups } from './compile';
import { mergedPages } from './merged-pages';
import type { Build } from './open-build';
import { finishOutline, outlineFor } from './plan/saved-outline';
import { forgetPlan, type SavedPlacement } from './plan/saved-plan';
import { type RoomResult, roomResult } from './report/report';
import { changedNotes } from './report/status';
import { type Room, type Snapshot, withWiki } from './snapshot';

export interface BuiltRooms {
  /** A room has none if any of its work was put off. */
  results: RoomResult[];
  postponed: Postponed['reason'][];
  notices?: Message[];
}

/** Builds rooms side by side. */
export async function buildRooms(
  rooms: Room[],
  snapshot: Snapshot,
  build: Build,
  commit: (stage: Stage) => Promise<unknown>,
): Promise<BuiltRooms> {
  await build.progress.start(rooms, (room) => changedNotes(room, snapshot, build.run));
  const groups = roomGroups(rooms, snapshot.settings);
  const { host, run, session } = build;
  const outline = (session && (await outlineFor(host.store, snapshot, run))?.placements) ?? [];
  const outcomes = (
    await settleAll(groups.map((group) => buildGroup(group, snapshot, outline, build, commit)))
  ).flat();
  const postponed = outcomes.flatMap((each) => (each instanceof Postponed ? each.reason : []));
  if (session && postponed.length === 0) await forgetPlan(host.store);
  const results = outcomes.filter((each) => 'room' in each);
  const written = new Set(results.flatMap(({ room, failure }) => (failure ? [] : room)));
  await finishOutline(
    host.store,
    outline.filter(({ room }) => written.has(room)),
  );
  return { results, postponed };
}

/** Compiles one group of rooms, and commits each job's pages as soon as they are written. */
async function buildGroup(
  rooms: Room[],
  snapshot: Snapshot,
  outline: SavedPlacement[],
  { host: { clock, store }, run, session: model, doubleCheck, gate, progress }: Build,
  commit: (stage: Stage) => Promise<unknown>,
): Promise<(RoomResult | Postponed)[]> {
  if (run.signal?.aborted) return [new Postponed('cancelled')];
  const onShareDone = (room: string, share: number) => progress.advance(room, share);
  const jobs = await compile(rooms, snapshot, {
    clock,
    store,
    model,
    check: doubleCheck?.checkClaims,
    rebuild: run.rebuild,
    outline,
    onShareDone,
  });
  const jobCounts = countsOf(jobs.flatMap((job) => job.rooms));
  const byRoom = new Map<string, Compiled[]>();

  const outcomes = jobs.map(async (job) => {
    const compiled = await job.done;
    const { postponed } = compiled;
    if (postponed && (run.signal?.aborted || postponed.reason === 'kept-out')) return [postponed];
    for (const room of job.rooms) append(byRoom, room, compiled);
    // A room's merged page holds what is left once all pages with its notes are written.
    const through = rooms.filter(
      ({ name }) => job.rooms.includes(name) && byRoom.get(name)?.length === jobCounts.get(name),
    );
    let copied: Note[] = [];
    await commit(async (start) => {
      const staging = { clock, settings: run.settings };
      const staged = await stagePages(start, compiled.pages, staging);
      const now = withWiki(snapshot, staged.wiki, through);
      const merged = await mapInSlices(now.rooms, clock, (room) => mergedPages(room, now, clock));
      copied = merged.flatMap(({ notes }) => notes);
      const paths = [...compiled.pages.flatMap(({ state }) => state.notes), ...copied]
        .map(({ path }) => path)
        .filter((path) => snapshot.files.has(path) && snapshot.maySend(path));
      await gate.pass(paths);
      return stagePages(
        staged,
        merged.flatMap(({ pages }) => pages),
        staging,
      );
    }).catch((error: unknown) => (compiled.postponed = asPostponed(error)));
    const done = through.filter(
      ({ name }) => !byRoom.get(name)?.some(({ postponed }) => postponed),
    );
    const results = await mapInSlices(done, clock, ({ name }) => {
      progress.finish(name);
      return roomResult(
        name,
        byRoom.get(name)?.flatMap(({ writing }) => writing) ?? [],
        copied,
        clock,
      );
    });
    return [...results, ...(compiled.postponed ? [compiled.postponed] : [])];
  });
  return (await settleAll(outcomes)).flat();
}

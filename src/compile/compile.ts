import type { Clock, Store } from '../host';
import { type Model, Postponed } from '../llm/model';
import type { Settings } from '../settings';
import { aliasesAmong } from '../sources/names';
import { groupBy, ranked, settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import type { Page } from '../wiki/page/page';
import { spansRooms } from '../wiki/page/state';
import { assignPassages } from './assign';
import { isGroupedOtherwise } from './diff/diff';
import type { SavedPlacement } from './plan/saved-plan';
import type { Writing } from './report/report';
import { type Room, type Snapshot, writtenPagesOf } from './snapshot';
import { findWork, newSources, type PageWork, type Work } from './update/work';
import type { ClaimCheck } from './verify/checks';
import { finishPage, writePages } from './write/write-pages';

/** Pages that are committed together, as soon as they are written. */
export interface Job {
  /** The rooms whose passages are on those pages. */
  rooms: string[];
  done: Promise<Compiled>;
}

/** Written pages as they should now be. Nothing has been staged yet. */
export interface Compiled {
  pages: Page[];
  writing: Writing[];
  /** Set if a request was put off. The pages then follow only what code can do. */
  postponed?: Postponed;
}

export interface CompileOptions {
  clock: Clock;
  /** Without one, pages only follow what code can do, and are marked stale for the rest. */
  model?: Model;
  /** Runs on each reply, after the checks by code. */
  check?: ClaimCheck;
  rebuild?: boolean;
  /** Where a plan that spans rooms is kept until its pages are written. */
  store: Store;
  /** The placements of an outline that was planned beforehand. */
  outline?: SavedPlacement[];
  /** Told each share of a room's writing that is done. */
  onShareDone?: (room: string, share: number) => void;
}

/** The sets of rooms that are compiled apart: each alone, unless pages span them. */
export function roomGroups(rooms: Room[], { grouping }: Settings): Room[][] {
  const isOneGroup = grouping === 'subjects' || rooms.some((room) => room.shared.length > 0);
  return isOneGroup && rooms.length > 0 ? [rooms] : rooms.map((room) => [room]);
}

/** Diff, plan, write and verify for one group of rooms. It resolves once the writing has begun. */
export async function compile(
  rooms: Room[],
  snapshot: Snapshot,
  options: CompileOptions,
): Promise<Job[]> {
  const { model, clock } = options;
  const names = rooms.map((room) => room.name);
  const startingOver = pagesStartingOver(model ? rooms : [], snapshot, options.rebuild);
  const work = await findWork(rooms, snapshot, startingOver, clock, model && options.rebuild);
  const finish = async (pages: PageWork[], rest: Partial<Compiled> = {}): Promise<Compiled> => ({
    writing: [],
    ...rest,
    pages: await mapInSlices(pages, clock, (page) => finishPage(page, snapshot, model?.name)),
  });
  if (!model || !needsModel(work)) return [{ rooms: names, done: finish(work.pages) }];

  // Nothing of what is half answered is kept, so that it asks the same again next time.
  const withoutModel = async (rest: Partial<Compiled>) =>
    finish(
      startingOver.size > 0
        ? (await findWork(rooms, snapshot, new Set(), clock)).pages
        : work.pages,
      rest,
    );
  await model.prepare();
  const planned = await assignPassages(work, rooms, snapshot, startingOver, {
    ...options,
    model,
  }).catch(asPostponed);
  if (planned instanceof Postponed)
    return [{ rooms: names, done: withoutModel({ postponed: planned }) }];

  const byRoom = groupBy(planned, (family) => writingRoom(family, names));
  const write = async (room: string) => {
    const onShareDone = (share: number) => options.onShareDone?.(room, share);
    const aliasesOf = (title: string) => aliasesAmong(snapshot.vault.notes, title);
    const pages = byRoom.get(room)?.flat() ?? [];
    return {
      room,
      ...(await writePages(pages, {
        model,
        clock,
        settings: snapshot.settings,
        aliasesOf,
        check: options.check,
        onShareDone,
      })),
    };
  };
  if (startingOver.size > 0) {
    // Starting over is all or nothing, so that it cannot leave the wiki worse than it was.
    const done = settleAll(names.map(write)).then(
      (writing) =>
        writing.some(({ failure }) => failure)
          ? withoutModel({ writing })
          : finish(
              writing.flatMap(({ pages }) => pages),
              { writing },
            ),
      (error: unknown) => withoutModel({ postponed: asPostponed(error) }),
    );
    return [{ rooms: names, done }];
  }
  const before = new Map(work.pages.map((each) => [each.page.id, each]));
  return names.map((room) => {
    const pages = byRoom.get(room)?.flat() ?? [];
    const feeding = new Set(pages.flatMap(roomsOn));
    return {
      rooms: names.filter((name) => name === room || feeding.has(name)),
      done: write(room).then(
        (written) => finish(written.pages, { writing: [written] }),
        (error: unknown) =>
          finish(
            pages.flatMap(({ page }) => before.get(page.id) ?? []),
            { postponed: asPostponed(error) },
          ),
      ),
    };
  });
}

/** The rooms' pages whose passages are planned anew. */
export function pagesStartingOver(rooms: Room[], snapshot: Snapshot, rebuild = false) {
  const stored = writtenPagesOf(rooms, snapshot);
  return new Set(stored.filter((page) => rebuild || isGroupedOtherwise(page, snapshot)));
}

function needsModel({ pages, unplaced }: Work): boolean {
  return unplaced.length > 0 || pages.some((page) => page.due.size + newSources(page).length > 0);
}

/** A page that spans rooms is written with the room that gives it most, so two rooms' own never meet. */
function writingRoom(family: PageWork[], names: string[]): string {
  const own = family.flatMap(({ page }) => (spansRooms(page.state) ? [] : page.state.room));
  const incoming = family.flatMap((work) => [...newSources(work), ...work.elsewhere]);
  const feeding = ranked(incoming.map(({ note }) => note.room)).map(([room]) => room);
  const rooms = [...own, ...feeding, ...family.flatMap(roomsOn)];
  return rooms.find((room) => names.includes(room)) ?? names[0] ?? '';
}

function roomsOn(work: PageWork): string[] {
  const notes = [...work.notes.values(), ...newSources(work).map(({ note }) => note)];
  return notes.map((note) => note.room);
}

/** For `catch`: returns a postponement, and throws anything else again. */
export function asPostponed(error: unknown): Postponed {
  if (error instanceof Postponed) return error;
  throw error;
}

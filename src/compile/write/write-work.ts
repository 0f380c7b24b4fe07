import { asPostponed, type Failure, type Postponed } from '../../llm/model';
import { aliasesAmong } from '../../sources/names';
import type { Note } from '../../sources/note';
import { groupBy, ranked, settleAll } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import type { Page } from '../../wiki/page/page';
import { spansRooms } from '../../wiki/page/state';
import type { Plan } from '../assign';
import type { Snapshot } from '../read/snapshot';
import { finishPage } from '../update/finish-page';
import { findWork, newSources, type PageWork, type Work, type WorkOptions } from '../update/work';
import type { ClaimCheck, Dropped } from '../verify/checks';
import { writePages } from './write-pages';

/** Pages that are committed together, as soon as they are written. */
export interface PageGroup {
  /** The rooms whose passages are on those pages. */
  rooms: string[];
  done: Promise<Compiled>;
}

/** What the model's writing with one room came to. */
export interface Writing {
  room: string;
  failure?: Failure;
  dropped: Dropped[];
  /** The notes that were sent. */
  notes: Note[];
}

/** Written pages as they should now be. Nothing has been staged yet. */
export interface Compiled {
  pages: Page[];
  writing: Writing[];
  /** Set if a request was put off. The pages then follow only what code can do. */
  postponed?: Postponed;
}

interface WritingOptions extends WorkOptions {
  /** Runs on each reply, after the checks by code. */
  check?: ClaimCheck;
  /** Told each share of a room's writing that is done. */
  onShareDone?: (room: string, share: number) => void;
}

/** Starts the writing, room by room. Each reply is verified and laid out as it comes. */
export function writeWork(
  work: Work,
  { families, postponed }: Plan,
  snapshot: Snapshot,
  { model, clock, check, onShareDone }: WritingOptions,
): PageGroup[] {
  const names = work.rooms.map((room) => room.name);
  const finish = async (pages: PageWork[], rest: Partial<Compiled>): Promise<Compiled> => ({
    writing: [],
    ...rest,
    pages: await mapInSlices(pages, clock, (page) => finishPage(page, snapshot, model?.name)),
  });
  // Nothing of what is half answered is kept, so that it asks the same again next time.
  const withoutModel = async (rest: Partial<Compiled>) => {
    const { pages } =
      work.startingOver.size > 0 ? await findWork(work.rooms, snapshot, { clock }) : work;
    return finish(pages, rest);
  };
  if (!model || !families) return [{ rooms: names, done: withoutModel({ postponed }) }];

  const byRoom = groupBy(families, (family) => writingRoom(family, names));
  const pagesOf = (room: string) => byRoom.get(room)?.flat() ?? [];
  const aliasesOf = (title: string) => aliasesAmong(snapshot.vault.notes, title);
  const options = { model, clock, check, aliasesOf, settings: snapshot.settings };
  const write = async (room: string) => {
    const advance = (share: number) => onShareDone?.(room, share);
    return { room, ...(await writePages(pagesOf(room), { ...options, onShareDone: advance })) };
  };
  if (work.startingOver.size > 0) {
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
    const pages = pagesOf(room);
    const feeding = new Set(pages.flatMap(roomsOn));
    const unwritten = pages.flatMap(({ page }) => before.get(page.id) ?? []);
    return {
      rooms: names.filter((name) => name === room || feeding.has(name)),
      done: write(room).then(
        (written) => finish(written.pages, { writing: [written] }),
        (error: unknown) => finish(unwritten, { postponed: asPostponed(error) }),
      ),
    };
  });
}

/** A page that spans rooms is written with the room that gives it most, so that no request mixes two rooms' own pages. */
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

import type { Clock } from '../host';
import { type Failure, type Model, Postponed } from '../llm/model';
import type { Note } from '../sources/note';
import { mapInSlices } from '../util/scheduler';
import { formerTitles } from '../wiki/compose/deleted-pages';
import { contentOf, type Page, type StoredPage } from '../wiki/page/page';
import { diffPages } from './diff/diff';
import { plan } from './plan/plan';
import { titleKey } from './plan/topics';
import type { Room, Snapshot } from './snapshot';
import { updatePage } from './update/update-page';
import { findWork, type PageWork, type RoomWork, workOn } from './update/work';
import type { Dropped } from './verify/checks';
import { finishPage, writePages } from './write/write-pages';

/** A room's written pages as they should now be. Nothing has been staged yet. */
export interface CompiledRoom {
  pages: Page[];
  failure?: Failure;
  dropped: Dropped[];
  /** The notes that were written from. */
  notes: Note[];
}

export interface CompileOptions {
  clock: Clock;
  /** Without one, pages only follow what code can do, and are marked stale for the rest. */
  model?: Model;
  rebuild?: boolean;
  /** Told each share of the room's writing that is done. */
  onShareDone?: (share: number) => void;
}

/** Diff, plan, write and verify for one room. It rejects if a request is postponed. */
export async function compileRoom(
  room: Room,
  snapshot: Snapshot,
  options: CompileOptions,
): Promise<CompiledRoom> {
  const { model, clock } = options;
  const rebuild = options.rebuild === true && model !== undefined;
  const work = await findWork(room, snapshot, { clock, rebuild });
  const finish = (pages: PageWork[]) =>
    mapInSlices(pages, clock, (page) => finishPage(page, snapshot, model?.name));
  if (!model || !needsModel(work))
    return { pages: await finish(work.pages), dropped: [], notes: [] };

  await model.prepare();
  const planned = await placeNotes(work, room, snapshot, { model, clock, rebuild });
  const { pages, ...result } = await writePages(planned, {
    ...options,
    model,
    settings: snapshot.settings,
  });
  // A rebuild is all or nothing, so that it cannot leave the room worse than it was.
  if (rebuild && result.failure && room.topics.length > 0) {
    return {
      ...result,
      ...(await compileRoom(room, snapshot, { clock })),
      dropped: result.dropped,
    };
  }
  return { ...result, pages: await finish(pages) };
}

function needsModel({ pages, unplaced }: RoomWork): boolean {
  return unplaced.length > 0 || pages.some((page) => page.due.size + page.added.length > 0);
}

/** Plans the unplaced notes, and adds them to the work of their topics' pages. */
async function placeNotes(
  work: RoomWork,
  room: Room,
  snapshot: Snapshot,
  { model, clock, rebuild }: { model: Model; clock: Clock; rebuild: boolean },
): Promise<PageWork[]> {
  if (work.unplaced.length === 0) return work.pages;
  const pages = new Map(work.pages.map((each) => [each.page.id, each]));
  const isEmptied = ({ id }: StoredPage) => {
    const page = pages.get(id)?.page;
    return rebuild && page !== undefined && contentOf(page).length === 0;
  };
  const deleted = rebuild ? [] : snapshot.deleted.filter((page) => page.room === room.name);
  const topics = await plan(await mapInSlices(work.unplaced, clock, (file) => file.parse()), {
    room,
    model,
    clock,
    settings: snapshot.settings,
    pages: room.topics.filter((page) => !isEmptied(page)),
    deleted: formerTitles(deleted),
  });

  // A topic that comes up again gets its old page, so that the page's name stays.
  const byTitle = new Map(room.topics.map((page) => [titleKey(page.state.title), page]));
  const open = async (stored: StoredPage | undefined, title: string) => {
    const [diff] = await diffPages(stored ? [stored] : [], room.name, snapshot, clock);
    if (diff) return workOn(updatePage(diff, snapshot), diff.notes);
    return workOn(snapshot.wiki.create({ kind: 'topic', room: room.name, title }));
  };
  for (const { pageId = '', title, items } of topics) {
    const stored = snapshot.wiki.pages.get(pageId) ?? byTitle.get(titleKey(title));
    const opened = pages.get(stored?.id ?? '') ?? (await open(stored, title));
    const own = pages.get(opened.page.id) ?? opened;
    pages.set(own.page.id, {
      ...own,
      added: own.added.concat(items.flatMap((item) => item.sources)),
    });
  }
  return [...pages.values()];
}

/** For `catch`: returns a postponement, and throws anything else again. */
export function asPostponed(error: unknown): Postponed {
  if (error instanceof Postponed) return error;
  throw error;
}

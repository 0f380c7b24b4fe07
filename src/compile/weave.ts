import type { Failure, Model } from '../llm/model';
import type { Note } from '../sources/note';
import { mapInSlices } from '../util/scheduler';
import { formerTitles } from '../wiki/compose/deleted-pages';
import { contentOf, type Page } from '../wiki/page/page';
import { compare, PageWork, type RoomWork } from './diff/compare';
import { relink } from './diff/relink';
import { plan } from './plan/plan';
import { titleKey } from './plan/topics';
import type { Room, Snapshot } from './snapshot';
import type { Dropped } from './verify/verify';
import { applyRevision, finishPage, type Revision, revisionsOf, wholePage } from './write/revise';
import { writeAssignments } from './write/write';

/** A room's topic pages as they should now be. Nothing has been written yet. */
export interface Woven {
  pages: Page[];
  failure?: Failure;
  dropped: Dropped[];
  /** The notes that were written from. */
  notes: Note[];
}

export interface Weaving {
  snapshot: Snapshot;
  /** Without one, pages only follow what code can do, and are marked stale for the rest. */
  model?: Model;
  rebuild?: boolean;
  /** Told each share of the room's writing that is done. */
  onShareDone?: (share: number) => void;
}

/** Compare, plan, write and verify for one room. It rejects if a request is postponed. */
export async function weave(room: Room, weaving: Weaving): Promise<Woven> {
  const { snapshot, model } = weaving;
  const { settings, clock } = snapshot;
  const rebuild = weaving.rebuild && model !== undefined;
  const work = await compare(room, snapshot, rebuild);
  const written = new Set<PageWork>();
  const woven: Woven = { pages: [], dropped: [], notes: [] };

  if (model && needsModel(work)) {
    await model.prepare();
    await place(work, room, snapshot, model, rebuild);
    const options = { model, settings, clock, onShareDone: weaving.onShareDone };
    const attempt = async (revisions: Revision[]) => {
      const { results, failure, dropped } = await writeAssignments(revisions, options);
      woven.failure ??= failure;
      woven.dropped = woven.dropped.concat(dropped);
      const failed = new Set<PageWork>();
      for (const revision of revisions) {
        const result = results.get(revision);
        if (result && (await applyRevision(revision, result, snapshot))) written.add(revision.work);
        else if (revision.replaces.length === 1) failed.add(revision.work);
      }
      return [...failed];
    };
    const revise = (page: PageWork) => revisionsOf(page, settings.rewritePageAt);
    const revisions = (await mapInSlices(work.pages, clock, revise)).flat();
    const failed = await attempt(revisions);
    await attempt(failed.flatMap((page) => wholePage(page) ?? []));

    const { failure, dropped } = woven;
    // A rebuild is all or nothing, so that it cannot leave the room worse than it was.
    if (rebuild && failure && snapshot.pagesOf(room, 'topic').length > 0) {
      return { ...(await weave(room, { snapshot })), failure, dropped };
    }
    const notes = new Set(revisions.flatMap(({ sources }) => sources.map(({ note }) => note)));
    woven.notes = [...notes];
  }

  for (const page of work.pages) {
    await clock.yieldToUi();
    finishPage(page, written.has(page) ? model?.name : undefined);
    if (written.has(page)) await relink(page.page, snapshot);
    woven.pages.push(page.page);
  }
  return woven;
}

function needsModel({ pages, unplaced }: RoomWork): boolean {
  return unplaced.length > 0 || pages.some((page) => page.due.size + page.added.length > 0);
}

/** Plans the unplaced notes, and adds them to the work of their topics' pages. */
async function place(
  work: RoomWork,
  room: Room,
  snapshot: Snapshot,
  model: Model,
  rebuild?: boolean,
): Promise<void> {
  if (work.unplaced.length === 0) return;
  const opened = new Map(work.pages.map((page) => [page.page.id, page]));
  const stored = snapshot.pagesOf(room, 'topic');
  const isEmpty = (id: string) => {
    const page = opened.get(id)?.page;
    return page !== undefined && contentOf(page).length === 0;
  };
  const notes = await mapInSlices(work.unplaced, snapshot.clock, (file) => file.parse());
  const topics = await plan(notes, {
    room,
    snapshot,
    model,
    pages: rebuild ? stored.filter((page) => !isEmpty(page.id)) : stored,
    deleted: formerTitles(
      rebuild ? [] : snapshot.deleted.filter((page) => page.room === room.name),
    ),
  });

  // A topic that comes up again gets its old page, so that the page's name stays.
  const byTitle = new Map(stored.map((page) => [titleKey(page.state.title), page]));
  for (const { pageId = '', title, items } of topics) {
    const existing = snapshot.wiki.pages.get(pageId) ?? byTitle.get(titleKey(title));
    let page = existing && opened.get(existing.id);
    if (!page) {
      page = existing
        ? await PageWork.open(existing, room, snapshot)
        : new PageWork(snapshot.wiki.create({ kind: 'topic', room: room.name, title }));
      opened.set(page.page.id, page);
      work.pages.push(page);
    }
    page.added = page.added.concat(items.flatMap((item) => item.sources));
  }
}

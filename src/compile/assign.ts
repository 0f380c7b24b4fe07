import type { Clock, Store } from '../host';
import type { Model } from '../llm/model';
import { groupBy } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import type { StoredPage } from '../wiki/page/page';
import { diffPages } from './diff/diff';
import { place } from './plan/place';
import { destinationKey, destinationOf } from './plan/placement';
import { loadPlan, savePlan } from './plan/saved-plan';
import { type Room, type Snapshot, writtenPagesOf } from './snapshot';
import { withoutPassages, withPlacements } from './update/add';
import { splitIfTooLong } from './update/split';
import { updatePage } from './update/update-page';
import { type PageWork, type Work, workOn } from './update/work';

interface AssignOptions {
  model: Model;
  clock: Clock;
  store: Store;
  rebuild?: boolean;
}

/** The work of every page with the unplaced passages added: each page, with any that it splits into. */
export async function assignPassages(
  work: Work,
  rooms: Room[],
  snapshot: Snapshot,
  startingOver: Set<StoredPage>,
  { model, clock, store, rebuild }: AssignOptions,
): Promise<PageWork[][]> {
  const { settings, wiki } = snapshot;
  const stored =
    settings.grouping === 'subjects'
      ? wiki.pagesThat('isWritten')
      : writtenPagesOf(rooms, snapshot);
  const pages = new Map(work.pages.map((each) => [each.page.id, each]));
  const identityNow = (page: StoredPage) => pages.get(page.id)?.page.state ?? page.state;
  const isEmptied = (page: StoredPage) =>
    startingOver.has(page) && !pages.get(page.id)?.page.sections.some((section) => !section.role);

  const keepsPlan = settings.grouping === 'subjects' && startingOver.size === 0;
  const saved = keepsPlan
    ? await loadPlan(store, work.unplaced)
    : { placements: [], left: work.unplaced };
  const names = new Set(rooms.map((room) => room.name));
  const deleted = snapshot.deleted.filter(
    ({ room, isSubject }) => !rebuild && (names.has(room) || (isSubject && keepsPlan)),
  );
  const offered = stored.filter((page) => !isEmptied(page));
  const fresh = await place(saved.left, { rooms, snapshot, model, clock, pages: offered, deleted });
  const placements = [...saved.placements, ...fresh];
  if (keepsPlan && fresh.length > 0) await savePlan(store, placements);

  const open = async (page: StoredPage) => {
    const [diff] = pages.has(page.id) ? [] : await diffPages([page], snapshot, clock);
    return diff ? workOn(updatePage(diff, snapshot), diff.notes, snapshot) : pages.get(page.id);
  };
  const placed = new Set(
    placements.flatMap(({ sources }) => sources.map(({ passage }) => passage)),
  );
  const hashes = new Set([...placed].map((passage) => passage.hash));
  for (const page of offered) {
    const waiting = Object.values(page.state.smallSubjects ?? {}).flat();
    const own = waiting.some((hash) => hashes.has(hash)) && (await open(page));
    if (own) pages.set(page.id, withoutPassages(own, placed));
  }

  // A topic that comes up again gets its old page, so that the page's name stays.
  const byKey = new Map(
    stored.map((page) => [destinationKey(identityNow(page), snapshot.roomOf(page)), page]),
  );
  const byPage = groupBy(placements, (each) => destinationKey(destinationOf(each, settings)));
  await mapInSlices(byPage, clock, async ([key, own]) => {
    const [existing, first] = [byKey.get(key), own[0]];
    const page = existing
      ? await open(existing)
      : first && workOn(wiki.create(destinationOf(first, settings)), new Map(), snapshot);
    if (page) pages.set(page.page.id, await withPlacements(page, own, clock));
  });
  return mapInSlices(pages.values(), clock, (page) => splitIfTooLong(page, wiki, clock));
}

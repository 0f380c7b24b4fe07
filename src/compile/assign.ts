import type { Clock, Store } from '../host';
import { asPostponed, type Model, Postponed } from '../llm/model';
import { groupBy } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { asRedirect } from '../wiki/compose/redirect';
import { contentOf, type StoredPage } from '../wiki/page/page';
import { diffPages } from './diff/diff';
import { pageKeyHash } from './plan/former-pages';
import { placePinned } from './plan/pins';
import { place } from './plan/place';
import { destinationKey, destinationOf, type Placement } from './plan/placement';
import { loadPlan, placeAsSaved, type SavedPlacement } from './plan/saved-plan';
import { writtenPagesOf } from './read/rooms';
import type { Snapshot } from './read/snapshot';
import { withoutPassages, withPlacements } from './update/add';
import { withNewsElsewhere } from './update/news-elsewhere';
import { splitIfTooLong } from './update/split';
import { updatePage } from './update/update-page';
import { newSources, type PageWork, type Work, workOn, type WorkOptions } from './update/work';

export interface PlanOptions extends WorkOptions {
  /** For the plan of a build that was cut short. */
  store: Pick<Store, 'read'>;
  /** The placements of an outline that was planned beforehand. */
  outline?: SavedPlacement[];
}

export interface Plan {
  /** Each page's work, with any pages that it splits into. Unset if the model is to write nothing. */
  families?: PageWork[][];
  postponed?: Postponed;
  /** The placements, where they have to be kept until their pages are written. */
  toSave?: Placement[];
}

/** Finds a page for each new passage, and adds it to that page's work. */
export async function planWork(
  work: Work,
  snapshot: Snapshot,
  options: PlanOptions,
): Promise<Plan> {
  const { model, clock } = options;
  if (!model || !needsModel(work)) return {};
  await model.prepare();
  const reach = pagesInReach(work, snapshot);
  const placed = await placePassages(work, reach, snapshot, { ...options, model }).catch(
    asPostponed,
  );
  if (placed instanceof Postponed) return { postponed: placed };
  const families = await assignPassages(work, placed.placements, reach, snapshot, clock);
  return { families, toSave: placed.toSave };
}

function needsModel({ pages, unplaced }: Work): boolean {
  return unplaced.length > 0 || pages.some((page) => page.due.size + newSources(page).length > 0);
}

/** The written pages that the rooms' passages can reach, and those of them that keep any text. */
interface Reach {
  stored: StoredPage[];
  offered: StoredPage[];
}

export function pagesInReach({ rooms, pages, startingOver }: Work, snapshot: Snapshot): Reach {
  const stored =
    snapshot.settings.grouping === 'subjects'
      ? snapshot.wiki.pagesThat('isWritten')
      : writtenPagesOf(rooms, snapshot);
  const withText = new Set(pages.flatMap(({ page }) => contentOf(page).map(() => page.id)));
  const offered = stored.filter((page) => !startingOver.has(page) || withText.has(page.id));
  return { stored, offered };
}

/** A page for each unplaced passage: as planned before, as pinned, or else as the model plans now. */
export async function placePassages(
  { rooms, unplaced, startingOver }: Work,
  { offered }: Reach,
  snapshot: Snapshot,
  { model, clock, store, rebuild, outline = [] }: PlanOptions & { model: Model },
): Promise<{ placements: Placement[]; toSave?: Placement[] }> {
  const keepsPlan = snapshot.settings.grouping === 'subjects' && startingOver.size === 0;
  const saved = placeAsSaved(unplaced, [...outline, ...(keepsPlan ? await loadPlan(store) : [])]);
  const pinned = placePinned(saved.left, snapshot);
  const known = [...saved.placements, ...pinned.placements];
  const names = new Set(rooms.map((room) => room.name));
  const fresh = await place(pinned.left, {
    ...{ rooms, snapshot, model, clock },
    pages: offered,
    deleted: snapshot.deleted.filter(
      ({ room, isSubject }) => !rebuild && (names.has(room) || (isSubject && keepsPlan)),
    ),
    chosen: known.filter((each) => each.isKept),
  });
  const placements = [...known, ...fresh];
  return { placements, toSave: keepsPlan && fresh.length > 0 ? placements : undefined };
}

async function assignPassages(
  work: Work,
  placements: Placement[],
  { stored, offered }: Reach,
  snapshot: Snapshot,
  clock: Clock,
): Promise<PageWork[][]> {
  const { settings, wiki } = snapshot;
  const pages = new Map(work.pages.map((each) => [each.page.id, each]));
  const identityNow = (page: StoredPage) => pages.get(page.id)?.page.state ?? page.state;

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
  for (const each of await withNewsElsewhere([...pages.values()], offered, open, clock))
    pages.set(each.page.id, each);
  const all = withRedirects([...pages.values()]);
  return mapInSlices(all, clock, (page) => splitIfTooLong(page, wiki, clock));
}

/** A page that a rebuild empties leads to the one that the owner put in its place. */
function withRedirects(pages: PageWork[]): PageWork[] {
  const successors = pages.filter(({ page }) => page.state.replaces);
  return pages.map((work) => {
    const isEmptied = contentOf(work.page).length + work.added.length === 0;
    const name = isEmptied ? pageKeyHash(work.page.state) : '';
    const successor = successors.find(({ page }) => page.state.replaces?.includes(name));
    return successor ? { ...work, page: asRedirect(work.page, successor.page) } : work;
  });
}

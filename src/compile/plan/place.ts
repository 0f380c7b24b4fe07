import type { Clock } from '../../host';
import type { Model } from '../../llm/model';
import { type NoteSources, sourcesOf } from '../../sources/note';
import { groupBy, settleAll, sum } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { formerPages } from '../../wiki/compose/deleted-pages';
import type { StoredPage } from '../../wiki/page/page';
import type { ListedPage } from '../../wiki/page/state';
import { withoutState } from '../../wiki/page/state-line';
import { pathsOf } from '../../wiki/render/draft';
import type { Room } from '../read/rooms';
import type { Snapshot } from '../read/snapshot';
import { verifyTitle } from '../verify/headings';
import { redirectsAmong } from './former-pages';
import { joinSubjects } from './join';
import { findSubjects, KnownSubjects, type Offer, offerOf } from './offers';
import { destinationKey, destinationOf, otherNotesTitle, type Placement } from './placement';
import { planRoom } from './plan';

/** A subject gets a page once it has this many passages, from this many notes. */
const LEAST_PASSAGES = 3;
const LEAST_NOTES = 2;

export interface Placing {
  rooms: Room[];
  snapshot: Snapshot;
  model: Model;
  clock: Clock;
  /** The written pages that new passages may join. */
  pages: StoredPage[];
  /** The pages that the user deleted, whose notes go back to them. */
  deleted: ListedPage[];
  /** What the owner has placed, perhaps on pages that do not exist yet. */
  chosen: Placement[];
}

/** Decides the page of every unplaced passage: plan by room, join, and keep small subjects waiting. */
export async function place(unplaced: NoteSources[], placing: Placing): Promise<Placement[]> {
  const { rooms, snapshot, model, clock, deleted, chosen } = placing;
  const { settings } = snapshot;
  const { restored, left } = restoreDeleted(unplaced, deleted);
  if (left.length === 0) return restored;

  const pages = placing.pages.filter((page) => !page.state.isPeriod);
  const offers = await mapInSlices(pages, clock, (page) => {
    const offer = offerOf(page, snapshot);
    return offer ? [{ page, offer, room: snapshot.roomOf(page) }] : [];
  });
  const small = await mapInSlices(pages, clock, (page) => smallSubjectsOn(page, snapshot));
  const subjectsIn = (room?: string): Offer[] => [
    ...offers
      .flat()
      .filter((each) => each.room === room && each.offer.isSubject)
      .map(({ offer }) => offer),
    ...deleted
      .filter((page) => page.isSubject && page.room === (room ?? ''))
      .map(({ title }) => ({ title, isSubject: true, notes: [] })),
    ...[...small.flat(), ...chosen.filter((each) => each.isSubject)]
      .filter((each) => (room ?? each.note.room) === each.note.room)
      .map(({ title, sources }) => ({ title, isSubject: true, notes: pathsOf(sources) })),
  ];
  const notes = left.map(({ note }) => note);
  const shared =
    settings.grouping === 'subjects' && (await findSubjects(subjectsIn(), notes, snapshot, clock));

  const byRoom = groupBy(left, ({ note }) => note.room);
  const offersByRoom = groupBy(offers.flat(), (each) => each.room);
  const plans = await settleAll(
    rooms
      .filter((room) => byRoom.has(room.name))
      .map((room) => {
        const topics = (offersByRoom.get(room.name) ?? [])
          .filter(({ offer }) => !offer.isSubject && offer.title !== otherNotesTitle(room.name))
          .map(({ offer, page }) => ({ offer, text: withoutState(page.text) }));
        const subjects = shared || new KnownSubjects(subjectsIn(room.name));
        return planRoom(byRoom.get(room.name) ?? [], {
          room,
          settings,
          clock,
          model,
          topics,
          subjects,
        });
      }),
  );
  const planned = plans.flatMap((plan) => plan.placements);
  const needsJoin = shared && sum(plans, (plan) => plan.independentRequests) > 1;
  const joined = needsJoin ? await joinSubjects(planned, shared, model) : planned;

  const existing = new Set([
    ...pages.map((page) => destinationKey(page.state, snapshot.roomOf(page))),
    ...[...restored, ...chosen].map((each) => destinationKey(destinationOf(each, settings))),
  ]);
  const keyOf = (each: Placement) => destinationKey(destinationOf(each, settings));
  const waiting = groupBy(small.flat(), keyOf);
  const redirectFor = redirectsAmong(
    [
      ...placing.pages.map(({ state }) => state),
      ...chosen.map((each) => ({ ...destinationOf(each, settings), replaces: each.replaces })),
    ],
    settings,
  );
  const redirected = (each: Placement): Placement => {
    const successor = redirectFor({ ...each, room: each.note.room });
    return successor
      ? { ...each, title: successor.title, isSubject: successor.isSubject, deservesPage: true }
      : each;
  };
  const settled = await mapInSlices(groupBy(joined.map(redirected), keyOf), clock, ([key, own]) =>
    existing.has(key) ? own : forNewPage(own, waiting.get(key) ?? []),
  );
  // Passages sent to the room's other-notes page are redirected too, if the owner merged that page.
  return [...restored, ...settled.flat().map(redirected)];
}

/** The placements for a page that does not exist yet, if they and those `waiting` are enough for it. */
function forNewPage(placements: Placement[], waiting: Placement[]): Placement[] {
  const all = [...waiting, ...placements];
  const sources = all.flatMap((each) => each.sources);
  const isEnough =
    all.some((each) => each.deservesPage) ||
    (sources.length >= LEAST_PASSAGES && pathsOf(sources).length >= LEAST_NOTES);
  const { title: planned = '', isSubject, deservesPage } = placements[0] ?? {};
  // A room's topics have had their titles verified.
  const title = deservesPage && !isSubject ? planned : planned && verifyTitle(planned, sources);
  if (title && isEnough) return all.map((each) => ({ ...each, title }));
  return placements.map((each) => ({
    ...each,
    title: otherNotesTitle(each.note.room),
    section: '',
    isSubject: false,
    smallSubject: (each.isSubject && title) || undefined,
  }));
}

/** The passages that wait on this page for their subjects to get pages. */
function smallSubjectsOn({ state }: StoredPage, snapshot: Snapshot): Placement[] {
  if (!state.smallSubjects) return [];
  const titles = new Map(
    Object.entries(state.smallSubjects).flatMap(([title, hashes]) =>
      hashes.map((hash) => [hash, title]),
    ),
  );
  return state.notes.flatMap((record) => {
    const note = snapshot.usableFile(record)?.parse();
    if (!note) return [];
    return [...groupBy(sourcesOf(note), ({ passage }) => titles.get(passage.hash))].flatMap(
      ([title, sources]) =>
        title ? { note, sources, title, section: '', isSubject: true, deservesPage: false } : [],
    );
  });
}

/** A note that was on just one of the deleted pages goes back to it, with no request. */
function restoreDeleted(unplaced: NoteSources[], deleted: ListedPage[]) {
  const pagesOfNote = formerPages(deleted);
  const restored: Placement[] = [];
  const left = unplaced.filter((own) => {
    const [page, other] = pagesOfNote(own.note.path);
    if (!page || other) return true;
    const { title, isSubject = false } = page;
    restored.push({ ...own, title, section: '', isSubject, deservesPage: true });
    return false;
  });
  return { restored, left };
}

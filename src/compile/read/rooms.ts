import type { Settings } from '../../settings';
import type { NoteFile } from '../../sources/vault';
import { append, distinct, groupBy } from '../../util/lists';
import { hasTrait } from '../../wiki/kinds';
import type { StoredPage } from '../../wiki/page/page';
import { noteKeyOf, type NoteRecord, type PageState, spansRooms } from '../../wiki/page/state';
import type { NoteFinder } from './note-finder';
import type { Snapshot } from './snapshot';

/** What a page records of one room's notes. For a room's own page, that is the whole page. */
export interface PageShare {
  id: string;
  path: string;
  state: Pick<PageState, 'notes' | 'sections' | 'stale'>;
}

type RoomOfNote = (record: NoteRecord) => string;

/** Rooms are looked at after every commit, and most pages stay the same. */
const known = new WeakMap<StoredPage, Map<string, PageShare>>();

/** Cuts the pages that span rooms into each room's share. */
export function sharesByRoom(pages: StoredPage[], roomOf: RoomOfNote): Map<string, PageShare[]> {
  const byRoom = new Map<string, PageShare[]>();
  for (const page of pages.filter(({ state }) => spansRooms(state))) {
    const shares = known.get(page) ?? sharesOf(page, roomOf);
    known.set(page, shares);
    for (const [room, share] of shares) append(byRoom, room, share);
  }
  return byRoom;
}

function sharesOf({ id, path, state }: StoredPage, roomOf: RoomOfNote): Map<string, PageShare> {
  const shares = [...groupBy(state.notes, roomOf)].map(([room, notes]): [string, PageShare] => {
    const keys = new Set(notes.map((record) => record.key));
    const isOwn = (ref: string) => keys.has(noteKeyOf(ref));
    const sections = state.sections.map((section) => {
      // Only the count of verbatim passages is recorded, so the last ones stand for them.
      const verbatim =
        section.verbatim && section.covers.slice(-section.verbatim).filter(isOwn).length;
      return { ...section, covers: section.covers.filter(isOwn), verbatim };
    });
    return [room, { id, path, state: { notes, sections, stale: state.stale } }];
  });
  return new Map(shares);
}

export interface Room {
  readonly name: string;
  /** Its notes that are in scope. */
  readonly notes: NoteFile[];
  /** Its own written pages. */
  readonly topics: StoredPage[];
  /** What the pages that span rooms have of its notes. */
  readonly shared: PageShare[];
  /** There is a second only after two rooms became one. */
  readonly merged: StoredPage[];
}

export function roomsOf(notes: NoteFile[], pages: StoredPage[], finder: NoteFinder): Room[] {
  const notesByRoom = groupBy(notes, (file) => file.room);
  const pagesByRoom = groupBy(pages, finder.roomOf);
  const shares = sharesByRoom(pages, finder.roomOfNote);
  const hasLostNotes = (room: Room) =>
    allShares(room).some(({ state }) =>
      state.notes.some((record) => finder.statusOf(record, room.name) === 'gone'),
    );
  return distinct([...notesByRoom.keys(), ...pagesByRoom.keys(), ...shares.keys()])
    .filter((name) => name !== undefined)
    .map((name) => toRoom(name, notesByRoom.get(name) ?? [], pagesByRoom.get(name) ?? [], shares))
    .filter((room) => room.notes.length > 0 || hasLostNotes(room))
    .sort((a, b) => b.notes.length - a.notes.length || (a.name < b.name ? -1 : 1));
}

export function toRoom(
  name: string,
  notes: NoteFile[],
  pages: StoredPage[],
  shares: Map<string, PageShare[]>,
): Room {
  const topics = pages.filter((page) => hasTrait(page.state, 'isWritten'));
  const merged = pages.filter((page) => hasTrait(page.state, 'copiesNotes'));
  return { name, notes, topics, shared: shares.get(name) ?? [], merged };
}

/** The sets of rooms that are compiled apart: each alone, unless pages span them. */
export function roomGroups(rooms: Room[], { grouping }: Settings): Room[][] {
  const isOneGroup = grouping === 'subjects' || rooms.some((room) => room.shared.length > 0);
  return isOneGroup && rooms.length > 0 ? [rooms] : rooms.map((room) => [room]);
}

/** What the written pages have of a room's notes. */
export function writtenShares(room: Room): PageShare[] {
  return [...room.topics, ...room.shared];
}

/** The passages on a room's merged page that the user did not want on a written one. */
export function rejectedShares(room: Room): PageShare[] {
  return room.merged.flatMap(({ id, path, state: { notes, rejected: covers = [] } }) => {
    const keys = new Set(covers.map(noteKeyOf));
    const sections = [{ heading: '', covers, alsoUses: [], fingerprints: [] }];
    return keys.size > 0
      ? { id, path, state: { notes: notes.filter(({ key }) => keys.has(key)), sections } }
      : [];
  });
}

/** What all pages have of a room's notes. */
export function allShares(room: Room): PageShare[] {
  return [...writtenShares(room), ...room.merged];
}

/** The written pages that have notes of any of these rooms. */
export function writtenPagesOf(rooms: Room[], { wiki }: Snapshot): StoredPage[] {
  const ids = new Set(rooms.flatMap(writtenShares).map((page) => page.id));
  return [...ids].flatMap((id) => wiki.pages.get(id) ?? []);
}

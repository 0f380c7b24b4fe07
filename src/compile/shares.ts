import { append, groupBy } from '../util/lists';
import type { StoredPage } from '../wiki/page/page';
import { noteKeyOf, type NoteRecord, type PageState, spansRooms } from '../wiki/page/state';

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

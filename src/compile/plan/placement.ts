import { plainLine } from '../../markdown/sanitize';
import type { Settings } from '../../settings';
import type { NoteSources } from '../../sources/note';
import { foldCase } from '../../util/strings';
import { FIXED_NAMES, shortRoomName } from '../../wiki/names';
import type { PageIdentity } from '../../wiki/page/page';
import { spansRooms } from '../../wiki/page/state';

/** Some passages of one note, and the page that they are for. */
export interface Placement extends NoteSources {
  /** Empty if they belong to no subject or topic. */
  title: string;
  /** The heading that they belong under, if the plan named one. */
  section: string;
  /** Whether the page is on one particular thing. */
  isSubject: boolean;
  /** A few words on what a new subject is, to tell it from its namesakes. */
  about?: string;
  /** Whether they are reason enough for a page, as a note that is all on one thing is. */
  deservesPage: boolean;
  /** The subject that they are on, where that has too little for a page of its own. */
  smallSubject?: string;
  /** The owner chose the page. These two go into its state. */
  isKept?: boolean;
  replaces?: string[];
}

/** Where passages of one room's notes are sent. */
export type Address = Pick<Placement, 'title' | 'isSubject'> & { room: string };

export const MAX_TITLE_LENGTH = 100;

export function titleKey(title: string): string {
  return foldCase(title).trim();
}

/** The page that a placement is for, whether it exists or not. */
export function destinationOf(placement: Placement, settings: Settings): PageIdentity {
  return identityAt({ ...placement, room: placement.note.room }, settings);
}

export function identityAt(
  { room, title, isSubject }: Address,
  { grouping }: Pick<Settings, 'grouping'>,
): PageIdentity {
  const identity: PageIdentity = {
    kind: 'topic',
    room,
    title,
    isSubject: isSubject || undefined,
    grouping: grouping === 'subjects' ? grouping : undefined,
  };
  return spansRooms(identity) ? { ...identity, room: '' } : identity;
}

/** Equal for pages that are on the same thing. */
export function destinationKey(page: PageIdentity, room = page.room): string {
  return `${spansRooms(page) ? '/' : room}\n${titleKey(page.title)}`;
}

/** The title of a room's page for what belongs to no subject or topic. */
export function otherNotesTitle(room: string): string {
  return FIXED_NAMES.otherNotes(roomTitle(room));
}

export function roomTitle(room: string): string {
  return plainLine(shortRoomName(room));
}

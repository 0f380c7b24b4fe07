// Listings record the pages that they list, so that a deleted page can come back as it was.

import { hash } from '../../util/hash';
import type { StoredPage } from '../page/page';
import { chunks, type RosterEntry } from '../page/state';
import type { Wiki } from '../wiki';

const ROSTER_HASH_LENGTH = 6;

export function rosterEntry({ id, state }: StoredPage): RosterEntry {
  const paths = state.kind === 'topic' ? state.notes.map((note) => note.path) : [];
  const notes = paths.map(rosterHash).join('');
  return { id, room: state.room, title: state.title, notes };
}

/** The pages that the listings know of and the vault no longer has. */
export function deletedPages(wiki: Wiki): RosterEntry[] {
  const roster = wiki.ofKind('index', 'overview').flatMap((page) => page.state.roster ?? []);
  return roster.filter(({ id }) => !wiki.has(id));
}

/** For each note of a deleted topic page, by its `rosterHash`: that page's title. */
export function topicsOf(deleted: RosterEntry[]): Map<string, string> {
  return new Map(
    deleted.flatMap(({ notes, title }) =>
      chunks(notes, ROSTER_HASH_LENGTH).map((note): [string, string] => [note, title]),
    ),
  );
}

/** How a roster names a note. */
export function rosterHash(path: string): string {
  return hash(path, ROSTER_HASH_LENGTH);
}

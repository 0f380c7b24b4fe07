// Listings record the pages that they list, so that a deleted page can come back as it was.

import { hash } from '../../util/hash';
import { append } from '../../util/lists';
import { hasTrait } from '../kinds';
import type { StoredPage } from '../page/page';
import { chunks, type ListedPage } from '../page/state';
import type { Wiki } from '../wiki';

const PATH_HASH_LENGTH = 6;

export function toListedPage({ id, state }: StoredPage): ListedPage {
  const paths = hasTrait(state, 'isWritten') ? state.notes.map((note) => note.path) : [];
  const notes = paths.map(notePathHash).join('');
  return { id, room: state.room, title: state.title, isSubject: state.isSubject, notes };
}

/** The pages that the listings know of and the vault no longer has. */
export function deletedPages(wiki: Wiki): ListedPage[] {
  const listed = wiki.pagesThat('listsPages').flatMap((page) => page.state.listed ?? []);
  return listed.filter(({ id }) => !wiki.has(id));
}

/** Returns a function that gives the deleted pages which had a note. */
export function formerPages(deleted: ListedPage[]): (path: string) => ListedPage[] {
  const byNote = new Map<string, ListedPage[]>();
  for (const page of deleted) {
    for (const note of chunks(page.notes, PATH_HASH_LENGTH)) append(byNote, note, page);
  }
  return (path) => byNote.get(notePathHash(path)) ?? [];
}

/** How a listing names a note. */
function notePathHash(path: string): string {
  return hash(path, PATH_HASH_LENGTH);
}

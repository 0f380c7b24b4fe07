import { findLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import type { NoteSources } from '../../sources/note';
import { readProperties } from '../../sources/properties';
import type { NoteFile } from '../../sources/vault';
import { append, distinct } from '../../util/lists';
import { once } from '../../util/once';
import { clip, noteName } from '../../util/strings';
import type { PageIdentity, StoredPage } from '../../wiki/page/page';
import { spansRooms } from '../../wiki/page/state';
import type { Wiki } from '../../wiki/wiki';
import type { Snapshot } from '../read/snapshot';
import { redirectsAmong } from './former-pages';
import { identityAt, MAX_TITLE_LENGTH, type Placement, titleKey } from './placement';

const PROPERTY = 'wiki-page';
const NAMED = new RegExp(PROPERTY, 'i');

/** The title, or the link's target, in a note's `wiki-page` property. Empty if it has none. */
export const pinOf = once(({ text }: NoteFile): string => {
  if (!NAMED.test(text)) return '';
  const [value = ''] = readProperties(text).properties.get(PROPERTY) ?? [];
  return findLinks(value)[0]?.target ?? value.trim();
});

/** A title that the owner typed, as a page can have it. Empty if nothing is left. */
export function asTitle(typed: string): string {
  return clip(plainLine(typed), MAX_TITLE_LENGTH);
}

/** The written pages that the owner may mean by a name: a title, a file's name or a path. */
export function pagesCalled(name: string, wiki: Wiki): StoredPage[] {
  const keys = [titleKey(asTitle(name)), titleKey(name).replace(/\.md$/, '')];
  return distinct(keys.flatMap((key) => namesIn(wiki).get(key) ?? []));
}

const namesIn = once((wiki: Wiki) => {
  const byName = new Map<string, StoredPage[]>();
  for (const page of wiki.pagesThat('isWritten')) {
    const parts = titleKey(page.path).replace(/\.md$/, '').split('/');
    const endings = parts.map((_, i) => parts.slice(i).join('/'));
    for (const name of [titleKey(page.state.title), ...endings]) append(byName, name, page);
  }
  return byName;
});

const redirectsIn = once(({ wiki, settings }: Snapshot) =>
  redirectsAmong(
    wiki.pagesThat('isWritten').map(({ state }) => state),
    settings,
  ),
);

/** The page that a note is pinned to, with its file if it exists. */
export function pinnedPage(
  file: NoteFile,
  snapshot: Snapshot,
): { identity: PageIdentity; page?: StoredPage } | undefined {
  const { wiki, settings, roomOf } = snapshot;
  const pin = pinOf(file);
  const isPath = pin.startsWith(`${settings.wikiFolder}/`);
  const title = pin && asTitle(isPath ? noteName(pin) : pin).replace(/ \(wiki\)$/, '');
  if (!title) return undefined;
  const wanted = { room: file.room, title, isSubject: true };
  const successor = redirectsIn(snapshot)(wanted);
  const named = pagesCalled(successor?.title ?? pin, wiki);
  const own = named.find((page) => roomOf(page) === file.room);
  const page =
    settings.grouping === 'subjects'
      ? (named.find(({ state }) => spansRooms(state)) ?? own ?? named[0])
      : own;
  return { identity: page?.state ?? identityAt(successor ?? wanted, settings), page };
}

/** Places the passages of pinned notes, with no request, and returns the others too. */
export function placePinned(
  unplaced: NoteSources[],
  snapshot: Snapshot,
): { placements: Placement[]; left: NoteSources[] } {
  const placements: Placement[] = [];
  const left = unplaced.filter((own) => {
    const file = snapshot.files.get(own.note.path);
    const { title, isSubject = false } = (file && pinnedPage(file, snapshot))?.identity ?? {};
    if (!title) return true;
    placements.push({ ...own, title, section: '', isSubject, deservesPage: true, isKept: true });
    return false;
  });
  return { placements, left };
}

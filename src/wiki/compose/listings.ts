import { plainLine } from '../../markdown/sanitize';
import { groupBy } from '../../util/lists';
import { noteName } from '../../util/strings';
import { regenerate } from '../edits/regenerate';
import { FIXED_NAMES, linkTo, shortRoomName } from '../names';
import { type Page, type PageIdentity, type StoredPage } from '../page/page';
import { isEdited, plainSection } from '../page/section';
import { spansRooms } from '../page/state';
import type { Wiki } from '../wiki';
import { toListedPage } from './deleted-pages';
import { sentenceOf } from './summary';

/** A listing's line for a page: up to its words, the page, and the words. The link may be cut short. */
export const ENTRY =
  /^([ \t]*[-*+] \[\[([^[\]|\n]+)\|(?:[^[\]\n]*\]\]:|(?![^\n]*\]\])))(.*(?:\n[ \t]+[^\s*+-].*)*)/gm;

/** The overview of each room with several pages. Overviews that are no longer needed come back empty. */
export function* overviews(wiki: Wiki): Generator<Page> {
  const rooms = pagesByRoom(wiki);
  const existing = groupBy(wiki.ofKind('overview'), (page) => page.state.room);
  for (const room of new Set([...rooms.keys(), ...existing.keys()])) {
    const pages = rooms.get(room) ?? [];
    const [stored] = existing.get(room) ?? [];
    if (!stored && pages.length < 2) continue;
    const title = FIXED_NAMES.overview(plainLine(shortRoomName(room)));
    const page = openListing(wiki, stored, { kind: 'overview', room, title });
    const listed = pages.length < 2 ? [] : pages;
    regenerate(page, listed.length > 0 ? [plainSection(entries(listed).join('\n'))] : []);
    page.state.listed = listed.map(toListedPage);
    yield page;
  }
}

/** Opens or creates a listing. It follows the wiki folder, unless the user has put it somewhere. */
export function openListing(
  wiki: Wiki,
  stored: StoredPage | undefined,
  identity: PageIdentity,
): Page {
  const page = wiki.openOrCreate(stored, identity);
  if (wiki.mustMove(page, identity.room))
    page.path = wiki.paths.propose(identity.room, noteName(page.path));
  return page;
}

/** Each room's own pages. One that spans rooms is no room's. */
export function pagesByRoom(wiki: Wiki): Map<string, StoredPage[]> {
  const pages = [...wiki.pagesThat('isWritten'), ...wiki.pagesThat('copiesNotes')];
  return groupBy(
    pages.filter(({ state }) => !spansRooms(state)),
    (page) => page.state.room,
  );
}

/** A line for each page, with its sentence. Parts stand under the page that they were split from. */
export function entries(
  pages: StoredPage[],
  link: (page: StoredPage) => string = linkTo,
): string[] {
  const ids = new Set(pages.map(({ id }) => id));
  const parts = groupBy(pages, ({ state: { partOf = '' } }) => (ids.has(partOf) ? partOf : ''));
  const entry = (page: StoredPage) => `- ${link(page)}: ${sentenceOf(page)}`;
  return (parts.get('') ?? []).flatMap((page) => [
    entry(page),
    ...(parts.get(page.id) ?? []).map((part) => `  ${entry(part)}`),
  ]);
}

/**
 * An entry that the user reworded, or that a merge left from another device, is not made again. Once
 * its page has gone or moved, its words stay and its link goes.
 */
export function withoutDeadEntries(page: Page, exists: (target: string) => boolean): Page {
  for (const section of page.sections.filter(isEdited)) {
    section.text = section.text.replace(
      /^([ \t]*[-*+] )\[\[([^[\]|]+)\|([^[\]]+)\]\](?=: )/gm,
      (entry, bullet: string, target: string, label: string) =>
        exists(target) ? entry : bullet + label,
    );
  }
  return page;
}

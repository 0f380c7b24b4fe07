import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { pageWords } from '../../messages/en/page';
import { groupBy } from '../../util/lists';
import { noteName } from '../../util/strings';
import { regenerate } from '../edits/regenerate';
import { setAside } from '../edits/set-aside';
import { shortRoomName } from '../names';
import { contentOf, type Page, type PageIdentity, type StoredPage } from '../page/page';
import { blankOut, joinPieces, type Piece } from '../page/pieces';
import { isEdited, matchPieces, plainSection } from '../page/section';
import { spansRooms } from '../page/state';
import type { Wiki } from '../wiki';
import { toListedPage } from './deleted-pages';
import { sentenceOf } from './summary';

const ENTRY = /^\[\[([^[\]|]+)\|[^[\]]*\]\]:\s/;

/** What to call a page: its title, unless the user has renamed its file. */
export function titleOf({ path, state }: Pick<StoredPage, 'path' | 'state'>): string {
  return noteName(path) === noteName(state.assignedPath) ? state.title : plainLine(noteName(path));
}

export function linkTo(page: Pick<StoredPage, 'path' | 'state'>): string {
  return wikilink(page.path, { label: titleOf(page) });
}

/** The overview of each room with several pages. Overviews that are no longer needed come back empty. */
export function* overviews(wiki: Wiki): Generator<Page> {
  const rooms = pagesByRoom(wiki);
  const existing = groupBy(wiki.ofKind('overview'), (page) => page.state.room);
  for (const room of new Set([...rooms.keys(), ...existing.keys()])) {
    const pages = rooms.get(room) ?? [];
    const [stored] = existing.get(room) ?? [];
    if (!stored && pages.length < 2) continue;
    const title = pageWords.overviewOf(plainLine(shortRoomName(room)));
    const page = openListing(wiki, stored, { kind: 'overview', room, title });
    const listed = pages.length < 2 ? [] : pages;
    regenerate(page, listed.length > 0 ? [plainSection(entries(listed).join('\n'))] : []);
    setAsideStrays(page, wiki);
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

/**
 * A merge of two devices' listings can leave entries that no state knows. One for a page that is
 * listed already, or is gone, may also be the user's: so it is set aside, and not deleted.
 */
export function setAsideStrays(page: Page, wiki: Wiki): void {
  // Entries without a heading belong to the section above, as they will once the page is read again.
  page.sections = page.sections.filter((section, i, all) => {
    const above = all[i - 1];
    const continues =
      section.role === 'user' && section.text.startsWith('- [[') && above?.text && !above.role;
    if (continues) above.text += `\n${section.text}`;
    return !continues;
  });
  const paths = new Set(wiki.filePaths);
  const targetOf = ({ piece }: { piece: Piece }) => ENTRY.exec(piece.text)?.[1];
  const isGone = (target: string) =>
    target.startsWith(`${wiki.paths.folder('')}/`) && !paths.has(`${target}.md`);
  const unproven = contentOf(page)
    .filter(isEdited)
    .flatMap((section) => {
      const pieces = matchPieces(section);
      const listed = new Set(pieces.filter(({ fingerprint }) => fingerprint).map(targetOf));
      const strays = pieces.filter((each) => {
        const target = each.fingerprint ? undefined : targetOf(each);
        return target !== undefined && (listed.has(target) || isGone(target));
      });
      if (strays.length > 0)
        section.text = joinPieces(
          pieces.map((each) => (strays.includes(each) ? blankOut(each.piece) : each.piece)),
        );
      return strays.map(({ piece }) => ({
        piece,
        links: [piece.text.slice(0, piece.text.indexOf(']]') + 2)],
      }));
    });
  setAside(page, unproven);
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

import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { pageWords } from '../../messages/en/page';
import { groupBy } from '../../util/lists';
import { noteName } from '../../util/strings';
import { regenerate } from '../edits/regenerate';
import { hasTrait } from '../kinds';
import { roomName, shortRoomName } from '../names';
import type { Page, PageIdentity, StoredPage } from '../page/page';
import { plainSection, type Section } from '../page/section';
import type { Wiki } from '../wiki';
import { toListedPage } from './deleted-pages';

/** With more pages than this, the index lists overviews in place of their pages. */
const MAX_INDEXED = 150;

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
    regenerate(page, listed.length > 0 ? [plainSection(listed.map(entry).join('\n'))] : []);
    page.state.listed = listed.map(toListedPage);
    yield page;
  }
}

/** The index. It is made after the overviews are staged, so that it links only to what exists. */
export function indexPage(wiki: Wiki, linkTargets: string): Page {
  const rooms = pagesByRoom(wiki);
  const overviewOf = new Map(wiki.ofKind('overview').map((page) => [page.state.room, page]));
  const names = [...new Set([...rooms.keys(), ...overviewOf.keys()])].sort();
  const brief = [...rooms.values()].flat().length > MAX_INDEXED;
  const sections: Section[] = [];
  const list = (heading: string, lines: string[]) => {
    const text = `## ${plainLine(heading)}\n\n${lines.join('\n')}`;
    if (lines.length > 0) sections.push(plainSection(text, { heading }));
  };

  for (const [heading, own] of groupBy(names, (room) =>
    brief ? room.split('/', 1).join() : room,
  )) {
    const lines = own.flatMap((room) => {
      const pages = rooms.get(room) ?? [];
      const overview = overviewOf.get(room);
      if (!overview) return pages.map(entry);
      if (brief && pages.length > 1)
        return `- ${linkTo(overview)}: ${pageWords.pageCount(pages.length)}`;
      return [...pages.map(entry), `- ${linkTo(overview)}`];
    });
    list(roomName(heading), lines);
  }
  list(
    pageWords.savedAnswers,
    wiki.ofKind('answer').map((page) => `- ${linkTo(page)}`),
  );
  list(
    pageWords.about,
    wiki.ofKind('log').map((page) => `- ${linkTo(page)}: ${pageWords.logPurpose}`),
  );

  const page = openListing(wiki, wiki.index, { kind: 'index', room: '', title: pageWords.index });
  regenerate(page, sections);
  page.state.linkTargets = linkTargets;
  page.state.listed = [...rooms.values()].flatMap((pages) =>
    pages.length < 2 ? pages.map(toListedPage) : [],
  );
  return page;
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

function pagesByRoom(wiki: Wiki): Map<string, StoredPage[]> {
  return groupBy(
    [...wiki.pagesThat('isWritten'), ...wiki.pagesThat('copiesNotes')],
    (page) => page.state.room,
  );
}

function entry(page: StoredPage): string {
  const { state } = page;
  const isCopy = hasTrait(state, 'copiesNotes') && state.notes.length > 0;
  const about = isCopy ? pageWords.mergedSummary : state.summary;
  return `- ${linkTo(page)}${about ? `: ${about}` : ''}`;
}

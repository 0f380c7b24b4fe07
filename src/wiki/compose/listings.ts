import { wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { groupBy } from '../../util/lists';
import { noteName } from '../../util/strings';
import { regenerate } from '../edits/regenerate';
import { roomName, shortRoomName } from '../names';
import type { Page, StoredPage } from '../page/page';
import { plainSection, type Section } from '../page/section';
import type { About, Wiki } from '../wiki';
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
    const title = `${plainLine(shortRoomName(room))} overview`;
    const page = openListing(wiki, stored, { kind: 'overview', room, title });
    const listed = pages.length < 2 ? [] : pages;
    regenerate(page, listed.length > 0 ? [plainSection(listed.map(entry).join('\n'))] : []);
    page.state.listed = listed.map(toListedPage);
    yield page;
  }
}

/** The index. It is listed after the overviews are published, so that it links only to what exists. */
export function index(wiki: Wiki): Page {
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
      if (brief && pages.length > 1) return `- ${linkTo(overview)}: ${pages.length} pages`;
      return [...pages.map(entry), `- ${linkTo(overview)}`];
    });
    list(roomName(heading), lines);
  }
  list(
    'Saved answers',
    wiki.ofKind('answer').map((page) => `- ${linkTo(page)}`),
  );
  list(
    'About this wiki',
    wiki.ofKind('log').map((page) => `- ${linkTo(page)}: what each build did`),
  );

  const page = openListing(wiki, wiki.index, { kind: 'index', room: '', title: 'Index' });
  regenerate(page, sections);
  page.state.listed = [...rooms.values()].flatMap((pages) =>
    pages.length < 2 ? pages.map(toListedPage) : [],
  );
  return page;
}

/** Opens or creates a listing. It follows the wiki folder, unless the user has put it somewhere. */
export function openListing(wiki: Wiki, stored: StoredPage | undefined, about: About): Page {
  const page = wiki.obtain(stored, about);
  if (wiki.mustMove(page, about.room)) wiki.move(page, about.room);
  return page;
}

function pagesByRoom(wiki: Wiki): Map<string, StoredPage[]> {
  return groupBy([...wiki.ofKind('topic'), ...wiki.ofKind('merged')], (page) => page.state.room);
}

function entry(page: StoredPage): string {
  const { kind, summary, notes } = page.state;
  const about =
    kind === 'merged' && notes.length > 0 ? 'Notes copied as they are, without a model.' : summary;
  return `- ${linkTo(page)}${about ? `: ${about}` : ''}`;
}

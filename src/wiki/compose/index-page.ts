import { findLinks, wikilink } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { inAllLanguages, type Language, sayIn } from '../../messages/message';
import { createResolver } from '../../sources/resolve';
import { countsOf, groupBy } from '../../util/lists';
import { compareText, foldCase } from '../../util/strings';
import { regenerate } from '../edits/regenerate';
import { FIXED_NAMES, linkTo, roomName, titleOf } from '../names';
import type { Page, StoredPage } from '../page/page';
import { type Piece, withoutPieces } from '../page/pieces';
import { isEdited, matchPieces, type Section, userSection } from '../page/section';
import { spansRooms } from '../page/state';
import type { Wiki } from '../wiki';
import { toListedPage } from './deleted-pages';
import { isQuoteList, listSection } from './derived';
import { entries, openListing, pagesByRoom } from './listings';
import { changedLately } from './log';

/** With more topics than this, the index lists overviews in place of their pages. */
const MAX_INDEXED = 150;
const MAX_CHANGED = 10;
/** A merge by characters may cut it off after a comma, or within a link. */
const DAY_LINE = /^\d{4}-\d\d-\d\d:[\s,]+(?=\[\[)[^]*(?:\]\][\s,]*|\[\[[^\]]*)$/;
/** The index's own headings in every language, each with the English one. */
const OWN_HEADINGS = new Map(
  (['subjects', 'changed', 'tasks', 'answers', 'about'] as const).flatMap((name) =>
    inAllLanguages(`heading-${name}`).map((heading) => [heading, sayIn('en', `heading-${name}`)]),
  ),
);

/**
 * The index. It is made last, so that it links only to what exists. `tasks` is given the open tasks
 * that it has, and returns those that it should.
 */
export async function indexPage(
  wiki: Wiki,
  language: Language,
  tasks: (old: Section | undefined) => Promise<Section | undefined>,
): Promise<Page> {
  const page = openListing(wiki, wiki.index, { kind: 'index', room: '', title: FIXED_NAMES.index });
  dropMergedDays(page);
  const written = wiki.pagesThat('isWritten');
  const subjects = written.filter(({ state }) => state.isSubject);
  const rooms = pagesByRoom(wiki);
  const about = wiki
    .ofKind('log')
    .map((log) => `- ${linkTo(log)}: ${sayIn(language, 'entry-log')}`);
  const sections = [
    listSection(sayIn(language, 'heading-subjects'), subjectLines(subjects, language)),
    ...roomSections(rooms, wiki.ofKind('overview'), language),
    listSection(sayIn(language, 'heading-changed'), changeLines(wiki)),
    await tasks(page.sections.find((section) => isQuoteList(section, page.state))),
    listSection(
      sayIn(language, 'heading-answers'),
      wiki.ofKind('answer').map((answer) => `- ${linkTo(answer)}`),
    ),
    listSection(sayIn(language, 'heading-about'), about),
  ];
  regenerate(
    page,
    sections.filter((section) => section !== undefined),
    ({ heading }) => OWN_HEADINGS.get(heading) ?? heading,
  );

  const withoutOverview = [...rooms.values()].filter((pages) => pages.length < 2).flat();
  const spanning = written.filter(({ state }) => spansRooms(state));
  page.state.listed = [...spanning, ...withoutOverview].map(toListedPage);
  return page;
}

/** Whether an index has yet to follow a listing that went, or an answer that came or went. */
export function isIndexBehind(wiki: Wiki): boolean {
  const { text = '', path = '' } = wiki.index ?? {};
  const resolve = createResolver(wiki.filePaths);
  const links = findLinks(text).filter(({ target }) =>
    target.startsWith(`${wiki.paths.folder('')}/`),
  );
  const linked = new Set(findLinks(text).map(({ target }) => resolve(target, path)));
  return (
    links.some(({ target }) => !resolve(target, path)) ||
    wiki.ofKind('answer').some((answer) => !linked.has(answer.path))
  );
}

/** By name. Rooms may each have a page on one subject, and are then named too. */
function subjectLines(subjects: StoredPage[], language: Language): string[] {
  const keyOf = (page: StoredPage) => foldCase(titleOf(page));
  const counts = countsOf(subjects.map(keyOf));
  const link = (page: StoredPage) => {
    const needsRoom = (counts.get(keyOf(page)) ?? 0) > 1 && !spansRooms(page.state);
    const room = needsRoom ? ` (${plainLine(roomName(page.state.room, language))})` : '';
    return wikilink(page.path, { label: titleOf(page) + room });
  };
  return entries(
    subjects.toSorted((a, b) => compareText(keyOf(a), keyOf(b))),
    link,
  );
}

/** A section for each top folder, in which a room further down is an item with its pages below it. */
function roomSections(
  rooms: Map<string, StoredPage[]>,
  overviews: StoredPage[],
  language: Language,
) {
  const overviewOf = new Map(overviews.map((page) => [page.state.room, page]));
  const isTopic = ({ state }: StoredPage) => !state.isSubject;
  const isBrief = [...rooms.values()].flat().filter(isTopic).length > MAX_INDEXED;
  const linesOf = (room: string): string[] => {
    const [pages = [], overview] = [rooms.get(room), overviewOf.get(room)];
    if (overview && isBrief && pages.length > 1)
      return [`- ${linkTo(overview)}: ${sayIn(language, 'entry-pages', { count: pages.length })}`];
    const topics = entries(pages.filter(isTopic));
    const link = overview ? [linkTo(overview)] : [];
    const below = plainLine(room.split('/').slice(1).join(' › '));
    if (!below) return [...topics, ...link.map((each) => `- ${each}`)];
    if (topics.length + link.length === 0) return [];
    return [[`- **${below}**`, ...link].join(' · '), ...topics.map((line) => `  ${line}`)];
  };
  const names = [...new Set([...rooms.keys(), ...overviewOf.keys()])].sort();
  // Folders such as `#Work` and `Work` have the same heading, and share a section.
  return [...groupBy(names, (room) => headingOf(room.split('/', 1).join(), language))].map(
    ([heading, own]) => listSection(heading, own.flatMap(linesOf)),
  );
}

/** Sections are known by their headings, so a folder may not take one of the index's own. */
function headingOf(folder: string, language: Language): string {
  const name = plainLine(roomName(folder, language));
  return OWN_HEADINGS.has(name) ? sayIn(language, 'heading-folder', { name }) : name;
}

/**
 * Two devices' lines for a day differ only in links, so no state shows that they were merged. If
 * any day's line is not ours, removes them all and their heading, so that the list is made anew.
 */
function dropMergedDays(page: Page): void {
  const isDay = ({ text }: Piece) => DAY_LINE.test(text);
  const all = page.sections.filter(isEdited).flatMap((section) => matchPieces(section));
  if (!all.some(({ piece, fingerprint }) => !fingerprint && isDay(piece))) return;
  const headings = inAllLanguages('heading-changed');
  const goes = (piece: Piece) =>
    isDay(piece) || headings.some((heading) => piece.text === `## ${heading}`);
  page.sections = page.sections.map((section) => {
    const text = withoutPieces(section.text, goes);
    return headings.includes(section.heading) ? userSection(text) : { ...section, text };
  });
}

function changeLines(wiki: Wiki): string[] {
  const latest = [...changedLately(wiki)].slice(0, MAX_CHANGED);
  return [...groupBy(latest, ([, day]) => day)].map(
    ([day, own]) => `- ${day}: ${own.map(([page]) => linkTo(page)).join(', ')}`,
  );
}

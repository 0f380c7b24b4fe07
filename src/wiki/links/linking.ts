import type { Clock } from '../../host';
import { findLinks, mapLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { sayIn } from '../../messages/message';
import { createResolver } from '../../sources/resolve';
import { hash } from '../../util/hash';
import { listSection, putDerived } from '../compose/derived';
import { hasTrait } from '../kinds';
import { linkTo, roomName, titleOf } from '../names';
import { contentOf, openPage, type Page, type StoredPage } from '../page/page';
import { isEdited, rewordSection } from '../page/section';
import { isDerived, linkedPaths, spansRooms } from '../page/state';
import { ownTextOf } from '../page/text';
import type { Wiki } from '../wiki';
import { linkTitles, type LinkTargets, linkTargetsOf, unlinkTitles } from './title-links';
import { partFinder, partsSection } from './parts';
import { type Relatable, relatedPages } from './related';

/**
 * Makes the links between topic pages: titles in the text, and related pages. Only rewritten pages are
 * looked at, unless the set of pages has changed. A page keeps its related pages until it gains a
 * note or one of them goes, so that an edit elsewhere does not disturb it.
 *
 * While the wiki is `incomplete`, related pages are not chosen, since better ones may yet come.
 */
export async function linkPages(
  wiki: Wiki,
  clock: Clock,
  incomplete: boolean,
): Promise<{ pages: Iterable<Page>; linkTargets: string }> {
  const all = wiki.pagesThat('isWritten');
  const targets = all.filter((page) => page.state.notes.length > 0);
  const targetsHash = hash(targets.map((page) => page.id + page.path).join('\n'));
  const ids = new Set(all.map(({ id }) => id));
  const needsRelated = ({ state }: StoredPage) =>
    !incomplete && state.notes.length > 0 && !state.related?.every((id) => ids.has(id));
  const havePagesChanged = wiki.index?.state.linkTargets !== targetsHash;
  // A page that was edited while a build followed a move was left out, though the index was not.
  const [folder, paths] = [wiki.paths.folder(''), new Set(wiki.filePaths)];
  const hasDeadLink = ({ text }: StoredPage) =>
    text
      .split(`[[${folder}/`)
      .slice(1)
      .some((rest) => !paths.has(`${folder}/${/^[^|#\]\\]*/.exec(rest)?.[0]}.md`));
  const due = all.filter(
    (page) => havePagesChanged || !page.state.linked || needsRelated(page) || hasDeadLink(page),
  );
  if (due.length === 0) return { pages: [], linkTargets: targetsHash };

  const wanted = new Set(due.filter(needsRelated).map((page) => page.id));
  const related = await relatedPages(wanted.size > 0 ? targets.map(profile) : [], wanted, clock);
  const titles = linkTargetsOf(
    targets.map((p) => ({
      path: p.path,
      title: titleOf(p),
      room: roomOf(p),
      isSubject: p.state.isSubject,
    })),
  );
  const resolve = createResolver(all.map((page) => page.path));
  const otherPartsOf = partFinder(wiki);
  // One at a time, since an open page takes many times the memory of its text.
  function* linked(): Generator<Page> {
    for (const stored of due) {
      const page = openPage(stored);
      if (wanted.has(page.id)) page.state.related = related.get(page.id) ?? [];
      linkFirstTitles(page, titles, (target) => resolve(target, page.path) !== undefined);
      listRelated(page, wiki);
      // While the page is open, so that `linkParts` need not open and write it again.
      const parts = partsSection(stored, otherPartsOf(stored));
      if (parts) putDerived(page, 'parts', parts);
      page.state.linked = true;
      yield page;
    }
  }
  return { pages: linked(), linkTargets: targetsHash };
}

function profile(page: StoredPage): Relatable {
  const { id, state } = page;
  return {
    id,
    room: roomOf(page),
    text: ownTextOf(page),
    tags: [...new Set(state.notes.flatMap((note) => note.tags ?? []))],
    notes: state.notes.map((note) => note.path),
    links: state.notes.flatMap(linkedPaths),
  };
}

/** Sections that the user edited get no new links, and lose only those that lead nowhere. */
function linkFirstTitles(
  page: Page,
  targets: LinkTargets,
  exists: (target: string) => boolean,
): void {
  const ours = contentOf(page).filter((section) => !isEdited(section));
  const theirs = page.sections.filter((s) => !isDerived(s) && !ours.includes(s));
  for (const section of theirs) {
    const unlinked = mapLinks(section.text, ({ label = '', target }) =>
      section.mentions?.includes(label) && !exists(target) ? label : undefined,
    );
    rewordSection(section, unlinked);
  }
  const theirLinks = theirs.flatMap(({ text }) =>
    findLinks(text).map(({ from, to }) => text.slice(from, to)),
  );

  for (const section of ours)
    rewordSection(section, unlinkTitles(section.text, section.mentions ?? []));
  const plain = [...ours.map((section) => section.text), theirLinks.join(' ')];
  const { texts, labels } = linkTitles(plain, targets, page.path);
  ours.forEach((section, i) => {
    rewordSection(section, texts[i] ?? '');
    const own = labels.filter((label) => section.text.includes(`|${label}]]`));
    section.mentions = own.length > 0 ? own : undefined;
  });
}

/** The parts of one page have links of their own to each other. */
function listRelated(page: Page, wiki: Wiki): void {
  const { language = 'en' } = page.state;
  const lines = (page.state.related ?? [])
    .flatMap((id) => wiki.pages.get(id) ?? [])
    .filter(({ state }) => hasTrait(state, 'isWritten'))
    .filter(({ id, state }) => page.state.partOf !== id && state.partOf !== page.id)
    .map((other) => {
      const room = spansRooms(other.state)
        ? sayIn(language, 'heading-subjects')
        : roomName(other.state.room, language);
      return `- ${linkTo(other)} · ${plainLine(room)}`;
    });
  putDerived(page, 'related', listSection(sayIn(language, 'heading-related'), lines));
}

/** A page that spans rooms has none, and so shares it with no other. */
function roomOf({ state }: StoredPage): string | undefined {
  return spansRooms(state) ? undefined : state.room;
}

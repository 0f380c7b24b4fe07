import type { Clock } from '../../host';
import { findLinks, mapLinks } from '../../markdown/links';
import { plainLine } from '../../markdown/sanitize';
import { pageWords } from '../../messages/en/page';
import { createResolver } from '../../sources/resolve';
import { hash } from '../../util/hash';
import { mapInSlices } from '../../util/scheduler';
import { linkTo, titleOf } from '../compose/listings';
import { mergeSection } from '../edits/merge';
import { roomName } from '../names';
import { contentOf, openPage, type Page, type StoredPage } from '../page/page';
import { isEdited, plainSection, rewordSection } from '../page/section';
import { linkedPaths } from '../page/state';
import { withoutStateLine } from '../page/state-line';
import type { Wiki } from '../wiki';
import { linkMentions, type LinkTargets, linkTargetsOf, unlinkMentions } from './mentions';
import { type Relatable, relatedPages } from './related';

/**
 * Makes the links between topic pages: first mentions, and related pages. Only rewritten pages are
 * looked at, unless the set of pages has changed. A page keeps its related pages until it gains a
 * note or one of them goes, so that an edit elsewhere does not disturb it.
 *
 * While the wiki is `incomplete`, related pages are not chosen, since better ones may yet come.
 */
export async function linkPages(
  wiki: Wiki,
  clock: Clock,
  incomplete: boolean,
): Promise<{ pages: Page[]; linkTargets: string }> {
  const all = wiki.pagesThat('isWritten');
  const targets = all.filter((page) => page.state.notes.length > 0);
  const digest = hash(targets.map((page) => page.id + page.path).join('\n'));
  const needsRelated = ({ state }: StoredPage) =>
    !incomplete && state.notes.length > 0 && !state.related?.every((id) => wiki.pages.has(id));
  const moved = wiki.index?.state.linkTargets !== digest;
  const due = all.filter((page) => moved || !page.state.linked || needsRelated(page));
  if (due.length === 0) return { pages: [], linkTargets: digest };

  const wanted = new Set(due.filter(needsRelated).map((page) => page.id));
  const related = await relatedPages(wanted.size > 0 ? targets.map(profile) : [], wanted, clock);
  const linkTargets = linkTargetsOf(
    targets.map((p) => ({ path: p.path, title: titleOf(p), room: p.state.room })),
  );
  const resolve = createResolver(all.map((page) => page.path));
  const pages = await mapInSlices(due, clock, (stored) => {
    const page = openPage(stored);
    if (wanted.has(page.id)) page.state.related = related.get(page.id) ?? [];
    linkFirstMentions(page, linkTargets, (target) => resolve(target, page.path) !== undefined);
    listRelated(page, wiki);
    page.state.linked = true;
    return page;
  });
  return { pages, linkTargets: digest };
}

function profile({ id, text, state }: StoredPage): Relatable {
  // Its front matter, footnotes and related pages are no part of what it is about.
  const body = withoutStateLine(text).replace(/^---\n[^]*?\n---\n|\n\[\^\S+\]: [^]*/g, '');
  const related = state.sections.find((section) => section.role === 'related');
  return {
    id,
    room: state.room,
    text: related ? (body.split(`\n## ${related.heading}\n`)[0] ?? '') : body,
    tags: [...new Set(state.notes.flatMap((note) => note.tags ?? []))],
    notes: state.notes.map((note) => note.path),
    links: state.notes.flatMap(linkedPaths),
  };
}

/** Sections that the user edited get no new links, and lose only those that lead nowhere. */
function linkFirstMentions(
  page: Page,
  targets: LinkTargets,
  exists: (target: string) => boolean,
): void {
  const ours = contentOf(page).filter((section) => !isEdited(section));
  const theirs = page.sections.filter((s) => s.role !== 'related' && !ours.includes(s));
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
    rewordSection(section, unlinkMentions(section.text, section.mentions ?? []));
  const plain = [...ours.map((section) => section.text), theirLinks.join(' ')];
  const { texts, labels } = linkMentions(plain, targets, page.path);
  ours.forEach((section, i) => {
    rewordSection(section, texts[i] ?? '');
    const own = labels.filter((label) => section.text.includes(`|${label}]]`));
    section.mentions = own.length > 0 ? own : undefined;
  });
}

function listRelated(page: Page, wiki: Wiki): void {
  const related = (page.state.related ?? []).flatMap((id) => wiki.pages.get(id) ?? []);
  const lines = related.map(
    (other) => `- ${linkTo(other)} · ${plainLine(roomName(other.state.room))}`,
  );
  const heading = pageWords.relatedPages;
  const text = lines.length > 0 ? `## ${heading}\n\n${lines.join('\n')}` : '';
  const fresh = plainSection(text, { role: text ? 'related' : 'user', heading });
  const at = page.sections.findIndex((section) => section.role === 'related');
  const old = page.sections[at];
  if (old) page.sections[at] = mergeSection(old, fresh, true);
  else if (text) page.sections.push(fresh);
}

// What keeps a page that was split together: links between its parts, and headings that lead on.

import type { Clock } from '../../host';
import { findLinks, wikilink } from '../../markdown/links';
import { sayIn } from '../../messages/message';
import { append, groupBy } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { foldCase, matchesOf } from '../../util/strings';
import { listSection, putDerived } from '../compose/derived';
import { hasTrait } from '../kinds';
import { linkTo, titleOf } from '../names';
import { openPage, type Page, type StoredPage } from '../page/page';
import { plainSection, type Section } from '../page/section';
import { ownTextOf } from '../page/text';
import type { Wiki } from '../wiki';

const LINK_TO_HEADING = /\[\[[^[\]\n#]*#[^[\]\n]*\]\]|\]\([^\n#[\]]*#[^\n)]*\)/g;
const HEADING = /^#{2,6} +(.+)/gm;

/** Where links may stand: every note, and every page. */
export interface LinkingFiles {
  files: { path: string; text: string }[];
  resolve: (target: string, from: string) => string | undefined;
}

/** The pages that are or were part of a split, as they should now be. */
export async function linkParts(
  wiki: Wiki,
  linking: () => LinkingFiles,
  clock: Clock,
): Promise<Page[]> {
  const otherPartsOf = partFinder(wiki);
  const due = [...wiki.pagesThat('isWritten'), ...wiki.ofKind('redirect')].filter(
    (page) =>
      otherPartsOf(page).length > 0 ||
      page.state.movedTo !== undefined ||
      page.state.sections.some(({ role }) => role === 'parts' || role === 'moved'),
  );
  if (due.length === 0) return [];

  const linked = await linkedHeadings(linking(), clock);
  const pages = await mapInSlices(due, clock, (stored) => {
    const others = otherPartsOf(stored);
    const parts = partsSection(stored, others);
    const takers = [...others, ...pagesMovedTo(stored, wiki)];
    const moved = movedHeadings(stored, linked.get(stored.path) ?? [], takers);
    if (hasSection(stored, 'parts', parts) && hasSection(stored, 'moved', moved)) return [];
    const page = openPage(stored);
    putDerived(page, 'moved', moved);
    putDerived(page, 'parts', parts);
    return [page];
  });
  return pages.flat();
}

/** Finds the other pages of the split that a page belongs to. */
export function partFinder(wiki: Wiki): (page: StoredPage) => StoredPage[] {
  const familyOf = ({ id, state }: StoredPage) => state.partOf ?? id;
  const families = groupBy(wiki.pagesThat('isWritten'), familyOf);
  return (page) => families.get(familyOf(page))?.filter((other) => other !== page) ?? [];
}

/** A part links to the main page, and that to all its parts. */
export function partsSection({ state }: StoredPage, others: StoredPage[]): Section | undefined {
  const main = others.find(({ id }) => id === state.partOf);
  const lines = (main ? [main] : others).map((other) => `- ${linkTo(other)}`);
  return listSection(sayIn(state.language, main ? 'heading-part-of' : 'heading-parts'), lines);
}

/** The written pages that the owner moved a page's sections to, directly or by way of others. */
export function pagesMovedTo(page: StoredPage, wiki: Wiki): StoredPage[] {
  const reached = new Set([page]);
  for (const { state } of reached) {
    for (const next of state.movedTo?.flatMap((id) => wiki.pages.get(id) ?? []) ?? [])
      reached.add(next);
  }
  return [...reached].filter((each) => each !== page && hasTrait(each.state, 'isWritten'));
}

/** Whether the page has this section already, which saves opening it. */
function hasSection({ text, state }: StoredPage, role: Section['role'], fresh?: Section): boolean {
  const record = state.sections.find((section) => section.role === role);
  return (
    record?.fingerprints.join() === fresh?.fingerprints.join() && text.includes(fresh?.text ?? '')
  );
}

/** For each file, the keys of its headings that something links to. */
async function linkedHeadings({ files, resolve }: LinkingFiles, clock: Clock) {
  const linked = new Map<string, string[]>();
  await mapInSlices(files, clock, ({ path, text }) => {
    for (const [found] of matchesOf(LINK_TO_HEADING, text)) {
      const [link] = findLinks(found.startsWith(']') ? `[x${found}` : found);
      const target = link && resolve(link.target, path);
      if (!target) continue;
      for (const heading of link.subpath.split('#').slice(1))
        append(linked, target, keyOf(heading));
    }
  });
  return linked;
}

/** Each heading that is linked to on this page but stands on another, with a link on. */
function movedHeadings(page: StoredPage, linked: string[], others: StoredPage[]) {
  if (linked.length === 0) return undefined;
  const missing = new Set(linked);
  for (const heading of headingsOf(page)) missing.delete(keyOf(heading));
  const moved = others.flatMap((other) =>
    headingsOf(other)
      .filter((heading) => missing.delete(keyOf(heading)))
      .map((heading) => ({
        heading,
        link: wikilink(other.path, { heading, label: titleOf(other) }),
      })),
  );
  const text = moved.map(
    ({ heading, link }) => `## ${heading}\n\n${sayIn(page.state.language, 'moved-to', { link })}`,
  );
  return moved[0] && plainSection(text.join('\n\n'), { heading: moved[0].heading });
}

function headingsOf(page: StoredPage): string[] {
  return matchesOf(HEADING, ownTextOf(page)).map((match) => match[1] ?? '');
}

/** Obsidian finds a heading whatever its case and punctuation. */
function keyOf(heading: string): string {
  return foldCase(heading)
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim();
}

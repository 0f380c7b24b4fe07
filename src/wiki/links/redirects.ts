import type { Clock } from '../../host';
import { findLinks } from '../../markdown/links';
import { mapInSlices } from '../../util/scheduler';
import { foldCase, noteName } from '../../util/strings';
import { redirectSection } from '../compose/redirect';
import { regenerate } from '../edits/regenerate';
import { hasTrait } from '../kinds';
import { isPageEdited, openPage, type Page, type StoredPage } from '../page/page';
import { isDerived } from '../page/state';
import type { Wiki } from '../wiki';
import { type LinkingFiles, pagesMovedTo } from './parts';

/** The redirects as they should now be. One that nothing links to comes back empty, and so goes. */
export async function linkRedirects(
  wiki: Wiki,
  linking: () => LinkingFiles,
  clock: Clock,
): Promise<Page[]> {
  const redirects = wiki.ofKind('redirect');
  if (redirects.length === 0) return [];
  const { files, resolve } = linking();
  // The log, the listings and the redirects are ours, and follow by themselves.
  const followers = new Set(
    [...wiki.pages.values()].flatMap(({ path, state }) =>
      hasTrait(state, 'citesNotes') ? [] : path,
    ),
  );
  const words = redirects.map(longestWordIn);
  const targets = await mapInSlices(files, clock, ({ path, text }) => {
    const folded = followers.has(path) ? '' : foldCase(text);
    const mayLink = folded !== '' && words.some((word) => folded.includes(word));
    return mayLink ? findLinks(text).map(({ target }) => resolve(target, path)) : [];
  });
  const linked = new Set(targets.flat());

  return redirects.map((stored) => {
    const page = openPage(stored);
    const [target] = pagesMovedTo(stored, wiki);
    const stays = target && (linked.has(page.path) || isPageEdited(page));
    const headings = stays ? page.sections.filter(isDerived) : [];
    regenerate(page, stays ? [redirectSection(target, page.state.language), ...headings] : []);
    return page;
  });
}

/** A word that every link to the page has, however it is encoded. It saves parsing every note. */
function longestWordIn({ path }: StoredPage): string {
  const words = foldCase(noteName(path)).match(/[a-z\d]+/g) ?? [];
  return words.reduce((longest, word) => (word.length > longest.length ? word : longest), '');
}

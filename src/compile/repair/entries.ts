// A merge can leave one device's entry in a listing with the other's state, so that it looks like
// the user's. It is ours while it says what its page does, so it is taken up before the page changes.

import { type Language, sayIn } from '../../messages/message';
import type { Change } from '../../wiki/commit/changes';
import { sentenceOf } from '../../wiki/compose/summary';
import { openPage, type Page, type StoredPage } from '../../wiki/page/page';
import { type Piece, splitPieces } from '../../wiki/page/pieces';
import { isEdited, matchPieces, type Section } from '../../wiki/page/section';
import type { Wiki } from '../../wiki/wiki';

const ENTRY = /^\[\[([^[\]|]+)\|[^[\]]*\]\]:\s/;

/**
 * The listings with such entries taken up. `found` is the wiki before its pages were repaired, and
 * `history` is what this device's last build changed.
 */
export function adoptEntries(wiki: Wiki, found: Wiki, history: Change[]): Page[] {
  const byPath = new Map([...wiki.pages.values()].map((page) => [page.path, page]));
  const pageOf = ({ text }: Piece) => byPath.get(`${ENTRY.exec(text)?.[1] ?? ''}.md`);
  const wasGarbled = (page?: StoredPage) =>
    page !== undefined && entryHash(page) !== entryHash(found.pages.get(page.id) ?? page);

  return wiki.pagesThat('listsPages').flatMap((stored) => {
    const listing = openPage(stored);
    const [first, second] = listing.sections;
    // An overview has no heading by which to find its list, once no entry is as we wrote it.
    if (first?.text === '' && !first.heading && second?.role === 'user')
      listing.sections.splice(0, 2, { ...first, text: second.text });
    const own = history.find(({ path }) => path === stored.path)?.after;
    const sections = listing.sections.map((section) => {
      if (section.role || !isEdited(section)) return section;
      // What garbled a lead has garbled its entry too, and may have strayed into the next ones.
      const isGarbled = own !== undefined && splitPieces(section.text).map(pageOf).some(wasGarbled);
      return withAdopted(section, (piece) => {
        const page = pageOf(piece);
        if (!page || piece.hash === entryHash(page, stored.state.language))
          return page !== undefined;
        return (isGarbled || wasGarbled(page)) && !own?.includes(piece.text);
      });
    });
    return sections.some((each, i) => each !== listing.sections[i]) ? { ...listing, sections } : [];
  });
}

function entryHash(page: StoredPage, language?: Language): string | undefined {
  const { listed } = page.state;
  const words = listed
    ? sayIn(language, 'entry-pages', { count: listed.length })
    : sentenceOf(page);
  return splitPieces(`[[]]: ${words}`)[0]?.hash;
}

/** An adopted piece takes the place of those that it replaces. Others that are gone stay deleted. */
function withAdopted(section: Section, isOurs: (piece: Piece) => boolean): Section {
  const matched = matchPieces(section);
  const adopted = matched.filter(({ piece, fingerprint }) => !fingerprint && isOurs(piece));
  if (adopted.length === 0) return section;
  const reworded = matched.filter((each) => !each.fingerprint && !adopted.includes(each));
  const replaced = new Set(adopted.flatMap(({ replaces }) => replaces));
  for (const each of reworded.flatMap(({ replaces }) => replaces)) replaced.delete(each);

  const slots = section.fingerprints.map((each) => (replaced.has(each) ? [] : [each]));
  const top: string[] = [];
  let slot = top;
  for (const each of matched) {
    if (each.place !== undefined) slot = slots[each.place] ?? top;
    else if (adopted.includes(each)) slot.push(each.piece.hash);
  }
  return { ...section, fingerprints: [...top, ...slots.flat()] };
}

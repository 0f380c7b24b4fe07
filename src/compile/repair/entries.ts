// A merge can leave one device's entry in a listing with the other's state, so that it looks like
// the user's. It is ours while it says what its page does, so it is taken up before the page changes.

import { type Language, sayIn } from '../../messages/message';
import { wordsOf } from '../../text/terms';
import { once } from '../../util/once';
import { lineStart, matchAt } from '../../util/strings';
import type { Change } from '../../wiki/commit/changes';
import { ENTRY } from '../../wiki/compose/listings';
import { sentenceOf } from '../../wiki/compose/summary';
import { openPage, type Page, type StoredPage } from '../../wiki/page/page';
import { type Piece, splitPieces } from '../../wiki/page/pieces';
import { isEdited, matchPieces, type Section } from '../../wiki/page/section';
import type { Wiki } from '../../wiki/wiki';

/**
 * The listings with such entries taken up. `found` is the wiki before its pages were repaired. After
 * a merge, `history` is what this device's last build changed.
 */
export function adoptEntries(wiki: Wiki, found: Wiki, history: Change[]): Page[] {
  const byPath = new Map([...wiki.pages.values()].map((page) => [page.path, page]));
  const pageOf = (line: string) => byPath.get(`${matchAt(ENTRY, line, 0)?.[2] ?? ''}.md`);
  const asFound = (page: StoredPage) => found.pages.get(page.id) ?? page;
  const changes = new Map(history.map((change) => [change.path, change]));

  return wiki.pagesThat('listsPages').flatMap((stored) => {
    const listing = openPage(stored);
    const [first, second] = listing.sections;
    // An overview has no heading by which to find its list, once no entry is as we wrote it.
    if (first?.text === '' && !first.heading && second?.role === 'user')
      listing.sections.splice(0, 2, { ...first, text: second.text });

    // Where both devices rewrote a page, a merge by characters splices their entries for it, and
    // may put the pieces into other entries. A merge by lines keeps both whole, with their state.
    const { before = '', after: own = '' } = changes.get(stored.path) ?? {};
    const { isMerged, isAltered } = asFound(stored).damage ?? {};
    const contested = (isMerged && !isAltered ? [] : own.split('\n'))
      .flatMap((line) => (before.includes(`${line}\n`) ? [] : (pageOf(line) ?? [])))
      .map(asFound)
      .filter(({ path, text }) => text !== changes.get(path)?.after);
    const hasStrayWord = ({ text }: Piece, page: StoredPage) =>
      wordsOf(text).some(
        (word) => !wordsOn(page).has(word) && contested.some((it) => wordsOn(it).has(word)),
      );

    const sections = listing.sections.map((section) => {
      if (section.role || !isEdited(section)) return section;
      const isContested = contested.some(({ path }) => section.text.includes(path.slice(0, -3)));
      return withAdopted(section, (piece) => {
        const [line = ''] = section.text.slice(lineStart(section.text, piece.from)).split('\n', 1);
        const page = pageOf(line);
        if (!page) return false;
        const hashes = [page, asFound(page)].map((it) => entryHash(it, stored.state.language));
        return (
          hashes.includes(piece.hash) ||
          (!own.includes(piece.text) && (isContested || hasStrayWord(piece, page)))
        );
      });
    });
    return sections.some((each, i) => each !== listing.sections[i]) ? { ...listing, sections } : [];
  });
}

const wordsOn = once(({ text }: StoredPage) => new Set(wordsOf(text)));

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

import { findLinks, wikilink } from '../../markdown/links';
import type { Note } from '../../sources/note';
import { createResolver } from '../../sources/resolve';
import { distinct } from '../../util/lists';
import { once } from '../../util/once';
import { setAside, type Unproven } from '../../wiki/edits/set-aside';
import { hasTrait } from '../../wiki/kinds';
import { isUnknownPath } from '../../wiki/page/note-paths';
import type { Page } from '../../wiki/page/page';
import { hashesIn } from '../../wiki/page/pieces';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { isEdited, keysIn, plainSection, type Section } from '../../wiki/page/section';
import { fingerprintHash, noteKeyOf } from '../../wiki/page/state';
import { type Adopted, type AdoptOptions, adoptPieces, type Trust } from './adopt';
import { RepairEvidence } from './evidence';
import type { RepairContext } from './repair-page';
import { adoptListing } from './stateless';

/** Decides whose each unclaimed piece is. Returns whether any text from the notes was among them. */
export function adoptSections(
  page: Page,
  trustIn: (section: Section) => Trust,
  optionsFor: (section: Section) => AdoptOptions,
  handEdits?: ReadonlySet<string>,
): boolean {
  const unproven: Unproven[] = [];
  let hasFoundText = false;
  for (const [i, given] of page.sections.entries()) {
    const trust = trustIn(given);
    if (trust === 'sound' && !isEdited(given)) continue;
    const options = { ...optionsFor(given), handEdits };
    const listing =
      trust === 'sound' ? undefined : adoptListing(given, page, options.evidence.isPage);
    if (listing) page.sections[i] = listing;
    if (listing || (given.role && given.role !== 'user')) continue;
    const adopted = adoptPieces(given, trust, options);
    const isFound = given.role === 'user' && keysIn(adopted.section).size > 0;
    hasFoundText ||= isFound;
    page.sections[i] = isFound ? asContent(adopted.section) : withoutBareHeading(adopted, given);
    for (const { piece, cites } of adopted.unproven)
      unproven.push({ piece, links: linksFor(cites, page) });
  }
  setAside(page, unproven);
  return hasFoundText || unproven.length > 0;
}

function pageTest({ path }: Page, { wiki, settings }: RepairContext): (target: string) => boolean {
  const resolve = createResolver(wiki.filePaths);
  return (target) =>
    target.startsWith(`${settings.wikiFolder}/`) || resolve(target, path) !== undefined;
}

/** What `adoptPieces` needs to know of the rest of the wiki, for each section of this page. */
export function adoptOptions(
  page: Page,
  notes: ReadonlyMap<string, Note>,
  hasLostLines: boolean,
  context: RepairContext,
) {
  const { wiki, vault, renames } = context;
  const evidence = new RepairEvidence(notes, pageTest(page, context));
  const others = wiki.pagesThat('isWritten').filter(({ id }) => id !== page.id);
  const elsewhere = new RecordedCoverage(
    others.map(({ state }) => state),
    renames,
  );
  const uncovered = once(
    (note: Note) => new Set(elsewhere.missing(note).map(({ passage }) => passage)),
  );
  // The user's words may go on citing a note that has left for another page.
  const anywhere = new Set(
    wiki
      .pagesThat('coversNotes')
      .flatMap(({ state }) => state.notes.map(({ path }) => renames.get(path) ?? path)),
  );
  const isNew = (note: Note | undefined) => note !== undefined && !anywhere.has(note.path);
  const piecesIn = once(({ text }: Section) => new Set(hashesIn(text)));
  const keys = new Map([...notes].map(([key, { path }]) => [path, key]));

  return (section: Section): AdoptOptions => {
    const here = new Set(page.sections.flatMap((each) => (each === section ? [] : each.covers)));
    const own = keysIn(section);
    return {
      evidence,
      isCovered(key, passage) {
        const note = notes.get(key);
        return here.has(key + passage.hash) || !note || !uncovered(note).has(passage);
      },
      standsElsewhere: (hash) =>
        page.sections.some((each) => each !== section && piecesIn(each).has(hash)),
      isOurFootnote: (id) => page.footnotes.has(id),
      isForeign: (key) => !own.has(key) && (hasLostLines || isNew(notes.get(key))),
      keyOf: (link) =>
        keys.get(vault.resolve(findLinks(link)[0]?.target ?? '', page.path) ?? '') ?? link,
      isCopy: hasTrait(page.state, 'copiesNotes'),
    };
  };
}

/** A section that was taken for the user's, and has turned out to hold the notes' content. */
function asContent(section: Section): Section {
  const [heading] = section.heading ? plainSection(`## ${section.heading}`).fingerprints : [];
  const rest = section.fingerprints.filter((each) => fingerprintHash(each) !== heading);
  const own =
    section.fingerprints.length > rest.length
      ? section.fingerprints
      : [...(heading ? [heading] : []), ...rest];
  return { ...section, role: undefined, fingerprints: own };
}

/** A heading goes with the last of its text. */
function withoutBareHeading({ section }: Adopted, given: Section): Section {
  if (given.role !== 'user') return section;
  const isBare = section.text !== given.text && section.text === `## ${given.heading}`;
  return { ...given, text: isBare ? '' : section.text };
}

/** A link to the note behind each footnote id or key. */
function linksFor(cites: string[], { footnotes, state }: Page): string[] {
  const links = cites.map((id) => {
    const record = state.notes.find(({ key }) => key === noteKeyOf(id));
    return record && !isUnknownPath(record.path)
      ? wikilink(record.path)
      : (footnotes.get(id) ?? id);
  });
  return distinct(links);
}

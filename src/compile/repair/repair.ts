// Takes up again, in place and with no model, the pages that a merge or an accident has spoilt.

import type { Host } from '../../host';
import { findLinks, wikilink } from '../../markdown/links';
import type { Settings } from '../../settings';
import type { Note, Passage } from '../../sources/note';
import { createResolver } from '../../sources/resolve';
import type { NoteFile, Vault } from '../../sources/vault';
import { once } from '../../util/once';
import { mapInSlices } from '../../util/scheduler';
import { folderOf, matchesOf, withPlainLineEnds } from '../../util/strings';
import type { Change } from '../../wiki/commit/changes';
import { lastBuild } from '../../wiki/commit/journal';
import { type Staged, stagePages } from '../../wiki/commit/stage';
import { describeNote, noteKeys } from '../../wiki/compose/compose';
import { summaryOf } from '../../wiki/compose/summary';
import { setAside, type Unproven } from '../../wiki/edits/set-aside';
import { hasTrait } from '../../wiki/kinds';
import { SUBJECTS_FOLDER } from '../../wiki/names';
import { refreshFootnotes } from '../../wiki/page/footnotes';
import { isUnknownPath, pathId } from '../../wiki/page/note-paths';
import { contentOf, newPage, openPage, type Page, type StoredPage } from '../../wiki/page/page';
import { splitPieces } from '../../wiki/page/pieces';
import { listOf, splitPage } from '../../wiki/page/properties';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { isEdited, keysIn, plainSection, type Section } from '../../wiki/page/section';
import { fingerprintHash, KEY_LENGTH, type NoteRecord } from '../../wiki/page/state';
import { type Damage, readState, withoutConflictMarkers } from '../../wiki/page/state-line';
import type { Wiki } from '../../wiki/wiki';
import { type Adopted, type AdoptOptions, adoptPieces, type Trust } from './adopt';
import { adoptEntries } from './entries';
import { Evidence } from './evidence';
import { type LastChange, restoreLead } from './garbled-lead';
import { adoptListing, deletedSections, splitAtHeadings } from './stateless';
import { joinVersions } from './versions';

const DEFINITIONS = /^\[\^([a-z\d]{4})(?:-[a-z\d]{4})?\]:\s*(.*)/gm;

interface Context {
  vault: Vault;
  wiki: Wiki;
  renames: Map<string, string>;
  settings: Settings;
  files: Map<string, NoteFile>;
  /** What this device's last build changed. */
  history: () => Promise<Change[]>;
}

/** The wiki with its pages repaired, and the changes that a build makes first. */
export async function stageRepairs(
  read: Omit<Context, 'files' | 'history'>,
  { clock, store }: Pick<Host, 'clock' | 'store'>,
): Promise<Staged> {
  const { wiki, vault, settings } = read;
  let history: Promise<Change[]> | undefined;
  const context = {
    ...read,
    files: new Map(vault.notes.map((file) => [file.path, file])),
    history: () => (history ??= lastBuild(store)),
  };
  const suspects = [...wiki.pages.values()].filter(
    (page) => page.damage ?? (mayBeAhead(page, context) || lacksLink(page)),
  );
  const pages = await mapInSlices(suspects, clock, (page) => repairPage(page, context));
  const staged = await stagePages(
    { wiki, changes: [], conflicts: new Set<string>() },
    pages.filter((page) => page !== undefined),
    { clock, settings },
  );
  const listings = adoptEntries(staged.wiki, wiki, (await history) ?? []);
  return stagePages(staged, listings, { clock, settings });
}

/** A merge may keep the other device's text and this one's state, which then knows nothing of it. */
function mayBeAhead({ state, text }: StoredPage, { files }: Context): boolean {
  if (!hasTrait(state, 'coversNotes')) return false;
  const keys = new Set(state.notes.map(({ key }) => key));
  return (
    state.notes.some(({ path, hash }) => (files.get(path)?.hash ?? hash) !== hash) ||
    matchesOf(DEFINITIONS, text).some(([, key = '']) => !keys.has(key))
  );
}

/** A merge may keep a section, and drop its note from the properties and the footnotes. */
function lacksLink({ state, text, isFormat1 }: StoredPage): boolean {
  const lacks = ({ key, path }: NoteRecord) =>
    !isUnknownPath(path) &&
    !text.includes(path.replace(/\.md$/, '')) &&
    !text.includes(`\n[^${key}`);
  return !isFormat1 && hasTrait(state, 'isWritten') && state.notes.some(lacks);
}

function isIncomplete(damage: Damage | undefined): boolean {
  return (
    damage !== undefined &&
    ((damage.missing ?? 1) > 0 || damage.lines.some((line) => !line.isIntact))
  );
}

function lastChangeOf({ id, path }: Page, history: Change[]): LastChange | undefined {
  const change = history.find((each) => each.path === path);
  const [before, after] = [change?.before, change?.after].map((text = '') => {
    const stored = readState({ path, text });
    return typeof stored === 'string' ? undefined : openPage({ id, path, text, ...stored });
  });
  return before && after && [before, after];
}

async function repairPage(stored: StoredPage, context: Context): Promise<Page | undefined> {
  const { damage } = stored;
  if (!damage && !lacksLink(stored) && !openPage(stored).sections.some(isEdited)) return undefined;
  const text = withoutConflictMarkers(withPlainLineEnds(stored.text));
  const { state, notes } = await withLinkedNotes({ ...stored, text }, context);
  const page = openPage({ ...stored, text, state });
  page.origin &&= { ...page.origin, stored };
  if (damage ?? lacksLink(stored))
    for (const [key, note] of notes) refreshFootnotes(page.footnotes, key, note, true);

  const altered = damage ? joinVersions(page, damage.lines, notes) : new Set<Section>();
  const hasLostLines = isIncomplete(damage);
  // An altered line that fits no text says nothing, and its text is among what no line claims.
  const isVoid = (section: Section) =>
    altered.has(section) || (hasLostLines && hasTrait(state, 'listsPages'));
  page.sections = page.sections.filter((section) => section.text || !isVoid(section));
  const trustIn = (section: Section): Trust =>
    section.role === 'user' && hasLostLines
      ? 'lost'
      : altered.has(section) || (damage && stored.isFormat1)
        ? 'altered'
        : 'sound';
  page.sections = page.sections.flatMap((s) => (s.role === 'user' ? splitAtHeadings(s) : s));
  const versions = hasTrait(state, 'isWritten') && lastChangeOf(page, await context.history());
  if (versions) restoreLead(page, versions, notes);

  const isPage = pageTest(page, context);
  const evidence = new Evidence(notes, isPage);
  const options = adoptOptions(page, stored, evidence, context);
  const unproven: Unproven[] = [];
  let hasFoundText = false;
  for (const [i, given] of page.sections.entries()) {
    const trust = trustIn(given);
    const listing = trust === 'sound' ? undefined : adoptListing(given, page, isPage);
    if (listing) page.sections[i] = listing;
    if (listing ?? (!isEdited(given) && trust === 'sound')) continue;
    if (given.role && given.role !== 'user') continue;
    const adopted = adoptPieces(given, trust, options(given));
    const isFound = given.role === 'user' && keysIn(adopted.section).size > 0;
    hasFoundText ||= isFound || adopted.unproven.length > 0;
    page.sections[i] = isFound ? asContent(adopted.section) : withoutBareHeading(adopted, given);
    unproven.push(
      ...adopted.unproven.map(({ piece, cites }) => ({ piece, links: linksFor(cites, page) })),
    );
  }
  setAside(page, unproven);

  if (damage?.missing && damage.missing > 0 && !damage.isMerged && !hasFoundText) {
    const after = page.sections.findLastIndex((section) => !section.role);
    page.sections.splice(after + 1, 0, ...deletedSections(page, uncoveredOn(page, notes, context)));
  }
  if (damage) refreshState(page, notes, context.settings);
  return page;
}

/** The page's state with a record for each note that it names, and those notes that can be read. */
async function withLinkedNotes({ id, path, text, state }: StoredPage, context: Context) {
  const { vault, files, renames } = context;
  const read = async (from: string) => {
    const now = renames.get(from) ?? from;
    return vault.optedOut.has(now) ? vault.peek(now) : files.get(now)?.parse();
  };
  const pathsIn = (links: string) =>
    findLinks(links).flatMap(({ target }) => vault.resolve(target, path) ?? []);
  const named = [
    ...listOf(splitPage(text).front, 'sources').flatMap(pathsIn),
    ...matchesOf(DEFINITIONS, text).flatMap(([, key = '', link = '']) =>
      pathsIn(link).filter((each) => pathId(each).startsWith(key)),
    ),
  ];
  const page = { ...newPage(id, path, state), state: { ...state, notes: [...state.notes] } };
  const keyFor = noteKeys(page);
  const recorded = new Set(state.notes.map((record) => renames.get(record.path) ?? record.path));
  for (const each of new Set(named)) {
    const note = recorded.has(each) ? undefined : await read(each);
    if (note) keyFor(note);
  }
  const notes = new Map<string, Note>();
  for (const record of page.state.notes) {
    const note = await read(record.path);
    if (note) notes.set(record.key, note);
  }
  return { state: page.state, notes };
}

function pageTest({ path }: Page, { wiki, settings }: Context): (target: string) => boolean {
  const resolve = createResolver(wiki.filePaths);
  return (target) =>
    target.startsWith(`${settings.wikiFolder}/`) || resolve(target, path) !== undefined;
}

function adoptOptions(page: Page, stored: StoredPage, evidence: Evidence, context: Context) {
  const { wiki, vault, renames } = context;
  const others = wiki.pagesThat('isWritten').filter(({ id }) => id !== page.id);
  const elsewhere = new RecordedCoverage(
    others.map(({ state }) => state),
    renames,
  );
  const open = once((note: Note) => new Set(elsewhere.missing(note).map(({ passage }) => passage)));
  // The user's words may go on citing a note that has left for another page.
  const anywhere = new Set(
    wiki
      .pagesThat('coversNotes')
      .flatMap(({ state }) => state.notes.map(({ path }) => renames.get(path) ?? path)),
  );
  const isNew = (note: Note | undefined) => note !== undefined && !anywhere.has(note.path);
  const hashesIn = once(({ text }: Section) => new Set(splitPieces(text).map(({ hash }) => hash)));
  const keys = new Map([...evidence.notes].map(([key, { path }]) => [path, key]));
  const hasLostLines = isIncomplete(stored.damage);

  return (section: Section): AdoptOptions => {
    const here = new Set(page.sections.flatMap((each) => (each === section ? [] : each.covers)));
    const own = keysIn(section);
    return {
      evidence,
      isCovered(key, passage) {
        const note = evidence.notes.get(key);
        return here.has(key + passage.hash) || !note || !open(note).has(passage);
      },
      standsElsewhere: (hash) =>
        page.sections.some((each) => each !== section && hashesIn(each).has(hash)),
      isOurFootnote: (id) => page.footnotes.has(id),
      isForeign: (key) => !own.has(key) && (hasLostLines || isNew(evidence.notes.get(key))),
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
    const record = state.notes.find(({ key }) => key === id.slice(0, KEY_LENGTH));
    return record && !isUnknownPath(record.path)
      ? wikilink(record.path)
      : (footnotes.get(id) ?? id);
  });
  return [...new Set(links)];
}

/** The passages of the page's unchanged notes that no page covers. */
function uncoveredOn(
  page: Page,
  notes: ReadonlyMap<string, Note>,
  { wiki, renames, files }: Context,
) {
  const coverage = new RecordedCoverage(
    wiki.pagesThat('coversNotes').map(({ state }) => state),
    renames,
  );
  return page.state.notes.flatMap(({ key, hash }): { note: Note; passages: Passage[] }[] => {
    const note = notes.get(key);
    if (note?.hash !== hash || !files.has(note.path)) return [];
    const passages = coverage.missing(note).map(({ passage }) => passage);
    return passages.length > 0 ? [{ note, passages }] : [];
  });
}

/** What follows from the text is found again, and what only the lost line knew is guessed. */
function refreshState(page: Page, notes: ReadonlyMap<string, Note>, settings: Settings): void {
  const { state } = page;
  state.notes = state.notes.map((record) => {
    const note = notes.get(record.key);
    const isCurrent = note?.hash === record.hash && note.path === record.path;
    return isCurrent && !record.order ? { ...record, ...describeNote(note) } : record;
  });
  if (!hasTrait(state, 'isWritten')) return;
  Object.assign(state, { summary: summaryOf(page), linked: undefined });
  if (contentOf(page).some(({ stale }) => stale)) state.stale = true;
  if (page.origin?.stored.damage?.missing !== undefined || settings.grouping !== 'subjects') return;
  const rooms = new Set([...notes.values()].map(({ room }) => room));
  state.grouping = 'subjects';
  if (folderOf(page.path).endsWith(`/${SUBJECTS_FOLDER}`) || rooms.size > 1)
    state.isSubject ??= state.room === '' || undefined;
}

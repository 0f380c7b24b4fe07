// Takes a damaged page up again, in place and with no model.

import { findLinks } from '../../markdown/links';
import type { Settings } from '../../settings';
import type { Note, Passage } from '../../sources/note';
import type { NoteFile, Vault } from '../../sources/vault';
import { folderOf, matchesOf, withPlainLineEnds } from '../../util/strings';
import type { Change } from '../../wiki/commit/changes';
import { describeNote, noteKeys } from '../../wiki/compose/compose';
import { summaryOf } from '../../wiki/compose/summary';
import { hasTrait } from '../../wiki/kinds';
import { SUBJECTS_FOLDER } from '../../wiki/names';
import { refreshFootnotes } from '../../wiki/page/footnotes';
import { isUnknownPath, pathId } from '../../wiki/page/note-paths';
import { contentOf, newPage, openPage, type Page, type StoredPage } from '../../wiki/page/page';
import { listOf, splitPage } from '../../wiki/page/properties';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { isEdited, type Section } from '../../wiki/page/section';
import { joinRecords, type SectionLine } from '../../wiki/page/section-line';
import type { NoteRecord } from '../../wiki/page/state';
import { sectionLinesOf, withoutConflictMarkers } from '../../wiki/page/state-line';
import type { Wiki } from '../../wiki/wiki';
import type { Trust } from './adopt';
import { adoptOptions, adoptSections } from './adopt-sections';
import { isLead, restoreLead } from './garbled-lead';
import { LastChange } from './last-build';
import { deletedSections, splitAtHeadings } from './stateless';
import { dropStrays, joinVersions } from './versions';

const DEFINITIONS = /^\[\^([a-z\d]{4})(?:-[a-z\d]{4})?\]:\s*(.*)/gm;

export interface RepairContext {
  vault: Vault;
  wiki: Wiki;
  renames: Map<string, string>;
  settings: Settings;
  files: Map<string, NoteFile>;
  /** Whether any page shows that two devices' builds were merged. The log nearly always does. */
  isMerged: boolean;
  /** What this device's last build changed. */
  history: () => Promise<Change[]>;
}

/** Undefined if the page's state fits its text. */
export async function repairPage(
  stored: StoredPage,
  context: RepairContext,
): Promise<Page | undefined> {
  const { damage } = stored;
  if (!damage && !lacksLink(stored) && !openPage(stored).sections.some(isEdited)) return undefined;
  const last = hasTrait(stored.state, 'isWritten')
    ? LastChange.of(stored, await context.history())
    : undefined;
  const found = sectionLinesOf(stored);
  const lost = last?.lostLines(stored.text, found) ?? [];
  const lines = [...found, ...lost];
  const { page, notes } = await openWith(lines, stored, context);
  const isDamaged = damage !== undefined || lost.length > 0;
  if (isDamaged || lacksLink(stored))
    for (const [key, note] of notes) refreshFootnotes(page.footnotes, key, note, true);

  const linesOf = joinVersions(page, lines, notes, last?.pieces);
  if (isDamaged) dropStrays(page, lines);
  const hasOthersLines = context.isMerged && found.some((line) => last?.hasLine(line) === false);
  const altered = new Set<Section>();
  for (const [section, versions] of linesOf) {
    const own = versions.filter((line) => found.includes(line));
    const isVouchedFor = own.length > 0 && own.every((line) => line.isIntact);
    if (!isVouchedFor || (hasOthersLines && last?.isContested(section, own, notes)))
      altered.add(section);
  }
  // An altered line that fits no text says nothing, and its text is among what no line claims.
  const hasLostLines = damage !== undefined && (damage.isAltered || (damage.missing ?? 1) > 0);
  const isUnreliable = (section: Section) =>
    altered.has(section) || (hasLostLines && hasTrait(page.state, 'listsPages'));
  page.sections = page.sections
    .filter((section) => section.text || !isUnreliable(section))
    .flatMap((section) => (section.role === 'user' ? splitAtHeadings(section) : section));

  const isLeadDamaged =
    [...altered].some(isLead) ||
    (damage?.isAltered === true && !found.some((line) => line.isIntact && isLead(line.record)));
  const leadRemains = last && restoreLead(page, last, notes, isLeadDamaged);
  const trustIn = (section: Section): Trust => {
    if (section === leadRemains || (section.role === 'user' && hasLostLines)) return 'lost';
    return altered.has(section) || (damage && stored.isFormat1) ? 'altered' : 'sound';
  };
  const options = adoptOptions(page, notes, hasLostLines, context);
  const hasFoundText = adoptSections(page, trustIn, options, last?.handEdits);

  if (damage && (damage.missing ?? 0) > 0 && !damage.isMerged && !hasFoundText) {
    const after = page.sections.findLastIndex((section) => !section.role);
    page.sections.splice(after + 1, 0, ...deletedSections(page, uncoveredOn(page, notes, context)));
  }
  if (isDamaged || altered.size > 0) refreshState(page, notes, context.settings);
  return page;
}

/** A merge may keep a section, and drop its note from the properties and the footnotes. */
export function lacksLink({ state, text, isFormat1 }: StoredPage): boolean {
  const lacks = ({ key, path }: NoteRecord) =>
    !isUnknownPath(path) &&
    !text.includes(path.replace(/\.md$/, '')) &&
    !text.includes(`\n[^${key}`);
  return !isFormat1 && hasTrait(state, 'isWritten') && state.notes.some(lacks);
}

/** The key and the link of each footnote that looks like ours. */
export function definedNotes(text: string): { key: string; link: string }[] {
  return matchesOf(DEFINITIONS, text).map(([, key = '', link = '']) => ({ key, link }));
}

/** Opens the page without conflict markers, as these lines describe it, and reads its notes. */
async function openWith(lines: SectionLine[], stored: StoredPage, context: RepairContext) {
  const text = withoutConflictMarkers(withPlainLineEnds(stored.text));
  const described = {
    sections: lines.map((line) => line.record),
    notes: joinRecords(lines.flatMap((line) => line.notes)),
  };
  const given = stored.isFormat1 ? stored.state : { ...stored.state, ...described };
  const { state, notes } = await withLinkedNotes({ ...stored, text, state: given }, context);
  const page = openPage({ ...stored, text, state });
  page.origin &&= { ...page.origin, stored };
  return { page, notes };
}

/** The page's state with a record for each note that it names, and those notes that can be read. */
async function withLinkedNotes({ id, path, text, state }: StoredPage, context: RepairContext) {
  const { vault, files, renames } = context;
  const read = async (from: string) => {
    const now = renames.get(from) ?? from;
    return vault.optedOut.has(now) ? vault.peek(now) : files.get(now)?.parse();
  };
  const pathsIn = (links: string) =>
    findLinks(links).flatMap(({ target }) => vault.resolve(target, path) ?? []);
  const named = [
    ...listOf(splitPage(text).front, 'sources').flatMap(pathsIn),
    ...definedNotes(text).flatMap(({ key, link }) =>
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

/** The passages of the page's unchanged notes that no page covers. */
function uncoveredOn(
  page: Page,
  notes: ReadonlyMap<string, Note>,
  { wiki, renames, files }: RepairContext,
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

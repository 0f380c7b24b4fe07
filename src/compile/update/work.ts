import type { Clock } from '../../host';
import { type Note, type Source, sourcesOf } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { append, groupBy, sum } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { contentOf, type Page } from '../../wiki/page/page';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { isEdited, keysIn, type Section } from '../../wiki/page/section';
import { noteKeyOf } from '../../wiki/page/state';
import { byPassage } from '../../wiki/render/draft';
import { diffPages, diffRoom } from '../diff/diff';
import type { Room, Snapshot } from '../snapshot';
import { updatePage } from './update-page';

/** More new text than this gets sections of its own, so that no rewrite grows large. */
const MAX_INSERTION = 5000;

/** A written page, and what a model has yet to do for it. */
export interface PageWork {
  readonly page: Page;
  /** The page's notes by key, but for the frozen ones. */
  readonly notes: ReadonlyMap<string, Note>;
  /** Their passages, by ref. */
  readonly passages: ReadonlyMap<string, Source>;
  /** The sections to rewrite, each with the new passages that join it. */
  readonly due: ReadonlyMap<Section, Source[]>;
  /** Passages for new sections. */
  readonly added: Source[];
  /** Whether the model has written any of it in this build. */
  readonly isWritten?: boolean;
}

export interface RoomWork {
  /** The pages that something has changed for. */
  pages: PageWork[];
  /** The notes that no written page has. */
  unplaced: NoteFile[];
}

/** The work that brings a room's written pages up to date. */
export async function findWork(
  room: Room,
  snapshot: Snapshot,
  { clock, rebuild }: { clock: Clock; rebuild: boolean },
): Promise<RoomWork> {
  const { changed, unchanged, incomplete } = diffRoom(room, snapshot, rebuild);
  const diffs = await diffPages(changed, room.name, snapshot, clock);
  const pages = await mapInSlices(diffs, clock, (diff) => {
    const work = workOn(updatePage(diff, snapshot), diff.notes);
    return rebuild ? startOver(work) : work;
  });

  const coverage = new RecordedCoverage([
    ...unchanged.map((page) => page.state),
    ...pages.map(({ page }) => ({ notes: page.state.notes, sections: page.sections })),
  ]);
  const holders = groupBy(
    pages.flatMap((work, index) => {
      const keys = keysIn(contentOf(work.page));
      return [...work.notes].flatMap(([key, note]) => (keys.has(key) ? { index, key, note } : []));
    }),
    ({ note }) => note.path,
  );
  for (const own of holders.values()) {
    const holder = own.find(({ index }) => pages[index]?.due.size) ?? own[0];
    const work = holder && pages[holder.index];
    if (work) pages[holder.index] = withPassages(work, holder.key, coverage.missing(holder.note));
  }
  return { pages, unplaced: incomplete.filter((file) => !holders.has(file.path)) };
}

export function workOn(page: Page, notes: PageWork['notes'] = new Map()): PageWork {
  const passages = new Map(
    [...notes].flatMap(([key, note]) =>
      sourcesOf(note).map((source) => [key + source.passage.hash, source] as const),
    ),
  );
  const hasLeft = (ref: string) => notes.has(noteKeyOf(ref)) && !passages.has(ref);
  const due = contentOf(page).filter(
    (section) => section.stale || [...section.covers, ...section.alsoUses].some(hasLeft),
  );
  return { page, notes, passages, due: new Map(due.map((section) => [section, []])), added: [] };
}

/** The passages behind these refs that the notes still have. */
export function sourcesFor(work: PageWork, refs: string[]): Source[] {
  return refs.flatMap((ref) => work.passages.get(ref) ?? []);
}

/** The notes that these sections have text from, but for the frozen ones. */
export function notesIn(work: PageWork, sections: Section[]): Note[] {
  return [...keysIn(sections)].flatMap((key) => work.notes.get(key) ?? []);
}

/** A section with text from a frozen note cannot be rewritten, as that note cannot be sent. */
export function isWritable(work: PageWork, section: Section): boolean {
  return [...keysIn(section)].every((key) => work.notes.has(key));
}

/** Whether a section can be thrown away and written anew: nothing in it is the user's. */
export function isReplaceable(work: PageWork, section: Section): boolean {
  return isWritable(work, section) && !isEdited(section);
}

/** Finds sections for the new passages of a note that the page already has. */
function withPassages(work: PageWork, key: string, sources: Source[]): PageWork {
  if (sources.length === 0) return work;
  const own = contentOf(work.page).filter(
    (section) => section.heading && keysIn(section).has(key) && isWritable(work, section),
  );
  // Sections that are rewritten anyway are the cheapest, and most often held the old wording.
  const dueAnyway = own.filter((section) => work.due.has(section));
  const candidates = dueAnyway.length > 0 ? dueAnyway : own;
  let [section] = candidates;
  if (!section || sum(sources, ({ passage }) => passage.text.length) > MAX_INSERTION) {
    return { ...work, added: work.added.concat(sources) };
  }
  const sectionOfRef = new Map(
    candidates.flatMap((each) => [...each.alsoUses, ...each.covers].map((ref) => [ref, each])),
  );
  const fresh = byPassage(sources);
  const due = new Map([...work.due].map(([each, joining]) => [each, [...joining]]));
  for (const passage of work.notes.get(key)?.passages ?? []) {
    section = sectionOfRef.get(key + passage.hash) ?? section;
    const source = fresh.get(passage);
    if (source) append(due, section, source);
  }
  return { ...work, due };
}

/** For a rebuild: unedited sections go, so that their notes are planned anew. The rest are due. */
function startOver(work: PageWork): PageWork {
  const sections = work.page.sections.filter((s) => s.role || !isReplaceable(work, s));
  const page = { ...work.page, sections };
  const due = contentOf(page).filter((section) => isWritable(work, section));
  return { ...work, page, due: new Map(due.map((section) => [section, []])) };
}

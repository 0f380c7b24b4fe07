import type { Clock } from '../../host';
import type { Model } from '../../llm/model';
import type { Settings } from '../../settings';
import {
  type Note,
  type NoteSources,
  type Passage,
  type Source,
  sourcesOf,
} from '../../sources/note';
import { isNamedByDate } from '../../sources/note-date';
import { append, groupBy, sum } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { regenerate } from '../../wiki/edits/regenerate';
import { settleLanguage } from '../../wiki/page/language';
import { contentOf, copyPage, type Page, type StoredPage } from '../../wiki/page/page';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { isEdited, keysIn, type Section } from '../../wiki/page/section';
import { noteKeyOf, type PageState, spansRooms } from '../../wiki/page/state';
import { byPassage } from '../../wiki/render/draft';
import { diffPages, diffRoom, isGroupedOtherwise } from '../diff/diff';
import { refsCovered, sourcesByRef } from '../read/refs';
import { rejectedShares, type Room, writtenPagesOf } from '../read/rooms';
import type { Snapshot } from '../read/snapshot';
import { LONG_NOTE, requestLength } from '../request/size';
import { updatePage } from './update-page';

/** More new text than this gets sections of its own, so that no rewrite grows large. */
export const MAX_INSERTION = 5000;

/** A written page, and what a model has yet to do for it. */
export interface PageWork {
  readonly page: Page;
  /** The page's notes by key, but for the frozen ones. */
  readonly notes: ReadonlyMap<string, Note>;
  /** Their passages, by ref. */
  readonly passages: ReadonlyMap<string, Source>;
  /** The sections that no longer say what the notes do. */
  readonly due: ReadonlySet<Section>;
  /** The new passages that join each section. */
  readonly joining: ReadonlyMap<Section, Source[]>;
  /** Passages for new sections, and the headings that the plan proposed for them. */
  readonly added: Source[];
  readonly headings: ReadonlyMap<Passage, string>;
  /** New passages of other pages that may overturn what this one's lead says. */
  readonly elsewhere: Source[];
  /** Other sections that the new passages bear on. Any that is not rewritten with them is stale. */
  readonly affected: ReadonlySet<Section>;
  /** Whether it has just lost sections to other pages, or is one of those. */
  readonly isSplit?: boolean;
  /** Whether the model has written any of it in this build. */
  readonly wasRewritten?: boolean;
}

export interface Work {
  rooms: Room[];
  /** The pages whose passages are planned anew, for a rebuild or a change of grouping. */
  startingOver: ReadonlySet<StoredPage>;
  /** The pages that something has changed for. */
  pages: PageWork[];
  /** Note by note, the passages that the plan has to find a page for. */
  unplaced: NoteSources[];
}

export interface WorkOptions {
  clock: Clock;
  /** Without one, pages only follow what code can do, and are marked stale for the rest. */
  model?: Model;
  rebuild?: boolean;
}

/** The work that brings the rooms' written pages up to date. Only a rebuild takes rejected passages. */
export async function findWork(
  given: Room[],
  snapshot: Snapshot,
  { clock, model, rebuild }: WorkOptions,
): Promise<Work> {
  const rooms = model && rebuild ? given.map((room) => ({ ...room, merged: [] })) : given;
  const written = writtenPagesOf(rooms, snapshot);
  const startingOver = new Set(
    written.filter((page) => model && (rebuild || isGroupedOtherwise(page, snapshot))),
  );
  const ids = new Set([...startingOver].map((page) => page.id));
  const roomDiffs = await mapInSlices(rooms, clock, (room) => diffRoom(room, snapshot, ids));
  const changed = new Set(roomDiffs.flatMap((diff) => diff.changed));
  const stored = groupBy(written, (page) => changed.has(page.id));
  const diffs = await diffPages(stored.get(true) ?? [], snapshot, clock);
  const pages = await mapInSlices(diffs, clock, (diff) => {
    const work = workOn(updatePage(diff, snapshot), diff.notes, snapshot);
    return startingOver.has(diff.stored) ? startOver(work, snapshot.settings) : work;
  });

  const coverage = new RecordedCoverage(
    [
      ...[...(stored.get(false) ?? []), ...rooms.flatMap(rejectedShares)].map((page) => page.state),
      ...pages.map(({ page }) => ({ notes: page.state.notes, sections: page.sections })),
    ],
    snapshot.renames,
  );
  const holders = groupBy(
    pages.flatMap((work, index) => {
      const keys = keysIn(contentOf(work.page));
      return [...work.notes].flatMap(([key, note]) => (keys.has(key) ? { index, key, note } : []));
    }),
    ({ note }) => note.path,
  );
  const incomplete = roomDiffs.flatMap((diff) => diff.incomplete.map((file) => file.path));
  const inRooms = new Set(rooms.flatMap((room) => room.notes.map((file) => file.path)));
  const paths = new Set([...incomplete, ...holders.keys()].filter((path) => inRooms.has(path)));

  const unplaced = await mapInSlices(paths, clock, (path) => {
    const note = snapshot.files.get(path)?.parse();
    if (!note) return [];
    const own = holders.get(path) ?? [];
    let missing = coverage.missing(note);
    // In a note on several things, only an edited passage is known to belong where the old one did.
    const isMixed =
      isNamedByDate(path) || (own.length > 1 && requestLength(sourcesOf(note)) <= LONG_NOTE);
    const likeliest = own.find(({ index }) => pages[index]?.due.size) ?? own[0];
    for (const holder of own) {
      const [work, diff] = [pages[holder.index], diffs[holder.index]];
      if (!work || !diff) continue;
      const wasHere = ({ passage }: Source) => {
        const was = diff.edited.get(passage);
        return (
          was !== undefined &&
          work.page.sections.some((s) => s.covers.some((ref) => ref.startsWith(was)))
        );
      };
      // The rest of the note may be missing only because its own page starts over.
      const takesAll = !isMixed && !(work.page.state.isKept && startingOver.has(diff.stored));
      const mine = missing.filter((source) => (takesAll ? holder === likeliest : wasHere(source)));
      pages[holder.index] = withPassages(work, holder.key, mine);
      missing = missing.filter((source) => !mine.includes(source));
    }
    return missing.length > 0 ? [{ note, sources: missing }] : [];
  });
  return { rooms: given, startingOver, pages, unplaced: unplaced.flat() };
}

export function workOn(page: Page, all: PageWork['notes'], { settings }: Snapshot): PageWork {
  // With folders no request mixes rooms, so a page that still spans them waits to be regrouped.
  const notes =
    spansRooms(page.state) && settings.grouping === 'folders' ? new Map<string, Note>() : all;
  const passages = sourcesByRef(notes);
  const hasLeft = (ref: string) => notes.has(noteKeyOf(ref)) && !passages.has(ref);
  const due = contentOf(page).filter(
    (section) => section.stale || [...section.covers, ...section.alsoUses].some(hasLeft),
  );
  const nothingNew = {
    joining: new Map(),
    added: [],
    headings: new Map(),
    elsewhere: [],
    affected: new Set<Section>(),
  };
  return { page, notes, passages, due: new Set(due), ...nothingNew };
}

/** A work whose page can be changed, and each section's counterpart in it. */
export function copyWork(given: PageWork): { work: PageWork; own: (section: Section) => Section } {
  const page = copyPage(given.page);
  const copies = new Map(given.page.sections.map((section, i) => [section, page.sections[i]]));
  const own = (section: Section) => copies.get(section) ?? section;
  const work = {
    ...given,
    page,
    due: new Set([...given.due].map(own)),
    affected: new Set([...given.affected].map(own)),
    joining: new Map([...given.joining].map(([section, sources]) => [own(section), sources])),
  };
  return { work, own };
}

/** The passages that the page is yet to get. */
export function newSources({ joining, added }: PageWork): Source[] {
  return [...[...joining.values()].flat(), ...added];
}

/** The passages behind these refs that the notes still have. */
export function sourcesFor(work: PageWork, refs: string[]): Source[] {
  return refs.flatMap((ref) => work.passages.get(ref) ?? []);
}

/** Those that these sections cover. */
export function coveredBy(work: PageWork, sections: Section[]): Source[] {
  return sourcesFor(work, refsCovered(sections));
}

/** The notes that these sections have text from, but for the frozen ones. */
export function notesOfSections(work: PageWork, sections: Section[]): Note[] {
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

/** The work with the passages that were only copied to the page as new ones, to be written freely. */
export function withCopiesAsNew(work: PageWork): PageWork {
  const isCopy = (section: Section) =>
    section.stale && section.verbatim === section.covers.length && isReplaceable(work, section);
  const copies = work.page.state.isKept ? contentOf(work.page).filter(isCopy) : [];
  if (copies.length === 0) return work;
  // New passages get a lead in any case.
  const emptyLead = contentOf(work.page).filter(
    (it) => !it.heading && it.fingerprints.length === 0 && !it.text,
  );
  const stays = (section: Section) => ![...copies, ...emptyLead].includes(section);
  const sources = copies.flatMap((section) => [
    ...sourcesFor(work, section.covers),
    ...(work.joining.get(section) ?? []),
  ]);
  return {
    ...work,
    page: { ...work.page, sections: work.page.sections.filter(stays) },
    due: new Set([...work.due].filter(stays)),
    affected: new Set([...work.affected].filter(stays)),
    joining: new Map([...work.joining].filter(([section]) => stays(section))),
    added: [...sources, ...work.added],
  };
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
  const joining = new Map([...work.joining].map(([each, own]) => [each, [...own]]));
  for (const passage of work.notes.get(key)?.passages ?? []) {
    section = sectionOfRef.get(key + passage.hash) ?? section;
    const source = fresh.get(passage);
    if (source) append(joining, section, source);
  }
  return { ...work, joining, due: new Set([...work.due, ...joining.keys()]) };
}

/**
 * For a rebuild or a change of grouping: unedited sections go, so that their passages are planned
 * anew, and the rest are due, as are all of a page that the owner shaped. Of a page that may no
 * longer span rooms, only the user's words stay.
 */
function startOver(work: PageWork, { grouping, language }: Settings): PageWork {
  if (spansRooms(work.page.state) && grouping === 'folders') {
    const page = copyPage(work.page);
    regenerate(page, []);
    return { ...work, page, due: new Set() };
  }
  const { isKept } = work.page.state;
  const sections = work.page.sections.filter((s) => isKept || s.role || !isReplaceable(work, s));
  const state: PageState = {
    ...work.page.state,
    grouping: grouping === 'subjects' ? grouping : undefined,
    // A room's page on a subject stays the room's.
    isSubject:
      (work.page.state.grouping ?? 'folders') === grouping ? work.page.state.isSubject : undefined,
    language: undefined,
  };
  settleLanguage(
    state,
    language,
    [...work.passages.values()].map(({ passage }) => passage),
  );
  const page = { ...work.page, sections, state };
  return {
    ...work,
    page,
    due: new Set(contentOf(page).filter((section) => isWritable(work, section))),
  };
}

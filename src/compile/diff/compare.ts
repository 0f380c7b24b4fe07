import type { Note, Source } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { append, groupBy, sum } from '../../util/lists';
import { contentOf, openPage, type Page, type StoredPage } from '../../wiki/page/page';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { isEdited, keysIn, type Section } from '../../wiki/page/section';
import { noteKeyOf, passageHashOf } from '../../wiki/page/state';
import { byPassage } from '../../wiki/render/draft';
import type { Room, Snapshot } from '../snapshot';
import { follow, isOutdated } from './follow';

/** More new text than this gets sections of its own, so that no rewrite grows large. */
const MAX_INSERTION = 5000;

/** What a model has to do for one topic page. */
export class PageWork {
  /** The sections to rewrite, each with the new passages that join it. */
  readonly due = new Map<Section, Source[]>();
  /** Passages for new sections. */
  added: Source[] = [];
  /** The current passages of the page's notes, by ref. Frozen notes have none. */
  private readonly current = new Map<string, Source>();

  constructor(
    readonly page: Page,
    readonly notes = new Map<string, Note>(),
  ) {
    for (const [key, note] of notes) {
      for (const passage of note.passages) this.current.set(key + passage.hash, { note, passage });
    }
    for (const section of contentOf(page)) {
      const outdated = [...section.covers, ...section.alsoUses].some(
        (ref) => notes.has(noteKeyOf(ref)) && !this.current.has(ref),
      );
      if (outdated || section.stale) this.due.set(section, []);
    }
  }

  static async open(stored: StoredPage, room: Room, snapshot: Snapshot): Promise<PageWork> {
    const page = openPage(stored);
    return new PageWork(page, await follow(page, room.name, snapshot));
  }

  /** The passages behind these refs that the notes still have. */
  sources(refs: string[]): Source[] {
    return refs.flatMap((ref) => this.current.get(ref) ?? []);
  }

  /** The notes that these sections have text from, but for the frozen ones. */
  notesIn(sections: Section[]): Note[] {
    return [...keysIn(sections)].flatMap((key) => this.notes.get(key) ?? []);
  }

  /** A section with text from a frozen note cannot be rewritten, as that note cannot be sent. */
  isWritable(section: Section): boolean {
    return [...keysIn(section)].every((key) => this.notes.has(key));
  }

  /** Whether a section can be thrown away and written anew: nothing in it is the user's. */
  isReplaceable(section: Section): boolean {
    return this.isWritable(section) && !isEdited(section);
  }

  /** Finds sections for the new passages of a note that this page already has. */
  insert(key: string, sources: Source[]): void {
    const homes = contentOf(this.page).filter(
      (section) => section.heading && keysIn(section).has(key) && this.isWritable(section),
    );
    // Sections that are rewritten anyway are the cheapest, and most often held the old wording.
    const due = homes.filter((section) => this.due.has(section));
    const candidates = due.length > 0 ? due : homes;
    if (!candidates[0] || sum(sources, ({ passage }) => passage.text.length) > MAX_INSERTION) {
      this.added = this.added.concat(sources);
      return;
    }
    const holders = new Map<string, Section>();
    for (const section of candidates) {
      const refs = [...section.alsoUses, ...section.covers].filter((ref) => noteKeyOf(ref) === key);
      for (const ref of refs) holders.set(passageHashOf(ref), section);
    }
    const fresh = byPassage(sources);
    let section = candidates[0];
    for (const passage of this.notes.get(key)?.passages ?? []) {
      section = holders.get(passage.hash) ?? section;
      const source = fresh.get(passage);
      if (source) append(this.due, section, source);
    }
  }
}

export interface RoomWork {
  /** The topic pages that something has changed for. */
  pages: PageWork[];
  /** The notes that no topic page has. */
  unplaced: NoteFile[];
}

/** The compare step: a room's notes against what its topic pages record. */
export async function compare(room: Room, snapshot: Snapshot, rebuild = false): Promise<RoomWork> {
  const stored = snapshot.pagesOf(room, 'topic');
  const recorded = snapshot.coverage(stored);
  const unsettled = room.notes.filter((file) => rebuild || !recorded.isWhole(file));
  const unsettledPaths = new Set(unsettled.map((file) => file.path));

  const pages: PageWork[] = [];
  const resting: StoredPage[] = [];
  for (const page of stored) {
    const stirred =
      page.state.stale ||
      page.state.notes.some((record) => unsettledPaths.has(snapshot.pathNow(record.path))) ||
      isOutdated(page, room.name, snapshot);
    if (stirred) pages.push(await PageWork.open(page, room, snapshot));
    else resting.push(page);
  }
  if (rebuild) pages.forEach(dissolve);

  const coverage = new RecordedCoverage([
    ...resting.map((page) => page.state),
    ...pages.map(({ page }) => ({ notes: page.state.notes, sections: page.sections })),
  ]);
  const placed = groupBy(
    pages.flatMap((work) => {
      const keys = keysIn(contentOf(work.page));
      return [...work.notes].flatMap(([key, note]) => (keys.has(key) ? { work, key, note } : []));
    }),
    ({ note }) => note.path,
  );
  for (const homes of placed.values()) {
    const home = homes.find(({ work }) => work.due.size > 0) ?? homes[0];
    const missing = home ? coverage.missing(home.note) : [];
    if (missing.length > 0) home?.work.insert(home.key, missing);
  }
  return { pages, unplaced: unsettled.filter((file) => !placed.has(file.path)) };
}

/** For a rebuild: unedited sections go, so that their notes are planned anew. The rest are due. */
function dissolve(work: PageWork): void {
  work.due.clear();
  work.page.sections = work.page.sections.filter((s) => s.role || !work.isReplaceable(s));
  for (const section of contentOf(work.page)) {
    if (work.isWritable(section)) work.due.set(section, []);
  }
}

import type { Clock } from '../../host';
import type { Failure } from '../../llm/model';
import type { Settings } from '../../settings';
import { type Note, type Source, sourcesOf } from '../../sources/note';
import { mapInSlices } from '../../util/scheduler';
import {
  addSections,
  mergeDrafts,
  replaceSections,
  showHeadingsOnce,
} from '../../wiki/compose/compose';
import { summaryOf } from '../../wiki/compose/summary';
import { copyPage, type Page } from '../../wiki/page/page';
import { keysIn, type Section } from '../../wiki/page/section';
import type { PageState } from '../../wiki/page/state';
import type { Draft, SectionDraft } from '../../wiki/render/draft';
import { layOut } from '../layout/layout';
import type { Snapshot } from '../snapshot';
import { relink } from '../update/relink';
import { isReplaceable, type PageWork } from '../update/work';
import { verifyTitle } from '../verify/headings';
import type { Dropped } from '../verify/checks';
import { type Revision, revisionsOf, wholePage } from './revise';
import { type AssignmentResult, writeAssignments, type WriteOptions } from './write';

export interface WrittenPages {
  /** With what is still due, where the model failed. */
  pages: PageWork[];
  failure?: Failure;
  dropped: Dropped[];
  /** The notes that were sent. */
  notes: Note[];
}

/** Has the model do the pages' work. Where one section fails, its whole page is tried once. */
export async function writePages(pages: PageWork[], options: WriteOptions): Promise<WrittenPages> {
  const { settings, clock } = options;
  const first = await attempt(
    await mapInSlices(pages, clock, (work) => ({
      work,
      revisions: revisionsOf(work, settings.rewritePageAt),
    })),
    options,
  );
  const second = await attempt(
    first.pages.map(({ work, sectionFailed }) => ({
      work,
      revisions: [(sectionFailed && wholePage(work)) || []].flat(),
    })),
    options,
  );
  return {
    pages: second.pages.map(({ work }) => work),
    failure: first.failure ?? second.failure,
    dropped: first.dropped.concat(second.dropped),
    notes: first.notes,
  };
}

async function attempt(pages: { work: PageWork; revisions: Revision[] }[], options: WriteOptions) {
  const { settings, clock } = options;
  const all = pages.flatMap((page) => page.revisions);
  const { results, failure, dropped } = await writeAssignments(all, options);
  const revised = await mapInSlices(pages, clock, async ({ work, revisions }) => {
    const texts = await mapInSlices(revisions, clock, (revision) => {
      const result = results.get(revision);
      const sections = result && sectionsFor(revision, result, settings);
      return { replaces: revision.replaces, sections };
    });
    return {
      work: await revisePage(work, texts, clock),
      sectionFailed: texts.some(({ replaces, sections }) => !sections && replaces.length === 1),
    };
  });
  const notes = new Set(all.flatMap(({ sources }) => sources.map(({ note }) => note)));
  return { pages: revised, failure, dropped, notes: [...notes] };
}

/** A revision's text as sections, unless putting it on the page would lose something. */
function sectionsFor(
  revision: Revision,
  { drafts, failed }: AssignmentResult,
  settings: Settings,
): SectionDraft[] | undefined {
  const { replaces, standing, sources, required } = revision;
  const served = sources.filter(({ passage }) => !failed.has(passage));
  const losesText = served.length === 0 || standing.some(({ passage }) => failed.has(passage));
  if (failed.size > 0 && losesText) return undefined;

  const [only] = replaces.length === 1 ? replaces : [];
  const heading = only && headingAfter(revision, only, drafts);
  const named = <T extends Pick<SectionDraft, 'heading'>>(draft: T): T => ({
    ...draft,
    heading: heading ?? draft.heading,
  });
  const covered = served.filter(({ passage }) => required.has(passage));
  return layOut(drafts.map(named), covered, { maxNotes: settings.batchSize }).map(named);
}

/** One section stays one. It keeps its heading if the model did, so that links to it hold. */
function headingAfter({ kind, headings }: Revision, old: Section, drafts: Draft[]): string {
  if (kind === 'lead') return '';
  const written = drafts.flatMap((draft) => draft.heading || []);
  return written.find((heading) => heading === headings[0]) ?? written[0] ?? old.heading;
}

/** The work with these texts on its page. */
async function revisePage(
  work: PageWork,
  texts: { replaces: Section[]; sections?: SectionDraft[] }[],
  clock: Clock,
): Promise<PageWork> {
  if (!texts.some(({ sections }) => sections)) return work;
  const page = copyPage(work.page);
  const copies = new Map(work.page.sections.map((section, i) => [section, page.sections[i]]));
  const own = (section: Section) => copies.get(section) ?? section;
  const due = new Map([...work.due].map(([section, joining]) => [own(section), joining]));
  await mapInSlices(texts, clock, ({ replaces, sections }) => {
    if (!sections) return;
    const old = replaces.map(own);
    const [only] = old.length === 1 ? old : [];
    if (only && !isReplaceable(work, only)) mergeDrafts(page, only, sections);
    else if (old.length > 0) replaceSections(page, old, sections);
    else addSections(page, sections);
    for (const section of old) due.delete(section);
  });
  return { ...work, page, due, isWritten: true };
}

/** The page, with a record of how far it has caught up with its notes. */
export function finishPage(work: PageWork, snapshot: Snapshot, agent: string | undefined): Page {
  const { due, notes } = work;
  const page = copyPage(work.page);
  const { state } = page;
  const behind = keysIn([...due.keys()]);
  // A note whose text the page lacks is compared again in the next build.
  for (const record of state.notes) {
    if (behind.has(record.key) && notes.has(record.key)) record.hash = '';
  }
  state.stale = due.size > 0 || undefined;
  showHeadingsOnce(page);
  if (!work.isWritten) return page;

  // Only a page whose notes are all at hand can tell what they no longer say.
  if (state.notes.every((record) => notes.has(record.key))) {
    state.title = supportedTitle(state, [...notes.values()].flatMap(sourcesOf));
  }
  const keysOf = (of?: PageState) => of?.notes.map((record) => record.key).join();
  if (keysOf(page.origin?.stored.state) !== keysOf(state)) state.related = undefined;
  Object.assign(state, { agent, summary: summaryOf(page), linked: undefined });
  relink(page, snapshot);
  return page;
}

/** The title without the hard facts that its notes no longer have. The file keeps its name. */
function supportedTitle({ room, title }: PageState, sources: Source[]): string {
  const isSupported = (text: string) => verifyTitle(text, sources) !== undefined;
  if (room.replaceAll('/', ' ').endsWith(title) || isSupported(title)) return title;
  return title.split(' ').filter(isSupported).join(' ') || title;
}

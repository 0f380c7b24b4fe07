import type { Failure } from '../../llm/model';
import type { Settings } from '../../settings';
import type { Note } from '../../sources/note';
import { distinct } from '../../util/lists';
import { forget } from '../../util/once';
import { mapInSlices } from '../../util/scheduler';
import { addSections, mergeDrafts, replaceSections } from '../../wiki/compose/compose';
import { settleLanguage } from '../../wiki/page/language';
import type { Section } from '../../wiki/page/section';
import { type Draft, type SectionDraft, statementsOf } from '../../wiki/render/draft';
import { isHistory } from '../chronology';
import { layOut } from '../layout/layout';
import {
  copyWork,
  coveredBy,
  isReplaceable,
  newSources,
  type PageWork,
  withCopiesAsNew,
} from '../update/work';
import type { Dropped } from '../verify/checks';
import { type Revision, revisionsOf, wholePage } from './revise';
import { type AssignmentResult, writeAssignments } from './write';
import type { WriteOptions } from './write-batch';

/** A history is rewritten with every new note, so its sections are kept smaller than a batch. */
const HISTORY_SECTION_NOTES = 12;
/** At least, in any script, after the request's own marks. */
const CHARACTERS_PER_TOKEN = 2;

export interface WrittenPages {
  /** With what is still due, where the model failed. */
  pages: PageWork[];
  failure?: Failure;
  dropped: Dropped[];
  /** The notes that were sent. */
  notes: Note[];
}

/** Has the model do the pages' work. Where one section fails, its whole page is tried once. */
export async function writePages(given: PageWork[], options: WriteOptions): Promise<WrittenPages> {
  const pages = given.map(withCopiesAsNew);
  const { model, settings, clock } = options;
  const capacity = { notes: settings.batchSize, characters: model.budget * CHARACTERS_PER_TOKEN };
  const first = await attempt(
    await mapInSlices(pages, clock, (work) => revisionsOf(work, capacity, settings.rewritePageAt)),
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
    pages: second.pages.map(({ work }, i) => {
      const [before = work, asked = work] = [given[i], pages[i]];
      // Copies stay until they are written, or the owner's page would lose them.
      if (asked !== before && work.added.length > 0) return before;
      return markAffected(work, newSources(asked).length);
    }),
    failure: first.failure ?? second.failure,
    dropped: first.dropped.concat(second.dropped),
    notes: distinct(first.pages.flatMap(({ notes }) => notes)),
  };
}

function attempt(pages: { work: PageWork; revisions: Revision[] }[], options: WriteOptions) {
  const { settings, clock } = options;
  return writeAssignments(pages, options, async ({ work, revisions }, results) => {
    const texts = await mapInSlices(revisions.entries(), clock, ([i, revision]) => {
      const sections = results[i] && sectionsFor(revision, results[i], settings);
      return { ...revision, sections };
    });
    const revised = await revisePage(work, texts, options);
    const sources = revisions.flatMap((revision) => revision.sources);
    // A passage's analysis is several times its size, and the build keeps every note to its end.
    for (const { passage } of sources) forget(passage);
    return {
      work: revised,
      notes: sources.map(({ note }) => note),
      sectionFailed: texts.some(({ replaces, sections }) => !sections && replaces.length === 1),
    };
  });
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
  const heading = revision.kind === 'lead' ? '' : only && headingAfter(revision, only, drafts);
  const named = <T extends Pick<SectionDraft, 'heading'>>(draft: T): T => ({
    ...draft,
    heading: heading ?? draft.heading,
  });
  const covered = served.filter(({ passage }) => required.has(passage));
  const maxNotes = Math.min(
    settings.batchSize,
    isHistory(sources) ? HISTORY_SECTION_NOTES : Infinity,
  );
  return layOut(drafts.map(named), covered, { maxNotes }).map(named);
}

/** One section stays one. It keeps its heading if the model did, so that links to it hold. */
function headingAfter({ headings }: Revision, old: Section, drafts: Draft[]): string {
  const written = drafts.flatMap((draft) => draft.heading || []);
  return written.find((heading) => heading === headings[0]) ?? written[0] ?? old.heading;
}

/** The work with these texts on its page. */
async function revisePage(
  given: PageWork,
  texts: (Revision & { sections?: SectionDraft[] })[],
  { settings, clock }: WriteOptions,
): Promise<PageWork> {
  const written = texts.filter(({ sections }) => sections);
  if (written.length === 0) return given;
  const { work, own } = copyWork(given);
  const covered = coveredBy(work, work.page.sections);
  const sources = [...covered, ...written.flatMap((revision) => revision.sources)];
  const blocks = written.flatMap(({ sections = [] }) => sections.flatMap((draft) => draft.blocks));
  settleLanguage(
    work.page.state,
    settings.language,
    sources.map(({ passage }) => passage),
    blocks.flatMap(statementsOf).map(({ text }) => text),
  );
  await mapInSlices(written, clock, ({ replaces, sections = [] }) => {
    const old = replaces.map(own);
    const [only] = old.length === 1 ? old : [];
    if (only && !isReplaceable(work, only)) mergeDrafts(work.page, only, sections);
    else if (old.length > 0) replaceSections(work.page, old, sections);
    else addSections(work.page, sections);
  });
  const replaced = new Set(written.flatMap(({ replaces }) => replaces.map(own)));
  const isLeft = (section: Section) => !replaced.has(section);
  return {
    ...work,
    due: new Set([...work.due].filter(isLeft)),
    affected: new Set([...work.affected].filter(isLeft)),
    joining: new Map([...work.joining].filter(([section]) => isLeft(section))),
    added: work.added.filter(
      ({ passage }) => !written.some(({ required }) => required.has(passage)),
    ),
    wasRewritten: true,
  };
}

/** If the page changed, what should have been rewritten along with that is stale. */
function markAffected(given: PageWork, newBefore: number): PageWork {
  const hasChanged =
    given.isSplit === true || given.elsewhere.length > 0 || newSources(given).length < newBefore;
  if (!hasChanged || given.affected.size === 0) return given;
  const { work } = copyWork(given);
  for (const section of work.affected) section.stale = true;
  return { ...work, due: new Set([...work.due, ...work.affected]) };
}

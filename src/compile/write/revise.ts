import { positionOf } from '../../sources/neighbours';
import { isExhibit, type Note, type Source, sourcesOf } from '../../sources/note';
import { groupBy } from '../../util/lists';
import {
  addSections,
  showHeadingsOnce,
  mergeDrafts,
  replaceSections,
} from '../../wiki/compose/compose';
import { summaryOf } from '../../wiki/compose/summary';
import { contentOf, type Page } from '../../wiki/page/page';
import { keysIn, type Section } from '../../wiki/page/section';
import { byPassage, type Draft, type SectionDraft } from '../../wiki/render/draft';
import type { PageWork } from '../diff/compare';
import { layOut } from '../layout/layout';
import { requestLength } from '../plan/digests';
import type { Snapshot } from '../snapshot';
import { verifyTitle } from '../verify/headings';
import type { Assignment, AssignmentResult } from './write';

/** How many notes' openings a lead is rewritten from, besides what it cited. */
const LEAD_NOTES = 3;

/** An assignment, and the sections of a page that its text replaces. */
export interface Revision extends Assignment {
  work: PageWork;
  replaces: Section[];
  /** The passages that those sections have now. It is applied only if none of them is lost. */
  standing: Source[];
}

/** What to write for a page: its due sections and its additions, or most of it at once. */
export function revisionsOf(work: PageWork, rewritePageAt: number): Revision[] {
  const due = [...work.due.keys()].filter((section) => work.isWritable(section));
  const content = contentOf(work.page);
  const size = (sections: Section[]) =>
    requestLength(sections.flatMap((s) => work.sources(s.covers)));
  const body = content.filter((section) => section.heading);
  const whole =
    body.length > 1 &&
    due.length > 0 &&
    size(due) * 100 >= size(content) * rewritePageAt &&
    wholePage(work);

  const single = due.filter((section) => !whole || !whole.replaces.includes(section));
  const retried = !whole && due.length > 0 && wholePage(work) !== undefined;
  const revisions = single.map((section): Revision => ({
    ...sectionRevision(work, section),
    retried,
  }));
  if (whole) revisions.push(whole);
  if (work.added.length > 0) {
    // A lead is written only from most of a page.
    const leads =
      !whole && body.length === content.length && requestLength(work.added) >= size(content);
    const kind = leads ? 'page' : 'sections';
    revisions.push(revision(work, kind, [], work.added, headingsOf(content)));
  }
  return revisions;
}

/** One revision of all the sections that hold nothing of the user's, if there are several. */
export function wholePage(work: PageWork): Revision | undefined {
  const content = contentOf(work.page);
  const sections = content.filter((section) => work.isReplaceable(section));
  if (sections.filter((section) => section.heading).length < 2) return undefined;
  const keepsLead = content.some((section) => !section.heading && !sections.includes(section));
  const fresh = sections.flatMap((section) => work.due.get(section) ?? []);
  const headings = headingsOf(sections.filter((section) => keepsHeading(work, section)));
  return revision(work, keepsLead ? 'sections' : 'page', sections, fresh, headings);
}

function sectionRevision(work: PageWork, section: Section): Revision {
  const fresh = work.due.get(section) ?? [];
  if (section.heading) {
    const headings = keepsHeading(work, section) ? [section.heading] : [];
    return revision(work, 'sections', [section], fresh, headings);
  }
  const lead = revision(work, 'lead', [section], fresh, []);
  const openings = work
    .notesIn([section, ...contentOf(work.page)])
    .slice(0, LEAD_NOTES)
    .flatMap((note) => sourcesOf(note).find(({ passage }) => !isExhibit(passage)) ?? []);
  return {
    ...lead,
    sources: inOrder([...lead.sources, ...work.sources(section.alsoUses), ...openings]),
  };
}

function revision(
  work: PageWork,
  kind: Revision['kind'],
  replaces: Section[],
  fresh: Source[],
  headings: string[],
): Revision {
  const standing = replaces.flatMap((section) => work.sources(section.covers));
  const sources = inOrder([...standing, ...fresh]);
  const required = new Set(sources.map((source) => source.passage));
  return {
    work,
    kind,
    replaces,
    standing,
    sources,
    required,
    headings,
    title: work.page.state.title,
  };
}

/** A heading stays, so that links to it do, unless it may rest on text that has left the section. */
function keepsHeading(work: PageWork, section: Section): boolean {
  const notes = work.notesIn([section]);
  return !section.stale && verifyTitle(section.heading, notes.flatMap(sourcesOf)) !== undefined;
}

function headingsOf(sections: Section[]): string[] {
  return [...new Set(sections.flatMap((section) => section.heading || []))];
}

/** Each passage once, note by note, in the notes' own order. */
function inOrder(sources: Source[]): Source[] {
  return [...groupBy(byPassage(sources).values(), (source) => source.note).values()].flatMap(
    (own) => own.sort((a, b) => positionOf(a) - positionOf(b)),
  );
}

/** Puts a revision's text on its page, unless that would lose something. Answers whether it did. */
export async function applyRevision(
  revision: Revision,
  { drafts, failed }: AssignmentResult,
  { settings, clock }: Snapshot,
): Promise<boolean> {
  await clock.yieldToUi();
  const { work, replaces, standing, sources, required } = revision;
  const { page } = work;
  const served = sources.filter(({ passage }) => !failed.has(passage));
  if (failed.size > 0 && (served.length === 0 || standing.some((s) => failed.has(s.passage)))) {
    return false;
  }

  const [only] = replaces.length === 1 ? replaces : [];
  const heading = only && headingFor(revision, only, drafts);
  const named = <T extends Pick<SectionDraft, 'heading'>>(draft: T): T => ({
    ...draft,
    heading: heading ?? draft.heading,
  });
  const covered = served.filter(({ passage }) => required.has(passage));
  const sections = layOut(drafts.map(named), covered, { maxNotes: settings.batchSize }).map(named);
  await clock.yieldToUi();

  if (only && !work.isReplaceable(only)) mergeDrafts(page, only, sections);
  else if (replaces.length > 0) replaceSections(page, replaces, sections);
  else addSections(page, sections);
  for (const section of replaces) work.due.delete(section);
  return true;
}

/** One section stays one. It keeps its heading if the model did, so that links to it hold. */
function headingFor(
  { kind, headings: [offered] }: Revision,
  old: Section,
  drafts: Draft[],
): string {
  if (kind === 'lead') return '';
  const written = drafts.flatMap((draft) => draft.heading || []);
  return written.find((heading) => heading === offered) ?? written[0] ?? old.heading;
}

/** Records how far a page has caught up with its notes, once the model's part is over. */
export function finishPage({ page, due, notes }: PageWork, agent: string | undefined): void {
  const { state } = page;
  const behind = keysIn([...due.keys()]);
  // A note whose text the page lacks is compared again in the next build.
  for (const record of state.notes)
    if (behind.has(record.key) && notes.has(record.key)) record.hash = '';
  state.stale = due.size > 0 || undefined;
  showHeadingsOnce(page);
  if (agent === undefined) return;
  // Only a page whose notes are all at hand can tell what they no longer say.
  if (state.notes.every((record) => notes.has(record.key))) mendTitle(page, [...notes.values()]);
  const known = page.origin?.stored.state.notes.map((record) => record.key).join();
  if (known !== state.notes.map((record) => record.key).join()) state.related = undefined;
  Object.assign(state, { agent, summary: summaryOf(page), linked: undefined });
}

/** Drops from a title the hard facts that its notes no longer have. The file keeps its name. */
function mendTitle({ state }: Page, notes: Note[]): void {
  const sources = notes.flatMap(sourcesOf);
  const isRoomName = state.room.replaceAll('/', ' ').endsWith(state.title);
  if (isRoomName || verifyTitle(state.title, sources) !== undefined) return;
  const words = state.title.split(' ').filter((word) => verifyTitle(word, sources) !== undefined);
  state.title = words.join(' ') || state.title;
}

import { positionOf } from '../../sources/neighbours';
import { isExhibit, type Source, sourcesOf } from '../../sources/note';
import { groupBy } from '../../util/lists';
import { contentOf } from '../../wiki/page/page';
import type { Section } from '../../wiki/page/section';
import { byPassage } from '../../wiki/render/draft';
import { requestLength } from '../plan/digests';
import { isReplaceable, isWritable, notesIn, type PageWork, sourcesFor } from '../update/work';
import { verifyTitle } from '../verify/headings';
import type { Assignment } from './write';

/** How many notes' openings a lead is rewritten from, besides what it cited. */
const LEAD_NOTES = 3;

/** An assignment, and the sections of a page that its text replaces. */
export interface Revision extends Assignment {
  replaces: Section[];
  /** The passages that those sections have now. It is applied only if none of them is lost. */
  standing: Source[];
}

/** What to write for a page: its due sections and its additions, or most of it at once. */
export function revisionsOf(work: PageWork, rewritePageAt: number): Revision[] {
  const due = [...work.due.keys()].filter((section) => isWritable(work, section));
  const content = contentOf(work.page);
  const size = (sections: Section[]) =>
    requestLength(sections.flatMap((s) => sourcesFor(work, s.covers)));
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
  const sections = content.filter((section) => isReplaceable(work, section));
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
  const openings = notesIn(work, [section, ...contentOf(work.page)])
    .slice(0, LEAD_NOTES)
    .flatMap((note) => sourcesOf(note).find(({ passage }) => !isExhibit(passage)) ?? []);
  return {
    ...lead,
    sources: inOrder([...lead.sources, ...sourcesFor(work, section.alsoUses), ...openings]),
  };
}

function revision(
  work: PageWork,
  kind: Revision['kind'],
  replaces: Section[],
  fresh: Source[],
  headings: string[],
): Revision {
  const standing = replaces.flatMap((section) => sourcesFor(work, section.covers));
  const sources = inOrder([...standing, ...fresh]);
  const required = new Set(sources.map((source) => source.passage));
  return {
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
  const notes = notesIn(work, [section]);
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

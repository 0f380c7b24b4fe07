import { allTextOf, isExhibit, type Source, sourcesOf, textOf } from '../../sources/note';
import { inLikenessOrder } from '../../text/cluster';
import { vectorsOf } from '../../text/similarity';
import { termsOf } from '../../text/terms';
import { distinct, groupBy } from '../../util/lists';
import { instructionIn } from '../../wiki/page/instruction';
import { contentOf } from '../../wiki/page/page';
import { drawsOn, type Section } from '../../wiki/page/section';
import { byPassage, fallbackHeading, pathsOf } from '../../wiki/render/draft';
import { inDateOrder, isHistory, LaterNews, newestFirst } from '../chronology';
import { titleKey } from '../plan/placement';
import { requestLength } from '../request/size';
import {
  coveredBy,
  isReplaceable,
  isWritable,
  newSources,
  notesOfSections,
  type PageWork,
  sourcesFor,
} from '../update/work';
import { verifyTitle } from '../verify/headings';
import type { Assignment } from './write-batch';

/** A lead that keeps to this much is cheap to write again with every new note. */
const LEAD_CHARACTERS = 5000;
/** How many notes' openings a lead is written from, where it has no new passages. */
const LEAD_NOTES = 3;
/** How many later passages from elsewhere a section is written beside. */
const CONTEXT_PASSAGES = 3;

/** An assignment, and the sections of a page that its text replaces. */
export interface Revision extends Assignment {
  replaces: Section[];
  /** The passages that those sections have now. It is applied only if none of them is lost. */
  standing: Source[];
}

/** What one request holds. */
export interface Capacity {
  notes: number;
  characters: number;
}

/**
 * What to write for a page: each section that is due, joined or overturned, its additions, and its
 * lead. Where that is most of the page, it is written at once. Also returns a copy
 * of the work, with `affected` up to date.
 */
export function revisionsOf(
  given: PageWork,
  capacity: Capacity,
  rewritePageAt: number,
): { work: PageWork; revisions: Revision[] } {
  const content = contentOf(given.page);
  const fresh = newSources(given);
  if (content.length === 0 && (fits(fresh, capacity) || !isHistory(fresh))) {
    if (fresh.length === 0) return { work: given, revisions: [] };
    const page = revision(given, 'page', [], fresh, headingsFor(given, fresh));
    return { work: given, revisions: [withContext(page, given.elsewhere, capacity)] };
  }

  // What the page cites of other pages' passages still bears on it.
  const cited = content.flatMap(({ alsoUses }) => sourcesFor(given, alsoUses));
  const incoming = [...fresh, ...given.elsewhere];
  const news = new LaterNews([...coveredBy(given, content), ...cited, ...incoming]);
  const lead = content.find((section) => !section.heading);
  const hasNews = incoming.length > 0 || given.isSplit === true;
  const affected = content.filter((section) =>
    section === lead
      ? hasNews
      : given.affected.has(section) || news.overturns(incoming, coveredBy(given, [section])),
  );
  const work = { ...given, affected: new Set(affected) };
  const due = content.filter(
    (s) => (work.due.has(s) || work.joining.has(s) || work.affected.has(s)) && isWritable(work, s),
  );

  const all = wholePage(work);
  const isMost =
    requestLength(coveredBy(given, due)) * 100 >=
    requestLength(coveredBy(given, content)) * rewritePageAt;
  const whole = all && due.length > 0 && isMost && fits(all.sources, capacity) ? all : undefined;
  const single = due.filter((section) => section !== lead && !whole?.replaces.includes(section));
  const hasPageFallback = !whole && all !== undefined;
  const rewrites = single.map((section) => ({
    ...sectionRevision(work, section),
    hasPageFallback,
  }));
  const additions = whole
    ? []
    : byAspect(work, capacity).map((sources) =>
        revision(work, 'sections', [], sources, headingsFor(work, sources)),
      );
  const needsLead = whole?.kind !== 'page' && (lead ? due.includes(lead) : hasNews);
  const revisions = [
    ...(needsLead ? [{ ...leadRevision(work, lead, news, capacity), hasPageFallback }] : []),
    ...[...rewrites, ...(whole ? [whole] : []), ...additions].map((each) =>
      withContext(each, news.about(each.sources), capacity),
    ),
  ];
  return { work, revisions };
}

/** One revision of all the sections that hold nothing of the user's, if there are several. */
export function wholePage(work: PageWork): Revision | undefined {
  const content = contentOf(work.page);
  const sections = content.filter((section) => isReplaceable(work, section));
  if (sections.filter((section) => section.heading).length < 2) return undefined;
  const keepsLead = content.some((section) => !section.heading && !sections.includes(section));
  const fresh = [...sections.flatMap((section) => work.joining.get(section) ?? []), ...work.added];
  const kept = sections.filter((section) => keepsHeading(work, section)).map((s) => s.heading);
  const headings = distinctHeadings([...kept, ...headingsFor(work, work.added)]);
  return revision(work, keepsLead ? 'sections' : 'page', sections, fresh, headings);
}

function sectionRevision(work: PageWork, section: Section): Revision {
  const headings = keepsHeading(work, section) ? distinctHeadings([section.heading]) : [];
  return revision(work, 'sections', [section], work.joining.get(section) ?? [], headings);
}

/** A lead is written from the new passages and those that the old one cited, newest first. */
function leadRevision(
  work: PageWork,
  lead: Section | undefined,
  news: LaterNews,
  capacity: Capacity,
): Revision {
  const base = revision(work, 'lead', lead ? [lead] : [], [], []);
  const fresh = newSources(work);
  const onPage = [...coveredBy(work, contentOf(work.page)), ...fresh];
  const prose = byPassage(onPage.filter(({ passage }) => !isExhibit(passage)));
  const isProse = ({ passage }: Source) => prose.has(passage);
  const openings = [
    ...groupBy(inDateOrder([...prose.values()]), ({ note }) => note).values(),
  ].flatMap((own) => own.slice(0, 1));
  const cited = sourcesFor(work, lead?.alsoUses ?? []).filter(isProse);

  const byAge = newestFirst([
    ...cited,
    ...news.about(cited),
    ...work.elsewhere,
    ...fresh.filter(isProse),
  ]);
  const wanted = [
    ...byAge.slice(0, 1),
    // The first words of the subject's own note say what it is.
    ...openings.filter(({ note }) => titleKey(note.title) === titleKey(base.title)),
    ...byAge,
    ...(fresh.length === 0 || !lead ? openings.slice(-LEAD_NOTES) : []),
  ];
  const space = { ...capacity, characters: Math.min(LEAD_CHARACTERS, capacity.characters) };
  const sources = addWhileFitting(base.sources, wanted, space);
  // A page of nothing but code still gets a word on what it is.
  return { ...base, sources: inDateOrder(sources.length > 0 ? sources : onPage.slice(0, 1)) };
}

/** Shows the model what later notes, told elsewhere, may say against these passages. */
function withContext(given: Revision, news: Source[], capacity: Capacity): Revision {
  if (news.length === 0) return given;
  const later = news.slice(0, CONTEXT_PASSAGES);
  const sources = inDateOrder(addWhileFitting(given.sources, later, capacity));
  const context = new Set(
    sources.flatMap(({ passage }) => (given.required.has(passage) ? [] : passage)),
  );
  return { ...given, sources, context };
}

/**
 * The added passages, in groups that each fit a request. A history is cut by what its passages are
 * about and not by date, so that a fact and its change are written together.
 */
function byAspect({ added, headings }: PageWork, capacity: Capacity): Source[][] {
  if (added.length === 0) return [];
  if (fits(added, capacity) || !isHistory(added)) return [added];
  const aspects = [
    ...groupBy(added, ({ passage }) => titleKey(headings.get(passage) ?? '') || passage),
  ];
  const vectors = vectorsOf(
    aspects.map(
      ([heading, own]) =>
        `${typeof heading === 'string' ? `${heading}\n`.repeat(own.length) : ''}${textOf(own)}`,
    ),
  );
  const groups: Source[][] = [];
  for (const i of inLikenessOrder(vectors)) {
    const own = aspects[i]?.[1] ?? [];
    const last = groups.at(-1);
    if (last && fits([...last, ...own], capacity)) last.push(...own);
    else groups.push([...own]);
  }
  return groups;
}

function revision(
  work: PageWork,
  kind: Revision['kind'],
  replaces: Section[],
  fresh: Source[],
  headings: string[],
): Revision {
  const standing = coveredBy(work, replaces);
  const sources = inDateOrder([...standing, ...fresh]);
  const required = new Set(sources.map((source) => source.passage));
  const names = sendableNames(work, sources, headings);
  const instruction = instructionIn(work.page.front);
  return { kind, replaces, standing, sources, required, instruction, ...names };
}

/** The page's title and these headings, but for any that may rest on a note which is not to be sent. */
function sendableNames({ page, notes }: PageWork, sources: Source[], headings: string[]) {
  const { title } = page.state;
  const frozen = new Set(page.state.notes.flatMap(({ key }) => (notes.has(key) ? [] : key)));
  if (frozen.size === 0) return { title, headings };
  const sendable = new Set([...notes.values(), ...sources.map(({ note }) => note)]);
  const terms = new Set(
    [...sendable].flatMap((note) => termsOf(`${note.path}\n${allTextOf(note)}`)),
  );
  const isBorneOut = (name: string) => termsOf(name).every((term) => terms.has(term));
  const doubtful = page.sections.flatMap((it) => (drawsOn(it, frozen) ? it.heading : []));
  return {
    title: isBorneOut(title) ? title : fallbackHeading(sources[0]?.note),
    headings: headings.filter((heading) => !doubtful.includes(heading) || isBorneOut(heading)),
  };
}

/** A heading stays, so that links to it do, unless it may rest on text that has left the section. */
function keepsHeading(work: PageWork, section: Section): boolean {
  const notes = notesOfSections(work, [section]);
  return !section.stale && verifyTitle(section.heading, notes.flatMap(sourcesOf)) !== undefined;
}

/** The headings that the plan proposed for these added passages. */
function headingsFor({ headings }: PageWork, sources: Source[]): string[] {
  return distinctHeadings(sources.map(({ passage }) => headings.get(passage) ?? ''));
}

function distinctHeadings(headings: string[]): string[] {
  return distinct(headings).filter(Boolean);
}

function fits(sources: Source[], { notes, characters }: Capacity): boolean {
  return pathsOf(sources).length <= notes && requestLength(sources) <= characters;
}

function addWhileFitting(base: Source[], wanted: Source[], capacity: Capacity): Source[] {
  const sources = byPassage(base);
  for (const source of wanted) {
    if (fits([...sources.values(), source], capacity)) sources.set(source.passage, source);
  }
  return [...sources.values()];
}

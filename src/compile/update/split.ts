import type { Clock } from '../../host';
import { isExhibit, type Source, textOf } from '../../sources/note';
import { inLikenessOrder } from '../../text/cluster';
import { Corpus, NO_TERMS, similarity } from '../../text/similarity';
import { termsOf } from '../../text/terms';
import { chunkByWeight, countsOf, distinct, groupBy, sum } from '../../util/lists';
import { once } from '../../util/once';
import { collectInSlices, mapInSlices } from '../../util/scheduler';
import { compareText } from '../../util/strings';
import { footnotesInUse } from '../../wiki/page/footnotes';
import { contentOf, type Page, type PageIdentity } from '../../wiki/page/page';
import type { Section } from '../../wiki/page/section';
import { byPassage, pathsOf } from '../../wiki/render/draft';
import type { Wiki } from '../../wiki/wiki';
import { dateOfSource, isHistory } from '../chronology';
import { titleKey } from '../plan/placement';
import { PAGE_WORDS, proseWords, wordsIn } from '../request/size';
import { isReplaceable, newSources, type PageWork, sourcesFor } from './work';

/** A page on a topic is split past this many notes, however short they are. */
const PAGE_NOTES = 40;
/** A page that the owner shaped may grow to this many full pages. */
const KEPT_PAGES = 3;
/** How full the pages are after a split, at most. */
const FILL = 0.7;

/** What moves as one: a section with the passages that join it, or a run of added passages. */
interface Portion {
  section?: Section;
  sources: Source[];
  /** As a share of a full page. */
  size: number;
}

/**
 * Splits a page that its new passages would make too long, before they are written. The page keeps
 * its name, its main part and every section that the user edited. The others move as they are.
 */
export async function splitIfTooLong(
  work: PageWork,
  wiki: Wiki,
  clock: Clock,
): Promise<PageWork[]> {
  if (newSources(work).length === 0) return [work];
  const history = isHistory([...work.passages.values(), ...work.added]);
  const portions = portionsOf(work, history);
  const total = sum(portions, (portion) => portion.size);
  if (total <= 1) return [work];

  const isMovable = ({ section }: Portion) =>
    !section || (section.heading !== '' && isReplaceable(work, section));
  const movable = portions.filter(isMovable);
  const share = total / Math.ceil(total / FILL);
  let filled = total - sum(movable, (portion) => portion.size);
  const ordered = history ? byAge(movable, work) : await byLikeness(movable, work, clock);
  const byPage = groupBy(ordered, ({ size }) => Math.floor(((filled += size) - size / 2) / share));
  const moving = [...byPage].flatMap(([number, own]) => (number > 0 ? [own] : []));
  if (moving.length === 0 || moving.flat().length === portions.length) return [work];

  const titles = new Set(wiki.pagesThat('isWritten').map(({ state }) => titleKey(state.title)));
  const corpus = new Corpus();
  await mapInSlices(portions, clock, (portion) => corpus.addCounts(termsIn(portion)));
  const parts = await mapInSlices(moving, clock, (own) => {
    const identity = identityFor(own, portions, work.page, history, corpus);
    const title = firstFree(identity.title, titles);
    return {
      ...restrictedTo(work, own, (page) => moveInto(wiki.create({ ...identity, title }), page)),
      isSplit: true,
    };
  });
  const moved = new Set(moving.flat());
  const main = restrictedTo(
    work,
    portions.filter((portion) => !moved.has(portion)),
    (page) => page,
    true,
  );
  return [{ ...main, isSplit: true }, ...parts];
}

function portionsOf(work: PageWork, history: boolean): Portion[] {
  const pages = work.page.state.isKept ? KEPT_PAGES : 1;
  const portion = (sources: Source[], words: number, section?: Section): Portion => ({
    section,
    sources,
    size: Math.max(words / PAGE_WORDS, history ? 0 : pathsOf(sources).length / PAGE_NOTES) / pages,
  });
  const sections = contentOf(work.page).map((section) => {
    const joining = work.joining.get(section) ?? [];
    const sources = [...sourcesFor(work, section.covers), ...joining];
    return portion(sources, proseWords(section.text) + wordsIn(joining), section);
  });
  const runs = [...groupBy(work.added, ({ note }) => note).values()].flatMap((own) =>
    wordsIn(own) <= PAGE_WORDS / 4
      ? [own]
      : [...groupBy(own, ({ passage }) => passage.headings[0]).values()].flatMap((under) =>
          chunkByWeight(under, PAGE_WORDS / 4, (source) => wordsIn([source])),
        ),
  );
  return [...sections, ...runs.map((run) => portion(run, wordsIn(run)))];
}

/** The newest first, but after what the subject's own note says, which has no age. */
function byAge(portions: Portion[], { page }: PageWork): Portion[] {
  const endOf = ({ sources }: Portion) =>
    sources.some(({ note }) => titleKey(note.title) === titleKey(page.state.title))
      ? '~'
      : (datesOf(sources).at(-1) ?? '~');
  return [...portions].sort((a, b) => compareText(endOf(b), endOf(a)));
}

/** Similar portions side by side, starting at the end that is nearer to the page's title. */
async function byLikeness(
  portions: Portion[],
  { page }: PageWork,
  clock: Clock,
): Promise<Portion[]> {
  const corpus = new Corpus();
  const ofTitle = corpus.add(page.state.title);
  await mapInSlices(portions, clock, (portion) => corpus.addCounts(termsIn(portion)));
  const title = corpus.vectorOf(ofTitle);
  const vectors = await mapInSlices(portions, clock, (portion) =>
    corpus.vectorOf(termsIn(portion)),
  );
  const order = await collectInSlices(inLikenessOrder(vectors), clock);
  const lean = sum(
    order.entries(),
    ([rank, i]) => (rank - (order.length - 1) / 2) * similarity(title, vectors[i] ?? NO_TERMS),
  );
  return (lean > 0 ? order.reverse() : order).flatMap((i) => portions[i] ?? []);
}

/** A part is named by its heading if it takes all of that along, or else by its period or its words. */
function identityFor(
  own: Portion[],
  all: Portion[],
  { id, state }: Page,
  history: boolean,
  corpus: Corpus,
): PageIdentity {
  const { kind, room, isSubject, grouping, isKept, partOf = id } = state;
  const others = all.filter((portion) => !own.includes(portion));
  const sizeOf = (portions: Portion[]) => sum(portions, (portion) => portion.size);
  const [heading] =
    [...groupBy(own, ({ section }) => section?.heading)].find(
      ([name, under]) =>
        sizeOf(under) * 2 > sizeOf(own) && !others.some(({ section }) => section?.heading === name),
    ) ?? [];
  const dates = datesOf(own.flatMap((portion) => portion.sources));
  const isPeriod = (history && !heading && dates.length > 0) || undefined;
  const label = isPeriod
    ? distinct([dates[0], dates.at(-1)].map((date) => date?.slice(0, 7))).join(' – ')
    : (heading ?? corpus.keywordsOf(own.map(textOfPortion), 2).join(', '));
  const name = state.partOf ? state.title.replace(/ \([^()]*\)$/, '') : state.title;
  return { kind, room, isSubject, grouping, isKept, partOf, isPeriod, title: `${name} (${label})` };
}

function firstFree(title: string, taken: Set<string>): string {
  let free = title;
  for (let n = 2; taken.has(titleKey(free)); n++) free = `${title} ${n}`;
  taken.add(titleKey(free));
  return free;
}

/** The part of the work that concerns these portions. Only the main page keeps the other sections. */
function restrictedTo(
  work: PageWork,
  portions: Portion[],
  toPage: (page: Page) => Page,
  isMain = false,
): PageWork {
  const own = new Set(portions.flatMap((portion) => portion.section ?? []));
  const passages = byPassage(portions.flatMap((portion) => portion.sources));
  const sections = work.page.sections.filter(
    (section) => own.has(section) || (isMain && section.role),
  );
  return {
    ...work,
    page: toPage({ ...work.page, sections }),
    due: new Set([...work.due].filter((section) => own.has(section))),
    affected: new Set([...work.affected].filter((section) => own.has(section))),
    joining: new Map([...work.joining].filter(([section]) => own.has(section))),
    added: work.added.filter(({ passage }) => passages.has(passage)),
  };
}

/** Sections name notes and footnotes by keys, so those move along. Printing drops the unused ones. */
function moveInto(page: Page, { sections, footnotes, state }: Page): Page {
  const own = footnotesInUse(sections.map(({ text }) => text).join('\n'), footnotes);
  const { notes, agent, smallSubjects, language } = state;
  return {
    ...page,
    sections,
    footnotes: own,
    state: { ...page.state, notes, agent, smallSubjects, language },
  };
}

function datesOf(sources: Source[]): string[] {
  return sources.flatMap((source) => dateOfSource(source) || []).sort();
}

const termsIn = once((portion: Portion) => countsOf(termsOf(textOfPortion(portion))));

function textOfPortion({ section, sources }: Portion): string {
  const titles = new Set(sources.map(({ note }) => note.title));
  const prose = sources.filter(({ passage }) => !isExhibit(passage));
  return [section?.heading ?? '', ...titles, ...titles, textOf(prose)].join('\n');
}

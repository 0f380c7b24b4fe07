import type { Clock } from '../../host';
import { type Passage, textOf } from '../../sources/note';
import { NO_TERMS, similarity, vectorsInSlices } from '../../text/similarity';
import { append } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { compareText } from '../../util/strings';
import { contentOf, type Page } from '../../wiki/page/page';
import { isEdited, type Section } from '../../wiki/page/section';
import { dateOfSource, isHistory } from '../chronology';
import { type Placement, titleKey } from '../plan/placement';
import { PAGE_WORDS, proseWords, requestLength, wordsIn } from '../request/size';
import { copyWork, isWritable, MAX_INSERTION, type PageWork, sourcesFor } from './work';

/** A section that the user edited is never split or moved, so it stops growing at this size. */
const EDITED_WORDS = PAGE_WORDS / 5;

/** The work with these placements' passages joining its sections, or added as new ones. */
export async function withPlacements(
  work: PageWork,
  placements: Placement[],
  clock: Clock,
): Promise<PageWork> {
  const body = contentOf(work.page).filter((section) => section.heading);
  const joining = new Map([...work.joining].map(([section, own]) => [section, [...own]]));
  const added = [...work.added];
  const headings = new Map(work.headings);
  const affected = new Set(work.affected);
  const texts =
    body.length > 0
      ? [...body.map(({ text }) => text), ...placements.map((p) => textOf(p.sources))]
      : [];
  const vectors = await vectorsInSlices(texts, clock);

  await mapInSlices(placements.entries(), clock, ([n, { sources, section: heading }]) => {
    const hasSpace = (section: Section) => {
      const all = [...(joining.get(section) ?? []), ...sources];
      const words = proseWords(section.text) + wordsIn(all);
      return requestLength(all) <= MAX_INSERTION && (words <= EDITED_WORDS || !isEdited(section));
    };
    const likeness = (section: Section) =>
      similarity(vectors[body.indexOf(section)] ?? NO_TERMS, vectors[body.length + n] ?? NO_TERMS);
    const nearest = () => body.filter(hasSpace).sort((a, b) => likeness(b) - likeness(a))[0];
    const section =
      heading || isHistory(sources)
        ? newestUnder(heading || (nearest()?.heading ?? ''), body, work)
        : nearest();

    if (section && isWritable(work, section) && hasSpace(section)) {
      for (const source of sources) append(joining, section, source);
      return;
    }
    if (section) affected.add(section);
    for (const source of sources) {
      added.push(source);
      headings.set(source.passage, section?.heading ?? heading);
    }
  });
  const page = withChoices(withSmallSubjects(work.page, placements), placements);
  return { ...work, page, joining, added, headings, affected };
}

/** A long section stands in several parts, of which the one with the latest news is still open. */
function newestUnder(heading: string, body: Section[], work: PageWork): Section | undefined {
  const dateOf = ({ covers }: Section) =>
    sourcesFor(work, covers).map(dateOfSource).sort().at(-1) ?? '';
  return body
    .filter((section) => titleKey(section.heading) === titleKey(heading))
    .sort((a, b) => compareText(dateOf(a), dateOf(b)))
    .at(-1);
}

/** A page records that the owner chose it, so that the choice syncs and outlasts a rebuild. */
function withChoices(page: Page, placements: Placement[]): Page {
  if (!placements.some((each) => each.isKept)) return page;
  const names = new Set([page.state, ...placements].flatMap((each) => each.replaces ?? []));
  const replaces = names.size > 0 ? [...names] : undefined;
  return { ...page, state: { ...page.state, isKept: true, replaces } };
}

function withSmallSubjects(page: Page, placements: Placement[]): Page {
  const small = new Map(Object.entries(page.state.smallSubjects ?? {}));
  for (const { smallSubject, sources } of placements) {
    if (!smallSubject) continue;
    const hashes = sources.map(({ passage }) => passage.hash);
    small.set(smallSubject, [...(small.get(smallSubject) ?? []), ...hashes]);
  }
  return { ...page, state: { ...page.state, smallSubjects: Object.fromEntries(small) } };
}

/**
 * The work without those of its passages that another page now takes. A section keeps what it says
 * of them until it is next written. A lead, which tells where things stand, is written again now.
 */
export function withoutPassages(work: PageWork, taken: ReadonlySet<Passage>): PageWork {
  const isTaken = (ref: string) =>
    sourcesFor(work, [ref]).some(({ passage }) => taken.has(passage));
  const copy = copyWork(work);
  const due = new Set(copy.work.due);
  for (const section of contentOf(copy.work.page)) {
    section.alsoUses = [...section.alsoUses, ...section.covers.filter(isTaken)];
    section.covers = section.covers.filter((ref) => !isTaken(ref));
    if (section.heading || !section.alsoUses.some(isTaken)) continue;
    section.alsoUses = section.alsoUses.filter((ref) => !isTaken(ref));
    section.stale = true;
    due.add(section);
  }
  return { ...copy.work, due };
}

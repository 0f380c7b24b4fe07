import type { Clock } from '../../host';
import { isExhibit, type Source, textOf } from '../../sources/note';
import { NameIndex } from '../../text/names';
import { termsOf } from '../../text/terms';
import { append } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { contentOf, type StoredPage } from '../../wiki/page/page';
import { spansRooms } from '../../wiki/page/state';
import { termsIn } from '../analysis';
import { dateOfSource, LaterNews, newestFirst } from '../chronology';
import { newSources, type PageWork, sourcesFor } from './work';

/** How many new passages of other pages are compared with one page, the newest first. */
const MAX_COMPARED = 25;

/**
 * Finds the subjects' pages whose leads may be overturned by passages that go to another subject:
 * news of a person, say, and the page of the vacancy that she filled. One of the two must name
 * the other's subject. Returns those pages' work, with that news.
 */
export async function withNewsElsewhere(
  changing: PageWork[],
  stored: StoredPage[],
  open: (page: StoredPage) => Promise<PageWork | undefined>,
  clock: Clock,
): Promise<PageWork[]> {
  const isSubject = ({ state }: Pick<StoredPage, 'state'>) => spansRooms(state) && !state.isPeriod;
  const works = new Map(changing.flatMap((it) => (isSubject(it.page) ? [[it.page.id, it]] : [])));
  const news = new Map([...works].map(([id, work]) => [id, newSources(work).filter(isNews)]));
  if ([...news.values()].every((own) => own.length === 0)) return [];

  const pages = new Map(stored.filter(isSubject).map((page) => [page.id, page]));
  const all = [...pages.values(), ...[...works.values()].map((it) => it.page)];
  const titles = new Map(all.map(({ id, state }) => [id, state.title]));
  const subjects = new NameIndex<string>();
  for (const [id, title] of titles) subjects.add(title, id);
  const mentions = new Map<string, Source[]>();
  const homes = new Map<Source, string>();
  await mapInSlices(news, clock, ([home, own]) => {
    for (const source of own) {
      homes.set(source, home);
      for (const id of subjects.namedIn(source.passage.text))
        if (id !== home) append(mentions, id, source);
    }
  });
  const nameTerms = (ids: (string | undefined)[]) =>
    termsOf(ids.map((id = '') => titles.get(id)).join(' '));
  // A part of the name will do, since notes mostly have a person's first name only.
  const namesSubjectOf = (later: Source, { passage }: Source) =>
    nameTerms([homes.get(later)]).some((term) => termsIn(passage).has(term));
  const sharesMoreThanNames = (later: Source, { passage }: Source) => {
    const named = subjects.namedIn(`${passage.text}\n${later.passage.text}`);
    const names = nameTerms([homes.get(later), ...named]);
    return [...termsIn(passage)].some(
      (term) => termsIn(later.passage).has(term) && !names.includes(term),
    );
  };

  const found = await mapInSlices(titles.keys(), clock, async (id) => {
    const page = pages.get(id);
    const newsOfNamed = (text: string) =>
      [...subjects.namedIn(text)].flatMap((other) => (other === id ? [] : (news.get(other) ?? [])));
    const own = `${page ? leadIn(page) : ''}\n${textOf(news.get(id) ?? [])}`;
    const named = mentions.get(id) ?? [];
    const candidates = newestFirst([...named, ...newsOfNamed(own)]).slice(0, MAX_COMPARED);
    const work = candidates.length > 0 && (works.get(id) ?? (page && (await open(page))));
    if (!work) return [];
    const isRelated = (earlier: Source, later: Source) =>
      (named.includes(later) || namesSubjectOf(later, earlier)) &&
      sharesMoreThanNames(later, earlier);
    const elsewhere = overturningLead(work, candidates, isRelated);
    return elsewhere.length > 0 ? [{ ...work, elsewhere }] : [];
  });
  return found.flat();
}

function isNews(source: Source): boolean {
  return dateOfSource(source) !== '' && !isExhibit(source.passage);
}

/** All before the first heading. It is only searched for names, which saves opening the page. */
function leadIn({ text }: StoredPage): string {
  return text.replace(/^---\r?\n[^]*?\n---/, '').split(/^#/m, 1)[0] ?? '';
}

/** The candidates that are paired with what the lead rests on, or is about to. */
function overturningLead(
  work: PageWork,
  candidates: Source[],
  isRelated: (earlier: Source, later: Source) => boolean,
): Source[] {
  const content = contentOf(work.page);
  const lead = content.filter(({ heading }) => !heading);
  const refs = lead.flatMap(({ covers, alsoUses }) => [...covers, ...alsoUses]);
  const basis = [...sourcesFor(work, refs), ...newSources(work)];
  const covered = content.flatMap(({ covers }) => sourcesFor(work, covers));
  const pairs = new LaterNews([...covered, ...basis, ...candidates]);
  return candidates.filter((later) =>
    basis.some((earlier) => pairs.overturns([later], [earlier]) && isRelated(earlier, later)),
  );
}

// Lists are derived afresh and recorded nowhere. What they were last made from is only cached, as
// digests, so that a build parses no note for a list that would come out the same.

import * as z from 'zod/mini';
import type { Host, Store } from '../../host';
import type { Language } from '../../messages/message';
import { readStored, versioned } from '../../stored';
import { hash } from '../../util/hash';
import { groupBy, sum } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { isQuoteList, putDerived } from '../../wiki/compose/derived';
import { contentOf, openPage, type Page, type StoredPage } from '../../wiki/page/page';
import type { Section } from '../../wiki/page/section';
import type { Wiki } from '../../wiki/wiki';
import { refsCovered } from '../read/refs';
import type { Snapshot } from '../read/snapshot';
import { proseWords } from '../request/size';
import { Mentions } from './mentions';
import { QuotableNotes } from './quotes';
import { Tasks } from './tasks';

/** About a screenful. */
const SHORT_PAGE_WORDS = 400;
const CACHE = 'lists.json';
const cacheSchema = z.object({ wiki: z.string(), pages: z.array(z.string()) });

export type ListsCache = z.infer<typeof cacheSchema>;

export interface Lists {
  /** The pages whose open tasks or mentions may have changed. */
  pages: Page[];
  /** The index's open tasks, given those that it has. */
  indexTasks: (old: Section | undefined) => Promise<Section | undefined>;
  /** What to cache once the wiki that has all of these is committed. */
  cacheFor?: (wiki: Wiki) => ListsCache;
}

/** Each written page's open tasks and mentions. Only pages that `mayChange` get them. */
export async function deriveLists(
  snapshot: Snapshot,
  mayChange: (page: StoredPage) => boolean,
  indexLanguage: Language,
  { store, clock }: Pick<Host, 'store' | 'clock'>,
): Promise<Lists> {
  const notes = new QuotableNotes(snapshot);
  const { digest } = notes;
  const wikiDigest = (wiki: Wiki) =>
    hash(
      digest +
        indexLanguage +
        [...wiki.pagesThat('coversNotes'), ...wiki.ofKind('index')].map(digestOf).join(),
    );
  const cache = await readStored(store, CACHE, cacheSchema);
  if (cache?.wiki === wikiDigest(snapshot.wiki))
    return { pages: [], indexTasks: (old) => Promise.resolve(old) };

  const homes = snapshot.wiki.pagesThat('coversNotes');
  const written = snapshot.wiki.pagesThat('isWritten');
  const parts = groupBy(written, (page) => page.state.partOf);
  const tasks = await Tasks.find(notes, clock);
  const mentions = await Mentions.find(notes, homes, clock);
  const done = new Set(cache?.pages);
  const inputs = new Map<string, string>();
  const pageDigest = (page: StoredPage) => hash(digestOf(page) + (inputs.get(page.id) ?? ''));

  const pages = await mapInSlices(written.filter(mayChange), clock, async (stored) => {
    const family = [stored, ...(parts.get(stored.id) ?? [])];
    const lists = [
      { role: 'tasks', list: tasks.ofPage(stored, snapshot.coverage([stored])) },
      { role: 'mentions', list: mentions.ofPage(stored, snapshot.coverage(family)) },
    ] as const;
    const digests = lists.map(({ list }) => notes.digestOf(list, stored.text));
    inputs.set(stored.id, [...digests, ...family.slice(1).map(coversOf)].join());
    const isEmpty =
      lists.every(({ list }) => list.files.length === 0) && listsOn(stored).length === 0;
    if (isEmpty || done.has(pageDigest(stored))) return [];

    const page = openPage(stored);
    for (const { role, list } of lists) {
      const old = page.sections.find((section) => section.role === role);
      const fresh = await notes.sectionOf(list, old, page.state.language, clock);
      const isNeedless = role === 'tasks' && fresh && repeatsChecklist(fresh, page);
      putDerived(page, role, isNeedless ? undefined : fresh);
    }
    return [page];
  });
  return {
    pages: pages.flat(),
    indexTasks: (old) => notes.sectionOf(tasks.ofWiki(homes), old, indexLanguage, clock),
    cacheFor(wiki) {
      const pages = wiki
        .pagesThat('isWritten')
        .filter(({ id }) => inputs.has(id))
        .map(pageDigest);
      return { wiki: wikiDigest(wiki), pages };
    },
  };
}

export function saveListsCache(store: Store, cache: ListsCache): Promise<void> {
  return store.write(CACHE, versioned(cache));
}

/**
 * The list gathers a page's tasks, and finds them on a long one. On a room's short page that has
 * them all in one checklist, it would only say that again.
 */
function repeatsChecklist(list: Section, page: Page): boolean {
  const content = contentOf(page);
  const [checklist, ...others] = content.filter(({ text }) => openBoxesIn(text) > 0);
  const { isSubject, grouping } = page.state;
  if ((isSubject && grouping === 'subjects') || !checklist || others.length > 0) return false;
  const tasks = openBoxesIn(list.text);
  const isShort = sum(content, ({ text }) => proseWords(text)) <= SHORT_PAGE_WORDS;
  return isShort && tasks > 1 && openBoxesIn(checklist.text) === tasks;
}

function openBoxesIn(text: string): number {
  return text.split('☐').length - 1;
}

/** Changes with a page's lists and with what they depend on, also after an undo or a sync. */
function digestOf(page: StoredPage): string {
  const fingerprints = listsOn(page).flatMap((section) => section.fingerprints);
  const { title, language } = page.state;
  const content = [coversOf(page), openBoxesIn(page.text)];
  return hash([page.id, page.path, title, language, ...content, ...fingerprints].join());
}

function listsOn({ state }: StoredPage) {
  return state.sections.filter((section) => isQuoteList(section, state));
}

function coversOf({ state }: StoredPage): string {
  return refsCovered(state.sections).join();
}

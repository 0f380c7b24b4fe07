import { type Source, sourcesOf } from '../../sources/note';
import { pruneSmallSubjects, showHeadingsOnce } from '../../wiki/compose/compose';
import { summaryOf } from '../../wiki/compose/summary';
import { dropRepeated } from '../../wiki/edits/set-aside';
import { copyPage, type Page } from '../../wiki/page/page';
import { keysIn } from '../../wiki/page/section';
import type { PageState } from '../../wiki/page/state';
import { otherNotesTitle } from '../plan/placement';
import type { Snapshot } from '../read/snapshot';
import { verifyTitle } from '../verify/headings';
import { relink } from './relink';
import type { PageWork } from './work';

/** The page, with a record of how far it has caught up with its notes. */
export function finishPage(work: PageWork, snapshot: Snapshot, agent: string | undefined): Page {
  const { due, notes } = work;
  const page = copyPage(work.page);
  const { state } = page;
  const behind = keysIn([...due].filter((section) => !section.stale));
  // A note whose text the page lacks is compared again in the next build.
  for (const record of state.notes) {
    if (behind.has(record.key) && notes.has(record.key)) record.hash = '';
  }
  state.stale = due.size > 0 || undefined;
  showHeadingsOnce(page);
  pruneSmallSubjects(page);
  if (!work.wasRewritten) return page;
  dropRepeated(page);

  // Only a page whose notes are all at hand can tell what they no longer say.
  if (!state.isPeriod && !state.isKept && state.notes.every((record) => notes.has(record.key))) {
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
  if (
    title === otherNotesTitle(room) ||
    room.replaceAll('/', ' ').endsWith(title) ||
    isSupported(title)
  )
    return title;
  return title.split(' ').filter(isSupported).join(' ') || title;
}

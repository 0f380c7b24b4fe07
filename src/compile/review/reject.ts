// A rejection is recorded in the pages, so that no build on any device pays for that change again.

import type { Clock } from '../../host';
import { distinct } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { openPage, type Page, type StoredPage } from '../../wiki/page/page';
import { noteKeyOf, spansRooms } from '../../wiki/page/state';
import type { Wiki } from '../../wiki/wiki';
import { diffPages, isGroupedOtherwise, type PageDiff } from '../diff/diff';
import type { Snapshot } from '../read/snapshot';
import { finishPage } from '../update/finish-page';
import { updatePage } from '../update/update-page';
import { workOn } from '../update/work';

/** The pages that record that the `proposed` versions of the pages with these ids were rejected. */
export async function markRejected(
  ids: string[],
  proposed: Wiki,
  snapshot: Snapshot,
  clock: Clock,
): Promise<Page[]> {
  const pagesIn = (wiki: Wiki) => ids.flatMap((id) => wiki.pages.get(id) ?? []);
  const diffs = await diffPages(pagesIn(snapshot.wiki), snapshot, clock);
  const kept = await mapInSlices(diffs, clock, (diff) =>
    keptPage(diff, proposed.pages.get(diff.stored.id), snapshot),
  );
  return [...kept, ...(await mergedWithRejections(pagesIn(proposed), snapshot, clock))];
}

/** The page with nothing due that `rejected` would have done. It still says that it is stale. */
function keptPage(diff: PageDiff, rejected: StoredPage | undefined, snapshot: Snapshot): Page {
  const proposed = new Set(rejected?.state.sections.flatMap((s) => [...s.covers, ...s.alsoUses]));
  const { page, notes, passages, due } = workOn(updatePage(diff, snapshot), diff.notes, snapshot);
  // A passage that left its note after the change was written is a change of its own.
  const stays = (ref: string) =>
    !notes.has(noteKeyOf(ref)) || passages.has(ref) || proposed.has(ref);
  for (const section of due) {
    const [covers, alsoUses] = [section.covers.filter(stays), section.alsoUses.filter(stays)];
    Object.assign(section, { covers, alsoUses, stale: undefined, isRejected: true });
  }
  if (isGroupedOtherwise(diff.stored, snapshot)) keepGrouping(page, snapshot);
  return finishPage(workOn(page, notes, snapshot), snapshot, undefined);
}

/**
 * A room's page passes for one of either grouping. One that spans rooms cannot be written by folders,
 * so it stays only until one of its notes changes.
 */
function keepGrouping({ state }: Page, { settings }: Snapshot): void {
  if (spansRooms(state)) state.rejected = state.notes.map(({ key, hash }) => key + hash);
  else {
    state.grouping = settings.grouping === 'subjects' ? 'subjects' : undefined;
    state.isSubject = undefined;
  }
}

/** The merged pages, with a record of those of their passages that the `rejected` pages cover. */
async function mergedWithRejections(
  rejected: StoredPage[],
  snapshot: Snapshot,
  clock: Clock,
): Promise<Page[]> {
  const ofRejected = snapshot.coverage(rejected);
  const woven = snapshot.coverage(snapshot.wiki.pagesThat('isWritten'));
  const pages = await mapInSlices(snapshot.wiki.pagesThat('copiesNotes'), clock, (stored) => {
    const refs = stored.state.notes.flatMap(({ key, path }) => {
      const hashes = ofRejected.passagesOf(path);
      const note = hashes.size > 0 ? snapshot.files.get(path)?.parse() : undefined;
      const copied = note ? woven.missing(note).map(({ passage }) => passage.hash) : [];
      return copied.filter((hash) => hashes.has(hash)).map((hash) => key + hash);
    });
    if (refs.length === 0) return [];
    const page = openPage(stored);
    page.state.rejected = distinct([...(page.state.rejected ?? []), ...refs]);
    return [page];
  });
  return pages.flat();
}

import { messageOf, RoomWikiError } from '../errors';
import { chunkByWeight } from '../util/lists';
import type { Publisher } from '../wiki/commit/publisher';
import { index, overviews } from '../wiki/compose/listings';
import { logWith } from '../wiki/compose/log';
import { linkPages } from '../wiki/links/linking';
import { openPage, type Page } from '../wiki/page/page';
import { follow, isOutdated } from './diff/follow';
import type { Snapshot } from './snapshot';

/** A step is saved in one piece, and one of all pages would stall the interface. */
const PAGES_PER_STEP = 20;

/**
 * All that depends on the wiki as a whole: links between pages, overviews, the log and the index.
 * The rooms' pages are published by now, so a fault here is only a notice, which is the answer.
 */
export async function finish(
  snapshot: Snapshot,
  publisher: Publisher,
  options: { incomplete: boolean; logEntry?: () => string | undefined },
): Promise<string[]> {
  const { wiki, clock } = snapshot;
  if (wiki.pages.size === 0) return [];
  try {
    const { pages, subjects } = await linkPages(wiki, clock, options.incomplete);
    const linked = [...pages, ...(await followAnswers(snapshot))];
    for (const step of chunkByWeight(linked, PAGES_PER_STEP, () => 1))
      await publisher.publish(wiki, step);
    await publisher.publish(wiki, overviews(wiki));
    await clock.yieldToUi();
    const entry = options.logEntry?.();
    if (entry) await publisher.publish(wiki, [logWith(wiki, entry)]);
    await clock.yieldToUi();
    const page = index(wiki);
    page.state.linkTargets = subjects;
    await publisher.publish(wiki, [page]);
    return [];
  } catch (error) {
    if (error instanceof RoomWikiError) throw error;
    return [`The pages are built, but their links and the index are not: ${messageOf(error)}`];
  }
}

/** Saved answers are never rewritten, but they follow renamed notes and lose deleted ones. */
async function followAnswers(snapshot: Snapshot): Promise<Page[]> {
  const pages = snapshot.wiki
    .ofKind('answer')
    .filter((page) => isOutdated(page, undefined, snapshot))
    .map(openPage);
  for (const page of pages) await follow(page, undefined, snapshot);
  return pages;
}

import { messageOf, RoomWikiError } from '../errors';
import { runsOf } from '../notes/lists';
import type { Publisher } from '../wiki/apply/publisher';
import { index, overviews } from '../wiki/compose/listings';
import { logWith } from '../wiki/compose/log';
import { linkPages } from '../wiki/links/linking';
import { openPage, type Page } from '../wiki/page/page';
import { follow, lags } from './compare/follow';
import type { Survey } from './compare/survey';

/** A step is saved in one piece, and one of all pages would stall the interface. */
const PAGES_PER_STEP = 20;

/**
 * All that depends on the wiki as a whole: links between pages, overviews, the log and the index.
 * The rooms' pages are published by now, so a fault here is only a notice, which is the answer.
 */
export async function finish(
  survey: Survey,
  publisher: Publisher,
  options: { incomplete: boolean; logEntry?: () => string | undefined },
): Promise<string[]> {
  const { wiki, clock } = survey;
  if (wiki.pages.size === 0) return [];
  try {
    const { pages, subjects } = await linkPages(wiki, clock, options.incomplete);
    const linked = [...pages, ...(await followAnswers(survey))];
    for (const step of runsOf(linked, PAGES_PER_STEP, () => 1)) await publisher.publish(wiki, step);
    await publisher.publish(wiki, overviews(wiki));
    await clock.breathe();
    const entry = options.logEntry?.();
    if (entry) await publisher.publish(wiki, [logWith(wiki, entry)]);
    await clock.breathe();
    const page = index(wiki);
    page.state.subjects = subjects;
    await publisher.publish(wiki, [page]);
    return [];
  } catch (error) {
    if (error instanceof RoomWikiError) throw error;
    return [`The pages are built, but their links and the index are not: ${messageOf(error)}`];
  }
}

/** Saved answers are never rewritten, but they follow renamed notes and lose deleted ones. */
async function followAnswers(survey: Survey): Promise<Page[]> {
  const pages = survey.wiki
    .ofKind('answer')
    .filter((page) => lags(page, undefined, survey))
    .map(openPage);
  for (const page of pages) await follow(page, undefined, survey);
  return pages;
}

import { messageOf, RoomWikiError } from '../../errors';
import { shortList } from '../../messages/amounts';
import { message, type Message } from '../../messages/message';
import { sum } from '../../util/lists';
import type { Change } from '../../wiki/commit/changes';
import { COLLISION } from '../../wiki/edits/merge';
import { SET_ASIDE } from '../../wiki/edits/set-aside';
import { roomLabel } from '../../wiki/names';
import { spansRooms } from '../../wiki/page/state';
import type { Wiki } from '../../wiki/wiki';
import type { Snapshot } from '../read/snapshot';

/** What the user should know about files of ours that a build does not keep up. */
export function noticesAbout(wiki: Wiki): Message[] {
  return [
    ...wiki.copies.map(({ path, original }) => message('page-is-copy', { path, original })),
    ...wiki.damaged.map(({ path }) => message('page-is-damaged', { path })),
  ];
}

/** One for each page whose state was damaged. */
export function repairNotices({ onDisk }: Snapshot): Message[] {
  return [...onDisk.pages.values()].flatMap(({ path, damage }) =>
    damage ? message(damage.isMerged ? 'page-was-merged' : 'page-was-damaged', { path }) : [],
  );
}

/** One for each new or changed PDF that could be read only in part. */
export function partlyReadNotices({ vault, wiki, coverage, maySend }: Snapshot): Message[] {
  const recorded = coverage(wiki.pagesThat('coversNotes'));
  return vault.notes
    .filter((file) => file.pagesWithoutText?.length && maySend(file.path))
    .filter((file) => !recorded.isCurrent(file))
    .map(({ path, pagesWithoutText: pages = [] }) =>
      message('pdf-partly-scanned', { path, pages: shortList(pages), count: pages.length }),
    );
}

/** One for each deleted page that is back. */
export function restoredNotices({ wiki, deleted }: Snapshot): Message[] {
  const pages = deleted.length > 0 ? wiki.pagesThat('coversNotes') : [];
  return deleted.flatMap(({ room, title }) => {
    const page = pages.find(({ state }) => state.room === room && state.title === title);
    return page
      ? spansRooms(page.state)
        ? message('subject-restored', { path: page.path })
        : message('page-restored', { path: page.path, room: roomLabel(room) })
      : [];
  });
}

/** Says why a build leaves some passages merged. */
export function rejectedNotices({ rooms }: Snapshot): Message[] {
  const count = sum(
    rooms.flatMap((room) => room.merged),
    ({ state }) => state.rejected?.length ?? 0,
  );
  return count > 0 ? [message('review-held', { count })] : [];
}

/** One for each page that has gained a callout for the user to compare. */
export function collisionNotices(changes: Change[]): Message[] {
  const gained = (callout: RegExp) =>
    changes.filter(
      ({ before = '', after = '' }) => after.split(callout).length > before.split(callout).length,
    );
  return [
    ...gained(COLLISION).map(({ path }) => message('edit-collides', { path })),
    ...gained(SET_ASIDE).map(({ path }) => message('text-set-aside', { path })),
  ];
}

/** The pages are written by the time that links are made, so an unforeseen fault ends nothing. */
export function linkingNotice(error: unknown): Message {
  if (error instanceof RoomWikiError) throw error;
  return message('linking-failed', { cause: messageOf(error) });
}

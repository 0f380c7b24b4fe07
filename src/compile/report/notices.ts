import type { Change } from '../../wiki/commit/changes';
import { COLLISION } from '../../wiki/edits/merge';
import { roomName } from '../../wiki/names';
import type { Snapshot } from '../snapshot';

/** What the user should know about files of ours that a build does not keep up. */
export function noticesAbout({ wiki }: Snapshot): string[] {
  return [
    ...wiki.copies.map(
      ({ path, original }) =>
        `${path} is a copy of ${original}, perhaps from a sync conflict. It is not updated: move any edits over, and delete it.`,
    ),
    ...wiki.damaged.map(
      ({ path }) =>
        `The state line at the end of ${path} is damaged, so your edits cannot be told from generated text. The page is left as it is, and its notes go to a new one: move any edits over, and delete it.`,
    ),
    ...wiki.reclaimed.map(
      (path) =>
        `The state line at the end of ${path} was damaged. The page was written again, and the old text that differs stands at its end.`,
    ),
  ];
}

/** One line for each deleted page that is back. */
export function restoredNotices({ wiki, deleted }: Snapshot): string[] {
  const pages = deleted.length > 0 ? wiki.ofKind('topic', 'merged') : [];
  return deleted.flatMap(({ room, title }) => {
    const page = pages.find(({ state }) => state.room === room && state.title === title);
    return page
      ? `${page.path} had been deleted, and is restored. To keep notes of ${roomName(room)} out of the wiki, give them the property "wiki: false" or add an exclusion.`
      : [];
  });
}

export function vanishedNotice(count: number): string {
  return `${count} notes that the wiki was built from have vanished, as in a vault that is only half synced. Their text is removed only once you confirm that they are meant to be gone.`;
}

export function skippedNotice(path: string): string {
  return `${path} was edited during the build, so it was not overwritten. Build again to update it.`;
}

/** One line for each page that has gained a collision. */
export function collisionNotices(changes: Change[]): string[] {
  const collisions = (text = '') => text.split(COLLISION).length;
  return changes
    .filter(({ before, after }) => collisions(after) > collisions(before))
    .map(
      ({ path }) => `Your edit and the notes collide in ${path}. Both versions are there, marked.`,
    );
}

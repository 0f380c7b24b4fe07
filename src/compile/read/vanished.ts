import { RoomWikiError } from '../../errors';
import { inWords, message, type Message } from '../../messages/message';
import { allShares } from './rooms';
import type { Snapshot } from './snapshot';

/** Removal needs confirmation when more notes than both of these have vanished. */
const VANISHED_SHARE = 1 / 5;

const VANISHED_COUNT = 10;

/** Paths of recorded notes, in scope, that are nowhere to be found. */
export function vanishedNotes({ rooms, files, statusOf, isOptedOut, pathNow }: Snapshot): string[] {
  const records = rooms.flatMap((room) =>
    allShares(room)
      .flatMap((page) => page.state.notes)
      .filter((record) => statusOf(record, room.name) === 'gone' && !isOptedOut(record)),
  );
  const paths = new Set(records.map((record) => pathNow(record.path)));
  return [...paths].filter((path) => !files.has(path));
}

/** How many notes have vanished, if they are so many that the vault may be half synced. */
export function suspiciouslyVanished(snapshot: Snapshot): number {
  const { paths, skipped } = snapshot.vault;
  // A skipped file is no sign of a broken sync, unless it is now empty or binary.
  const emptied = new Set(
    skipped.flatMap(({ path, reason }) => (reason === 'empty' || reason === 'binary' ? path : [])),
  );
  const count = vanishedNotes(snapshot).filter(
    (path) => !paths.has(path) || emptied.has(path),
  ).length;
  const recorded = snapshot.coverage(snapshot.wiki.pagesThat('coversNotes')).noteCount;
  return count > VANISHED_COUNT && count > recorded * VANISHED_SHARE ? count : 0;
}

/** How many notes would leave the pages because the wiki folder is now set to where they are. */
export function hiddenByWikiFolder(snapshot: Snapshot): number {
  const inside = snapshot.vault.skipped.filter(({ reason }) => reason === 'in-wiki-folder');
  const gone = new Set(inside.length > 0 ? vanishedNotes(snapshot) : []);
  return inside.filter(({ path }) => gone.has(path)).length;
}

/** Why a build needs `confirmRemoval`. Empty if it does not. */
export function removalWarnings(snapshot: Snapshot): Message[] {
  const [hidden, vanished] = [hiddenByWikiFolder(snapshot), suspiciouslyVanished(snapshot)];
  const folder = snapshot.settings.wikiFolder;
  return [
    ...(hidden > 0 ? [message('notes-in-wiki-folder', { count: hidden, folder })] : []),
    ...(vanished > 0 ? [message('notes-vanished', { count: vanished })] : []),
  ];
}

/** Throws if the build needs `confirmRemoval`. */
export function stopIfNotesVanished(snapshot: Snapshot): void {
  const warnings = removalWarnings(snapshot);
  if (warnings.length > 0) throw new RoomWikiError('notes-vanished', inWords(warnings).join(' '));
}

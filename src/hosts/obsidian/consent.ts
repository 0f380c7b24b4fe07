import type { Plugin, TAbstractFile } from 'obsidian';
import { type Consent, folderOf, pathMatcher, roomOfFolder, type Withheld } from '../../index';
import { isWithin, type RoomChoices, type Tick } from '../room-choices';
import type { PluginContext } from './context';
import type { Preferences } from './preferences';
import { runAction } from './ui';

/** For a reading of the vault that shows every room, whatever the user has chosen. */
export const EVERY_REASON: Withheld['reason'][] = ['unticked', 'not-agreed', 'moved'];

/** It keeps to the host that is set now, since a running build does too. */
export function consentOf(preferences: Preferences): Consent {
  const { destination } = preferences;
  return {
    exclusions: () => preferences.settings.exclusions,
    withholds: (note) => preferences.rooms.withholds(note, destination),
  };
}

/** Brings the agreements up to date. Call it before anything is shown for sending, or sent. */
export async function prepareConsent(context: PluginContext): Promise<void> {
  const { app, wiki, preferences } = context;
  await preferences.locate(() => wiki().findDestination(context.unloaded));
  const { firstReleaseHost } = preferences.choices;
  if (firstReleaseHost) {
    const { untickedRooms } = preferences.choices;
    const { rooms, roomDepth } = await wiki().sentRooms();
    // There, a tick was for one room, and not for those beneath it.
    const rows = rooms
      .filter((path) => path === '' || app.vault.getFolderByPath(path))
      .map((path) => ({ path, isTicked: !untickedRooms.includes(path) }));
    const unseen = { rooms: [], folders: otherFolders(context, rows, roomDepth) };
    preferences.choices.firstReleaseHost = undefined;
    if (rows.length > 0)
      await preferences.changeRooms((it) => it.choose(rows, unseen, firstReleaseHost));
  }
  // Once the wiki is elsewhere, the user's own files in this folder are notes.
  await preferences.changeRooms((rooms) =>
    rooms.withdrawAgreement(preferences.settings.wikiFolder),
  );
}

/** The wiki's folder, and the folders with files that are in none of these rooms. */
export function otherFolders(
  { app, preferences }: PluginContext,
  rows: Tick[],
  roomDepth: number,
): string[] {
  const shown = new Set(rows.map(({ path }) => path));
  const folders = new Set(app.vault.getFiles().map(({ path }) => folderOf(path)));
  const others = [...folders].filter((folder) => !shown.has(roomOfFolder(folder, roomDepth)));
  return [preferences.settings.wikiFolder, ...others];
}

/** Makes ticks, agreements, exclusions and source folders follow what is renamed or moved. */
export function followMoves(plugin: Plugin, { app: { vault }, host, preferences }: PluginContext) {
  function follow(file: TAbstractFile, from: string): Promise<void> | undefined {
    const { path: to } = file;
    const isNote = !('children' in file);
    // What is in a folder gets events of its own, after the folder's.
    const isInMovedFolder = folderOf(from) !== '' && !vault.getFolderByPath(folderOf(from));
    if (isInMovedFolder || host.written.has(to)) return undefined;

    const { settings } = preferences;
    const exclusions = settings.exclusions.map((entry) => renamed(entry, from, to));
    const sourceFolders = settings.sourceFolders.map((entry) => renamed(entry, from, to));
    const [wasExcluded, isExcluded] = [pathMatcher(settings.exclusions), pathMatcher(exclusions)];
    const slipsOut = (rest: string) => wasExcluded(from + rest) && !isExcluded(to + rest);
    // A pattern such as `**/Private/**` matches what is in a folder, and not the folder.
    const isFolderSlipping = !isNote && slipsOut('/any note.md');
    if (isFolderSlipping) exclusions.push(to);
    const contents = vault.getFiles().flatMap(({ path }) => {
      const place = [to, from].find((it) => isWithin(path, it));
      return place === undefined || isFolderSlipping ? [] : path.slice(place.length);
    });

    const change = (rooms: RoomChoices) => {
      rooms.follow(from, to, isNote);
      for (const rest of contents.filter(slipsOut)) rooms.untick(to + rest, true);
    };
    return preferences.changeRooms(change, { exclusions, sourceFolders });
  }
  plugin.registerEvent(vault.on('rename', (file, from) => runAction(() => follow(file, from))));
}

/** A path or a pattern after a move. It may name a note without `.md`, and ignores case. */
function renamed(entry: string, from: string, to: string): string {
  const tidy = entry.replaceAll('\\', '/').replace(/^\.?\/+/, '');
  if (isWithin(tidy.toLowerCase(), from.toLowerCase())) return to + tidy.slice(from.length);
  return `${tidy}.md`.toLowerCase() === from.toLowerCase() ? to : entry;
}

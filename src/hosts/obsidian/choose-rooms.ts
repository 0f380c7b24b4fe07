import * as z from 'zod/mini';
import { compareText, foldersAbove, parseJson, type Preview } from '../../index';
import { isWithin, type RoomChoices } from '../room-choices';
import { otherFolders } from './consent';
import type { PluginContext } from './context';
import { type Purpose, showPreview } from './dialogs/preview';
import type { Row } from './dialogs/room-table';
import type { Preferences } from './preferences';

const FILE = /\.\w+$/;

/**
 * The preview's tree: the wanted rooms, the folders above them, and what is held back within them.
 * The preview must include every room.
 */
export function rowsOf(
  preview: Preview,
  choices: RoomChoices,
  isWanted: (path: string) => boolean = () => true,
): Row[] {
  const wanted = preview.rooms.filter(({ room }) => isWanted(room));
  const rooms = new Map(wanted.map((room) => [room.room, room]));
  const withheld = preview.withheld.filter((it) => it.rooms.some((room) => rooms.has(room)));
  const moved = withheld.filter(({ reason }) => reason === 'moved');
  const notAgreed = new Set(withheld.flatMap((it) => (it.reason === 'not-agreed' ? it.rooms : [])));
  const folders = new Set([...rooms.keys()].flatMap((room) => [room, ...foldersAbove(room)]));
  const within = withheld.filter((it) => it.reason !== 'not-agreed' && !folders.has(it.path));

  const paths = new Set([...[...folders].filter(isWanted), ...within.map(({ path }) => path)]);
  const inTreeOrder = (a: string, b: string) =>
    compareText(a.toLowerCase().replaceAll('/', '\0'), b.toLowerCase().replaceAll('/', '\0'));
  return [...paths].sort(inTreeOrder).map((path) => {
    const isNote = !folders.has(path) && FILE.test(path);
    const hasMoved = moved.some((it) => isWithin(path, it.path));
    return {
      path,
      isNote,
      room: rooms.get(path),
      isTicked: choices.isTicked(path, isNote) && !hasMoved && !choices.limitsLost,
      flag: hasMoved ? 'moved' : notAgreed.has(path) ? 'new' : undefined,
    };
  });
}

/** What the user unticked in a preview and then cancelled. It is not in force, but is offered so again. */
export function untickedInDraft(preferences: Preferences): Set<string> {
  const saved = parseJson(preferences.onDevice('draft') ?? '');
  return new Set(z.catch(z.array(z.string()), []).parse(saved));
}

/** Shows the preview and saves the ticks. Returns the rows as the user left them. */
export async function chooseRooms(
  context: PluginContext,
  preview: Preview,
  offered: Row[],
  purpose: Purpose,
  signal: AbortSignal,
  onOutline?: () => unknown,
): Promise<Row[] | undefined> {
  const { preferences } = context;
  const draft = untickedInDraft(preferences);
  const shown = offered.map((row) => ({ ...row, isTicked: row.isTicked && !draft.has(row.path) }));
  const rows = await showPreview(context, preview, shown, purpose, signal, onOutline);
  offered.forEach(({ path, isTicked }, i) => {
    if (!rows && isTicked && !shown[i]?.isTicked) draft.add(path);
    else if (purpose !== 'rebuild') draft.delete(path);
  });
  preferences.saveOnDevice('draft', JSON.stringify([...draft]));
  if (!rows) return undefined;
  // Not to rebuild a room is not to leave it out.
  const decided = [...rows, ...partsOf(rows, preview)].filter(
    (row) => row.isTicked || purpose !== 'rebuild',
  );
  const paths = new Set(decided.map(({ path }) => path));
  const unseen = {
    rooms: preview.rooms.map(({ room }) => room).filter((room) => !paths.has(room)),
    folders: otherFolders(context, decided, preview.roomDepth),
  };
  await preferences.changeRooms((choices) => {
    choices.choose(decided, unseen, preview.destination);
    choices.limitsLost &&= unseen.rooms.length > 0;
  });
  return rows;
}

/** What is not agreed to within a room that is shown goes by the nearest row above it. */
function partsOf(rows: Row[], { withheld }: Preview): Row[] {
  const byPath = new Map(rows.map((row) => [row.path, row]));
  return withheld.flatMap(({ path, rooms }) => {
    if (byPath.has(path) || !rooms.every((room) => byPath.has(room))) return [];
    const [row] = [...foldersAbove(path), ...rooms].flatMap((it) => byPath.get(it) ?? []);
    return row ? { path, isTicked: row.isTicked, isNote: FILE.test(path) } : [];
  });
}

import type { Remembered } from '../settings';
import { kindOf, KINDS } from '../sources/kinds';
import { folderOf } from '../util/strings';
import { spansRooms } from './page/state';
import type { Wiki } from './wiki';

/**
 * The settings that shaped the wiki. Its index records them, so that they sync and undo restores
 * them. Where it does not, as after the first release or an interrupted build, the pages tell.
 */
export function rememberedBy(wiki: Wiki): Remembered {
  const states = wiki.pagesThat('coversNotes').map((page) => page.state);
  const { grouping } = states.find((state) => state.grouping && state.notes.length > 0) ?? {};
  const ofRooms = states.filter((state) => state.room && !spansRooms(state));
  const depthOf = (room: string) => room.split('/').length;
  const deepest = ofRooms.reduce((depth, { room }) => Math.max(depth, depthOf(room)), 0);
  const hasSubfolders = ofRooms.some(
    ({ room, notes }) =>
      depthOf(room) === deepest && notes.some(({ path }) => folderOf(path).startsWith(`${room}/`)),
  );
  const records = states.flatMap((state) => state.notes);
  const used = new Set(
    records.map((record) => (record.transcripts ? 'images' : kindOf(record.path))),
  );
  const read = KINDS.filter((kind) => used.has(kind));
  return {
    ...(read.length > 0 && { read }),
    ...(grouping && { grouping }),
    ...(hasSubfolders && { roomDepth: deepest }),
    ...wiki.index?.state.settings,
  };
}

import type { Host } from '../../host';
import { pendingNotes } from '../../llm/jobs/record';
import type { GroupingAdvice } from '../../reports';
import { type Remembered, REMEMBERED_DEFAULTS, type Settings } from '../../settings';
import { roomOfPath } from '../../sources/read';
import { distinct } from '../../util/lists';
import { FIXED_NAMES } from '../../wiki/names';
import { spansRooms } from '../../wiki/page/state';
import { readState } from '../../wiki/page/state-line';
import { rememberedBy } from '../../wiki/remembered';
import { groupingAdvice } from '../grouping';
import { openVault, takeSnapshot } from '../read/snapshot';
import type { Run } from '../run';

/** The paths of the pages that have text from a note. */
export async function pagesUsing(
  host: Host,
  settings: Settings,
  notePath: string,
): Promise<string[]> {
  const snapshot = await takeSnapshot(host, { settings, scope: { rooms: [] } });
  return snapshot.wiki
    .pagesThat('citesNotes')
    .filter((page) => page.state.notes.some((note) => snapshot.pathNow(note.path) === notePath))
    .map((page) => page.path);
}

/** The rooms that a model has seen, by their names at that time: it wrote pages, or is to in a job. */
export async function sentRooms(host: Host, given: Settings) {
  const { wiki, settings } = await openVault(host, given);
  const inJobs = (await pendingNotes(host.store)).map((it) => roomOfPath(it, settings.roomDepth));
  const pages = wiki.pagesThat('isWritten').filter(({ state }) => !spansRooms(state));
  const rooms = distinct([...pages.map(({ state }) => state.room), ...inJobs]);
  return { rooms, roomDepth: settings.roomDepth };
}

export async function findIndex(host: Host, settings: Settings): Promise<string | undefined> {
  return (await openVault(host, settings)).wiki.index?.path;
}

/** The wiki folder that is set, or another if that holds the user's notes, which it would hide. */
export async function proposeWikiFolder(host: Host, settings: Settings): Promise<string> {
  const { vault } = await openVault(host, settings);
  const ours = new Set(vault.pages.map((page) => page.path));
  const theirs = [...vault.paths].filter((path) => /\.md$/i.test(path) && !ours.has(path));
  const isFree = (folder: string) =>
    !theirs.some((path) => path.toLowerCase().startsWith(`${folder.toLowerCase()}/`));
  let folder = settings.wikiFolder;
  for (let n = 1; !isFree(folder); n++) folder = n === 1 ? 'Room Wiki' : `Room Wiki ${n}`;
  return folder;
}

/** The advice on grouping, with what each remembered setting is while it is not given. */
export async function shapeOf(
  host: Host,
  run: Run,
): Promise<GroupingAdvice & { remembered: Required<Remembered>; hasPages: boolean }> {
  const snapshot = await takeSnapshot(host, run);
  const remembered = { ...REMEMBERED_DEFAULTS, ...rememberedBy(snapshot.wiki) };
  const hasPages = snapshot.wiki.pagesThat('isWritten').length > 0;
  return { ...groupingAdvice(snapshot), remembered, hasPages };
}

/** For showing the settings: what an index at its usual path records. No note is read. */
export async function peekRemembered(
  { files }: Host,
  { wikiFolder }: Settings,
): Promise<Required<Remembered>> {
  const path = `${wikiFolder}/${FIXED_NAMES.index}.md`;
  const stored = readState({ path, text: (await files.read(path).catch(() => undefined)) ?? '' });
  return { ...REMEMBERED_DEFAULTS, ...(typeof stored === 'object' && stored.state.settings) };
}

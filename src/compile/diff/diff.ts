import type { Clock } from '../../host';
import type { Note } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { groupBy } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { commonTags, type StoredPage } from '../../wiki/page/page';
import { chunks, linkedPaths, type NoteRecord, ORDER_LENGTH } from '../../wiki/page/state';
import type { Room, Snapshot } from '../snapshot';

/** How a page's notes differ from what it records of them. */
export interface PageDiff {
  stored: StoredPage;
  /** The room that it belongs to now. A saved answer has none. */
  room: string | undefined;
  /** Its notes as they are now, by key. Frozen notes are left out. */
  notes: ReadonlyMap<string, Note>;
  /** Keys of the notes that no longer belong on it. */
  gone: Set<string>;
  /** Keys of notes, and refs of passages, that changed in a way that their hashes do not show. */
  changed: Set<string>;
  /** Refs of the passages that follow another than they did. Order can be meaning, as in steps. */
  reordered: Set<string>;
  /** Linked files that moved, from old path to new. */
  movedFiles: Map<string, string>;
}

/** Which of a room's written pages need a look, and which notes they lack. This needs no parsing. */
export function diffRoom(
  room: Room,
  snapshot: Snapshot,
  rebuild: boolean,
): { changed: StoredPage[]; unchanged: StoredPage[]; incomplete: NoteFile[] } {
  const recorded = snapshot.coverage(room.topics);
  const incomplete = room.notes.filter((file) => rebuild || !recorded.isWhole(file));
  const paths = new Set(incomplete.map((file) => file.path));
  const groups = groupBy(
    room.topics,
    (page) =>
      page.state.stale === true ||
      page.state.notes.some((record) => paths.has(snapshot.pathNow(record.path))) ||
      isOutdated(page, room.name, snapshot),
  );
  return { changed: groups.get(true) ?? [], unchanged: groups.get(false) ?? [], incomplete };
}

/** Whether anything that a page was built from has changed. This needs no parsing. */
export function isOutdated(
  page: StoredPage,
  room: string | undefined,
  snapshot: Snapshot,
): boolean {
  const { state } = page;
  const tags = snapshot.settings.pageTags ? commonTags(state) : undefined;
  const misplaced =
    room !== undefined && (room !== state.room || snapshot.wiki.mustMove(page, room));
  return (
    misplaced ||
    tags?.join() !== state.tags?.join() ||
    state.notes.some((record) => {
      const now = snapshot.statusOf(record, room);
      if (now === 'frozen') return false;
      if (now === 'gone' || now.path !== record.path) return true;
      return (
        now.hash !== record.hash || linkedPaths(record).some((p) => !snapshot.vault.paths.has(p))
      );
    })
  );
}

export async function diffPages(
  pages: StoredPage[],
  room: string | undefined,
  snapshot: Snapshot,
  clock: Clock,
): Promise<PageDiff[]> {
  // Parsing is the slow part, and is done note by note.
  const records = pages.flatMap((page) => page.state.notes);
  await mapInSlices(records, clock, (record) => currentNote(record, room, snapshot));
  return mapInSlices(pages, clock, (page) => diffPage(page, room, snapshot));
}

function currentNote(record: NoteRecord, room: string | undefined, snapshot: Snapshot) {
  const status = snapshot.statusOf(record, room);
  return typeof status === 'string' ? status : status.parse();
}

function diffPage(stored: StoredPage, room: string | undefined, snapshot: Snapshot): PageDiff {
  const notes = new Map<string, Note>();
  const [gone, changed, reordered] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const movedFiles = new Map<string, string>();
  for (const record of stored.state.notes) {
    const { key } = record;
    const note = currentNote(record, room, snapshot);
    if (note === 'gone') gone.add(key);
    if (typeof note === 'string') continue;
    notes.set(key, note);
    if (note.context !== record.context) changed.add(key);
    for (const hash of compareLinks(record, note, movedFiles, snapshot)) changed.add(key + hash);
    for (const hash of reorderedPassages(record, note)) reordered.add(key + hash);
  }
  return { stored, room, notes, gone, changed, reordered, movedFiles };
}

function reorderedPassages(record: NoteRecord, note: Note): string[] {
  const before = chunks(record.order, ORDER_LENGTH);
  const was = groupBy(before, (start) => start);
  const now = groupBy(note.passages, ({ hash }) => hash.slice(0, ORDER_LENGTH));
  const survives = (start: string) => was.get(start)?.length === 1 && now.get(start)?.length === 1;
  const order = before.filter(survives);
  const previous = new Map(order.map((start, i) => [start, order[i - 1]]));
  return [...now.keys()]
    .filter(survives)
    .filter((start, i, all) => previous.get(start) !== all[i - 1])
    .flatMap((start) => now.get(start)?.[0]?.hash ?? []);
}

/**
 * Passage hashes ignore link targets. A link that follows its file, or died with it, is added to
 * `moves`, which is free. One that was pointed elsewhere is an edit: its passage's hash is returned.
 */
function compareLinks(
  record: NoteRecord,
  note: Note,
  moves: Map<string, string>,
  { vault, renames }: Snapshot,
): string[] {
  return note.passages.flatMap(({ hash, links }) =>
    links.flatMap(({ target, path }, i) => {
      const was = record.links?.[hash]?.[i];
      if (was === undefined || was === path || was === `?${target}`) return [];
      if (was.startsWith('?') || vault.paths.has(was)) return hash;
      // Renames of attachments are not traced, so the first link to say where one went is believed.
      const went = renames.get(was) ?? (/\.md$/i.test(was) ? undefined : (moves.get(was) ?? path));
      if (path !== undefined && path !== went) return hash;
      moves.set(was, went ?? target);
      return [];
    }),
  );
}

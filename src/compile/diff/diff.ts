import { diffIndices } from 'node-diff3';
import type { Clock } from '../../host';
import type { Note, Passage } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { groupBy } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { hasTrait } from '../../wiki/kinds';
import { hasNewInstruction } from '../../wiki/page/instruction';
import { commonTags, type StoredPage } from '../../wiki/page/page';
import { chunks, linkedPaths, type NoteRecord, ORDER_LENGTH } from '../../wiki/page/state';
import { type PageShare, rejectedShares, type Room, writtenShares } from '../read/rooms';
import type { Snapshot } from '../read/snapshot';

/** How a page's notes differ from what it records of them. */
export interface PageDiff {
  stored: StoredPage;
  /** The room that it belongs to now. Saved answers and pages that span rooms have none. */
  room: string | undefined;
  /** Its notes as they are now, by key. Frozen notes are left out. */
  notes: ReadonlyMap<string, Note>;
  /** Keys of the notes that no longer belong on it. */
  gone: Set<string>;
  /** Keys of notes, and refs of passages, that changed in a way that their hashes do not show. */
  changed: Set<string>;
  /** Refs of the passages that follow another than they did. Order can be meaning, as in steps. */
  reordered: Set<string>;
  /** Edited passages, each with the start of the ref that it had before. */
  edited: Map<Passage, string>;
  /** Linked files that moved, from old path to new. */
  movedFiles: Map<string, string>;
}

/** Which of the rooms' written pages need a look, and which notes they lack. This needs no parsing. */
export function diffRoom(
  room: Room,
  snapshot: Snapshot,
  startingOver: ReadonlySet<string>,
): { changed: string[]; incomplete: NoteFile[] } {
  const pages = writtenShares(room);
  const staying = pages.filter(({ id }) => !startingOver.has(id));
  const recorded = snapshot.coverage([...staying, ...rejectedShares(room)]);
  const incomplete = room.notes.filter((file) => !recorded.isWhole(file));
  const paths = new Set(incomplete.map((file) => file.path));
  const changed = pages.filter(
    (share) =>
      startingOver.has(share.id) ||
      share.state.notes.some((record) => paths.has(snapshot.pathNow(record.path))) ||
      isBehind(share, room, snapshot),
  );
  return { changed: changed.map((page) => page.id), incomplete };
}

/** Whether a page has yet to follow a room's notes. */
export function isBehind({ id, state }: PageShare, room: Room, snapshot: Snapshot): boolean {
  const page = snapshot.wiki.pages.get(id);
  return (
    state.stale === true ||
    haveChanged(state.notes, room.name, snapshot) ||
    (page !== undefined && (isMisfiled(page, snapshot) || hasNewInstruction(page)))
  );
}

/** Whether anything that a page was built from has changed. This needs no parsing. */
export function isOutdated(page: StoredPage, snapshot: Snapshot): boolean {
  return (
    isMisfiled(page, snapshot) || haveChanged(page.state.notes, snapshot.roomOf(page), snapshot)
  );
}

/** Whether a page was planned by the other grouping, and all its notes are at hand to plan anew. */
export function isGroupedOtherwise({ state }: StoredPage, snapshot: Snapshot): boolean {
  // On a subject's page, `rejected` has the versions of notes whose regrouping the owner refused.
  const isRejected = (record: NoteRecord) =>
    state.rejected?.includes(record.key + snapshot.fileNow(record)?.hash);
  return (
    (state.grouping ?? 'folders') !== snapshot.settings.grouping &&
    !state.notes.every(isRejected) &&
    state.notes.every((record) => snapshot.statusOf(record) !== 'frozen')
  );
}

/** Whether its room, folder or tags are not what they should now be. */
function isMisfiled(page: StoredPage, snapshot: Snapshot): boolean {
  const { state } = page;
  const tags = snapshot.settings.pageTags ? commonTags(state) : undefined;
  const room = snapshot.roomOf(page) ?? state.room;
  return (
    room !== state.room ||
    (hasTrait(state, 'coversNotes') && snapshot.wiki.mustMove(page, room)) ||
    tags?.join() !== state.tags?.join()
  );
}

function haveChanged(records: NoteRecord[], room: string | undefined, snapshot: Snapshot): boolean {
  return records.some((record) => {
    const now = snapshot.statusOf(record, room);
    if (now === 'frozen') return false;
    if (now === 'gone' || now.path !== record.path) return true;
    return (
      now.hash !== record.hash || linkedPaths(record).some((p) => !snapshot.vault.paths.has(p))
    );
  });
}

export async function diffPages(
  pages: StoredPage[],
  snapshot: Snapshot,
  clock: Clock,
): Promise<PageDiff[]> {
  // Parsing is the slow part, and is done note by note.
  const records = pages.flatMap((page) => page.state.notes);
  await mapInSlices(records, clock, (record) => currentNote(record, undefined, snapshot));
  return mapInSlices(pages, clock, (page) => diffPage(page, snapshot));
}

function currentNote(record: NoteRecord, room: string | undefined, snapshot: Snapshot) {
  const status = snapshot.statusOf(record, room);
  return typeof status === 'string' ? status : status.parse();
}

function diffPage(stored: StoredPage, snapshot: Snapshot): PageDiff {
  const room = snapshot.roomOf(stored);
  const edited = new Map<Passage, string>();
  const notes = new Map<string, Note>();
  const [gone, changed, reordered] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const movedFiles = new Map<string, string>();
  for (const record of stored.state.notes) {
    const { key } = record;
    const note = currentNote(record, room, snapshot);
    if (note === 'gone') gone.add(key);
    if (typeof note === 'string') continue;
    notes.set(key, note);
    // An unchanged file reads differently only to another release, or by a date in its new name.
    const isSameFile = note.hash === record.hash && note.path === record.path;
    if (note.context !== record.context && !isSameFile) changed.add(key);
    for (const hash of compareLinks(record, note, movedFiles, snapshot)) changed.add(key + hash);
    for (const hash of reorderedPassages(record, note)) reordered.add(key + hash);
    for (const [passage, was] of editedPassages(record, note)) edited.set(passage, key + was);
  }
  return { stored, room, notes, gone, changed, reordered, edited, movedFiles };
}

/** Passages that stand where as many others stood, each with the start of that one's hash. */
function editedPassages(record: NoteRecord, { passages, hash }: Note): [Passage, string][] {
  if (hash === record.hash) return [];
  const now = passages.map((passage) => passage.hash.slice(0, ORDER_LENGTH));
  return diffIndices(chunks(record.order, ORDER_LENGTH), now).flatMap(
    ({ buffer1Content: before, buffer2: [from, count] }) =>
      before.length === count
        ? passages
            .slice(from, from + count)
            .map((passage, i): [Passage, string] => [passage, before[i] ?? ''])
        : [],
  );
}

function reorderedPassages(record: NoteRecord, note: Note): string[] {
  if (note.hash === record.hash) return [];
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

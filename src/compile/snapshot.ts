import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { inWords, message, type Message } from '../messages/message';
import type { Withheld } from '../reports';
import { type Remembered, REMEMBERED_DEFAULTS, rememberedOf, type Settings } from '../settings';
import { pathMatcher, sourceMatcher } from '../sources/globs';
import type { Transcript } from '../sources/note';
import { readVault, roomOfPath } from '../sources/read';
import type { NoteFile, Skipped, Vault } from '../sources/vault';
import { distinct, groupBy } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import type { Change } from '../wiki/commit/changes';
import { deletedPages } from '../wiki/compose/deleted-pages';
import { hasTrait } from '../wiki/kinds';
import type { StoredPage } from '../wiki/page/page';
import { type ListedPage, noteKeyOf, spansRooms } from '../wiki/page/state';
import { rememberedBy } from '../wiki/remembered';
import { readWiki, type Wiki } from '../wiki/wiki';
import { findRenames } from './diff/renames';
import { noteFinder, type NoteFinder, recordedCoverage } from './note-finder';
import { stageRepairs } from './repair/repair';
import type { Run } from './run';
import { type PageShare, sharesByRoom } from './shares';
import { countWithheld, findWithheld } from './withheld';

/** Removal needs confirmation when more notes than both of these have vanished. */
const VANISHED_SHARE = 1 / 5;
const VANISHED_COUNT = 10;

export interface Room {
  readonly name: string;
  /** Its notes that are in scope. */
  readonly notes: NoteFile[];
  /** Its own written pages. */
  readonly topics: StoredPage[];
  /** What the pages that span rooms have of its notes. */
  readonly shared: PageShare[];
  /** There is a second only after two rooms became one. */
  readonly merged: StoredPage[];
}

interface OpenVault {
  /** As given, with the rest as the wiki remembers them, or else their defaults. */
  readonly settings: Settings & Required<Remembered>;
  /** The remembered settings that are given now or were before. */
  readonly chosen: Remembered;
  readonly transcripts: Transcript[];
  readonly vault: Vault;
  readonly wiki: Wiki;
}

/** The notes and the wiki at one moment. */
export interface Snapshot extends OpenVault, NoteFinder {
  /** The wiki as it was read, and the changes that repair it and so give `wiki`. */
  readonly onDisk: Wiki;
  readonly repairs: Change[];
  /** The rooms in scope, the largest first. */
  readonly rooms: Room[];
  readonly skipped: Skipped[];
  /** What the run would take in but for the user's choices. */
  readonly withheld: Withheld[];
  readonly rememberKeptOut: () => Promise<void>;
  /** Whether the run may send a note, as far as was known when the vault was read. */
  readonly maySend: (path: string) => boolean;
  /** The pages that the user has deleted since the last build. */
  readonly deleted: ListedPage[];
}

type ReadHost = Omit<Host, 'http'>;

/** `transcripts` are those of pictures that were just read, which no page records yet. */
type Reading = Run & { transcripts?: Transcript[] };

/** The notes, and our pages as far as their state lines. */
export async function openVault(
  host: ReadHost,
  given: Settings,
  { keepsGrouping, transcripts = [] }: Pick<Reading, 'keepsGrouping' | 'transcripts'> = {},
): Promise<OpenVault> {
  let opened!: Omit<OpenVault, 'vault'>;
  const vault = await readVault(host, given, async (found) => {
    const wiki = await readWiki(found, given.wikiFolder, host.clock);
    const wanted = rememberedOf(given);
    if (keepsGrouping && wiki.pagesThat('isWritten').length > 0) delete wanted.grouping;
    const chosen = { ...rememberedBy(wiki), ...wanted };
    const settings = { ...given, ...REMEMBERED_DEFAULTS, ...chosen };
    const recorded = [...wiki.pages.values()]
      .flatMap((page) => page.state.notes)
      .flatMap((record) => record.transcripts ?? []);
    opened = { wiki, chosen, settings, transcripts: [...recorded, ...transcripts] };
    return { ...settings, transcripts: opened.transcripts };
  });
  return { ...opened, vault };
}

export async function takeSnapshot(host: ReadHost, run: Reading): Promise<Snapshot> {
  const opened = await openVault(host, run.settings, run);
  const { vault, settings } = opened;
  const renames = await findRenames(vault, opened.wiki, host.clock);
  const { wiki, changes: repairs } = await stageRepairs({ ...opened, renames }, host);
  const isWanted = scopeTest(opened, run.scope);
  const withheld = await findWithheld(host, run, vault, wiki);
  const inScope = (path: string, room: string) => {
    const reason = withheld.why.get(path)?.reason;
    return (!reason || run.including?.includes(reason) === true) && isWanted(path, room);
  };
  const pages = wiki.pagesThat('coversNotes');
  const recorded = recordedCoverage(pages, renames);

  const scoped = vault.notes.filter((file) => inScope(file.path, file.room));
  const unseen = scoped.filter((file) => !recorded.isCurrent(file));
  const empties = await mapInSlices(unseen, host.clock, async (file) => {
    await file.prepare?.();
    return file.parse().passages.length > 0 ? [] : [file];
  });
  const empty = new Set(empties.flat());
  const hasText = (file: NoteFile) => !empty.has(file);

  const finder = noteFinder(
    vault,
    vault.notes.filter(hasText),
    renames,
    inScope,
    settings.roomDepth,
  );
  return {
    ...finder,
    ...opened,
    wiki,
    onDisk: opened.wiki,
    repairs,
    rooms: roomsOf(scoped.filter(hasText), pages, finder),
    skipped: [
      ...vault.skipped,
      ...[...empty].map(({ path }): Skipped => ({
        path,
        reason: 'empty',
        detail: message('skipped-no-passages'),
      })),
    ],
    deleted: deletedPages(wiki),
    withheld: countWithheld(
      vault.notes.filter(({ path, room }) => withheld.why.has(path) && isWanted(path, room)),
      withheld,
    ),
    rememberKeptOut: withheld.remember,
    // A withheld note may be in scope to be shown, and is still not sent.
    maySend: (path) =>
      !withheld.why.has(path) && inScope(path, roomOfPath(path, settings.roomDepth)),
  };
}

/** The same notes, beside a wiki that has changed since. */
export function withWiki(snapshot: Snapshot, wiki: Wiki, rooms = snapshot.rooms): Snapshot {
  const pages = [...wiki.pages.values()];
  const added = groupBy(
    pages.filter((page) => !snapshot.wiki.pages.has(page.id) && !spansRooms(page.state)),
    (page) => page.state.room,
  );
  const shares = sharesByRoom(pages, snapshot.roomOfNote);
  return {
    ...snapshot,
    wiki,
    rooms: rooms.map((room) => {
      const kept = [...room.topics, ...room.merged]
        .flatMap((page) => wiki.pages.get(page.id) ?? [])
        .filter((page) => !spansRooms(page.state));
      return toRoom(room.name, room.notes, [...kept, ...(added.get(room.name) ?? [])], shares);
    }),
  };
}

/** The same, where that wiki's pages may have been written before their notes moved. */
export function withPages(snapshot: Snapshot, wiki: Wiki): Snapshot {
  const notes = snapshot.rooms.flatMap((room) => room.notes);
  return { ...snapshot, wiki, rooms: roomsOf(notes, wiki.pagesThat('coversNotes'), snapshot) };
}

/** What the written pages have of a room's notes. */
export function writtenShares(room: Room): PageShare[] {
  return [...room.topics, ...room.shared];
}

/** The passages on a room's merged page that the user did not want on a written one. */
export function rejectedShares(room: Room): PageShare[] {
  return room.merged.flatMap(({ id, path, state: { notes, rejected: covers = [] } }) => {
    const keys = new Set(covers.map(noteKeyOf));
    const sections = [{ heading: '', covers, alsoUses: [], fingerprints: [] }];
    return keys.size > 0
      ? { id, path, state: { notes: notes.filter(({ key }) => keys.has(key)), sections } }
      : [];
  });
}

/** What all pages have of a room's notes. */
export function allShares(room: Room): PageShare[] {
  return [...writtenShares(room), ...room.merged];
}

/** The written pages that have notes of any of these rooms. */
export function writtenPagesOf(rooms: Room[], { wiki }: Snapshot): StoredPage[] {
  const ids = new Set(rooms.flatMap(writtenShares).map((page) => page.id));
  return [...ids].flatMap((id) => wiki.pages.get(id) ?? []);
}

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

/** Throws if the build needs `confirmRemoval`. */
export function stopIfNotesVanished(snapshot: Snapshot): void {
  const warnings = removalWarnings(snapshot);
  if (warnings.length > 0) throw new RoomWikiError('notes-vanished', inWords(warnings).join(' '));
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

function scopeTest({ settings, vault }: OpenVault, scope: Run['scope'] = {}) {
  const isSource = sourceMatcher(scope.sources ?? settings.sourceFolders, vault.paths);
  const isExcluded = pathMatcher(scope.exclude ?? []);
  const rooms = scope.rooms && new Set(scope.rooms);
  return (path: string, room: string) =>
    isSource(path) && !isExcluded(path) && (rooms?.has(room) ?? true);
}

function roomsOf(notes: NoteFile[], pages: StoredPage[], finder: NoteFinder): Room[] {
  const notesByRoom = groupBy(notes, (file) => file.room);
  const pagesByRoom = groupBy(pages, finder.roomOf);
  const shares = sharesByRoom(pages, finder.roomOfNote);
  const hasLostNotes = (room: Room) =>
    allShares(room).some(({ state }) =>
      state.notes.some((record) => finder.statusOf(record, room.name) === 'gone'),
    );
  return distinct([...notesByRoom.keys(), ...pagesByRoom.keys(), ...shares.keys()])
    .filter((name) => name !== undefined)
    .map((name) => toRoom(name, notesByRoom.get(name) ?? [], pagesByRoom.get(name) ?? [], shares))
    .filter((room) => room.notes.length > 0 || hasLostNotes(room))
    .sort((a, b) => b.notes.length - a.notes.length || (a.name < b.name ? -1 : 1));
}

function toRoom(
  name: string,
  notes: NoteFile[],
  pages: StoredPage[],
  shares: Map<string, PageShare[]>,
): Room {
  const topics = pages.filter((page) => hasTrait(page.state, 'isWritten'));
  const merged = pages.filter((page) => hasTrait(page.state, 'copiesNotes'));
  return { name, notes, topics, shared: shares.get(name) ?? [], merged };
}

/** The sets of rooms that are compiled apart: each alone, unless pages span them. */
export function roomGroups(rooms: Room[], { grouping }: Settings): Room[][] {
  const isOneGroup = grouping === 'subjects' || rooms.some((room) => room.shared.length > 0);
  return isOneGroup && rooms.length > 0 ? [rooms] : rooms.map((room) => [room]);
}

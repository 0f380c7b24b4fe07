import type { Host } from '../../host';
import { message } from '../../messages/message';
import type { Withheld } from '../../reports';
import { type Remembered, REMEMBERED_DEFAULTS, rememberedOf, type Settings } from '../../settings';
import { pathMatcher, sourceMatcher } from '../../sources/globs';
import type { Transcript } from '../../sources/note';
import { readVault, roomOfPath } from '../../sources/read';
import type { NoteFile, Skipped, Vault } from '../../sources/vault';
import { groupBy } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import type { Change } from '../../wiki/commit/changes';
import { deletedPages } from '../../wiki/compose/deleted-pages';
import { type ListedPage, spansRooms } from '../../wiki/page/state';
import { rememberedBy } from '../../wiki/remembered';
import { readWiki, type Wiki } from '../../wiki/wiki';
import { stageRepairs } from '../repair/repair';
import type { Run } from '../run';
import { noteFinder, type NoteFinder, recordedCoverage } from './note-finder';
import { findRenames } from './renames';
import { type Room, roomsOf, sharesByRoom, toRoom } from './rooms';
import { countWithheld, findWithheld } from './withheld';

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

function scopeTest({ settings, vault }: OpenVault, scope: Run['scope'] = {}) {
  const isSource = sourceMatcher(scope.sources ?? settings.sourceFolders, vault.paths);
  const isExcluded = pathMatcher(scope.exclude ?? []);
  const rooms = scope.rooms && new Set(scope.rooms);
  return (path: string, room: string) =>
    isSource(path) && !isExcluded(path) && (rooms?.has(room) ?? true);
}

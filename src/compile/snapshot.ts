import type { Clock, Host } from '../host';
import type { Settings } from '../settings';
import { pathMatcher } from '../sources/globs';
import { createResolver } from '../sources/resolve';
import { message } from '../messages/message';
import type { NoteFile, Skipped, Vault } from '../sources/vault';
import { groupBy } from '../util/lists';
import { deletedPages } from '../wiki/compose/deleted-pages';
import type { StoredPage } from '../wiki/page/page';
import { RecordedCoverage } from '../wiki/page/recorded-coverage';
import type { PageKind } from '../wiki/kinds';
import type { ListedPage, NoteRecord } from '../wiki/page/state';
import type { Wiki } from '../wiki/wiki';
import { traceRenames } from './diff/trace';
import { openVault } from './open-vault';
import type { Run } from './run';

/** Removal needs confirmation when more notes than both of these have vanished. */
const VANISHED_SHARE = 1 / 5;
const VANISHED_COUNT = 10;

export interface Room {
  name: string;
  /** Its notes that are in scope. */
  notes: NoteFile[];
  /** Its topic and merged pages. Some may have been trashed since. */
  pageIds: Set<string>;
}

/** The vault and the wiki side by side: what became of each note that a page records. */
export class Snapshot {
  /** The rooms in scope, the largest first. */
  rooms: Room[] = [];
  skipped: Skipped[] = [];
  /** The pages that the user has deleted since the last build. */
  readonly deleted: ListedPage[];
  /** Where a link led before the renames, if to a renamed note. */
  readonly formerPath: Vault['resolve'];
  readonly files: Map<string, NoteFile>;
  private readonly inScope: (path: string, room: string) => boolean;
  private readonly unreadable: Set<string>;

  private constructor(
    readonly vault: Vault,
    readonly wiki: Wiki,
    readonly renames: Map<string, string>,
    readonly settings: Settings,
    readonly clock: Clock,
    scope: Run['scope'] = {},
  ) {
    const sources = (scope.sources ?? settings.sourceFolders).map((folder) =>
      folder.normalize().replace(/^\.?\/+|^\.$|\/+$/g, ''),
    );
    const excluded = pathMatcher(scope.exclude ?? []);
    const rooms = scope.rooms && new Set(scope.rooms);
    this.inScope = (path, room) =>
      (sources.length === 0 || sources.some((folder) => isWithin(path.normalize(), folder))) &&
      !excluded(path) &&
      (rooms?.has(room) ?? true);
    this.formerPath = createResolver(renames.keys());
    this.deleted = deletedPages(wiki);
    this.files = new Map(vault.notes.map((file) => [file.path, file]));
    this.unreadable = new Set(vault.skipped.filter(isUnread).map((skipped) => skipped.path));
  }

  static async take(host: Pick<Host, 'files' | 'clock'>, run: Run): Promise<Snapshot> {
    const { vault, wiki } = await openVault(host, run.settings);
    const renames = await traceRenames(vault, wiki, host.clock);
    const snapshot = new Snapshot(vault, wiki, renames, run.settings, host.clock, run.scope);
    await snapshot.gatherRooms();
    return snapshot;
  }

  pathNow(path: string): string {
    return this.renames.get(path) ?? path;
  }

  isOptedOut(record: NoteRecord): boolean {
    return this.vault.optedOut.has(this.pathNow(record.path));
  }

  /**
   * A recorded note as it is now. It is `frozen`, and counts as unchanged, if it is out of scope or
   * cannot be read. It is `gone` if it no longer belongs on a page of `room`.
   */
  statusOf(record: NoteRecord, room: string | undefined): NoteFile | 'frozen' | 'gone' {
    const path = this.pathNow(record.path);
    const file = this.files.get(path);
    if (this.isOptedOut(record)) return 'gone';
    if (!this.inScope(path, file?.room ?? room ?? '') || this.isUnreadable(path)) return 'frozen';
    return file && (room ?? file.room) === file.room ? file : 'gone';
  }

  pagesOf(room: Room, ...kinds: PageKind[]): StoredPage[] {
    const pages = [...room.pageIds].flatMap((id) => this.wiki.pages.get(id) ?? []);
    return pages.filter((page) => kinds.includes(page.state.kind));
  }

  coverage(pages: StoredPage[]): RecordedCoverage {
    return new RecordedCoverage(
      pages.map((page) => page.state),
      this.renames,
    );
  }

  /** Recorded notes, in scope, that are nowhere to be found. */
  vanished(): string[] {
    const records = this.rooms.flatMap((room) =>
      this.pagesOf(room, 'topic', 'merged')
        .flatMap((page) => page.state.notes)
        .filter(
          (record) => this.statusOf(record, room.name) === 'gone' && !this.isOptedOut(record),
        ),
    );
    const paths = new Set(records.map((record) => this.pathNow(record.path)));
    return [...paths].filter((path) => !this.files.has(path));
  }

  /** How many notes have vanished, if they are so many that the vault may be half synced. */
  suspiciouslyVanished(): number {
    const count = this.vanished().length;
    const recorded = this.coverage(this.wiki.ofKind('topic', 'merged')).noteCount;
    return count > VANISHED_COUNT && count > recorded * VANISHED_SHARE ? count : 0;
  }

  private isUnreadable(path: string): boolean {
    if (this.unreadable.size === 0) return false;
    const parts = path.split('/');
    return parts.some((_, i) => this.unreadable.has(parts.slice(0, i + 1).join('/')));
  }

  private async gatherRooms(): Promise<void> {
    const pages = this.wiki.ofKind('topic', 'merged');
    const recorded = this.coverage(pages);
    this.skipped = [...this.vault.skipped];
    const notes: NoteFile[] = [];
    for (const file of this.vault.notes) {
      if (!this.inScope(file.path, file.room)) continue;
      await this.clock.yieldToUi();
      if (recorded.isCurrent(file) || file.parse().passages.length > 0) notes.push(file);
      else {
        this.files.delete(file.path);
        this.skipped.push({
          path: file.path,
          reason: 'empty',
          detail: message('skipped-no-passages'),
        });
      }
    }

    const notesByRoom = groupBy(notes, (file) => file.room);
    const pagesByRoom = groupBy(pages, (page) => this.roomOf(page));
    const hasLostNotes = (room: string) =>
      (pagesByRoom.get(room) ?? []).some(({ state }) =>
        state.notes.some((record) => this.statusOf(record, room) === 'gone'),
      );
    this.rooms = [...new Set([...notesByRoom.keys(), ...pagesByRoom.keys()])]
      .filter((name) => notesByRoom.has(name) || hasLostNotes(name))
      .map((name) => ({
        name,
        notes: notesByRoom.get(name) ?? [],
        pageIds: new Set(pagesByRoom.get(name)?.map((page) => page.id)),
      }))
      .sort((a, b) => b.notes.length - a.notes.length || (a.name < b.name ? -1 : 1));
  }

  /** A page follows its notes if they all went to one other room. */
  private roomOf({ state }: StoredPage): string {
    const rooms = state.notes.flatMap(({ path }) => this.files.get(this.pathNow(path))?.room ?? []);
    return (new Set(rooms).size === 1 ? rooms[0] : undefined) ?? state.room;
  }
}

/** Whether a file may be a note, for all that is known of it. */
export function isUnread({ reason }: Pick<Skipped, 'reason'>): boolean {
  return reason === 'unreadable' || reason === 'past-limit';
}

function isWithin(path: string, folder: string): boolean {
  return folder === '' || path === folder || path.startsWith(`${folder}/`);
}

import { roomOfPath } from '../../sources/read';
import { createResolver } from '../../sources/resolve';
import type { NoteFile, Skipped, Vault } from '../../sources/vault';
import { folderOf } from '../../util/strings';
import { hasTrait } from '../../wiki/kinds';
import type { StoredPage } from '../../wiki/page/page';
import { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { type NoteRecord, spansRooms } from '../../wiki/page/state';
import type { PageShare } from './rooms';

/** Tells what became of the notes that pages record. */
export interface NoteFinder {
  /** The notes that have text, by path. */
  readonly files: ReadonlyMap<string, NoteFile>;
  /** From old path to new. */
  readonly renames: Map<string, string>;
  /** Where a link led before the renames, if to a renamed note. */
  readonly formerPath: Vault['resolve'];
  readonly pathNow: (path: string) => string;
  readonly isOptedOut: (record: NoteRecord) => boolean;
  /**
   * A recorded note as it is now. It is `frozen`, and counts as unchanged, if it is out of scope or
   * cannot be read. It is `gone` if it no longer belongs on a page of `room`.
   */
  readonly statusOf: (record: NoteRecord, room?: string) => NoteFile | 'frozen' | 'gone';
  /** The same, unless it is frozen or gone. */
  readonly usableFile: (record: NoteRecord) => NoteFile | undefined;
  /** The file that a recorded note is now, in scope or not. */
  readonly fileNow: (record: Pick<NoteRecord, 'path'>) => NoteFile | undefined;
  /** The room that a page belongs to now. Saved answers and pages that span rooms have none. */
  readonly roomOf: (page: StoredPage) => string | undefined;
  /** The room that a recorded note is in, or was in if it is gone. */
  readonly roomOfNote: (record: NoteRecord) => string;
  readonly coverage: (pages: PageShare[]) => RecordedCoverage;
}

/** Whether a file may be a note, for all that is known of it. */
export function isUnread({ reason }: Pick<Skipped, 'reason'>): boolean {
  return reason === 'unreadable' || reason === 'past-limit';
}

export function noteFinder(
  vault: Vault,
  notes: NoteFile[],
  renames: Map<string, string>,
  inScope: (path: string, room: string) => boolean,
  roomDepth: number,
): NoteFinder {
  const files = new Map(notes.map((file) => [file.path, file]));
  const unread = new Set(vault.skipped.filter(isUnread).map(({ path }) => path));
  const isUnreadable = (path: string): boolean =>
    unread.size > 0 && path !== '' && (unread.has(path) || isUnreadable(folderOf(path)));
  const pathNow = (path: string) => renames.get(path) ?? path;
  // A picture's text is woven in with its note's, so both leave, and the note is written afresh.
  const isOptedOut = (record: NoteRecord) =>
    [record, ...(record.transcripts ?? [])].some(({ path }) => vault.optedOut.has(pathNow(path)));
  const roomOfNote = (record: NoteRecord) => roomOfPath(pathNow(record.path), roomDepth);
  const fileNow: NoteFinder['fileNow'] = ({ path }) => files.get(pathNow(path));
  const statusOf: NoteFinder['statusOf'] = (record, room) => {
    const path = pathNow(record.path);
    const file = files.get(path);
    if (isOptedOut(record)) return 'gone';
    if (!inScope(path, file?.room ?? room ?? roomOfNote(record)) || isUnreadable(path))
      return 'frozen';
    return file && (room ?? file.room) === file.room ? file : 'gone';
  };
  return {
    files,
    renames,
    formerPath: createResolver(renames.keys()),
    pathNow,
    fileNow,
    isOptedOut,
    statusOf,
    usableFile(record) {
      const status = statusOf(record);
      return typeof status === 'string' ? undefined : status;
    },
    roomOf({ state }) {
      if (!hasTrait(state, 'coversNotes') || spansRooms(state)) return undefined;
      // A page follows its notes if they all went to one other room.
      const rooms = state.notes.flatMap((record) => fileNow(record)?.room ?? []);
      return (new Set(rooms).size === 1 ? rooms[0] : undefined) ?? state.room;
    },
    roomOfNote,
    coverage: (pages) => recordedCoverage(pages, renames),
  };
}

export function recordedCoverage(
  pages: PageShare[],
  renames: Map<string, string>,
): RecordedCoverage {
  return new RecordedCoverage(
    pages.map((page) => page.state),
    renames,
  );
}

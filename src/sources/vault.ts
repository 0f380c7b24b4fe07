import type { Message } from '../messages/message';
import type { Extract } from './extract/extractor';
import type { Kind } from './kinds';
import type { Note, Transcript } from './note';

/** What one reading of the vault found. Lists are sorted by path. */
export interface Vault {
  /** The notes that may be used. Some may turn out to have no passage. */
  notes: NoteFile[];
  /** Our own files, known by their `room-wiki-id`, wherever they are. `text` is as on disk. */
  pages: { path: string; text: string }[];
  /** Paths of the files that are opted out, of the kinds that are read. */
  optedOut: Set<string>;
  skipped: Skipped[];
  /** What was extracted from PDFs, canvases and HTML files. */
  extracts: Extract[];
  /** By the path of a note, the pictures that it shows. Empty unless pictures are read. */
  pictures: Map<string, Picture[]>;
  readable(): Promise<Readable[]>;
  /** The path of every file. */
  paths: Set<string>;
  /** Where a link's target (without heading) leads from the file `from`. Never to our own pages. */
  resolve(target: string, from: string): string | undefined;
  /** Parses an opted-out note, so that its earlier text can be recognised and removed. */
  peek(path: string): Promise<Note | undefined>;
}

/** A note that has been read but need not be parsed. */
export interface NoteFile {
  path: string;
  room: string;
  /** Changes with the text (line ends and encoding aside) and with the properties sent along. */
  hash: string;
  /** With `\n` line ends, and with its properties, which are not for sending. */
  text: string;
  /** What its name and properties say, which is far quicker to read than its body. */
  head(): { date?: string; aliases: string[] };
  /** Parses on the first call only. */
  parse(): Note;
  /** In a PDF, the pages that gave no text. */
  pagesWithoutText?: number[];
  /** For a file that may be as long as a book: does most of the work of `parse`, bit by bit. */
  prepare?(): Promise<unknown>;
}

export interface Picture {
  path: string;
  /** Undefined if it cannot be opened now. It then counts as it was when it was read. */
  mediaType?: string;
  /** Of its bytes. */
  hash: string;
}

/** Something that a wiki reads only if it is told to. */
export interface Readable {
  kind: Kind;
  path: string;
  /** The note that it would be, or be a part of. */
  note: string;
}

export interface Skipped {
  /** A file, or a folder that could not be listed. */
  path: string;
  reason:
    | 'unreadable'
    | 'past-limit'
    | 'empty'
    | 'template'
    | 'drawing'
    | 'binary'
    | 'in-wiki-folder'
    | 'conflict-copy'
    | 'not-a-note';
  /** The cause, in a few words. */
  detail: Message;
}

export interface ReadOptions {
  wikiFolder: string;
  /** The saved exclusions: globs or folders. */
  exclusions: string[];
  /** Folders deeper than this share their ancestor's room. 0 means no limit. */
  roomDepth?: number;
  contextProperties: string[];
  read?: Kind[];
  ignoredProperties?: string[];
  transcripts?: Transcript[];
}

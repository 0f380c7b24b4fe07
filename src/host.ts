/** Everything the core needs from the outside world. Obsidian, the CLI and the tests each supply one. */
export interface Host {
  files: Files;
  store: Store;
  http: Http;
  clock: Clock;
  /** Without it, PDFs and HTML files are skipped and named. */
  formats?: Formats;
  /** Lets a lock name its holder, so that a dead one's lock is taken over at once. */
  process?: HostProcess;
  /** Asked again before each request, so that a change holds for a build that is running. */
  consent?: Consent;
}

/** What the user keeps out, as it stands at the moment of asking. */
export interface Consent {
  /** They apply beside those in the settings. */
  exclusions(): string[];
  /** Why a note may not be sent, and the note or folder for which the user can change that. */
  withholds(note: string): { reason: 'unticked' | 'not-agreed'; path: string } | undefined;
}

/** The vault. Paths are relative to it and use `/`. */
export interface Files {
  /**
   * Every file outside dot folders, in any order. Of hidden files, only iCloud's stubs are needed
   * (`.Name.md.icloud`). Unreadable folders are listed apart.
   */
  list(): Promise<{ files: FileEntry[]; unreadableFolders: string[] }>;
  /**
   * The file's text without a byte order mark, or undefined if there is no such file. Throws an
   * `EncodingError` if the host cannot decode it, and an ordinary error on any other failure.
   */
  read(path: string): Promise<string | undefined>;
  /** The file as it is, or undefined if there is no such file. */
  readBytes(path: string): Promise<Uint8Array | undefined>;
  /**
   * Writes UTF-8 atomically, creating folders, but only if `read` would still return `expected`.
   * Returns whether it wrote.
   */
  write(path: string, text: string, expected: string | undefined): Promise<boolean>;
  /** Changes whenever the file does, and spares reading it again. Undefined if there is no file. */
  stamp?(path: string): Promise<string | undefined>;
  /** Moves a file without touching links to it. Returns false if `to` exists. */
  move(from: string, to: string): Promise<boolean>;
  /** Moves a file to the trash. Like `move`, it removes the folders that this leaves empty. */
  trash(path: string): Promise<void>;
  /** Obsidian's "Excluded files": path prefixes, or regular expressions between slashes. */
  excludedByObsidian(): Promise<string[]>;
  /** A file in Obsidian's own folder, such as `templates.json`. Undefined if there is none. */
  readConfig(name: string): Promise<string | undefined>;
}

export interface FileEntry {
  path: string;
  size: number;
  /** Milliseconds since 1970. With it, a large file is not read again while it stays the same. */
  modified?: number;
}

/** Libraries that are too large for the core. Obsidian has its own, and Node loads them on demand. */
export interface Formats {
  /** `getDocument` of pdf.js. The types below are the part of that library which is used. */
  openPdf(options: { data: Uint8Array; isEvalSupported: false; verbosity: 0 }): Promise<PdfTask>;
  /** Leaves out the elements with these names, and all that is in them. */
  htmlToMarkdown(html: string, leaveOut: string[]): Promise<string>;
}

export interface PdfTask {
  promise: Promise<{ numPages: number; getPage(number: number): Promise<PdfPage> }>;
  destroy(): Promise<void>;
}

export interface PdfPage {
  getTextContent(): Promise<{ items: (PdfText | { type: string })[] }>;
  getViewport(options: { scale: number }): {
    height: number;
    convertToViewportPoint(x: number, y: number): number[];
  };
  cleanup(): void;
}

export interface PdfText {
  str: string;
  transform: number[];
  width: number;
}

export const STORE_FOLDER = '.room-wiki';

/** The `.room-wiki/` folder. Names are relative to it. */
export interface Store {
  read(name: string): Promise<string | undefined>;
  /** Atomic, and creates folders. */
  write(name: string, text: string): Promise<void>;
  /** Like `write`, but returns false if the name exists. */
  create(name: string, text: string): Promise<boolean>;
  /** Does nothing if the name does not exist. */
  remove(name: string): Promise<void>;
  /** The files directly in a folder, under the names that `read` takes. Empty if it is missing. */
  list(folder: string): Promise<{ name: string; size: number; modified: number }[]>;
}

/**
 * One exchange, resolved with the whole body whatever the status. It rejects when the server
 * cannot be reached or `signal` aborts. Where the platform lets it choose, it follows no redirect
 * to another host, since the key would go along.
 */
export type Http = (request: HttpRequest) => Promise<HttpResponse>;

export interface HttpRequest {
  url: string;
  method: string;
  headers: Record<string, string>;
  body?: string | Uint8Array;
  signal: AbortSignal;
  /**
   * Streaming, which a host may ignore. One that can read a reply as it arrives calls this with ''
   * as it sends the request, and then with each piece of the body, if the status is a success.
   */
  onText?: (text: string) => void;
}

export interface HttpResponse {
  status: number;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body: string;
}

export interface Clock {
  /** Milliseconds since 1970. */
  now(): number;
  /** Resolves after `ms`, or at once when `signal` aborts. Never rejects. */
  sleep(ms: number, signal?: AbortSignal): Promise<void>;
  /** Lets the interface run if it has waited long. Cheap enough to await in every loop. */
  yieldToUi(): Promise<void>;
}

export interface HostProcess {
  id: number;
  /** The ids of another machine say nothing here. */
  machine: string;
  /** The id is that of a window of Obsidian, and means nothing to the user. */
  isWindow?: boolean;
  isAlive(id: number): boolean;
}

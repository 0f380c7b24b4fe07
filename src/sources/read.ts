import { EncodingError, messageOf, RoomWikiError } from '../errors';
import type { FileEntry, Files, Host } from '../host';
import { type Message, message } from '../messages/message';
import { chunkByWeight } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { foldCase, folderOf, isBinary, withPlainLineEnds } from '../util/strings';
import { flagsOf, whySkipped } from './classify';
import { obsidianMatcher, pathMatcher } from './globs';
import { withoutCredentials } from './mask-note';
import type { Note } from './note';
import { noteHash, parseNote, type ParseOptions, readHead } from './parse';
import { createResolver } from './resolve';
import type { NoteFile, ReadOptions, Skipped, Vault } from './vault';

export const MAX_NOTES = 100_000;
export const MAX_NOTE_BYTES = 20_000_000;
const PARALLEL_READS = 16;

/** What reading a file gave. With a `failure`, `onDisk` is at most its legible part. */
interface FileText {
  path: string;
  onDisk?: string;
  failure?: Omit<Skipped, 'path'>;
}

/** What one Markdown file turned out to be. */
type Classified =
  | { is: 'note' | 'page'; path: string; text: string }
  | { is: 'opted-out'; path: string }
  | { is: 'skipped'; skipped: Skipped };

/**
 * Reads every Markdown file and sorts out what it is. Notes are parsed only on demand. `complete`
 * is shown our own pages first, and returns the options that those remember.
 */
export async function readVault(
  host: Pick<Host, 'files' | 'clock' | 'consent'>,
  options: ReadOptions,
  complete?: (found: Pick<Vault, 'pages' | 'paths'>) => Promise<ReadOptions>,
): Promise<Vault> {
  const listing = await host.files.list();
  const files = listing.files.filter(({ path }) => !/(?:^|\/)\./.test(path)).sort(byPath);
  const isExcluded = await exclusionTest(host, options.exclusions);
  const markdown = files.filter(({ path }) => /\.md$/i.test(path));
  refuseTooMany(markdown, isExcluded);

  const classified: (Classified | undefined)[] = [];
  for (const group of chunkByWeight(markdown, MAX_NOTE_BYTES, ({ size }) => size, PARALLEL_READS)) {
    const read = await Promise.all(group.map((file) => readFile(host.files, file)));
    const classifyOne = (file: FileText) =>
      classify(file, isExcluded(file.path), options.wikiFolder);
    classified.push(...(await mapInSlices(read, host.clock, classifyOne)));
  }
  const pages = classified.flatMap((file) =>
    file?.is === 'page' ? { path: file.path, text: file.text } : [],
  );
  const optedOut = new Set(
    classified.flatMap((file) => (file?.is === 'opted-out' ? file.path : [])),
  );
  const skipped = [
    ...classified.flatMap((file) => (file?.is === 'skipped' ? file.skipped : [])),
    ...listing.unreadableFolders.map((path): Skipped => ({
      path,
      reason: 'unreadable',
      detail: message('skipped-folder'),
    })),
  ].sort(byPath);

  const paths = new Set(files.map(({ path }) => path));
  const ours = new Set(pages.map(({ path }) => path));
  const resolve = createResolver([...paths].filter((path) => !ours.has(path)));
  const { contextProperties, roomDepth = 0 } = (await complete?.({ pages, paths })) ?? options;
  const optionsFor = (path: string) => ({
    room: roomOfPath(path, roomDepth),
    resolve,
    contextProperties,
    optedOut,
  });

  const notes = await mapInSlices(
    classified.flatMap((file) => (file?.is === 'note' ? file : [])),
    host.clock,
    ({ path, text }) => noteFile(path, text, optionsFor(path)),
  );

  const peek = async (path: string) => {
    const text = await host.files.read(path).catch(legiblePart);
    if (text === undefined || text.length > MAX_NOTE_BYTES) return undefined;
    return withoutCredentials(parseNote(path, text, optionsFor(path)));
  };
  return { notes, pages, optedOut, skipped, paths, resolve, peek };
}

/** Tests paths against the saved exclusions and Obsidian's own, as they are now. */
export async function exclusionTest(
  { files, consent }: Pick<Host, 'files' | 'consent'>,
  exclusions: string[],
): Promise<(path: string) => boolean> {
  const obsidian = obsidianMatcher(await files.excludedByObsidian());
  const saved = pathMatcher([...exclusions, ...(consent?.exclusions() ?? [])]);
  return (path) => saved(path) || obsidian(path);
}

function refuseTooMany(files: FileEntry[], isExcluded: (path: string) => boolean): void {
  if (files.length <= MAX_NOTES) return;
  const count = files.filter(({ path }) => !isExcluded(path)).length;
  if (count <= MAX_NOTES) return;
  throw new RoomWikiError('limit', message('too-many-notes', { count, limit: MAX_NOTES }));
}

/** What survives of a file in another encoding: enough to see an opt-out, never to be sent. */
function legiblePart(error: unknown): string | undefined {
  return error instanceof EncodingError ? error.garbled.replace(/\0|\uFFFD/g, '') : undefined;
}

async function readFile(files: Files, { path, size }: FileEntry): Promise<FileText> {
  const failed = (reason: Skipped['reason'], detail: Message) => ({
    path,
    failure: { reason, detail },
  });
  if (size > MAX_NOTE_BYTES) {
    return failed('past-limit', message('skipped-too-large', { megabytes: MAX_NOTE_BYTES / 1e6 }));
  }
  try {
    return { path, onDisk: await files.read(path) };
  } catch (error) {
    const onDisk = legiblePart(error);
    if (onDisk === undefined) {
      return failed('unreadable', message('skipped-unreadable', { cause: messageOf(error) }));
    }
    return onDisk === '' || isBinary(onDisk)
      ? failed('binary', message('skipped-binary'))
      : { ...failed('unreadable', message('skipped-not-utf8')), onDisk };
  }
}

/** Excluded files are looked at too, since one of our pages may have been moved among them. */
function classify(
  { path, onDisk, failure }: FileText,
  isExcluded: boolean,
  wikiFolder: string,
): Classified | undefined {
  // It was deleted since the listing.
  if (onDisk === undefined && !failure) return undefined;
  const text = withPlainLineEnds(onDisk ?? '');
  const flags = flagsOf(text);
  if (flags.isPage && !failure) return { is: 'page', path, text: onDisk ?? '' };
  if (isExcluded || flags.wiki === false) return { is: 'opted-out', path };
  const why =
    failure ??
    (foldCase(path).startsWith(`${foldCase(wikiFolder)}/`)
      ? { reason: 'in-wiki-folder' as const, detail: message('skipped-in-wiki-folder') }
      : whySkipped(path, text, flags));
  return why ? { is: 'skipped', skipped: { path, ...why } } : { is: 'note', path, text };
}

function noteFile(path: string, text: string, options: ParseOptions & { room: string }): NoteFile {
  let note: Note | undefined;
  let head: ReturnType<NoteFile['head']> | undefined;
  return {
    path,
    room: options.room,
    hash: noteHash(path, text, options),
    text,
    head: () => (head ??= readHead(path, text)),
    parse: () => (note ??= withoutCredentials(parseNote(path, text, options))),
  };
}

export function roomOfPath(path: string, depth: number): string {
  const folder = folderOf(path);
  return depth > 0 ? folder.split('/', depth).join('/') : folder;
}

function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

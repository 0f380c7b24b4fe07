import { messageOf, RoomWikiError } from '../errors';
import type { FileEntry, Host } from '../host';
import { foldCase, folderOf, withPlainLineEnds } from '../util/strings';
import { whySkipped } from './classify';
import { decodeText } from './decode';
import { flagsOf } from './flags';
import { obsidianMatcher, pathMatcher } from './globs';
import type { Note } from './note';
import { noteHash, parseNote, type ParseOptions } from './parse';
import { createResolver } from './resolve';
import type { NoteFile, ReadOptions, Skipped, Vault } from './vault';

export const MAX_NOTES = 100_000;
export const MAX_NOTE_BYTES = 20_000_000;
const PARALLEL_READS = 16;

type ReadHost = Pick<Host, 'files' | 'clock'>;

/** What one Markdown file turned out to be. */
type Reading =
  | { is: 'note' | 'page'; path: string; text: string }
  | { is: 'opted-out'; path: string }
  | { is: 'skipped'; skipped: Skipped };

/** Reads every Markdown file and sorts out what it is. Notes are parsed only on demand. */
export async function readVault(host: ReadHost, options: ReadOptions): Promise<Vault> {
  const listing = await host.files.list();
  const files = listing.files.filter(({ path }) => !/(?:^|\/)\./.test(path)).sort(byPath);
  const saved = pathMatcher(options.exclusions);
  const obsidian = obsidianMatcher(await host.files.excludedByObsidian());
  const isExcluded = (path: string) => saved(path) || obsidian(path);
  const markdown = files.filter(({ path }) => /\.md$/i.test(path));
  refuseTooMany(markdown, isExcluded);

  const readings = await inParallel(host, markdown, (file) =>
    readFile(host, file, isExcluded(file.path), options.wikiFolder),
  );
  const pages = readings.flatMap((file) =>
    file?.is === 'page' ? { path: file.path, text: file.text } : [],
  );
  const optedOut = new Set(readings.flatMap((file) => (file?.is === 'opted-out' ? file.path : [])));
  const skipped = [
    ...readings.flatMap((file) => (file?.is === 'skipped' ? file.skipped : [])),
    ...listing.unreadableFolders.map((path): Skipped => ({
      path,
      reason: 'unreadable',
      detail: 'the folder cannot be listed',
    })),
  ].sort(byPath);

  const paths = new Set(files.map(({ path }) => path));
  const ours = new Set(pages.map(({ path }) => path));
  const resolve = createResolver([...paths].filter((path) => !ours.has(path)));
  const { contextProperties, roomDepth } = options;
  const optionsFor = (path: string) => ({
    room: roomOf(path, roomDepth),
    resolve,
    contextProperties,
    optedOut,
  });

  const notes: NoteFile[] = [];
  for (const file of readings) {
    if (file?.is !== 'note') continue;
    notes.push(noteFile(file.path, file.text, optionsFor(file.path)));
    await host.clock.yieldToUi();
  }

  const peek = async (path: string) => {
    const bytes = await host.files.read(path).catch(() => undefined);
    if (!bytes || bytes.length > MAX_NOTE_BYTES) return undefined;
    return parseNote(path, decodeText(bytes), optionsFor(path));
  };
  return { notes, pages, optedOut, skipped, paths, resolve, peek };
}

function refuseTooMany(files: FileEntry[], isExcluded: (path: string) => boolean): void {
  if (files.length <= MAX_NOTES) return;
  const count = files.filter(({ path }) => !isExcluded(path)).length;
  if (count <= MAX_NOTES) return;
  throw new RoomWikiError(
    'limit',
    `The vault holds ${count} notes, and Room Wiki reads at most ${MAX_NOTES}. Add some folders to the exclusions in the settings.`,
  );
}

/** Excluded files are read too, since one of our pages may have been moved among them. */
async function readFile(
  host: ReadHost,
  { path, size }: FileEntry,
  isExcluded: boolean,
  wikiFolder: string,
): Promise<Reading | undefined> {
  const skip = (reason: Skipped['reason'], detail: string): Reading =>
    isExcluded ? { is: 'opted-out', path } : { is: 'skipped', skipped: { path, reason, detail } };
  if (size > MAX_NOTE_BYTES) return skip('past-limit', `larger than ${MAX_NOTE_BYTES / 1e6} MB`);
  let bytes;
  try {
    bytes = await host.files.read(path);
  } catch (error) {
    return skip('unreadable', messageOf(error));
  }
  // It was deleted since the listing.
  if (!bytes) return undefined;

  const onDisk = decodeText(bytes);
  const text = withPlainLineEnds(onDisk);
  const marks = flagsOf(text);
  if (marks.isPage) return { is: 'page', path, text: onDisk };
  if (isExcluded || marks.wiki === false) return { is: 'opted-out', path };
  if (foldCase(path).startsWith(`${foldCase(wikiFolder)}/`)) {
    return skip('in-wiki-folder', 'in the wiki folder, but not written by Room Wiki');
  }
  const why = whySkipped(path, text, marks);
  return why ? skip(why.reason, why.detail) : { is: 'note', path, text };
}

function noteFile(path: string, text: string, options: ParseOptions & { room: string }): NoteFile {
  let note: Note | undefined;
  return {
    path,
    room: options.room,
    hash: noteHash(path, text, options),
    parse: () => (note ??= parseNote(path, text, options)),
  };
}

function roomOf(path: string, depth: number): string {
  const folder = folderOf(path);
  return depth > 0 ? folder.split('/', depth).join('/') : folder;
}

/** Maps a few items at a time, keeping their order. */
async function inParallel<T, R>(
  { clock }: ReadHost,
  items: T[],
  map: (item: T) => Promise<R>,
): Promise<R[]> {
  const results = new Array<R>(items.length);
  const queue = items.entries();
  const work = async () => {
    for (const [index, item] of queue) {
      results[index] = await map(item);
      await clock.yieldToUi();
    }
  };
  await Promise.all(Array.from({ length: PARALLEL_READS }, work));
  return results;
}

function byPath(a: { path: string }, b: { path: string }): number {
  return a.path < b.path ? -1 : a.path > b.path ? 1 : 0;
}

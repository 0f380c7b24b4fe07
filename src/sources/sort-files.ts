import { EncodingError, messageOf } from '../errors';
import type { FileEntry, Files } from '../host';
import { message } from '../messages/message';
import { chunkByWeight } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { foldCase, isBinary, withPlainLineEnds } from '../util/strings';
import { flagsOf, type FrontMatterFlags, whySkipped } from './classify';
import {
  type Extract,
  extract,
  type ExtractHost,
  isExtracted,
  MAX_TEXT_BYTES,
} from './extract/extractor';
import { CannotExtract } from './extract/part';
import { whyConflictCopy, whyNotOpened } from './non-notes';
import type { Skipped } from './vault';

const PARALLEL_READS = 16;
/** The first release copied a note of any size, and a page with its state is larger than its note. */
const MAX_PAGE_BYTES = 5 * MAX_TEXT_BYTES;

/** What one file turned out to be. */
export type Sorted =
  | { is: 'note' | 'page'; path: string; text: string }
  | { is: 'extract'; path: string; extract: Extract }
  | { is: 'opted-out'; path: string }
  | { is: 'skipped'; skipped: Skipped };

/** What is known of the files before any is opened. */
export interface FileList {
  paths: Set<string>;
  /** The files that iCloud has replaced by a stub. */
  stubbed: Set<string>;
  wikiFolder: string;
  isExcluded: (path: string) => boolean;
  isInTemplateFolder: (path: string) => boolean;
}

/** What reading a file gave. With a `failure`, `onDisk` is at most its legible part. */
interface FileText {
  path: string;
  onDisk?: string;
  failure?: Skipped;
}

/** Opens the files and sorts out what they are. Those deleted since the listing are left out. */
export async function sortFiles(
  host: ExtractHost,
  files: FileEntry[],
  listing: FileList,
): Promise<Sorted[]> {
  const sorted: (Sorted | undefined)[] = [];
  const texts = files.filter(({ path }) => !isExtracted(path));
  for (const group of chunkByWeight(texts, MAX_TEXT_BYTES, ({ size }) => size, PARALLEL_READS)) {
    const read = await Promise.all(group.map((file) => readText(host.files, file, listing)));
    sorted.push(...(await mapInSlices(read, host.clock, (file) => sortText(file, listing))));
  }
  // One at a time, which bounds the memory.
  const documents = files.filter(({ path }) => isExtracted(path));
  const extracts = await mapInSlices(documents, host.clock, (file) =>
    sortDocument(host, file, listing),
  );
  return [...sorted, ...extracts].filter((file) => file !== undefined);
}

/** Why a file is no note, as far as its path tells. `wiki: true` makes a template a note. */
export function whyNoNote(
  path: string,
  listing: FileList,
  flags?: FrontMatterFlags,
): Skipped | undefined {
  if (isInWikiFolder(path, listing)) {
    return { path, reason: 'in-wiki-folder', detail: message('skipped-in-wiki-folder') };
  }
  if (!flags?.wiki && listing.isInTemplateFolder(path)) {
    return { path, reason: 'template', detail: message('skipped-template-folder') };
  }
  return whyNotOpened(path, listing.paths) ?? whyConflictCopy(path, listing.paths);
}

function isInWikiFolder(path: string, { wikiFolder }: FileList): boolean {
  return foldCase(path).startsWith(`${foldCase(wikiFolder)}/`);
}

export function whyStubbed(path: string, { stubbed }: FileList): Skipped | undefined {
  return stubbed.has(path)
    ? { path, reason: 'unreadable', detail: message('skipped-stub') }
    : undefined;
}

/** What survives of a file in another encoding: enough to see an opt-out, never to be sent. */
export function legiblePart(error: unknown): string | undefined {
  return error instanceof EncodingError ? error.garbled.replace(/\0|\uFFFD/g, '') : undefined;
}

async function readText(
  files: Files,
  { path, size }: FileEntry,
  listing: FileList,
): Promise<FileText> {
  const failed = (reason: Skipped['reason'], detail: Skipped['detail']) => ({
    path,
    failure: { path, reason, detail },
  });
  const failure = whyNotOpened(path, listing.paths) ?? whyStubbed(path, listing);
  if (failure) return { path, failure };
  if (size > (isInWikiFolder(path, listing) ? MAX_PAGE_BYTES : MAX_TEXT_BYTES)) {
    return failed('past-limit', message('skipped-too-large', { megabytes: MAX_TEXT_BYTES / 1e6 }));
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
function sortText({ path, onDisk, failure }: FileText, listing: FileList): Sorted | undefined {
  if (onDisk === undefined && !failure) return undefined;
  const text = withPlainLineEnds(onDisk ?? '');
  const flags = flagsOf(text);
  if (flags.isPage && !failure) return { is: 'page', path, text: onDisk ?? '' };
  if (listing.isExcluded(path) || flags.wiki === false) return { is: 'opted-out', path };
  const why = failure ?? whyNoNote(path, listing, flags) ?? whySkipped(path, text, flags);
  return why ? { is: 'skipped', skipped: { path, ...why } } : { is: 'note', path, text };
}

async function sortDocument(
  host: ExtractHost,
  file: FileEntry,
  listing: FileList,
): Promise<Sorted | undefined> {
  const { path } = file;
  if (listing.isExcluded(path)) return { is: 'opted-out', path };
  const skipped = whyNoNote(path, listing) ?? whyStubbed(path, listing);
  if (skipped) return { is: 'skipped', skipped };
  try {
    const found = await extract(host, file);
    return found && { is: 'extract', path, extract: found };
  } catch (error) {
    if (!(error instanceof CannotExtract)) throw error;
    return { is: 'skipped', skipped: { path, reason: error.reason, detail: error.detail } };
  }
}

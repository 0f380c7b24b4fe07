import { RoomWikiError } from '../errors';
import type { Clock, FileEntry, Host } from '../host';
import { message } from '../messages/message';
import { mapInSlices } from '../util/scheduler';
import { compareText, folderOf, withPlainLineEnds } from '../util/strings';
import { blockOwners } from './dialects';
import {
  type Extract,
  extract,
  type ExtractHost,
  isExtracted,
  MAX_TEXT_BYTES,
} from './extract/extractor';
import type { FilePart } from './extract/part';
import { partReader } from './extract/passages';
import { obsidianMatcher, pathMatcher } from './globs';
import { kindOf } from './kinds';
import { withoutCredentials } from './mask-note';
import { type Note, NOTE_HASH_LENGTH, type Passage } from './note';
import {
  extractedNote,
  linkerFor,
  noteHash,
  parseNote,
  type ParseOptions,
  readHead,
} from './parse';
import { findPictures } from './pictures';
import { findReadable } from './readable';
import { createResolver } from './resolve';
import { legiblePart, type FileList, sortFiles } from './sort-files';
import { stubbedPath, templateMatcher, whyNotOpened } from './non-notes';
import type { NoteFile, ReadOptions, Skipped, Vault } from './vault';

export const MAX_NOTES = 100_000;

type ReadHost = ExtractHost & Pick<Host, 'consent'>;
type FileOptions = ParseOptions & { room: string };

/**
 * Reads every Markdown file, and the other kinds that are asked for. Notes are parsed only on
 * demand. `complete` is shown our own pages first, and returns the options that those remember.
 */
export async function readVault(
  host: ReadHost,
  given: ReadOptions,
  complete?: (found: Pick<Vault, 'pages' | 'paths'>) => Promise<ReadOptions>,
): Promise<Vault> {
  const { files, listing, unreadableFolders } = await listFiles(host, given);
  const { paths } = listing;
  const markdown = files.filter(({ path }) => kindOf(path) === 'markdown');
  refuseTooMany(markdown, listing);
  const ofMarkdown = await sortFiles(host, markdown, listing);
  const pages = ofMarkdown.flatMap((file) =>
    file.is === 'page' ? { path: file.path, text: file.text } : [],
  );

  const options = (await complete?.({ pages, paths })) ?? given;
  const isRead = (kind: unknown) => options.read?.some((each) => each === kind) ?? false;
  const others = files.filter(({ path }) => isRead(kindOf(path)) && kindOf(path) !== 'images');
  refuseTooMany([...markdown, ...others], listing);
  const sorted = [...ofMarkdown, ...(await sortFiles(host, others, listing))];
  const texts = sorted.flatMap((file) => (file.is === 'note' ? file : []));
  const extracts = sorted.flatMap((file) => (file.is === 'extract' ? file : []));

  const ours = new Set(pages.map(({ path }) => path));
  const resolve = createResolver([...paths].filter((path) => !ours.has(path)));
  const entries = new Map(files.map((file) => [file.path, file]));
  const known = { entries, listing, resolve };
  const found = await findPictures(host, isRead('images') ? texts : [], known, options.transcripts);
  const transcripts = new Map(options.transcripts?.map(({ hash, text }) => [hash, text]));
  const optedOut = new Set([
    ...sorted.flatMap((file) => (file.is === 'opted-out' ? file.path : [])),
    ...found.excluded,
  ]);

  let owners: Map<string, string> | undefined;
  const optionsFor = (path: string): FileOptions => ({
    room: roomOfPath(path, options.roomDepth ?? 0),
    resolve,
    contextProperties: options.contextProperties,
    optedOut,
    propertiesExcept: isRead('properties') ? (options.ignoredProperties ?? []) : undefined,
    ownerOfBlock: (id) => (owners ??= blockOwners(texts)).get(id),
    pictures: found.byNote.get(path)?.flatMap(({ path, hash }) => {
      const text = transcripts.get(hash);
      return text === undefined ? [] : { path, hash, text };
    }),
  });
  const notes = [
    ...(await mapInSlices(texts, host.clock, ({ path, text }) =>
      noteFile(path, text, optionsFor(path)),
    )),
    ...extracts.map((file) =>
      extractedFile(file.path, file.extract, optionsFor(file.path), host.clock),
    ),
  ];

  async function peek(path: string) {
    const entry = entries.get(path);
    if (entry && isExtracted(path)) {
      const content = await extract(host, entry).catch(() => undefined);
      return content && extractedFile(path, content, optionsFor(path), host.clock).parse();
    }
    if (!entry || entry.size > MAX_TEXT_BYTES || kindOf(path) === 'images') return undefined;
    const text = await host.files.read(path).catch(legiblePart);
    return text === undefined
      ? undefined
      : noteFile(path, withPlainLineEnds(text), optionsFor(path)).parse();
  }

  const skipped = [
    ...sorted.flatMap((file) => (file.is === 'skipped' ? file.skipped : [])),
    ...found.skipped,
    ...unreadableFolders,
  ];
  return {
    ...{ pages, optedOut, paths, resolve, peek },
    notes: notes.sort(byPath),
    skipped: skipped.sort(byPath),
    extracts: extracts.map((file) => file.extract),
    pictures: found.byNote,
    readable: () => findReadable(texts, known, host.clock),
  };
}

async function listFiles(host: ReadHost, { exclusions, wikiFolder }: ReadOptions) {
  const listed = await host.files.list();
  const present = new Set(listed.files.map(({ path }) => path));
  const stubs = listed.files.flatMap(({ path }) => stubbedPath(path) ?? []);
  const stubbed = new Set(stubs.filter((path) => !present.has(path)));
  const visible = [...listed.files, ...[...stubbed].map((path) => ({ path, size: 0 }))]
    .filter(({ path }) => !/(?:^|\/)\./.test(path))
    .sort(byPath);
  const listing: FileList = {
    paths: new Set(visible.map(({ path }) => path)),
    stubbed,
    wikiFolder,
    isExcluded: await exclusionTest(host, exclusions),
    isInTemplateFolder: await templateMatcher(host.files),
  };
  const unreadableFolders = listed.unreadableFolders.map((path): Skipped => ({
    path,
    reason: 'unreadable',
    detail: message('skipped-folder'),
  }));
  return { files: visible, listing, unreadableFolders };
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

function refuseTooMany(files: FileEntry[], { isExcluded, paths }: FileList): void {
  if (files.length <= MAX_NOTES) return;
  const count = files.filter(({ path }) => !isExcluded(path) && !whyNotOpened(path, paths)).length;
  if (count <= MAX_NOTES) return;
  throw new RoomWikiError('limit', message('too-many-notes', { count, limit: MAX_NOTES }));
}

function noteFile(path: string, text: string, options: FileOptions): NoteFile {
  let note: Note | undefined;
  let head: ReturnType<NoteFile['head']> | undefined;
  const hash = noteHash(path, text, options);
  return {
    path,
    room: options.room,
    hash,
    text,
    head: () => (head ??= readHead(path, text)),
    parse: () => (note ??= withoutCredentials(parseNote(path, text, options, hash))),
  };
}

function extractedFile(
  path: string,
  { hash: whole, parts, pagesWithoutText }: Extract,
  options: FileOptions,
  clock: Clock,
): NoteFile {
  const hash = whole.slice(0, NOTE_HASH_LENGTH);
  const read = partReader(linkerFor(path, options));
  // By position: equal parts are told apart by the order in which they are read.
  const known: Passage[][] = [];
  const passagesOf = ([index, part]: [number, FilePart]) => (known[index] ??= read(part));
  let note: Note | undefined;
  return {
    path,
    room: options.room,
    hash,
    text: parts.map(({ markdown }) => markdown).join('\n\n'),
    pagesWithoutText,
    head: () => readHead(path, ''),
    prepare: () => mapInSlices(note ? [] : parts.entries(), clock, passagesOf),
    parse: () =>
      (note ??= withoutCredentials(
        extractedNote(path, options.room, hash, [...parts.entries()].flatMap(passagesOf)),
      )),
  };
}

export function roomOfPath(path: string, depth: number): string {
  return roomOfFolder(folderOf(path), depth);
}

export function roomOfFolder(folder: string, depth: number): string {
  return depth > 0 ? folder.split('/', depth).join('/') : folder;
}

function byPath(a: { path: string }, b: { path: string }): number {
  return compareText(a.path, b.path);
}

import { findFrontMatter } from '../markdown/front-matter';
import { decodePath } from '../markdown/links';
import { hash } from '../util/hash';
import { foldCase, folderOf, oneLine, withPlainLineEnds } from '../util/strings';
import type { Linker } from './block-text';
import { isOnlyQueries, plainBody } from './dialects';
import { factsAmong, factsTable } from './extract/facts';
import type { FilePart } from './extract/part';
import { partReader } from './extract/passages';
import { fileTitle } from './kinds';
import {
  CONTEXT_LENGTH,
  FROM_PICTURE,
  type Note,
  NOTE_HASH_LENGTH,
  type Passage,
  Transcript,
} from './note';
import { dateOf } from './note-date';
import { readBody } from './passages';
import { propertyTags, readProperties } from './properties';
import type { NoteFile, Vault } from './vault';

export interface ParseOptions {
  /** By default, the note's folder. */
  room?: string;
  /** Without it, every link to another file is dead. */
  resolve?: Vault['resolve'];
  /** The names of the properties to send along. */
  contextProperties?: string[];
  /** An embed of one of these becomes a link, so that no page shows its text. */
  optedOut?: ReadonlySet<string>;
  /** Makes a passage of the properties, but for those that match one of these names or globs. */
  propertiesExcept?: string[];
  /** The note that defines a Logseq block id. */
  ownerOfBlock?: (id: string) => string | undefined;
  /** The pictures that it embeds and that have been read. */
  pictures?: Transcript[];
}

/** Parses any text as a note. It never throws. */
export function parseNote(
  path: string,
  source: string,
  options: ParseOptions = {},
  knownHash?: string,
): Note {
  const {
    room = folderOf(path),
    contextProperties = [],
    propertiesExcept,
    pictures = [],
  } = options;
  const text = withPlainLineEnds(source);
  const { properties: all, body, areInBody } = readProperties(text);
  const linker = linkerFor(path, options);
  const { title, passages, tags } = readBody(plainBody(path, body, options.ownerOfBlock), linker);
  const date = dateOf(all, path);
  const chosen = contextProperties.flatMap((name) => {
    const value = all.get(foldCase(name))?.join(', ');
    return value ? [[name, value] as const] : [];
  });

  const facts = factsAmong(all, propertiesExcept ?? []);
  const shown = new Map(propertiesExcept && !areInBody ? facts : []);
  // Otherwise they would have no passage to be sent along with.
  if (passages.length === 0) for (const [name, value] of chosen) shown.set(foldCase(name), [value]);
  const read = partReader(linker);
  return {
    path,
    room,
    title: title?.text || titleOf(path),
    ...(date !== undefined && { date }),
    properties: Object.fromEntries(chosen),
    ...(pictures.length > 0 && { transcripts: pictures }),
    tags: distinctTags([...propertyTags(all), ...tags]),
    hash: knownHash ?? noteHash(path, text, options),
    context: hash(JSON.stringify([date, chosen, title?.hashed]), CONTEXT_LENGTH),
    passages: [
      ...factsTable([...shown]).flatMap(read),
      ...withTranscripts(passages, pictures, read),
    ],
  };
}

/** The note that an extractor has made of a file. `passages` are those of its parts. */
export function extractedNote(
  path: string,
  room: string,
  fileHash: string,
  passages: Passage[],
): Note {
  const date = dateOf(new Map(), path);
  return {
    ...{ path, room, title: titleOf(path), properties: {}, tags: [], passages },
    ...(date !== undefined && { date }),
    hash: fileHash,
    context: hash(JSON.stringify([date]), CONTEXT_LENGTH),
  };
}

export function linkerFor(path: string, { resolve, optedOut }: ParseOptions): Linker {
  return {
    resolve: (target) => (target === '' ? path : resolve?.(target, path)),
    mayEmbed: (target) => !optedOut?.has(target),
  };
}

function titleOf(path: string): string {
  return oneLine(fileTitle(path)).normalize('NFC');
}

/** Puts each picture's text after the first passage that shows it. */
function withTranscripts(
  passages: Passage[],
  pictures: Transcript[],
  read: (part: FilePart) => Passage[],
): Passage[] {
  if (pictures.length === 0) return passages;
  const waiting = new Map(pictures.map(({ path, text }) => [path, text]));
  return passages.flatMap((passage) => [
    passage,
    ...passage.links.flatMap(({ path = '' }) => {
      const markdown = waiting.get(path);
      waiting.delete(path);
      const headings = [...passage.headings, FROM_PICTURE];
      return markdown ? read({ markdown, headings }) : [];
    }),
  ]);
}

export function readHead(path: string, text: string): ReturnType<NoteFile['head']> {
  // YAML is slow to parse, and most notes' properties have neither.
  const mayTell = /alias|date|creat|day/i.test(findFrontMatter(text)?.block ?? '');
  const { properties } = readProperties(mayTell ? text : '');
  const aliases = ['aliases', 'alias'].flatMap((name) => properties.get(name) ?? []);
  return { date: dateOf(properties, path), aliases };
}

const EMBED_TARGET = /!\[\[([^[\]|#\\\n]+)|!\[[^[\]\n]*\]\(<?([^()<>#"\n]+)/g;

/** The hash of a note with `\n` line ends, found without parsing it. */
export function noteHash(path: string, text: string, options: ParseOptions): string {
  const { resolve, contextProperties = [], optedOut, propertiesExcept, pictures = [] } = options;
  // A note's passages change when something that it embeds is opted out.
  const hidden = (optedOut?.size ? [...text.matchAll(EMBED_TARGET)] : []).flatMap((match) => {
    const target = resolve?.((match[1] ?? decodePath(match[2] ?? '')).trim(), path);
    return target !== undefined && optedOut?.has(target) ? match.index : [];
  });
  // Each is empty for a note that it does not concern, which so keeps its hash.
  const further = [
    propertiesExcept && text.startsWith('---') ? `properties ${propertiesExcept.join()}` : '',
    isOnlyQueries(text.startsWith('---') ? (findFrontMatter(text)?.body ?? text) : text)
      ? 'queries'
      : '',
    ...pictures.map((picture) => picture.hash + picture.text),
  ].join('');
  return hash(
    `${contextProperties.join()}\n${hidden.join()}\n${hash(text.trimEnd())}${further}`,
    NOTE_HASH_LENGTH,
  );
}

/** Obsidian ignores a tag's case, and a number alone is no tag. */
function distinctTags(tags: string[]): string[] {
  const distinct = new Map<string, string>();
  for (const tag of tags) {
    const isTag = /[^\d/-]/.test(tag) && !/[^\w/\u0080-\uFFFF-]/.test(tag);
    if (isTag && !distinct.has(foldCase(tag))) distinct.set(foldCase(tag), tag.normalize('NFC'));
  }
  return [...distinct.values()];
}

import { decode } from '../markdown/links';
import { hash } from '../util/hash';
import { foldCase, folderOf, noteName, oneLine, withPlainLineEnds } from '../util/strings';
import type { Note } from './note';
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
}

/** Parses any text as a note. It never throws. */
export function parseNote(path: string, source: string, options: ParseOptions = {}): Note {
  const { room = folderOf(path), resolve, contextProperties = [], optedOut } = options;
  const text = withPlainLineEnds(source);
  const { properties: all, body } = readProperties(text);
  const { title, passages, tags } = readBody(body, {
    resolve: (target) => (target === '' ? path : resolve?.(target, path)),
    mayEmbed: (target) => !optedOut?.has(target),
  });
  const date = dateOf(all, path);
  const chosen = contextProperties.flatMap((name) => {
    const value = all.get(foldCase(name))?.join(', ');
    return value ? [[name, value] as const] : [];
  });
  return {
    path,
    room,
    title: title?.text || oneLine(noteName(path)).normalize('NFC'),
    ...(date !== undefined && { date }),
    properties: Object.fromEntries(chosen),
    tags: distinctTags([...propertyTags(all), ...tags]),
    hash: noteHash(path, text, options),
    context: hash(JSON.stringify([date, chosen, title?.hashed]), 8),
    passages,
  };
}

export function readHead(path: string, text: string): ReturnType<NoteFile['head']> {
  const { properties } = readProperties(text);
  const aliases = ['aliases', 'alias'].flatMap((name) => properties.get(name) ?? []);
  return { date: dateOf(properties, path), aliases };
}

const EMBED_TARGET = /!\[\[([^[\]|#\\\n]+)|!\[[^[\]\n]*\]\(<?([^()<>#"\n]+)/g;

/** The hash of a note with `\n` line ends, found without parsing it. */
export function noteHash(path: string, text: string, options: ParseOptions): string {
  const { resolve, contextProperties = [], optedOut } = options;
  // A note's passages change when something that it embeds is opted out.
  const hidden = (optedOut?.size ? [...text.matchAll(EMBED_TARGET)] : []).flatMap((match) => {
    const target = resolve?.((match[1] ?? decode(match[2] ?? '')).trim(), path);
    return target !== undefined && optedOut?.has(target) ? match.index : [];
  });
  return hash(`${contextProperties.join()}\n${hidden.join()}\n${hash(text.trimEnd())}`);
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

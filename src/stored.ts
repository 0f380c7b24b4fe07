import * as z from 'zod/mini';
import { RoomWikiError } from './errors';
import { type Store, STORE_FOLDER } from './host';
import { isMessage, type Message, message } from './messages/message';
import { parseJson } from './util/json';

/** The format of every JSON file in `.room-wiki/`. */
const VERSION = 1;
const newer = z.object({ version: z.number().check(z.gt(VERSION)) });

/** Undefined if the file is missing or damaged. Throws if a newer Room Wiki wrote it. */
export async function readStored<T>(
  store: Pick<Store, 'read'>,
  name: string,
  schema: z.ZodMiniType<T>,
): Promise<T | undefined> {
  const value = parseJson((await store.read(name)) ?? '');
  if (newer.safeParse(value).success) {
    throw new RoomWikiError(
      'newer-format',
      message('newer-format', { path: `${STORE_FOLDER}/${name}` }),
    );
  }
  return schema.safeParse(value).data;
}

/** The text of a file that `readStored` reads. */
export function versioned(value: object): string {
  return JSON.stringify({ version: VERSION, ...value });
}

/** A store that gives what this one holds, and keeps writes in memory. `list` does not see them. */
export function readOnly(store: Store): Store {
  const written = new Map<string, string | undefined>();
  const read = async (name: string) => (written.has(name) ? written.get(name) : store.read(name));
  const set = (name: string, text?: string) => Promise.resolve(void written.set(name, text));
  return {
    read,
    write: set,
    remove: set,
    create: async (name, text) =>
      (await read(name)) === undefined && set(name, text).then(() => true),
    list: (folder) => store.list(folder),
  };
}

/** The same store, which tells git to ignore it before its first write. It holds notes' text. */
export function ignoredByGit(store: Store): Store {
  let marked: Promise<unknown> | undefined;
  // If this fails, so does the write, which says why.
  const mark = () => (marked ??= store.create('.gitignore', '*\n').catch(() => undefined));
  return {
    read: (name) => store.read(name),
    list: (folder) => store.list(folder),
    remove: (name) => store.remove(name),
    write: (name, text) => mark().then(() => store.write(name, text)),
    create: (name, text) => mark().then(() => store.create(name, text)),
  };
}

/** Kept unworded, since the plugin and the CLI may read it in different languages. */
export const storedMessage = z.catch(z.union([z.string(), z.custom<Message>(isMessage)]), '');

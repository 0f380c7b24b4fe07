import * as z from 'zod';
import { RoomWikiError } from '../errors';
import type { Store } from '../host';
import { parseJson } from './json';

const VERSION = 1;
const versioned = z.object({ version: z.number() });

/** Undefined if the file is missing or damaged. Throws if a newer Room Wiki wrote it. */
export async function readStored<T>(
  store: Store,
  name: string,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  const value = parseJson((await store.read(name)) ?? '');
  const version = versioned.safeParse(value).data?.version;
  if (version !== undefined && version > VERSION) {
    throw new RoomWikiError(
      'newer-format',
      `.room-wiki/${name} was written by a newer version of Room Wiki. Update Room Wiki to go on.`,
    );
  }
  return version === VERSION ? schema.safeParse(value).data : undefined;
}

export function writeStored(store: Store, name: string, value: object): Promise<void> {
  return store.write(name, JSON.stringify({ version: VERSION, ...value }));
}

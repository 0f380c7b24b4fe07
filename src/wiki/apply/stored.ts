import * as z from 'zod';
import { RoomWikiError } from '../../errors';
import type { Store } from '../../host';

const VERSION = 1;

/** Reads a versioned JSON file from `.room-wiki/`. A missing or damaged one is undefined. */
export async function readStored<T>(
  store: Store,
  name: string,
  schema: z.ZodType<T>,
): Promise<T | undefined> {
  const text = await store.read(name);
  let data: unknown;
  try {
    data = JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
  const version = z.object({ version: z.number() }).safeParse(data).data?.version ?? 0;
  if (version > VERSION) {
    const message = `.room-wiki/${name} was written by a newer Room Wiki. Update Room Wiki to go on.`;
    throw new RoomWikiError('newer-format', message);
  }
  return schema.safeParse(data).data;
}

export function versioned(data: object): string {
  return JSON.stringify({ version: VERSION, ...data });
}

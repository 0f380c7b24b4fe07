// An outline is a plan that the owner has paid for and may edit. It waits here until it is written.

import * as z from 'zod/mini';
import type { Store } from '../../host';
import { readStored, versioned } from '../../stored';
import type { Snapshot } from '../read/snapshot';
import type { Run } from '../run';
import { type Address, destinationKey, identityAt } from './placement';
import { savedPlacement } from './saved-plan';

const NAME = 'outline.json';

const schema = z.object({
  rebuild: z.boolean(),
  grouping: z.enum(['folders', 'subjects']),
  placements: z.array(
    z.extend(savedPlacement, { room: z.string(), exists: z.optional(z.boolean()) }),
  ),
});

export type SavedOutline = z.infer<typeof schema>;

export async function saveOutline(store: Store, outline: SavedOutline): Promise<void> {
  if (outline.placements.length > 0) await store.write(NAME, versioned(outline));
  else await discardOutline(store);
}

export function readOutline(store: Store): Promise<SavedOutline | undefined> {
  return readStored(store, NAME, schema);
}

/** The waiting outline, if it was made for this kind of build, as far as the run may send it. */
export async function outlineFor(
  store: Store,
  { settings, files, maySend }: Snapshot,
  { rebuild = false }: Run,
): Promise<SavedOutline | undefined> {
  const outline = await readOutline(store);
  if (outline?.rebuild !== rebuild || outline.grouping !== settings.grouping) return undefined;
  return limitedTo(outline, (path) => files.has(path) && maySend(path));
}

/** Takes out of the outline what rests on notes that are not `usable`. */
export async function pruneOutline(store: Store, usable: ReadonlySet<string>): Promise<void> {
  const outline = await readOutline(store);
  const rest = outline && limitedTo(outline, (path) => usable.has(path));
  if (rest && rest.placements.length < outline.placements.length) await saveOutline(store, rest);
}

/** Takes out of the outline the notes that a build has written by it. */
export async function finishOutline(store: Store, written: { note: string }[]): Promise<void> {
  const outline = written.length > 0 ? await readOutline(store) : undefined;
  if (!outline) return;
  const notes = new Set(written.map(({ note }) => note));
  const placements = outline.placements.filter(({ note }) => !notes.has(note));
  await saveOutline(store, { ...outline, placements });
}

export function discardOutline(store: Store): Promise<void> {
  return store.remove(NAME);
}

export function pageKeyIn(outline: Pick<SavedOutline, 'grouping'>, address: Address): string {
  return destinationKey(identityAt(address, outline));
}

/** A title that the model chose may tell of any note on its page, so such a page goes whole. */
function limitedTo(outline: SavedOutline, allows: (path: string) => boolean): SavedOutline {
  const refused = outline.placements.filter(({ note }) => !allows(note));
  const refusedPages = new Set(refused.map((each) => pageKeyIn(outline, each)));
  const placements = outline.placements.filter(
    (each) =>
      allows(each.note) && (each.isKept === true || !refusedPages.has(pageKeyIn(outline, each))),
  );
  return { ...outline, placements };
}

// Pages that span rooms are committed one by one, and each changes what a plan would be asked. So a
// build that is cut short keeps its placements, and the next one sends the same requests.

import * as z from 'zod/mini';
import type { Store } from '../../host';
import type { NoteSources } from '../../sources/note';
import { readStored, versioned } from '../../stored';
import type { Placement } from './placement';

const NAME = 'plan.json';

export const savedPlacement = z.object({
  note: z.string(),
  passages: z.array(z.string()),
  title: z.string(),
  section: z.string(),
  isSubject: z.boolean(),
  smallSubject: z.optional(z.string()),
  isKept: z.optional(z.boolean()),
  replaces: z.optional(z.array(z.string())),
});
const schema = z.object({ placements: z.array(savedPlacement) });

export type SavedPlacement = z.infer<typeof savedPlacement>;

export function toSaved({
  note,
  sources,
  about,
  deservesPage,
  ...rest
}: Placement): SavedPlacement {
  const passages = sources.map(({ passage }) => passage.hash);
  return { note: note.path, passages, ...rest };
}

export async function savePlan(store: Store, all: Placement[]): Promise<void> {
  await store.write(NAME, versioned({ placements: all.map(toSaved) }));
}

export async function loadPlan(store: Pick<Store, 'read'>): Promise<SavedPlacement[]> {
  return (await readStored(store, NAME, schema))?.placements ?? [];
}

/** The saved placements of these passages, and the passages that have none. */
export function placeAsSaved(
  unplaced: NoteSources[],
  saved: SavedPlacement[],
): { placements: Placement[]; left: NoteSources[] } {
  if (saved.length === 0) return { placements: [], left: unplaced };
  const open = new Map(
    unplaced.map(({ note, sources }) => [
      note.path,
      { note, byHash: new Map(sources.map((s) => [s.passage.hash, s])) },
    ]),
  );
  const placements = saved.flatMap(({ note: path, passages, ...rest }) => {
    const { note, byHash } = open.get(path) ?? {};
    const sources = passages.flatMap((hash) => byHash?.get(hash) ?? []);
    for (const hash of passages) byHash?.delete(hash);
    return note && sources.length > 0 ? { ...rest, note, sources, deservesPage: true } : [];
  });
  const left = [...open.values()].map(({ note, byHash }) => ({
    note,
    sources: [...byHash.values()],
  }));
  return { placements, left: left.filter(({ sources }) => sources.length > 0) };
}

/** Removes the plan. Given the paths of the usable notes, only if it rests on any other. */
export async function forgetPlan(store: Store, usable?: ReadonlySet<string>): Promise<void> {
  if ((await loadPlan(store)).some(({ note }) => !usable?.has(note))) await store.remove(NAME);
}

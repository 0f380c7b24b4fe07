// Pages that span rooms are committed one by one, and each changes what a plan would be asked. So a
// build that is cut short keeps its placements, and the next one sends the same requests.

import * as z from 'zod';
import type { Store } from '../../host';
import type { Source } from '../../sources/note';
import { readStored, versioned } from '../../stored';
import type { Placement } from './placement';

const NAME = 'plan.json';

const schema = z.object({
  placements: z.array(
    z.object({
      note: z.string(),
      passages: z.array(z.string()),
      title: z.string(),
      section: z.string(),
      isSubject: z.boolean(),
      smallSubject: z.string().optional(),
    }),
  ),
});

export async function savePlan(store: Store, all: Placement[]): Promise<void> {
  const placements = all.map(({ sources, title, section, isSubject, smallSubject }) => ({
    note: sources[0]?.note.path,
    passages: sources.map(({ passage }) => passage.hash),
    ...{ title, section, isSubject, smallSubject },
  }));
  await store.write(NAME, versioned({ placements }));
}

/** The saved placements of these passages, and the passages that have none. */
export async function loadPlan(
  store: Store,
  unplaced: Source[][],
): Promise<{ placements: Placement[]; left: Source[][] }> {
  const saved = (await readStored(store, NAME, schema))?.placements ?? [];
  const open = new Map(
    unplaced.map((own) => [own[0]?.note.path, new Map(own.map((s) => [s.passage.hash, s]))]),
  );
  const placements = saved.flatMap(({ note, passages, ...rest }) => {
    const own = open.get(note);
    const sources = passages.flatMap((hash) => own?.get(hash) ?? []);
    for (const hash of passages) own?.delete(hash);
    return sources.length > 0 ? { ...rest, sources, deservesPage: true } : [];
  });
  const left = [...open.values()].map((own) => [...own.values()]).filter((own) => own.length > 0);
  return { placements, left };
}

/** Removes the plan. Given the paths of the usable notes, only if it rests on any other. */
export async function forgetPlan(store: Store, usable?: ReadonlySet<string>): Promise<void> {
  const saved = await readStored(store, NAME, schema);
  if (saved?.placements.some(({ note }) => !usable?.has(note))) await store.remove(NAME);
}

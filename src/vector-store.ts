// The passages' vectors for search by meaning. They are kept in shards, so that an edit rewrites one
// small file, beside an index of the notes' hashes, so that a build without changes reads none.

import * as z from 'zod/mini';
import type { Host } from './host';
import type { Settings } from './settings';
import { type Source, sourcesOf } from './sources/note';
import type { NoteFile, Vault } from './sources/vault';
import { readStored, versioned } from './stored';
import { hash } from './util/hash';
import { chunkByWeight } from './util/lists';
import { mapInSlices } from './util/scheduler';

const FOLDER = 'vectors';
const INDEX = `${FOLDER}/index.json`;
/** The lowest limit among the providers. */
const INPUTS_PER_REQUEST = 100;

const byName = z.record(z.string(), z.string());
const indexSchema = z.object({ model: z.string(), notes: byName });
/** By note, and then by passage key: a vector of signed bytes, in base64. */
const shardSchema = z.object({ model: z.string(), notes: z.record(z.string(), byName) });

interface VectorOptions {
  /** Without one, vectors only go with their notes. */
  embed?: (sources: Source[]) => Promise<number[][]>;
  /** Reads every shard, and trusts no index. */
  readsAll?: boolean;
}

/** Stays the same when a note is moved, or a link's target is. */
export function vectorKey({ note, passage }: Source): string {
  return hash(note.title + passage.hash);
}

/**
 * Drops the vectors of notes that are gone or opted out, and gets those that the notes in scope lack.
 * What was paid for is kept even if `embed` rejects. Returns the vectors that it read, by key.
 */
export async function updateVectors(
  { store, clock }: Pick<Host, 'store' | 'clock'>,
  { settings, vault, rooms }: { settings: Settings; vault: Vault; rooms: { notes: NoteFile[] }[] },
  { embed, readsAll }: VectorOptions,
): Promise<Map<string, string>> {
  const saved = await readStored(store, INDEX, indexSchema);
  const model = embed ? settings.embeddingModel : saved?.model;
  const vectors = new Map<string, string>();
  if (model === undefined) return vectors;

  const usable = new Set(vault.notes.map(({ path }) => path));
  const done = new Map(
    Object.entries(saved?.notes ?? {}).filter(
      ([path]) => saved?.model === model && usable.has(path),
    ),
  );
  const gone = Object.keys(saved?.notes ?? {}).filter((path) => !done.has(path));
  const inScope = embed ? rooms.flatMap((room) => room.notes) : [];
  const due = inScope.filter((file) => readsAll || done.get(file.path) !== file.hash);
  const names = new Set([...gone, ...due.map(({ path }) => path)].map(shardOf));
  const shards = await mapInSlices(names, clock, async (name) => {
    const shard = await readStored(store, name, shardSchema);
    const notes = Object.entries(shard?.model === model ? shard.notes : {});
    for (const [key, vector] of notes.flatMap(([, own]) => Object.entries(own)))
      vectors.set(key, vector);
    return {
      name,
      before: JSON.stringify(shard?.notes),
      notes: new Map(notes.filter(([path]) => usable.has(path))),
    };
  });

  const sources = await mapInSlices(due, clock, (file) => sourcesOf(file.parse()));
  try {
    const missing = sources.map((own) => own.filter((source) => !vectors.has(vectorKey(source))));
    for (const batch of batchesOf(missing, settings.batchSize)) {
      const results = (await embed?.(batch)) ?? [];
      batch.forEach((source, i) => vectors.set(vectorKey(source), pack(results[i] ?? [])));
    }
  } finally {
    const byShard = new Map(shards.map(({ name, notes }) => [name, notes]));
    due.forEach(({ path, hash: noteHash }, i) => {
      const keys = sources[i]?.map(vectorKey) ?? [];
      const known = keys.filter((key) => vectors.has(key));
      byShard
        .get(shardOf(path))
        ?.set(path, Object.fromEntries(known.map((key) => [key, vectors.get(key) ?? ''])));
      done.set(path, known.length === keys.length ? noteHash : '');
    });
    await mapInSlices(shards, clock, async ({ name, before, notes: own }) => {
      const notes = Object.fromEntries(own);
      if (JSON.stringify(notes) !== before) await store.write(name, versioned({ model, notes }));
    });
    if (names.size > 0)
      await store.write(INDEX, versioned({ model, notes: Object.fromEntries(done) }));
  }
  return vectors;
}

function shardOf(path: string): string {
  return `${FOLDER}/${hash(path, 1)}.json`;
}

function batchesOf(byNote: Source[][], maxNotes: number): Source[][] {
  const runs = byNote.flatMap((own) => chunkByWeight(own, INPUTS_PER_REQUEST, () => 1));
  return chunkByWeight(runs, INPUTS_PER_REQUEST, (run) => run.length, maxNotes).map((batch) =>
    batch.flat(),
  );
}

function pack(vector: number[]): string {
  const scale = 127 / (vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1);
  return btoa(String.fromCharCode(...vector.map((value) => Math.round(value * scale) & 0xff)));
}

export function unpackVector(packed: string): Int8Array {
  const bytes = atob(packed);
  const vector = new Int8Array(bytes.length);
  for (let i = 0; i < bytes.length; i++) vector[i] = bytes.charCodeAt(i);
  return vector;
}

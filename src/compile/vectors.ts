// The passages' vectors for search by meaning. They are kept in shards, so that an edit rewrites one
// small file, beside an index of the notes' hashes, so that a build without changes reads none.

import * as z from 'zod/mini';
import type { Host } from '../host';
import { Embedder } from '../llm/embeddings';
import { ProviderError } from '../llm/faults';
import { Postponed } from '../llm/model';
import type { Gate } from '../llm/sender';
import type { Session } from '../llm/session';
import { estimateTokens } from '../llm/tokens';
import { type Message, message } from '../messages/message';
import type { BuildReport } from '../reports';
import { type Source, sourcesOf } from '../sources/note';
import { readOnly, readStored, versioned } from '../stored';
import { hash } from '../util/hash';
import { chunkByWeight, sum } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { clip } from '../util/strings';
import { pathsOf } from '../wiki/render/draft';
import { requestText } from './request/write-request';
import type { Run } from './run';
import type { Snapshot } from './snapshot';

const FOLDER = 'vectors';
const INDEX = `${FOLDER}/index.json`;
/** The lowest limit among the providers. */
const INPUTS_PER_REQUEST = 100;
/** Small models read no further. */
const TEXT_LENGTH = 1500;

const byName = z.record(z.string(), z.string());
const indexSchema = z.object({ model: z.string(), notes: byName });
/** By note, and then by passage key: a vector of signed bytes, in base64. */
const shardSchema = z.object({ model: z.string(), notes: z.record(z.string(), byName) });

interface VectorOptions {
  /** Without one, vectors only go with their notes. */
  embed?: (texts: string[], notes: string[]) => Promise<number[][]>;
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
  { settings, vault, rooms }: Snapshot,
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
      const results = (await embed?.(batch.map(embeddedText), pathsOf(batch))) ?? [];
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

/** A passage often says what it is about only through its note's title and headings. */
function embeddedText({ note, passage }: Source): string {
  return clip([note.title, ...passage.headings, requestText(passage)].join('\n'), TEXT_LENGTH);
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

/** Keeps the vectors in step during a build. Search can do without them, so a failure is a notice. */
export async function buildVectors(
  host: Host,
  snapshot: Snapshot,
  embedder: Embedder | undefined,
): Promise<Message[]> {
  try {
    await updateVectors(host, snapshot, { embed: embedder?.embed.bind(embedder) });
    return [];
  } catch (error) {
    if (error instanceof Postponed) return [];
    if (!(error instanceof ProviderError)) throw error;
    return [message('vectors-failed', { cause: error.fault.message })];
  }
}

/** What `buildVectors` would send. */
export async function vectorsToBuild(
  host: Host,
  snapshot: Snapshot,
): Promise<{ requests: number; inputTokens: number }> {
  const size = { requests: 0, inputTokens: 0 };
  const embed = (texts: string[]) => {
    size.requests++;
    size.inputTokens += sum(texts, estimateTokens);
    return Promise.resolve([]);
  };
  if (snapshot.settings.embeddingModel)
    await updateVectors({ ...host, store: readOnly(host.store) }, snapshot, { embed });
  return size;
}

/** A build's embedder, if a model is set for it. It gets what the pages leave of the caps. */
export function embedderFor(
  host: Host,
  run: Run,
  session: Session | undefined,
  send: Gate,
): Embedder | undefined {
  const { settings, maxRequests = Infinity } = run;
  if (!settings.embeddingModel) return undefined;
  const gate: Gate = (notes) => {
    const requests = (session?.usage().total.requests ?? 0) + embedder.used.requests;
    const spent = (session?.cost() ?? 0) + (embedder.cost ?? 0);
    const isCapped = requests >= maxRequests || spent >= (settings.spendingCap || Infinity);
    return isCapped ? Promise.reject(new Postponed('cap')) : send(notes);
  };
  const embedder = new Embedder(host, settings, { ...run, gate });
  return embedder;
}

/** The report, with the embedder's requests and cost in its totals. */
export function withEmbeddings(report: BuildReport, embedder: Embedder | undefined): BuildReport {
  if (!embedder?.used.requests) return report;
  const { total } = report.usage;
  const { requests, inputTokens } = embedder.used;
  return {
    ...report,
    usage: {
      ...report.usage,
      total: {
        ...total,
        requests: total.requests + requests,
        inputTokens: total.inputTokens + inputTokens,
      },
    },
    cost:
      report.model === undefined
        ? embedder.cost
        : report.cost === undefined
          ? undefined
          : report.cost + (embedder.cost ?? 0),
  };
}

import { embedWith } from '../compile/embed';
import type { Snapshot } from '../compile/read/snapshot';
import type { Host } from '../host';
import type { Embedder } from '../llm/embeddings';
import { type Source, sourcesOf } from '../sources/note';
import { mapInSlices } from '../util/scheduler';
import { clip } from '../util/strings';
import { unpackVector, updateVectors, vectorKey } from '../vector-store';
import type { Library } from './entries';
import type { Nearness } from './retrieve';

/** Only the nearest passages can change the ranking. */
const NEAREST = 600;

/** How near the passages are in meaning to a question. */
export type NearnessTo = (question: string, embedder: Embedder) => Promise<Nearness>;

/** Loads the passages' vectors on first use, and gets any that are missing. */
export function searchByMeaning(host: Host, snapshot: Snapshot, { entries }: Library): NearnessTo {
  let points: { source: Source; vector: Int8Array; length: number }[] | undefined;

  const load = async (embedder: Embedder) => {
    const embed = embedWith(embedder);
    const packed = await updateVectors(host, snapshot, { embed, readsAll: true });
    const byNote = await mapInSlices(entries.values(), host.clock, ({ note }) =>
      sourcesOf(note).map((source) => {
        const vector = unpackVector(packed.get(vectorKey(source)) ?? '');
        return { source, vector, length: Math.sqrt(dot(vector, vector)) };
      }),
    );
    return byNote.flat();
  };

  return async (question, embedder) => {
    points ??= await load(embedder);
    const [values = []] = await embedder.embed([clip(question, 1000)], []);
    const asked = Float32Array.from(values);
    const length = Math.hypot(...values);
    const nearest = points
      .filter(({ vector }) => vector.length === asked.length)
      .map((point) => ({
        source: point.source,
        cosine: dot(point.vector, asked) / (point.length * length || 1),
      }))
      .sort((a, b) => b.cosine - a.cosine)
      .slice(0, NEAREST);
    return new Map(nearest.map((each) => [each.source.passage, each]));
  };
}

function dot(a: Int8Array, b: Int8Array | Float32Array): number {
  let product = 0;
  for (let i = 0; i < a.length; i++) product += (a[i] ?? 0) * (b[i] ?? 0);
  return product;
}

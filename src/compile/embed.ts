import type { Host } from '../host';
import { Embedder } from '../llm/embeddings';
import { ProviderError } from '../llm/faults';
import { Postponed } from '../llm/model';
import { estimateTokens } from '../llm/tokens';
import { message, type Message } from '../messages/message';
import type { Source } from '../sources/note';
import { readOnly } from '../stored';
import { sum } from '../util/lists';
import { clip } from '../util/strings';
import { updateVectors } from '../vector-store';
import { pathsOf } from '../wiki/render/draft';
import type { Snapshot } from './read/snapshot';
import { requestText } from './request/write-request';

/** Small models read no further. */
const TEXT_LENGTH = 1500;

/** A passage often says what it is about only through its note's title and headings. */
function embeddedText({ note, passage }: Source): string {
  return clip([note.title, ...passage.headings, requestText(passage)].join('\n'), TEXT_LENGTH);
}

export function embedWith(embedder: Embedder): (sources: Source[]) => Promise<number[][]> {
  return (sources) => embedder.embed(sources.map(embeddedText), pathsOf(sources));
}

/** Keeps the vectors in step during a build. Search can do without them, so a failure is a notice. */
export async function buildVectors(
  host: Host,
  snapshot: Snapshot,
  embedder: Embedder | undefined,
): Promise<Message[]> {
  try {
    await updateVectors(host, snapshot, { embed: embedder && embedWith(embedder) });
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
  const embed = (sources: Source[]) => {
    size.requests++;
    size.inputTokens += sum(sources.map(embeddedText), estimateTokens);
    return Promise.resolve([]);
  };
  if (snapshot.settings.embeddingModel)
    await updateVectors({ ...host, store: readOnly(host.store) }, snapshot, { embed });
  return size;
}

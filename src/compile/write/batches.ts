import { estimateTokens } from '../../llm/tokens';
import type { Source } from '../../sources/note';
import { chunkByWeight, groupBy, sum } from '../../util/lists';
import { instructionLine, type RequestPart, requestText } from '../request/write-request';

const ID_TOKENS = 6;
const TAG_TOKENS = 24;
/** How many batches are searched for space, which keeps packing linear. */
const OPEN_BATCHES = 200;

/** One note's share of a part, or a piece of that share if it is too large for a request. */
export interface Unit<P extends RequestPart = RequestPart> {
  part: P;
  /** Its place within the part. */
  order: number;
  sources: Source[];
  tokens: number;
}

export interface BatchLimits {
  notes: number;
  /** Tokens for everything but the fixed instructions. */
  tokens: number;
}

/** Units that go into one request together. */
export interface Chunk<P extends RequestPart> {
  units: Unit<P>[];
  tokens: number;
  notes: Set<string | undefined>;
}

/** Cuts a part only if it does not fit in one request. A passage that none can hold is left out. */
export function chunksOf<P extends RequestPart>(part: P, limits: BatchLimits): Chunk<P>[] {
  const frame =
    TAG_TOKENS + estimateTokens(part.title + part.headings.join(' | ') + instructionLine(part));
  const space = limits.tokens - frame;
  const runs = chunkByWeight(unitsOf(part, space), space, (unit) => unit.tokens, limits.notes);
  return runs.map((units) => ({
    units,
    tokens: frame + sum(units, (unit) => unit.tokens),
    notes: new Set(units.map((unit) => unit.sources[0]?.note.path)),
  }));
}

/** Packs chunks into as few batches as it can, the largest first. */
export function packBatches<P extends RequestPart>(
  chunks: Chunk<P>[],
  limits: BatchLimits,
): Unit<P>[][] {
  const share = (chunk: Chunk<P>) =>
    Math.max(chunk.notes.size / limits.notes, chunk.tokens / limits.tokens);
  const batches: Chunk<P>[] = [];
  let open: Chunk<P>[] = [];
  for (const chunk of [...chunks].sort((a, b) => share(b) - share(a))) {
    const batch = open.find(
      ({ tokens, notes }) =>
        tokens + chunk.tokens <= limits.tokens &&
        notes.size + sum(chunk.notes, (path) => Number(!notes.has(path))) <= limits.notes,
    );
    if (batch) {
      batch.units.push(...chunk.units);
      batch.tokens += chunk.tokens;
      for (const path of chunk.notes) batch.notes.add(path);
    } else {
      const opened = { ...chunk, units: [...chunk.units], notes: new Set(chunk.notes) };
      batches.push(opened);
      open = [...open.slice(1 - OPEN_BATCHES), opened];
    }
  }
  return batches.map((batch) => batch.units);
}

function unitsOf<P extends RequestPart>(part: P, space: number): Unit<P>[] {
  const tokensOf = new Map(
    part.sources.map(({ passage }) => [passage, ID_TOKENS + estimateTokens(requestText(passage))]),
  );
  const size = (sources: Source[]) => sum(sources, ({ passage }) => tokensOf.get(passage) ?? 0);
  const units = [...groupBy(part.sources, (source) => source.note)].flatMap(([note, sources]) => {
    const context = [note.title, note.date, ...Object.entries(note.properties).flat()].join(' ');
    const header = TAG_TOKENS + estimateTokens(context);
    // A note that is too large is cut at its headings, and only if need be within one.
    const pieces = [...groupBy(sources, ({ passage }) => passage.headings.join('\n'))].flatMap(
      ([headings, under]) => {
        const label = headings ? ID_TOKENS + estimateTokens(headings) : 0;
        const free = space - header - label;
        return chunkByWeight(
          under.filter((s) => size([s]) <= free),
          free,
          (source) => size([source]),
        ).map((run) => ({ run, tokens: label + size(run) }));
      },
    );
    return chunkByWeight(pieces, space - header, (piece) => piece.tokens).map((run) => ({
      sources: run.flatMap((piece) => piece.run),
      tokens: header + sum(run, (piece) => piece.tokens),
    }));
  });
  return units.map((unit, order) => ({ ...unit, part, order }));
}

import type { Failure } from '../../llm/model';
import { estimateTokens } from '../../llm/tokens';
import type { Passage, Source } from '../../sources/note';
import { append, groupBy, settleAll } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import type { Draft } from '../../wiki/render/draft';
import { FirstReleaseReplies } from '../first-release/replies';
import { writeRequest } from '../request/write-request';
import type { Dropped } from '../verify/checks';
import { type Chunk, chunksOf, packBatches } from './batches';
import {
  type Assignment,
  type Batch,
  type BatchResult,
  writeBatch,
  type WriteOptions,
} from './write-batch';

/** However small the window, a request may carry this much. The provider says if it cannot. */
const MIN_TOKENS = 400;

export interface AssignmentResult {
  /** The verified drafts, in the order of their sources. */
  drafts: Draft[];
  /** The passages for which there is no usable reply. */
  failed: Set<Passage>;
}

export interface WriteResult<T> {
  /** What `finish` made of each page. */
  pages: T[];
  /** Why passages were left unwritten. */
  failure?: Failure;
  dropped: Dropped[];
}

/** What one request gave for an assignment. */
interface PartialResult {
  order: number;
  drafts: Draft[];
  failed: Source[];
}

/**
 * Has the model write each page's revisions, and verifies its replies. A page is finished as soon as
 * its own are there, since drafts take many times the memory of text. Rejects if a request is postponed.
 */
export async function writeAssignments<P extends { revisions: Assignment[] }, T>(
  pages: P[],
  options: WriteOptions,
  finish: (page: P, results: AssignmentResult[]) => T | Promise<T>,
): Promise<WriteResult<T>> {
  const { batches, firstReleaseFor } = await batchesOf(
    pages.flatMap((page) => page.revisions),
    options,
  );
  const partials = new Map<Assignment, PartialResult[]>();
  const dropped: Dropped[] = [];
  let failure: Failure | undefined;
  const write = async (batch: Batch): Promise<void> => {
    const result = await writeBatch(batch, options, firstReleaseFor(batch));
    for (const [part, partial] of partialResultsOf(result)) append(partials, part, partial);
    dropped.push(...result.dropped);
    // The first failure is the cause of later ones.
    if (result.failed?.length) failure ??= result.failure;
    await settleAll(result.retry?.map(write) ?? []);
  };

  const running = new Map<Assignment, Promise<void>[]>();
  for (const batch of batches) {
    const done = write(batch).then(() => options.onShareDone?.(1 / batches.length));
    for (const part of new Set(batch.map((unit) => unit.part))) append(running, part, done);
  }
  const take = (assignment: Assignment) => {
    const own = partials.get(assignment) ?? [];
    partials.delete(assignment);
    return joinResults(own);
  };
  const finished = await settleAll(
    pages.map(async (page) => {
      await settleAll(page.revisions.flatMap((each) => running.get(each) ?? []));
      return finish(page, page.revisions.map(take));
    }),
  );
  return { pages: finished, failure, dropped };
}

/** What the first release has already paid for stands in batches of its own. */
async function batchesOf(assignments: Assignment[], { model, settings, clock }: WriteOptions) {
  const fixed = estimateTokens(writeRequest([], settings).system);
  const limits = { notes: settings.batchSize, tokens: Math.max(MIN_TOKENS, model.budget - fixed) };
  const chunks = await mapInSlices(assignments, clock, (each) => chunksOf(each, limits));
  const notes = assignments.flatMap(({ sources }) => sources.map(({ note }) => note));
  const firstRelease = FirstReleaseReplies.on(notes, model, settings);
  const sorted = chunks.flat().map((chunk) => splitAnswered(chunk, firstRelease));
  const paid = sorted.map(({ answered }) => answered).filter((batch) => batch.length > 0);
  const open = sorted.map((each) => each.open).filter(({ units }) => units.length > 0);
  return {
    batches: [...paid, ...packBatches(open, limits)],
    firstReleaseFor: (batch: Batch) => (paid.includes(batch) ? firstRelease : undefined),
  };
}

/** The units that a first release's reply has text on, and the chunk without them. A lead is not divided. */
function splitAnswered(chunk: Chunk<Assignment>, firstRelease: FirstReleaseReplies | undefined) {
  const answered = chunk.units.filter(({ part, sources }) =>
    firstRelease?.hasTextOn(part.kind, part.kind === 'lead' ? part.sources : sources),
  );
  const units = chunk.units.filter((unit) => !answered.includes(unit));
  return { answered, open: { ...chunk, units } };
}

function partialResultsOf({
  batch,
  drafts,
  failed = [],
}: BatchResult): [Assignment, PartialResult][] {
  return [...groupBy(batch, (unit) => unit.part)].map(([part, units]) => [
    part,
    {
      order: units[0]?.order ?? 0,
      drafts: drafts.get(part) ?? [],
      failed: units.flatMap((unit) => (failed.includes(unit) ? unit.sources : [])),
    },
  ]);
}

function joinResults(partials: PartialResult[]): AssignmentResult {
  return {
    drafts: partials.sort((a, b) => a.order - b.order).flatMap(({ drafts }) => drafts),
    failed: new Set(partials.flatMap(({ failed }) => failed.map(({ passage }) => passage))),
  };
}

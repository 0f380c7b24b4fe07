import type { Clock } from '../../host';
import type { Failure, Model, Reply, Request } from '../../llm/model';
import { message, type Message, type PlainCode } from '../../messages/message';
import { mustBePlaced, type Passage, type Source } from '../../sources/note';
import { distinct, groupBy, halves, ranked } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { citesOf, type Draft, pathsOf } from '../../wiki/render/draft';
import type { FirstReleaseReplies } from '../first-release/replies';
import { uncovered } from '../layout/coverage';
import { withoutRetellings } from '../layout/retellings';
import { isTooLarge, type RequestPart, writeRequest } from '../request/write-request';
import type { ClaimCheck, Dropped, DropReason } from '../verify/checks';
import { applyVerdicts, verifyInSlices, type VerifyOptions } from '../verify/verify';
import type { Unit } from './batches';

/** Text to be written. It must cover `required`, and may draw on its other sources. */
export interface Assignment extends RequestPart {
  required: Set<Passage>;
  /** If it fails, its whole page is tried next. */
  hasPageFallback?: boolean;
}

export interface WriteOptions extends VerifyOptions {
  model: Model;
  /** Runs after the checks by code, once for each accepted reply. */
  check?: ClaimCheck;
  /** Told each share of the work that is done. The shares add up to 1. */
  onShareDone?: (share: number) => void;
}

export type Batch = Unit<Assignment>[];
type Drafts = Map<Assignment, Draft[]>;

/** What the requests for a batch have given so far. */
interface Attempt {
  drafts: Drafts;
  dropped: Dropped[];
  /** Of the last request. */
  failure?: Failure;
}

export interface BatchResult extends Attempt {
  batch: Batch;
  /** The units for which there is no usable reply. */
  failed?: Batch;
  /** Smaller batches to try in its place. */
  retry?: Batch[];
}

/** Asks for a batch, and once more for what the reply left out, if that is most of it. */
export async function writeBatch(
  batch: Batch,
  options: WriteOptions,
  firstRelease?: FirstReleaseReplies,
): Promise<BatchResult> {
  let attempt = await requestDrafts(
    batch,
    { drafts: new Map(), dropped: [] },
    options,
    firstRelease,
  );
  const { failure } = attempt;
  // Halving a section first would use up the failures that the provider is allowed.
  const hasPageFallback = batch.every(
    ({ part }) => part.hasPageFallback && part.title === batch[0]?.part.title,
  );
  if (failure?.halve && (!hasPageFallback || isTooLarge(failure))) {
    const retry = halveBatch(batch, failure);
    if (retry.length > 0) return { ...attempt, batch, retry };
    if (failure.kind === 'unusable') attempt = await requestDrafts(batch, attempt, options);
  }
  if (attempt.failure) return { ...attempt, batch, failed: batch };

  const missing = await mostlyMissing(batch, attempt.drafts, options.clock);
  if (missing) attempt = await requestDrafts(missing, attempt, options);
  if (!missing || !(await mostlyMissing(batch, attempt.drafts, options.clock)))
    return { ...attempt, batch };

  // A note of which nothing was used reads better whole, on the merged page, than in a callout.
  const blocks = [...attempt.drafts.values()].flat().flatMap((draft) => draft.blocks);
  const used = new Set(blocks.flatMap(citesOf).map((source) => source.passage));
  const failed = batch.filter((unit) => !unit.sources.some(({ passage }) => used.has(passage)));
  return {
    ...attempt,
    batch,
    failed,
    failure: attempt.failure ?? {
      kind: 'unusable',
      message: unverified(attempt.dropped),
      halve: false,
    },
  };
}

/** What a model did, by the commonest reason for which its statements were dropped. */
const FAULTS: Partial<Record<DropReason, PlainCode>> = {
  'no citation': 'fault-no-citation',
  remark: 'fault-remark',
  'wrong language': 'fault-language',
  'unrelated to its notes': 'fault-unrelated',
  'changed meaning': 'fault-meaning',
  'changed task': 'fault-task',
  repeated: 'fault-repeated',
};

function unverified(dropped: Dropped[]): Message {
  const [commonest] = ranked(dropped.map(({ reason }) => reason));
  return message('mostly-unverified', { fault: faultOf(commonest?.[0]) });
}

function faultOf(reason: DropReason | undefined): Message {
  if (!reason) return message('fault-left-out');
  const code = FAULTS[reason];
  return code ? message(code) : message('fault-added', { reason: message(`dropped: ${reason}`) });
}

/** Sends one request, unless a first release's reply serves, and returns what its reply adds to the earlier attempt. */
async function requestDrafts(
  batch: Batch,
  earlier: Attempt,
  options: WriteOptions,
  firstRelease?: FirstReleaseReplies,
): Promise<Attempt> {
  const { model, settings, clock, check } = options;
  const byAssignment = groupBy(batch, (unit) => unit.part);
  const asked = await mapInSlices(byAssignment, clock, ([assignment, units]) => {
    const before = earlier.drafts.get(assignment) ?? [];
    return { assignment, before, part: partToRequest(assignment, units, before) };
  });
  const parts = asked.map(({ part }) => part);
  const { ids, ...prompt } = writeRequest(parts, settings);
  const sources = parts.flatMap((part) => part.sources);
  const onlyExhibits = sources.every(({ passage }) => mustBePlaced(passage));

  const titles = parts.map((part) => part.title);
  let last: Awaited<ReturnType<typeof verifyInSlices>> | undefined;
  const verify = async (text: string) =>
    last?.text === text ? last : (last = await verifyInSlices(text, ids, titles, options));
  const request: Request = {
    ...prompt,
    step: 'write',
    notes: pathsOf(sources),
    // The longest go first, so that no slot is left with a long one at the end.
    priority: prompt.expectedTokens,
    whyUnusable: () => (last?.dropped.length ? unverified(last.dropped) : undefined),
    usable: async (text) => {
      const blocks = (await verify(text)).drafts.flat().flatMap((draft) => draft.blocks);
      return blocks.some((block) =>
        onlyExhibits
          ? block.kind !== 'subheading'
          : block.kind === 'text' || citesOf(block).some(({ passage }) => !mustBePlaced(passage)),
      );
    },
  };
  const paid = firstRelease?.replyTo(parts, ids);
  const reply: Reply =
    paid && (await request.usable(paid)) ? { ok: true, text: paid } : await model.ask(request);
  if (!reply.ok) {
    const dropped = earlier.dropped.concat(last?.dropped ?? []);
    return { ...earlier, dropped, failure: reply.failure };
  }

  const byCode = await verify(reply.text);
  const verified = check ? applyVerdicts(byCode.parts, await check(byCode.verdicts)) : byCode;
  const drafts = new Map(earlier.drafts);
  for (const [index, { assignment, before, part }] of asked.entries()) {
    const written = withHeadings(verified.drafts[index] ?? [], part);
    // A second attempt replaces what the first made of the same passages.
    const retold = new Set(
      written.flatMap(({ blocks }) => blocks.flatMap(citesOf)).map((s) => s.passage),
    );
    const hasBody = before.some(({ heading }) => heading);
    const kept = before.flatMap((draft) =>
      hasBody && !draft.heading ? draft : withoutRetellings([draft], retold),
    );
    drafts.set(assignment, [...kept, ...written]);
  }
  return { drafts, dropped: earlier.dropped.concat(verified.dropped) };
}

/** Only the first request for a page asks for its lead. */
function partToRequest(
  { title, kind, headings, context, instruction }: RequestPart,
  units: Batch,
  before: Draft[],
): RequestPart {
  const isFirst = units[0]?.order === 0 && before.length === 0;
  return {
    title,
    context,
    instruction,
    kind: kind === 'page' && !isFirst ? 'sections' : kind,
    headings: distinct([...headings, ...before.flatMap((draft) => draft.heading || [])]),
    sources: units.flatMap((unit) => unit.sources),
  };
}

/** Holds a reply to the shape that was asked for: only a page or a lead has text with no heading. */
function withHeadings(drafts: Draft[], part: RequestPart): Draft[] {
  if (part.kind === 'lead') return drafts.map((draft) => ({ ...draft, heading: '' }));
  if (part.kind !== 'sections') return drafts;
  const heading =
    drafts.find((draft) => draft.heading)?.heading ?? part.headings.at(-1) ?? part.title;
  return drafts.map((draft) => ({ ...draft, heading: draft.heading || heading }));
}

/** The batch, cut down to the required passages that the drafts leave out, if that is most. */
async function mostlyMissing(batch: Batch, drafts: Drafts, clock: Clock) {
  const byAssignment = groupBy(batch, (unit) => unit.part);
  const missing = await mapInSlices(byAssignment, clock, ([part, units]) => {
    const left = new Set(uncovered(drafts.get(part) ?? [], units.flatMap(requiredIn)));
    return units.map((unit) => ({ ...unit, sources: unit.sources.filter((s) => left.has(s)) }));
  });
  const units = missing.flat().filter((unit) => unit.sources.length > 0);
  const isMost = units.flatMap(requiredIn).length * 2 > batch.flatMap(requiredIn).length;
  return isMost ? units : undefined;
}

function requiredIn({ part, sources }: Unit<Assignment>): Source[] {
  return sources.filter(({ passage }) => part.required.has(passage) && !mustBePlaced(passage));
}

/** Halves a batch down to one note, and further only if that note is too large for the model. */
function halveBatch(batch: Batch, failure: Failure): Batch[] {
  const [only] = batch;
  if (batch.length > 1) return halves(batch);
  if (!only || only.sources.length === 1 || !isTooLarge(failure)) return [];
  // Fractions keep the halves in order, between their neighbours.
  const step = only.sources.length / only.part.sources.length / 2;
  return halves(only.sources).map((sources, i) => [
    { ...only, sources, order: only.order + i * step },
  ]);
}

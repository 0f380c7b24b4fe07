import type { Clock } from '../../host';
import type { Failure, Model } from '../../llm/model';
import { estimateTokens } from '../../llm/tokens';
import type { Settings } from '../../settings';
import { isExhibit, type Passage, type Source } from '../../sources/note';
import { append, groupBy, halves, settleAll } from '../../util/lists';
import { citesOf, type Draft, pathsOf } from '../../wiki/render/draft';
import { isTooLarge, type Part, writeRequest } from '../request/write-request';
import { uncovered } from '../verify/coverage';
import { type Dropped, Verification } from '../verify/verify';
import { pack, type Unit } from './batches';

/** However small the window, a request may carry this much. The provider says if it cannot. */
const MIN_TOKENS = 400;
const MOSTLY_FAILED: Failure = {
  kind: 'unusable',
  message: 'Most of what the model wrote failed verification.',
  halve: false,
};

/** Text to be written. It must answer for `required`, and may draw on its other sources. */
export interface Assignment extends Part {
  required: Set<Passage>;
  /** If it fails, its whole page is tried next. */
  retried?: boolean;
}

export interface WriteOptions {
  model: Model;
  settings: Settings;
  clock: Clock;
  /** Told each share of the work that is done. The shares add up to 1. */
  onShareDone?: (share: number) => void;
}

export interface AssignmentResult {
  /** The verified drafts, in the order of their sources. */
  drafts: Draft[];
  /** The passages for which there is no usable reply. */
  failed: Set<Passage>;
}

export interface WriteResult {
  /** Has every assignment. */
  results: Map<Assignment, AssignmentResult>;
  /** Why passages were left unwritten. */
  failure?: Failure;
  dropped: Dropped[];
}

/** Has the model write the assignments, and verifies its replies. Rejects if a request is postponed. */
export async function writeAssignments(
  assignments: Assignment[],
  options: WriteOptions,
): Promise<WriteResult> {
  const writer = new Writer(options.model, options, options.onShareDone);
  await writer.write(assignments);
  const results = new Map(assignments.map((each) => [each, writer.resultOf(each)]));
  return { results, failure: writer.failure, dropped: writer.dropped };
}

type Batch = Unit<Assignment>[];
type Drafts = Map<Assignment, Draft[]>;

/** The write step for one room. What the replies gave, and what they lacked, gathers here. */
class Writer {
  /** Why passages were left unwritten. */
  failure?: Failure;
  readonly dropped: Dropped[] = [];
  private readonly written = new Map<Assignment, { order: number; drafts: Draft[] }[]>();
  private readonly failed = new Map<Assignment, Source[]>();

  constructor(
    private readonly model: Model,
    private readonly snapshot: Pick<WriteOptions, 'settings' | 'clock'>,
    private readonly onShareDone?: (share: number) => void,
  ) {}

  async write(assignments: Assignment[]): Promise<void> {
    const { settings, clock } = this.snapshot;
    const fixed = estimateTokens(writeRequest([], settings).system);
    const tokens = Math.max(MIN_TOKENS, this.model.budget - fixed);
    const batches = await pack(assignments, { notes: settings.batchSize, tokens }, clock);
    await settleAll(
      batches.map((batch) => this.send(batch).then(() => this.onShareDone?.(1 / batches.length))),
    );
  }

  /** The verified drafts, in the order of their sources, and the passages that no reply served. */
  resultOf(assignment: Assignment): { drafts: Draft[]; failed: Set<Passage> } {
    const replies = (this.written.get(assignment) ?? []).sort((a, b) => a.order - b.order);
    return {
      drafts: replies.flatMap((reply) => reply.drafts),
      failed: new Set(this.failed.get(assignment)?.map((source) => source.passage)),
    };
  }

  private async send(batch: Batch): Promise<void> {
    const drafts: Drafts = new Map();
    let failure = await this.ask(batch, drafts);
    // Halving a section first would use up the failures that the provider is allowed.
    const retried = batch.every(({ part }) => part.retried && part.title === batch[0]?.part.title);
    if (failure && retried && !isTooLarge(failure)) return this.fail(batch, failure);
    const smaller = failure?.halve ? split(batch, failure) : [];
    if (smaller.length > 0) return void (await settleAll(smaller.map((half) => this.send(half))));
    if (failure?.halve && failure.kind === 'unusable') failure = await this.ask(batch, drafts);
    if (failure) return this.fail(batch, failure);

    let lacking = await this.mostlyMissing(batch, drafts);
    if (lacking) {
      failure = await this.ask(lacking, drafts);
      lacking = await this.mostlyMissing(batch, drafts);
    }
    if (lacking) {
      // A note of which nothing was used reads better whole, on the merged page, than in a callout.
      const blocks = [...drafts.values()].flat().flatMap((draft) => draft.blocks);
      const used = new Set(blocks.flatMap(citesOf).map((source) => source.passage));
      const unused = batch.filter((unit) => !unit.sources.some(({ passage }) => used.has(passage)));
      this.fail(unused, failure ?? MOSTLY_FAILED);
    }
    for (const [assignment, units] of groupBy(batch, (unit) => unit.part)) {
      const order = units[0]?.order ?? 0;
      append(this.written, assignment, { order, drafts: drafts.get(assignment) ?? [] });
    }
  }

  /** What the drafts leave out of the batch, if that is most of it. */
  private async mostlyMissing(batch: Batch, drafts: Drafts): Promise<Batch | undefined> {
    await this.snapshot.clock.yieldToUi();
    const left = missing(batch, drafts);
    return count(left) * 2 > count(missing(batch, new Map())) ? left : undefined;
  }

  /** Sends one request, and adds what its reply gives to `drafts`. */
  private async ask(batch: Batch, drafts: Drafts): Promise<Failure | undefined> {
    const { settings, clock } = this.snapshot;
    await clock.yieldToUi();
    const groups = [...groupBy(batch, (unit) => unit.part)];
    const parts = groups.map(([assignment, units]): Part => {
      const earlier = drafts.get(assignment) ?? [];
      const opens = units[0]?.order === 0 && earlier.length === 0;
      return {
        title: assignment.title,
        kind: assignment.kind === 'page' && !opens ? 'sections' : assignment.kind,
        headings: [
          ...new Set([...assignment.headings, ...earlier.flatMap((d) => d.heading || [])]),
        ],
        sources: units.flatMap((unit) => unit.sources),
      };
    });
    const { ids, ...prompt } = writeRequest(parts, settings);
    let last: { text: string; result: Verification } | undefined;
    const verify = (text: string) => {
      if (last?.text !== text) last = { text, result: new Verification(text, ids, settings) };
      return last.result;
    };
    const sources = parts.flatMap((part) => part.sources);
    const onlyExhibits = sources.every(({ passage }) => isExhibit(passage));

    const reply = await this.model.ask({
      ...prompt,
      step: 'write',
      notes: pathsOf(sources),
      // The longest go first, so that no slot is left with a long one at the end.
      priority: prompt.expectedTokens,
      usable: (text) =>
        verify(text).keeps('text') || (onlyExhibits && verify(text).keeps('exhibit')),
    });
    const result = reply.ok ? verify(reply.text) : last?.result;
    await result?.finish(clock);
    for (const statement of result?.dropped ?? []) this.dropped.push(statement);
    if (!reply.ok) return reply.failure;
    groups.forEach(([assignment], i) => {
      const fresh = withHeadings(result?.drafts[i] ?? [], parts[i]);
      drafts.set(assignment, [...(drafts.get(assignment) ?? []), ...fresh]);
    });
    return undefined;
  }

  private fail(batch: Batch, failure: Failure): void {
    for (const { part, sources } of batch) {
      for (const source of sources) append(this.failed, part, source);
      this.failure ??= failure;
    }
  }
}

/** Holds a reply to the shape that was asked for: only a page or a lead has text with no heading. */
function withHeadings(drafts: Draft[], part: Part | undefined): Draft[] {
  if (part?.kind === 'lead') return drafts.map((draft) => ({ ...draft, heading: '' }));
  if (part?.kind !== 'sections') return drafts;
  const heading =
    drafts.find((draft) => draft.heading)?.heading ?? part.headings.at(-1) ?? part.title;
  return drafts.map((draft) => ({ ...draft, heading: draft.heading || heading }));
}

/** The batch, cut down to the required passages that the drafts leave out. */
function missing(batch: Batch, drafts: Drafts): Batch {
  return [...groupBy(batch, (unit) => unit.part)].flatMap(([part, units]) => {
    const required = units
      .flatMap((unit) => unit.sources)
      .filter((s) => part.required.has(s.passage));
    const left = new Set(uncovered(drafts.get(part) ?? [], required));
    return units
      .map((unit) => ({ ...unit, sources: unit.sources.filter((source) => left.has(source)) }))
      .filter((unit) => unit.sources.length > 0);
  });
}

function count(batch: Batch): number {
  return batch.flatMap((unit) => unit.sources).length;
}

/** Halves a batch down to one note, and further only if that note is too large for the model. */
function split(batch: Batch, failure: Failure): Batch[] {
  const [only] = batch;
  if (batch.length > 1) return halves(batch);
  if (!only || only.sources.length === 1 || !isTooLarge(failure)) return [];
  // Fractions keep the halves in order, between their neighbours.
  const step = only.sources.length / only.part.sources.length / 2;
  return halves(only.sources).map((sources, i) => [
    { ...only, sources, order: only.order + i * step },
  ]);
}

import * as z from 'zod/mini';
import type { Store } from '../../host';
import { readStored, versioned } from '../../stored';
import { outcomeSchema, sentSchema } from '../call';
import { type FirstReleaseReply, STEPS } from '../model';
import { joinContinuation, textToContinue, withoutThinking } from '../reply-text';

const NAME = 'jobs.json';
/** Anthropic allows ids of 64 characters. */
const PREFIX_LENGTH = 48;
/** Providers keep results for about this long. */
const LIFETIME = 30 * 24 * 3_600_000;

/** Which requests a line answers. The first release's lines have no number. */
const requestForm = z.optional(z.number());
export const REQUEST_FORM = 2;

const lineSchema = z.object({
  form: requestForm,
  step: z.enum(STEPS),
  notes: z.array(z.string()),
  sent: sentSchema,
  inputTokens: z.number(),
  /** The most that it can cost, where a spending cap holds. */
  reserved: z.number(),
});
/** One call in a job. It holds none of the notes' text. */
export type JobLine = z.infer<typeof lineSchema>;

const jobSchema = z.object({
  /** Our own name for it, chosen before the provider gives it an id. */
  tag: z.string(),
  id: z.optional(z.string()),
  inputFile: z.optional(z.string()),
  /** Identifies the endpoint, whose key alone may ask about the job. */
  endpoint: z.string(),
  host: z.string(),
  created: z.number(),
  size: z.number(),
  /** By `custom_id`. */
  lines: z.record(z.string(), lineSchema),
  cancelled: z.optional(z.boolean()),
  /** Its results are in the record, and only the provider's copies remain to be deleted. */
  collected: z.optional(z.boolean()),
});
export type Job = z.infer<typeof jobSchema>;

const resultSchema = z.object({
  form: requestForm,
  notes: z.array(z.string()),
  sent: sentSchema,
  outcome: outcomeSchema,
  collected: z.number(),
  /** A build has asked for it. */
  used: z.optional(z.boolean()),
});

const recordSchema = z.object({
  jobs: z.array(jobSchema),
  /** By `custom_id`. They stay until the build ends, since every round asks again. */
  results: z.record(z.string(), resultSchema),
  /** US dollars that this build's jobs have cost, over all its runs. */
  spent: z.number(),
  /** How many input tokens the account may have queued, once a job was refused for it. */
  queueLimit: z.optional(z.number()),
});
/** Jobs and results share a file, so that collecting a job is one atomic write. */
export type JobRecord = z.infer<typeof recordSchema>;

export async function readRecord(store: Store): Promise<JobRecord> {
  return (await readStored(store, NAME, recordSchema)) ?? { jobs: [], results: {}, spent: 0 };
}

/** Reads the record, changes it, and writes it back if that made a difference. */
export async function updateRecord(store: Store, change: (record: JobRecord) => void) {
  const record = await readRecord(store);
  const before = JSON.stringify(record);
  change(record);
  if (JSON.stringify(record) === before) return record;
  const empty = record.jobs.length + Object.keys(record.results).length === 0 && !record.queueLimit;
  await (empty ? store.remove(NAME) : store.write(NAME, versioned(record)));
  return record;
}

export async function hasPendingJobs(store: Store): Promise<boolean> {
  // A cancelled job must not start a build by itself. The user's next build collects it.
  return (await readRecord(store)).jobs.some((job) => !job.collected && !job.cancelled);
}

/** Drops results, and lines still to come, so that their replies are never stored. */
export async function forgetJobLines(
  store: Store,
  keep: (notes: string[], isFirstRelease: boolean) => boolean,
) {
  await updateRecord(store, ({ jobs, results }) => {
    for (const table of [results, ...jobs.map((job) => job.lines)]) {
      for (const [id, { notes, form }] of Object.entries<Pick<JobLine, 'notes' | 'form'>>(table)) {
        if (!keep(notes, !form)) delete table[id];
      }
    }
  });
}

/**
 * Ends a build. Failures are forgotten, so that the next build tries again. Replies that no build
 * has asked for stay, since this one may have covered only some rooms.
 */
export function pruneRecord(record: JobRecord, now: number): void {
  const results = Object.entries(record.results);
  const unused = results.filter(
    ([, { used, outcome, collected }]) => !used && !outcome.fault && collected > now - LIFETIME,
  );
  const kept = new Set(unused.map(([id]) => prefixOfLine(id)));
  record.results = Object.fromEntries(results.filter(([id]) => kept.has(prefixOfLine(id))));
  record.jobs = record.jobs.filter((job) => job.created > now - LIFETIME);
}

/** The `custom_id` of one call for the request with this key. All its calls share a prefix. */
export function lineId(key: string, index: number): string {
  return `${prefixOfKey(key)}-${index}`;
}

export function prefixOfKey(key: string): string {
  return key.slice(0, PREFIX_LENGTH);
}

export function prefixOfLine(id: string): string {
  return id.slice(0, id.lastIndexOf('-'));
}

/** Whether the first release made this line or result, for any of these notes. */
export function isFirstReleaseFor(
  line: Pick<JobLine, 'notes' | 'form'>,
  notes: ReadonlySet<string>,
) {
  return !line.form && line.notes.some((path) => notes.has(path));
}

/** The first release's replies on any of these notes, by their lines' prefix. */
export function firstReleaseReplies({ results }: JobRecord, notes: ReadonlySet<string>) {
  const replies = new Map<string, FirstReleaseReply & { cut?: boolean }>();
  for (const [id, result] of Object.entries(results)) {
    const { fault, cut } = result.outcome;
    if (fault || !isFirstReleaseFor(result, notes)) continue;
    const [before, piece] = [replies.get(prefixOfLine(id)), withoutThinking(result.outcome.text)];
    const text = before?.cut ? joinContinuation(textToContinue(before.text, ''), piece) : piece;
    replies.set(prefixOfLine(id), { notes: result.notes, text, cut });
  }
  return replies;
}

/** Paths of the notes in the jobs that have yet to be collected. */
export async function pendingNotes(store: Store): Promise<string[]> {
  const pending = (await readRecord(store)).jobs.filter((job) => !job.collected);
  return pending.flatMap((job) => Object.values(job.lines).flatMap((line) => line.notes));
}

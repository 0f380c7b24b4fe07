import type * as z from 'zod/mini';
import { message } from '../../messages/message';
import { parseJson } from '../../util/json';
import { chunkByWeight } from '../../util/lists';
import type { Fault, Outcome } from '../call';
import { ProviderError } from '../faults';
import type { Transport } from '../transport';
import type { Job } from './record';

/** How far the provider's clock may be behind ours, when a job is looked for by its age. */
export const CLOCK_SKEW_MS = 3_600_000;

/** Room for what a vendor's format puts around the lines. */
const ENVELOPE_BYTES = 100;

/** One vendor's batch protocol. Every call rejects as `Transport.exchange` does. */
export interface BatchProtocol {
  maxLines: number;
  maxBytes: number;
  /** One call, in the form that a job takes. */
  line(id: string, body: object): object;
  /** Returns the job's id. Awaits `uploaded` between an upload and the job that uses it. */
  create(
    transport: Transport,
    job: Job,
    lines: object[],
    uploaded: (file: string) => Promise<void>,
  ): Promise<string>;
  /** Looks for a job whose id was never recorded. `undecided` means that it is too early to tell. */
  find(transport: Transport, job: Job): Promise<{ id: string } | 'absent' | 'undecided'>;
  status(transport: Transport, id: string): Promise<JobStatus>;
  cancel(transport: Transport, id: string): Promise<unknown>;
  /** Deletes what the provider keeps of a job, also of one that was never created. */
  remove(transport: Transport, job: Job): Promise<void>;
}

export interface JobStatus {
  started: boolean;
  ended: boolean;
  done: number;
  /** Why the provider did not run the job. */
  fault?: Fault;
  queueLimit?: number;
  /** By `custom_id`. Lines that were cancelled, or cannot be read, are absent. */
  results(): Promise<Map<string, Outcome>>;
}

export const EXPIRED: Outcome = {
  text: '',
  fault: { kind: 'server', message: message('job-expired') },
};

/** Stands in for the provider's own error text, where it gives none. */
export const DEFAULT_ERROR = { message: 'the batch job failed' };

/** Splits calls into as few jobs as the vendor's limits allow, keeping their order. */
export function splitJobs<T extends { payload: object }>(
  calls: T[],
  { maxLines, maxBytes }: Pick<BatchProtocol, 'maxLines' | 'maxBytes'>,
): T[][] {
  const encoder = new TextEncoder();
  const bytesOf = ({ payload }: T) => encoder.encode(`${JSON.stringify(payload)}\n`).length;
  return chunkByWeight(calls, maxBytes - ENVELOPE_BYTES, bytesOf, maxLines);
}

/** The readable lines of a JSONL file. */
export function linesOf<T>(text: string, schema: z.ZodMiniType<T>): T[] {
  return text.split('\n').flatMap((line) => schema.safeParse(parseJson(line)).data ?? []);
}

/** Undefined if the provider no longer has what the call is about. */
export async function unlessNotFound<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof ProviderError && error.status === 404) return undefined;
    throw error;
  }
}

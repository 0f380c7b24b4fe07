import type * as z from 'zod';
import { parseJson } from '../../util/json';
import type { Fault, Outcome } from '../exchange';
import { ProviderError } from '../faults';
import type { Wire } from '../wire';
import type { Job } from './record';

/** How far the provider's clock may be behind ours, when a job is looked for by its age. */
export const CLOCK_SKEW_MS = 3_600_000;

/** One vendor's batch protocol. Every call rejects as the wire does. */
export interface Protocol {
  mostLines: number;
  mostBytes: number;
  /** One call, as it stands in a job. */
  line(id: string, body: object): object;
  /** Answers the job's id. Awaits `uploaded` between an upload and the job that uses it. */
  create(
    wire: Wire,
    job: Job,
    lines: object[],
    uploaded: (file: string) => Promise<void>,
  ): Promise<string>;
  /** Looks for a job whose id was never recorded. `undecided` means that it is too early to tell. */
  find(wire: Wire, job: Job): Promise<{ id: string } | 'absent' | 'undecided'>;
  status(wire: Wire, id: string): Promise<Status>;
  cancel(wire: Wire, id: string): Promise<unknown>;
  /** Deletes what the provider keeps of a job, also of one that was never created. */
  remove(wire: Wire, job: Job): Promise<void>;
}

export interface Status {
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
  fault: { kind: 'server', message: 'The batch job expired before it reached this request.' },
};

/** The readable lines of a JSONL file. */
export function linesOf<T>(text: string, schema: z.ZodType<T>): T[] {
  return text.split('\n').flatMap((line) => schema.safeParse(parseJson(line)).data ?? []);
}

/** Undefined if the provider no longer has what the call is about. */
export async function unlessGone<T>(call: Promise<T>): Promise<T | undefined> {
  try {
    return await call;
  } catch (error) {
    if (error instanceof ProviderError && error.status === 404) return undefined;
    throw error;
  }
}

import type { Store } from '../../host';
import { hash } from '../../util/hash';
import { sum } from '../../util/lists';
import type { Context } from '../context';
import type { Outcome } from '../exchange';
import { ProviderError } from '../faults';
import { tokensOf } from '../meter';
import { BATCH_SHARE } from '../prices';
import { endpointOf, PROVIDERS } from '../providers';
import type { Wire } from '../wire';
import { type Protocol, type Status, unlessGone } from './protocol';
import { type Job, type JobRecord, type Line, readRecord, updateRecord } from './record';

const MISSING: Outcome = {
  text: '',
  fault: { kind: 'server', message: 'The batch job gave no readable result for this request.' },
};

/** A call that is ready for a job. */
export interface Parcel {
  id: string;
  line: Line;
  payload: object;
}

/**
 * Moves single jobs to and from the provider. Each step is recorded before the next one is taken,
 * so that a crash at any point loses nothing and repeats nothing.
 */
export class JobClient {
  /** The results that this session collected and has not yet accounted for. */
  readonly news = new Set<string>();
  private readonly endpoint: string;

  constructor(
    private readonly store: Store,
    private readonly context: Context,
    readonly protocol: Protocol,
    public record: JobRecord,
  ) {
    const { settings } = context.profile;
    this.endpoint = hash(`${PROVIDERS[settings.provider].batch} ${endpointOf(settings).baseUrl}`);
  }

  /** The jobs at this session's endpoint. Its key is not shown to any other. */
  get jobs(): Job[] {
    return this.record.jobs.filter((job) => job.endpoint === this.endpoint);
  }

  async reload(): Promise<void> {
    this.record = await readRecord(this.store);
  }

  async update(change: (record: JobRecord) => void): Promise<void> {
    this.record = await updateRecord(this.store, change);
  }

  async send(wire: Wire, parcels: Parcel[]): Promise<void> {
    const created = this.context.clock.now();
    const job: Job = {
      tag: hash(`${created} ${Math.random()}`),
      endpoint: this.endpoint,
      host: wire.host,
      created,
      size: parcels.length,
      lines: Object.fromEntries(parcels.map(({ id, line }) => [id, line])),
    };
    await this.update((record) => record.jobs.push(job));
    try {
      const payloads = parcels.map(({ payload }) => payload);
      const uploaded = (inputFile: string) => this.amend(job, { inputFile });
      await this.amend(job, { id: await this.protocol.create(wire, job, payloads, uploaded) });
    } catch (error) {
      // After any other failure the job may exist, and the next check finds out.
      const refused = error instanceof ProviderError && (error.status ?? 500) < 500;
      if (refused) await (job.inputFile ? this.retire(wire, job) : this.drop(job));
      throw error;
    }
  }

  /** Takes a job as far as it can go now. Answers its status while it is still running. */
  async check(wire: Wire, job: Job): Promise<Pick<Status, 'started' | 'done'> | undefined> {
    if (!job.id && !job.collected) {
      const found = await this.protocol.find(wire, job);
      if (found === 'undecided') return { started: true, done: 0 };
      if (found !== 'absent') await this.amend(job, { id: found.id });
    }
    if (job.id && !job.collected) {
      const status = await unlessGone(this.protocol.status(wire, job.id));
      if (status && !status.ended) return status;
      const outcomes = status && (await unlessGone(status.results()));
      await this.receive(job, outcomes ?? new Map<string, Outcome>(), status ?? {});
    }
    await this.retire(wire, job);
    return undefined;
  }

  async amend(job: Job, change: Partial<Job>): Promise<void> {
    Object.assign(job, change);
    await this.update(({ jobs }) =>
      Object.assign(jobs.find(({ tag }) => tag === job.tag) ?? {}, change),
    );
  }

  private receive(job: Job, outcomes: Map<string, Outcome>, status: Partial<Status>) {
    const { meter, clock } = this.context;
    const absent = status.fault ? { text: '', fault: status.fault } : MISSING;
    return this.update((record) => {
      const stored = record.jobs.find(({ tag }) => tag === job.tag);
      if (!stored) return;
      const { queueLimit } = status;
      if (queueLimit !== undefined) {
        // If the job was within the limit by our count, the provider counts more than we do.
        const tokens = sum(Object.values(stored.lines), (line) => line.inputTokens);
        record.queueLimit = tokens > queueLimit ? queueLimit : tokens / 2;
      }
      // Lines that were cancelled, or only came in too large a job, have not failed.
      const blameless = stored.cancelled || (queueLimit !== undefined && stored.size > 1);
      for (const [id, { step, notes, sent, inputTokens }] of Object.entries(stored.lines)) {
        const outcome = outcomes.get(id) ?? (blameless ? undefined : absent);
        if (!outcome) continue;
        const tokens = tokensOf(outcome, inputTokens);
        if (tokens) record.spent += meter.charge(step, tokens, BATCH_SHARE);
        record.results[id] = {
          notes,
          sent,
          outcome: { ...outcome, tokens },
          collected: clock.now(),
        };
        this.news.add(id);
      }

      Object.assign(stored, { collected: true, lines: {} });
    });
  }

  /** If the provider's copies cannot be deleted now, the job stays on record for a later try. */
  private async retire(wire: Wire, job: Job): Promise<void> {
    await this.amend(job, { collected: true, lines: {} });
    try {
      await unlessGone(this.protocol.remove(wire, job));
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      if (error.fault.kind !== 'rejected' && error.fault.kind !== 'model') return;
    }
    await this.drop(job);
  }

  private drop(job: Job): Promise<void> {
    return this.update(
      (record) => (record.jobs = record.jobs.filter(({ tag }) => tag !== job.tag)),
    );
  }
}

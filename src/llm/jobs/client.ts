import type { Store } from '../../host';
import { message } from '../../messages/message';
import { hash } from '../../util/hash';
import { sum } from '../../util/lists';
import type { Fault, Outcome } from '../call';
import { ProviderError } from '../faults';
import { BATCH_SHARE } from '../prices';
import { endpointOf, PROVIDERS } from '../providers';
import type { SenderContext } from '../sender';
import type { Transport } from '../transport';
import { tokensUsed } from '../usage';
import { type BatchProtocol, type JobStatus, unlessNotFound } from './protocol';
import { type Job, type JobRecord, type JobLine, readRecord, updateRecord } from './record';

const MISSING: Fault = { kind: 'server', message: message('job-result-missing') };

/** A call that is ready for a job. */
export interface QueuedCall {
  id: string;
  line: JobLine;
  payload: object;
}

/**
 * Moves single jobs to and from the provider. Each step is recorded before the next one is taken,
 * so that a crash at any point loses nothing and repeats nothing.
 */
export class JobClient {
  /** The results that this session collected and has not yet counted. */
  readonly uncounted = new Set<string>();
  private readonly endpoint: string;

  constructor(
    private readonly store: Store,
    private readonly context: SenderContext,
    readonly protocol: BatchProtocol,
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

  async send(transport: Transport, calls: QueuedCall[]): Promise<void> {
    const created = this.context.clock.now();
    const job: Job = {
      tag: hash(`${created} ${Math.random()}`),
      endpoint: this.endpoint,
      host: transport.host,
      created,
      size: calls.length,
      lines: Object.fromEntries(calls.map(({ id, line }) => [id, line])),
    };
    await this.update((record) => record.jobs.push(job));
    try {
      const payloads = calls.map(({ payload }) => payload);
      const uploaded = (inputFile: string) => this.updateJob(job, { inputFile });
      const id = await this.protocol.create(transport, job, payloads, uploaded);
      await this.updateJob(job, { id });
    } catch (error) {
      // After any other failure the job may exist, and the next check finds out.
      const refused = error instanceof ProviderError && (error.status ?? 500) < 500;
      if (refused && job.inputFile) await this.deleteRemote(transport, job);
      else if (refused) await this.deleteLocal(job);
      throw error;
    }
  }

  /** Takes a job as far as it can go now. Returns its status while it is still running. */
  async check(transport: Transport, job: Job) {
    if (!job.id && !job.collected) {
      const found = await this.protocol.find(transport, job);
      if (found === 'undecided') return { started: true, done: 0 };
      if (found !== 'absent') await this.updateJob(job, { id: found.id });
    }
    if (job.id && !job.collected) {
      const status = await unlessNotFound(this.protocol.status(transport, job.id));
      if (status && !status.ended) return status;
      const outcomes = status && (await unlessNotFound(status.results()));
      await this.receive(job, outcomes ?? new Map<string, Outcome>(), status ?? {});
    }
    await this.deleteRemote(transport, job);
    return undefined;
  }

  async updateJob(job: Job, change: Partial<Job>): Promise<void> {
    Object.assign(job, change);
    await this.update(({ jobs }) =>
      Object.assign(jobs.find(({ tag }) => tag === job.tag) ?? {}, change),
    );
  }

  private receive(job: Job, outcomes: Map<string, Outcome>, status: Partial<JobStatus>) {
    const { meter, clock } = this.context;
    const absent = { text: '', fault: status.fault ?? MISSING };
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
      const notFailed = stored.cancelled || (queueLimit !== undefined && stored.size > 1);
      for (const [id, { form, step, notes, sent, inputTokens }] of Object.entries(stored.lines)) {
        const outcome = outcomes.get(id) ?? (notFailed ? undefined : absent);
        if (!outcome) continue;
        const tokens = tokensUsed(outcome, inputTokens);
        if (tokens) record.spent += meter.charge(step, tokens, BATCH_SHARE);
        record.results[id] = {
          form,
          notes,
          sent,
          outcome: { ...outcome, tokens },
          collected: clock.now(),
        };
        this.uncounted.add(id);
      }
      Object.assign(stored, { collected: true, lines: {} });
    });
  }

  /** If the provider's copies cannot be deleted now, the job stays on record for a later try. */
  private async deleteRemote(transport: Transport, job: Job): Promise<void> {
    await this.updateJob(job, { collected: true, lines: {} });
    try {
      await unlessNotFound(this.protocol.remove(transport, job));
    } catch (error) {
      if (!(error instanceof ProviderError)) throw error;
      if (error.fault.kind !== 'rejected' && error.fault.kind !== 'model') return;
    }
    await this.deleteLocal(job);
  }

  private deleteLocal(job: Job): Promise<void> {
    return this.update(
      (record) => (record.jobs = record.jobs.filter(({ tag }) => tag !== job.tag)),
    );
  }
}

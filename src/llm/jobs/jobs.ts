import type { Store } from '../../host';
import { sum } from '../../util/lists';
import { apiOf } from '../apis';
import type { Context } from '../context';
import type { Exchange, Fault, Report, Sender, Turn } from '../exchange';
import { isFatal, ProviderError } from '../faults';
import { type JobProgress, Postponed } from '../model';
import { BATCH_SHARE } from '../prices';
import { PROVIDERS } from '../providers';
import { callFor } from '../sizing';
import { anthropicJobs } from './anthropic';
import { JobClient, type Parcel } from './client';
import { lineId, stemOfKey, stemOfLine } from './line-ids';
import { openAiJobs } from './openai';
import { readRecord, sweep } from './record';
import { splitJobs } from './split';
import { Watcher } from './watcher';

const PROTOCOLS = { openai: openAiJobs, anthropic: anthropicJobs };
const MOST_RESUBMISSIONS = 2;
const SUBMIT_TIMEOUT = 10 * 60_000;

/**
 * Sends calls in batch jobs. A round replays each conversation from the collected results, and
 * gathers the first call that has none. So a job's replies take the same path as direct ones.
 */
export class Jobs {
  private readonly gathered = new Map<string, Parcel & Pick<Turn, 'purpose'>>();
  /** The requests, by the stem of their line ids, that this session has asked for. */
  private readonly used = new Set<string>();
  private failedSubmissions = 0;
  /** Why nothing more is submitted. */
  private refusal: Fault | undefined;
  /** US dollars set aside for the lines that are gathered or pending. */
  private reserved = 0;
  private queuedTokens = 0;
  private readonly watcher: Watcher;

  /** Undefined for a provider without batch jobs. */
  static async open(store: Store, context: Context, notices: string[]): Promise<Jobs | undefined> {
    const { provider, batchApi } = context.profile.settings;
    const { batch, name } = PROVIDERS[provider];
    const record = await readRecord(store);
    const courier = batch && new JobClient(store, context, PROTOCOLS[batch], record);
    if (batchApi && !courier) notices.push(`${name} has no batch jobs, so requests go directly.`);
    const elsewhere = record.jobs.filter((job) => !job.collected && !courier?.jobs.includes(job));
    for (const host of new Set(elsewhere.map((job) => job.host))) {
      notices.push(`A batch job is pending at ${host}. Build with that provider to collect it.`);
    }
    return courier && new Jobs(context, courier, notices);
  }

  private constructor(
    private readonly context: Context,
    private readonly courier: JobClient,
    private readonly notices: string[],
  ) {
    this.watcher = new Watcher(context, courier, notices);
  }

  /** Whether what a job failed to run may be sent at the full price. */
  get allowsDirect(): boolean {
    const { batchApi, batchFallback } = this.context.profile.settings;
    return !batchApi || batchFallback;
  }

  /** Undefined if jobs are switched off and none has dealt with this request. */
  senderFor(key: string, direct: Sender): Sender | undefined {
    const { batchApi } = this.context.profile.settings;
    const idOf = (index: number) => lineId(key, index);
    this.markUsed(key);
    if (!batchApi && !this.courier.record.results[idOf(0)] && !this.isPending(idOf(0))) {
      return undefined;
    }
    return {
      retries: MOST_RESUBMISSIONS,
      rateLimits: MOST_RESUBMISSIONS,
      send: async (turn) => {
        const id = idOf(turn.index);
        const exchange = this.replay(id);
        if (exchange) return exchange;
        if (!this.isPending(id)) {
          if (!batchApi) return direct.send(turn);
          this.gather(id, turn);
        }
        throw new Postponed('batch-job');
      },
    };
  }

  markUsed(key: string): void {
    this.used.add(stemOfKey(key));
  }

  async collect(): Promise<void> {
    // Another build may have run between the opening of this session and its turn at the lock.
    await this.courier.reload();
    this.context.meter.carried ??= this.courier.record.spent;
    await this.watcher.poll();
    this.recount();
  }

  /** `answered` says that every request of this round has its reply. */
  async submit(answered: boolean): Promise<boolean> {
    const { courier, context } = this;
    if (context.signal?.aborted) return false;
    const parcels = [...this.gathered.values()];
    this.gathered.clear();
    // A result later in the round showed that they cannot succeed. The next round reports it.
    if (parcels.length > 0 && context.breaker.cause) return true;
    for (const job of splitJobs(parcels, courier.protocol)) {
      try {
        await courier.send(context.wire(SUBMIT_TIMEOUT, context.signal), job);
        for (const { line, purpose } of job) context.meter.countCall(line.step, purpose);
      } catch (error) {
        if (error instanceof Postponed) return false;
        if (!(error instanceof ProviderError)) throw error;
        this.noteFailure(error);
        return true;
      }
    }
    const pending = this.watcher.pending.length > 0;
    await courier.update((record) => {
      for (const [id, result] of Object.entries(record.results)) {
        if (this.used.has(stemOfLine(id))) result.used = true;
      }
      if (pending) return;
      record.spent = 0;
      delete record.queueLimit;
      // A build that stopped short keeps its results, since the next one goes on from them.
      if (answered) sweep(record, context.clock.now());
    });
    return pending && !this.watcher.stalled;
  }

  wait(onProgress: (progress: JobProgress) => void): Promise<void> {
    return this.watcher.wait(onProgress, this.failedSubmissions > 0 && !this.refusal);
  }

  cancelIfAborted(): Promise<void> {
    return this.watcher.cancelIfAborted();
  }

  private isPending(id: string): boolean {
    return this.gathered.has(id) || this.watcher.pending.some((job) => id in job.lines);
  }

  private replay(id: string): Exchange | undefined {
    const result = this.courier.record.results[id];
    const settle = (report: Report) => {
      if (typeof report === 'object' && isFatal(report)) this.context.breaker.open(report);
    };
    return (
      result && { ...result, milliseconds: 0, repeated: !this.courier.news.delete(id), settle }
    );
  }

  /** A call that does not fit beside the other lines is left for a later round. */
  private gather(id: string, turn: Turn): void {
    const { profile, meter, breaker } = this.context;
    const refusal = breaker.cause ?? this.refusal;
    if (refusal) throw new ProviderError(refusal);
    const { step, notes, expectedTokens } = turn.request;
    const call = callFor(turn, profile);
    const alone = this.gathered.size === 0 && this.watcher.pending.length === 0;
    const { inputTokens } = call;
    const { queueLimit = Infinity } = this.courier.record;
    if (!alone && this.queuedTokens + inputTokens > queueLimit) return;
    const reserved = meter.admit(call, expectedTokens, BATCH_SHARE, alone);
    if (reserved === undefined) {
      if (alone) throw new Postponed('cap');
      return;
    }
    this.reserved += reserved;
    this.queuedTokens += inputTokens;
    this.gathered.set(id, {
      id,
      purpose: turn.purpose,
      line: { step, notes, inputTokens, reserved, sent: { dialect: call.dialect, cap: call.cap } },
      payload: this.courier.protocol.line(id, apiOf(profile.settings).body(call)),
    });
  }

  private recount(): void {
    const lines = this.watcher.pending.flatMap((job) => Object.values(job.lines));
    const reserved = sum(lines, (line) => line.reserved);
    this.context.meter.reserve(reserved - this.reserved);
    this.reserved = reserved;
    this.queuedTokens = sum(lines, (line) => line.inputTokens);
  }

  /** The next round gathers the same lines again, or reports the refusal room by room. */
  private noteFailure({ fault, status = 500 }: ProviderError): void {
    const passing = (status >= 500 || fault.kind === 'rate-limit') && !isFatal(fault);
    if (passing && ++this.failedSubmissions <= MOST_RESUBMISSIONS) return;
    const message =
      status === 404 || status === 405
        ? `${this.context.wire(0).host} has no batch jobs. Switch them off to build directly.`
        : `The batch job could not be submitted. ${fault.message}`;
    if (fault.kind === 'key' || fault.kind === 'credit') this.context.breaker.open(fault);
    this.refusal = { kind: 'server', message };
    this.notices.push(message);
  }
}

import type { Store } from '../../host';
import { message, type Message } from '../../messages/message';
import { sum } from '../../util/lists';
import { apiOf } from '../apis';
import type { Attempt, Fault } from '../call';
import { isFatal, ProviderError } from '../faults';
import { type FirstReleaseReply, type JobProgress, notesIn, Postponed } from '../model';
import { BATCH_SHARE } from '../prices';
import { endpointOf, PROVIDERS } from '../providers';
import type { CallResult, Health, Sender, SenderContext } from '../sender';
import { callFor } from '../sizing';
import { anthropicJobs } from './anthropic';
import { JobClient, type QueuedCall } from './client';
import { openAiJobs } from './openai';
import { JobPoller } from './poller';
import { splitJobs } from './protocol';
import {
  firstReleaseReplies,
  isFirstReleaseFor,
  lineId,
  prefixOfKey,
  prefixOfLine,
  pruneRecord,
  readRecord,
  REQUEST_FORM,
} from './record';

const PROTOCOLS = { openai: openAiJobs, anthropic: anthropicJobs };
const MAX_RESUBMISSIONS = 2;
const SUBMIT_TIMEOUT = 10 * 60_000;

/**
 * Sends calls in batch jobs. A round replays each request's attempts from the collected results,
 * and queues the first call that has none. So a job's replies take the same path as direct ones.
 */
export class BatchJobs {
  private readonly queued = new Map<string, QueuedCall & Pick<Attempt, 'purpose'>>();
  /** The requests, by the prefix of their line ids, that this session has asked for. */
  private readonly used = new Set<string>();
  private failedSubmissions = 0;
  /** Why nothing more is submitted. */
  private stopReason: Fault | undefined;
  /** US dollars set aside for the lines that are queued or pending. */
  private reserved = 0;
  private queuedTokens = 0;
  private readonly poller: JobPoller;

  /** Undefined for a provider without batch jobs. */
  static async open(
    store: Store,
    context: SenderContext,
    notices: Message[],
  ): Promise<BatchJobs | undefined> {
    const { provider, batchApi } = context.profile.settings;
    const { batch, name } = PROVIDERS[provider];
    const record = await readRecord(store);
    const client = batch && new JobClient(store, context, PROTOCOLS[batch], record);
    if (batchApi && !client) notices.push(message('provider-has-no-jobs', { name }));
    const elsewhere = record.jobs.filter((job) => !job.collected && !client?.jobs.includes(job));
    for (const host of new Set(elsewhere.map((job) => job.host))) {
      notices.push(message('job-elsewhere', { host }));
    }
    return client && new BatchJobs(context, client, notices);
  }

  private constructor(
    private readonly context: SenderContext,
    private readonly client: JobClient,
    private readonly notices: Message[],
  ) {
    this.poller = new JobPoller(context, client, notices);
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
    if (!batchApi && !this.client.record.results[idOf(0)] && !this.isPending(idOf(0))) {
      return undefined;
    }
    return {
      maxRetries: MAX_RESUBMISSIONS,
      maxRateLimitRetries: MAX_RESUBMISSIONS,
      send: async (attempt) => {
        const id = idOf(attempt.index);
        const call = this.replay(id);
        if (call) return call;
        if (!this.isPending(id)) {
          if (!batchApi) return direct.send(attempt);
          this.enqueue(id, attempt);
        }
        throw new Postponed('batch-job');
      },
    };
  }

  firstReleaseReplies(notes: ReadonlySet<string>): FirstReleaseReply[] {
    const lines = this.poller.pending.flatMap((job) => Object.values(job.lines));
    if (lines.some((line) => isFirstReleaseFor(line, notes))) throw new Postponed('batch-job');
    const replies = firstReleaseReplies(this.client.record, notes);
    for (const prefix of replies.keys()) this.used.add(prefix);
    return [...replies.values()];
  }

  markUsed(key: string): void {
    this.used.add(prefixOfKey(key));
  }

  async collect(): Promise<void> {
    // Another build may have run since this session was opened.
    await this.client.reload();
    this.context.meter.totals.spentEarlier ??= this.client.record.spent;
    await this.poller.poll();
    this.recount();
  }

  /** `answered` says that every request of this round has its reply. */
  async submit(answered: boolean): Promise<boolean> {
    const { client, context } = this;
    if (context.signal?.aborted) return false;
    const calls = [...this.queued.values()];
    this.queued.clear();
    // A result later in the round showed that they cannot succeed. The next round reports it.
    if (calls.length > 0 && context.breaker.cause) return true;
    for (const job of splitJobs(calls, client.protocol)) {
      try {
        for (const { line } of job) await context.gate(line.notes);
        await client.send(context.openTransport(SUBMIT_TIMEOUT, context.signal), job);
        for (const { line, purpose } of job) context.meter.countCall(line.step, purpose);
      } catch (error) {
        // Another round asks again, without the note that is now kept out.
        if (error instanceof Postponed) return error.reason === 'kept-out';
        if (!(error instanceof ProviderError)) throw error;
        this.recordFailure(error);
        return true;
      }
    }
    const pending = this.poller.pending.length > 0;
    await client.update((record) => {
      for (const [id, result] of Object.entries(record.results)) {
        if (this.used.has(prefixOfLine(id))) result.used = true;
        // The first release's plans are still needed for the rooms that this run left out.
        else if (!result.form) delete result.used;
      }
      if (pending) return;
      record.spent = 0;
      delete record.queueLimit;
      // A build that stopped short keeps its results, since the next one goes on from them.
      if (answered) pruneRecord(record, context.clock.now());
    });
    return pending && !this.poller.stalled;
  }

  wait(onProgress: (progress: JobProgress) => void): Promise<void> {
    return this.poller.wait(onProgress, this.failedSubmissions > 0 && !this.stopReason);
  }

  cancelIfAborted(): Promise<void> {
    return this.poller.cancelIfAborted();
  }

  private isPending(id: string): boolean {
    return this.queued.has(id) || this.poller.pending.some((job) => id in job.lines);
  }

  private replay(id: string): CallResult | undefined {
    const result = this.client.record.results[id];
    const release = (health: Health) => {
      if (typeof health === 'object' && isFatal(health)) this.context.breaker.open(health);
    };
    if (!result) return undefined;
    const alreadyCounted = !this.client.uncounted.delete(id);
    return { ...result, milliseconds: 0, alreadyCounted, release };
  }

  /** A call that does not fit beside the other lines is left for a later round. */
  private enqueue(id: string, attempt: Attempt): void {
    const { profile, meter, breaker } = this.context;
    const stopReason = breaker.cause ?? this.stopReason;
    if (stopReason) throw new ProviderError(stopReason);
    const { step, expectedTokens } = attempt.request;
    const notes = notesIn(attempt.request);
    const call = { ...callFor(attempt, profile), stream: false };
    const alone = this.queued.size === 0 && this.poller.pending.length === 0;
    const { inputTokens } = call;
    const { queueLimit = Infinity } = this.client.record;
    if (!alone && this.queuedTokens + inputTokens > queueLimit) return;
    const reserved = meter.admit(call, expectedTokens, BATCH_SHARE, alone);
    if (reserved === undefined) {
      if (alone) throw new Postponed('cap');
      return;
    }
    this.reserved += reserved;
    this.queuedTokens += inputTokens;
    this.queued.set(id, {
      id,
      purpose: attempt.purpose,
      line: {
        form: REQUEST_FORM,
        step,
        notes,
        inputTokens,
        reserved,
        sent: { dialect: call.dialect, cap: call.cap },
      },
      payload: this.client.protocol.line(id, apiOf(profile.settings).body(call)),
    });
  }

  private recount(): void {
    const lines = this.poller.pending.flatMap((job) => Object.values(job.lines));
    const reserved = sum(lines, (line) => line.reserved);
    this.context.meter.reserve(reserved - this.reserved);
    this.reserved = reserved;
    this.queuedTokens = sum(lines, (line) => line.inputTokens);
  }

  /** The next round queues the same lines again, or reports the failure room by room. */
  private recordFailure({ fault, status = 500 }: ProviderError): void {
    const temporary = (status >= 500 || fault.kind === 'rate-limit') && !isFatal(fault);
    if (temporary && ++this.failedSubmissions <= MAX_RESUBMISSIONS) return;
    const why =
      status === 404 || status === 405
        ? message('server-has-no-jobs', { host: endpointOf(this.context.profile.settings).host })
        : message('job-not-submitted', { cause: fault.message });
    if (fault.kind === 'key' || fault.kind === 'credit') this.context.breaker.open(fault);
    this.stopReason = { kind: 'server', message: why };
    this.notices.push(why);
  }
}

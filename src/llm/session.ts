import { RoomWikiError } from '../errors';
import type { Host, Store } from '../host';
import { message, type Message } from '../messages/message';
import { maskCredentials } from '../text/credentials';
import {
  cacheFailure,
  cacheKey,
  cacheReply,
  type CacheUse,
  fromCache,
  isCacheable,
  trimCache,
} from './cache';
import type { Fault } from './call';
import { CallMonitor } from './call-monitor';
import { CircuitBreaker } from './circuit-breaker';
import { DirectSender } from './direct-sender';
import { isFatal, ProviderError } from './faults';
import { BatchJobs } from './jobs/jobs';
import {
  type Activity,
  type Failure,
  type FirstReleaseReply,
  type JobProgress,
  type Model,
  Postponed,
  type Reply,
  type Request,
} from './model';
import { ModelProfile } from './profile';
import { type Credentials, endpointOf, keyWarning, type LlmSettings, PROVIDERS } from './providers';
import { type RequestResult, RetryLoop } from './retry-loop';
import type { Gate, Sender, SenderContext } from './sender';
import { patienceFor } from './sizing';
import { LOOK_UP_TIMEOUT, transportTo } from './transport';
import { type Totals, type UsageByStep, UsageMeter } from './usage';

/** Failures that have nothing to do with a request's size or content. */
const OUTAGES: Fault['kind'][] = ['unreachable', 'rate-limit'];

export interface SessionOptions extends Credentials, CacheUse {
  /** Without one, only a request that carries no note is sent. */
  gate?: Gate;
  signal?: AbortSignal;
  /** Another session's, whose caps and report this one then shares. */
  totals?: Totals;
  maxRequests?: number;
  /** Leaves batch jobs alone, whatever the settings say. */
  direct?: boolean;
  /** Reports a server's error or a rate limit at once, without trying again. */
  noRetries?: boolean;
}

const noNotes: Gate = (notes) =>
  notes.length > 0 ? Promise.reject(new Postponed('kept-out')) : Promise.resolve();

export function assertReady(settings: LlmSettings, apiKey: string | undefined): void {
  const { host, needsKey } = endpointOf(settings);
  const { name } = PROVIDERS[settings.provider];
  if (host === '')
    throw new RoomWikiError(
      'usage',
      name ? message('no-address', { name }) : message('no-custom-address'),
    );
  if (needsKey && !apiKey?.trim()) {
    throw new RoomWikiError('missing-key', message('no-key', { name }));
  }
}

/** Makes no request and writes nothing until it is asked something. */
export async function openSession(
  host: Pick<Host, 'store' | 'http' | 'clock'>,
  settings: LlmSettings,
  options: SessionOptions = {},
): Promise<Session> {
  assertReady(settings, options.apiKey);
  const profile = await ModelProfile.load(host, settings);
  const context: SenderContext = {
    clock: host.clock,
    gate: options.gate ?? noNotes,
    openTransport: transportTo(host, settings, options),
    profile,
    meter: new UsageMeter(profile, options.maxRequests, options.totals),
    breaker: new CircuitBreaker(),
    monitor: new CallMonitor(host.clock, endpointOf(settings).host, patienceFor(settings)),
    signal: options.signal,
  };
  const warning = keyWarning(settings, options.apiKey);
  const notices = warning ? [warning] : [];
  const jobs = options.direct ? undefined : await BatchJobs.open(host.store, context, notices);
  return new Session(host.store, context, options, jobs, notices);
}

/**
 * A model for the length of one build. A build is a loop of rounds: `collect`, ask everything,
 * and while `submit` says so, `wait` and go again. Without batch jobs there is one round.
 */
export class Session implements Model {
  private readonly direct: DirectSender;
  private prepared: Promise<void> | undefined;
  /** The keys of the requests that this session has answered. Later rounds ask them again. */
  private readonly answered = new Set<string>();
  /** The requests whose replies were of no use. They are stored only if the build runs to its end. */
  private readonly failed = new Map<string, [Request, Failure]>();
  private cacheGrew = false;
  private usedForBuild = false;
  /** A request of this round has no reply yet. */
  private unfinished = false;

  constructor(
    private readonly store: Store,
    private readonly context: SenderContext,
    private readonly options: SessionOptions,
    private readonly jobs: BatchJobs | undefined,
    private readonly ownNotices: Message[],
  ) {
    this.direct = new DirectSender(context, options.noRetries);
  }

  get name(): string {
    return this.context.profile.settings.model;
  }

  get notices(): Message[] {
    const { model, spendingCap } = this.context.profile.settings;
    const isUncapped = spendingCap > 0 && this.cost() === undefined;
    return [...this.ownNotices, ...(isUncapped ? [message('cap-without-price', { model })] : [])];
  }

  get budget(): number {
    return this.context.profile.budget;
  }

  prepare(): Promise<void> {
    const { profile, openTransport, signal } = this.context;
    const timeout = Math.min(LOOK_UP_TIMEOUT, (profile.settings.timeout ?? Infinity) * 1000);
    const transport = openTransport(timeout, signal);
    return (this.prepared ??= profile.fetchLimits(transport).then(() => profile.freezeBudget()));
  }

  async ask(request: Request): Promise<Reply> {
    if (request.step === 'ask') return this.askUncached(request);
    this.usedForBuild = true;
    try {
      return await this.askCached(request);
    } catch (error) {
      this.unfinished = true;
      const inJob = error instanceof Postponed && error.reason === 'batch-job';
      if (inJob) this.context.profile.pinBudget();
      throw error;
    }
  }

  firstReleaseReplies(notes: ReadonlySet<string>): FirstReleaseReply[] {
    try {
      return this.options.fresh ? [] : (this.jobs?.firstReleaseReplies(notes) ?? []);
    } catch (error) {
      this.unfinished = true;
      throw error;
    }
  }

  /** A question is never cached, and never waits for a batch job. */
  private async askUncached(request: Request): Promise<Reply> {
    const result = await this.sendWith(request, this.direct);
    await this.context.profile.save();
    return 'text' in result ? { ok: true, ...result } : this.failure(result.fault, true);
  }

  private async askCached(request: Request): Promise<Reply> {
    const { store, direct, answered } = this;
    const { profile, meter, clock, signal } = this.context;
    if (signal?.aborted) throw new Postponed('cancelled');
    const key = cacheKey(profile.settings, request);
    const use = answered.has(key) ? {} : this.options;
    const cached = await direct.whilePaused(() => fromCache({ store, clock }, key, request, use));
    if (cached?.ok) {
      if (!answered.has(key)) meter.add(request.step, { cacheHits: 1 });
      answered.add(key);
      this.jobs?.markUsed(key);
    }
    if (cached) return cached;

    const inJobs = request.picture ? undefined : this.jobs?.senderFor(key, direct);
    let result = inJobs && (await this.sendWith(request, inJobs));
    if (result && 'fault' in result && isJobFailure(result.fault)) {
      if (!this.jobs?.allowsDirect) return this.failure(result.fault, false);
      result = undefined;
    }
    result ??= await this.sendWith(request, direct);

    const text = 'text' in result ? result.text : undefined;
    await direct.whilePaused(async () => {
      if (text !== undefined) profile.pinBudget();
      await profile.save();
      if (text !== undefined) await cacheReply(store, key, request, text);
    });
    if ('fault' in result) {
      const reply = this.failure(result.fault, true);
      if (isCacheable(reply.failure)) this.failed.set(key, [request, reply.failure]);
      return reply;
    }
    answered.add(key);
    this.cacheGrew = true;
    return { ok: true, text: result.text };
  }

  private async sendWith(request: Request, sender: Sender): Promise<RequestResult> {
    const { profile, meter } = this.context;
    const onDiscard = (discardedTokens: number) => meter.add(request.step, { discardedTokens });
    try {
      // Notes are masked when they are read. A question, a title or a file's name is not.
      const masked = { ...request, user: maskCredentials(request.user) };
      return await new RetryLoop(masked, sender, profile, onDiscard).run();
    } catch (error) {
      if (error instanceof ProviderError) return { fault: error.fault };
      throw error;
    }
  }

  private failure(fault: Fault, mayHalve: boolean): Reply & { ok: false } {
    const { cause } = this.context.breaker;
    const { kind, message } = cause ?? fault;
    const halve = mayHalve && !cause && !isFatal(fault) && !OUTAGES.includes(kind);
    return { ok: false, failure: { kind, message, halve } };
  }

  get totals(): Totals {
    return this.context.meter.totals;
  }

  usage(): UsageByStep {
    return this.context.meter.totals.usage;
  }

  /** In US dollars, where the price is known. */
  cost(): number | undefined {
    const { profile, meter } = this.context;
    return profile.price || meter.totals.spent > 0 ? meter.totals.spent : undefined;
  }

  /** The requests sent, the tokens received, and what is going on now. */
  traffic(): { requests: number; tokens: number; activity?: Activity } {
    const { meter, monitor } = this.context;
    const { requests, outputTokens } = meter.totals.usage.total;
    return { requests, tokens: outputTokens + monitor.tokensUnderWay, activity: monitor.activity };
  }

  /** Calls `listener` when the traffic has changed. */
  onTraffic(listener: () => void): void {
    this.context.monitor.onChange = listener;
  }

  /** Takes in the results of the jobs that have ended. */
  async collect(): Promise<void> {
    if (!this.context.signal?.aborted) this.unfinished = false;
    await this.jobs?.collect();
  }

  /** Submits the calls that this round queued. Returns whether another round is needed. */
  async submit(): Promise<boolean> {
    await this.context.profile.save();
    return (await this.jobs?.submit(!this.unfinished)) ?? false;
  }

  /** Resolves when the pending jobs have ended, or the signal aborts. */
  async wait(onProgress: (progress: JobProgress) => void): Promise<void> {
    await this.jobs?.wait(onProgress);
  }

  async close(): Promise<void> {
    const { profile, breaker, clock, signal } = this.context;
    this.direct.end();
    await this.jobs?.cancelIfAborted();
    const finished = !this.unfinished && !signal?.aborted && !breaker.cause;
    if (breaker.cause) profile.forgetTemporaryLimits();
    if (finished && this.usedForBuild) profile.unpinBudget();
    await profile.save();
    for (const [key, failed] of this.unfinished || signal?.aborted ? [] : this.failed) {
      if (!this.answered.has(key)) await cacheFailure({ store: this.store, clock }, key, ...failed);
    }
    if (this.cacheGrew || this.failed.size > 0) await trimCache(this.store);
  }
}

/** The job failed to run the request, as opposed to the model failing to answer it. */
function isJobFailure({ kind }: Fault): boolean {
  return kind === 'server' || kind === 'timeout' || OUTAGES.includes(kind);
}

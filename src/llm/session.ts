import { RoomWikiError } from '../errors';
import type { Host, Store } from '../host';
import { Breaker } from './breaker';
import { cachedReply, cacheReply, cacheKey, trimCache } from './cache';
import type { Context } from './context';
import { Conversation, type Conclusion } from './conversation';
import { DirectSender } from './direct';
import type { Fault, Sender } from './exchange';
import { isFatal, ProviderError } from './faults';
import { Jobs } from './jobs/jobs';
import { Meter } from './meter';
import { Postponed, type JobProgress, type Model, type Reply, type Request } from './model';
import { Profile } from './profile';
import { endpointOf, keyWarning, PROVIDERS, type LlmSettings } from './providers';
import type { UsageByStep } from './usage';
import { wireTo } from './wire';

const LOOK_UP_TIMEOUT = 5000;

/** Failures that say nothing against the request's size or content. */
const IMPERSONAL: Fault['kind'][] = ['unreachable', 'rate-limit'];

export interface SessionOptions {
  apiKey?: string;
  signal?: AbortSignal;
  /** Bypasses the cache. */
  fresh?: boolean;
  maxRequests?: number;
  /** Leaves batch jobs alone, whatever the settings say. */
  direct?: boolean;
  /** Reports a server's error or a rate limit at once, without trying again. */
  once?: boolean;
}

/**
 * A model for the length of one build. A build is a loop of rounds: `collect`, ask everything,
 * and while `submit` says so, `wait` and go again. Without batch jobs there is one round.
 */
export interface Session extends Model {
  usage(): UsageByStep;
  /** In US dollars, where the price is known. */
  cost(): number | undefined;
  readonly notices: string[];
  /** Takes in the results of the jobs that have ended. */
  collect(): Promise<void>;
  /** Sends what this round gathered, and answers whether another round is needed. */
  submit(): Promise<boolean>;
  /** Resolves when the pending jobs have ended, or the signal aborts. */
  wait(onProgress: (progress: JobProgress) => void): Promise<void>;
  close(): Promise<void>;
}

export function assertReady(settings: LlmSettings, apiKey: string | undefined): void {
  const { host, needsKey } = endpointOf(settings);
  if (host === '') throw new RoomWikiError('usage', 'A custom endpoint needs an address.');
  if (needsKey && !apiKey?.trim()) {
    const { name } = PROVIDERS[settings.provider];
    throw new RoomWikiError('missing-key', `${name} needs an API key, and none is set.`);
  }
}

/** Makes no request and writes nothing until it is asked something. */
export async function openSession(
  host: Pick<Host, 'store' | 'http' | 'clock'>,
  settings: LlmSettings,
  options: SessionOptions = {},
): Promise<Session> {
  assertReady(settings, options.apiKey);
  const context: Context = {
    clock: host.clock,
    wire: wireTo(host, settings, options.apiKey),
    profile: await Profile.load(host.store, settings),
    meter: new Meter(settings, options.maxRequests),
    breaker: new Breaker(),
    signal: options.signal,
  };
  const notices = [
    keyWarning(settings, options.apiKey),
    settings.spendingCap > 0 &&
      !context.meter.price &&
      `The spending cap has no effect, because the price of ${settings.model} is not known. Set its input and output prices.`,
  ].filter((notice) => typeof notice === 'string');
  const jobs = options.direct ? undefined : await Jobs.open(host.store, context, notices);
  return new ProviderSession(host.store, context, options, jobs, notices);
}

class ProviderSession implements Session {
  private readonly direct: DirectSender;
  private prepared: Promise<void> | undefined;
  /** The keys of the requests that this session has answered. Later rounds ask them again. */
  private readonly answered = new Set<string>();
  private cacheGrew = false;
  /** It has been asked for a build, and not only a question. */
  private built = false;
  /** A request of this round has no reply yet. */
  private unfinished = false;

  constructor(
    private readonly store: Store,
    private readonly context: Context,
    private readonly options: SessionOptions,
    private readonly jobs: Jobs | undefined,
    readonly notices: string[],
  ) {
    this.direct = new DirectSender(context, options.once);
  }

  get name(): string {
    return this.context.profile.settings.model;
  }

  get budget(): number {
    return this.context.profile.budget;
  }

  prepare(): Promise<void> {
    const { profile, wire, signal } = this.context;
    const timeout = Math.min(LOOK_UP_TIMEOUT, (profile.settings.timeout ?? Infinity) * 1000);
    return (this.prepared ??= profile.lookUp(wire(timeout, signal)).then(() => profile.fix()));
  }

  async ask(request: Request): Promise<Reply> {
    if (request.step === 'ask') return this.answerQuestion(request);
    this.built = true;
    try {
      return await this.answer(request);
    } catch (error) {
      this.unfinished = true;
      if (error instanceof Postponed && error.reason === 'batch-job') this.context.profile.pin();
      throw error;
    }
  }

  /** A question is never cached, and never waits for a batch job. */
  private async answerQuestion(request: Request): Promise<Reply> {
    const conclusion = await this.converse(request, this.direct);
    await this.context.profile.save();
    return 'text' in conclusion
      ? { ok: true, ...conclusion }
      : this.failure(conclusion.fault, true);
  }

  private async answer(request: Request): Promise<Reply> {
    const { store, direct, answered } = this;
    const { profile, meter, signal } = this.context;
    if (signal?.aborted) throw new Postponed('cancelled');
    const key = cacheKey(profile.settings, request);
    if (!this.options.fresh || answered.has(key)) {
      const text = await direct.holding(() => cachedReply(store, key, request));
      if (text !== undefined) {
        if (!answered.has(key)) meter.add(request.step, { cacheHits: 1 });
        answered.add(key);
        this.jobs?.markUsed(key);
        return { ok: true, text };
      }
    }

    const inJobs = this.jobs?.senderFor(key, direct);
    let conclusion = inJobs && (await this.converse(request, inJobs));
    if (conclusion && 'fault' in conclusion && isJobFailure(conclusion.fault)) {
      if (!this.jobs?.allowsDirect) return this.failure(conclusion.fault, false);
      conclusion = undefined;
    }
    conclusion ??= await this.converse(request, direct);

    const text = 'text' in conclusion ? conclusion.text : undefined;
    await direct.holding(async () => {
      if (text !== undefined) profile.pin();
      await profile.save();
      if (text !== undefined) await cacheReply(store, key, request, text);
    });
    if ('fault' in conclusion) return this.failure(conclusion.fault, true);
    answered.add(key);
    this.cacheGrew = true;
    return { ok: true, text: conclusion.text };
  }

  private async converse(request: Request, sender: Sender): Promise<Conclusion> {
    const { profile, meter } = this.context;
    const discard = (discardedTokens: number) => meter.add(request.step, { discardedTokens });
    try {
      return await new Conversation(request, sender, profile, discard).run();
    } catch (error) {
      if (error instanceof ProviderError) return { fault: error.fault };
      throw error;
    }
  }

  private failure(fault: Fault, mayHalve: boolean): Reply {
    const { cause } = this.context.breaker;
    const { kind, message } = cause ?? fault;
    const halve = mayHalve && !cause && !isFatal(fault) && !IMPERSONAL.includes(kind);
    return { ok: false, failure: { kind, message, halve } };
  }

  usage(): UsageByStep {
    const { plan, write, ask, total } = this.context.meter.usage;
    return { plan: { ...plan }, write: { ...write }, ask: { ...ask }, total: { ...total } };
  }

  cost(): number | undefined {
    const { price, spent } = this.context.meter;
    return price && spent;
  }

  async collect(): Promise<void> {
    if (!this.context.signal?.aborted) this.unfinished = false;
    await this.jobs?.collect();
  }

  async submit(): Promise<boolean> {
    await this.context.profile.save();
    return (await this.jobs?.submit(!this.unfinished)) ?? false;
  }

  async wait(onProgress: (progress: JobProgress) => void): Promise<void> {
    await this.jobs?.wait(onProgress);
  }

  async close(): Promise<void> {
    const { profile, breaker, signal } = this.context;
    this.direct.end();
    await this.jobs?.cancelIfAborted();
    const finished = !this.unfinished && !signal?.aborted && !breaker.cause;
    if (finished && this.built) profile.unpin();
    await profile.save();
    if (this.cacheGrew) await trimCache(this.store);
  }
}

/** The job failed to run the request, as opposed to the model failing to answer it. */
function isJobFailure({ kind }: Fault): boolean {
  return kind === 'server' || kind === 'timeout' || IMPERSONAL.includes(kind);
}

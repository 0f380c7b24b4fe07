import { message } from '../messages/message';
import { apiOf } from './apis';
import { ReplyReader } from './apis/reply-reader';
import type { Attempt, Call, Fault, Outcome } from './call';
import { ProviderError } from './faults';
import { notesIn, Postponed } from './model';
import { MIN_WINDOW } from './profile';
import { jitter, RateLimiter } from './rate-limiter';
import type { CallResult, Health, Sender, SenderContext } from './sender';
import { callFor, isOversized } from './sizing';
import { ENDED } from './transport';
import { tokensUsed } from './usage';

/** Until the provider has shown that it works. With the look-up, a bad key costs 8 calls at most. */
const CAUTIOUS_CONCURRENCY = 7;
const MAX_RETRY_AFTER = 10 * 60_000;
const MAX_BACKOFF = 30_000;

const OVERSIZED: Fault = { kind: 'overflow', message: message('would-exceed-window') };

interface Waiting {
  attempt: Attempt;
  resolve: (call: Promise<CallResult>) => void;
  reject: (error: Error) => void;
}

/** Sends calls without a batch job, through one queue for all rooms. */
export class DirectSender implements Sender {
  readonly maxRetries: number;
  readonly maxRateLimitRetries: number;
  /** Sorted so that the next call is last. */
  private waiting: Waiting[] = [];
  private running = 0;
  private activePauses = 0;
  /** Not a whole number: after a rate limit it grows back by fractions. */
  private concurrency: number;
  private rateLimitsInRow = 0;
  /** Lets a call tell whether a slow-down has happened since it started. */
  private slowDowns = 0;
  private readonly limiter: RateLimiter;
  private timer: AbortController | undefined;
  private ended = false;
  private readonly sleepers = new Set<AbortController>();
  private readonly calls = new Set<AbortController>();

  constructor(
    private readonly context: SenderContext,
    noRetries = false,
  ) {
    this.maxRetries = noRetries ? 0 : 3;
    this.maxRateLimitRetries = noRetries ? 0 : 12;
    this.concurrency = context.profile.settings.concurrency;
    this.limiter = new RateLimiter(context.profile.settings);
    if (context.signal?.aborted) this.end();
    context.signal?.addEventListener('abort', this.end);
  }

  async send(attempt: Attempt): Promise<CallResult> {
    if (attempt.backoff > 0 && !this.stopReason()) {
      const { clock, monitor } = this.context;
      monitor.pauseUntil('retrying', clock.now() + attempt.backoff);
      await abortable(this.sleepers, (signal) => clock.sleep(attempt.backoff, signal));
    }
    const stopReason = this.stopReason();
    if (stopReason) throw stopReason;
    return new Promise((resolve, reject) => {
      // Among equals, a retry or continuation goes first, and new ones in order of arrival.
      const { priority } = attempt.request;
      const ahead = this.waiting.findIndex(({ attempt: { request } }) =>
        attempt.index > 0 ? request.priority > priority : request.priority >= priority,
      );
      this.waiting.splice(ahead < 0 ? this.waiting.length : ahead, 0, { attempt, resolve, reject });
      this.schedule(0);
    });
  }

  /** Starts nothing during `work`, which may lead to a more urgent request than those waiting. */
  async whilePaused<T>(work: () => Promise<T>): Promise<T> {
    this.activePauses++;
    try {
      return await work();
    } finally {
      this.activePauses--;
      this.schedule(0);
    }
  }

  /** Cancels all that is waiting or under way. */
  readonly end = (): void => {
    this.context.signal?.removeEventListener('abort', this.end);
    this.ended = true;
    for (const call of this.calls) call.abort();
    this.rejectIfStopped();
  };

  private stopReason(): Error | undefined {
    const { cause } = this.context.breaker;
    return this.ended ? new Postponed('cancelled') : cause && new ProviderError(cause);
  }

  private rejectIfStopped(): void {
    const stopReason = this.stopReason();
    if (!stopReason) return;
    this.timer?.abort();
    for (const sleeper of this.sleepers) sleeper.abort();
    for (const { reject } of this.waiting.splice(0)) reject(stopReason);
  }

  /** Even a delay of 0 lets the requests of this tick arrive, so that the most urgent goes first. */
  private schedule(delay: number): void {
    if (this.waiting.length === 0 || this.activePauses > 0) return;
    this.timer?.abort(ENDED);
    const timer = (this.timer = new AbortController());
    void this.context.clock.sleep(delay, timer.signal).then(() => {
      if (!timer.signal.aborted && this.activePauses === 0) this.startWaiting();
    });
  }

  private startWaiting(): void {
    const { clock, profile, meter, breaker, monitor } = this.context;
    const limit = Math.min(this.concurrency, breaker.healthy ? Infinity : CAUTIOUS_CONCURRENCY);
    this.rejectIfStopped();
    for (let next; (next = this.waiting.at(-1)); this.waiting.pop()) {
      if (this.running + 1 > limit || breaker.atLimit) return;
      const { request } = next.attempt;
      if (isOversized(next.attempt, profile)) {
        next.reject(new ProviderError(OVERSIZED));
        continue;
      }
      const call = callFor(next.attempt, profile);
      const tokens = call.inputTokens + request.expectedTokens;
      const wait = this.limiter.nextStart(tokens) - clock.now();
      if (wait > profile.settings.delay) monitor.pauseUntil('rate-limited', clock.now() + wait);
      if (wait > 0) return this.schedule(wait);
      const reserved = meter.admit(call, request.expectedTokens, 1, this.running === 0);
      if (reserved === undefined) {
        // A call under way will most likely cost less than was set aside for it.
        if (this.running > 0) return;
        next.reject(new Postponed('cap'));
        continue;
      }
      this.limiter.recordStart(clock.now(), tokens);
      next.resolve(this.call(next.attempt, call, reserved));
    }
  }

  private async call(attempt: Attempt, call: Call, reserved: number): Promise<CallResult> {
    const { clock, meter, gate } = this.context;
    const { step, notes } = attempt.request;
    const { slowDowns } = this;
    const release = (health: Health) => {
      // Too large a request is no fault of the provider's. Finding even a small one too large is.
      const tooLarge =
        typeof health === 'object' && health.kind === 'overflow' && call.inputTokens > MIN_WINDOW;
      this.release(tooLarge ? 'neutral' : health, notes, slowDowns);
    };
    this.running++;
    const started = clock.now();
    try {
      const reply = await abortable(this.calls, async (signal) => {
        await gate(notesIn(attempt.request));
        meter.countCall(step, attempt.purpose);
        return this.exchange(attempt, call, signal);
      });
      return { ...reply, sent: call, milliseconds: clock.now() - started, release };
    } catch (error) {
      release('neutral');
      throw error;
    } finally {
      meter.reserve(-reserved);
      meter.add(step, { seconds: (clock.now() - started) / 1000 });
    }
  }

  /** Sends a call and reads its reply. What has arrived is kept and charged, however it ends. */
  private async exchange(attempt: Attempt, call: Call, signal: AbortSignal) {
    const { profile, meter, monitor, breaker, openTransport } = this.context;
    const api = apiOf(profile.settings);
    const watched = monitor.begin(attempt);
    const transport = openTransport((ended) => monitor.expire(watched, ended), signal);
    const reader = new ReplyReader(api, transport);
    // A stream is asked for also where the host cannot read it early, as it keeps gateways waiting.
    const onText = () => (watched.isStreamed = call.stream);
    let outcome: Outcome | undefined;
    try {
      for await (const event of api.chat(transport, api.body(call), onText)) {
        monitor.receive(watched, reader.add(event));
      }
      monitor.answersWhole = reader.isWhole;
      outcome = reader.outcome();
    } catch (error) {
      outcome = reader.outcome(error instanceof ProviderError ? error.fault : undefined);
      if (!(error instanceof ProviderError)) throw error;
    } finally {
      const tokens = outcome && tokensUsed(outcome, call.inputTokens);
      if (tokens) meter.charge(attempt.request.step, tokens, 1);
      monitor.end(watched, outcome?.fault);
    }
    const { neverAnswered } = monitor;
    if (neverAnswered) breaker.open(neverAnswered);
    return { outcome, isStreamed: watched.isStreamed };
  }

  private release(health: Health, notes: string[], slowDowns: number): void {
    const { breaker, profile } = this.context;
    if (health === 'success') {
      breaker.recordSuccess();
      this.rateLimitsInRow = 0;
      const grown = this.concurrency + 1 / this.concurrency;
      this.concurrency = Math.min(grown, profile.settings.concurrency);
    } else if (health !== 'neutral') {
      // Calls that were under way together meet the same limit, which counts once.
      const limited = health.kind === 'rate-limit';
      const isNew = slowDowns === this.slowDowns;
      if (!limited || isNew) breaker.recordFailure(health, notes);
      if (limited && isNew) this.slowDown();
      if (limited || health.retryAfter !== undefined) this.backOff(health);
    }
    if (--this.running === 0) breaker.openIfAtLimit();
    this.rejectIfStopped();
    this.schedule(0);
  }

  private slowDown(): void {
    this.slowDowns++;
    this.rateLimitsInRow++;
    this.concurrency = Math.max(1, Math.floor(this.concurrency / 2));
  }

  private backOff({ kind, message: cause, retryAfter }: Fault): void {
    const wait = retryAfter ?? jitter(Math.min(250 * 2 ** this.rateLimitsInRow, MAX_BACKOFF));
    if (wait <= MAX_RETRY_AFTER) return this.limiter.pauseUntil(this.context.clock.now() + wait);
    const minutes = Math.round(wait / 60_000);
    this.context.breaker.open({ kind, message: message('pause-too-long', { cause, minutes }) });
  }
}

/** Runs `work` with a signal of its own, which can be aborted through `group` meanwhile. */
async function abortable<T>(
  group: Set<AbortController>,
  work: (signal: AbortSignal) => Promise<T>,
) {
  const controller = new AbortController();
  group.add(controller);
  try {
    return await work(controller.signal);
  } finally {
    group.delete(controller);
    controller.abort(ENDED);
  }
}

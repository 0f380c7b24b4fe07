import { apiOf } from './apis';
import type { Context } from './context';
import type { Call, Exchange, Fault, Outcome, Report, Sender, Turn } from './exchange';
import { ProviderError } from './faults';
import { tokensOf } from './meter';
import { Postponed } from './model';
import { jitter, Pace } from './pace';
import { SMALLEST_WINDOW } from './profile';
import { callFor, isOversized } from './sizing';

/** Until the provider has shown that it works. With the look-up, a bad key costs 8 calls at most. */
const CAUTIOUS_CONCURRENCY = 7;
const LONGEST_PAUSE = 10 * 60_000;
const LONGEST_OWN_PAUSE = 30_000;

const OVERSIZED: Fault = {
  kind: 'overflow',
  message: "The request would not fit the model's context window.",
};

interface Waiting {
  turn: Turn;
  resolve: (exchange: Promise<Exchange>) => void;
  reject: (error: Error) => void;
}

/** Sends calls at once, through one queue for all rooms. */
export class DirectSender implements Sender {
  readonly retries: number;
  readonly rateLimits: number;
  /** Sorted so that the next call is last. */
  private waiting: Waiting[] = [];
  private running = 0;
  private holds = 0;
  /** Not a whole number: after a rate limit it grows back by fractions. */
  private concurrency: number;
  /** Rate limits with no success between them. */
  private pauses = 0;
  /** Counts the slow-downs, so that a call can tell whether one has happened since it started. */
  private wave = 0;
  private readonly pace: Pace;
  private timer: AbortController | undefined;
  private ended = false;
  private readonly sleepers = new Set<AbortController>();
  private readonly calls = new Set<AbortController>();

  constructor(
    private readonly context: Context,
    once = false,
  ) {
    this.retries = once ? 0 : 3;
    this.rateLimits = once ? 0 : 12;
    this.concurrency = context.profile.settings.concurrency;
    this.pace = new Pace(context.profile.settings);
    if (context.signal?.aborted) this.end();
    context.signal?.addEventListener('abort', this.end);
  }

  async send(turn: Turn): Promise<Exchange> {
    if (turn.backoff > 0 && !this.refusal()) {
      await stoppable(this.sleepers, (signal) => this.context.clock.sleep(turn.backoff, signal));
    }
    const refusal = this.refusal();
    if (refusal) throw refusal;
    return new Promise((resolve, reject) => {
      // Among equals, a conversation under way goes first, and new ones in order of arrival.
      const { priority } = turn.request;
      const ahead = this.waiting.findIndex(({ turn: { request } }) =>
        turn.index > 0 ? request.priority > priority : request.priority >= priority,
      );
      this.waiting.splice(ahead < 0 ? this.waiting.length : ahead, 0, { turn, resolve, reject });
      this.schedule(0);
    });
  }

  /** Starts nothing during `work`, which may lead to a more urgent request than those waiting. */
  async holding<T>(work: () => Promise<T>): Promise<T> {
    this.holds++;
    try {
      return await work();
    } finally {
      this.holds--;
      this.schedule(0);
    }
  }

  /** Cancels all that is waiting or under way. */
  readonly end = (): void => {
    this.context.signal?.removeEventListener('abort', this.end);
    this.ended = true;
    for (const call of this.calls) call.abort();
    this.flush();
  };

  private refusal(): Error | undefined {
    const { cause } = this.context.breaker;
    return this.ended ? new Postponed('cancelled') : cause && new ProviderError(cause);
  }

  private flush(): void {
    const refusal = this.refusal();
    if (!refusal) return;
    this.timer?.abort();
    for (const sleeper of this.sleepers) sleeper.abort();
    for (const { reject } of this.waiting.splice(0)) reject(refusal);
  }

  /** Even no delay lets the requests of this tick arrive, so that the most urgent goes first. */
  private schedule(delay: number): void {
    if (this.waiting.length === 0 || this.holds > 0) return;
    this.timer?.abort();
    const timer = (this.timer = new AbortController());
    void this.context.clock.sleep(delay, timer.signal).then(() => {
      if (!timer.signal.aborted && this.holds === 0) this.pump();
    });
  }

  private pump(): void {
    const { clock, profile, meter, breaker } = this.context;
    const limit = Math.min(this.concurrency, breaker.healthy ? Infinity : CAUTIOUS_CONCURRENCY);
    this.flush();
    for (let next; (next = this.waiting.at(-1)); this.waiting.pop()) {
      if (this.running + 1 > limit || breaker.doubtful) return;
      const { request } = next.turn;
      if (isOversized(next.turn, profile)) {
        next.reject(new ProviderError(OVERSIZED));
        continue;
      }
      const call = callFor(next.turn, profile);
      const tokens = call.inputTokens + request.expectedTokens;
      const wait = this.pace.earliest(tokens) - clock.now();
      if (wait > 0) return this.schedule(wait);
      const reserved = meter.admit(call, request.expectedTokens, 1, this.running === 0);
      if (reserved === undefined) {
        // A call under way will most likely cost less than was set aside for it.
        if (this.running > 0) return;
        next.reject(new Postponed('cap'));
        continue;
      }
      this.pace.start(clock.now(), tokens);
      next.resolve(this.call(next.turn, call, reserved));
    }
  }

  private async call(turn: Turn, call: Call, reserved: number): Promise<Exchange> {
    const { clock, meter, profile } = this.context;
    const { step, notes } = turn.request;
    const { wave } = this;
    const api = apiOf(profile.settings);
    const started = clock.now();
    const settle = (report: Report) => {
      // Too large a request is no fault of the provider's. Finding even a small one too large is.
      const tooLarge =
        typeof report === 'object' &&
        report.kind === 'overflow' &&
        call.inputTokens > SMALLEST_WINDOW;
      this.settle(tooLarge ? 'neutral' : report, notes, wave);
    };
    this.running++;
    meter.countCall(step, turn.purpose);
    let outcome: Outcome;
    try {
      outcome = await stoppable(this.calls, async (signal) => {
        const wire = this.context.wire(turn.timeout, signal);
        return api.read(await api.chat(wire, api.body(call)), wire);
      });
    } catch (error) {
      if (!(error instanceof ProviderError)) {
        settle('neutral');
        throw error;
      }
      outcome = { text: '', fault: error.fault };
    } finally {
      meter.reserve(-reserved);
      meter.add(step, { seconds: (clock.now() - started) / 1000 });
    }
    outcome.tokens = tokensOf(outcome, call.inputTokens);
    if (outcome.tokens) meter.charge(step, outcome.tokens, 1);
    return { sent: call, outcome, milliseconds: clock.now() - started, settle };
  }

  private settle(report: Report, notes: string[], wave: number): void {
    const { breaker, profile } = this.context;
    if (report === 'success') {
      breaker.succeed();
      this.pauses = 0;
      const grown = this.concurrency + 1 / this.concurrency;
      this.concurrency = Math.min(grown, profile.settings.concurrency);
    } else if (report !== 'neutral') {
      // Calls that were under way together meet the same limit, which counts once.
      const limited = report.kind === 'rate-limit';
      const isNew = wave === this.wave;
      if (!limited || isNew) breaker.strike(report, notes);
      if (limited && isNew) this.slowDown();
      if (limited || report.retryAfter !== undefined) this.pause(report);
    }
    if (--this.running === 0) breaker.decide();
    this.flush();
    this.schedule(0);
  }

  private slowDown(): void {
    this.wave++;
    this.pauses++;
    this.concurrency = Math.max(1, Math.floor(this.concurrency / 2));
  }

  private pause({ kind, message, retryAfter }: Fault): void {
    const wait = retryAfter ?? jitter(Math.min(250 * 2 ** this.pauses, LONGEST_OWN_PAUSE));
    if (wait <= LONGEST_PAUSE) return this.pace.pauseUntil(this.context.clock.now() + wait);
    const advice = `It asks for a pause of ${Math.round(wait / 60_000)} minutes, so build again later.`;
    this.context.breaker.open({ kind, message: `${message} ${advice}` });
  }
}

/** Runs `work` with a signal of its own, which can be aborted through `group` meanwhile. */
async function stoppable<T>(
  group: Set<AbortController>,
  work: (signal: AbortSignal) => Promise<T>,
) {
  const controller = new AbortController();
  group.add(controller);
  try {
    return await work(controller.signal);
  } finally {
    group.delete(controller);
  }
}

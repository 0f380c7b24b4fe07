import type { Clock } from '../host';
import { message } from '../messages/message';
import type { Attempt, Fault } from './call';
import type { Activity } from './model';
import { estimateTokens } from './tokens';

/** Arriving text is reported at most this often, in milliseconds. */
const REPORT_INTERVAL = 250;

/** One call under way. */
export interface WatchedCall {
  attempt: Attempt;
  started: number;
  /** Its reply is handed over as it arrives, so that silence means something. */
  isStreamed: boolean;
  lastText?: number;
  tokens: number;
}

/** Watches a session's calls for signs of life, to show them and to end calls that give none. */
export class CallMonitor {
  onChange: (() => void) | undefined;
  /** The server ignores the wish for a stream. */
  answersWhole = false;
  private readonly calls = new Set<WatchedCall>();
  private waitingSince: number | undefined;
  private hasAnswered = false;
  private lastText = -Infinity;
  private lastReport = -Infinity;
  private pause: Activity | undefined;

  constructor(
    private readonly clock: Clock,
    private readonly host: string,
    /** Milliseconds after which a provider that has never answered is given up on. */
    private readonly patience: number,
  ) {}

  /** Of the replies that are still arriving, by our estimate. */
  get tokensUnderWay(): number {
    return [...this.calls].reduce((sum, call) => sum + call.tokens, 0);
  }

  get activity(): Activity | undefined {
    const calls = [...this.calls];
    if (calls.some((call) => call.lastText !== undefined)) {
      return { state: 'receiving', time: this.lastText };
    }
    if (this.pause && this.pause.time > this.clock.now()) return this.pause;
    if (calls.length === 0) return undefined;
    const isRetry = calls.some(({ attempt }) => attempt.purpose === 'retry');
    const time = Math.max(this.lastText, Math.min(...calls.map((call) => call.started)));
    return { state: isRetry ? 'retrying' : 'waiting', time };
  }

  /** Why to give up on the provider, once it has said nothing for too long. */
  get neverAnswered(): Fault | undefined {
    if (this.clock.now() < this.giveUpTime) return undefined;
    const params = { host: this.host, seconds: this.patience / 1000 };
    return { kind: 'timeout', message: message('never-answered', params) };
  }

  begin(attempt: Attempt): WatchedCall {
    const call = { attempt, started: this.clock.now(), isStreamed: false, tokens: 0 };
    this.waitingSince ??= call.started;
    this.calls.add(call);
    this.onChange?.();
    return call;
  }

  receive(call: WatchedCall, text: string): void {
    if (text === '') return;
    const now = this.clock.now();
    this.hasAnswered = true;
    this.lastText = call.lastText = now;
    call.tokens += estimateTokens(text);
    if (now < this.lastReport + REPORT_INTERVAL) return;
    this.lastReport = now;
    this.onChange?.();
  }

  /** An error shows that something is there, so the wait for a first answer begins anew. */
  end(call: WatchedCall, fault?: Fault): void {
    this.calls.delete(call);
    if (!fault) this.hasAnswered = true;
    else if (fault.kind !== 'timeout') {
      this.waitingSince = this.calls.size > 0 ? this.clock.now() : undefined;
    }
    this.onChange?.();
  }

  /** Nothing is sent until `time`. */
  pauseUntil(state: 'retrying' | 'rate-limited', time: number): void {
    if (this.pause && this.pause.time >= time) return;
    this.pause = { state, time };
    this.onChange?.();
  }

  /** The `TimeLimit` of a call. Text moves its deadline, so each wake-up looks again. */
  async expire(call: WatchedCall, signal: AbortSignal): Promise<Fault> {
    const { timeout, idleTimeout } = call.attempt;
    for (let now = call.started; ;) {
      const [overall, idle] = [call.started + timeout, this.quietSince(call) + idleTimeout];
      const deadline = Math.min(overall, idle, this.giveUpTime);
      if (deadline <= now || signal.aborted) {
        const [code, limit] =
          idle < overall
            ? (['fell-silent', idleTimeout] as const)
            : (['timed-out', timeout] as const);
        const params = { host: this.host, seconds: limit / 1000 };
        return this.neverAnswered ?? { kind: 'timeout', message: message(code, params) };
      }
      // The idle timeout may come into force meanwhile, once the host says that it streams.
      const wait = Math.min(deadline - now, idleTimeout);
      await this.clock.sleep(wait, signal);
      now = Math.max(now + wait, this.clock.now());
    }
  }

  private get giveUpTime(): number {
    return this.hasAnswered ? Infinity : (this.waitingSince ?? Infinity) + this.patience;
  }

  /** A server with one slot keeps a call waiting while it answers others, which is no fault. */
  private quietSince({ isStreamed, started, lastText }: WatchedCall): number {
    if (!isStreamed || this.answersWhole) return Infinity;
    return lastText ?? Math.max(started, this.lastText);
  }
}

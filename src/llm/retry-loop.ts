import { message, type Message } from '../messages/message';
import { learnFromError, probesFor } from './adapt';
import type { Dialect, Fault, Outcome, SentParams, Attempt } from './call';
import { REFUSAL } from './faults';
import type { Request } from './model';
import type { ModelProfile } from './profile';
import { jitter } from './rate-limiter';
import { joinContinuation, jsonIn, isRefusal, textToContinue, withoutThinking } from './reply-text';
import type { CallResult, Health, Sender } from './sender';
import { timeoutFor } from './sizing';
import { estimateTokens } from './tokens';

const MAX_CONTINUATIONS = 8;
const MAX_ADAPTATIONS = 8;
/** The deadline over all attempts at one reply, in timeouts. */
const DEADLINE = 2.5;
/** The most milliseconds before the first retry. It doubles with each further one. */
const BACKOFF = 500;
/** A reply this many times its expected length is stuck in a loop. */
const MAX_OVERRUN = 3;

export type RequestResult = { text: string } | { fault: Fault };

/** The reasons for another call, each with a bound of its own. */
type RetryReason = 'continue' | 'adapt' | 'wait' | 'timeout' | 'raise-cap' | 'empty' | 'retry';

/** All the calls that one request takes: retries, adapted parameters and continuations. */
export class RetryLoop {
  private attempt: Attempt;
  private timeLeft: number;
  private probes: Partial<Dialect>[] | undefined;
  private readonly counts: Partial<Record<RetryReason, number>> = {};
  /** Output tokens that went into the reply so far. */
  private replyTokens = 0;

  constructor(
    private readonly request: Request,
    private readonly sender: Sender,
    private readonly profile: ModelProfile,
    private readonly onDiscard: (tokens: number) => void,
  ) {
    const timeout = timeoutFor(request, profile);
    this.timeLeft = timeout * DEADLINE;
    this.attempt = {
      request,
      timeout,
      index: 0,
      partial: '',
      purpose: 'first',
      capFactor: 1,
      backoff: 0,
    };
  }

  async run(): Promise<RequestResult> {
    for (;;) {
      const call = await this.sender.send(this.attempt);
      this.timeLeft -= call.milliseconds;
      let health: Health = 'neutral';
      let next: RequestResult | Partial<Attempt>;
      try {
        const result = call.outcome.fault ? { fault: call.outcome.fault } : await this.read(call);
        const fault = 'fault' in result ? result.fault : undefined;
        next = fault ? (this.nextAttempt(fault, call) ?? (await this.giveUp(fault))) : result;
        this.countTokens(call, fault !== undefined, 'fault' in next);
        // A rejection that other parameters may cure says nothing about the provider's health.
        const adaptable = fault?.kind === 'rejected' || fault?.kind === 'overflow';
        // Nor does bad JSON: a model that cannot plan may still write.
        const badJson = fault?.kind === 'unusable' && this.request.schema !== undefined;
        if ((!adaptable || 'fault' in next) && !badJson) health = fault ?? 'success';
      } finally {
        call.release(health);
      }
      if ('text' in next || 'fault' in next) return next;
      const timeout = Math.min(timeoutFor(this.request, this.profile), this.timeLeft);
      const index = this.attempt.index + 1;
      this.attempt = { ...this.attempt, index, timeout, purpose: 'retry', backoff: 0, ...next };
    }
  }

  /** Judges a reply that the provider considers a success. */
  private async read({ outcome }: CallResult): Promise<RequestResult | Partial<Attempt>> {
    const { request, profile, attempt } = this;
    if (attempt.probe) profile.changeDialect(attempt.probe);
    profile.acceptedKinds.add(request.schema ? 'json' : 'text');
    const piece = withoutThinking(outcome.text);
    if (piece !== outcome.text || outcome.tokens?.reasoningTokens) profile.sawReasoning();

    if (piece.trim() === '' && (outcome.cut || !attempt.partial)) {
      return failed('empty', message('reply-empty'));
    }
    if (request.schema) return this.readJson(piece, outcome);
    const text = attempt.partial ? joinContinuation(attempt.partial, piece) : piece;
    if (!outcome.cut) return this.accept([text.trim()], text);
    // A small model may write at length in the wrong form, which is not worth continuing.
    const overlong = estimateTokens(text) > request.expectedTokens;
    if (overlong && !(await request.usable(text))) return this.accept([], text);
    const advancing = text.length > attempt.partial.length;
    const looping = estimateTokens(text) > request.expectedTokens * MAX_OVERRUN + 500;
    if (advancing && !looping && this.mayRetry('continue', MAX_CONTINUATIONS)) {
      this.timeLeft = timeoutFor(request, profile) * DEADLINE;
      const partial = textToContinue(text, attempt.partial);
      return { purpose: 'continuation', partial, probe: undefined };
    }
    return (await this.salvage(text)) ?? failed('cut', message('reply-unfinished'));
  }

  /** Cut JSON is asked for again: two joined parts could be valid JSON, and wrong. */
  private async readJson(text: string, { cut }: Outcome): Promise<RequestResult> {
    const result = await this.accept(jsonIn(text).reverse(), text);
    return 'fault' in result && cut ? failed('cut', message('reply-cut')) : result;
  }

  private async accept(candidates: string[], whole: string): Promise<RequestResult> {
    for (const text of candidates) if (await this.request.usable(text)) return { text };
    return isRefusal(whole) ? { fault: REFUSAL } : failed('unusable', message('reply-malformed'));
  }

  /** The whole lines of an unfinished reply, unless smaller requests are likely to do better. */
  private async salvage(text: string): Promise<RequestResult | undefined> {
    const { notes, expectedTokens } = this.request;
    const lines = text.slice(0, text.lastIndexOf('\n') + 1).trim();
    const enough = notes.length <= 1 || estimateTokens(lines) >= expectedTokens;
    return lines && enough && (await this.request.usable(lines)) ? { text: lines } : undefined;
  }

  /** The next attempt, if another call could do better. */
  private nextAttempt(fault: Fault, { sent, outcome }: CallResult): Partial<Attempt> | undefined {
    const { request, sender, attempt } = this;
    if (this.timeLeft <= 0) return undefined;
    const largerCap = { capFactor: attempt.capFactor * 2 };
    switch (fault.kind) {
      case 'overflow':
      case 'rejected':
        return this.withOtherParameters(fault, sent);
      case 'rate-limit':
        return this.mayRetry('wait', sender.maxRateLimitRetries) ? {} : undefined;
      case 'timeout':
        return this.mayRetry('timeout', Math.min(1, sender.maxRetries)) ? {} : undefined;
      case 'cut':
        return request.schema && this.mayRetry('raise-cap', 1) ? largerCap : undefined;
      case 'empty':
        if (!this.mayRetry('empty', 2)) return undefined;
        return outcome.cut ? largerCap : {};
      case 'server':
      case 'unreachable': {
        const backoff = jitter(BACKOFF * 2 ** (this.counts.retry ?? 0));
        return this.mayRetry('retry', sender.maxRetries) ? { backoff } : undefined;
      }
      default:
        return undefined;
    }
  }

  /** The next attempt with other parameters: those that the error points to, or else a guess. */
  private withOtherParameters(fault: Fault, sent: SentParams): Partial<Attempt> | undefined {
    const { request, profile, attempt } = this;
    const again = () =>
      this.mayRetry('adapt', MAX_ADAPTATIONS) ? { probe: undefined } : undefined;
    // A continuation is longer than any request, so it says little about the window.
    if (fault.kind === 'overflow' && attempt.partial && !fault.limit?.size) return undefined;
    if (learnFromError(fault, sent, attempt, profile)) return again();
    if (fault.kind === 'overflow') return undefined;
    if (profile.acceptedKinds.has(request.schema ? 'json' : 'text')) {
      const outdated = JSON.stringify(sent.dialect) !== JSON.stringify(profile.dialect);
      return outdated ? again() : undefined;
    }
    const probe = (this.probes ??= probesFor(sent, request, profile)).shift();
    return probe && { probe };
  }

  private async giveUp(fault: Fault): Promise<RequestResult> {
    return (fault.kind === 'overflow' && (await this.salvage(this.attempt.partial))) || { fault };
  }

  private countTokens(call: CallResult, wasted: boolean, abandoned: boolean): void {
    const tokens = call.outcome.tokens?.outputTokens ?? 0;
    if (!wasted) this.replyTokens += tokens;
    else if (!call.alreadyCounted) this.onDiscard(tokens + (abandoned ? this.replyTokens : 0));
  }

  /** Counts one more attempt, and returns whether that is within its bound. */
  private mayRetry(reason: RetryReason, max: number): boolean {
    const count = (this.counts[reason] ?? 0) + 1;
    this.counts[reason] = count;
    return count <= max;
  }
}

function failed(kind: Fault['kind'], message: Message): RequestResult {
  return { fault: { kind, message } };
}

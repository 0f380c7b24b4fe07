import { message, type Message } from '../messages/message';
import { learnFromError, probesFor } from './adapt';
import type { Dialect, Fault, Outcome, SentParams, Attempt } from './call';
import { isAboutPicture, REFUSAL } from './faults';
import type { Request } from './model';
import type { ModelProfile } from './profile';
import { jitter } from './rate-limiter';
import { isRefusal, joinContinuation, jsonIn, textToContinue, withoutThinking } from './reply-text';
import type { CallResult, Health, Sender } from './sender';
import { idleTimeoutFor, inputTokensOf, timeoutFor } from './sizing';
import { estimateTokens } from './tokens';

const MAX_CONTINUATIONS = 8;
/** How often a stream that broke is continued. */
const MAX_RESUMPTIONS = 2;
/** Less of a broken stream than this many characters is not worth continuing. */
const MIN_KEPT = 20;
/** A request with fewer tokens of notes is not what made a gateway wait too long. */
const SMALL_REQUEST = 400;
const MAX_ADAPTATIONS = 8;
/** The deadline over all attempts at one reply, in timeouts. */
const DEADLINE = 2.5;
/** The most milliseconds before the first retry. It doubles with each further one. */
const BACKOFF = 500;
/** A reply this many times its expected length is stuck in a loop. */
const MAX_OVERRUN = 3;

const ADAPTABLE: Fault['kind'][] = ['rejected', 'overflow', 'credit'];

export type RequestResult = { text: string } | { fault: Fault };

/** The result, or what changes for another attempt. */
type Next = RequestResult | Partial<Attempt>;

/** The reasons for another call, each with a bound of its own. */
type RetryReason =
  | 'continue'
  | 'resume'
  | 'gateway'
  | 'adapt'
  | 'wait'
  | 'timeout'
  | 'raise-cap'
  | 'empty'
  | 'retry';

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
      idleTimeout: idleTimeoutFor(profile),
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
      let next: Next;
      try {
        ({ next, health } = await this.judge(call));
      } finally {
        call.release(health);
      }
      if ('text' in next || 'fault' in next) return next;
      const timeout = Math.min(timeoutFor(this.request, this.profile), this.timeLeft);
      const index = this.attempt.index + 1;
      this.attempt = { ...this.attempt, index, timeout, purpose: 'retry', backoff: 0, ...next };
    }
  }

  /** What to do after a call, and what it says about the provider. */
  private async judge(call: CallResult): Promise<{ next: Next; health: Health }> {
    const { fault: callFault } = call.outcome;
    const resumed = callFault && (await this.resume(callFault, call));
    if (resumed) return resumed;
    const result = callFault ? { fault: callFault } : await this.read(call);
    if (!('fault' in result)) {
      this.countTokens(call, false, false);
      return { next: result, health: 'success' };
    }
    const { fault } = result;
    // It says nothing of how the provider takes text, so nothing is learned or held against it.
    if (this.request.picture && isAboutPicture(fault, this.profile.settings.model)) {
      this.countTokens(call, true, true);
      return { next: { fault: { ...fault, kind: 'rejected' } }, health: 'neutral' };
    }
    const afterGateway = this.afterGatewayTimeout(fault, call);
    if (afterGateway) return { next: afterGateway, health: 'neutral' };
    const next = this.nextAttempt(fault, call) ?? (await this.giveUp(fault));
    this.countTokens(call, true, 'fault' in next);
    // A rejection that other parameters may cure says nothing about the provider's health.
    const adapted = ADAPTABLE.includes(fault.kind) && !('fault' in next);
    // Nor does bad JSON: a model that cannot plan may still write.
    const badJson = fault.kind === 'unusable' && this.request.schema !== undefined;
    return { next, health: adapted || badJson ? 'neutral' : fault };
  }

  /** Goes on from the text of a stream that broke. Undefined if there is none worth keeping. */
  private async resume(fault: Fault, call: CallResult) {
    const { request, attempt } = this;
    const piece = withoutThinking(call.outcome.text);
    const broke = (fault.kind === 'server' || fault.kind === 'timeout') && piece.length >= MIN_KEPT;
    if (!broke) return undefined;
    // A model that was still writing is slow, not dead, and fewer notes will take it less long.
    const isSlow = fault.kind === 'timeout' && request.notes.length > 1;
    let next: Next = { fault };
    if (request.schema) {
      if (!isSlow) return undefined;
    } else {
      const text = attempt.partial ? joinContinuation(attempt.partial, piece) : piece;
      const partial = textToContinue(text, attempt.partial);
      next =
        this.timeLeft > 0 && this.mayRetry('resume', MAX_RESUMPTIONS)
          ? { purpose: 'continuation', partial }
          : ((await this.salvage(text)) ?? next);
    }
    const failed = 'fault' in next;
    this.countTokens(call, failed, failed);
    const health: Health = failed && !isSlow ? fault : 'text' in next ? 'success' : 'neutral';
    return { next, health };
  }

  /** Undefined unless a gateway stopped waiting for a request that could be smaller. */
  private afterGatewayTimeout(fault: Fault, { isStreamed }: CallResult): Next | undefined {
    const { request, profile } = this;
    if (fault.limit?.of !== 'request' || isStreamed === undefined) return undefined;
    const noteTokens = estimateTokens(request.user);
    if (noteTokens <= SMALL_REQUEST) return undefined;
    // A stream keeps a gateway waiting, so there one time-out may be chance.
    if (isStreamed && this.timeLeft > 0 && this.mayRetry('gateway', 1)) return {};
    profile.lowerLimit('request', inputTokensOf(request) - noteTokens / 2);
    return { fault: { ...fault, kind: 'overflow' } };
  }

  /** Judges a reply that the provider considers a success. */
  private async read({ outcome }: CallResult): Promise<Next> {
    const { request, profile, attempt } = this;
    if (attempt.probe) profile.changeDialect(attempt.probe);
    profile.acceptedKinds.add(request.schema ? 'json' : 'text');
    const piece = withoutThinking(outcome.text);
    const thought =
      piece === outcome.text ? 0 : estimateTokens(outcome.text) - estimateTokens(piece);
    profile.countThoughts(outcome.tokens ?? {}, thought);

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
    return isRefusal(whole)
      ? { fault: REFUSAL }
      : failed('unusable', this.request.whyUnusable?.() ?? message('reply-malformed'));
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
      case 'credit':
      case 'overflow':
      case 'rejected':
        return this.withOtherParameters(fault, sent);
      case 'rate-limit':
        return this.mayRetry('wait', sender.maxRateLimitRetries) ? {} : undefined;
      case 'timeout':
        if (!this.mayRetry('timeout', Math.min(1, sender.maxRetries))) return undefined;
        // A model that thinks unseen may need longer than we thought.
        return { idleTimeout: attempt.idleTimeout * 2 };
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
    if (fault.kind !== 'rejected') return undefined;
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

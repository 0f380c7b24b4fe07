import { adapt, probesFor } from './adapt';
import type { Dialect, Exchange, Fault, Outcome, Report, Sender, Sent, Turn } from './exchange';
import { REFUSAL } from './faults';
import { jsonIn } from './json';
import type { Request } from './model';
import { jitter } from './pace';
import type { Profile } from './profile';
import { joinAtSeam, readsLikeRefusal, resumable, withoutThinking } from './reply-text';
import { timeoutFor } from './sizing';
import { estimateTokens } from './tokens';

const MOST_CONTINUATIONS = 8;
const MOST_ADAPTATIONS = 8;
/** The deadline over all attempts at one reply, in timeouts. */
const DEADLINE = 2.5;
/** The most milliseconds before the first retry. It doubles with each further one. */
const BACKOFF = 500;
/** A reply this many times its expected length is going round in circles. */
const RAMBLING = 3;

export type Conclusion = { text: string } | { fault: Fault };

/** The reasons for another call, each with a bound of its own. */
type Attempt = 'continue' | 'adapt' | 'wait' | 'timeout' | 'stretch' | 'empty' | 'retry';

/** All the calls that one request takes: retries, adapted parameters and continuations. */
export class Conversation {
  private turn: Turn;
  private timeLeft: number;
  private probes: Partial<Dialect>[] | undefined;
  private readonly counts: Partial<Record<Attempt, number>> = {};
  /** Output tokens that went into the reply so far. */
  private invested = 0;

  constructor(
    private readonly request: Request,
    private readonly sender: Sender,
    private readonly profile: Profile,
    private readonly discard: (tokens: number) => void,
  ) {
    const timeout = timeoutFor(request, profile);
    this.timeLeft = timeout * DEADLINE;
    this.turn = { request, index: 0, soFar: '', purpose: 'first', stretch: 1, backoff: 0, timeout };
  }

  async run(): Promise<Conclusion> {
    for (;;) {
      const exchange = await this.sender.send(this.turn);
      this.timeLeft -= exchange.milliseconds;
      let report: Report = 'neutral';
      let next: Conclusion | Partial<Turn>;
      try {
        const verdict = exchange.outcome.fault
          ? { fault: exchange.outcome.fault }
          : await this.read(exchange);
        const fault = 'fault' in verdict ? verdict.fault : undefined;
        next = fault ? (this.recover(fault, exchange) ?? (await this.conclude(fault))) : verdict;
        this.account(exchange, fault !== undefined, 'fault' in next);
        // A rejection that we have an answer to says nothing about the provider's health.
        const adaptable = fault?.kind === 'rejected' || fault?.kind === 'overflow';
        // Nor does bad JSON: a model that cannot plan may still write.
        const badJson = fault?.kind === 'unusable' && this.request.schema !== undefined;
        if ((!adaptable || 'fault' in next) && !badJson) report = fault ?? 'success';
      } finally {
        exchange.settle(report);
      }
      if ('text' in next || 'fault' in next) return next;
      const timeout = Math.min(timeoutFor(this.request, this.profile), this.timeLeft);
      const index = this.turn.index + 1;
      this.turn = { ...this.turn, index, timeout, purpose: 'retry', backoff: 0, ...next };
    }
  }

  /** Judges a reply that the provider considers a success. */
  private async read({ outcome }: Exchange): Promise<Conclusion | Partial<Turn>> {
    const { request, profile, turn } = this;
    if (turn.probe) profile.adopt(turn.probe);
    profile.proven.add(request.schema ? 'json' : 'text');
    const piece = withoutThinking(outcome.text);
    if (piece !== outcome.text || outcome.tokens?.reasoningTokens) profile.sawReasoning();

    if (piece.trim() === '' && (outcome.cut || !turn.soFar)) {
      return failed('empty', 'The model answered with nothing, or with reasoning only.');
    }
    if (request.schema) return this.readJson(piece, outcome);
    const text = turn.soFar ? joinAtSeam(turn.soFar, piece) : piece;
    if (!outcome.cut) return this.accept([text.trim()], text);
    // Small models run on in the wrong form. More of that is not worth waiting for.
    const overdue = estimateTokens(text) > request.expectedTokens;
    if (overdue && !(await request.usable(text))) return this.accept([], text);
    const advancing = text.length > turn.soFar.length;
    const rambling = estimateTokens(text) > request.expectedTokens * RAMBLING + 500;
    if (advancing && !rambling && this.may('continue', MOST_CONTINUATIONS)) {
      this.timeLeft = timeoutFor(request, profile) * DEADLINE;
      return { purpose: 'continuation', soFar: resumable(text, turn.soFar), probe: undefined };
    }
    return (
      (await this.salvage(text)) ??
      failed('cut', 'The reply was cut off, and could not be finished.')
    );
  }

  /** Cut JSON is asked for again: a seam inside it could join into a valid, wrong answer. */
  private async readJson(text: string, { cut }: Outcome): Promise<Conclusion> {
    const conclusion = await this.accept(jsonIn(text).reverse(), text);
    return 'fault' in conclusion && cut ? failed('cut', 'The reply was cut off.') : conclusion;
  }

  private async accept(candidates: string[], whole: string): Promise<Conclusion> {
    for (const text of candidates) if (await this.request.usable(text)) return { text };
    return readsLikeRefusal(whole)
      ? { fault: REFUSAL }
      : failed('unusable', 'The model did not answer in the form that was asked for.');
  }

  /** The whole lines of an unfinished reply, unless smaller requests promise more. */
  private async salvage(text: string): Promise<Conclusion | undefined> {
    const { notes, expectedTokens } = this.request;
    const lines = text.slice(0, text.lastIndexOf('\n') + 1).trim();
    const enough = notes.length <= 1 || estimateTokens(lines) >= expectedTokens;
    return lines && enough && (await this.request.usable(lines)) ? { text: lines } : undefined;
  }

  /** The next turn, if another call could do better. */
  private recover(fault: Fault, { sent, outcome }: Exchange): Partial<Turn> | undefined {
    const { request, sender, turn } = this;
    if (this.timeLeft <= 0) return undefined;
    switch (fault.kind) {
      case 'overflow':
      case 'rejected':
        return this.adapted(fault, sent);
      case 'rate-limit':
        return this.may('wait', sender.rateLimits) ? {} : undefined;
      case 'timeout':
        return this.may('timeout', Math.min(1, sender.retries)) ? {} : undefined;
      case 'cut':
        return request.schema && this.may('stretch', 1) ? { stretch: turn.stretch * 2 } : undefined;
      case 'empty':
        if (!this.may('empty', 2)) return undefined;
        return outcome.cut ? { stretch: turn.stretch * 2 } : {};
      case 'server':
      case 'unreachable': {
        const backoff = jitter(BACKOFF * 2 ** (this.counts.retry ?? 0));
        return this.may('retry', sender.retries) ? { backoff } : undefined;
      }
      default:
        return undefined;
    }
  }

  /** The next turn with other parameters: those that the error points to, or else a guess. */
  private adapted(fault: Fault, sent: Sent): Partial<Turn> | undefined {
    const { request, profile, turn } = this;
    const again = () => (this.may('adapt', MOST_ADAPTATIONS) ? { probe: undefined } : undefined);
    // A continuation is longer than any request, so it says little about the window.
    if (fault.kind === 'overflow' && turn.soFar && !fault.limit?.size) return undefined;
    if (adapt(fault, sent, turn, profile)) return again();
    if (fault.kind === 'overflow') return undefined;
    if (profile.proven.has(request.schema ? 'json' : 'text')) {
      const outdated = JSON.stringify(sent.dialect) !== JSON.stringify(profile.dialect);
      return outdated ? again() : undefined;
    }
    const probe = (this.probes ??= probesFor(sent, request, profile)).shift();
    return probe && { probe };
  }

  private async conclude(fault: Fault): Promise<Conclusion> {
    return (fault.kind === 'overflow' && (await this.salvage(this.turn.soFar))) || { fault };
  }

  private account({ outcome, repeated }: Exchange, wasted: boolean, abandoned: boolean): void {
    const tokens = outcome.tokens?.outputTokens ?? 0;
    if (!wasted) this.invested += tokens;
    else if (!repeated) this.discard(tokens + (abandoned ? this.invested : 0));
  }

  /** Counts one more attempt, and answers whether that is within its bound. */
  private may(attempt: Attempt, most: number): boolean {
    const count = (this.counts[attempt] ?? 0) + 1;
    this.counts[attempt] = count;
    return count <= most;
  }
}

function failed(kind: Fault['kind'], message: string): Conclusion {
  return { fault: { kind, message } };
}

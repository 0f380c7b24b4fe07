import type { Attempt, Call, Outcome, Tokens } from './call';
import { type Step, STEPS, type Usage, ZERO_USAGE } from './model';
import { costOf } from './prices';
import type { ModelProfile } from './profile';

export type UsageByStep = Record<Step | 'total', Usage>;

export function noUsage(): UsageByStep {
  const entries = [...STEPS, 'total'].map((step) => [step, { ...ZERO_USAGE }]);
  return Object.fromEntries(entries) as UsageByStep;
}

/** What a build has used, with all its models. */
export class Totals {
  /** Replaced on every change, so a value that was read stays as it is. */
  usage = noUsage();
  /** US dollars: in this run, and in earlier runs of the same build. */
  spent = 0;
  spentEarlier: number | undefined;
  /** The most that the calls under way can cost. */
  reserved = 0;
  admitted = 0;
}

/** Counts what a session uses, and keeps it within its caps. */
export class UsageMeter {
  constructor(
    private readonly profile: ModelProfile,
    private readonly maxRequests = Infinity,
    readonly totals = new Totals(),
  ) {}

  /**
   * Sets aside the most that a call can cost, and returns that amount, or undefined if it does
   * not fit the caps. With `mayLowerCap`, the output cap shrinks to what the money left buys.
   */
  admit(
    call: Call,
    expectedTokens: number,
    priceFactor: number,
    mayLowerCap: boolean,
  ): number | undefined {
    if (this.totals.admitted >= this.maxRequests) return undefined;
    const { price, settings } = this.profile;
    const left =
      (settings.spendingCap || Infinity) -
      (this.totals.spentEarlier ?? 0) -
      this.totals.spent -
      this.totals.reserved;
    // Without a price, the cap still holds against what the server says that replies have cost.
    if (!price && left <= 0) return undefined;
    let worst = 0;
    if (price && settings.spendingCap > 0) {
      const cost = (outputTokens: number) =>
        costOf(price, { inputTokens: call.inputTokens, outputTokens }) * priceFactor;
      if (cost(call.cap) > left) {
        if (!mayLowerCap || cost(Math.min(expectedTokens, call.cap)) > left) return undefined;
        call.cap = Math.max(1, Math.floor((left - cost(0)) / (cost(1) - cost(0))));
      }
      worst = cost(call.cap);
    }
    this.totals.admitted++;
    this.reserve(worst);
    return worst;
  }

  /** A negative amount gives a reservation back. */
  reserve(dollars: number): void {
    this.totals.reserved += dollars;
  }

  countCall(step: Step, purpose: Attempt['purpose']): void {
    const retries = Number(purpose === 'retry');
    this.add(step, { requests: 1, retries, continuations: Number(purpose === 'continuation') });
  }

  /** Returns what the tokens cost. */
  charge(step: Step, tokens: Tokens, priceFactor: number): number {
    const { price } = this.profile;
    const cost = tokens.cost ?? (price ? costOf(price, tokens) * priceFactor : 0);
    const { inputTokens, cachedTokens, outputTokens, reasoningTokens } = tokens;
    this.add(step, { inputTokens, cachedTokens, outputTokens, reasoningTokens });
    this.totals.spent += cost;
    return cost;
  }

  add(step: Step, more: Partial<Usage>): void {
    const plus = (usage: Usage) => {
      const sums = { ...usage };
      for (const name of Object.keys(more) as (keyof Usage)[]) sums[name] += more[name] ?? 0;
      return sums;
    };
    this.totals.usage = {
      ...this.totals.usage,
      [step]: plus(this.totals.usage[step]),
      total: plus(this.totals.usage.total),
    };
  }
}

/** The provider's own count, or our estimate where a server reports none. */
export function tokensUsed({ tokens }: Outcome, inputTokens: number): Tokens | undefined {
  return tokens && { ...tokens, inputTokens: tokens.inputTokens || inputTokens };
}

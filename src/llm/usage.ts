import type { Call, Outcome, Tokens, Attempt } from './call';
import { type Step, type Usage, ZERO_USAGE } from './model';
import { costOf, priceOf, type Price } from './prices';
import type { LlmSettings } from './providers';
import { estimateTokens } from './tokens';

export type UsageByStep = Record<Step | 'total', Usage>;

export function noUsage(): UsageByStep {
  const zero = () => ({ ...ZERO_USAGE });
  return { plan: zero(), write: zero(), ask: zero(), total: zero() };
}

/** Counts what a session uses, and keeps it within its caps. */
export class UsageMeter {
  /** Replaced on every change, so a value that was read stays as it is. */
  usage = noUsage();
  readonly price: Price | undefined;
  /** US dollars: in this session, and in earlier runs of the same build. */
  spent = 0;
  carried: number | undefined;
  /** The most that the calls under way can cost. */
  private reserved = 0;
  private admitted = 0;

  constructor(
    private readonly settings: LlmSettings,
    private readonly maxRequests = Infinity,
  ) {
    this.price = priceOf(settings);
  }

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
    if (this.admitted >= this.maxRequests) return undefined;
    const { price } = this;
    let worst = 0;
    if (price && this.settings.spendingCap > 0) {
      const left = this.settings.spendingCap - (this.carried ?? 0) - this.spent - this.reserved;
      const cost = (outputTokens: number) =>
        costOf(price, { inputTokens: call.inputTokens, outputTokens }) * priceFactor;
      if (cost(call.cap) > left) {
        if (!mayLowerCap || cost(Math.min(expectedTokens, call.cap)) > left) return undefined;
        call.cap = Math.max(1, Math.floor((left - cost(0)) / (cost(1) - cost(0))));
      }
      worst = cost(call.cap);
    }
    this.admitted++;
    this.reserve(worst);
    return worst;
  }

  /** A negative amount gives a reservation back. */
  reserve(dollars: number): void {
    this.reserved += dollars;
  }

  countCall(step: Step, purpose: Attempt['purpose']): void {
    const retries = Number(purpose === 'retry');
    this.add(step, { requests: 1, retries, continuations: Number(purpose === 'continuation') });
  }

  /** Returns what the tokens cost. */
  charge(step: Step, tokens: Tokens, priceFactor: number): number {
    const cost = this.price ? costOf(this.price, tokens) * priceFactor : 0;
    this.add(step, tokens);
    this.spent += cost;
    return cost;
  }

  add(step: Step, more: Partial<Usage>): void {
    const plus = (usage: Usage) => {
      const sums = { ...usage };
      for (const name of Object.keys(more) as (keyof Usage)[]) sums[name] += more[name] ?? 0;
      return sums;
    };
    this.usage = { ...this.usage, [step]: plus(this.usage[step]), total: plus(this.usage.total) };
  }
}

/** The provider's own count, or our estimate where a server reports none. */
export function tokensUsed({ tokens, text }: Outcome, inputTokens: number): Tokens | undefined {
  if (text === '' || (tokens && tokens.inputTokens + tokens.outputTokens > 0)) return tokens;
  return { inputTokens, cachedTokens: 0, outputTokens: estimateTokens(text), reasoningTokens: 0 };
}

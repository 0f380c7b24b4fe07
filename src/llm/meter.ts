import type { Call, Outcome, Tokens, Turn } from './exchange';
import type { Step, Usage } from './model';
import { costOf, priceOf, type Price } from './prices';
import type { LlmSettings } from './providers';
import { estimateTokens } from './tokens';
import { addUsage, noUsage } from './usage';

/** Counts what a session uses, and keeps it within its caps. */
export class Meter {
  readonly usage = noUsage();
  readonly price: Price | undefined;
  /** US dollars: spent in this session, and spent by earlier runs of the same build. */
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
   * Sets aside the most that a call can cost, and answers that amount, or undefined if it does
   * not fit the caps. With `trim`, the call's output cap is lowered to what the money left buys.
   */
  admit(call: Call, expectedTokens: number, share: number, trim: boolean): number | undefined {
    if (this.admitted >= this.maxRequests) return undefined;
    const { price } = this;
    let worst = 0;
    if (price && this.settings.spendingCap > 0) {
      const left = this.settings.spendingCap - (this.carried ?? 0) - this.spent - this.reserved;
      const cost = (outputTokens: number) =>
        costOf(price, { inputTokens: call.inputTokens, outputTokens }) * share;
      if (cost(call.cap) > left) {
        if (!trim || cost(Math.min(expectedTokens, call.cap)) > left) return undefined;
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

  countCall(step: Step, purpose: Turn['purpose']): void {
    const retries = Number(purpose === 'retry');
    this.add(step, { requests: 1, retries, continuations: Number(purpose === 'continuation') });
  }

  /** Answers what the tokens cost. */
  charge(step: Step, tokens: Tokens, share: number): number {
    const cost = this.price ? costOf(this.price, tokens) * share : 0;
    this.add(step, tokens);
    this.spent += cost;
    return cost;
  }

  add(step: Step, more: Partial<Usage>): void {
    addUsage(this.usage, step, more);
  }
}

/** The provider's own count, or our estimate where a server reports none. */
export function tokensOf({ tokens, text }: Outcome, inputTokens: number): Tokens | undefined {
  if (text === '' || (tokens && tokens.inputTokens + tokens.outputTokens > 0)) return tokens;
  return { inputTokens, cachedTokens: 0, outputTokens: estimateTokens(text), reasoningTokens: 0 };
}

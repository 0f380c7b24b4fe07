import type { LlmSettings } from './providers';

const MINUTE = 60_000;

/** Between half of a wait and all of it, so that parallel requests do not return together. */
export function jitter(milliseconds: number): number {
  return Math.round(milliseconds * (0.5 + Math.random() / 2));
}

/** When the next call may start, by the user's limits and the provider's pauses. */
export class RateLimiter {
  private starts: { at: number; tokens: number }[] = [];
  private notBefore = -Infinity;

  constructor(
    private readonly limits: Pick<LlmSettings, 'delay' | 'requestsPerMinute' | 'tokensPerMinute'>,
  ) {}

  /** A call larger than a minute's tokens has a minute to itself. */
  nextStart(tokens: number): number {
    let requestsLeft = (this.limits.requestsPerMinute || Infinity) - 1;
    let tokensLeft = (this.limits.tokensPerMinute || Infinity) - tokens;
    const blocking = this.starts.findLast((start) => {
      tokensLeft -= start.tokens;
      return --requestsLeft < 0 || tokensLeft < 0;
    });
    return Math.max(this.notBefore, (blocking?.at ?? -Infinity) + MINUTE);
  }

  recordStart(at: number, tokens: number): void {
    const { requestsPerMinute, tokensPerMinute, delay } = this.limits;
    this.pauseUntil(at + delay);
    if (!requestsPerMinute && !tokensPerMinute) return;
    this.starts = this.starts.filter((start) => start.at > at - MINUTE);
    this.starts.push({ at, tokens });
  }

  pauseUntil(time: number): void {
    this.notBefore = Math.max(this.notBefore, time);
  }
}

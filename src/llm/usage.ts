import type { Step, Usage } from './model';

export type UsageByStep = Record<Step | 'total', Usage>;

export function noUsage(): UsageByStep {
  return { plan: nothing(), write: nothing(), ask: nothing(), total: nothing() };
}

/** Adds to a step's figures and to the total. */
export function addUsage(usage: UsageByStep, step: Step, more: Partial<Usage>): void {
  for (const [name, amount] of Object.entries(more) as [keyof Usage, number][]) {
    usage[step][name] += amount;
    usage.total[name] += amount;
  }
}

function nothing(): Usage {
  return {
    requests: 0,
    retries: 0,
    continuations: 0,
    cacheHits: 0,
    inputTokens: 0,
    cachedTokens: 0,
    outputTokens: 0,
    reasoningTokens: 0,
    discardedTokens: 0,
    seconds: 0,
  };
}

import type { Clock } from '../host';
import type { Attempt, Fault, Outcome, SentParams } from './call';
import type { CallMonitor } from './call-monitor';
import type { CircuitBreaker } from './circuit-breaker';
import type { ModelProfile } from './profile';
import type { OpenTransport } from './transport';
import type { UsageMeter } from './usage';

/** Takes calls to the provider, directly or in batch jobs. A note's text leaves in no other way. */
export interface Sender {
  /** Rejects with `Postponed`, or with a `ProviderError` once the provider is given up on. */
  send(attempt: Attempt): Promise<CallResult>;
  /** How often a request is sent again after a server's error, and after a rate limit. */
  maxRetries: number;
  maxRateLimitRetries: number;
}

/**
 * Asked right before each call leaves, with the paths of all the notes that it carries anything of.
 * Rejects with `Postponed` unless every one of them may be sent now.
 */
export type Gate = (notes: string[]) => Promise<void>;

/** What the senders of one session share. */
export interface SenderContext {
  clock: Clock;
  gate: Gate;
  openTransport: OpenTransport;
  profile: ModelProfile;
  meter: UsageMeter;
  breaker: CircuitBreaker;
  monitor: CallMonitor;
  signal?: AbortSignal;
}

export interface CallResult {
  sent: SentParams;
  outcome: Outcome;
  milliseconds: number;
  /** Whether the reply could be read as it arrived. Undefined for a line of a batch job. */
  isStreamed?: boolean;
  /** An earlier round of batch jobs has counted its tokens. */
  alreadyCounted?: boolean;
  /** Frees the call's place in the queue, and tells the circuit breaker how it went. */
  release(health: Health): void;
}

/** What a call says about the provider's health. */
export type Health = 'success' | 'neutral' | Fault;

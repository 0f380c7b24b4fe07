import * as z from 'zod';
import type { Failure, Request } from './model';

/** The optional parameters, in the form that an endpoint accepts. */
export const dialectSchema = z.object({
  format: z.enum(['json_schema', 'json_object', 'none']),
  cap: z.enum(['max_tokens', 'max_completion_tokens']),
  temperature: z.boolean(),
  effort: z.boolean(),
});
export type Dialect = z.infer<typeof dialectSchema>;

const tokensSchema = z.object({
  /** Cached tokens included. */
  inputTokens: z.number(),
  cachedTokens: z.number(),
  /** Reasoning included. */
  outputTokens: z.number(),
  reasoningTokens: z.number(),
});
export type Tokens = z.infer<typeof tokensSchema>;

const faultSchema = z.object({
  kind: z.custom<Failure['kind']>((kind) => typeof kind === 'string'),
  message: z.string(),
  /** How long the provider asked us to wait, in milliseconds. */
  retryAfter: z.number().optional(),
  /** The parameters that the error names. */
  names: z.array(dialectSchema.keyof()).optional(),
  /** The limit that the request exceeded. Its size is absent if the error does not tell. */
  limit: z.object({ of: z.enum(['window', 'output']), size: z.number().optional() }).optional(),
});
/** Why one call failed. */
export type Fault = z.infer<typeof faultSchema>;

export const outcomeSchema = z.object({
  text: z.string(),
  /** The reply reached its output cap. */
  cut: z.boolean().optional(),
  fault: faultSchema.optional(),
  tokens: tokensSchema.optional(),
});
/** What came of one call, whichever API answered it. */
export type Outcome = z.infer<typeof outcomeSchema>;

/** What a conversation wants sent next. */
export interface Turn {
  request: Request;
  /** Counts the conversation's calls from 0. */
  index: number;
  /** The cut reply to continue, if any. */
  soFar: string;
  purpose: 'first' | 'retry' | 'continuation';
  /** A change of parameters that is on trial. */
  probe?: Partial<Dialect>;
  /** Multiplies the output cap. */
  stretch: number;
  /** Milliseconds to wait first, and the most that the call may take. */
  backoff: number;
  timeout: number;
}

export const sentSchema = z.object({ dialect: dialectSchema, cap: z.number() });
/** How a call went out. Parallel calls adapt the dialect, so an error is judged against this. */
export type Sent = z.infer<typeof sentSchema>;

/** One call, before an API gives it its wire form. */
export interface Call extends Sent {
  model: string;
  system: string;
  messages: { role: 'user' | 'assistant'; content: string }[];
  schema?: Record<string, unknown>;
  effort?: string;
  temperature?: number;
  window: number;
  /** By our estimate. */
  inputTokens: number;
}

export interface Exchange {
  sent: Sent;
  outcome: Outcome;
  milliseconds: number;
  /** An earlier round has accounted for it. */
  repeated?: boolean;
  /** Reports whether the call was of use. Until then, no other call takes its place. */
  settle(report: Report): void;
}

/** What a call says about the provider's health. */
export type Report = 'success' | 'neutral' | Fault;

/** Carries calls to the provider, directly or in batch jobs. */
export interface Sender {
  /** Rejects with `Postponed`, or with a `ProviderError` once the provider is given up on. */
  send(turn: Turn): Promise<Exchange>;
  /** How often a request is sent again after a server's error, and after a rate limit. */
  retries: number;
  rateLimits: number;
}

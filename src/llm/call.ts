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
  /** Stored as its sentence, which stays readable when message codes change. */
  message: z.custom<Failure['message']>((message) => typeof message === 'string'),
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
/** The result of one call, in the same form for every API. */
export type Outcome = z.infer<typeof outcomeSchema>;

/** One try at a request, before it is fitted to the model as a `Call`. */
export interface Attempt {
  request: Request;
  /** Counts the request's attempts from 0. */
  index: number;
  /** The cut reply to continue, if any. */
  partial: string;
  purpose: 'first' | 'retry' | 'continuation';
  /** A change of parameters to try, which is kept if the call succeeds. */
  probe?: Partial<Dialect>;
  capFactor: number;
  /** Milliseconds to wait first, and the most that the call may take. */
  backoff: number;
  timeout: number;
}

export const sentSchema = z.object({ dialect: dialectSchema, cap: z.number() });
/** A call's parameters as sent. Parallel calls adapt the dialect, so an error is judged against this. */
export type SentParams = z.infer<typeof sentSchema>;

/** One call, before it is put in an API's format. */
export interface Call extends SentParams {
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

import * as z from 'zod/mini';
import { storedMessage } from '../stored';
import type { Failure, Request, RequestPicture } from './model';

/** The optional parameters, in the form that an endpoint accepts. */
export const dialectSchema = z.object({
  format: z.enum(['json_schema', 'json_object', 'none']),
  cap: z.enum(['max_tokens', 'max_completion_tokens']),
  temperature: z.boolean(),
  effort: z.boolean(),
  stream: z.boolean(),
  /** Whether a stream is asked to end with the count of its tokens. */
  streamUsage: z.boolean(),
  /** Whether the instructions go in a message of their own. */
  system: z.boolean(),
  cacheOptions: z.boolean(),
});
export type Dialect = z.infer<typeof dialectSchema>;

export const USUAL_DIALECT: Dialect = {
  format: 'json_schema',
  cap: 'max_tokens',
  temperature: true,
  effort: true,
  stream: true,
  streamUsage: true,
  system: true,
  cacheOptions: true,
};

const tokensSchema = z.object({
  /** Cached tokens included. */
  inputTokens: z.number(),
  cachedTokens: z.number(),
  cacheWriteTokens: z.optional(z.number()),
  /** Reasoning included. */
  outputTokens: z.number(),
  reasoningTokens: z.number(),
  /** In US dollars, where the server tells it. */
  cost: z.optional(z.number()),
});
export type Tokens = z.infer<typeof tokensSchema>;

const faultSchema = z.object({
  kind: z.custom<Failure['kind']>((kind) => typeof kind === 'string'),
  message: storedMessage,
  /** How long the provider asked us to wait, in milliseconds. */
  retryAfter: z.optional(z.number()),
  /** The parameters that the error names. */
  names: z.optional(z.array(z.keyof(dialectSchema))),
  /**
   * The limit that the request exceeded, and its size if the error tells. `request` is the input
   * that can be answered before a gateway stops waiting.
   */
  limit: z.optional(
    z.object({ of: z.enum(['window', 'output', 'request']), size: z.optional(z.number()) }),
  ),
});
/** Why one call failed. */
export type Fault = z.infer<typeof faultSchema>;

export const outcomeSchema = z.object({
  text: z.string(),
  /** The reply reached its output cap. */
  cut: z.optional(z.boolean()),
  fault: z.optional(faultSchema),
  tokens: z.optional(tokensSchema),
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
  /** Milliseconds to wait first, the most that the call may take, and its longest silence. */
  backoff: number;
  timeout: number;
  idleTimeout: number;
}

export const sentSchema = z.object({
  // A job from an earlier version has recorded fewer parameters.
  dialect: z.pipe(
    z.partial(dialectSchema),
    z.transform((sent): Dialect => ({ ...USUAL_DIALECT, ...sent })),
  ),
  cap: z.number(),
});
/** A call's parameters as sent. Parallel calls adapt the dialect, so an error is judged against this. */
export type SentParams = z.infer<typeof sentSchema>;

/** One call, before it is put in an API's format. */
export interface Call extends SentParams {
  model: string;
  /** Empty if the model takes no system message. The first message then opens with it. */
  system: string;
  messages: { role: 'user' | 'assistant'; content: string; picture?: RequestPicture }[];
  schema?: Record<string, unknown>;
  effort?: string;
  /** The effort is `none`, which this provider takes as a switch of its own. */
  thinkingOff: boolean;
  /** The model would charge extra for caching each request, though none is sent twice. */
  cacheOff: boolean;
  stream: boolean;
  temperature?: number;
  window: number;
  /** By our estimate. */
  inputTokens: number;
}

/** For the APIs that take the system message among the others. */
export function messagesOf({
  system,
  messages,
}: Call): { role: string; content: string; picture?: RequestPicture }[] {
  return system ? [{ role: 'system', content: system }, ...messages] : messages;
}

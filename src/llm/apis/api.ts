import * as z from 'zod/mini';
import { message } from '../../messages/message';
import { parseJson } from '../../util/json';
import type { Call, Fault, Tokens } from '../call';
import { ProviderError, type ResponseOrigin } from '../faults';
import type { Price } from '../prices';
import type { Transport } from '../transport';

/** One vendor's chat protocol. Batch jobs use `body` and `read` too. */
export interface Api {
  body(call: Call): object;
  /** The events of the reply. `onText` is that of `HttpRequest`. */
  chat(transport: Transport, body: object, onText: (text: string) => void): AsyncIterable<unknown>;
  /** Reads an event of a stream, or a whole reply. Undefined if it is neither. */
  read(event: unknown): Delta | undefined;
  models(transport: Transport): Promise<OfferedModel[]>;
}

/** What one event adds to a reply. */
export interface Delta {
  text?: string;
  thoughts?: string;
  /** Why the reply ended, in the vendor's spelling. */
  finish?: string;
  /** The reply came in one piece. */
  isWhole?: boolean;
  /** The counts so far, not an increase. */
  tokens?: Partial<Tokens>;
}

/** The event for `data: [DONE]`, which some servers send in place of a finish reason. */
export const END_OF_STREAM = Symbol('end of stream');

/** What a server tells of a model. Sizes are in tokens. */
export interface ModelFacts {
  window?: number;
  output?: number;
  price?: Price;
}

export interface OfferedModel extends ModelFacts {
  id: string;
  /** Undefined if the server does not say. */
  isChat?: boolean;
}

/** Fields that servers leave out or fill with anything. They then read as '', 0 or undefined. */
export const anyText = z.catch(z.string(), '');
export const anyCount = z.catch(z.number().check(z.nonnegative()), 0);
export const anySize = z.catch(z.optional(z.int().check(z.gte(256))), undefined);
export const anyObject = <Shape extends z.core.$ZodShape>(shape: Shape) =>
  z.catch(z.nullish(z.object(shape)), undefined);

export function expectShape<T>(schema: z.ZodMiniType<T>, body: string, origin: ResponseOrigin): T {
  const parsed = schema.safeParse(parseJson(body));
  if (parsed.success) return parsed.data;
  throw new ProviderError(notAnApi(origin));
}

export function notAnApi({ host }: ResponseOrigin): Fault {
  return { kind: 'server', message: message('not-an-api', { host }) };
}

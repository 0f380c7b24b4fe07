import * as z from 'zod';
import { message } from '../../messages/message';
import { parseJson } from '../../util/json';
import type { Call, Fault, Outcome, Tokens } from '../call';
import { failedOutcome, ProviderError, REFUSAL, type ResponseOrigin } from '../faults';
import type { Transport } from '../transport';

/** One vendor's chat protocol. Batch jobs use `body` and `read` too. */
export interface Api {
  body(call: Call): object;
  chat(transport: Transport, body: object): Promise<string>;
  /** Reads the body of a successful reply, which may still hold an error. */
  read(body: string, origin: ResponseOrigin): Outcome;
  models(transport: Transport): Promise<string[]>;
}

/** Fields that servers leave out or fill with anything. They then read as '' and 0. */
export const anyText = z.string().catch('');
export const anyCount = z.number().nonnegative().catch(0);

export const modelList = z
  .object({ data: z.array(z.object({ id: z.string() })) })
  .transform(({ data }) => data.map(({ id }) => id));

export function expectShape<T>(schema: z.ZodType<T>, body: string, origin: ResponseOrigin): T {
  const parsed = schema.safeParse(parseJson(body));
  if (parsed.success) return parsed.data;
  throw new ProviderError(notAnApi(origin));
}

/** The outcome of a successful reply that holds no message. */
export function noReply(body: string, origin: ResponseOrigin): Outcome {
  if (/"(error|code)":\s*[{"\d]/.test(body)) return failedOutcome(200, body, origin);
  return { text: '', fault: notAnApi(origin) };
}

/** Reads a finish reason in any vendor's spelling. */
export function outcomeOf(text: string, reason: string, tokens: Tokens | undefined): Outcome {
  if (/length|max.*token|token.*limit|^limit$|context.window|truncat/i.test(reason)) {
    return { text, tokens, cut: true };
  }
  if (/filter|refus|safety|sensitive|recitation|prohibited|block/i.test(reason)) {
    return { text, tokens, fault: REFUSAL };
  }
  if (/error|abort|insufficient/i.test(reason)) {
    return { text, tokens, fault: { kind: 'server', message: message('reply-aborted') } };
  }
  return { text, tokens };
}

function notAnApi({ host }: ResponseOrigin): Fault {
  return { kind: 'server', message: message('not-an-api', { host }) };
}

import * as z from 'zod';
import { parseJson } from '../../util/json';
import type { Call, Fault, Outcome, Tokens } from '../exchange';
import { failedWith, ProviderError, REFUSAL, type Origin } from '../faults';
import type { Wire } from '../wire';

/** One vendor's chat protocol. Batch jobs use `body` and `read` too. */
export interface Api {
  body(call: Call): object;
  chat(wire: Wire, body: object): Promise<string>;
  /** Reads the body of a successful reply, which may still hold an error. */
  read(body: string, origin: Origin): Outcome;
  models(wire: Wire): Promise<string[]>;
}

/** Fields that servers leave out or fill with anything. */
export const text = z.string().catch('');
export const count = z.number().nonnegative().catch(0);

export const modelList = z
  .object({ data: z.array(z.object({ id: z.string() })) })
  .transform(({ data }) => data.map(({ id }) => id));

export function expectShape<T>(schema: z.ZodType<T>, body: string, origin: Origin): T {
  const parsed = schema.safeParse(parseJson(body));
  if (parsed.success) return parsed.data;
  throw new ProviderError(notAnApi(origin));
}

/** The outcome of a successful reply that holds no message. */
export function noMessage(body: string, origin: Origin): Outcome {
  if (/"(error|code)":\s*[{"\d]/.test(body)) return failedWith(200, body, origin);
  return { text: '', fault: notAnApi(origin) };
}

/** Reads a finish reason in any vendor's spelling. */
export function finished(text: string, reason: string, tokens: Tokens | undefined): Outcome {
  if (/length|max.*token|token.*limit|^limit$|context.window|truncat/i.test(reason)) {
    return { text, tokens, cut: true };
  }
  if (/filter|refus|safety|sensitive|recitation|prohibited|block/i.test(reason)) {
    return { text, tokens, fault: REFUSAL };
  }
  if (/error|abort|insufficient/i.test(reason)) {
    const message = 'The provider failed in the middle of a reply.';
    return { text, tokens, fault: { kind: 'server', message } };
  }
  return { text, tokens };
}

function notAnApi({ host }: Origin): Fault {
  const message = `${host} did not answer in the form of its API, so check the address.`;
  return { kind: 'server', message };
}

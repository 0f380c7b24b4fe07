import * as z from 'zod';
import { parseJson } from '../../util/json';
import type { Call } from '../exchange';
import { estimateTokens } from '../tokens';
import { bearer, sendJson, type Wire } from '../wire';
import { count, expectShape, finished, noMessage, text, type Api } from './api';

const chat = z.object({
  message: z.object({ content: text, thinking: text }),
  done: z.boolean().optional(),
  done_reason: text,
  prompt_eval_count: count,
  eval_count: count,
});
const tags = z.object({ models: z.array(z.object({ name: z.string() })) });

export const ollamaApi: Api = {
  body: (call) => ({
    model: call.model,
    messages: [{ role: 'system', content: call.system }, ...call.messages],
    stream: false,
    // Without these, Ollama silently drops the part of a prompt that does not fit.
    truncate: false,
    shift: false,
    format: formatOf(call),
    think: call.effort === 'none' ? false : call.effort,
    options: { num_ctx: call.window, num_predict: call.cap, temperature: call.temperature },
  }),

  chat: (wire, body) => callServer(wire, '/api/chat', body),

  read(body, origin) {
    const reply = chat.safeParse(parseJson(body)).data;
    if (!reply) return noMessage(body, origin);
    return finished(reply.message.content, reply.done === false ? 'aborted' : reply.done_reason, {
      inputTokens: reply.prompt_eval_count,
      cachedTokens: 0,
      outputTokens: reply.eval_count,
      reasoningTokens: Math.min(estimateTokens(reply.message.thinking), reply.eval_count),
    });
  },

  models: async (wire) =>
    expectShape(tags, await callServer(wire, '/api/tags'), wire).models.map(({ name }) => name),
};

/** Calls a local server's own API, which lies beside its `/v1`. */
export function callServer(wire: Wire, path: string, body?: object): Promise<string> {
  const url = wire.baseUrl.replace(/\/(v1|api)$/, '') + path;
  return sendJson(wire, body ? 'POST' : 'GET', url, bearer(wire), body);
}

function formatOf({ schema, dialect }: Call) {
  if (!schema || dialect.format === 'none') return undefined;
  return dialect.format === 'json_schema' ? schema : 'json';
}

import * as z from 'zod';
import { parseJson } from '../../util/json';
import type { Call } from '../call';
import { estimateTokens } from '../tokens';
import { bearer, sendJson, type Transport } from '../transport';
import { anyCount, anyText, expectShape, outcomeOf, noReply, type Api } from './api';

const chat = z.object({
  message: z.object({ content: anyText, thinking: anyText }),
  done: z.boolean().optional(),
  done_reason: anyText,
  prompt_eval_count: anyCount,
  eval_count: anyCount,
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

  chat: (transport, body) => callLocalServer(transport, '/api/chat', body),

  read(body, origin) {
    const reply = chat.safeParse(parseJson(body)).data;
    if (!reply) return noReply(body, origin);
    return outcomeOf(reply.message.content, reply.done === false ? 'aborted' : reply.done_reason, {
      inputTokens: reply.prompt_eval_count,
      cachedTokens: 0,
      outputTokens: reply.eval_count,
      reasoningTokens: Math.min(estimateTokens(reply.message.thinking), reply.eval_count),
    });
  },

  models: async (transport) =>
    expectShape(tags, await callLocalServer(transport, '/api/tags'), transport).models.map(
      ({ name }) => name,
    ),
};

/** Calls a local server's own API, which lies beside its `/v1`. */
export function callLocalServer(transport: Transport, path: string, body?: object) {
  const url = transport.baseUrl.replace(/\/(v1|api)$/, '') + path;
  return sendJson(transport, body ? 'POST' : 'GET', url, bearer(transport), body);
}

function formatOf({ schema, dialect }: Call) {
  if (!schema || dialect.format === 'none') return undefined;
  return dialect.format === 'json_schema' ? schema : 'json';
}

import * as z from 'zod/mini';
import { parseJson } from '../../util/json';
import { type Call, messagesOf } from '../call';
import { isSuccess, jsonRequest, send, streamLines, type Transport } from '../transport';
import { anyCount, anyText, type Api, expectShape } from './api';

const chat = z.object({
  message: z.object({ content: anyText, thinking: anyText }),
  done: z.optional(z.boolean()),
  done_reason: anyText,
  prompt_eval_count: anyCount,
  eval_count: anyCount,
});
const tags = z.object({
  models: z.array(
    z.object({ name: z.string(), remote_host: z.catch(z.optional(z.url()), undefined) }),
  ),
});

export const ollamaApi: Api = {
  body: (call) => ({
    model: call.model,
    messages: messagesOf(call).map(({ picture, ...rest }) => ({
      ...rest,
      images: picture && [picture.base64],
    })),
    stream: call.stream,
    // Without these, Ollama silently drops the part of a prompt that does not fit.
    truncate: false,
    shift: false,
    format: formatOf(call),
    think: call.effort === 'none' ? false : call.effort,
    options: { num_ctx: call.window, num_predict: call.cap, temperature: call.temperature },
  }),

  /** A stream is one JSON object to a line. */
  async *chat(transport, body, onText) {
    const lines = streamLines(transport, { ...localRequest(transport, '/api/chat', body), onText });
    let line;
    while (!(line = await lines.next()).done) yield parseJson(line.value);
    if (!isSuccess(line.value)) throw transport.errorOf(line.value);
  },

  read(event) {
    const reply = chat.safeParse(event).data;
    return (
      reply && {
        text: reply.message.content,
        thoughts: reply.message.thinking,
        finish: reply.done === false ? undefined : reply.done_reason || 'stop',
        tokens: { inputTokens: reply.prompt_eval_count, outputTokens: reply.eval_count },
      }
    );
  },

  async models(transport) {
    return (await ollamaModels(transport)).map(({ name }) => ({ id: name }));
  },
};

export async function ollamaModels(transport: Transport) {
  return expectShape(tags, await callLocalServer(transport, '/api/tags'), transport).models;
}

/** Calls a local server's own API, which lies beside its `/v1`. */
export function callLocalServer(transport: Transport, path: string, body?: object) {
  return send(transport, localRequest(transport, path, body));
}

function localRequest({ baseUrl, authorization }: Transport, path: string, body?: object) {
  const url = baseUrl.replace(/\/(v1|api)$/, '') + path;
  return jsonRequest(body ? 'POST' : 'GET', url, authorization, body);
}

function formatOf({ schema, dialect }: Call) {
  if (!schema || dialect.format === 'none') return undefined;
  return dialect.format === 'json_schema' ? schema : 'json';
}

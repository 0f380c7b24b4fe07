import * as z from 'zod';
import { parseJson } from '../../util/json';
import { estimateTokens } from '../tokens';
import { sendJson, type Wire } from '../wire';
import { count, expectShape, finished, modelList, noMessage, text, type Api } from './api';

const message = z.object({
  content: z.array(z.object({ text, thinking: text })),
  stop_reason: text,
  usage: z
    .object({
      input_tokens: count,
      output_tokens: count,
      cache_read_input_tokens: count,
      cache_creation_input_tokens: count,
    })
    .optional(),
});

export const anthropicApi: Api = {
  body({ model, cap, system, messages, temperature, effort, schema, dialect }) {
    const format =
      schema && dialect.format === 'json_schema' ? { type: 'json_schema', schema } : undefined;
    return {
      model,
      max_tokens: cap,
      system: [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }],
      messages,
      temperature,
      output_config: format || effort ? { format, effort } : undefined,
    };
  },

  chat: (wire, body) => callAnthropic(wire, 'POST', '/messages', body),

  read(body, origin) {
    const reply = message.safeParse(parseJson(body)).data;
    if (!reply) return noMessage(body, origin);
    const { content, usage } = reply;
    const thoughts = content.map((block) => block.thinking).join('');
    const tokens = usage && {
      inputTokens:
        usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
      cachedTokens: usage.cache_read_input_tokens,
      outputTokens: usage.output_tokens,
      reasoningTokens: Math.min(estimateTokens(thoughts), usage.output_tokens),
    };
    return finished(content.map((block) => block.text).join(''), reply.stop_reason, tokens);
  },

  models: async (wire) =>
    expectShape(modelList, await callAnthropic(wire, 'GET', '/models?limit=1000'), wire),
};

export function callAnthropic(wire: Wire, method: string, path: string, body?: object) {
  const headers = {
    'anthropic-version': '2023-06-01',
    ...(wire.apiKey && { 'x-api-key': wire.apiKey }),
  };
  // Anthropic's own clients take the address without its version.
  return sendJson(wire, method, `${wire.baseUrl.replace(/\/v1$/, '')}/v1${path}`, headers, body);
}

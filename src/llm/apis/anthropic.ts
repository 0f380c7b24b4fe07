import * as z from 'zod';
import { parseJson } from '../../util/json';
import { estimateTokens } from '../tokens';
import { sendJson, type Transport } from '../transport';
import { anyCount, anyText, expectShape, outcomeOf, modelList, noReply, type Api } from './api';

const message = z.object({
  content: z.array(z.object({ text: anyText, thinking: anyText })),
  stop_reason: anyText,
  usage: z
    .object({
      input_tokens: anyCount,
      output_tokens: anyCount,
      cache_read_input_tokens: anyCount,
      cache_creation_input_tokens: anyCount,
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

  chat: (transport, body) => callAnthropic(transport, 'POST', '/messages', body),

  read(body, origin) {
    const reply = message.safeParse(parseJson(body)).data;
    if (!reply) return noReply(body, origin);
    const { content, usage } = reply;
    const thoughts = content.map((block) => block.thinking).join('');
    const tokens = usage && {
      inputTokens:
        usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
      cachedTokens: usage.cache_read_input_tokens,
      outputTokens: usage.output_tokens,
      reasoningTokens: Math.min(estimateTokens(thoughts), usage.output_tokens),
    };
    return outcomeOf(content.map((block) => block.text).join(''), reply.stop_reason, tokens);
  },

  models: async (transport) =>
    expectShape(modelList, await callAnthropic(transport, 'GET', '/models?limit=1000'), transport),
};

export function callAnthropic(transport: Transport, method: string, path: string, body?: object) {
  const headers = {
    'anthropic-version': '2023-06-01',
    ...(transport.apiKey && { 'x-api-key': transport.apiKey }),
  };
  // Anthropic's own clients take the address without its version.
  const url = `${transport.baseUrl.replace(/\/v1$/, '')}/v1${path}`;
  return sendJson(transport, method, url, headers, body);
}

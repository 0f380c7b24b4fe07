import * as z from 'zod/mini';
import type { Tokens } from '../call';
import { jsonRequest, send, type Transport } from '../transport';
import { anyCount, anyObject, anyText, type Api, expectShape } from './api';
import { postForEvents } from './client';

const usageSchema = anyObject({
  input_tokens: anyCount,
  output_tokens: anyCount,
  cache_read_input_tokens: anyCount,
  cache_creation_input_tokens: anyCount,
  output_tokens_details: anyObject({ thinking_tokens: anyCount }),
});
const block = z.object({ text: anyText, thinking: anyText });

const wholeMessage = z.object({
  content: z.array(block),
  stop_reason: anyText,
  usage: usageSchema,
});
const streamEvent = z.object({
  type: z.string().check(z.regex(/^(message|content_block)_/)),
  message: anyObject({ usage: usageSchema }),
  content_block: z.optional(block),
  delta: z.optional(z.extend(block, { stop_reason: anyText })),
  usage: usageSchema,
});
const modelList = z.object({ data: z.array(z.object({ id: z.string() })) });

export const anthropicApi: Api = {
  body({ model, cap, system, messages, temperature, schema, dialect, stream, ...call }) {
    const format =
      schema && dialect.format === 'json_schema' ? { type: 'json_schema', schema } : undefined;
    const effort = call.thinkingOff ? undefined : call.effort;
    return {
      model,
      max_tokens: cap,
      system: system
        ? [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }]
        : undefined,
      messages: messages.map(({ role, content: text, picture }) => {
        if (!picture) return { role, content: text };
        const source = { type: 'base64', media_type: picture.mediaType, data: picture.base64 };
        return {
          role,
          content: [
            { type: 'image', source },
            { type: 'text', text },
          ],
        };
      }),
      temperature,
      thinking: call.thinkingOff ? { type: 'disabled' } : undefined,
      output_config: format || effort ? { format, effort } : undefined,
      stream: stream || undefined,
    };
  },

  chat: (transport, body, onText) =>
    postForEvents(transport, urlOf(transport, '/messages'), body, {
      headers: headersOf(transport),
      onText,
    }),

  read(event) {
    const piece = streamEvent.safeParse(event).data;
    if (piece) {
      const { text, thinking } = piece.delta ?? piece.content_block ?? {};
      const tokens = tokensOf(piece.usage ?? piece.message?.usage);
      return { text, thoughts: thinking, finish: piece.delta?.stop_reason, tokens };
    }
    const reply = wholeMessage.safeParse(event).data;
    return (
      reply && {
        text: reply.content.map((it) => it.text).join(''),
        thoughts: reply.content.map((it) => it.thinking).join(''),
        finish: reply.stop_reason,
        isWhole: true,
        tokens: tokensOf(reply.usage),
      }
    );
  },

  async models(transport) {
    const body = await callAnthropic(transport, 'GET', '/models?limit=1000');
    return expectShape(modelList, body, transport).data;
  },
};

export function callAnthropic(transport: Transport, method: string, path: string, body?: object) {
  return send(transport, jsonRequest(method, urlOf(transport, path), headersOf(transport), body));
}

/** Anthropic's own clients take the address without its version. */
function urlOf({ baseUrl }: Transport, path: string): string {
  return `${baseUrl.replace(/\/v1$/, '')}/v1${path}`;
}

function headersOf({ apiKey }: Transport): Record<string, string> {
  return { 'anthropic-version': '2023-06-01', ...(apiKey && { 'x-api-key': apiKey }) };
}

function tokensOf(usage: z.infer<typeof usageSchema>): Partial<Tokens> | undefined {
  if (!usage) return undefined;
  const { cache_read_input_tokens: read, cache_creation_input_tokens: written } = usage;
  return {
    inputTokens: usage.input_tokens + read + written,
    cachedTokens: read,
    cacheWriteTokens: written,
    outputTokens: usage.output_tokens,
    // Claude's thoughts may be left out of the reply, or only summarised.
    reasoningTokens: usage.output_tokens_details?.thinking_tokens,
  };
}

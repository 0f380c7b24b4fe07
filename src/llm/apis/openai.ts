import type { ChatCompletionCreateParams as ChatBody } from 'openai/resources/chat/completions';
import * as z from 'zod/mini';
import { type Call, messagesOf, type Tokens } from '../call';
import {
  anyCount,
  anyObject,
  anySize,
  anyText,
  type Api,
  expectShape,
  type OfferedModel,
} from './api';
import { postForEvents, viaClient } from './client';

/** Mistral's models give their thoughts as a part of the content. */
const parts = z.array(
  z.object({ type: anyText, text: anyText, thinking: z.optional(z.unknown()) }),
);

const said = z.object({
  content: z.catch(z.nullish(z.union([z.string(), parts])), undefined),
  refusal: z.nullish(z.string()),
  reasoning: z.catch(z.nullish(z.string()), undefined),
  reasoning_content: z.nullish(z.string()),
});

const usageSchema = anyObject({
  prompt_tokens: anyCount,
  completion_tokens: anyCount,
  total_tokens: anyCount,
  prompt_cache_hit_tokens: anyCount,
  prompt_tokens_details: anyObject({ cached_tokens: anyCount, cache_write_tokens: anyCount }),
  completion_tokens_details: anyObject({ reasoning_tokens: anyCount }),
  cost: z.catch(z.optional(z.number().check(z.nonnegative())), undefined),
});

/** A completion, or a chunk of one. A reply that Gemini blocked has only its finish reason. */
const completion = z.object({
  error: z.optional(z.null()),
  choices: z.nullish(
    z.array(
      z.object({
        error: z.optional(z.null()),
        finish_reason: z.catch(z.nullish(z.string()), undefined),
        delta: z.nullish(said),
        message: z.nullish(said),
      }),
    ),
  ),
  usage: usageSchema,
  x_groq: anyObject({ usage: usageSchema }),
});

/** OpenRouter gives dollars per token as text, and -1 where they vary. */
const perMillion = z.pipe(
  z.coerce.number().check(z.nonnegative()),
  z.transform((dollars) => Number((dollars * 1e6).toPrecision(6))),
);

const modelEntry = z.object({
  id: z.string(),
  context_length: anySize,
  context_window: anySize,
  max_context_length: anySize,
  max_model_len: anySize,
  max_completion_tokens: anySize,
  meta: anyObject({ n_ctx: anySize }),
  top_provider: anyObject({ max_completion_tokens: anySize }),
  pricing: anyObject({
    prompt: perMillion,
    completion: perMillion,
    input_cache_read: z.catch(z.optional(perMillion), undefined),
  }),
  architecture: anyObject({ output_modalities: z.array(z.string()) }),
  capabilities: anyObject({
    completion_chat: z.optional(z.boolean()),
    chat_completion: z.optional(z.boolean()),
  }),
});
const modelList = z.object({ data: z.array(modelEntry) });

export const openAiApi: Api = {
  body: (call) => ({
    model: call.model,
    messages: messagesOf(call).map(({ role, content: text, picture }) => {
      if (!picture) return { role, content: text };
      const url = `data:${picture.mediaType};base64,${picture.base64}`;
      return {
        role,
        content: [
          { type: 'text', text },
          { type: 'image_url', image_url: { url } },
        ],
      };
    }),
    [call.dialect.cap]: call.cap,
    temperature: call.temperature,
    ...(call.thinkingOff ? { thinking: { type: 'disabled' } } : { reasoning_effort: call.effort }),
    response_format: responseFormat(call),
    prompt_cache_options: call.cacheOff ? { mode: 'explicit' } : undefined,
    ...(call.stream && {
      stream: true,
      stream_options: call.dialect.streamUsage ? { include_usage: true } : undefined,
    }),
  }),

  chat: (transport, body, onText) =>
    postForEvents(transport, '/chat/completions', body, {
      headers: transport.authorization,
      onText,
    }),

  read(event) {
    const reply = completion.safeParse(event).data;
    const usage = reply?.usage ?? reply?.x_groq?.usage;
    const choice = reply?.choices?.[0];
    if (!choice && !usage) return undefined;
    const { content, refusal, reasoning, reasoning_content } =
      choice?.delta ?? choice?.message ?? {};
    const all = typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
    const thinking = all.flatMap(
      (part) => ('thinking' in part && parts.safeParse(part.thinking).data) || [],
    );
    return {
      text: textOf(all),
      thoughts: reasoning_content || reasoning || textOf(thinking),
      finish: refusal ? 'refusal' : (choice?.finish_reason ?? undefined),
      isWhole: Boolean(choice?.message && !choice.delta),
      tokens: usage ? tokensOf(usage) : undefined,
    };
  },

  async models(transport) {
    const body = await viaClient(transport, (client) => client.get('/models'));
    return expectShape(modelList, body, transport).data.map(offeredModel);
  },
};

function responseFormat({ schema, dialect }: Call): ChatBody['response_format'] {
  if (!schema || dialect.format === 'none') return undefined;
  if (dialect.format === 'json_object') return { type: 'json_object' };
  return { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } };
}

function textOf(content: { type: string; text: string }[]): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

function tokensOf(usage: NonNullable<z.infer<typeof usageSchema>>): Partial<Tokens> {
  // Gemini counts its thinking only in the total.
  const hidden = Math.max(0, usage.total_tokens - usage.prompt_tokens - usage.completion_tokens);
  return {
    inputTokens: usage.prompt_tokens,
    cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
    cacheWriteTokens: usage.prompt_tokens_details?.cache_write_tokens,
    outputTokens: usage.completion_tokens + hidden,
    reasoningTokens: usage.completion_tokens_details?.reasoning_tokens || hidden,
    cost: usage.cost,
  };
}

function offeredModel(model: z.infer<typeof modelEntry>): OfferedModel {
  const { pricing, architecture, capabilities } = model;
  return {
    id: model.id.replace(/^models\//, ''),
    window:
      model.context_length ??
      model.context_window ??
      model.max_context_length ??
      model.max_model_len ??
      model.meta?.n_ctx,
    output: model.top_provider?.max_completion_tokens ?? model.max_completion_tokens,
    price: pricing
      ? { input: pricing.prompt, output: pricing.completion, cached: pricing.input_cache_read }
      : undefined,
    isChat:
      architecture?.output_modalities.every((modality) => modality === 'text') ??
      capabilities?.completion_chat ??
      capabilities?.chat_completion,
  };
}

import OpenAI, { type APIPromise } from 'openai';
import type { ChatCompletionCreateParamsNonStreaming as ChatBody } from 'openai/resources/chat/completions';
import * as z from 'zod';
import { parseJson } from '../../util/json';
import type { Call } from '../call';
import { estimateTokens } from '../tokens';
import { bearer, type Transport } from '../transport';
import { anyCount, anyText, expectShape, outcomeOf, modelList, noReply, type Api } from './api';

const parts = z
  .array(z.object({ type: anyText, text: anyText }))
  .transform((all) => all.map((part) => (part.type === 'text' ? part.text : '')).join(''));

const completion = z.object({
  error: z.null().optional(),
  choices: z.array(
    z.object({
      error: z.null().optional(),
      finish_reason: anyText,
      message: z.object({
        content: parts.or(anyText),
        refusal: anyText,
        reasoning: anyText,
        reasoning_content: anyText,
      }),
    }),
  ),
  usage: z
    .object({
      prompt_tokens: anyCount,
      completion_tokens: anyCount,
      total_tokens: anyCount,
      prompt_cache_hit_tokens: anyCount,
      prompt_tokens_details: z.object({ cached_tokens: anyCount }).nullish(),
      completion_tokens_details: z.object({ reasoning_tokens: anyCount }).nullish(),
    })
    .optional()
    .catch(undefined),
});

export const openAiApi: Api = {
  body: (call) => ({
    model: call.model,
    messages: [{ role: 'system', content: call.system }, ...call.messages],
    [call.dialect.cap]: call.cap,
    temperature: call.temperature,
    reasoning_effort: call.effort,
    response_format: responseFormat(call),
  }),

  // By path, since `client.chat` brings its streaming and tool runners into the bundle.
  chat: (transport, body) =>
    viaClient(transport, (client) => client.post('/chat/completions', { body })),

  read(body, origin) {
    const reply = completion.safeParse(parseJson(body)).data;
    const choice = reply?.choices[0];
    if (!reply || !choice) return noReply(body, origin);
    const { content, refusal, reasoning, reasoning_content } = choice.message;
    const thoughts = reasoning_content || reasoning;
    const { usage } = reply;
    // Gemini counts its thinking only in the total.
    const hidden = usage ? usage.total_tokens - usage.prompt_tokens - usage.completion_tokens : 0;
    const tokens = usage && {
      inputTokens: usage.prompt_tokens,
      cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? usage.prompt_cache_hit_tokens,
      outputTokens: usage.completion_tokens + Math.max(0, hidden),
      reasoningTokens:
        usage.completion_tokens_details?.reasoning_tokens ||
        Math.max(hidden, Math.min(estimateTokens(thoughts), usage.completion_tokens)),
    };
    // LM Studio can put constrained JSON where the reasoning belongs.
    const answer = content === '' && parseJson(thoughts) instanceof Object ? thoughts : content;
    return outcomeOf(answer, refusal ? 'refusal' : choice.finish_reason, tokens);
  },

  async models(transport) {
    const body = await viaClient(transport, (client) => client.get('/models'));
    return expectShape(modelList, body, transport).map((id) => id.replace(/^models\//, ''));
  },
};

function responseFormat({ schema, dialect }: Call): ChatBody['response_format'] {
  if (!schema || dialect.format === 'none') return undefined;
  if (dialect.format === 'json_object') return { type: 'json_object' };
  return { type: 'json_schema', json_schema: { name: 'reply', strict: true, schema } };
}

export type ClientCall = (client: OpenAI) => Pick<APIPromise<unknown>, 'asResponse'>;

/**
 * Makes one call with the official client, through our transport. Returns the raw body, because
 * the client discards error bodies that are not in OpenAI's form.
 */
export async function viaClient(transport: Transport, call: ClientCall): Promise<string> {
  let response: Promise<string> | undefined;
  const send = async (url: string | URL | Request, init: RequestInit = {}) => {
    const { type, body } = await encode(init.body);
    response = transport.send({
      url: url instanceof Request ? url.url : url.toString(),
      method: init.method ?? 'GET',
      // The client's other headers describe this machine, and Gemini rejects them.
      headers: {
        accept: 'application/json',
        ...bearer(transport),
        ...(type && { 'content-type': type }),
      },
      body,
    });
    return new Response(await response);
  };
  const client = new OpenAI({
    baseURL: transport.baseUrl,
    apiKey: 'set by the transport',
    // With its own `Response`, the client does not test the transport before an upload.
    fetch: Object.assign(send, { Response }),
    maxRetries: 0,
    timeout: 2 ** 31 - 1,
    logLevel: 'off',
    dangerouslyAllowBrowser: true,
  });
  try {
    await call(client).asResponse();
  } catch (error) {
    if (!response) throw error;
  }
  return response ?? '';
}

async function encode(body: RequestInit['body']) {
  if (!body) return {};
  if (typeof body === 'string') return { type: 'application/json', body };
  const form = new Response(body);
  return { type: form.headers.get('content-type'), body: new Uint8Array(await form.arrayBuffer()) };
}

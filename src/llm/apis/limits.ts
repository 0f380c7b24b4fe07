import * as z from 'zod';
import type { Provider } from '../providers';
import { bearer, sendJson, type Transport } from '../transport';
import { callAnthropic } from './anthropic';
import { expectShape } from './api';
import { callLocalServer } from './ollama';

/** A model's context window and its longest reply, in tokens. */
export interface Limits {
  window?: number;
  output?: number;
}

/** Ollama reserves memory for the whole window that we ask for. */
export const OLLAMA_WINDOW = 16_384;

const size = z.int().min(256).optional().catch(undefined);
const optionalObject = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object(shape).optional().catch(undefined);

const listedModel = z.object({
  id: z.string(),
  context_length: size,
  context_window: size,
  max_model_len: size,
  meta: optionalObject({ n_ctx: size }),
  top_provider: optionalObject({ max_completion_tokens: size }),
});
const modelsResponse = z.object({ data: z.array(listedModel) });
const anthropicModel = z.object({ max_input_tokens: size, max_tokens: size });
const ollamaModel = z.object({ model_info: z.record(z.string(), size) });
const llamaCppProps = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const instance = z.object({ id: z.string(), config: optionalObject({ context_length: size }) });
const lmStudioModel = z.object({ key: z.string(), loaded_instances: z.array(instance) });
const lmStudioModels = z.object({ models: z.array(lmStudioModel) });

type FetchLimits = (transport: Transport) => Promise<Limits>;

/** Asks the server for a model's limits, in one call that costs nothing. */
export const FETCH_LIMITS: Record<NonNullable<Provider['window']>, FetchLimits> = {
  async models(transport) {
    const body = await sendJson(transport, 'GET', `${transport.baseUrl}/models`, bearer(transport));
    const { data } = expectShape(modelsResponse, body, transport);
    const it = data.find(({ id }) => id === transport.model);
    return {
      window: it?.context_length ?? it?.context_window ?? it?.max_model_len ?? it?.meta?.n_ctx,
      output: it?.top_provider?.max_completion_tokens,
    };
  },
  async anthropic(transport) {
    const path = `/models/${encodeURIComponent(transport.model)}`;
    const body = await callAnthropic(transport, 'GET', path);
    const model = expectShape(anthropicModel, body, transport);
    return { window: model.max_input_tokens, output: model.max_tokens };
  },
  async ollama(transport) {
    const body = await callLocalServer(transport, '/api/show', { model: transport.model });
    const facts = Object.entries(expectShape(ollamaModel, body, transport).model_info);
    const trained = facts.find(([name]) => /^[^.]+\.context_length$/.test(name))?.[1];
    return { window: Math.min(trained ?? Infinity, OLLAMA_WINDOW) };
  },
  async lmstudio(transport) {
    const body = await callLocalServer(transport, '/api/v1/models');
    const loaded = expectShape(lmStudioModels, body, transport)
      .models.flatMap(({ key, loaded_instances }) => loaded_instances.map((it) => ({ key, ...it })))
      .find(({ key, id }) => id === transport.model || key === transport.model);
    return { window: loaded?.config?.context_length };
  },
  async llamacpp(transport) {
    const path = `/props?model=${encodeURIComponent(transport.model)}`;
    const props = expectShape(llamaCppProps, await callLocalServer(transport, path), transport);
    return { window: props.default_generation_settings.n_ctx };
  },
};

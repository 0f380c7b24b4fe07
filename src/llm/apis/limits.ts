import * as z from 'zod/mini';
import type { Provider } from '../providers';
import type { Transport } from '../transport';
import { callAnthropic } from './anthropic';
import { anyObject, anySize, expectShape, type ModelFacts } from './api';
import { callLocalServer } from './ollama';
import { openAiApi } from './openai';

/** Ollama reserves memory for the whole window that we ask for. */
export const OLLAMA_WINDOW = 16_384;

const anthropicModel = z.object({ max_input_tokens: anySize, max_tokens: anySize });
const ollamaModel = z.object({ model_info: z.record(z.string(), anySize) });
const llamaCppProps = z.object({ default_generation_settings: z.object({ n_ctx: anySize }) });
const instance = z.object({ id: z.string(), config: anyObject({ context_length: anySize }) });
const lmStudioModel = z.object({ key: z.string(), loaded_instances: z.array(instance) });
const lmStudioModels = z.object({ models: z.array(lmStudioModel) });

type FetchLimits = (transport: Transport) => Promise<ModelFacts>;

/** Asks the server for a model's limits and price, in one call that costs nothing. */
export const FETCH_LIMITS: Record<NonNullable<Provider['limitsApi']>, FetchLimits> = {
  async models(transport) {
    const model = (await openAiApi.models(transport)).find(({ id }) => id === transport.model);
    return { window: model?.window, output: model?.output, price: model?.price };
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

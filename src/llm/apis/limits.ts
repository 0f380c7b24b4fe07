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

const modelsResponse = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      context_length: size,
      context_window: size,
      max_model_len: size,
      meta: optionalObject({ n_ctx: size }),
      top_provider: optionalObject({ max_completion_tokens: size }),
    }),
  ),
});
const anthropicModel = z.object({ max_input_tokens: size, max_tokens: size });
const ollamaModel = z.object({ model_info: z.record(z.string(), size) });
const llamaCppProps = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const lmStudioModels = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      loaded_instances: z.array(
        z.object({ id: z.string(), config: optionalObject({ context_length: size }) }),
      ),
    }),
  ),
});

/** Asks the server for a model's limits, in one call that costs nothing. */
export const FETCH_LIMITS: Record<
  NonNullable<Provider['window']>,
  (transport: Transport) => Promise<Limits>
> = {
  async models(transport) {
    const body = await sendJson(transport, 'GET', `${transport.baseUrl}/models`, bearer(transport));
    const model = expectShape(modelsResponse, body, transport).data.find(
      ({ id }) => id === transport.model,
    );
    return {
      window:
        model?.context_length ??
        model?.context_window ??
        model?.max_model_len ??
        model?.meta?.n_ctx,
      output: model?.top_provider?.max_completion_tokens,
    };
  },
  async anthropic(transport) {
    const body = await callAnthropic(
      transport,
      'GET',
      `/models/${encodeURIComponent(transport.model)}`,
    );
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
    const { models } = expectShape(
      lmStudioModels,
      await callLocalServer(transport, '/api/v1/models'),
      transport,
    );
    const instance = models
      .flatMap(({ key, loaded_instances }) => loaded_instances.map((it) => ({ key, ...it })))
      .find(({ key, id }) => id === transport.model || key === transport.model);
    return { window: instance?.config?.context_length };
  },
  async llamacpp(transport) {
    const body = await callLocalServer(
      transport,
      `/props?model=${encodeURIComponent(transport.model)}`,
    );
    return {
      window: expectShape(llamaCppProps, body, transport).default_generation_settings.n_ctx,
    };
  },
};

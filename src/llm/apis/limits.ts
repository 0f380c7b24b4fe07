import * as z from 'zod';
import type { Provider } from '../providers';
import { bearer, sendJson, type Wire } from '../wire';
import { callAnthropic } from './anthropic';
import { expectShape } from './api';
import { callServer } from './ollama';

/** A model's context window and its longest reply, in tokens. */
export interface Limits {
  window?: number;
  output?: number;
}

/** Ollama reserves memory for the whole window that we ask for. */
export const OLLAMA_WINDOW = 16_384;

const size = z.int().min(256).optional().catch(undefined);
const within = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.object(shape).optional().catch(undefined);

const listed = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      context_length: size,
      context_window: size,
      max_model_len: size,
      meta: within({ n_ctx: size }),
      top_provider: within({ max_completion_tokens: size }),
    }),
  ),
});
const claude = z.object({ max_input_tokens: size, max_tokens: size });
const shown = z.object({ model_info: z.record(z.string(), size) });
const props = z.object({ default_generation_settings: z.object({ n_ctx: size }) });
const loaded = z.object({
  models: z.array(
    z.object({
      key: z.string(),
      loaded_instances: z.array(
        z.object({ id: z.string(), config: within({ context_length: size }) }),
      ),
    }),
  ),
});

/** Asks the server for a model's limits, in one call that costs nothing. */
export const LOOK_UP: Record<NonNullable<Provider['window']>, (wire: Wire) => Promise<Limits>> = {
  async models(wire) {
    const body = await sendJson(wire, 'GET', `${wire.baseUrl}/models`, bearer(wire));
    const model = expectShape(listed, body, wire).data.find(({ id }) => id === wire.model);
    return {
      window:
        model?.context_length ??
        model?.context_window ??
        model?.max_model_len ??
        model?.meta?.n_ctx,
      output: model?.top_provider?.max_completion_tokens,
    };
  },
  async anthropic(wire) {
    const body = await callAnthropic(wire, 'GET', `/models/${encodeURIComponent(wire.model)}`);
    const model = expectShape(claude, body, wire);
    return { window: model.max_input_tokens, output: model.max_tokens };
  },
  async ollama(wire) {
    const body = await callServer(wire, '/api/show', { model: wire.model });
    const facts = Object.entries(expectShape(shown, body, wire).model_info);
    const trained = facts.find(([name]) => /^[^.]+\.context_length$/.test(name))?.[1];
    return { window: Math.min(trained ?? Infinity, OLLAMA_WINDOW) };
  },
  async lmstudio(wire) {
    const { models } = expectShape(loaded, await callServer(wire, '/api/v1/models'), wire);
    const instance = models
      .flatMap(({ key, loaded_instances }) => loaded_instances.map((it) => ({ key, ...it })))
      .find(({ key, id }) => id === wire.model || key === wire.model);
    return { window: instance?.config?.context_length };
  },
  async llamacpp(wire) {
    const body = await callServer(wire, `/props?model=${encodeURIComponent(wire.model)}`);
    return { window: expectShape(props, body, wire).default_generation_settings.n_ctx };
  },
};

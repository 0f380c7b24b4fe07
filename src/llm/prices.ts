import * as z from 'zod/mini';
import type { Tokens } from './call';
import { listedModel, type ModelName } from './model-table';
import { endpointOf, type LlmSettings } from './providers';

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cached?: number;
}

export const priceSchema = z.object({
  input: z.number(),
  output: z.number(),
  cached: z.optional(z.number()),
});

/** Batch jobs cost this share of the price. */
export const BATCH_SHARE = 0.5;
/** Input that is written to a prompt cache costs this share more. */
const CACHE_WRITE_SURCHARGE = 0.25;

type Choice = ModelName & Pick<LlmSettings, 'inputPrice' | 'outputPrice'>;

/** The user's own prices come first, then what the server told, then the table. */
export function priceOf(settings: Choice, told?: Price): Price | undefined {
  const known = told ?? listedModel(settings)?.price;
  const { inputPrice: input = known?.input, outputPrice: output = known?.output } = settings;
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cached: settings.inputPrice ?? known?.cached };
}

export function costOf(price: Price, tokens: Partial<Tokens>): number {
  const { inputTokens = 0, outputTokens = 0, cachedTokens = 0, cacheWriteTokens = 0 } = tokens;
  const cached = Math.min(cachedTokens, inputTokens);
  const fresh = inputTokens - cached + cacheWriteTokens * CACHE_WRITE_SURCHARGE;
  const input = fresh * price.input + cached * (price.cached ?? price.input);
  return (input + outputTokens * price.output) / 1_000_000;
}

/** What these tokens would cost directly and in batch jobs, as far as that is known and possible. */
export function costsOf(tokens: Partial<Tokens>, settings: Choice, price = priceOf(settings)) {
  const cost = price && costOf(price, tokens);
  const hasJobs = cost !== undefined && endpointOf(settings).batch;
  return { cost, batchCost: hasJobs ? cost * BATCH_SHARE : undefined };
}

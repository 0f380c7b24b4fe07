import type { Limits } from './apis/limits';
import { endpointOf, type LlmSettings, type ProviderId } from './providers';

/** US dollars per million tokens. */
export interface Price {
  input: number;
  output: number;
  cached?: number;
}

/** Batch jobs cost this share of the price. */
export const BATCH_SHARE = 0.5;

type Row = [input: number, cached: number, output: number, window: number, longestReply: number];

/** Compared with the published prices on 2026-12-25. */
const MODELS: Partial<Record<ProviderId, Record<string, Row>>> = {
  openai: {
    'gpt-4o': [2.5, 1.25, 10, 128_000, 16_384],
    'gpt-4o-mini': [0.15, 0.075, 0.6, 128_000, 16_384],
    'gpt-4.1': [2, 0.5, 8, 1_000_000, 32_768],
    'gpt-4.1-mini': [0.4, 0.1, 1.6, 1_000_000, 32_768],
    'gpt-5': [1.25, 0.125, 10, 400_000, 128_000],
    'gpt-5-mini': [0.25, 0.025, 2, 400_000, 128_000],
    'gpt-5-nano': [0.05, 0.005, 0.4, 400_000, 128_000],
    'gpt-5.1': [1.25, 0.125, 10, 400_000, 128_000],
    'gpt-5.2': [1.75, 0.175, 14, 400_000, 128_000],
    'gpt-5.4': [2.5, 0.25, 15, 400_000, 128_000],
    'gpt-5.4-mini': [0.75, 0.075, 4.5, 400_000, 128_000],
  },
  anthropic: {
    'claude-haiku-4-5': [1, 0.1, 5, 200_000, 64_000],
    'claude-sonnet-4-5': [3, 0.3, 15, 200_000, 64_000],
    'claude-sonnet-4-6': [3, 0.3, 15, 200_000, 64_000],
    'claude-sonnet-5': [2, 0.2, 10, 200_000, 64_000],
    'claude-sonnet-5-5': [2, 0.1, 10, 200_000, 64_000],
    'claude-opus-4-5': [5, 0.5, 25, 200_000, 64_000],
    'claude-opus-4-6': [5, 0.5, 25, 200_000, 64_000],
    'claude-opus-4-7': [5, 0.5, 25, 200_000, 64_000],
    'claude-opus-4-8': [5, 0.5, 25, 200_000, 64_000],
    'claude-opus-5': [5, 0.5, 25, 200_000, 64_000],
    'claude-opus-5-5': [4, 0.2, 20, 200_000, 64_000],
  },
};

type Choice = Pick<LlmSettings, 'provider' | 'baseUrl' | 'model' | 'inputPrice' | 'outputPrice'>;

/** The user's own prices come first. Listed ones hold only at the vendor's own address. */
export function priceOf(settings: Choice): Price | undefined {
  const [listedInput, listedCached, listedOutput] = rowOf(settings) ?? [];
  const { inputPrice: input = listedInput, outputPrice: output = listedOutput } = settings;
  if (input === undefined || output === undefined) return undefined;
  return { input, output, cached: settings.inputPrice ?? listedCached };
}

export function costOf(
  price: Price,
  tokens: { inputTokens: number; outputTokens: number; cachedTokens?: number },
): number {
  const cached = Math.min(tokens.cachedTokens ?? 0, tokens.inputTokens);
  const input =
    (tokens.inputTokens - cached) * price.input + cached * (price.cached ?? price.input);
  return (input + tokens.outputTokens * price.output) / 1_000_000;
}

/** Limits that the model is known to have at least. */
export function listedLimits(settings: Choice): Limits {
  const [, , , window, output] = rowOf(settings) ?? [];
  return { window, output };
}

function rowOf(settings: Choice): Row | undefined {
  const rows = MODELS[settings.provider] ?? {};
  const name = settings.model.replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, '');
  return endpointOf(settings).ownAddress && Object.hasOwn(rows, name) ? rows[name] : undefined;
}

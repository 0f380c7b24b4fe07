// What is publicly known of the vendors' models. scripts/update-models.mjs writes the table.
import table from './models.json';
import type { Price } from './prices';
import { endpointOf, type LlmSettings } from './providers';

/**
 * The prices of input, cached input and output, the window, the longest reply, whether it thinks
 * unasked, and whether its end is announced. Null for a model that chat requests cannot reach.
 */
type Row = number[] | null;

const ROWS: Record<string, Record<string, Row> | undefined> = table.providers;

/** OpenRouter puts the vendor before a model's name, and passes on the vendor's prices. */
const OPENROUTER_VENDORS: Record<string, string> = {
  google: 'gemini',
  'z-ai': 'zai',
  mistralai: 'mistral',
};

export interface ListedModel {
  price: Price;
  window?: number;
  output?: number;
  thinks: boolean;
  isRetiring: boolean;
}

export type ModelName = Pick<LlmSettings, 'provider' | 'baseUrl' | 'model'>;

/** The table holds only at the vendor's own address: a proxy may put anything behind a name. */
export function listedModel(name: ModelName): ListedModel | undefined {
  const row = rowOf(name);
  if (!row) return undefined;
  const [input = 0, cached, output = 0, window, longestReply, thinks, isRetiring] = row;
  return {
    price: { input, cached, output },
    window: window || undefined,
    output: longestReply || undefined,
    thinks: thinks === 1,
    isRetiring: isRetiring === 1,
  };
}

/** In US dollars for a million tokens. */
export function listedEmbeddingPrice(name: ModelName): number | undefined {
  const prices: Record<string, number | undefined> = table.embeddings;
  return endpointOf(name).ownAddress ? prices[`${name.provider}/${name.model}`] : undefined;
}

export function isListedAsNoChat(name: ModelName): boolean {
  return rowOf(name) === null;
}

function rowOf(name: ModelName): Row | undefined {
  if (!endpointOf(name).ownAddress) return undefined;
  if (name.provider !== 'openrouter') return vendorsRow(name.provider, name.model);
  const [vendor = '', model = ''] = name.model.split('/');
  const spelling = vendor === 'anthropic' ? model.replaceAll('.', '-') : model;
  return vendorsRow(OPENROUTER_VENDORS[vendor] ?? vendor, spelling);
}

function vendorsRow(vendor: string, model: string): Row | undefined {
  const rows = ROWS[vendor] ?? {};
  const names = [model, model.replace(/-(\d{8}|\d{4}-\d\d-\d\d|latest)$/, '')];
  const listed = names.find((name) => Object.hasOwn(rows, name));
  return listed === undefined ? undefined : rows[listed];
}

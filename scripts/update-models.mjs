// Usage: node scripts/update-models.mjs [FILE]
// Writes src/llm/models.json from LiteLLM's table of models: FILE, or else its newest version.
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

const SOURCE =
  'https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json';
const TARGET = join(import.meta.dirname, '../src/llm/models.json');
/** LiteLLM calls these providers as we do. */
const PROVIDERS = ['openai', 'anthropic', 'gemini', 'deepseek', 'zai', 'groq', 'mistral', 'azure'];
const SNAPSHOT_DATE = /-(\d{8}|\d{4}-\d\d-\d\d)$/;

const perMillion = (dollars) => Number((dollars * 1e6).toPrecision(6));

/** `supports_reasoning` says that a model can think. We need to know if it does so unasked. */
function thinks(model) {
  if (model.litellm_provider === 'anthropic') {
    return Boolean(model.thinking_always_on || model.thinking_on_by_default);
  }
  return Boolean(model.supports_reasoning) && model.default_reasoning_effort !== 'none';
}

/** The `Row` of src/llm/model-table.ts. */
function rowOf(model) {
  if (model.mode !== 'chat') return null;
  return [
    perMillion(model.input_cost_per_token),
    perMillion(model.cache_read_input_token_cost ?? model.input_cost_per_token),
    perMillion(model.output_cost_per_token),
    model.max_input_tokens ?? 0,
    model.max_output_tokens ?? 0,
    Number(thinks(model)),
    Number(model.deprecation_date !== undefined),
  ];
}

function rowsOf(table, provider) {
  const rows = new Map();
  for (const [key, model] of Object.entries(table)) {
    if (model.litellm_provider !== provider || !['chat', 'responses'].includes(model.mode))
      continue;
    if (model.input_cost_per_token === undefined || model.output_cost_per_token === undefined)
      continue;
    const name = key.replace(`${provider}/`, '');
    // Azure lists each model again for every region, and nobody has a fine-tune's bare name.
    if ((provider === 'azure' && name.includes('/')) || name.startsWith('ft:')) continue;
    rows.set(name, JSON.stringify(rowOf(model)));
  }
  const repeats = ([name, row]) =>
    SNAPSHOT_DATE.test(name) && rows.get(name.replace(SNAPSHOT_DATE, '')) === row;
  return [...rows].filter((entry) => !repeats(entry)).sort();
}

const [file] = process.argv.slice(2);
const table = JSON.parse(file ? await readFile(file, 'utf8') : await (await fetch(SOURCE)).text());
// LiteLLM has the same licence as we do.
const mit = await readFile(join(import.meta.dirname, '../LICENSE'), 'utf8');
const about = {
  source: "LiteLLM's model_prices_and_context_window.json",
  licence: mit.replace(/^Copyright .*/m, 'Copyright (c) 2023 Berri AI'),
  date: new Date().toISOString().slice(0, 10),
};
// One model to a line, so that a diff shows which prices changed.
const providers = PROVIDERS.map((provider) => {
  const lines = rowsOf(table, provider).map(([name, row]) => `${JSON.stringify(name)}:${row}`);
  if (lines.length === 0) throw new Error(`The table has no model of ${provider}.`);
  return `"${provider}":{\n${lines.join(',\n')}}`;
});
const embeddings = Object.entries(table).flatMap(([key, model]) => {
  const { litellm_provider: provider, mode, input_cost_per_token: price } = model;
  const isWanted = mode === 'embedding' && PROVIDERS.includes(provider) && price !== undefined;
  return isWanted ? [[`${provider}/${key.replace(`${provider}/`, '')}`, perMillion(price)]] : [];
});
await writeFile(
  TARGET,
  `{"about":${JSON.stringify(about)},\n"embeddings":${JSON.stringify(Object.fromEntries(embeddings.sort()))},\n"providers":{\n${providers.join(',\n')}}}\n`,
);

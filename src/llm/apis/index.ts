import { PROVIDERS, type LlmSettings } from '../providers';
import { anthropicApi } from './anthropic';
import type { Api } from './api';
import { ollamaApi } from './ollama';
import { openAiApi } from './openai';

const APIS = { openai: openAiApi, anthropic: anthropicApi, ollama: ollamaApi };

export function apiOf({ provider }: Pick<LlmSettings, 'provider'>): Api {
  return APIS[PROVIDERS[provider].api];
}

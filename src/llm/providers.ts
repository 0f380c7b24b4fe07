import { message, type Message } from '../messages/message';

/** The settings that concern the model. A limit of 0 means none. */
export interface LlmSettings {
  provider: ProviderId;
  baseUrl: string;
  model: string;
  timeout?: number;
  delay: number;
  concurrency: number;
  contextWindow?: number;
  reasoningEffort: string;
  requestsPerMinute: number;
  tokensPerMinute: number;
  batchApi: boolean;
  batchFallback: boolean;
  inputPrice?: number;
  outputPrice?: number;
  spendingCap: number;
}

export interface Provider {
  /** The vendor's name and address. Both are empty for a custom endpoint. */
  name: string;
  baseUrl: string;
  api: 'openai' | 'anthropic' | 'ollama';
  /** The vendor's usual environment variable for its key. Unset if it needs no key. */
  keyVariable?: string;
  /** The protocol of its batch jobs, if it has them. */
  batch?: 'openai' | 'anthropic';
  /** The API that reports a model's context window. */
  window?: 'models' | 'anthropic' | 'ollama' | 'lmstudio' | 'llamacpp';
  /** It runs on the user's own hardware, where replies are slow and the window can change. */
  local?: true;
  /** Parameters that it is known to need, which saves finding them out. */
  dialect?: { format?: 'json_object'; cap?: 'max_completion_tokens'; temperature?: false };
}

const PRESETS = {
  openai: {
    name: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    api: 'openai',
    keyVariable: 'OPENAI_API_KEY',
    batch: 'openai',
    dialect: { cap: 'max_completion_tokens', temperature: false },
  },
  anthropic: {
    name: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    api: 'anthropic',
    keyVariable: 'ANTHROPIC_API_KEY',
    batch: 'anthropic',
    window: 'anthropic',
    dialect: { temperature: false },
  },
  gemini: {
    name: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    api: 'openai',
    keyVariable: 'GEMINI_API_KEY',
    dialect: { temperature: false },
  },
  openrouter: {
    name: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    api: 'openai',
    keyVariable: 'OPENROUTER_API_KEY',
    window: 'models',
  },
  deepseek: {
    name: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    api: 'openai',
    keyVariable: 'DEEPSEEK_API_KEY',
    dialect: { format: 'json_object' },
  },
  zai: {
    name: 'z.ai',
    baseUrl: 'https://api.z.ai/api/paas/v4',
    api: 'openai',
    keyVariable: 'ZAI_API_KEY',
    dialect: { format: 'json_object' },
  },
  ollama: {
    name: 'Ollama',
    baseUrl: 'http://localhost:11434',
    api: 'ollama',
    window: 'ollama',
    local: true,
  },
  lmstudio: {
    name: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    api: 'openai',
    window: 'lmstudio',
    local: true,
  },
  llamacpp: {
    name: 'llama.cpp',
    baseUrl: 'http://localhost:9931/v1',
    api: 'openai',
    window: 'llamacpp',
    local: true,
  },
  custom: { name: '', baseUrl: '', api: 'openai', batch: 'openai', window: 'models' },
} satisfies Record<string, Provider>;

export type ProviderId = keyof typeof PRESETS;
export const PROVIDERS: Record<ProviderId, Provider> = PRESETS;
export const PROVIDER_IDS = Object.keys(PRESETS) as ProviderId[];

export interface Endpoint {
  /** Without a final slash. Empty for a custom endpoint that has no address yet. */
  baseUrl: string;
  /** With its port. Keys are kept by it. */
  host: string;
  needsKey: boolean;
  /** Whether it has batch jobs. */
  batch: boolean;
  /** Whether this is the vendor's own server. */
  ownAddress: boolean;
}

type Address = Pick<LlmSettings, 'provider' | 'baseUrl'>;

export function endpointOf(settings: Address): Endpoint {
  const provider = PROVIDERS[settings.provider];
  // People often paste the address of the call, not of the API.
  const baseUrl = (settings.baseUrl || provider.baseUrl).replace(
    /(\/chat\/completions|\/messages|\/api\/chat)?\/{0,9}$/,
    '',
  );
  const url = parseUrl(baseUrl);
  const ownAddress = url !== undefined && url.origin === parseUrl(provider.baseUrl)?.origin;
  return {
    baseUrl,
    host: url?.host ?? '',
    needsKey: provider.keyVariable !== undefined && ownAddress,
    batch: provider.batch !== undefined,
    ownAddress,
  };
}

/** A warning if the key would travel unencrypted to another computer. */
export function keyWarning(settings: Address, apiKey: string | undefined): Message | undefined {
  const url = parseUrl(endpointOf(settings).baseUrl);
  if (!apiKey || url?.protocol !== 'http:' || isThisComputer(url.href)) return undefined;
  return message('unencrypted-key', { host: url.host });
}

export function isThisComputer(address: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(parseUrl(address)?.hostname ?? '');
}

function parseUrl(address: string): URL | undefined {
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}

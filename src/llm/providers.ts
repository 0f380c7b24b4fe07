import { message, type Message } from '../messages/message';

/** The settings that concern the model. A limit of 0 means none. */
export interface LlmSettings {
  provider: ProviderId;
  baseUrl: string;
  model: string;
  timeout?: number;
  idleTimeout?: number;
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

/** What a host keeps secret, and gives only to the endpoint that it was saved for. */
export interface Credentials {
  apiKey?: string;
  /** Sent with every request, as a gateway or an Anthropic workspace may need. */
  headers?: Record<string, string>;
}

export interface EmbeddingSettings extends LlmSettings {
  /** Empty means that search goes by words alone. */
  embeddingModel: string;
  /** A server on this computer. Empty means the provider's address. */
  embeddingUrl: string;
}

export interface Provider {
  /** Empty for a custom endpoint. */
  name: string;
  /** Empty if the user has to give it. */
  baseUrl: string;
  /** The vendor's hosts, where each customer has an address of their own. */
  hosts?: RegExp;
  api: 'openai' | 'anthropic' | 'ollama';
  /** The vendor's usual environment variable for its key. Unset if it needs no key. */
  keyVariable?: string;
  /** The protocol of its batch jobs, if it has them. */
  batch?: 'openai' | 'anthropic';
  /** The API that reports a model's context window. */
  limitsApi?: 'models' | 'anthropic' | 'ollama' | 'lmstudio' | 'llamacpp';
  /** That API also reports prices. */
  tellsPrices?: true;
  /** It has a `thinking` switch in place of the effort `none`. */
  thinkingSwitch?: true;
  /** It runs on the user's own hardware, where replies are slow and the window can change. */
  local?: true;
  /** Parameters that it is known to need, which saves finding them out. */
  dialect?: {
    format?: 'json_object';
    cap?: 'max_completion_tokens';
    temperature?: false;
    streamUsage?: false;
  };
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
    limitsApi: 'anthropic',
    thinkingSwitch: true,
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
    limitsApi: 'models',
    tellsPrices: true,
  },
  deepseek: {
    name: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com/v1',
    api: 'openai',
    keyVariable: 'DEEPSEEK_API_KEY',
    thinkingSwitch: true,
    dialect: { format: 'json_object' },
  },
  zai: {
    name: 'z.ai',
    baseUrl: 'https://api.z.ai/api/paas/v4',
    api: 'openai',
    keyVariable: 'ZAI_API_KEY',
    thinkingSwitch: true,
    dialect: { format: 'json_object' },
  },
  azure: {
    name: 'Azure OpenAI',
    baseUrl: '',
    hosts: /\.(openai|cognitiveservices|services\.ai)\.azure\.com$/,
    api: 'openai',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    dialect: { cap: 'max_completion_tokens', temperature: false },
  },
  groq: {
    name: 'Groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    api: 'openai',
    keyVariable: 'GROQ_API_KEY',
    limitsApi: 'models',
    dialect: { cap: 'max_completion_tokens' },
  },
  mistral: {
    name: 'Mistral',
    baseUrl: 'https://api.mistral.ai/v1',
    api: 'openai',
    keyVariable: 'MISTRAL_API_KEY',
    limitsApi: 'models',
    dialect: { streamUsage: false },
  },
  ollama: {
    name: 'Ollama',
    baseUrl: 'http://localhost:11434',
    api: 'ollama',
    limitsApi: 'ollama',
    local: true,
  },
  lmstudio: {
    name: 'LM Studio',
    baseUrl: 'http://localhost:1234/v1',
    api: 'openai',
    limitsApi: 'lmstudio',
    local: true,
  },
  llamacpp: {
    name: 'llama.cpp',
    baseUrl: 'http://localhost:9931/v1',
    api: 'openai',
    limitsApi: 'llamacpp',
    local: true,
  },
  custom: { name: '', baseUrl: '', api: 'openai', batch: 'openai', limitsApi: 'models' },
} satisfies Record<string, Provider>;

export type ProviderId = keyof typeof PRESETS;
export const PROVIDERS: Record<ProviderId, Provider> = PRESETS;
export const PROVIDER_IDS = Object.keys(PRESETS) as ProviderId[];

export interface Endpoint {
  /** The `user:password` that the address has, as written there. */
  login?: string;
  /** Without a login, a final slash or a query. Empty while the user has yet to give an address. */
  baseUrl: string;
  /** The address's query, such as Azure's `api-version=…`. It goes after each route. */
  query: string;
  /** With its port. Keys are kept by it. */
  host: string;
  needsKey: boolean;
  /** Whether it has batch jobs. */
  batch: boolean;
  /** Whether this is the vendor's own server. */
  ownAddress: boolean;
}

type Address = Pick<LlmSettings, 'provider' | 'baseUrl'>;

const LOGIN = /^(\s*(?:\w+:\/\/)?)([^/?#]*)@/;

/** An address as it may be shown or saved. */
export function withoutLogin(address: string): string {
  return address.replace(LOGIN, '$1');
}

export function endpointOf(settings: Address): Endpoint {
  const provider = PROVIDERS[settings.provider];
  const [address = '', query = ''] = withoutLogin(settings.baseUrl || provider.baseUrl).split(
    /\?(.*)/,
  );
  // People often paste the address of the call, not of the API.
  const baseUrl = address.replace(/(\/chat\/completions|\/messages|\/api\/chat)?\/{0,9}$/, '');
  const url = parseUrl(baseUrl);
  const ownAddress =
    url !== undefined &&
    (url.origin === parseUrl(provider.baseUrl)?.origin ||
      (url.protocol === 'https:' && provider.hosts?.test(url.host) === true));
  // Azure's portal shows the address of the resource, without the API's path.
  const path = settings.provider === 'azure' && url?.pathname === '/' ? '/openai/v1' : '';
  return {
    baseUrl: baseUrl + path,
    query,
    login: LOGIN.exec(settings.baseUrl)?.[2],
    host: url?.host ?? '',
    needsKey: provider.keyVariable !== undefined && ownAddress,
    batch: provider.batch !== undefined,
    ownAddress,
  };
}

/** A warning if the key would travel unencrypted to another computer. */
export function keyWarning(settings: Address, apiKey: string | undefined): Message | undefined {
  const { baseUrl, login } = endpointOf(settings);
  const url = parseUrl(baseUrl);
  if (!(apiKey || login) || url?.protocol !== 'http:' || isThisComputer(url.href)) return undefined;
  return message('unencrypted-key', { host: url.host });
}

/** Reads lines of the form `Name: value`. Undefined if a line has another form. */
export function parseHeaders(text: string): Record<string, string> | undefined {
  const headers: Record<string, string> = {};
  for (const line of text.split('\n').filter((it) => it.trim())) {
    const [, name, value] = /^([\w-]+):\s*([ -~]+)$/.exec(line.trim()) ?? [];
    if (!name || !value) return undefined;
    headers[name] = value;
  }
  return headers;
}

export function isLocal({ provider, baseUrl }: Address): boolean {
  return PROVIDERS[provider].local ?? isThisComputer(baseUrl);
}

export function isThisComputer(address: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(parseUrl(address)?.hostname ?? '');
}

function parseUrl(address: string): URL | undefined {
  // A custom provider has no address of its own, and an error takes long to make.
  if (address === '') return undefined;
  try {
    return new URL(address);
  } catch {
    return undefined;
  }
}

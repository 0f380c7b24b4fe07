import type { Host } from '../host';
import { ollamaModels } from './apis/ollama';
import type { ModelName } from './model-table';
import { type Credentials, endpointOf } from './providers';
import { LOOK_UP_TIMEOUT, transportTo } from './transport';

const OLLAMA_PORT = ':11434';
const OLLAMA_CLOUD = 'ollama.com';

function isOllama(settings: ModelName): boolean {
  return settings.provider === 'ollama' || endpointOf(settings).host.endsWith(OLLAMA_PORT);
}

/** The host that notes end up at, by the settings alone. Ollama passes its cloud models on. */
export function namedDestination(settings: ModelName): string {
  const isCloud = isOllama(settings) && /[-:]cloud$/i.test(settings.model);
  return isCloud ? OLLAMA_CLOUD : endpointOf(settings).host;
}

/** The same, but Ollama is asked, since a copy of a cloud model can have any name. */
export async function findDestination(
  host: Pick<Host, 'http' | 'clock'>,
  settings: ModelName,
  credentials: Credentials,
  signal?: AbortSignal,
): Promise<string> {
  if (!isOllama(settings) || settings.model === '') return namedDestination(settings);
  const transport = transportTo(host, settings, credentials)(LOOK_UP_TIMEOUT, signal);
  // A server that does not answer this gets no note either, and the build reports it.
  const models = await ollamaModels(transport).catch(() => []);
  const names = [settings.model, `${settings.model}:latest`].map((name) => name.toLowerCase());
  const remote = models.find(({ name }) => names.includes(name.toLowerCase()))?.remote_host;
  return remote ? new URL(remote).host : namedDestination(settings);
}

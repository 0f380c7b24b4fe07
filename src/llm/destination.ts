import * as z from 'zod/mini';
import type { Host } from '../host';
import { parseJson } from '../util/json';
import { callLocalServer } from './apis/ollama';
import { type Credentials, endpointOf, type LlmSettings } from './providers';
import { transportTo } from './transport';

const LOOK_UP_TIMEOUT = 5000;
const OLLAMA_PORT = ':11434';
const OLLAMA_CLOUD = 'ollama.com';

const tags = z.object({
  models: z.array(
    z.object({ name: z.string(), remote_host: z.catch(z.optional(z.url()), undefined) }),
  ),
});

type Connection = Pick<LlmSettings, 'provider' | 'baseUrl' | 'model'>;

function isOllama(settings: Connection): boolean {
  return settings.provider === 'ollama' || endpointOf(settings).host.endsWith(OLLAMA_PORT);
}

/** The host that notes end up at, by the settings alone. Ollama passes its cloud models on. */
export function namedDestination(settings: Connection): string {
  const isCloud = isOllama(settings) && /[-:]cloud$/i.test(settings.model);
  return isCloud ? OLLAMA_CLOUD : endpointOf(settings).host;
}

/** The same, but Ollama is asked, since a copy of a cloud model can have any name. */
export async function findDestination(
  host: Pick<Host, 'http' | 'clock'>,
  settings: Connection,
  credentials: Credentials,
  signal?: AbortSignal,
): Promise<string> {
  if (!isOllama(settings) || settings.model === '') return namedDestination(settings);
  const transport = transportTo(host, settings, credentials)(LOOK_UP_TIMEOUT, signal);
  // A server that does not answer this gets no note either, and the build reports it.
  const body = await callLocalServer(transport, '/api/tags').catch(() => '');
  const names = [settings.model, `${settings.model}:latest`].map((name) => name.toLowerCase());
  const remote = tags
    .safeParse(parseJson(body))
    .data?.models.find(({ name }) => names.includes(name.toLowerCase()))?.remote_host;
  return remote ? new URL(remote).host : namedDestination(settings);
}

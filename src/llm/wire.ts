import { messageOf } from '../errors';
import type { Host, HttpRequest, HttpResponse } from '../host';
import { faultOf, ProviderError, redact, type Origin } from './faults';
import { Postponed } from './model';
import { endpointOf, type LlmSettings } from './providers';

/** The way to one endpoint, with its key, a time limit and a signal to cancel by. */
export interface Wire extends Origin {
  baseUrl: string;
  /** The body of a successful reply. Rejects only with `ProviderError` or `Postponed`. */
  send(request: Omit<HttpRequest, 'signal'>): Promise<string>;
}

export type OpenWire = (timeout: number, signal?: AbortSignal) => Wire;

export function wireTo(
  { http, clock }: Pick<Host, 'http' | 'clock'>,
  settings: Pick<LlmSettings, 'provider' | 'baseUrl' | 'model'>,
  key: string | undefined,
): OpenWire {
  const { baseUrl, host } = endpointOf(settings);
  const apiKey = key?.trim() || undefined;
  const origin = { host, model: settings.model, apiKey };

  return (timeout, signal) => ({
    ...origin,
    baseUrl,
    async send(request) {
      if (signal?.aborted) throw new Postponed('cancelled');
      if (apiKey && /[^ -~]/.test(apiKey)) {
        const message = 'The API key holds a line break or another character that no key has.';
        throw new ProviderError({ kind: 'key', message });
      }
      const over = new AbortController();
      const end = () => over.abort();
      signal?.addEventListener('abort', end);
      let response: HttpResponse | void;
      try {
        // Obsidian cannot abort a request, so the clock is raced against it.
        response = await Promise.race([
          http({ ...request, signal: over.signal }),
          clock.sleep(timeout, over.signal),
        ]);
      } catch (error) {
        if (signal?.aborted) throw new Postponed('cancelled');
        const message = `No answer came from ${host}, so check that the server is running (${redact(causeOf(error), apiKey)}).`;
        throw new ProviderError({ kind: 'unreachable', message });
      } finally {
        signal?.removeEventListener('abort', end);
        end();
      }
      if (!response) {
        if (signal?.aborted) throw new Postponed('cancelled');
        const message = `${host} did not answer within ${Math.round(timeout / 10) / 100} s.`;
        throw new ProviderError({ kind: 'timeout', message });
      }
      if (response.status >= 200 && response.status < 300) return response.body;
      throw new ProviderError(faultOf(response, origin, clock.now()), response.status);
    },
  });
}

/** Node reports a host with several addresses as one error without a message. */
function causeOf(error: unknown): string {
  const { errors } = Object(error) as { errors?: unknown };
  return messageOf(Array.isArray(errors) ? errors[0] : error);
}

export function bearer({ apiKey }: Wire): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

export function sendJson(
  wire: Wire,
  method: string,
  url: string,
  headers: Record<string, string>,
  body?: object,
): Promise<string> {
  if (!body) return wire.send({ url, method, headers });
  const json = { ...headers, 'content-type': 'application/json' };
  return wire.send({ url, method, headers: json, body: JSON.stringify(body) });
}

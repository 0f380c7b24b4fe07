import { messageOf } from '../errors';
import type { Host, HttpRequest, HttpResponse } from '../host';
import { message } from '../messages/message';
import { classifyError, ProviderError, redact, type ResponseOrigin } from './faults';
import { Postponed } from './model';
import { endpointOf, type LlmSettings } from './providers';

/** HTTP to one endpoint, with its key, a time limit and a signal to cancel by. */
export interface Transport extends ResponseOrigin {
  baseUrl: string;
  /** The body of a successful reply. Rejects only with `ProviderError` or `Postponed`. */
  send(request: Omit<HttpRequest, 'signal'>): Promise<string>;
}

export type OpenTransport = (timeout: number, signal?: AbortSignal) => Transport;

export function transportTo(
  { http, clock }: Pick<Host, 'http' | 'clock'>,
  settings: Pick<LlmSettings, 'provider' | 'baseUrl' | 'model'>,
  key: string | undefined,
): OpenTransport {
  const { baseUrl, host } = endpointOf(settings);
  const apiKey = key?.trim() || undefined;
  const origin = { host, model: settings.model, apiKey };

  return (timeout, signal) => ({
    ...origin,
    baseUrl,
    async send(request) {
      if (signal?.aborted) throw new Postponed('cancelled');
      if (apiKey && /[^ -~]/.test(apiKey)) {
        throw new ProviderError({ kind: 'key', message: message('malformed-key') });
      }
      const controller = new AbortController();
      const end = () => controller.abort();
      signal?.addEventListener('abort', end);
      let response: HttpResponse | void;
      try {
        // Obsidian cannot abort a request, so the clock is raced against it.
        response = await Promise.race([
          http({ ...request, signal: controller.signal }),
          clock.sleep(timeout, controller.signal),
        ]);
      } catch (error) {
        if (signal?.aborted) throw new Postponed('cancelled');
        const params = { host, cause: redact(causeOf(error), apiKey) };
        throw new ProviderError({ kind: 'unreachable', message: message('unreachable', params) });
      } finally {
        signal?.removeEventListener('abort', end);
        end();
      }
      if (!response) {
        if (signal?.aborted) throw new Postponed('cancelled');
        const params = { host, seconds: Math.round(timeout / 10) / 100 };
        throw new ProviderError({ kind: 'timeout', message: message('timed-out', params) });
      }
      if (response.status >= 200 && response.status < 300) return response.body;
      throw new ProviderError(classifyError(response, origin, clock.now()), response.status);
    },
  });
}

/** Node reports a host with several addresses as one error without a message. */
function causeOf(error: unknown): string {
  const { errors } = Object(error) as { errors?: unknown };
  return messageOf(Array.isArray(errors) ? errors[0] : error);
}

export function bearer({ apiKey }: Transport): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

export function sendJson(
  transport: Transport,
  method: string,
  url: string,
  headers: Record<string, string>,
  body?: object,
): Promise<string> {
  if (!body) return transport.send({ url, method, headers });
  const json = { ...headers, 'content-type': 'application/json' };
  return transport.send({ url, method, headers: json, body: JSON.stringify(body) });
}

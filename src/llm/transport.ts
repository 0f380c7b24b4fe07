import { messageOf } from '../errors';
import type { Host, HttpRequest, HttpResponse } from '../host';
import { message } from '../messages/message';
import type { Fault } from './call';
import { ProviderError, redact, responseError, type ResponseOrigin } from './faults';
import { Postponed } from './model';
import type { ModelName } from './model-table';
import { type Credentials, endpointOf } from './providers';

export type Outgoing = Omit<HttpRequest, 'signal'>;

/** HTTP to one endpoint, with its credentials, a time limit and a signal to cancel by. */
export interface Transport extends ResponseOrigin {
  baseUrl: string;
  /** The header that carries the key, where the API takes it as OpenAI's does. */
  authorization: Record<string, string>;
  /** The response, whatever its status. Rejects only with `ProviderError` or `Postponed`. */
  exchange(request: Outgoing): Promise<HttpResponse>;
  errorOf(response: HttpResponse): ProviderError;
}

/** Resolves with the fault when a call has taken too long, or at once when `signal` aborts. */
export type TimeLimit = (signal: AbortSignal) => Promise<Fault>;

/** A limit may be a number of milliseconds. */
export type OpenTransport = (limit: TimeLimit | number, signal?: AbortSignal) => Transport;

/** The reason for aborting what is no longer needed. Without one, each abort makes a new error. */
export const ENDED = new Error('The call has ended.');

/** Milliseconds for a call that only asks about a model. */
export const LOOK_UP_TIMEOUT = 5000;

export function transportTo(
  { http, clock }: Pick<Host, 'http' | 'clock'>,
  settings: ModelName,
  { apiKey: key, headers: extraHeaders = {} }: Credentials,
): OpenTransport {
  const { baseUrl, query, host, login } = endpointOf(settings);
  const apiKey = key?.trim() || undefined;
  const extra = Object.entries(extraHeaders).map(([name, it]) => [name.toLowerCase(), it] as const);
  const basic = login ? basicToken(login) : '';
  const password = /:([ -~]*)$/.exec(atob(basic))?.[1] ?? '';
  const secrets = [apiKey ?? '', basic, password, ...extra.map(([, value]) => value)];
  const origin = { host, model: settings.model, apiKey, secrets };
  const isAzure = settings.provider === 'azure' || query.includes('api-version=');
  const authorization: Record<string, string> = apiKey
    ? { authorization: `Bearer ${apiKey}`, ...(isAzure && { 'api-key': apiKey }) }
    : {};

  const after =
    (timeout: number): TimeLimit =>
    async (signal) => {
      await clock.sleep(timeout, signal);
      return { kind: 'timeout', message: message('no-answer', { host, seconds: timeout / 1000 }) };
    };

  return (limit, signal) => ({
    ...origin,
    baseUrl,
    authorization,
    errorOf: (response) => responseError(response, origin, clock.now()),
    async exchange(request) {
      if (signal?.aborted) throw new Postponed('cancelled');
      if (secrets.some((secret) => /[^ -~]/.test(secret))) {
        throw new ProviderError({ kind: 'key', message: message('malformed-key') });
      }
      const url = query
        ? `${request.url}${request.url.includes('?') ? '&' : '?'}${query}`
        : request.url;
      const headers = {
        ...(basic && { authorization: `Basic ${basic}` }),
        ...request.headers,
        ...Object.fromEntries(extra),
      };
      const controller = new AbortController();
      const end = () => controller.abort(ENDED);
      signal?.addEventListener('abort', end);
      let result: HttpResponse | Fault;
      try {
        // Obsidian cannot abort a request, so the clock is raced against it.
        result = await Promise.race([
          http({ ...request, url, headers, signal: controller.signal }),
          (typeof limit === 'number' ? after(limit) : limit)(controller.signal),
        ]);
      } catch (error) {
        const cause = redact(causeOf(error), origin);
        result = { kind: 'unreachable', message: message('unreachable', { host, cause }) };
      } finally {
        signal?.removeEventListener('abort', end);
        end();
      }
      if ('status' in result) return result;
      throw signal?.aborted ? new Postponed('cancelled') : new ProviderError(result);
    },
  });
}

/** Percent escapes stand for bytes of UTF-8, and so do other characters once they are escaped. */
function basicToken(login: string): string {
  const escaped = login.replace(/[^ -~]+/g, encodeURIComponent);
  const bytes = escaped.replace(/%([\da-f]{2})/gi, (_, hex: string) =>
    String.fromCharCode(parseInt(hex, 16)),
  );
  return btoa(bytes.includes(':') ? bytes : `${bytes}:`);
}

/** Node reports a host with several addresses as one error without a message. */
function causeOf(error: unknown): string {
  const { errors } = Object(error) as { errors?: unknown };
  return messageOf(Array.isArray(errors) ? errors[0] : error);
}

export function isSuccess({ status }: HttpResponse): boolean {
  return status >= 200 && status < 300;
}

export function jsonRequest(
  method: string,
  url: string,
  headers: Record<string, string>,
  body?: object,
): Outgoing {
  if (!body) return { url, method, headers };
  const json = { ...headers, 'content-type': 'application/json' };
  return { url, method, headers: json, body: JSON.stringify(body) };
}

/** The body of a successful response. */
export async function send(transport: Transport, request: Outgoing): Promise<string> {
  const response = await transport.exchange(request);
  if (isSuccess(response)) return response.body;
  throw transport.errorOf(response);
}

/**
 * The lines of a successful body: as they arrive if the host streams, and else at the end. Returns
 * the whole response. If the connection breaks, the lines so far come before the error.
 */
export async function* streamLines(
  transport: Transport,
  request: Outgoing,
): AsyncGenerator<string, HttpResponse> {
  let unread = '';
  let received = 0;
  let hasEnded = false;
  let wake = () => {};
  const onText = (text: string) => {
    request.onText?.(text);
    unread += text;
    received += text.length;
    wake();
  };
  const exchange = transport.exchange({ ...request, onText });
  const end = (response?: HttpResponse) => {
    if (response && isSuccess(response)) unread += `${response.body.slice(received)}\n`;
    hasEnded = true;
    wake();
  };
  exchange.then(end, () => end());

  for (;;) {
    const lines = unread.split('\n');
    unread = lines.pop() ?? '';
    if (lines.length > 0) yield* lines;
    else if (hasEnded) return exchange;
    else await new Promise<void>((resolve) => (wake = resolve));
  }
}

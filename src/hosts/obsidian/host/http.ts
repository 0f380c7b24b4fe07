import { requestUrl } from 'obsidian';
import { type Http, type HttpRequest, type HttpResponse, PROVIDERS } from '../../../index';

const VENDORS = Object.values(PROVIDERS)
  .filter(({ baseUrl }) => baseUrl.startsWith('https:'))
  .map(({ baseUrl }) => `${new URL(baseUrl).origin}/`);

/**
 * Obsidian has two transports, and neither is enough. `fetch` can abort and can refuse a redirect,
 * but needs CORS. `requestUrl` ignores CORS and sees every header, but follows redirects and runs
 * to its end.
 *
 * The vendors' own APIs get `requestUrl`, for their rate-limit headers. Any other address gets
 * `fetch` if a free probe shows that it works. The choice comes before sending, because a `fetch`
 * that CORS rejects may still have been served and billed.
 */
export function obsidianHttp(): Http {
  const transports = new Map<string, Http>();

  return async (request) => {
    const { url } = request;
    if (VENDORS.some((vendor) => url.startsWith(vendor))) return throughObsidian(request);

    const send = transports.get(url) ?? (await probe(request));
    try {
      const response = await send(request);
      // CORS hides Retry-After by default. An address that answered itself is no redirect.
      const waitIsHidden = response.status === 429 && !response.headers['retry-after'];
      transports.set(url, waitIsHidden ? throughObsidian : send);
      return response;
    } catch (error) {
      transports.delete(url);
      throw error;
    }
  };
}

/** Meets the same CORS checks as the request, but carries neither its key nor its body. */
async function probe({ url, headers, signal }: HttpRequest): Promise<Http> {
  const blank = Object.fromEntries(Object.keys(headers).map((name) => [name, '']));
  try {
    await throughFetch({ url, method: 'GET', headers: blank, signal });
    return throughFetch;
  } catch {
    return throughObsidian;
  }
}

async function throughFetch({ url, body, ...init }: HttpRequest): Promise<HttpResponse> {
  const response = await window.fetch(url, { ...init, body: payload(body), redirect: 'manual' });
  // The browser keeps the status and the target of a redirect to itself.
  if (response.type === 'opaqueredirect') return { status: 307, headers: {}, body: '' };
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: await response.text(),
  };
}

async function throughObsidian(request: HttpRequest): Promise<HttpResponse> {
  const { url, method, signal } = request;
  const { 'content-length': _, ...headers } = lowerCased(request.headers);
  const contentType = headers['content-type'];
  const body = payload(request.body);
  const response = await unlessAborted(signal, () =>
    requestUrl({ url, method, headers, contentType, body, throw: false }),
  );
  return { status: response.status, headers: lowerCased(response.headers), body: response.text };
}

/** Stops waiting for work that cannot itself be stopped. */
function unlessAborted<T>(signal: AbortSignal, work: () => Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = () => reject(new Error('The request was aborted.'));
    if (signal.aborted) return abort();
    signal.addEventListener('abort', abort);
    void work()
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

function payload(body: HttpRequest['body']): string | ArrayBuffer | undefined {
  return typeof body === 'object' ? new Uint8Array(body).buffer : body;
}

function lowerCased(headers: Record<string, string>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]),
  );
}

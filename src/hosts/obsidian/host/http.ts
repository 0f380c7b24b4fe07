import { requestUrl } from 'obsidian';
import { type Http, type HttpRequest, type HttpResponse, PROVIDERS } from '../../../index';

const VENDORS = Object.values(PROVIDERS)
  .filter(({ baseUrl }) => baseUrl.startsWith('https:'))
  .map(({ baseUrl }) => `${new URL(baseUrl).origin}/`);

/** Anthropic allows CORS only to requests that carry this header. */
const ANTHROPIC_CORS = { 'anthropic-dangerous-direct-browser-access': 'true' };

/**
 * Obsidian has two transports, and neither is enough. `fetch` can stream, abort and refuse a
 * redirect, but needs CORS. `requestUrl` ignores CORS and sees every header, but follows redirects,
 * runs to its end, and only then hands over the reply.
 *
 * An address gets `fetch` if a free probe shows that it works. The choice comes before sending,
 * because a `fetch` that CORS rejects may still have been served and billed. The vendors' own APIs
 * redirect nowhere, so they need `fetch` only for streams.
 */
export function obsidianHttp(): Http {
  const transports = new Map<string, Http>();

  return async (request) => {
    const { url } = request;
    const isVendor = VENDORS.some((vendor) => url.startsWith(vendor));
    if (isVendor && !request.onText) return throughObsidian(request);

    const send = transports.get(url) ?? (await probe(request));
    try {
      const response = await send(request);
      // CORS hides Retry-After by default. An address that answered itself is no redirect.
      const waitIsHidden = response.status === 429 && !response.headers['retry-after'];
      // An Anthropic account can forbid requests from browsers.
      const isForbidden =
        send === throughFetch && response.status === 401 && /\bCORS\b/.test(response.body);
      transports.set(url, waitIsHidden || isForbidden ? throughObsidian : send);
      return isForbidden ? await throughObsidian(request) : response;
    } catch (error) {
      // Some vendors leave the CORS headers off their errors, which `fetch` then cannot show.
      if (isVendor && !request.signal.aborted) transports.set(url, throughObsidian);
      else transports.delete(url);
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

async function throughFetch({ url, body, onText, ...init }: HttpRequest): Promise<HttpResponse> {
  const headers = { ...init.headers, ...('anthropic-version' in init.headers && ANTHROPIC_CORS) };
  onText?.('');
  const response = await window.fetch(url, {
    ...init,
    headers,
    body: payload(body),
    redirect: 'manual',
  });
  // The browser keeps the status and the target of a redirect to itself.
  if (response.type === 'opaqueredirect') return { status: 307, headers: {}, body: '' };
  return {
    status: response.status,
    headers: Object.fromEntries(response.headers),
    body: await (onText && response.ok && response.body
      ? readInPieces(response.body, onText)
      : response.text()),
  };
}

async function readInPieces(body: ReadableStream<Uint8Array>, onText: (text: string) => void) {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  let whole = '';
  for (let piece; !(piece = await reader.read()).done;) {
    const text = decoder.decode(piece.value, { stream: true });
    whole += text;
    onText(text);
  }
  return whole;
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

import { request as plainRequest } from 'node:http';
import { type RequestOptions, request as secureRequest } from 'node:https';
import { checkServerIdentity } from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import type { Http, HttpRequest, HttpResponse } from '../../index';

const MOST_REDIRECTS = 5;
const LARGEST_BODY = 400 * 1024 * 1024;

/**
 * HTTP over Node's own client, since its `fetch` gives up after 300 s without headers, which a
 * slow model exceeds. A redirect is followed only within the origin, so neither the key nor the
 * notes reach a server that the user did not name.
 */
export const nodeHttp: Http = async (request) => {
  let url = new URL(request.url);
  request.onText?.('');
  for (let redirects = 0; ; redirects++) {
    const response = await exchange(url, request, await proxyFor(url, request.signal));
    const { location } = response.headers;
    const redirected = [301, 302, 307, 308].includes(response.status) && location !== undefined;
    if (!redirected || redirects === MOST_REDIRECTS) return response;
    const next = new URL(location, url);
    if (next.origin !== url.origin) return response;
    url = next;
  }
};

/** A tunnel through `HTTPS_PROXY`, unless `NO_PROXY` names the host. */
async function proxyFor(url: URL, signal: AbortSignal): Promise<RequestOptions> {
  const proxy = url.protocol === 'https:' ? getProxyForUrl(url.href) : '';
  // ALL_PROXY may name a SOCKS proxy, which is meant for other programs.
  if (!proxy.startsWith('http')) return {};
  const { HttpsProxyAgent } = await import('https-proxy-agent');
  // As for curl, an address without a scheme means plain HTTP.
  const hasScheme = Object.values(process.env).includes(proxy);
  return {
    agent: new HttpsProxyAgent(hasScheme ? proxy : proxy.replace(/^https/, 'http'), { signal }),
    // For a server known by its IP address, the agent would expect a certificate for localhost.
    checkServerIdentity: (_, certificate) => checkServerIdentity(url.hostname, certificate),
  };
}

function exchange(url: URL, request: HttpRequest, route: RequestOptions): Promise<HttpResponse> {
  const { method, headers, signal, onText } = request;
  const send = url.protocol === 'https:' ? secureRequest : plainRequest;
  // llama.cpp offers to keep a connection, but closes it after a stream. So a stream gets its own.
  const agent = onText ? false : undefined;
  return new Promise((resolve, reject) => {
    const outgoing = send(url, { method, headers, signal, agent, ...route }, (incoming) => {
      const status = incoming.statusCode ?? 0;
      let body = '';
      incoming.setEncoding('utf8').on('data', (text: string) => {
        body += text;
        if (body.length > LARGEST_BODY) incoming.destroy(new Error('The reply is too large.'));
        else if (status < 300) onText?.(text);
      });
      incoming.on('error', reject);
      incoming.on('end', () => {
        const fields = Object.entries(incoming.headers).map(
          ([name, it]) => [name, String(it)] as const,
        );
        // Or the abort that follows each call would close it, with an error that is slow to make.
        if (onText) outgoing.destroy();
        resolve({ status, headers: Object.fromEntries(fields), body });
      });
    });
    outgoing.on('error', reject);
    outgoing.end(request.body);
  });
}

import { request as plainRequest } from 'node:http';
import { request as secureRequest } from 'node:https';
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
  for (let redirects = 0; ; redirects++) {
    const response = await exchange(url, request);
    const { location } = response.headers;
    const redirected = [301, 302, 307, 308].includes(response.status) && location !== undefined;
    if (!redirected || redirects === MOST_REDIRECTS) return response;
    const next = new URL(location, url);
    if (next.origin !== url.origin) return response;
    url = next;
  }
};

function exchange(url: URL, { method, headers, body, signal }: HttpRequest): Promise<HttpResponse> {
  const send = url.protocol === 'https:' ? secureRequest : plainRequest;
  return new Promise((resolve, reject) => {
    const outgoing = send(url, { method, headers, signal }, (incoming) => {
      const chunks: Buffer[] = [];
      let size = 0;
      incoming.on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > LARGEST_BODY) incoming.destroy(new Error('The reply is too large.'));
        else chunks.push(chunk);
      });
      incoming.on('error', reject);
      incoming.on('end', () =>
        resolve({
          status: incoming.statusCode ?? 0,
          headers: Object.fromEntries(
            Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]),
          ),
          body: Buffer.concat(chunks).toString('utf8'),
        }),
      );
    });
    outgoing.on('error', reject);
    outgoing.end(body);
  });
}

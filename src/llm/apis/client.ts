// The official `openai` client, over our transport. It also decodes Anthropic's event streams.
import OpenAI, { APIError, type APIPromise } from 'openai';
import type { Stream } from 'openai/streaming';
import type { HttpResponse } from '../../host';
import { parseJson } from '../../util/json';
import { type Outgoing, streamLines, type Transport } from '../transport';
import { END_OF_STREAM } from './api';

/** Servers and proxies mislabel their replies, so a stream is known by its first line. */
const EVENT_LINE = /^(data|event|id|retry)?:/;

export type ClientCall = (client: OpenAI) => Pick<APIPromise<unknown>, 'asResponse'>;

/** What a request needs beside what the client gives it. */
type Extras = Pick<Outgoing, 'headers' | 'onText'>;

/** Makes one call, and returns the body of its reply. */
export async function viaClient(transport: Transport, call: ClientCall): Promise<string> {
  const client = new Client(transport, { headers: transport.authorization });
  return (await client.settle(call(client).asResponse())).text();
}

/** The events of a streamed reply. A reply that comes in one piece is one event. */
export async function* postForEvents(
  transport: Transport,
  url: string,
  body: object,
  extras: Extras,
): AsyncGenerator<unknown> {
  const client = new Client(transport, extras);
  // By address, since `client.chat` brings its tool runners into the bundle.
  const reply = client.post<Stream<unknown>>(url, { body, stream: true });
  const response = await client.settle(reply.asResponse());
  if (!client.isStreaming) {
    yield parseJson(await response.text());
    return;
  }
  try {
    yield* await reply;
    if (client.sawDone) yield END_OF_STREAM;
  } catch (error) {
    if (error instanceof APIError) yield { error: error.error as unknown };
    // Half an event is the end of a stream that broke off.
    else if (!(error instanceof SyntaxError)) throw error;
  }
}

class Client extends OpenAI {
  isStreaming = false;
  sawDone = false;
  /** The client would put an error of its own in place of the transport's. */
  private failure: unknown;

  constructor(
    private readonly transport: Transport,
    private readonly extras: Extras,
  ) {
    const fetch = (url: string | URL | Request, init: RequestInit = {}) =>
      this.respond(url instanceof Request ? url.url : url.toString(), init).catch((error) => {
        this.failure = error;
        throw error;
      });
    super({
      baseURL: transport.baseUrl,
      apiKey: 'set by the transport',
      // With its own `Response`, the client does not test the transport before an upload.
      fetch: Object.assign(fetch, { Response }),
      maxRetries: 0,
      timeout: 2 ** 31 - 1,
      logLevel: 'off',
      dangerouslyAllowBrowser: true,
    });
  }

  /** Rejects as the transport does. */
  settle<T>(call: Promise<T>): Promise<T> {
    return call.catch((error: unknown) => {
      throw this.failure ?? error;
    });
  }

  /** The client keeps only errors in OpenAI's form, and vendors have many others. */
  protected override makeStatusError(
    ...[status, json, text, headers]: [number, object, string | undefined, Headers]
  ): APIError {
    const body = text ?? JSON.stringify(json);
    throw this.transport.errorOf({ status, headers: Object.fromEntries(headers), body });
  }

  private async respond(url: string, init: RequestInit): Promise<Response> {
    const { type, body } = await encode(init.body);
    // The client's own headers describe this machine, and Gemini rejects them.
    const headers = {
      accept: 'application/json',
      ...this.extras.headers,
      ...(type && { 'content-type': type }),
    };
    const request = { ...this.extras, url, method: init.method ?? 'GET', headers, body };
    if (!request.onText) return responseOf(await this.transport.exchange(request));

    const lines = streamLines(this.transport, request);
    let line = await lines.next();
    while (!line.done && line.value.trim() === '') line = await lines.next();
    if (!line.done && EVENT_LINE.test(line.value)) {
      this.isStreaming = true;
      // The client iterates over the body. A web stream in between would cost more than the parsing.
      return Object.defineProperty(new Response(), 'body', {
        value: this.events(line.value, lines),
      });
    }
    while (!line.done) line = await lines.next();
    return responseOf(line.value);
  }

  /** One event at a time, since the client copies the rest of a chunk for each event in it. */
  private async *events(first: string, lines: AsyncIterable<string>): AsyncGenerator<string> {
    let event = `${first}\n`;
    for await (const line of lines) {
      this.sawDone ||= /^data: ?\[DONE\]/.test(line);
      event += `${line}\n`;
      if (line.trim() !== '') continue;
      yield event;
      event = '';
    }
    yield `${event}\n`;
  }
}

function responseOf({ status, headers, body }: HttpResponse): Response {
  return new Response(body || null, {
    status: status >= 200 && status < 600 ? status : 502,
    headers,
  });
}

async function encode(body: RequestInit['body']) {
  if (!body) return {};
  if (typeof body === 'string') return { type: 'application/json', body };
  const form = new Response(body);
  return { type: form.headers.get('content-type'), body: new Uint8Array(await form.arrayBuffer()) };
}

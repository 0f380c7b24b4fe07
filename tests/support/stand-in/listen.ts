import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

export interface Incoming {
  method: string;
  /** With its query. */
  path: string;
  headers: Record<string, any>;
  text: string;
  /** The text as JSON, if it is that. */
  body: any;
}

export interface Outgoing {
  status?: number;
  headers?: Record<string, string>;
  /** A string goes out as it is, and anything else as JSON. */
  body?: unknown;
  /** The pieces of a stream, in place of the body. A function among them is awaited. */
  stream?: (string | (() => Promise<unknown>))[];
  /** Never answers, or with a stream, never ends it. */
  hang?: true;
  /** Drops the connection halfway through the body, or at the end of a stream. */
  drop?: true;
  delay?: number;
}

/** A server on loopback that answers each whole request by a function. */
export async function listen(
  respond: (request: Incoming) => Outgoing | Promise<Outgoing>,
  port = 0,
) {
  const requests: Incoming[] = [];
  const server = createServer((incoming, outgoing) => {
    const chunks: Buffer[] = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', async () => {
      const text = Buffer.concat(chunks).toString();
      const { method = '', url: path = '', headers } = incoming;
      const request = { method, path, headers, text, body: parse(text) };
      requests.push(request);
      let reply: Outgoing;
      try {
        reply = await respond(request);
      } catch (error) {
        reply = { status: 500, body: { error: { message: String(error) } } };
      }
      const sendStream = async (pieces) => {
        outgoing.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers });
        for (const piece of pieces) {
          await (typeof piece === 'string'
            ? new Promise((sent) => outgoing.write(piece, sent))
            : piece());
        }
        if (reply.drop) outgoing.destroy();
        else if (!reply.hang) outgoing.end();
      };
      const send = () => {
        if (reply.stream) return void sendStream(reply.stream);
        const body = typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body ?? {});
        outgoing.writeHead(reply.status ?? 200, {
          'content-type': 'application/json',
          ...reply.headers,
        });
        if (reply.drop) outgoing.write(body.slice(0, body.length / 2), () => outgoing.destroy());
        else outgoing.end(body);
      };
      if (reply.hang && !reply.stream) return;
      if (!reply.delay) return send();
      const timer = setTimeout(send, reply.delay);
      outgoing.on('close', () => clearTimeout(timer));
    });
  });
  await new Promise<void>((resolve, reject) =>
    server.on('error', reject).listen(port, '127.0.0.1', resolve),
  );
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () =>
      new Promise<void>((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}

function parse(text: string) {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

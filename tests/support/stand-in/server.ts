import { Batches } from './batches';
import { callOf, replyTo, type Call, type Misbehaviour, type Vendor } from './chat';
import { embeddings } from './embeddings';
import { listen, type Incoming, type Outgoing } from './listen';

export type { Call, Misbehaviour };
export type Behave = (call: Call, index: number) => Misbehaviour | undefined;

const CHATS: Record<string, Vendor> = {
  '/v1/chat/completions': 'openai',
  '/v1/messages': 'anthropic',
  '/api/chat': 'ollama',
};

/**
 * The tests' model, behind OpenAI's, Anthropic's and Ollama's protocols. It accepts any key and
 * any model name, and derives its answer from the request alone.
 */
export async function startStandIn(options: { port?: number; behave?: Behave } = {}) {
  const calls: Call[] = [];
  const run = (vendor: Vendor, call: Call) => {
    calls.push(call);
    return replyTo(vendor, call, standIn.behave?.(call, calls.length - 1) || undefined);
  };
  const batches = new Batches((vendor, body) => run(vendor, callOf(body, {}, true)));

  async function respond(request: Incoming): Promise<Outgoing> {
    const { method, path, body, headers } = request;
    if (method === 'POST' && CHATS[path]) {
      if (Array.isArray(body?.messages)) return run(CHATS[path], callOf(body, headers));
      return { status: 400, body: { error: { message: 'The request has no messages.' } } };
    }
    if (/^\/v1\/models(\?|$)/.test(path)) {
      return { body: { object: 'list', data: [{ id: 'stand-in', object: 'model' }] } };
    }
    if (path === '/v1/embeddings') return { body: embeddings(body) };
    if (path === '/api/tags') return { body: { models: [{ name: 'stand-in' }] } };
    const missing = { status: 404, body: { error: { message: `Nothing is at ${path}.` } } };
    return (await batches.respond(request)) ?? missing;
  }

  const server = await listen(
    async (request) =>
      (await standIn.intercept?.(request, () => respond(request))) ?? respond(request),
    options.port,
  );
  const standIn = {
    url: `${server.origin}/v1`,
    /** The calls to the model, direct or in batch jobs. */
    calls,
    /** Every HTTP request. */
    requests: server.requests,
    batches,
    behave: options.behave,
    /** Answers any HTTP request in the server's place. */
    intercept: undefined as
      | ((
          request: Incoming,
          proceed: () => Promise<Outgoing>,
        ) => Promise<Outgoing | undefined> | Outgoing | undefined)
      | undefined,
    close: server.close,
  };
  return standIn;
}

export type StandIn = Awaited<ReturnType<typeof startStandIn>>;

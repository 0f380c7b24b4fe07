import { nodeHttp } from '../../src/hosts/node/http';
import type { Request } from '../../src/llm/model';
import { openSession, type Session, type SessionOptions } from '../../src/llm/session';
import { inWords } from '../../src/messages/message';
import { settingsSchema } from '../../src/settings';
import { memoryHost } from '../support/memory-host';
import { startStandIn, type Behave } from '../support/stand-in/server';

export const KEY = 'test-key-0123456789';
export const SCHEMA = { type: 'object', properties: { a: { type: 'number' } } };

const cleanups: (() => unknown)[] = [];
afterEach(async () => {
  for (const cleanup of cleanups.splice(0).reverse()) await cleanup();
});

/**
 * A stand-in, and a host that reaches it over real HTTP. Time is virtual: whenever nothing but
 * hanging calls are under way, the clock skips to its next timer.
 */
export async function setUp(overrides = {}, behave?: Behave, notes = {}) {
  const timers = new Set<{ at: number; wake: () => void }>();
  const load = { now: 0, peak: 0, hanging: 0, paused: 0 };
  let pauses = new AbortController();
  const starts: number[] = [];
  const sleeps: number[] = [];
  const epoch = new Date(2026, 2, 1, 1).getTime();
  let elapsed = 0;
  const ticker = setInterval(() => {
    if (load.now > load.hanging + load.paused || timers.size === 0) return;
    elapsed = Math.min(...[...timers].map(({ at }) => at));
    for (const timer of [...timers]) if (timer.at <= elapsed) timer.wake();
  }, 1);

  const server = await startStandIn({
    behave(call, index) {
      const quirk = self.behave?.(call, index);
      if (quirk?.hang) load.hanging++;
      return quirk;
    },
  });
  const host = memoryHost(notes, {
    async http(request) {
      if (request.method === 'POST') starts.push(elapsed);
      load.peak = Math.max(load.peak, ++load.now);
      try {
        return await nodeHttp(self.streams ? request : { ...request, onText: undefined });
      } catch (error) {
        pauses.abort();
        pauses = new AbortController();
        throw error;
      } finally {
        load.now--;
        if (request.signal.aborted && load.hanging > 0) load.hanging--;
      }
    },
    clock: {
      now: () => epoch + elapsed,
      yieldToUi: async () => {},
      sleep: (ms, signal) =>
        new Promise((resolve) => {
          if (signal?.aborted) return resolve();
          const wake = () => {
            timers.delete(timer);
            signal?.removeEventListener('abort', wake);
            resolve();
          };
          const timer = { at: elapsed + ms, wake };
          sleeps.push(ms);
          timers.add(timer);
          signal?.addEventListener('abort', wake);
        }),
    },
  });
  const settings = settingsSchema.parse({
    provider: 'custom',
    baseUrl: server.url,
    model: 'stand-in',
    ...overrides,
  });
  const self = {
    server,
    calls: server.calls,
    host,
    settings,
    behave,
    load,
    timers,
    starts,
    sleeps,
    /** Whether the host hands over a reply as it arrives, which `requestUrl` does not. */
    streams: true,
    elapsed: () => elapsed,
    skip: (ms) => void (elapsed += ms),
    /** A piece of a stream that lets this much time pass, once the client has read the last one. */
    pause: (ms) => async () => {
      const { signal } = pauses;
      for (let turn = 0; turn < 5; turn++) await new Promise(setImmediate);
      load.paused++;
      await host.clock.sleep(ms, signal);
      load.paused--;
    },
    async open(options: SessionOptions = {}, changes = {}): Promise<Session> {
      const session = await openSession(
        host,
        { ...settings, ...changes },
        { apiKey: KEY, gate: async () => {}, ...options },
      );
      cleanups.push(() => session.close().catch(() => {}));
      return session;
    },
  };
  cleanups.push(() => clearInterval(ticker), server.close);
  return self;
}

export function request(user = 'notes', more: Partial<Request> = {}): Request {
  return {
    step: 'write',
    system: 'Instructions',
    user,
    expectedTokens: 100,
    notes: [`${user.slice(0, 20)}.md`],
    priority: 0,
    usable: () => true,
    ...more,
  };
}

export const planRequest = (user = 'plan', more: Partial<Request> = {}) =>
  request(user, {
    step: 'plan',
    schema: SCHEMA,
    usable: (text) => 'a' in JSON.parse(text),
    ...more,
  });

export const manyRequests = (count: number, more: Partial<Request> = {}) =>
  Array.from({ length: count }, (_, index) => request(`r${index}`, more));

/** Each reply in words, or why its request was postponed. */
export const askAll = (session: Session, requests: Request[]) =>
  Promise.all(
    requests.map((it) => session.ask(it).then(inWords, (error) => error.reason ?? error)),
  );

/** Halves as the pipeline does, and returns the notes that failed. */
export async function askHalving(session: Session, notes: string[]): Promise<string[]> {
  const reply = await session.ask(request(notes.join(' '), { notes }));
  if (reply.ok) return [];
  if (!reply.failure.halve || notes.length === 1) return notes;
  const middle = Math.ceil(notes.length / 2);
  const halves = [notes.slice(0, middle), notes.slice(middle)];
  return (await Promise.all(halves.map((half) => askHalving(session, half)))).flat();
}

export const httpError = (status: number, message: string, more = {}) => ({
  status,
  body: { error: { message, ...more } },
});

export const OK = { ok: true, text: 'OK' };

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { build } from '../../src/compile/build';
import { CHECK_PROMPT } from '../../src/compile/request/prompts';
import { settingsSchema } from '../../src/settings';
import { withoutState } from '../../src/wiki/page/state-line';
import { memoryHost, realClock } from './memory-host';
import { answer } from './stand-in/answer';
import { answerTo, callOf } from './stand-in/chat';

export const EXAMPLES = join(__dirname, '../../examples/vault');
export const TODAY = new Date(2026, 2, 1, 12).getTime();

export function readFolder(folder) {
  const names = readdirSync(folder, { recursive: true, encoding: 'utf8' }).sort();
  const files = names.filter((name) => statSync(join(folder, name)).isFile());
  return Object.fromEntries(
    files.map((name) => [name.replaceAll('\\', '/'), readFileSync(join(folder, name), 'utf8')]),
  );
}

/** The reply to a plan request that puts all its notes on a page named after their room. */
export function onePageFor(request) {
  const topic = /^Room: (?:.*\/)?(.*)/.exec(request)![1];
  const ids = [...request.matchAll(/<note id="(\w+)"/g)].map(([, id]) => id);
  return JSON.stringify({ notes: ids.map((id) => ({ id, topic })) });
}

/**
 * A vault in memory, with the stand-in's answers behind the real client and no socket between.
 * Set `reply` to answer otherwise: with a text, an HTTP status, or undefined for the stand-in's.
 */
export function workshop(files, defaults = {}) {
  let now = TODAY;
  const clock = {
    ...realClock,
    now: () => now,
    // Backoff passes at once. Timeouts and the lock's heartbeat are longer, and never come.
    sleep: async (ms, signal?) => {
      if (ms >= 10_000) return realClock.sleep(ms, signal);
      await new Promise(setImmediate);
      now += ms;
    },
  };
  const http = async ({ method, body }) => {
    if (method !== 'POST') return { status: 404, headers: {}, body: '' };
    const { messages, response_format } = JSON.parse(String(body));
    const [system, user] = messages.map((message) => message.content);
    const step = system?.startsWith?.(CHECK_PROMPT) ? 'check' : response_format ? 'plan' : 'write';
    const seen = Array.isArray(user) && callOf({ messages }, {});
    const call = seen || { step, system, user };
    const usual = () => (seen ? answerTo(seen) : answer(system, user));
    shop.calls.push(call);
    const content = (await shop.reply?.(call, usual)) ?? usual();
    const failed = typeof content === 'number';
    const choices = [{ index: 0, finish_reason: 'stop', message: { role: 'assistant', content } }];
    return {
      status: failed ? content : 200,
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(failed ? { error: { message: 'It went wrong.' } } : { choices }),
    };
  };
  const host = memoryHost(files, { clock, http: http as any });
  const settings = (more = {}) =>
    settingsSchema.parse({
      provider: 'custom',
      baseUrl: 'http://127.0.0.1:1/v1',
      model: 'stand-in',
      ...defaults,
      ...more,
    });

  const shop = {
    ...host,
    calls: [] as any[],
    reply: undefined as any,
    settings,
    /** Builds, with `calls` and `writes` showing this build alone. */
    build(run: any = {}) {
      shop.calls.length = 0;
      shop.writes.length = 0;
      return build(shop, { ...run, settings: settings(run.settings) });
    },
    /** Our pages of these kinds, as path and text. */
    pages: (...kinds): [string, string][] =>
      [...host.vault].filter(([, text]) => {
        const kind = /^room-wiki-id: [^]*?^kind: (\w+)/m.exec(text)?.[1];
        return kind && (kinds.length === 0 || kinds.includes(kind));
      }),
    /** The text of our pages, without their state lines. */
    text: (...kinds) =>
      shop
        .pages(...kinds)
        .map(([, text]) => withoutState(text))
        .join('\n'),
    pageWith: (words) => shop.pages('topic', 'merged').find(([, text]) => text.includes(words))![0],
    edit(path, from, to) {
      const before = host.vault.get(path);
      const after = before.replace(from, to);
      if (after === before) throw new Error(`${path} does not hold ${from}`);
      host.vault.set(path, after);
    },
    move(from, to) {
      host.vault.set(to, host.vault.get(from)).delete(from);
    },
  };
  return shop;
}

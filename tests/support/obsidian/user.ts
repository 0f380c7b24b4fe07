import { setTimeout as sleep } from 'node:timers/promises';

/** A window that runs the plugin: in jsdom, or in Chromium. */
export interface Driver {
  /** Calls a method of the TestHost. */
  call(method: string, ...args): Promise<any>;
  /** Acts on the control of that name, and throws if there is none. */
  act(name: string, action: 'click' | 'fill' | 'select' | 'press', value?: string): Promise<void>;
  /** What the page threw and nobody caught. */
  errors: unknown[];
  close(): Promise<void>;
}

export const DATA = '.obsidian/plugins/room-wiki/data.json';

/** Retries until `check` stops throwing. */
export async function eventually<T>(
  check: () => T | Promise<T>,
  patience = Number(process.env.PATIENCE ?? 40_000),
): Promise<T> {
  const deadline = performance.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (performance.now() > deadline) throw error;
      await sleep(20);
    }
  }
}

/** What a person does in the window, by the names that they see. */
export function userOf({ call, act }: Driver) {
  const see = (wanted: string | RegExp, within?: string) =>
    eventually(async () => {
      const text = await call('text', within);
      if (typeof wanted === 'string' ? text.includes(wanted) : wanted.test(text)) return text;
      throw new Error(`Expected to see ${wanted} in: ${text}`);
    });
  const idle = () =>
    eventually(async () => {
      if ((await call('commands')).includes('Cancel build')) throw new Error(await call('text'));
    });
  const click = (name) => eventually(() => act(name, 'click'));
  return {
    call,
    see,
    idle,
    click,
    fill: (name, text) => eventually(() => act(name, 'fill', text)),
    select: (name, value) => eventually(() => act(name, 'select', value)),
    press: (name, key) => eventually(() => act(name, 'press', key)),
    command: (name) => call('command', name),
    settings: async () => JSON.parse((await call('files'))[DATA]),

    /** The wiki's files, or those of one kind. */
    async pages(kind = ''): Promise<Record<string, string>> {
      const files = Object.entries<string>(await call('files'));
      return Object.fromEntries(
        files.filter(
          ([path, text]) =>
            path[0] !== '.' && text.includes('room-wiki-id:') && text.includes(`\nkind: ${kind}`),
        ),
      );
    },

    /** Waits until the running task is over, and returns the notices that it left. */
    async finished(): Promise<string> {
      await idle();
      const notices = await call('text', '.notice');
      await call('dismissNotices');
      return notices;
    },
  };
}

/** Obsidian's own network stack, which stands behind `requestUrl`. */
export async function nativeRequest({ url, method, headers, payload }) {
  const body = Array.isArray(payload) ? new Uint8Array(payload) : payload;
  const response = await fetch(url, { method, headers, body });
  // Which case the names come in is not documented.
  const named = [...response.headers].map(([name, value]) => [name.toUpperCase(), value]);
  return {
    status: response.status,
    headers: Object.fromEntries(named),
    text: await response.text(),
  };
}

import type { Host } from '../../src/host';
import { nodeFormats } from '../../src/hosts/node/formats';

export const realClock = {
  now: () => Date.now(),
  sleep: (ms, signal?) =>
    new Promise<void>((resolve) => {
      if (signal?.aborted) return resolve();
      const wake = () => {
        clearTimeout(timer);
        signal?.removeEventListener('abort', wake);
        resolve();
      };
      const timer = setTimeout(wake, ms);
      signal?.addEventListener('abort', wake);
    }),
  yieldToUi: async () => {},
};

/** A host over maps, which tests read and change directly. */
export function memoryHost(initial = {}, overrides: Partial<Host> = {}) {
  const vault = new Map<string, any>(Object.entries(initial));
  const stored = new Map<string, string>();
  const trashed = new Map<string, string>();
  const writes: string[] = [];
  const modified = new Map<string, number>();
  const put = async (name, text) => {
    stored.set(name, text);
    modified.set(name, host.clock.now());
  };
  const host: Host = {
    files: {
      list: async () => ({
        files: [...vault]
          .filter(([path]) => !/(^|\/)\./.test(path) || path.endsWith('.icloud'))
          .map(([path, content]) => ({ path, size: Buffer.byteLength(content) })),
        unreadableFolders: [],
      }),
      read: async (path) => vault.get(path)?.replace(/^\uFEFF/, ''),
      readBytes: async (path) =>
        vault.has(path) ? new Uint8Array(Buffer.from(vault.get(path))) : undefined,
      readConfig: async (name) => vault.get(`.obsidian/${name}`),
      async write(path, text, expected) {
        if (vault.get(path)?.replace(/^\uFEFF/, '') !== expected) return false;
        vault.set(path, text);
        writes.push(path);
        return true;
      },
      async move(from, to) {
        if (vault.has(to)) return false;
        vault.set(to, vault.get(from)).delete(from);
        writes.push(to);
        return true;
      },
      async trash(path) {
        trashed.set(path, vault.get(path));
        vault.delete(path);
        writes.push(path);
      },
      excludedByObsidian: async () => [],
    },
    store: {
      read: async (name) => stored.get(name),
      write: put,
      create: async (name, text) => !stored.has(name) && put(name, text).then(() => true),
      remove: async (name) => void stored.delete(name),
      list: async (folder) =>
        [...stored]
          .filter(([name]) => name.slice(0, name.lastIndexOf('/')) === folder)
          .map(([name, text]) => ({ name, size: text.length, modified: modified.get(name) ?? 0 })),
    },
    http: () => Promise.reject(new Error('This host has no network.')),
    clock: realClock,
    formats: nodeFormats,
    ...overrides,
  };
  return { ...host, vault, stored, trashed, writes };
}

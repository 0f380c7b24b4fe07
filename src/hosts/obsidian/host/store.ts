import type { DataAdapter } from 'obsidian';
import { foldersAbove, oneAtATime, type Store, STORE_FOLDER } from '../../../index';
import { ifFree } from './files';

const UNFINISHED = '.tmp';
const REPLACED = '.old';

/**
 * The vault cannot see dot folders, so this goes through the adapter. Its `rename` never
 * overwrites, so a write sets the old file aside first, where `read` finds it after a crash.
 */
export function adapterStore(adapter: DataAdapter): Store {
  const queue = oneAtATime();

  /** Keeps the steps of one operation together. */
  function inTurn<T>(name: string, operation: (path: string) => Promise<T>): Promise<T> {
    return queue(() => operation(name ? `${STORE_FOLDER}/${name}` : STORE_FOLDER));
  }

  async function discard(path: string): Promise<void> {
    if (await adapter.exists(path)) await adapter.remove(path);
  }

  async function stage(path: string, text: string): Promise<void> {
    for (const folder of foldersAbove(path).reverse()) {
      await ifFree(adapter, folder, () => adapter.mkdir(folder));
    }
    await adapter.write(path + UNFINISHED, text);
  }

  return {
    read: (name) =>
      inTurn(name, async (path) => {
        for (const candidate of [path, path + REPLACED]) {
          if (await adapter.exists(candidate)) return adapter.read(candidate);
        }
        return undefined;
      }),

    write: (name, text) =>
      inTurn(name, async (path) => {
        await stage(path, text);
        if (await adapter.exists(path)) {
          await discard(path + REPLACED);
          await adapter.rename(path, path + REPLACED);
        }
        await adapter.rename(path + UNFINISHED, path);
        await discard(path + REPLACED);
      }),

    create: (name, text) =>
      inTurn(name, async (path) => {
        await stage(path, text);
        const created = await ifFree(adapter, path, () => adapter.rename(path + UNFINISHED, path));
        await discard(path + UNFINISHED);
        return created;
      }),

    remove: (name) =>
      inTurn(name, async (path) => {
        for (const suffix of [UNFINISHED, REPLACED, '']) await discard(path + suffix);
      }),

    list: (folder) =>
      inTurn(folder, async (path) => {
        if (!(await adapter.exists(path))) return [];
        const { files } = await adapter.list(path);
        const entries = new Map<string, { size: number; modified: number }>();
        // In reverse order a file comes after the one that it replaced, and wins.
        for (const file of files.sort().reverse()) {
          const stat = file.endsWith(UNFINISHED) ? null : await adapter.stat(file);
          const name = file.slice(
            STORE_FOLDER.length + 1,
            file.endsWith(REPLACED) ? -REPLACED.length : undefined,
          );
          if (stat) entries.set(name, { size: stat.size, modified: stat.mtime });
        }
        return [...entries].map(([name, entry]) => ({ name, ...entry }));
      }),
  };
}

import { existsSync, readdirSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { posix, resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import * as z from 'zod/mini';
import { RoomWikiError, STORE_FOLDER, withoutBom } from '../../index';
import type { Clock, Files, Host, Store } from '../..';
import { decodeFile } from './decode';
import { DiskFolder, isAlive } from './disk';
import { fileOperation } from './errors';
import { nodeFormats } from './formats';
import { nodeHttp } from './http';
import { walk } from './walk';

export const USUAL_CONFIG_FOLDER = '.obsidian';

/** Signals, sockets and timers get a turn at least this often. */
const SLICE_MS = 25;

const appSchema = z.object({ userIgnoreFilters: z.nullish(z.array(z.string())) });

/** The host for a vault on disk. Throws a `RoomWikiError` if there is no such folder. */
export function nodeHost(vault: string, configFolder = USUAL_CONFIG_FOLDER): Host {
  // Otherwise a build would create the folder, and report an empty vault.
  if (!existsSync(vault) || !statSync(vault).isDirectory()) {
    throw new RoomWikiError('storage', `There is no folder at ${vault}.`);
  }
  const disk = new DiskFolder(resolve(vault));
  return {
    files: vaultFiles(disk, configFolder),
    store: vaultStore(disk),
    http: nodeHttp,
    clock: nodeClock(),
    formats: nodeFormats,
    process: { id: process.pid, machine: hostname(), isAlive },
  };
}

function vaultFiles(disk: DiskFolder, configFolder: string): Files {
  const app = `${configFolder}/app.json`;

  return {
    list: () => fileOperation('read', disk.root, () => walk(disk.root)),
    async read(path) {
      const bytes = await fileOperation('read', path, () => disk.read(path));
      return bytes && decodeFile(path, bytes);
    },
    async readBytes(path) {
      const bytes = await fileOperation('read', path, () => disk.read(path));
      // pdf.js refuses a Buffer.
      return bytes && new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length);
    },
    readConfig(name) {
      const path = `${configFolder}/${name}`;
      return fileOperation('read', path, () => disk.readText(path));
    },
    async write(path, text, expected) {
      if (expected === undefined)
        return fileOperation('write', path, () => disk.create(path, text));
      const bytes = await fileOperation('write', path, () => disk.read(path));
      if (!bytes || (await decodeFile(path, bytes)) !== withoutBom(expected)) return false;
      const isUnchanged = () => disk.read(path)?.equals(bytes) === true;
      return fileOperation('write', path, () => disk.replace(path, text, isUnchanged));
    },
    stamp: (path) =>
      fileOperation('read', path, () => {
        let stats = disk.inspect(path);
        if (stats?.isSymbolicLink()) stats = statSync(disk.locate(path), { throwIfNoEntry: false });
        return stats && `${stats.size} ${Math.floor(stats.mtimeMs)}`;
      }),
    move: (from, to) => fileOperation('move', from, () => disk.move(from, to)),
    trash: (path) =>
      fileOperation('trash', path, () => {
        if (!disk.inspect(path)) return;
        const { name, ext } = posix.parse(path);
        let copy = 1;
        while (!disk.move(path, `.trash/${name}${copy > 1 ? ` ${copy}` : ''}${ext}`)) copy++;
      }),
    excludedByObsidian: () =>
      fileOperation('read', app, () => {
        const text = withoutBom(disk.readText(app) ?? '{}');
        try {
          return appSchema.parse(JSON.parse(text)).userIgnoreFilters ?? [];
        } catch {
          throw new Error("it is damaged, so Obsidian's excluded files are unknown");
        }
      }),
  };
}

function vaultStore(disk: DiskFolder): Store {
  const at = <T>(verb: string, name: string, work: (path: string) => T) => {
    const path = `${STORE_FOLDER}/${name}`;
    return fileOperation(verb, path, () => work(path));
  };

  return {
    read: (name) => at('read', name, (path) => disk.readText(path)),
    write: (name, text) => at('write', name, (path) => void disk.replace(path, text)),
    create: (name, text) => at('write', name, (path) => disk.create(path, text)),
    remove: (name) => at('remove', name, (path) => disk.remove(path)),
    list: (folder) =>
      at('read', folder, (path) =>
        (disk.inspect(path) ? readdirSync(disk.locate(path)) : []).flatMap((file) => {
          const stats = disk.inspect(posix.join(path, file));
          if (file.startsWith('.') || !stats?.isFile()) return [];
          return { name: posix.join(folder, file), size: stats.size, modified: stats.mtimeMs };
        }),
      ),
  };
}

/** Most sleeps are cut short, and Node's own would make an error with a stack for each. */
function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal?.aborted) return resolve();
    const wake = () => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    // Node fires a timer of over 2³¹ ms at once.
    const timer = setTimeout(wake, Math.min(ms, 2 ** 31 - 1));
    signal?.addEventListener('abort', wake);
  });
}

function nodeClock(): Clock {
  let sliceStart = performance.now();
  return {
    now: () => Date.now(),
    sleep,
    async yieldToUi() {
      if (performance.now() - sliceStart < SLICE_MS) return;
      await setImmediate();
      sliceStart = performance.now();
    },
  };
}

import { type App, type DataAdapter, Platform } from 'obsidian';
import * as z from 'zod/mini';
import {
  EncodingError,
  type FileEntry,
  type Files,
  foldersAbove,
  isBinary,
  RoomWikiError,
  say,
  withoutBom,
} from '../../../index';

const appConfig = z.object({ userIgnoreFilters: z.nullish(z.array(z.string())) });

/** `onWrite` hears of each path before it changes, and so before Obsidian reports the change. */
export function vaultFiles({ vault, fileManager }: App, onWrite: (path: string) => void): Files {
  const { adapter } = vault;

  async function makeFoldersFor(path: string): Promise<void> {
    for (const folder of foldersAbove(path).reverse()) {
      await ifFree(adapter, folder, () => vault.createFolder(folder));
    }
  }

  async function pruneFoldersOf(path: string): Promise<void> {
    for (const name of foldersAbove(path)) {
      const folder = vault.getFolderByPath(name);
      if (!folder) return;
      // The vault does not know of hidden files, so the adapter decides what is empty.
      const { files, folders } = await adapter.list(name);
      if (files.length + folders.length > 0) return;
      await fileManager.trashFile(folder);
    }
  }

  /** The vault does not know of hidden files. Only Apple's systems make these. */
  async function iCloudStubs(): Promise<FileEntry[]> {
    if (!Platform.isMacOS && !Platform.isIosApp) return [];
    const folders = ['', ...vault.getAllFolders().map(({ path }) => path)];
    // A folder may have gone meanwhile.
    const listed = await Promise.all(
      folders.map((path) => adapter.list(path).catch(() => undefined)),
    );
    return listed
      .flatMap((each) => each?.files ?? [])
      .filter((path) => path.endsWith('.icloud'))
      .map((path) => ({ path, size: 0 }));
  }

  return {
    async list() {
      const files = vault
        .getFiles()
        .map(({ path, stat }) => ({ path, size: stat.size, modified: stat.mtime }));
      return { files: [...files, ...(await iCloudStubs())], unreadableFolders: [] };
    },

    async readBytes(path) {
      const file = vault.getFileByPath(path);
      return file ? new Uint8Array(await vault.readBinary(file)) : undefined;
    },

    async readConfig(name) {
      const path = `${vault.configDir}/${name}`;
      return (await adapter.exists(path)) ? adapter.read(path) : undefined;
    },

    async read(path) {
      const file = vault.getFileByPath(path);
      if (!file) return undefined;
      const text = withoutBom(await vault.read(file));
      // Obsidian takes any file for UTF-8. UTF-16 then looks like binary data.
      if (isBinary(text) || (text.includes('\uFFFD') && !isUtf8(await vault.readBinary(file)))) {
        throw new EncodingError(path, text);
      }
      return text;
    },

    async write(path, text, expected) {
      onWrite(path);
      if (expected === undefined) {
        await makeFoldersFor(path);
        return ifFree(adapter, path, () => vault.create(path, text));
      }
      const file = vault.getFileByPath(path);
      if (!file) return false;
      let unchanged = false;
      await vault.process(file, (current) => {
        unchanged = withoutBom(current) === withoutBom(expected);
        return unchanged ? text : current;
      });
      return unchanged;
    },

    stamp(path) {
      const stat = vault.getFileByPath(path)?.stat;
      return Promise.resolve(stat && `${stat.size} ${stat.mtime}`);
    },

    async move(from, to) {
      const file = vault.getFileByPath(from);
      if (!file) throw new RoomWikiError('storage', say('file-gone', { path: from }));
      onWrite(from);
      onWrite(to);
      await makeFoldersFor(to);
      // FileManager.renameFile would rewrite the links in the user's notes.
      const moved = await ifFree(adapter, to, () => vault.rename(file, to));
      if (moved) await pruneFoldersOf(from);
      return moved;
    },

    async trash(path) {
      const file = vault.getFileByPath(path);
      if (!file) return;
      onWrite(path);
      await fileManager.trashFile(file);
      await pruneFoldersOf(path);
    },

    async excludedByObsidian() {
      const path = `${vault.configDir}/app.json`;
      if (!(await adapter.exists(path))) return [];
      try {
        return appConfig.parse(JSON.parse(await adapter.read(path))).userIgnoreFilters ?? [];
      } catch {
        // Going on could send the very notes that the user excluded.
        throw new RoomWikiError('storage', say('exclusions-unreadable', { path }));
      }
    },
  };
}

/** Runs `create`, which throws if the path is taken. Returns false if it was, also by a race. */
export async function ifFree(
  adapter: DataAdapter,
  path: string,
  create: () => Promise<unknown>,
): Promise<boolean> {
  if (await adapter.exists(path)) return false;
  try {
    await create();
    return true;
  } catch (error) {
    if (/already exists/i.test(String(error))) return false;
    throw error;
  }
}

function isUtf8(bytes: ArrayBuffer): boolean {
  try {
    new TextDecoder('utf-8', { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

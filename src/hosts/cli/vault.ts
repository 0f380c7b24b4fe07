import { existsSync, readdirSync, realpathSync, statSync } from 'node:fs';
import { isAbsolute, join, resolve } from 'node:path';
import { kindOf, RoomWikiError } from '../../index';
import { DiskFolder } from '../node/disk';
import { fileOperation } from '../node/errors';
import { USUAL_CONFIG_FOLDER } from '../node/host';
import { pathWithin, walk } from '../node/walk';
import { type Flags, variableOf } from './flags';
import { SAVED_FLAGS_PATH } from './saved-flags';
import type { Io } from './terminal';

/** The vault that a command names. */
export interface VaultFolder {
  disk: DiskFolder;
  /** Obsidian's own folder, from the vault. */
  configFolder: string;
  pluginFolder: string;
  /** Turns a path that the user gave into one from the vault. `origin` names it in the error. */
  inside(this: void, path: string, origin: string): string;
}

export async function openVaultFolder(given: string, flags: Flags, io: Io): Promise<VaultFolder> {
  if (given === '') throw new RoomWikiError('usage', 'The path of the vault is empty.');
  const root = resolve(io.cwd, given);
  const names = await fileOperation('open the vault', root, () => {
    if (!statSync(root).isDirectory()) throw new Error('it is a file, not a folder');
    return readdirSync(root);
  });

  function inside(path: string, origin: string): string {
    const place = resolve(root, path);
    const way = pathWithin(root, place) ?? pathWithin(realpathSync(root), place);
    if (way !== undefined) return way;
    const where = isAbsolute(path) ? path : place;
    throw new RoomWikiError('usage', `${origin} must be inside the vault, but ${where} is not.`);
  }

  // Obsidian lets users rename its folder, and their exclusions must still be found.
  const isConfig = (name: string) =>
    name.startsWith('.') && existsSync(join(root, name, 'app.json'));
  const found = names.includes(USUAL_CONFIG_FOLDER) ? undefined : names.find(isConfig);
  const chosen = flags.configDir || io.env[variableOf('config-dir')];
  const configFolder = chosen ? inside(chosen, '--config-dir') : (found ?? USUAL_CONFIG_FOLDER);
  if (chosen && !existsSync(join(root, configFolder))) {
    throw new RoomWikiError('usage', `The vault has no config folder "${chosen}".`);
  }
  const pluginFolder = `${configFolder}/plugins/room-wiki`;
  return { disk: new DiskFolder(root), configFolder, pluginFolder, inside };
}

/** For each note and settings file, a text that changes when the file does. */
export function stampsOf({ disk, configFolder, pluginFolder }: VaultFolder): Map<string, string> {
  const notes = walk(disk.root).files.filter(({ path }) => kindOf(path) !== undefined);
  const stamps = new Map(notes.map(({ path, size, modified }) => [path, `${size} ${modified}`]));
  for (const path of [`${configFolder}/app.json`, `${pluginFolder}/data.json`, SAVED_FLAGS_PATH]) {
    const stats = disk.inspect(path);
    if (stats) stamps.set(path, `${stats.size} ${stats.mtimeMs}`);
  }
  return stamps;
}

import { lazy } from '../util/once';
import { foldCase, folderOf } from '../util/strings';
import type { Vault } from './vault';

/**
 * Resolves links as Obsidian does, ignoring case and the form of accents: a `./` or `../` path,
 * then a path from the top of the vault, then one from the note's folder, then the end of a path,
 * preferring files below the note's folder and then the shortest. An empty target is the note.
 */
export function createResolver(paths: Iterable<string>): Vault['resolve'] {
  const exact = new Set(paths);
  // Most links give a full path, and need none.
  const index = lazy(() => indexOf(exact));

  return (target, from) => {
    if (target === '') return exact.has(from) ? from : undefined;
    const at = (path?: string) =>
      path === undefined || exact.has(path) ? path : index().byPath.get(foldCase(path));
    const folder = folderOf(from);
    const find = (name: string) => {
      if (name.startsWith('/')) return at(join('', name));
      if (/^\.\.?\//.test(name)) return at(join(folder, name));
      if (exact.has(name)) return name;
      const below = index().bySuffix.get(foldCase(name));
      const near = below?.get(folder) ?? below?.get('');
      // Of names that differ only by case, the one that is spelled like the link wins.
      const twin = near && near.slice(0, -name.length) + name;
      return at(name) ?? at(join(folder, name)) ?? (twin && exact.has(twin) ? twin : near);
    };
    const withExtension = /\.[^./]+$/.test(target) ? find(target) : undefined;
    return withExtension ?? find(`${target}.md`) ?? find(target);
  };
}

interface Index {
  byPath: Map<string, string>;
  /** For each ending of a path, and each folder, the shortest such path below that folder. */
  bySuffix: Map<string, Map<string, string>>;
}

function indexOf(paths: Set<string>): Index {
  const index: Index = { byPath: new Map(), bySuffix: new Map() };
  // The longest go first, so that the shortest overwrite them.
  for (const path of [...paths].sort((a, b) => b.length - a.length || (a < b ? 1 : -1))) {
    const parts = foldCase(path).split('/');
    const folders = [''];
    for (let up = folderOf(path); up; up = folderOf(up)) folders.push(up);
    index.byPath.set(parts.join('/'), path);
    for (let size = 1; size < parts.length; size++) {
      const suffix = parts.slice(-size).join('/');
      const below = index.bySuffix.get(suffix) ?? new Map<string, string>();
      for (const folder of folders) below.set(folder, path);
      index.bySuffix.set(suffix, below);
    }
  }
  return index;
}

/** Undefined if the path leaves the vault. */
function join(folder: string, relative: string): string | undefined {
  const parts = folder ? folder.split('/') : [];
  for (const part of relative.split('/')) {
    if (part === '..') {
      if (parts.pop() === undefined) return undefined;
    } else if (part !== '.' && part !== '') parts.push(part);
  }
  return parts.join('/');
}

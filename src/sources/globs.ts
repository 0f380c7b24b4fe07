import picomatch from 'picomatch/posix';
import { foldCase, folderOf } from '../util/strings';

/**
 * Tests paths against folders, files and globs, ignoring case. What matches a folder matches all
 * that is in it. A glob without a slash, such as `*.draft.md`, matches at any depth.
 */
export function pathMatcher(patterns: string[]): (path: string) => boolean {
  const names = new Set(
    patterns
      .filter((pattern) => pattern.trim())
      .map(foldCase)
      .map(tidyPath),
  );
  if (names.size === 0) return () => false;
  if (names.has('')) return () => true;
  // Each pattern also counts as a plain name, since folders are called "[Old]" or "!Inbox" too.
  const globs = [...names]
    .filter((name) => /[*?{]/.test(name))
    .map((name) => (name.includes('/') ? name : `**/${name}`))
    .flatMap((glob) => [glob, glob.replace(/[()[\]]/g, '\\$&')]);
  const matchesGlob = picomatch(globs, { dot: true, nonegate: true });
  return (path) => {
    const file = foldCase(path);
    if (names.has(file.replace(/\.md$/, ''))) return true;
    for (let part = file; part; part = folderOf(part)) {
      if (names.has(part) || matchesGlob(part)) return true;
    }
    return false;
  };
}

/**
 * Tests paths against source folders. With none, all are in. Case is ignored unless `paths` has the
 * folder as it is spelled, since `work` and `Work` can be two folders.
 */
export function sourceMatcher(
  folders: string[],
  paths: Iterable<string>,
): (path: string) => boolean {
  const names = folders.map((folder) => tidyPath(folder.normalize()));
  if (names.length === 0 || names.includes('')) return () => true;
  const all = [...paths];
  const tests = names.map((name) => {
    const isIn = (path: string) => `${path.normalize()}/`.startsWith(`${name}/`);
    const folded = foldCase(`${name}/`);
    return all.some(isIn) ? isIn : (path: string) => foldCase(`${path}/`).startsWith(folded);
  });
  return (path) => tests.some((test) => test(path));
}

export function tidyPath(pattern: string): string {
  const parts = pattern.trim().split(/[\\/]/);
  return parts.filter((part) => part !== '' && part !== '.').join('/');
}

/** Tests paths against Obsidian's "Excluded files": prefixes, or expressions between slashes. */
export function obsidianMatcher(filters: string[]): (path: string) => boolean {
  const tests = filters
    .map((filter) => filter.trim().normalize('NFC'))
    .filter((filter) => filter !== '')
    .map((filter) => {
      const expression = expressionIn(filter);
      const prefix = foldCase(filter);
      return (path: string) => expression?.test(path) ?? foldCase(path).startsWith(prefix);
    });
  return (path) => tests.some((test) => test(path.normalize('NFC')));
}

function expressionIn(filter: string): RegExp | undefined {
  try {
    return /^\/.+\/$/.test(filter) ? new RegExp(filter.slice(1, -1), 'i') : undefined;
  } catch {
    // Obsidian ignores an invalid expression too.
    return undefined;
  }
}

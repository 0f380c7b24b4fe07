// A page links to each of its notes anyway, so its state names them by a short id of their path.

import { decodePath } from '../../markdown/links';
import { hash } from '../../util/hash';
import { matchesOf } from '../../util/strings';

export const PATH_ID_LENGTH = 6;

const TARGETS = /\[\[([^[\]|#\\\n]+)|\]\(([^()#\s]+)/g;
const UNKNOWN = /^\(renamed note ([a-z\d]+)\)\.md$/;

/** A page gives a note the first of these keys that is free, counting `n` from 0. */
export function keyCandidate(path: string, n: number, length: number): string {
  return hash(n + path, length);
}

/** Its start is the key that a page gives the note, unless another has that. */
export function pathId(path: string): string {
  return UNKNOWN.exec(path)?.[1] ?? keyCandidate(path, 0, PATH_ID_LENGTH);
}

/** Whether it only stands for a path that was lost when Obsidian rewrote the links to it. */
export function isUnknownPath(path: string): boolean {
  return UNKNOWN.test(path);
}

export type FindPath = (id: string) => string | undefined;

/** Finds these paths by their ids. They are hashed on first use. */
export function pathFinder(paths: () => Iterable<string>): FindPath {
  let byId: Map<string, string> | undefined;
  return (id) => (byId ??= new Map([...paths()].map((path) => [pathId(path), path]))).get(id);
}

/** The path behind an id: one that the page links to, or else one in the vault. */
export function notePaths(page: string, inVault?: FindPath): (id: string) => string {
  const linked = pathFinder(() => {
    const targets = matchesOf(TARGETS, page).map(
      ([, plain, encoded = '']) => plain ?? decodePath(encoded),
    );
    return [...new Set(targets)].flatMap((target) => [target, `${target}.md`]);
  });
  return (id) => linked(id) ?? inVault?.(id) ?? `(renamed note ${id}).md`;
}

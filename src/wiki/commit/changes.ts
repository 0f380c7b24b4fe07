import { diffIndices } from 'node-diff3';
import { messageOf, RoomWikiError } from '../../errors';
import type { Files } from '../../host';
import { message } from '../../messages/message';
import { withoutBom } from '../../util/strings';
import { pageId } from '../page/properties';

/** One file change, as a value. No `before` creates the file, and no `after` trashes it. */
export interface Change {
  path: string;
  /** Where the file stood before, if it moves. */
  from?: string;
  before?: string;
  after?: string;
}

/**
 * The one path by which the vault is written. It touches only our own files, and only if they are
 * as the change expects; otherwise it returns false. Applying a change twice does no harm.
 */
export async function applyChange(files: Files, change: Change): Promise<boolean> {
  const { path, from = path, after } = change;
  const before = change.before && withoutBom(change.before);
  if ([before, after].some((text) => text !== undefined && !pageId(text))) return false;
  try {
    if (after === undefined) {
      const standing = await files.read(path);
      if (standing !== undefined && standing === before) await files.trash(path);
      return standing === undefined || standing === before;
    }
    if (from !== path && (await files.read(from)) === before) await files.move(from, path);
    return (await files.write(path, after, before)) || (await files.read(path)) === after;
  } catch (error) {
    if (error instanceof RoomWikiError) throw error;
    throw new RoomWikiError('storage', message('write-failed', { path, cause: messageOf(error) }));
  }
}

/** Where the file stands before the change. */
export function sourcePath({ path, from }: Change): string {
  return from ?? path;
}

/** The net effect of changes made one after another: at most one for each file. */
export function combine(changes: Change[]): Change[] {
  const net = new Map<string, Change>();
  for (const change of changes) {
    const source = sourcePath(change);
    const first = net.get(source) ?? change;
    const from = sourcePath(first);
    net.delete(source);
    net.set(change.path, {
      ...change,
      from: from === change.path ? undefined : from,
      before: first.before,
    });
  }
  return [...net.values()].filter((change) => change.before !== change.after || change.from);
}

/** Puts text in its new place before it leaves the old one, so that a failure midway loses none. */
export function removalsLast(changes: Change[]): Change[] {
  const removes = (change: Change) => Number(change.after === undefined);
  return [...changes].sort((a, b) => removes(a) - removes(b));
}

export function kindOfChange({ before, after }: Change): 'created' | 'updated' | 'removed' {
  return before === undefined ? 'created' : after === undefined ? 'removed' : 'updated';
}

/** The change to a file that now reads `standing`, merged by lines. Where they collide, as it was. */
export function aroundEdits(change: Change, standing: string | undefined): Change {
  const { before, after } = change;
  if (!standing || !before || !after || standing === before) return change;
  const lines = before.split('\n');
  const edits = [standing, after]
    .flatMap((text) => diffIndices(lines, text.split('\n')))
    .map(({ buffer1: [from, length], buffer2Content: put }) => ({ from, to: from + length, put }))
    .sort((a, b) => a.from - b.from || a.to - b.to);
  // Unlike a usual merge, this lets edits touch: text is often added just above a line of state.
  const merged: string[][] = [];
  let last = { from: -1, to: 0, put: [''] };
  for (const edit of edits) {
    const isSamePlace = edit.from === last.from && edit.to === last.to;
    if (isSamePlace && edit.put.join('\n') === last.put.join('\n')) continue;
    if (isSamePlace || edit.from < last.to) return change;
    merged.push(lines.slice(last.to, edit.from), edit.put);
    last = edit;
  }
  return {
    ...change,
    before: standing,
    after: [...merged, lines.slice(last.to)].flat().join('\n'),
  };
}

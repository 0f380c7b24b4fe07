import type { Store } from '../../host';
import { readStored } from '../../stored';
import { pageId } from '../page/properties';
import {
  applyChange,
  aroundEdits,
  type Change,
  combine,
  removalsLast,
  sourcePath,
} from './changes';
import { changesSchema, clearUndo, type Disk, stepNames } from './journal';

/** What the last build that wrote anything changed. */
export async function lastBuild(store: Store): Promise<Change[]> {
  const steps: Change[][] = [];
  for (const name of await stepNames(store)) {
    steps.push((await readStored(store, name, changesSchema))?.changes ?? []);
  }
  return combine(steps.flat());
}

/**
 * Reverses the last build. Later hand edits are merged in; a page where that fails is kept. One that
 * was renamed since is found by its id, and stays where it is.
 */
export async function undoLastBuild(
  disk: Disk,
  pathOf: (id: string) => string | undefined,
): Promise<{ restored: string[]; kept: string[] }> {
  const restored: string[] = [];
  const kept: string[] = [];
  const reversals = (await lastBuild(disk.store)).map(invert).map((reversal) => {
    const path = reversal.before && pathOf(pageId(reversal.before));
    return path && path !== sourcePath(reversal)
      ? { ...reversal, path, from: undefined }
      : reversal;
  });
  for (const reversal of removalsLast(reversals)) {
    const standing = await disk.files.read(sourcePath(reversal));
    const applied = await applyChange(disk.files, aroundEdits(reversal, standing));
    (applied ? restored : kept).push(reversal.path);
  }
  await clearUndo(disk.store);
  return { restored: restored.sort(), kept: kept.sort() };
}

function invert({ path, from, before, after }: Change): Change {
  return { path: from ?? path, from: from && path, before: after, after: before };
}

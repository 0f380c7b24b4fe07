import { merge } from 'node-diff3';
import * as z from 'zod';
import type { Host, Store } from '../../host';
import { readStored, versioned } from '../../stored';
import { applyChange, type Change, combine, invert, removalsLast } from './changes';

const PENDING = 'pending.json';
const UNDO = 'undo';
const DEPARTED = `${UNDO}/departed.json`;

const text = z.string().optional();
const stepSchema = z.object({
  changes: z.array(z.object({ path: z.string(), from: text, before: text, after: text })),
});
const departedSchema = z.object({ notes: z.array(z.string()) });

type Disk = Pick<Host, 'files' | 'store' | 'clock'>;

/**
 * Applies one build's changes in steps. A step is saved before it is applied, so that the next
 * build can finish it after a crash, and is then kept for undo. Only the last build is kept.
 */
export class Journal {
  private steps = 0;
  private queue: Promise<unknown> = Promise.resolve();
  /** Paths of notes whose text leaves the pages in this build, and so lives on only in here. */
  departed: string[] = [];
  /** While unset, a step leaves no trace in the store, and erases what earlier ones left. */
  undoable = true;

  constructor(private readonly disk: Disk) {}

  /** Calls `onResult` for each change, so that a step which fails midway is still accounted for. */
  apply(changes: Change[], onResult: (change: Change, applied: boolean) => void): Promise<void> {
    const step = this.queue.then(async () => {
      if (changes.length === 0) return;
      const { store, files } = this.disk;
      if (!this.undoable) {
        await this.forget();
        for (const change of changes) onResult(change, await applyChange(files, change));
        return;
      }
      if (this.steps === 0) {
        await clearUndo(store);
        await store.write(DEPARTED, versioned({ notes: this.departed }));
      }
      await store.write(PENDING, versioned({ changes }));
      await finishStep(this.disk, changes, this.steps++, onResult);
    });
    this.queue = step.catch(() => undefined);
    return step;
  }

  /** Drops what was kept for undo so far, because it holds text that must not be kept. */
  async forget(): Promise<void> {
    await clearUndo(this.disk.store);
    this.steps = 0;
  }
}

async function finishStep(
  { files, store, clock }: Disk,
  changes: Change[],
  number: number,
  onResult?: (change: Change, applied: boolean) => void,
): Promise<void> {
  const applied: Change[] = [];
  try {
    for (const change of changes) {
      const done = await applyChange(files, change);
      if (done) applied.push(change);
      onResult?.(change, done);
      await clock.yieldToUi();
    }
  } finally {
    await store.write(`${UNDO}/${number}.json`, versioned({ changes: applied }));
  }
  await store.remove(PENDING);
}

/** Finishes the step that an interrupted build was applying, so that its replies are not wasted. */
export async function recover(disk: Disk): Promise<void> {
  const pending = await readStored(disk.store, PENDING, stepSchema);
  if (pending) await finishStep(disk, pending.changes, (await stepNames(disk.store)).length);
}

async function stepNames(store: Store): Promise<string[]> {
  const names = (await store.list(UNDO)).map((file) => file.name);
  const numberOf = (name: string) => parseInt(name.slice(UNDO.length + 1));
  return names.filter((name) => numberOf(name) >= 0).sort((a, b) => numberOf(a) - numberOf(b));
}

async function clearUndo(store: Store): Promise<void> {
  for (const { name } of await store.list(UNDO)) await store.remove(name);
}

export async function departedNotes(store: Store): Promise<string[]> {
  return (await readStored(store, DEPARTED, departedSchema))?.notes ?? [];
}

/** What the last build that wrote anything changed. */
export async function lastBuild(store: Store): Promise<Change[]> {
  const steps: Change[][] = [];
  for (const name of await stepNames(store)) {
    steps.push((await readStored(store, name, stepSchema))?.changes ?? []);
  }
  return combine(steps.flat());
}

/** Reverses the last build. Later hand edits are merged in; a page where that fails is kept. */
export async function undoLastBuild(disk: Disk): Promise<{ restored: string[]; kept: string[] }> {
  await recover(disk);
  const restored: string[] = [];
  const kept: string[] = [];
  const reversals = (await lastBuild(disk.store)).map(invert);
  for (const reversal of removalsLast(reversals)) {
    const standing = await disk.files.read(reversal.from ?? reversal.path);
    const applied = await applyChange(disk.files, aroundEdits(reversal, standing));
    (applied ? restored : kept).push(reversal.path);
  }
  await clearUndo(disk.store);
  return { restored: restored.sort(), kept: kept.sort() };
}

function aroundEdits(change: Change, standing: string | undefined): Change {
  const { before, after } = change;
  if (!standing || !before || !after || standing === before) return change;
  const merged = merge(standing.split('\n'), before.split('\n'), after.split('\n'));
  return merged.conflict
    ? change
    : { ...change, before: standing, after: merged.result.join('\n') };
}

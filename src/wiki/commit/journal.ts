import * as z from 'zod/mini';
import type { Host, Store } from '../../host';
import { readStored, versioned } from '../../stored';
import { chunkByWeight } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { listOf, splitPage } from '../page/properties';
import { applyChange, type Change } from './changes';

const PENDING = 'pending.json';
export const UNDO = 'undo';
const DEPARTED = `${UNDO}/departed.json`;

const text = z.optional(z.string());
export const changesSchema = z.object({
  changes: z.array(z.object({ path: z.string(), from: text, before: text, after: text })),
});
const departedSchema = z.object({ notes: z.array(z.string()) });

/** A step is saved in one piece, which stalls the interface and takes several times its size in memory. */
const STEP_LENGTH = 250_000;

export type Disk = Pick<Host, 'files' | 'store' | 'clock'>;

/**
 * What changes do to the undo history. They join it, with the paths of the notes whose text leaves
 * the pages and so lives on only there. Or they `erase` it, or `skip` it and leave it as it is.
 */
export type History = { departed: string[] } | 'erase' | 'skip';

/**
 * Applies one build's changes in steps. A step is saved before it is applied, so that the next
 * build can finish it after a crash, and is then kept for undo. Only the last build is kept.
 */
export class Journal {
  private steps = 0;

  constructor(private readonly disk: Disk) {}

  /** Stops at the first change that is refused, and returns it with all that follow it. */
  async apply(
    changes: Change[],
    history: History,
    onApplied: (change: Change) => void,
  ): Promise<Change[]> {
    const { store, files } = this.disk;
    let count = 0;
    let isRefused = false;
    const applyNext = async (change: Change) => {
      isRefused ||= !(await applyChange(files, change));
      if (isRefused) return false;
      count++;
      onApplied(change);
      return true;
    };
    const lengthOf = ({ before = '', after = '' }: Change) => before.length + after.length;
    for (const step of chunkByWeight(changes, STEP_LENGTH, lengthOf)) {
      if (history === 'erase') await this.erase();
      if (typeof history === 'string') {
        await mapInSlices(step, this.disk.clock, applyNext);
      } else {
        // A build that only adds to the log joins the one before it, which can so still be undone.
        const earlier = this.steps === 0 ? await stepsToJoin(store, step) : 0;
        if (this.steps === 0 && earlier === 0) {
          await clearUndo(store);
          await store.write(DEPARTED, versioned({ notes: history.departed }));
        }
        const saved = versioned({ changes: step });
        await store.write(PENDING, saved);
        await finishStep(this.disk, step, earlier || this.steps++, applyNext, saved);
      }
      if (isRefused) break;
    }
    return changes.slice(count);
  }

  async erase(): Promise<void> {
    await clearUndo(this.disk.store);
    this.steps = 0;
  }
}

async function stepsToJoin(store: Store, step: Change[]): Promise<number> {
  const { length } = await stepNames(store);
  return length > 0 && step.every(isOfLog) ? length : 0;
}

function isOfLog({ before, after }: Change): boolean {
  return listOf(splitPage(after ?? before ?? '').front, 'kind').join() === 'log';
}

/** Applies the pending step, and keeps for undo what was applied, even if it fails midway. */
async function finishStep(
  { store, clock }: Disk,
  changes: Change[],
  number: number,
  apply: (change: Change) => Promise<boolean>,
  saved?: string,
): Promise<void> {
  const applied: Change[] = [];
  try {
    await mapInSlices(changes, clock, async (change) => {
      if (await apply(change)) applied.push(change);
    });
  } finally {
    const isWhole = saved !== undefined && applied.length === changes.length;
    await store.write(`${UNDO}/${number}.json`, isWhole ? saved : versioned({ changes: applied }));
  }
  await store.remove(PENDING);
}

/** Finishes the step that an interrupted build was applying, so that its replies are not wasted. */
export async function recover(disk: Disk): Promise<void> {
  const pending = await readStored(disk.store, PENDING, changesSchema);
  if (!pending) return;
  const number = (await stepNames(disk.store)).length;
  await finishStep(disk, pending.changes, number, (change) => applyChange(disk.files, change));
}

export async function stepNames(store: Store): Promise<string[]> {
  const names = (await store.list(UNDO)).map((file) => file.name);
  const numberOf = (name: string) => parseInt(name.slice(UNDO.length + 1));
  return names.filter((name) => numberOf(name) >= 0).sort((a, b) => numberOf(a) - numberOf(b));
}

export async function clearUndo(store: Store): Promise<void> {
  for (const { name } of await store.list(UNDO)) await store.remove(name);
}

export async function departedNotes(store: Store): Promise<string[]> {
  return (await readStored(store, DEPARTED, departedSchema))?.notes ?? [];
}

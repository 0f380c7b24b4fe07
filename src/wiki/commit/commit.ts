import type { Files } from '../../host';
import { oneAtATime } from '../../util/scheduler';
import { withoutBom } from '../../util/strings';
import type { Wiki } from '../wiki';
import { type Change, combine, removalsLast, sourcePath } from './changes';
import { type Disk, type History, Journal } from './journal';
import type { Staged } from './stage';

/** Computes changes. It is run again if one of their files turns out to have been edited. */
export type Stage = (staged: Staged) => Promise<Staged>;

/** Writes the changes of one build or command, a commit at a time. */
export class Committer {
  private readonly journal: Journal;
  private readonly inTurn = oneAtATime();
  private done: Staged;

  /** It carries on the changes and the undo history of an `earlier` round of the same build. */
  constructor(
    private readonly disk: Disk,
    wiki: Wiki,
    earlier?: Committer,
  ) {
    this.journal = earlier?.journal ?? new Journal(disk);
    this.done = { changes: [], conflicts: new Set(), ...earlier?.done, wiki };
  }

  /** The wiki as it is on disk, with the changes that were written. */
  get committed(): Staged {
    return this.done;
  }

  /** Drops what was kept for undo so far, because it holds text that must not be kept. */
  eraseHistory(): Promise<void> {
    return this.journal.erase();
  }

  /** Stages changes on top of all earlier commits, writes them, and returns them. */
  commit(stage: Stage, history: History): Promise<Change[]> {
    return this.inTurn(() => this.write(stage, history));
  }

  private async write(stage: Stage, history: History): Promise<Change[]> {
    const applied: Change[] = [];
    const isPending = ({ path, before }: Change) =>
      !applied.some((change) => change.path === path && change.before === before);
    let base = this.done;
    try {
      for (;;) {
        const { changes } = await stage(base);
        const pending = removalsLast(changes.slice(base.changes.length)).filter(isPending);
        const left = await this.journal.apply(pending, history, (change) => applied.push(change));
        if (left.length === 0) return applied;
        const conflicts = await conflictsAmong(left, this.disk.files);
        base = { ...base, conflicts: new Set([...base.conflicts, ...conflicts]) };
      }
    } finally {
      const wiki = await base.wiki.after(applied, this.disk.clock);
      this.done = { ...base, wiki, changes: [...base.changes, ...applied] };
    }
  }
}

/** The first change was refused. Finding the others now saves staging once for each. */
async function conflictsAmong(changes: Change[], files: Files): Promise<string[]> {
  const conflicts = changes.slice(0, 1).map(sourcePath);
  for (const change of combine(changes)) {
    const standing = await files.read(sourcePath(change)).catch(() => undefined);
    if (standing !== (change.before && withoutBom(change.before)))
      conflicts.push(sourcePath(change));
  }
  return conflicts;
}

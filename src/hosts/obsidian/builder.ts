import { build } from '../../compile/build';
import { preview } from '../../compile/preview';
import type { Progress, Run } from '../../compile/run';
import { RoomWikiError } from '../../errors';
import type { Host } from '../../host';
import type { BuildReport, Preview } from '../../reports';
import { Observable } from './observable';
import type { Preferences } from './preferences';
import { strings } from './strings';

/** A run, less what the preferences supply. */
export type Order = Partial<Omit<Run, 'apiKey' | 'onProgress'>>;

/** Runs one task on the wiki at a time, and holds what the views show of it. */
export class Builder extends Observable {
  /** Set while a build runs. */
  progress?: Progress;
  /** Of the last build, until it is undone. */
  report?: BuildReport;
  private task?: { abort: AbortController; ended: Promise<unknown> };

  constructor(
    private readonly host: Host,
    private readonly preferences: Preferences,
    private readonly unloaded: AbortSignal,
  ) {
    super();
    // Batch jobs run on at the provider, and the next start collects them.
    unloaded.addEventListener('abort', () => this.task?.abort.abort('detach'));
  }

  get busy(): boolean {
    return this.task !== undefined;
  }

  /** Runs `work` as the one task, or refuses if there is one. `cancel` aborts its signal. */
  async now<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.task) throw new RoomWikiError('locked', strings.build.alreadyRunning);
    const abort = new AbortController();
    if (this.unloaded.aborted) abort.abort('detach');
    const result = Promise.resolve(abort.signal)
      .then(work)
      .finally(() => {
        this.task = undefined;
        this.changed();
      });
    this.task = { abort, ended: result.catch(() => undefined) };
    this.changed();
    return result;
  }

  /** Like `now`, but waits for its turn. */
  async next<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    while (this.task) await this.task.ended;
    return this.now(work);
  }

  cancel(): void {
    this.task?.abort.abort();
  }

  preview(order: Order = {}): Promise<Preview> {
    return preview(this.host, this.runOf(order));
  }

  /** Call it from within a task. */
  async build(order: Order): Promise<BuildReport> {
    const onProgress = (progress: Progress | undefined) => {
      this.progress = progress;
      this.changed();
    };
    onProgress({ phase: 'reading', rooms: [], done: 0, requests: 0 });
    try {
      this.report = await build(this.host, { ...this.runOf(order), onProgress });
      return this.report;
    } finally {
      onProgress(undefined);
    }
  }

  private runOf(order: Order): Run {
    return { settings: this.preferences.settings, apiKey: this.preferences.apiKey, ...order };
  }
}

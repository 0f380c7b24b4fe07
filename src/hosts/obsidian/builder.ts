import { Events } from 'obsidian';
import {
  type BuildOptions,
  type BuildReport,
  type Progress,
  type RoomWiki,
  RoomWikiError,
} from '../../index';
import { strings } from './strings';

/** Runs one task on the wiki at a time, and holds what the views show. Triggers `change`. */
export class Builder extends Events {
  /** Set while a build runs. */
  progress?: Progress;
  /** Of the last build, until it is undone. */
  report?: BuildReport;
  private task?: { abort: AbortController; ended: Promise<unknown> };

  constructor(private readonly unloaded: AbortSignal) {
    super();
    // Batch jobs run on at the provider, and the next start collects them.
    unloaded.addEventListener('abort', () => this.task?.abort.abort('detach'));
  }

  get busy(): boolean {
    return this.task !== undefined;
  }

  /** Runs `work` as the one task, or refuses if there is one. `cancel` aborts its signal. */
  async runNow<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    if (this.task) throw new RoomWikiError('locked', strings.build.alreadyRunning);
    const abort = new AbortController();
    if (this.unloaded.aborted) abort.abort('detach');
    const result = Promise.resolve(abort.signal)
      .then(work)
      .finally(() => {
        this.task = undefined;
        this.trigger('change');
      });
    this.task = { abort, ended: result.catch(() => undefined) };
    this.trigger('change');
    return result;
  }

  /** Like `runNow`, but waits for its turn. */
  async runWhenIdle<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    while (this.task) await this.task.ended;
    return this.runNow(work);
  }

  cancel(): void {
    this.task?.abort.abort();
  }

  /** Call it from within a task. */
  async build(wiki: RoomWiki, options: BuildOptions): Promise<BuildReport> {
    const onProgress = (progress: Progress | undefined) => {
      this.progress = progress;
      this.trigger('change');
    };
    onProgress({ phase: 'reading', rooms: [], done: 0, requests: 0, tokens: 0 });
    // A wait is shown in seconds, which pass without any news.
    const ticker = window.setInterval(
      () => this.progress?.activity && this.trigger('change'),
      1000,
    );
    try {
      this.report = await wiki.build({ ...options, onProgress });
      return this.report;
    } finally {
      window.clearInterval(ticker);
      onProgress(undefined);
    }
  }
}

import { Events } from 'obsidian';
import {
  type BuildOptions,
  type BuildReport,
  type Progress,
  type RoomReport,
  type RoomWiki,
  RoomWikiError,
  say,
} from '../../index';

/** A second request this soon after the first is a double click, or a key that was held. */
const REPEAT_MS = 1000;

const READING: Progress = { phase: 'reading', rooms: [], done: 0, requests: 0, tokens: 0 };

/** Runs one task on the wiki at a time, and holds what the views show. Triggers `change` and `review`. */
export class Builder extends Events {
  /** Set while a build runs. */
  progress?: Progress;
  /** Of the last build, until it is undone. */
  report?: BuildReport;
  /** How many pages have a change that waits for review. */
  toReview = 0;
  /** The rooms whose latest build failed, also if other rooms were built since. */
  readonly failed = new Map<string, RoomReport>();
  private task?: { abort: AbortController; ended: Promise<unknown>; askedAt?: number };

  constructor(private readonly unloaded: AbortSignal) {
    super();
    // Batch jobs run on at the provider, and the next start collects them.
    unloaded.addEventListener('abort', () => this.task?.abort.abort('detach'));
  }

  get busy(): boolean {
    return this.task !== undefined;
  }

  /** Runs `work` as the one task, or refuses if there is one. `cancel` aborts its signal. */
  async runNow(work: (signal: AbortSignal) => Promise<void>): Promise<void> {
    if (!this.task) return this.run(work, Date.now());
    const isRepeat = Date.now() - (this.task.askedAt ?? 0) < REPEAT_MS;
    if (!isRepeat) throw new RoomWikiError('locked', say('already-running'));
  }

  private run<T>(work: (signal: AbortSignal) => Promise<T>, askedAt?: number): Promise<T> {
    const abort = new AbortController();
    if (this.unloaded.aborted) abort.abort('detach');
    const result = Promise.resolve(abort.signal)
      .then(work)
      .finally(() => {
        this.task = undefined;
        this.trigger('change');
      });
    this.task = { abort, ended: result.catch(() => undefined), askedAt };
    this.trigger('change');
    return result;
  }

  /** Like `runNow`, but waits for its turn. */
  async runWhenIdle<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    while (this.task) await this.task.ended;
    return this.run(work);
  }

  cancel(): void {
    this.task?.abort.abort();
  }

  setToReview(pages: number): void {
    this.toReview = pages;
    this.trigger('review');
  }

  /** Call it once the wiki is undone or removed. */
  forgetBuilds(): void {
    this.report = undefined;
    this.failed.clear();
  }

  /** Shows that the notes are being read, which takes seconds in a large vault. */
  async whileReading<T>(work: () => Promise<T>): Promise<T> {
    this.show(READING);
    return work().finally(() => this.show(undefined));
  }

  /** Call it from within a task. */
  async build(wiki: RoomWiki, options: BuildOptions): Promise<BuildReport> {
    this.show(READING);
    // A wait is shown in seconds, which pass without any news.
    const ticker = window.setInterval(
      () => this.progress?.activity && this.trigger('change'),
      1000,
    );
    try {
      this.report = await wiki.build({ ...options, onProgress: (it) => this.show(it) });
      this.recordFailures(this.report, options);
      this.setToReview(this.report.toReview?.length ?? 0);
      return this.report;
    } finally {
      window.clearInterval(ticker);
      this.show(undefined);
    }
  }

  private show(progress: Progress | undefined): void {
    this.progress = progress;
    this.trigger('change');
  }

  private recordFailures({ rooms, outcome }: BuildReport, { scope }: BuildOptions): void {
    const triedAll = outcome === 'done' || outcome === 'fell-back';
    if (triedAll && !scope) this.failed.clear();
    for (const room of rooms) {
      if (room.failure) this.failed.set(room.room, room);
      else if (triedAll || room.state === 'current') this.failed.delete(room.room);
    }
  }
}

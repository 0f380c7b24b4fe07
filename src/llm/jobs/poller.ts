import { message, type Message } from '../../messages/message';
import { sum } from '../../util/lists';
import { isFatal, ProviderError } from '../faults';
import { type JobProgress, Postponed } from '../model';
import type { SenderContext } from '../sender';
import type { JobClient } from './client';
import type { Job } from './record';

const POLL = { first: 2000, longest: 5 * 60_000 };
const POLL_TIMEOUT = 10 * 60_000;
const MAX_FAILED_POLLS = 8;
/** All that cancelling may take. What is not collected by then is left to the next build. */
const CANCEL_TIMEOUT = 5000;

/** Polls the pending jobs until they end. */
export class JobPoller {
  /** The provider cannot be asked about the jobs, so waiting for them is of no use. */
  stalled = false;
  private failedPolls = 0;
  private cancelling: Promise<void> | undefined;

  constructor(
    private readonly context: SenderContext,
    private readonly client: JobClient,
    private readonly notices: Message[],
  ) {}

  get pending(): Job[] {
    return this.client.jobs.filter((job) => !job.collected);
  }

  /** Collects the jobs that have ended. Returns how many lines are left, unless a call failed. */
  async poll(signal = this.context.signal) {
    if (this.stalled) return undefined;
    const transport = this.context.openTransport(POLL_TIMEOUT, signal);
    const state = { left: 0, started: false };
    try {
      for (const job of this.client.jobs) {
        const running = await this.client.check(transport, job);
        state.left += running ? job.size - running.done : 0;
        state.started ||= running?.started ?? true;
      }
      this.failedPolls = 0;
      return state;
    } catch (error) {
      if (error instanceof Postponed) return undefined;
      if (!(error instanceof ProviderError)) throw error;
      this.stalled = isFatal(error.fault) || ++this.failedPolls >= MAX_FAILED_POLLS;
      const cause = error.fault.message;
      if (this.stalled) this.notices.push(message('job-not-checked', { cause }));
      return undefined;
    }
  }

  /** With `pause`, it waits one interval even if nothing is pending. */
  async wait(onProgress: (progress: JobProgress) => void, pause: boolean): Promise<void> {
    const { clock, signal } = this.context;
    const total = sum(this.pending, (job) => job.size);
    if (total > 0) onProgress({ state: 'submitted', done: 0, total });
    else if (pause) await clock.sleep(POLL.first, signal);
    let interval = POLL.first;
    while (this.pending.length > 0 && !this.stalled && !signal?.aborted) {
      await clock.sleep(interval, signal);
      interval = Math.min(interval * 2, POLL.longest);
      const state = await this.poll();
      if (this.pending.length === 0) onProgress({ state: 'completed', done: total, total });
      else if (state?.started) {
        onProgress({ state: 'in-progress', done: total - state.left, total });
      }
    }
    await this.cancelIfAborted();
  }

  /** A signal that aborts with the reason `'detach'` leaves the jobs running. */
  async cancelIfAborted(): Promise<void> {
    const { signal } = this.context;
    if (!signal?.aborted || signal.reason === 'detach' || this.pending.length === 0) return;
    await (this.cancelling ??= this.cancel());
  }

  private async cancel(): Promise<void> {
    const { client, context } = this;
    const deadline = new AbortController();
    void context.clock.sleep(CANCEL_TIMEOUT, deadline.signal).then(() => deadline.abort());
    const transport = context.openTransport(CANCEL_TIMEOUT, deadline.signal);
    try {
      // A job that was being submitted at that moment has to be found first.
      if (this.pending.some((job) => !job.id)) await this.poll(deadline.signal);
      for (const job of this.pending) {
        if (!job.id || job.cancelled) continue;
        try {
          await client.protocol.cancel(transport, job.id);
          await client.updateJob(job, { cancelled: true });
        } catch (error) {
          if (!(error instanceof ProviderError || error instanceof Postponed)) throw error;
        }
      }
      await this.poll(deadline.signal);
    } finally {
      deadline.abort();
    }
    if (this.pending.some((job) => !job.cancelled)) {
      this.notices.push(message('job-not-cancelled', { host: transport.host }));
    }
  }
}

import * as z from 'zod/mini';
import {
  type BuildOptions,
  type BuildReport,
  type Clock,
  failureLines,
  inWords,
  message,
  messageOf,
  parseJson,
  RoomWikiError,
} from '../index';

/** How long a build that nobody watches waits before it tries the lock again. */
export const LOCKED_RETRY_MS = 15_000;

/** The wait after a failure, which grows fourfold with each further one. */
const FIRST_BACKOFF_MS = 5 * 60_000;
const LONGEST_BACKOFF_MS = 6 * 3_600_000;

export interface AutoUpdateOptions {
  clock: Clock;
  dailyRequests: () => number;
  /** Keeps the day's count of requests across restarts. */
  ledger: { load(): Promise<string | undefined>; save(text: string): Promise<void> };
  /**
   * `maxRequests` may be 0: renames and opt-outs cost nothing, and still take effect. There is no
   * report if the build was called off.
   */
  build: (
    limit: Pick<BuildOptions, 'maxRequests' | 'onRequest'>,
  ) => Promise<BuildReport | undefined>;
  /** What else a report should tell the user, once. */
  noticeOf?: (report: BuildReport) => string | undefined;
  onNotice: (text: string) => void;
  /** Is told of a failure once, however often the update is tried again. */
  onFailure: (text: string) => void;
  /** How long the vault must be quiet before a build. */
  debounceMs?: number;
  /** How long a change waits at most, in a vault that is never quiet. */
  longestWaitMs?: number;
}

export type AutoUpdater = ReturnType<typeof autoUpdater>;

const entrySchema = z.object({ day: z.string(), requests: z.number().check(z.gte(0)) });

/** Turns bursts of changes into single builds, one at a time, within a daily cap on requests. */
export function autoUpdater(options: AutoUpdateOptions) {
  const { clock, debounceMs = 30_000, longestWaitMs = 300_000 } = options;
  const budget = dailyBudget(options);
  /** The changed paths, each with the time of its first change. The whole vault is ''. */
  const pending = new Map<string, number>();
  let lastChange = 0;
  /** When to build even if nothing changes. */
  let scheduledAt = Infinity;
  /** What the last build wrote. Hosts report those writes like any other, some of them late. */
  let written = new Set<string>();
  let lastNotice: string | undefined;
  /** The kinds of failure that the last updates in a row have met. */
  let failures: string[] = [];
  let wakeUp = new AbortController();
  let running = false;
  let stopped = false;

  function nextBuildAt(): number {
    const [firstChange] = pending.values();
    if (firstChange === undefined) return scheduledAt;
    return Math.min(scheduledAt, lastChange + debounceMs, firstChange + longestWaitMs);
  }

  /** A lasting problem is reported once, not after every edit. */
  function notifyOnce(notice: string | undefined): void {
    if (notice !== undefined && notice !== lastNotice && !stopped) options.onNotice(notice);
    lastNotice = notice;
  }

  /** `kind` tells a new failure from an earlier one, whose words may differ. */
  function retryLater(kind: string, cause: string): void {
    if (!failures.includes(kind) && !stopped) {
      options.onFailure(inWords(message('update-failed', { cause })));
    }
    const wait = Math.min(FIRST_BACKOFF_MS * 4 ** failures.length, LONGEST_BACKOFF_MS);
    scheduledAt = clock.now() + wait;
    failures.push(kind);
  }

  async function update(): Promise<void> {
    const left = await budget.left();
    if (stopped) return;
    const report = await options.build({ maxRequests: left, onRequest: budget.spendOne });
    if (!report) return;
    written = new Set(report.changes.map((change) => change.path));
    for (const path of written) pending.delete(path);
    await budget.saved();
    const failure = report.rooms.find((room) => room.failure)?.failure;
    if (failure) retryLater(failure.kind, failureLines(report.rooms).join(' '));
    else if (report.outcome === 'done') failures = [];
    if (report.outcome !== 'capped' || (await budget.left()) > 0) {
      return notifyOnce(options.noticeOf?.(report));
    }
    scheduledAt = new Date(clock.now()).setHours(24, 0, 0, 0);
    notifyOnce(inWords(message('daily-cap-reached', { requests: options.dailyRequests() })));
  }

  async function loop(): Promise<void> {
    running = true;
    while (!stopped && nextBuildAt() < Infinity) {
      const wait = nextBuildAt() - clock.now();
      if (wait > 0) {
        wakeUp = new AbortController();
        await clock.sleep(wait, wakeUp.signal);
        continue;
      }
      pending.clear();
      scheduledAt = Infinity;
      await update().catch((error: unknown) => {
        if (error instanceof RoomWikiError && error.code === 'locked') {
          scheduledAt = clock.now() + LOCKED_RETRY_MS;
        } else
          retryLater(error instanceof RoomWikiError ? error.code : 'unexpected', messageOf(error));
      });
    }
    running = false;
  }

  function wake(): void {
    if (running) wakeUp.abort();
    else void loop();
  }

  return {
    changed(path: string) {
      if (written.has(path)) return;
      lastChange = clock.now();
      if (!pending.has(path)) pending.set(path, lastChange);
      wake();
    },
    /** Builds what changed while nobody was watching: at once, or when the vault has been quiet. */
    catchUp({ whenQuiet = false } = {}) {
      if (whenQuiet) pending.set('', (lastChange = clock.now()));
      else scheduledAt = clock.now();
      wake();
    },
    /** Starts no further build. Cancelling a running one is up to the host. */
    stop() {
      stopped = true;
      wakeUp.abort();
    },
  };
}

/** Counts in memory as well, so that the cap holds even if the ledger cannot be written. */
function dailyBudget({ clock, ledger, dailyRequests }: AutoUpdateOptions) {
  const today = () => new Date(clock.now()).toDateString();
  let known = { day: '', requests: 0 };
  const usedBy = (entry?: typeof known) => (entry?.day === today() ? entry.requests : 0);
  let saving = Promise.resolve();

  return {
    async left(): Promise<number> {
      const saved = entrySchema.safeParse(parseJson((await ledger.load()) ?? '')).data;
      known = { day: today(), requests: Math.max(usedBy(known), usedBy(saved)) };
      return Math.max(0, dailyRequests() - known.requests);
    },
    /** Saved before the request leaves, so that it counts however the build ends. */
    spendOne: (): Promise<void> => {
      known = { day: today(), requests: usedBy(known) + 1 };
      const save = () => ledger.save(JSON.stringify(known));
      saving = saving.then(save, save);
      return saving.catch(() => undefined);
    },
    /** Rejects if the last count could not be saved. */
    saved: () => saving,
  };
}

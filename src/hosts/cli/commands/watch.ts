import { type BuildOptions, RoomWikiError } from '../../../index';
import type { Clock } from '../../..';
import { autoUpdater } from '../../auto-update';
import { fileOperation } from '../../node/errors';
import { configure } from '../configure';
import { stampsOf, type VaultFolder } from '../vault';
import { buildAndReport, showEstimate } from './build';
import { type CommandContext, EXIT, openConfigured } from './context';

const LEDGER = 'watch.json';

export async function watchCommand(context: CommandContext): Promise<number> {
  const { host, vault, flags, io, terminal } = context;
  const debounceMs = milliseconds(flags.debounce, '--debounce');
  const longestWaitMs = milliseconds(flags.longestWait, '--longest-wait');
  let { settings } = configure(vault, flags, io);

  const failure = new AbortController();
  const signal = AbortSignal.any([io.signal, failure.signal]);
  let building: Promise<unknown> = Promise.resolve();
  let hasBuilt = false;

  async function update(limit: BuildOptions) {
    // An exclusion that was saved meanwhile must hold for the very next build.
    const configured = openConfigured(context);
    settings = configured.settings;
    configured.assertMaySend();
    const options = {
      scope: configured.scope,
      ...limit,
      confirmRemoval: flags.yes,
      confirmMoved: (flags.yes && !hasBuilt) || undefined,
      signal,
    };
    if (!hasBuilt) await showEstimate(context, configured, options);
    const report = await buildAndReport(context, configured, {
      ...options,
      keepsGrouping: hasBuilt,
    });
    hasBuilt = true;
    return report;
  }

  const updater = autoUpdater({
    clock: host.clock,
    dailyRequests: () => settings.dailyRequests,
    ledger: { load: () => host.store.read(LEDGER), save: (text) => host.store.write(LEDGER, text) },
    build(limit) {
      const report = update(limit);
      building = report.catch((error: unknown) => {
        // What stops the first build, such as a missing key, would stop every later one.
        if (hasBuilt || (error instanceof RoomWikiError && error.code === 'locked')) return;
        updater.stop();
        failure.abort(error);
      });
      return report;
    },
    onNotice: (text) => terminal.remark(text),
    onFailure: (text) => terminal.remark(text),
    debounceMs,
    longestWaitMs,
  });

  terminal.remark(`Watching ${vault.disk.root}. Ctrl-C stops.`);
  try {
    updater.catchUp();
    for await (const path of changesIn(vault, host.clock, signal)) {
      if (!path.startsWith(`${settings.wikiFolder}/`)) updater.changed(path);
    }
  } finally {
    updater.stop();
    await building;
  }
  failure.signal.throwIfAborted();
  return EXIT.done;
}

function milliseconds(given: string | undefined, flag: string): number {
  const seconds = Number(given);
  if (seconds > 0 && seconds <= 86_400) return seconds * 1000;
  const message = `${flag} must be a number of seconds above 0 and up to 86400, but is "${given}".`;
  throw new RoomWikiError('usage', message);
}

const SHORTEST_PAUSE_MS = 500;
/** The pause grows with the vault, so that looking takes at most a fiftieth of a core. */
const PAUSE_PER_LOOK = 50;

/**
 * Yields the paths of changed notes and settings files until the signal aborts. It polls, because
 * file events go missing on network drives, in containers and when an editor replaces a file.
 */
async function* changesIn(vault: VaultFolder, clock: Clock, signal: AbortSignal) {
  let before: Map<string, string> | undefined;
  while (!signal.aborted) {
    const start = clock.now();
    const after = await fileOperation('watch', vault.disk.root, () => stampsOf(vault));
    const pause = Math.max(SHORTEST_PAUSE_MS, (clock.now() - start) * PAUSE_PER_LOOK);
    for (const path of new Set([...after.keys(), ...(before?.keys() ?? [])])) {
      if (before && before.get(path) !== after.get(path)) yield path;
    }
    before = after;
    await clock.sleep(pause, signal);
  }
}

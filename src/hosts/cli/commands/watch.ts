import { RoomWikiError } from '../../../index';
import { autoUpdater } from '../../auto-update';
import { configure } from '../configure';
import { changesIn } from '../poll';
import { buildAndReport } from './build';
import { type Context, EXIT, openConfigured } from './context';

const LEDGER = 'watch.json';

export async function watchCommand(context: Context): Promise<number> {
  const { host, vault, flags, io, terminal } = context;
  const debounceMs = milliseconds(flags.debounce, '--debounce');
  const longestWaitMs = milliseconds(flags.longestWait, '--longest-wait');
  let { settings } = configure(vault, flags, io);

  const failure = new AbortController();
  const signal = AbortSignal.any([io.signal, failure.signal]);
  let building: Promise<unknown> = Promise.resolve();
  let hasBuilt = false;

  async function update(maxRequests: number) {
    // An exclusion that was saved meanwhile must hold for the very next build.
    const configured = openConfigured(context);
    settings = configured.settings;
    configured.assertMaySend();
    const options = { scope: configured.scope, maxRequests, confirmRemoval: flags.yes, signal };
    const report = await buildAndReport(context, configured, options);
    hasBuilt = true;
    return report;
  }

  const updater = autoUpdater({
    clock: host.clock,
    dailyRequests: () => settings.dailyRequests,
    ledger: { load: () => host.store.read(LEDGER), save: (text) => host.store.write(LEDGER, text) },
    build(maxRequests) {
      const report = update(maxRequests);
      building = report.catch((error: unknown) => {
        // What stops the first build, such as a missing key, would stop every later one.
        if (hasBuilt || (error instanceof RoomWikiError && error.code === 'locked')) return;
        updater.stop();
        failure.abort(error);
      });
      return report;
    },
    onNotice: (text) => terminal.remark(text),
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

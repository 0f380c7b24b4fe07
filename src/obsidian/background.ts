import type { Plugin } from 'obsidian';
import * as z from 'zod';
import { autoUpdater } from '../compile/auto-update';
import { RoomWikiError } from '../errors';
import { hasPendingJobs } from '../llm/jobs/record';
import { LOCKED_RETRY_MS } from '../wiki/apply/lock';
import { start, usualScope } from './build-flow';
import type { Context } from './context';
import { ensureKey } from './dialogs/key';
import { notify } from './elements';
import { showSummary } from './status';
import { onVaultChange } from './vault-events';

const lastBuildSchema = z.object({
  scope: z.object({ rooms: z.array(z.string()) }).optional(),
  rebuild: z.boolean().optional(),
  confirmRemoval: z.boolean().optional(),
});

/** Collects the batch jobs that were pending when Obsidian closed. */
export async function resumeJobs(context: Context): Promise<void> {
  const { host, builder, preferences, unloaded } = context;
  while (!unloaded.aborted && preferences.settings.model && (await hasPendingJobs(host.store))) {
    try {
      return await builder.next((signal) => resume(context, signal));
    } catch (error) {
      // After a quick restart, the lock of the build that was cut off has yet to expire.
      if (!(error instanceof RoomWikiError && error.code === 'locked')) throw error;
      await host.clock.sleep(LOCKED_RETRY_MS, unloaded);
    }
  }
}

async function resume(context: Context, signal: AbortSignal): Promise<void> {
  const { app, builder, preferences, unloaded } = context;
  if (!(await ensureKey(context, signal))) return;
  const order = lastBuildSchema.parse(JSON.parse(preferences.onDevice('last-build') ?? '{}'));
  // Whatever the setting says now, nobody has agreed to the full price.
  const settings = { ...preferences.settings, batchApi: true };
  const report = await builder.build({ ...order, settings, signal });
  if (!unloaded.aborted) showSummary(app, report);
}

/** Keeps the wiki current while this device's setting is on. */
export function updateAutomatically(plugin: Plugin, context: Context): void {
  const { app, host, builder, preferences } = context;
  const isOn = () => preferences.onDevice('automatic') !== undefined;
  let updater: ReturnType<typeof autoUpdater> | undefined;
  const stop = () => {
    updater?.stop();
    updater = undefined;
  };

  plugin.register(stop);
  plugin.register(preferences.onChange(() => isOn() || stop()));
  onVaultChange(plugin, app, (path) => {
    const isOurs = host.written.has(path) || path.startsWith(`${preferences.settings.wikiFolder}/`);
    if (isOurs || !isOn()) return;
    updater ??= autoUpdater({
      clock: host.clock,
      dailyRequests: () => preferences.settings.dailyRequests,
      ledger: {
        load: () => Promise.resolve(preferences.onDevice('ledger')),
        save: (text) => Promise.resolve(preferences.saveOnDevice('ledger', text)),
      },
      build: (maxRequests) =>
        builder.next(async (signal) =>
          start(context, { scope: await usualScope(context), maxRequests, signal }),
        ),
      onNotice: notify,
    });
    updater.changed(path);
  });
}

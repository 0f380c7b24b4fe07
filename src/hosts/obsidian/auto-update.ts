import type { Plugin } from 'obsidian';
import { inWords, withheldNotices } from '../../index';
import { autoUpdater, type AutoUpdater } from '../auto-update';
import { retryFailed } from './build-flow';
import { prepareConsent } from './consent';
import type { PluginContext } from './context';
import { buildResumably } from './resume';
import { showFailure, showToReview } from './status';
import { notify, onVaultChange } from './ui';

/** Keeps the wiki current while this device's setting is on. */
export function updateAutomatically(plugin: Plugin, context: PluginContext): void {
  const { app, host, preferences } = context;
  let updater: AutoUpdater | undefined;
  const stop = () => {
    updater?.stop();
    updater = undefined;
  };
  const followSetting = () => {
    if (!preferences.isAutomatic) return stop();
    if (updater) return;
    updater = updaterOf(context);
    // Notes may have changed since the last update, and a sync may be bringing more.
    updater.catchUp({ whenQuiet: true });
  };

  plugin.register(stop);
  plugin.registerEvent(preferences.on('change', followSetting));
  followSetting();
  onVaultChange(plugin, app, (path) => {
    const isOurs = host.written.has(path) || path.startsWith(`${preferences.settings.wikiFolder}/`);
    if (!isOurs) updater?.changed(path);
  });
}

function updaterOf(context: PluginContext): AutoUpdater {
  const { host, builder, preferences } = context;
  return autoUpdater({
    clock: host.clock,
    dailyRequests: () => preferences.settings.dailyRequests,
    ledger: {
      load: () => Promise.resolve(preferences.onDevice('ledger')),
      save: (text) => Promise.resolve(preferences.saveOnDevice('ledger', text)),
    },
    build: (limit) =>
      builder.runWhenIdle(async (signal) => {
        // It may have waited for its turn behind "Remove wiki".
        if (!preferences.isAutomatic) return undefined;
        await prepareConsent(context);
        const waited = builder.toReview;
        const report = await buildResumably(context, { ...limit, keepsGrouping: true, signal });
        // Once, not after every edit.
        if (report.toReview && waited === 0 && !signal.aborted)
          showToReview(context, report.toReview.length);
        return report;
      }),
    noticeOf: ({ withheld }) => {
      const waiting = withheld.filter(({ reason }) => reason !== 'unticked');
      return inWords(withheldNotices(waiting)).join('\n') || undefined;
    },
    onNotice: notify,
    onFailure: (text) => showFailure(context, [text], () => retryFailed(context)),
  });
}

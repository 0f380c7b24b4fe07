import type { Plugin } from 'obsidian';
import { inWords, withheldNotices } from '../../index';
import { autoUpdater, type AutoUpdater } from '../auto-update';
import { prepareConsent } from './consent';
import type { PluginContext } from './context';
import { buildResumably } from './resume';
import { notify, onVaultChange } from './ui';

/** Keeps the wiki current while this device's setting is on. */
export function updateAutomatically(plugin: Plugin, context: PluginContext): void {
  const { app, host, builder, preferences } = context;
  const isOn = () => preferences.onDevice('automatic') !== undefined;
  let updater: AutoUpdater | undefined;
  const stop = () => {
    updater?.stop();
    updater = undefined;
  };

  plugin.register(stop);
  plugin.registerEvent(preferences.on('change', () => isOn() || stop()));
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
      build: (limit) =>
        builder.runWhenIdle(async (signal) => {
          // It may have waited for its turn behind "Remove wiki".
          if (!isOn()) return undefined;
          await prepareConsent(context);
          return buildResumably(context, { ...limit, keepsGrouping: true, signal });
        }),
      noticeOf: ({ withheld }) => {
        const waiting = withheld.filter(({ reason }) => reason !== 'unticked');
        return inWords(withheldNotices(waiting)).join('\n') || undefined;
      },
      onNotice: notify,
    });
    updater.changed(path);
  });
}

import type { Plugin } from 'obsidian';
import type { BuildOptions } from '../../index';
import { autoUpdater, type AutoUpdater } from '../auto-update';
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
      build: (maxRequests) =>
        builder.runWhenIdle(async (signal) =>
          buildResumably(context, {
            scope: await usualScope(context),
            maxRequests,
            keepsGrouping: true,
            signal,
          }),
        ),
      onNotice: notify,
    });
    updater.changed(path);
  });
}

/** The scope that leaves out the rooms that the user unticked. */
async function usualScope({ wiki, preferences }: PluginContext): Promise<BuildOptions['scope']> {
  const { untickedRooms } = preferences.choices;
  if (untickedRooms.length === 0) return undefined;
  const { rooms } = await wiki().status();
  return { rooms: rooms.map(({ room }) => room).filter((room) => !untickedRooms.includes(room)) };
}

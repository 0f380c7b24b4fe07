import type { App } from 'obsidian';
import { type HostProcess, STORE_FOLDER } from '../../../index';
import { windowClock } from './clock';
import { vaultFiles } from './files';
import { obsidianFormats } from './formats';
import { obsidianHttp } from './http';
import { adapterStore } from './store';

const DEVICE = 'room-wiki-device';

export type ObsidianHost = ReturnType<typeof obsidianHost>;

export function obsidianHost(app: App) {
  const written = new Set<string>();
  return {
    files: vaultFiles(app, (path) => written.add(path)),
    store: adapterStore(app.vault.adapter),
    http: obsidianHttp(),
    clock: windowClock(),
    formats: obsidianFormats,
    process: thisWindow(app),
    clearStore: () => app.vault.adapter.rmdir(STORE_FOLDER, true),
    /** The paths that we have written, moved or trashed since the plugin was loaded. */
    written,
  };
}

/** A device has one main window for a vault, so one that opened at another time has closed. */
function thisWindow(app: App): HostProcess {
  if (!app.loadLocalStorage(DEVICE))
    app.saveLocalStorage(DEVICE, Math.random().toString(36).slice(2));
  const id = Math.round(window.performance.timeOrigin);
  const machine = String(app.loadLocalStorage(DEVICE));
  return { id, machine, isWindow: true, isAlive: (other) => other === id };
}

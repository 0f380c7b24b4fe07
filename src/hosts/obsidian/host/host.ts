import type { App } from 'obsidian';
import { windowClock } from './clock';
import { vaultFiles } from './files';
import { obsidianFormats } from './formats';
import { obsidianHttp } from './http';
import { adapterStore, STORE_FOLDER } from './store';

export type ObsidianHost = ReturnType<typeof obsidianHost>;

export function obsidianHost(app: App) {
  const written = new Set<string>();
  return {
    files: vaultFiles(app, (path) => written.add(path)),
    store: adapterStore(app.vault.adapter),
    http: obsidianHttp(),
    clock: windowClock(),
    clearStore: () => app.vault.adapter.rmdir(STORE_FOLDER, true),
    /** The paths that we have written, moved or trashed since the plugin was loaded. */
    formats: obsidianFormats,
    written,
  };
}

import type { App } from 'obsidian';
import type { Host } from '../../../index';
import { windowClock } from './clock';
import { vaultFiles } from './files';
import { obsidianHttp } from './http';
import { adapterStore } from './store';

export interface ObsidianHost extends Host {
  /** The paths that we have written, moved or trashed since the plugin was loaded. */
  written: ReadonlySet<string>;
}

export function obsidianHost(app: App): ObsidianHost {
  const written = new Set<string>();
  return {
    files: vaultFiles(app, (path) => written.add(path)),
    store: adapterStore(app.vault.adapter),
    http: obsidianHttp(),
    clock: windowClock(),
    written,
  };
}

import type { App } from 'obsidian';
import type { HostWiki, WikiSettings } from '../../index';
import type { Builder } from './builder';
import type { ObsidianHost } from './host/host';
import type { Preferences } from './preferences';

/** What the plugin's commands and views share. */
export interface PluginContext {
  app: App;
  host: ObsidianHost;
  /** The wiki, with the settings and the key as they are now. */
  wiki: (overrides?: WikiSettings) => HostWiki;
  preferences: Preferences;
  builder: Builder;
  /** Aborts when the plugin is unloaded. */
  unloaded: AbortSignal;
}

import { getLanguage, Plugin } from 'obsidian';
import { updateAutomatically } from './hosts/obsidian/auto-update';
import { retryFailed } from './hosts/obsidian/build-flow';
import { Builder } from './hosts/obsidian/builder';
import { addCommands } from './hosts/obsidian/commands';
import { consentOf, followMoves } from './hosts/obsidian/consent';
import { obsidianHost } from './hosts/obsidian/host/host';
import { livePreview } from './hosts/obsidian/live-preview';
import { Panel } from './hosts/obsidian/panel/view';
import { Preferences } from './hosts/obsidian/preferences';
import { resumeJobs } from './hosts/obsidian/resume';
import { countToReview } from './hosts/obsidian/review';
import { SettingsTab } from './hosts/obsidian/settings/tab';
import { addStatusBarItem } from './hosts/obsidian/status';
import { notify, PANEL, runAction } from './hosts/obsidian/ui';
import { openWiki, setUserLanguage, type WikiSettings } from './index';

export default class RoomWikiPlugin extends Plugin {
  private readonly preferences = new Preferences(this);

  override async onload(): Promise<void> {
    const { app, preferences } = this;
    setUserLanguage(getLanguage());
    const lifetime = new AbortController();
    const unloaded = lifetime.signal;
    this.register(() => lifetime.abort());
    await this.loadPreferences();
    if (unloaded.aborted) return;

    const host = obsidianHost(app);
    const wiki = (overrides?: WikiSettings) =>
      openWiki(
        { ...host, consent: consentOf(preferences) },
        { ...preferences.settings, ...preferences.credentials, ...overrides },
      );
    const builder = new Builder(unloaded);
    const context = { app, host, wiki, preferences, builder, unloaded };

    followMoves(this, context);
    addCommands(this, context);
    addStatusBarItem(this, context);
    this.addSettingTab(new SettingsTab(this, context));
    this.registerView(PANEL, (leaf) => new Panel(leaf, context));
    this.registerHoverLinkSource(PANEL, { display: this.manifest.name, defaultMod: false });
    this.registerEditorExtension(livePreview(app));

    // Until then, Obsidian reports every file as newly created.
    app.workspace.onLayoutReady(() => {
      if (unloaded.aborted) return;
      updateAutomatically(this, context);
      runAction(() => countToReview(context));
      runAction(() => resumeJobs(context, () => retryFailed(context)));
    });
  }

  override onExternalSettingsChange(): Promise<void> {
    return this.loadPreferences();
  }

  private async loadPreferences(): Promise<void> {
    const damage = await this.preferences.load();
    if (damage.length > 0) notify(...damage);
  }
}

import { type Plugin, PluginSettingTab, Setting } from 'obsidian';
import { say, type Settings, userLanguage } from '../../../index';
import type { PluginContext } from '../context';
import { runAction, toggleRow } from '../ui';
import { connectionFields, headersField } from './connection';
import { addTypedEntries, settingField } from './fields';

export class SettingsTab extends PluginSettingTab {
  constructor(
    plugin: Plugin,
    private readonly context: PluginContext,
  ) {
    super(context.app, plugin);
  }

  override display(): void {
    const { wiki, preferences } = this.context;
    this.draw();
    runAction(async () => {
      const [shown, remembered] = [preferences.remembered, await wiki().peekRemembered()];
      preferences.remembered = remembered;
      if (JSON.stringify(shown) !== JSON.stringify(remembered)) this.draw();
    });
  }

  private draw(): void {
    const { containerEl, context } = this;
    const { preferences } = context;
    const heading = (name: string) => new Setting(containerEl).setName(name).setHeading();
    const fields = (...names: (keyof Settings)[]) => {
      for (const name of names) settingField(context, containerEl, name);
    };

    // These rows belong to the provider or the model, and are drawn again when that changes.
    const redraws: (() => void)[] = [];
    const ofConnection = (names: (keyof Settings)[], more?: typeof headersField) => {
      const rows = containerEl.createDiv({ cls: 'room-wiki-rows' });
      const draw = () => {
        rows.empty();
        for (const name of names) settingField(context, rows, name);
        more?.(context, rows);
      };
      redraws.push(draw);
      draw();
    };

    containerEl.empty();
    connectionFields(context, containerEl, () => redraws.forEach((draw) => draw()));
    fields('batchSize');

    heading(say('group-advanced'));
    fields('sourceFolders', 'exclusions', 'wikiFolder', 'roomDepth');
    fields('read', 'ignoredProperties', 'contextProperties');
    heading(say('group-pages'));
    fields('grouping', 'language', 'style', 'pageTags', 'planning', 'rewritePageAt');
    fields('doubleCheck', 'checkModel');
    heading(say('group-search'));
    ofConnection(['embeddingModel']);
    fields('embeddingUrl');
    heading(say('group-updates'));
    fields('review');
    toggleRow(
      containerEl,
      say('field-automatic'),
      say('help-automatic'),
      preferences.isAutomatic,
      (on) => (preferences.isAutomatic = on),
    );
    fields('dailyRequests');
    heading(say('group-cost'));
    fields('previewAbove', 'spendingCap');
    ofConnection(['inputPrice', 'outputPrice']);
    fields('batchApi', 'batchFallback');
    heading(say('group-requests'));
    fields('timeout', 'idleTimeout', 'concurrency', 'delay');
    fields('requestsPerMinute', 'tokensPerMinute');
    ofConnection(['contextWindow', 'reasoningEffort'], headersField);
    if (userLanguage() !== 'en')
      containerEl.createEl('p', { text: say('settings-translated'), cls: 'room-wiki-muted' });
  }

  override hide(): void {
    addTypedEntries(this.containerEl);
    super.hide();
  }
}

import { Setting } from 'obsidian';
import { endpointOf, PROVIDERS } from '../../../index';
import type { PluginContext } from '../context';
import { strings } from '../strings';
import { button, runAction } from '../ui';
import { labelControl, settingField, Suggest } from './fields';

/** Provider, address, key, model and the test: what the settings tab and the first run share. */
export function connectionFields(context: PluginContext, parent: HTMLElement): void {
  const { preferences } = context;
  settingField(context, parent, 'provider', () => {
    // One provider's address and model mean nothing to another.
    runAction(() => preferences.update({ baseUrl: '', model: '' }));
    drawProvider();
  });
  const rest = parent.createDiv({ cls: 'room-wiki-rows' });
  drawProvider();

  function drawProvider(): void {
    rest.empty();
    const address = settingField(context, rest, 'baseUrl', () => showKey());
    const { baseUrl } = PROVIDERS[preferences.settings.provider];
    if (baseUrl) address.controlEl.querySelector('input')?.setAttribute('placeholder', baseUrl);
    else address.setDesc(strings.connection.customAddress);
    const showKey = keyField(context, rest);
    modelField(context, rest);
    testField(context, rest);
  }
}

/** Returns a function to show the key again, once the address names another host. */
export function keyField(
  context: PluginContext,
  parent: HTMLElement,
  onSaved?: () => void,
): () => void {
  const { preferences } = context;
  const row = new Setting(parent).setName(strings.key.name);
  const warning = row.infoEl.createDiv({ cls: 'room-wiki-warning', attr: { role: 'alert' } });
  const input = row.controlEl.createEl('input', {
    type: 'password',
    attr: { autocomplete: 'off' },
  });
  labelControl(row, strings.key.name);

  input.addEventListener('input', () => {
    preferences.apiKey = input.value;
    warning.setText(preferences.keyWarning ?? '');
    onSaved?.();
  });
  const show = () => {
    const { host, needsKey } = endpointOf(preferences.settings);
    row.setDesc(host ? strings.key.description(host, needsKey) : strings.firstRun.needsAddress);
    input.value = preferences.apiKey ?? '';
    input.disabled = !host;
    warning.setText(preferences.keyWarning ?? '');
  };
  show();
  return show;
}

function modelField(context: PluginContext, parent: HTMLElement): void {
  const { app, wiki, preferences, unloaded } = context;
  const input = settingField(context, parent, 'model').controlEl.querySelector('input');
  if (!input) return;

  // Asked for once per visit to the field. The test is the place that explains a failure.
  let models: Promise<string[]> | undefined;
  input.addEventListener('blur', () => (models = undefined));
  new Suggest(app, input, () => {
    const { settings, apiKey } = preferences;
    if (endpointOf(settings).needsKey && !apiKey) return [];
    return (models ??= wiki()
      .listModels(unloaded)
      .catch(() => []));
  });
}

function testField({ wiki, unloaded }: PluginContext, parent: HTMLElement): void {
  const words = strings.connection;
  const row = new Setting(parent).setName(words.name).setDesc(words.description);
  const result = row.infoEl.createDiv({ attr: { role: 'status' } });
  const test = button(row.controlEl, words.test, async () => {
    test.disabled = true;
    result.className = 'room-wiki-muted';
    result.setText(words.testing);
    try {
      const { ok, message } = await wiki().testConnection(unloaded);
      result.className = ok ? 'room-wiki-success' : 'room-wiki-error';
      result.setText(message);
    } finally {
      test.disabled = false;
    }
  });
}

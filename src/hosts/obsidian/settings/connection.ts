import { Setting } from 'obsidian';
import {
  dollars,
  endpointOf,
  type ModelChoice,
  parseHeaders,
  PROVIDERS,
  say,
} from '../../../index';
import type { PluginContext } from '../context';
import { alertLine, button, labelControl } from '../ui';
import { settingField } from './fields';
import { Suggest, type Suggestion } from './suggest';

/** Provider, address, key, model and the test: what the settings tab and the first run share. */
export function connectionFields(
  context: PluginContext,
  parent: HTMLElement,
  onChanged = () => {},
): void {
  const { preferences } = context;
  settingField(context, parent, 'provider', () => {
    drawProvider();
    onChanged();
  });
  const rest = parent.createDiv({ cls: 'room-wiki-rows' });
  drawProvider();

  function drawProvider(): void {
    rest.empty();
    const address = settingField(context, rest, 'baseUrl', () => {
      showKey();
      onChanged();
    });
    const { provider } = preferences.settings;
    const { baseUrl } = PROVIDERS[provider];
    if (baseUrl) address.controlEl.querySelector('input')?.setAttribute('placeholder', baseUrl);
    else address.setDesc(say(provider === 'azure' ? 'help-azure-address' : 'help-custom-address'));
    const atAddress = rest.createDiv({ cls: 'room-wiki-rows' });
    // Until the address is valid the earlier one is in force, and must not get this one's key.
    address.controlEl.addEventListener('input', () => {
      atAddress.hidden = address.controlEl.querySelector('[aria-invalid=true]') !== null;
    });
    const showKey = keyField(context, atAddress);
    modelField(context, atAddress, onChanged);
    testField(context, atAddress);
  }
}

/** Returns a function to show the key again, once the address names another host. */
export function keyField(
  context: PluginContext,
  parent: HTMLElement,
  onSaved?: () => void,
): () => void {
  const { preferences } = context;
  const row = new Setting(parent).setName(say('field-key'));
  const warning = alertLine(row.infoEl, 'warning');
  const input = row.controlEl.createEl('input', {
    type: 'password',
    attr: { autocomplete: 'off' },
  });
  labelControl(row, say('field-key'));

  input.addEventListener('input', () => {
    preferences.apiKey = input.value;
    warning.setText(preferences.keyWarning ?? '');
    onSaved?.();
  });
  const show = () => {
    const { host, needsKey } = endpointOf(preferences.settings);
    const help = needsKey ? 'help-key' : 'help-optional-key';
    row.setDesc(host ? say(help, { host }) : say('setup-needs-address'));
    input.value = preferences.apiKey ?? '';
    input.disabled = !host;
    warning.setText(preferences.keyWarning ?? '');
  };
  show();
  return show;
}

export function headersField({ preferences }: PluginContext, parent: HTMLElement): void {
  const { host } = endpointOf(preferences.settings);
  if (!host) return;
  const row = new Setting(parent)
    .setName(say('field-headers'))
    .setDesc(say('help-headers', { host }));
  const error = alertLine(row.infoEl, 'error');
  row.addTextArea((area) =>
    area.setValue(preferences.headers).onChange((typed) => {
      const isValid = parseHeaders(typed) !== undefined;
      error.setText(isValid ? '' : say('headers-invalid'));
      if (isValid) preferences.headers = typed;
    }),
  );
  labelControl(row, say('field-headers'));
}

function modelField(context: PluginContext, parent: HTMLElement, onSaved: () => void): void {
  const { app, wiki, preferences, unloaded } = context;
  const input = settingField(context, parent, 'model', onSaved).controlEl.querySelector('input');
  if (!input) return;

  // Asked for once per visit to the field. The test is the place that explains a failure.
  let models: Promise<Suggestion[]> | undefined;
  input.addEventListener('blur', () => (models = undefined));
  new Suggest(app, input, () => {
    const { settings, apiKey } = preferences;
    if (endpointOf(settings).needsKey && !apiKey) return [];
    return (models ??= wiki()
      .listModels(unloaded)
      .then((all) => all.map((it) => ({ name: it.id, note: modelNote(it) })))
      .catch(() => []));
  });
}

function modelNote({ price, isProposed }: ModelChoice): string {
  const perMillion = (amount: number) => dollars(amount, amount < 0.1 ? 4 : 2);
  const prices = price && { input: perMillion(price.input), output: perMillion(price.output) };
  return [isProposed && say('model-suggested'), prices && say('model-price', prices)]
    .filter(Boolean)
    .join(' · ');
}

function testField({ wiki, preferences, unloaded }: PluginContext, parent: HTMLElement): void {
  const row = new Setting(parent).setName(say('field-connection')).setDesc(say('help-connection'));
  const result = row.infoEl.createDiv({ attr: { role: 'status' } });
  const connection = () => {
    const { settings, credentials } = preferences;
    return JSON.stringify([settings.provider, settings.baseUrl, settings.model, credentials]);
  };
  const test = button(row.controlEl, say('test-connection'), async () => {
    // The result holds only for what was tested.
    const tested = connection();
    const listener = preferences.on('change', () => {
      if (connection() === tested) return;
      preferences.offref(listener);
      result.empty();
    });
    test.disabled = true;
    result.className = 'room-wiki-muted';
    result.setText(say('test-running'));
    try {
      const { ok, message } = await wiki().testConnection(unloaded);
      if (connection() !== tested) return;
      result.className = ok ? 'room-wiki-success' : 'room-wiki-error';
      result.setText(message);
    } finally {
      test.disabled = false;
    }
  });
}

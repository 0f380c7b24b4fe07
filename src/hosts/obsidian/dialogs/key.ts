import { endpointOf } from '../../../index';
import type { Context } from '../context';
import { button } from '../elements';
import { keyField } from '../settings/connection';
import { strings } from '../strings';
import { showDialog } from './dialog';

/** Settings sync and keys do not, so a second device asks. Answers whether all is there now. */
export async function ensureKey(context: Context, signal: AbortSignal): Promise<boolean> {
  const { app, preferences } = context;
  if (!preferences.lacksKey) return true;
  const proceed = await showDialog<true>(app, strings.key.title, signal, (dialog) => {
    dialog.body.createEl('p', { text: strings.key.missing(endpointOf(preferences.settings).host) });
    const submit = button(
      dialog.buttons,
      strings.key.proceed,
      () => dialog.finish(true),
      'mod-cta',
    );
    submit.disabled = true;
    keyField(context, dialog.body, () => (submit.disabled = preferences.lacksKey));
    button(dialog.buttons, strings.cancel, () => dialog.finish());
  });
  return proceed ?? false;
}

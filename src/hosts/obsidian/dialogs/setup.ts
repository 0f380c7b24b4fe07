import { endpointOf, KINDS, say } from '../../../index';
import type { PluginContext } from '../context';
import { connectionFields, keyField } from '../settings/connection';
import { settingField } from '../settings/fields';
import { button, onEnter } from '../ui';
import { showDialog } from './dialog';
import { errorLine } from './form';
import { offerKinds } from './kinds';

/** Asks for a model, or whether to do without. Returns whether to go on and build. */
export async function firstRun(context: PluginContext, signal: AbortSignal): Promise<boolean> {
  const { app, wiki, preferences } = context;
  const taken = preferences.settings.wikiFolder;
  const wikiFolder = await wiki().proposeFolder();
  if (wikiFolder !== taken) await preferences.update({ wikiFolder });
  const { remembered, suggestsSubjects, hasPages } = await wiki().shape();
  const offered = suggestsSubjects && !hasPages ? 'subjects' : remembered.grouping;
  preferences.remembered = { ...remembered, grouping: offered };
  // A wiki that exists was never told to read more.
  const usual = hasPages ? remembered.read : KINDS.filter((kind) => kind !== 'images');
  let kinds: ReturnType<typeof offerKinds> | undefined;

  const choice = await showDialog<'model' | 'merge'>(app, say('setup-title'), signal, (dialog) => {
    dialog.body.createEl('p', { text: say('setup-intro') });
    if (wikiFolder !== taken) {
      settingField(context, dialog.body, 'wikiFolder').setDesc(
        say('setup-folder-taken', { folder: taken }),
      );
    }
    connectionFields(context, dialog.body.createDiv());
    const { descEl } = settingField(context, dialog.body, 'grouping');
    if (suggestsSubjects)
      descEl.createEl('strong', { text: ` ${say('setup-subjects-recommended')}` });
    kinds = offerKinds(context, dialog.body, preferences.settings.read ?? usual);

    const problem = errorLine(dialog);
    const proceed = () => {
      // What is typed in such a field is not in force, so the notes could go to another host.
      if (dialog.body.querySelector('[aria-invalid=true]'))
        problem.setText(say('setup-needs-repair'));
      else if (!endpointOf(preferences.settings).host) problem.setText(say('setup-needs-address'));
      else if (!preferences.settings.model) problem.setText(say('setup-needs-model'));
      else if (preferences.lacksKey) problem.setText(say('setup-needs-key'));
      else dialog.finish('model');
    };
    button(dialog.buttons, say('setup-merge'), () => dialog.finish('merge'));
    button(dialog.buttons, say('setup-proceed'), proceed, 'mod-cta');
  });

  kinds?.close();
  if (!choice) return false;
  const grouping = preferences.settings.grouping ?? offered;
  await preferences.update({
    firstRunDone: true,
    grouping,
    read: kinds?.ticked,
    ...(choice === 'merge' && { model: '' }),
  });
  return true;
}

/** Settings sync and keys do not, so a second device asks. Returns whether the key is there now. */
export async function ensureKey(context: PluginContext, signal: AbortSignal): Promise<boolean> {
  const { app, preferences } = context;
  if (!preferences.lacksKey) return true;
  const proceed = await showDialog<true>(app, say('key-title'), signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    body.createEl('p', { text: say('key-missing', endpointOf(preferences.settings)) });
    const submit = button(buttons, say('key-proceed'), () => finish(true), 'mod-cta');
    submit.disabled = true;
    keyField(context, body, () => (submit.disabled = preferences.lacksKey));
    button(buttons, say('cancel'), () => finish());
    onEnter(body, () => submit.click());
  });
  return proceed ?? false;
}

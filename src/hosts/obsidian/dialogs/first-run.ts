import { endpointOf } from '../../../index';
import type { Context } from '../context';
import { button } from '../elements';
import { connectionFields } from '../settings/connection';
import { settingField } from '../settings/fields';
import { strings } from '../strings';
import { showDialog } from './dialog';

/** Asks for a model, or whether to do without. Returns whether to go on and build. */
export async function firstRun(context: Context, signal: AbortSignal): Promise<boolean> {
  const { app, wiki, preferences } = context;
  const words = strings.firstRun;
  const taken = preferences.settings.wikiFolder;
  const wikiFolder = await wiki().proposeFolder();
  if (wikiFolder !== taken) await preferences.update({ wikiFolder });

  const choice = await showDialog<'model' | 'merge'>(app, words.title, signal, (dialog) => {
    dialog.body.createEl('p', { text: words.intro });
    if (wikiFolder !== taken) {
      settingField(context, dialog.body, 'wikiFolder').setDesc(words.folderTaken(taken));
    }
    connectionFields(context, dialog.body.createDiv());

    const problem = dialog.buttons.createDiv({ cls: 'room-wiki-error', attr: { role: 'alert' } });
    const proceed = () => {
      if (!endpointOf(preferences.settings).host) problem.setText(words.needsAddress);
      else if (!preferences.settings.model) problem.setText(words.needsModel);
      else if (preferences.lacksKey) problem.setText(words.needsKey);
      else dialog.finish('model');
    };
    button(dialog.buttons, words.merge, () => dialog.finish('merge'));
    button(dialog.buttons, words.proceed, proceed, 'mod-cta');
  });

  if (!choice) return false;
  await preferences.update({ firstRunDone: true, ...(choice === 'merge' && { model: '' }) });
  return true;
}

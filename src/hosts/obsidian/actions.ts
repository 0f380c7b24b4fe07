import { type App, Setting } from 'obsidian';
import type { Remembered } from '../../index';
import type { PluginContext } from './context';
import { askToConfirm, showDialog } from './dialogs/dialog';
import { countToReview } from './review';
import { labelControl } from './settings/fields';
import { strings } from './strings';
import { button, fileLink, notify, openFile, pagedList } from './ui';

export async function openIndex({ app, wiki }: PluginContext): Promise<void> {
  const index = await wiki().findIndex();
  if (index) await openFile(app, index);
  else notify(strings.noWiki);
}

export function undoBuild(context: PluginContext): Promise<void> {
  const { app, wiki, builder, preferences } = context;
  return builder.runNow(async (signal) => {
    const trashesAll = await wiki().undoTrashesAll();
    if (trashesAll && !(await askToConfirm(app, strings.undoFirstBuild, signal))) return;
    const before = await wiki().shape();
    const { restored, kept } = await wiki().undo();
    // A saved setting outranks the wiki's own, and would make the next build do it all again.
    const undone = Object.entries((await wiki().shape()).remembered).filter(
      ([name, value]) => String(value) !== String(before.remembered[name as keyof Remembered]),
    );
    if (undone.length > 0) await preferences.update(Object.fromEntries(undone));
    builder.forgetBuilds();
    await countToReview(context);
    notify(strings.undone(restored.length), ...strings.keptPages(kept));
  });
}

export function trashWiki(context: PluginContext): Promise<void> {
  const { app, host, wiki, builder, preferences } = context;
  return builder.runNow(async (signal) => {
    const choice = await askToRemove(app, signal);
    if (!choice) return;
    // A waiting update or batch job would bring the wiki straight back.
    preferences.saveOnDevice('automatic', undefined);
    preferences.saveOnDevice('last-build', undefined);
    const { removed, kept } = await wiki().remove();
    builder.forgetBuilds();
    await countToReview(context);
    if (choice.clearsStore) {
      // With it goes the record by which moved notes are known, so every room is asked about again.
      await preferences.update({ agreedRooms: {}, firstReleaseHost: undefined });
      await host.clearStore();
    }
    notify(strings.removed(removed.length), ...strings.keptPages(kept));
  });
}

function askToRemove(app: App, signal: AbortSignal) {
  const words = strings.removeWiki;
  return showDialog<{ clearsStore: boolean }>(app, words.title, signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    let clearsStore = false;
    body.createEl('p', { text: words.text });
    const row = new Setting(body).setName(words.clear).setDesc(words.clearNote);
    row.addToggle((toggle) => toggle.onChange((on) => (clearsStore = on)));
    labelControl(row, words.clear);
    button(buttons, strings.cancel, () => finish());
    button(buttons, words.action, () => finish({ clearsStore }), 'mod-warning');
  });
}

export async function showPagesUsing(context: PluginContext, note: string): Promise<void> {
  const { app, wiki, unloaded } = context;
  const pages = await wiki().pagesUsing(note);
  if (pages.length === 0) return notify(strings.pagesUsing.none);
  await showDialog(app, strings.pagesUsing.title, unloaded, ({ body, finish }) => {
    pagedList(body, pages, (row, page) => {
      fileLink(app, row, page).addEventListener('click', () => finish());
    });
  });
}

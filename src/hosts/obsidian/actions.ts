import type { App } from 'obsidian';
import { type Remembered, say, shortList } from '../../index';
import type { PluginContext } from './context';
import { askToConfirm, showDialog } from './dialogs/dialog';
import { countToReview } from './review';
import { button, fileLink, notify, openFile, pagedList, toggleRow } from './ui';

export async function openIndex({ app, wiki }: PluginContext): Promise<void> {
  const index = await wiki().findIndex();
  if (index) await openFile(app, index);
  else notify(say('no-wiki'));
}

export function undoBuild(context: PluginContext): Promise<void> {
  const { app, wiki, builder, preferences } = context;
  return builder.runNow(async (signal) => {
    const trashesAll = await wiki().undoTrashesAll();
    const question = {
      title: say('undo-first-title'),
      text: say('undo-first-text'),
      action: say('undo-first-action'),
    };
    if (trashesAll && !(await askToConfirm(app, question, signal))) return;
    const before = await wiki().shape();
    const { restored, kept } = await wiki().undo();
    // A saved setting outranks the wiki's own, and would make the next build do it all again.
    const undone = Object.entries((await wiki().shape()).remembered).filter(
      ([name, value]) => String(value) !== String(before.remembered[name as keyof Remembered]),
    );
    if (undone.length > 0) await preferences.update(Object.fromEntries(undone));
    builder.forgetBuilds();
    await countToReview(context);
    const count = restored.length;
    notify(count > 0 ? say('undone', { count }) : say('nothing-to-undo'), ...keptLines(kept));
  });
}

export function trashWiki(context: PluginContext): Promise<void> {
  const { app, host, wiki, builder, preferences } = context;
  return builder.runNow(async (signal) => {
    const choice = await askToRemove(app, signal);
    if (!choice) return;
    // A waiting update or batch job would bring the wiki straight back.
    preferences.isAutomatic = false;
    preferences.saveOnDevice('last-build', undefined);
    const { removed, kept } = await wiki().remove();
    builder.forgetBuilds();
    await countToReview(context);
    if (choice.clearsStore) {
      // With it goes the record by which moved notes are known, so every room is asked about again.
      await preferences.update({ agreedRooms: {}, firstReleaseHost: undefined });
      await host.clearStore();
    }
    notify(say('wiki-removed', { count: removed.length }), ...keptLines(kept));
  });
}

function keptLines(paths: string[]): string[] {
  return paths.length > 0 ? [say('pages-kept', { paths: shortList(paths) })] : [];
}

function askToRemove(app: App, signal: AbortSignal) {
  return showDialog<{ clearsStore: boolean }>(app, say('remove-title'), signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    let clearsStore = false;
    body.createEl('p', { text: say('remove-text') });
    toggleRow(
      body,
      say('remove-clear'),
      say('remove-clear-note'),
      false,
      (on) => (clearsStore = on),
    );
    button(buttons, say('cancel'), () => finish());
    button(buttons, say('command-remove'), () => finish({ clearsStore }), 'mod-warning');
  });
}

export async function showPagesUsing(context: PluginContext, note: string): Promise<void> {
  const { app, wiki, unloaded } = context;
  const pages = await wiki().pagesUsing(note);
  if (pages.length === 0) return notify(say('pages-using-none'));
  await showDialog(app, say('pages-using-title'), unloaded, ({ body, finish }) => {
    pagedList(body, pages, (row, page) => {
      fileLink(app, row, page).addEventListener('click', () => finish());
    });
  });
}

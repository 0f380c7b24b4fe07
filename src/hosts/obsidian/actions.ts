import type { Remembered } from '../../index';
import type { PluginContext } from './context';
import { askToConfirm, showDialog } from './dialogs/dialog';
import { strings } from './strings';
import { fileLink, notify, openFile, pagedList } from './ui';

export async function openIndex({ app, wiki }: PluginContext): Promise<void> {
  const index = await wiki().findIndex();
  if (index) await openFile(app, index);
  else notify(strings.noWiki);
}

export function undoBuild({ wiki, builder, preferences }: PluginContext): Promise<void> {
  return builder.runNow(async () => {
    const before = await wiki().shape();
    const { restored, kept } = await wiki().undo();
    // A saved setting outranks the wiki's own, and would make the next build do it all again.
    const undone = Object.entries((await wiki().shape()).remembered).filter(
      ([name, value]) => String(value) !== String(before.remembered[name as keyof Remembered]),
    );
    if (undone.length > 0) await preferences.update(Object.fromEntries(undone));
    builder.report = undefined;
    notify(strings.undone(restored.length), ...strings.keptPages(kept));
  });
}

export function trashWiki({ app, wiki, builder, preferences }: PluginContext): Promise<void> {
  return builder.runNow(async (signal) => {
    if (!(await askToConfirm(app, strings.removeWiki, signal))) return;
    const { removed, kept } = await wiki().remove();
    builder.report = undefined;
    // The next edit would bring the wiki straight back.
    preferences.saveOnDevice('automatic', undefined);
    notify(strings.removed(removed.length), ...strings.keptPages(kept));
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

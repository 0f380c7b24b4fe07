import { findIndex, pagesUsing, removeWiki, undo } from '../../compile/manage';
import type { Context } from './context';
import { confirmed, showDialog } from './dialogs/dialog';
import { fileLink, openFile, pagedList } from './elements';
import { notify } from './notices';
import { strings } from './strings';

export async function openWiki({ app, host, preferences }: Context): Promise<void> {
  const index = await findIndex(host, preferences.settings);
  if (index) await openFile(app, index);
  else notify(strings.noWiki);
}

export function undoBuild({ host, builder, preferences }: Context): Promise<void> {
  return builder.now(async () => {
    const { restored, kept } = await undo(host, preferences.settings);
    builder.report = undefined;
    notify(strings.undone(restored.length), ...strings.keptPages(kept));
  });
}

export function trashWiki({ app, host, builder, preferences }: Context): Promise<void> {
  return builder.now(async (signal) => {
    if (!(await confirmed(app, strings.removeWiki, signal))) return;
    const { removed, kept } = await removeWiki(host, preferences.settings);
    builder.report = undefined;
    // The next edit would bring the wiki straight back.
    preferences.saveOnDevice('automatic', undefined);
    notify(strings.removed(removed.length), ...strings.keptPages(kept));
  });
}

export async function showPagesUsing(context: Context, note: string): Promise<void> {
  const { app, host, preferences, unloaded } = context;
  const pages = await pagesUsing(host, preferences.settings, note);
  if (pages.length === 0) return notify(strings.pagesUsing.none);
  await showDialog(app, strings.pagesUsing.title, unloaded, ({ body, finish }) => {
    pagedList(body, pages, (row, page) => {
      fileLink(app, row, page).addEventListener('click', () => finish());
    });
  });
}

import type { Context } from './context';
import { confirmed, showDialog } from './dialogs/dialog';
import { fileLink, openFile, pagedList } from './elements';
import { notify } from './notices';
import { strings } from './strings';

export async function openIndex({ app, wiki }: Context): Promise<void> {
  const index = await wiki().findIndex();
  if (index) await openFile(app, index);
  else notify(strings.noWiki);
}

export function undoBuild({ wiki, builder }: Context): Promise<void> {
  return builder.now(async () => {
    const { restored, kept } = await wiki().undo();
    builder.report = undefined;
    notify(strings.undone(restored.length), ...strings.keptPages(kept));
  });
}

export function trashWiki({ app, wiki, builder, preferences }: Context): Promise<void> {
  return builder.now(async (signal) => {
    if (!(await confirmed(app, strings.removeWiki, signal))) return;
    const { removed, kept } = await wiki().remove();
    builder.report = undefined;
    // The next edit would bring the wiki straight back.
    preferences.saveOnDevice('automatic', undefined);
    notify(strings.removed(removed.length), ...strings.keptPages(kept));
  });
}

export async function showPagesUsing(context: Context, note: string): Promise<void> {
  const { app, wiki, unloaded } = context;
  const pages = await wiki().pagesUsing(note);
  if (pages.length === 0) return notify(strings.pagesUsing.none);
  await showDialog(app, strings.pagesUsing.title, unloaded, ({ body, finish }) => {
    pagedList(body, pages, (row, page) => {
      fileLink(app, row, page).addEventListener('click', () => finish());
    });
  });
}

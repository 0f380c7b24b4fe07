import type { Plugin, TAbstractFile } from 'obsidian';
import { folderOf, roomOfFolder, say } from '../../index';
import { isWithin } from '../room-choices';
import { openIndex, showPagesUsing, trashWiki, undoBuild } from './actions';
import { buildWiki } from './build-flow';
import type { PluginContext } from './context';
import { reviewChanges } from './review';
import { askForNewPage, PAGE_ACTIONS, reshapePage } from './steer';
import { ICON, isPage, openPanel, runAction } from './ui';

export function addCommands(plugin: Plugin, context: PluginContext): void {
  const { app, builder, preferences } = context;

  const command = (id: string, name: string, action: () => unknown) =>
    plugin.addCommand({ id, name, callback: () => runAction(action) });

  /** A command that is offered only while `subject` finds something to act on. */
  const commandOn = <T>(
    id: string,
    name: string,
    subject: () => T | undefined,
    action: (subject: T) => unknown,
  ) =>
    plugin.addCommand({
      id,
      name,
      checkCallback(checking) {
        const found = subject();
        if (found !== undefined && !checking) runAction(() => action(found));
        return found !== undefined;
      },
    });

  const activeNote = () => {
    const file = app.workspace.getActiveFile();
    if (file?.extension !== 'md' || isPage(app, file)) return undefined;
    return isWithin(file.path, preferences.settings.wikiFolder) ? undefined : file.path;
  };

  const topicPage = (found: TAbstractFile | null) => {
    const file = found && app.vault.getFileByPath(found.path);
    const kind: unknown = file && app.metadataCache.getFileCache(file)?.frontmatter?.kind;
    return file && kind === 'topic' && isPage(app, file) ? file.path : undefined;
  };

  /** The vault's own folder is called `/`. */
  const roomOf = (folder: string, depth: number) => roomOfFolder(folder.replace(/^\//, ''), depth);

  plugin.addRibbonIcon(ICON, say('command-build'), () => runAction(() => buildWiki(context)));
  command('build', say('command-build'), () => buildWiki(context));
  commandOn('build-room', say('command-build-notes-room'), activeNote, (note) =>
    buildWiki(context, { rooms: (room, depth) => room === roomOf(folderOf(note), depth) }),
  );
  const running = () => (builder.busy ? builder : undefined);
  commandOn('cancel', say('command-cancel'), running, () => builder.cancel());
  command('preview', say('command-preview'), () => buildWiki(context, { alwaysAsk: true }));
  command('rebuild', say('command-rebuild'), () => buildWiki(context, { rebuild: true }));
  command('review', say('command-review'), () => reviewChanges(context));
  command('undo', say('command-undo'), () => undoBuild(context));
  command('open', say('command-open-wiki'), () => openIndex(context));
  command('open-panel', say('command-open-panel'), () => openPanel(app));
  command('check', say('command-check'), () => openPanel(app, 'check'));
  command('ask', say('command-ask'), () => openPanel(app, 'ask'));
  commandOn('pages-using-note', say('command-pages-using'), activeNote, (note) =>
    showPagesUsing(context, note),
  );
  command('new-page', say('command-new-page'), () => askForNewPage(context));
  for (const action of PAGE_ACTIONS) {
    const activePage = () => topicPage(app.workspace.getActiveFile());
    commandOn(`${action}-page`, say(`command-${action}`), activePage, (page) =>
      reshapePage(context, action, page),
    );
  }
  command('remove', say('command-remove'), () => trashWiki(context));

  plugin.registerEvent(
    app.workspace.on('file-menu', (menu, file) => {
      const add = (title: string, action: () => unknown) =>
        menu.addItem((item) =>
          item
            .setTitle(title)
            .setIcon(ICON)
            .onClick(() => runAction(action)),
        );
      const page = topicPage(file);
      if (page) {
        for (const action of PAGE_ACTIONS)
          add(say(`command-${action}`), () => reshapePage(context, action, page));
      } else if ('children' in file && !isWithin(file.path, preferences.settings.wikiFolder)) {
        const rooms = (room: string, depth: number) => isWithin(room, roomOf(file.path, depth));
        add(say('command-build-room'), () => buildWiki(context, { rooms }));
      }
    }),
  );
}

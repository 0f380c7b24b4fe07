import type { Plugin, TAbstractFile } from 'obsidian';
import { folderOf, roomOfFolder } from '../../index';
import { isWithin } from '../room-choices';
import { openIndex, showPagesUsing, trashWiki, undoBuild } from './actions';
import { buildWiki } from './build-flow';
import type { PluginContext } from './context';
import { reviewChanges } from './review';
import { reviewStrings } from './review-strings';
import { newPage, PAGE_ACTIONS, reshapePage } from './steer';
import { steerStrings } from './steer-strings';
import { strings } from './strings';
import { ICON, isPage, openPanel, openPanelAt, runAction } from './ui';

export function addCommands(plugin: Plugin, context: PluginContext): void {
  const { app, builder, preferences } = context;
  const names = strings.commands;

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

  plugin.addRibbonIcon(ICON, names.build, () => runAction(() => buildWiki(context)));
  command('build', names.build, () => buildWiki(context));
  commandOn('build-room', names.buildNotesRoom, activeNote, (note) =>
    buildWiki(context, { rooms: (room, depth) => room === roomOf(folderOf(note), depth) }),
  );
  const running = () => (builder.busy ? builder : undefined);
  commandOn('cancel', names.cancel, running, () => builder.cancel());
  command('preview', names.preview, () => buildWiki(context, { alwaysAsk: true }));
  command('rebuild', names.rebuild, () => buildWiki(context, { rebuild: true }));
  command('review', reviewStrings.command, () => reviewChanges(context));
  command('undo', names.undo, () => undoBuild(context));
  command('open', names.openWiki, () => openIndex(context));
  command('open-panel', names.openPanel, () => openPanel(app));
  command('check', names.check, () => openPanelAt(app, 'check'));
  command('ask', names.ask, () => openPanelAt(app, 'ask'));
  commandOn('pages-using-note', names.pagesUsing, activeNote, (note) =>
    showPagesUsing(context, note),
  );
  command('new-page', steerStrings.commands.newPage, () => newPage(context));
  for (const action of PAGE_ACTIONS) {
    const activePage = () => topicPage(app.workspace.getActiveFile());
    commandOn(`${action}-page`, steerStrings.commands[action], activePage, (page) =>
      reshapePage(context, action, page),
    );
  }
  command('remove', names.remove, () => trashWiki(context));

  plugin.registerEvent(
    app.workspace.on('file-menu', (menu, file) => {
      const page = topicPage(file);
      if (!page) return;
      for (const action of PAGE_ACTIONS) {
        menu.addItem((item) =>
          item
            .setTitle(steerStrings.commands[action])
            .setIcon(ICON)
            .onClick(() => runAction(() => reshapePage(context, action, page))),
        );
      }
    }),
  );
  plugin.registerEvent(
    app.workspace.on('file-menu', (menu, folder) => {
      const { wikiFolder } = preferences.settings;
      if (!('children' in folder) || isWithin(folder.path, wikiFolder)) return;
      const rooms = (room: string, depth: number) => isWithin(room, roomOf(folder.path, depth));
      menu.addItem((item) =>
        item
          .setTitle(names.buildRoom)
          .setIcon(ICON)
          .onClick(() => runAction(() => buildWiki(context, { rooms }))),
      );
    }),
  );
}

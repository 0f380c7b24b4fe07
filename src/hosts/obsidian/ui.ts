import { type App, type Component, Notice, type TAbstractFile, type WorkspaceLeaf } from 'obsidian';
import { messageOf } from '../../index';
import { strings } from './strings';

/** Long enough to read a few sentences. */
export const READING_MS = 15_000;

export function notify(...sentences: string[]): void {
  new Notice([strings.name, ...sentences].join('\n'), READING_MS);
}

/** Starts an action that nobody awaits, and shows its failure. */
export function runAction(action: () => unknown): void {
  new Promise((resolve) => resolve(action())).catch((error) => notify(messageOf(error)));
}

export function button(
  parent: HTMLElement,
  text: string,
  action: () => unknown,
  cls?: 'mod-cta' | 'mod-warning',
): HTMLButtonElement {
  const element = parent.createEl('button', { text, cls, attr: { type: 'button' } });
  element.addEventListener('click', () => runAction(action));
  return element;
}

export function link(parent: HTMLElement, text: string, action: () => unknown): HTMLElement {
  // Without an address, the keyboard could not reach it.
  const element = parent.createEl('a', { text, href: '#' });
  element.addEventListener('click', (event) => {
    event.preventDefault();
    runAction(action);
  });
  return element;
}

export function labelOf(path: string): string {
  return path.replace(/\.md$/, '');
}

export function fileLink(app: App, parent: HTMLElement, path: string): HTMLElement {
  return link(parent, labelOf(path), () => openFile(app, path));
}

/** Unlike `openLinkText`, this never creates a note. */
export async function openFile(app: App, path: string): Promise<void> {
  const file = app.vault.getFileByPath(path);
  if (!file) return notify(strings.errors.gone(path));
  await app.workspace.getLeaf().openFile(file);
}

/** Draws a long list a page at a time, so that thousands of rows never stall the interface. */
export function pagedList<T>(
  parent: HTMLElement,
  items: T[],
  draw: (row: HTMLElement, item: T) => void,
  pageSize = 200,
): void {
  const list = parent.createEl('ul', { cls: 'room-wiki-list' });
  const drawFrom = (start: number) => {
    const end = start + pageSize;
    for (const item of items.slice(start, end)) draw(list.createEl('li'), item);
    if (end >= items.length) return;
    const more = list.createEl('li');
    button(more, strings.showMore(items.length - end), () => {
      more.remove();
      drawFrom(end);
    });
  };
  drawFrom(0);
}

export const PANEL = 'room-wiki';
export const ICON = 'library';

export async function openPanel({ workspace }: App): Promise<WorkspaceLeaf | undefined> {
  const [open] = workspace.getLeavesOfType(PANEL);
  const leaf = open ?? workspace.getRightLeaf(false);
  if (!leaf) return undefined;
  if (!open) await leaf.setViewState({ type: PANEL, active: true });
  await workspace.revealLeaf(leaf);
  return leaf;
}

export function isPanelShown({ workspace }: App): boolean {
  return workspace.getLeavesOfType(PANEL).some(({ view }) => view.containerEl.isShown());
}

/** Reports each path that changes, while `owner` is loaded. Call it once the layout is ready. */
export function onVaultChange(owner: Component, { vault }: App, listener: (path: string) => void) {
  const changed = (file: TAbstractFile, oldPath?: string) => {
    // A folder's files get events of their own.
    if ('children' in file) return;
    if (oldPath) listener(oldPath);
    listener(file.path);
  };
  owner.registerEvent(vault.on('create', changed));
  owner.registerEvent(vault.on('modify', changed));
  owner.registerEvent(vault.on('delete', changed));
  owner.registerEvent(vault.on('rename', changed));
}

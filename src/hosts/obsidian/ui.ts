import {
  type App,
  type Component,
  Notice,
  Setting,
  type TAbstractFile,
  type TFile,
} from 'obsidian';
import { type Clock, messageOf, say } from '../../index';

export const PLUGIN_NAME = 'Room Wiki';

/** Long enough to read a few sentences. */
export const READING_MS = 15_000;

export function notify(...sentences: string[]): void {
  new Notice([PLUGIN_NAME, ...sentences].join('\n'), READING_MS);
}

/** Starts an action that nobody awaits, and shows its failure. */
export function runAction(action: () => unknown): void {
  new Promise((resolve) => resolve(action())).catch((error) => notify(messageOf(error)));
}

/** The second click of a double click would meet “Cancel”, or the next entry of a list. */
function runOnce({ detail: clicks }: MouseEvent, action: () => unknown): void {
  if (clicks < 2) runAction(action);
}

export function button(
  parent: HTMLElement,
  text: string,
  action: () => unknown,
  cls?: 'mod-cta' | 'mod-warning',
): HTMLButtonElement {
  const element = parent.createEl('button', { text, cls, attr: { type: 'button' } });
  element.addEventListener('click', (event) => runOnce(event, action));
  return element;
}

export function link(parent: HTMLElement, text: string, action: () => unknown): HTMLElement {
  // Without an address, the keyboard could not reach it.
  const element = parent.createEl('a', { text, href: '#' });
  element.addEventListener('click', (event) => {
    event.preventDefault();
    runOnce(event, action);
  });
  return element;
}

/** Obsidian does not tie a row's name to its control, so a screen reader would miss it. */
export function labelControl(row: Setting, label: string): void {
  row.controlEl.querySelector('input, select, textarea')?.setAttribute('aria-label', label);
}

export function toggleRow(
  parent: HTMLElement,
  name: string,
  note: string,
  isOn: boolean,
  onChange: (isOn: boolean) => unknown,
): void {
  const row = new Setting(parent).setName(name).setDesc(note);
  row.addToggle((toggle) => toggle.setValue(isOn).onChange(onChange));
  labelControl(row, name);
}

export function checkbox(parent: HTMLElement, text: string, cls?: string) {
  const label = parent.createEl('label', { cls });
  const box = label.createEl('input', { type: 'checkbox', attr: { 'aria-label': text } });
  return { box, caption: label.createSpan({ text }) };
}

/** An empty line, whose text a screen reader announces once it is set. */
export function alertLine(parent: HTMLElement, tone: 'error' | 'warning'): HTMLElement {
  return parent.createDiv({ cls: `room-wiki-${tone}`, attr: { role: 'alert' } });
}

/** Enter in a field, unless it picks a suggestion, ends a composition or, with Shift, a line. */
export function onEnter(element: HTMLElement, action: () => unknown): void {
  element.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || event.defaultPrevented)
      return;
    event.preventDefault();
    runAction(action);
  });
}

export function labelOf(path: string): string {
  return path.replace(/\.md$/, '');
}

export function fileLink(app: App, parent: HTMLElement, path: string): HTMLElement {
  return link(parent, labelOf(path), () => openFile(app, path));
}

/** Whether Room Wiki wrote this file, wherever it is now. */
export function isPage({ metadataCache }: App, file: TFile): boolean {
  return metadataCache.getFileCache(file)?.frontmatter?.['room-wiki-id'] !== undefined;
}

/** Unlike `openLinkText`, this never creates a note. */
export async function openFile(app: App, path: string): Promise<void> {
  const file = app.vault.getFileByPath(path);
  if (!file) return notify(say('file-gone', { path }));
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
    button(more, say('show-more', { count: items.length - end }), () => {
      more.remove();
      drawFrom(end);
    });
  };
  drawFrom(0);
}

const PLUGIN_ID = 'room-wiki';
export const PANEL = 'room-wiki';
export const ICON = 'library';

export type TabName = 'rooms' | 'ask' | 'check';

export async function openPanel({ workspace }: App, tab?: TabName): Promise<void> {
  const [open] = workspace.getLeavesOfType(PANEL);
  const leaf = open ?? workspace.getRightLeaf(false);
  if (!leaf) return;
  if (!open) await leaf.setViewState({ type: PANEL, active: true });
  await workspace.revealLeaf(leaf);
  // The panel's class cannot be imported here, since it imports all that opens it.
  if (tab) (leaf.view as { show?(tab: TabName): void }).show?.(tab);
}

/** Obsidian's published types have no way to do this. */
export function openSettings(app: App): void {
  const { setting } = app as App & { setting: { open(): void; openTabById(id: string): void } };
  setting.open();
  setting.openTabById(PLUGIN_ID);
}

export function isPanelShown({ workspace }: App): boolean {
  return workspace.getLeavesOfType(PANEL).some(({ view }) => view.containerEl.isShown());
}

/** Waits until somebody may be looking, since a large vault takes seconds to read. */
export async function whenShown(element: HTMLElement, clock: Clock, signal: AbortSignal) {
  while (!signal.aborted && !element.isShown()) await clock.sleep(1000, signal);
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

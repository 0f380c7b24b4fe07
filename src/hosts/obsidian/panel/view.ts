import { type Component, ItemView, type WorkspaceLeaf } from 'obsidian';
import { say } from '../../../index';
import type { PluginContext } from '../context';
import { button, ICON, PANEL, PLUGIN_NAME, type TabName } from '../ui';
import { AskTab } from './ask';
import { CheckTab } from './check';
import { RoomsTab } from './rooms';

const TABS = { rooms: RoomsTab, ask: AskTab, check: CheckTab } satisfies Record<TabName, unknown>;

interface Tab {
  handle: HTMLElement;
  body: HTMLElement;
  content: Component & { onShow(): void };
}

export class Panel extends ItemView {
  private readonly tabs = new Map<TabName, Tab>();

  constructor(
    leaf: WorkspaceLeaf,
    private readonly context: PluginContext,
  ) {
    super(leaf);
  }

  getViewType(): string {
    return PANEL;
  }

  getDisplayText(): string {
    return PLUGIN_NAME;
  }

  override getIcon(): string {
    return ICON;
  }

  show(wanted: TabName): void {
    for (const [name, { handle, body }] of this.tabs) {
      handle.setAttribute('aria-pressed', String(name === wanted));
      body.hidden = name !== wanted;
    }
    this.tabs.get(wanted)?.content.onShow();
  }

  protected override onOpen(): Promise<void> {
    this.contentEl.addClass('room-wiki-panel');
    // A panel that Obsidian restores opens before the vault is listed.
    this.app.workspace.onLayoutReady(() => {
      const handles = this.contentEl.createDiv({ cls: 'room-wiki-tabs' });
      for (const name of Object.keys(TABS) as TabName[]) {
        const handle = button(handles, say(`tab-${name}`), () => this.show(name));
        const body = this.contentEl.createDiv({ cls: `room-wiki-${name}` });
        const content = this.addChild(new TABS[name](this.context, body));
        this.tabs.set(name, { handle, body, content });
      }
      this.show('rooms');
    });
    return Promise.resolve();
  }
}

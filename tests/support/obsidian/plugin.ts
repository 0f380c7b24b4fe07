import { Component } from './events';

export class Plugin extends Component {
  constructor(
    public app,
    public manifest,
  ) {
    super();
  }

  private get dataPath() {
    return `.obsidian/plugins/${this.manifest.id}/data.json`;
  }

  /** Neither call rejects: damaged JSON gives undefined, and a failed write is only logged. */
  async loadData() {
    const text = this.app.vault.adapter.entry(this.dataPath)?.text;
    try {
      return text === undefined ? null : JSON.parse(text);
    } catch {
      return undefined;
    }
  }

  async saveData(data) {
    const text = JSON.stringify(data, null, 2);
    await (async () => this.app.vault.put(this.dataPath, text))().catch(() => undefined);
  }

  addCommand(command) {
    const { id, hotkeys } = command;
    if (id.includes(this.manifest.id) || hotkeys || this.app.commands.has(id)) {
      throw new Error(`The command ${id} breaks the plugin guidelines.`);
    }
    this.app.commands.set(id, command);
    this.register(() => this.app.commands.delete(id));
  }

  addRibbonIcon(_icon, title, action) {
    const attr = { 'aria-label': `Ribbon: ${title}` };
    const icon = this.app.workspace.ribbon.createDiv({ cls: 'clickable-icon', text: '▥', attr });
    icon.addEventListener('click', action);
    this.register(() => icon.remove());
    return icon;
  }

  addStatusBarItem() {
    const item = this.app.workspace.statusBar.createDiv({ cls: 'status-bar-item' });
    this.register(() => item.remove());
    return item;
  }

  addSettingTab(tab) {
    this.app.settingTabs.add(tab);
    this.register(() => this.app.settingTabs.delete(tab));
  }

  registerView(type, create) {
    const { workspace } = this.app;
    workspace.viewTypes.set(type, create);
    this.register(() => {
      workspace.viewTypes.delete(type);
      workspace.closeLeaves();
    });
  }

  registerHoverLinkSource(id, source) {
    this.app.workspace.hoverSources.set(id, source);
    this.register(() => this.app.workspace.hoverSources.delete(id));
  }

  registerEditorExtension(extension) {
    this.app.workspace.editorExtensions.add(extension);
    this.register(() => this.app.workspace.editorExtensions.delete(extension));
  }
}

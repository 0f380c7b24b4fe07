import manifest from '../../../manifest.json';
import { parentOf } from './adapter';
import { App } from './app';
import { extendDom } from './dom';
import { Menu } from './overlays';
import { controlTime } from './time';

const CONTROLS = 'button, a, label, [aria-label], [role=option], [role=menuitem]';

/** Obsidian's side of a test. Drivers call its methods, with plain data in and out. */
export class TestHost {
  app;
  private plugin;
  private time = controlTime();

  constructor(private Plugin) {
    extendDom();
    this.app = new App();
  }

  async enable() {
    this.plugin = new this.Plugin(this.app, manifest);
    await this.plugin.load();
    this.app.workspace.finishLayout();
  }

  disable = () => this.plugin.unload();
  close = () => (this.disable(), this.time.restore());
  skipTime = (ms) => this.time.skip(ms);
  /** The plugin's next start is in a window that was opened later. */
  newWindow() {
    const value = window.performance.timeOrigin + 1000;
    Object.defineProperty(window.performance, 'timeOrigin', { value, configurable: true });
  }

  /** For the plugin's next start. */
  setLanguage = (code) => void Object.assign(window, { obsidianLanguage: code });
  closeNote = () => this.app.workspace.closeNote();
  previews = () => this.app.workspace.previews;
  syncSettings = () => this.plugin.onExternalSettingsChange();

  write(files) {
    for (const [path, text] of Object.entries(files)) this.app.vault.put(path, text);
  }

  remove = (paths) => paths.forEach((path) => this.app.vault.adapter.delete(path));
  /** Of a note or a folder, as in the file explorer. It makes the folders on the way. */
  rename(from, to) {
    const { vault, fileManager } = this.app;
    if (parentOf(to) && !vault.adapter.entry(parentOf(to))) vault.put(parentOf(to));
    return fileManager.renameFile(vault.getAbstractFileByPath(from), to);
  }

  failWrites = (part) => void (this.app.vault.adapter.failing = part);

  /** Every file on the disk, hidden ones too. */
  files() {
    const files = [...this.app.vault.adapter.entries.values()].filter(
      (it) => it.text !== undefined,
    );
    return Object.fromEntries(files.map(({ path, text }) => [path, text]));
  }

  reads = () => this.app.vault.reads;
  trashed = () => this.app.trashed;
  secrets = () => Object.fromEntries(this.app.secrets);
  activeFile = () => this.app.workspace.getActiveFile()?.path;

  open(path, livePreview = false) {
    this.app.workspace.show(this.app.vault.getFileByPath(path), livePreview);
  }

  /** The commands that the palette would offer now. */
  commands() {
    const offered = [...this.app.commands.values()].filter(
      (it) => it.checkCallback?.(true) ?? true,
    );
    return offered.map(({ name }) => name);
  }

  command(name) {
    if (!this.commands().includes(name)) throw new Error(`The palette does not offer ${name}.`);
    const command = [...this.app.commands.values()].find((it) => it.name === name);
    (command.callback ?? command.checkCallback)(false);
  }

  openSettings = () => this.app.setting.openTabById(manifest.id);

  /** Both clicks arrive before anything can be awaited. */
  doubleClick(name) {
    const element = this.find(name);
    for (const detail of [1, 2]) {
      element.dispatchEvent(new window.MouseEvent('click', { detail, bubbles: true }));
    }
  }

  openMenu(folder) {
    this.app.workspace.trigger('file-menu', new Menu(), this.app.vault.getFolderByPath(folder));
  }

  restorePanel = () => this.app.workspace.restoreLeaf(manifest.id);
  dismissNotices = () => document.querySelector('.notice-container')!.empty();

  /** The last usable control of that name. An open dialog covers everything but popovers. */
  find(name) {
    const dialog = [...document.querySelectorAll('.modal')].at(-1);
    return [...document.querySelectorAll<any>(CONTROLS)].findLast(
      (it) =>
        [it.getAttribute('aria-label'), it.textContent].includes(name) &&
        it.isShown() &&
        !it.disabled &&
        (!dialog || dialog.contains(it) || it.closest('.suggestion-container')),
    );
  }

  value = (name) => this.find(name).value;
  isChecked = (name) => this.find(name).checked;

  /** The text that shows within the elements that match. */
  text(selector = 'body') {
    const shown = (node) =>
      node.nodeType === 3
        ? node.data
        : node.hidden
          ? ''
          : [...node.childNodes].map(shown).join(' ');
    const text = [...document.querySelectorAll(selector)].map(shown).join(' ');
    return text.replace(/\s+/g, ' ').trim();
  }

  /** How much of each kind the plugin has registered or left open. */
  leftovers() {
    const { commands, settingTabs, vault, workspace } = this.app;
    return {
      commands: commands.size,
      listeners: vault.handlers.size + workspace.handlers.size,
      extensions: settingTabs.size + workspace.viewTypes.size + workspace.editorExtensions.size,
      elements: document.querySelectorAll('.modal, .clickable-icon, .status-bar-item').length,
      timers: this.time.timers.size,
    };
  }
}

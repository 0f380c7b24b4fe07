import { EditorState, StateField } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { Component, Events } from './events';
import { renderMarkdown } from './markdown';

export const editorLivePreviewField = StateField.define({ create: () => true, update: (on) => on });

export class ItemView extends Component {
  app;
  containerEl = document.createElement('div');
  contentEl = this.containerEl.createDiv({ cls: 'view-content' });

  constructor(public leaf) {
    super();
    this.app = leaf.app;
  }
}

/** A window with a ribbon, one note, a right sidebar and a status bar. */
export class Workspace extends Events {
  private root = document.body.createDiv({ cls: 'workspace' });
  ribbon = this.root.createDiv({ cls: 'workspace-ribbon' });
  note = this.root.createDiv({ cls: 'workspace-note' });
  sidebar = this.root.createDiv({ cls: 'workspace-sidebar', attr: { hidden: '' } });
  statusBar = document.body.createDiv({ cls: 'status-bar' });
  viewTypes = new Map<string, any>();
  editorExtensions = new Set<any>();
  hoverSources = new Map<string, any>();
  /** The links whose note was shown in a popover. */
  previews: string[] = [];
  leaves: any[] = [];
  private activeFile = null;
  private waiting?: (() => void)[] = [];

  constructor(private app) {
    super();
    document.body.createDiv({ cls: 'notice-container' });
  }

  /** Page preview wants the modifier key, unless the source is registered as needing none. */
  trigger(name, ...args) {
    if (name === 'hover-link' && this.hoverSources.get(args[0].source)?.defaultMod === false) {
      this.previews.push(args[0].linktext);
    }
    super.trigger(name, ...args);
  }

  onLayoutReady(callback) {
    if (this.waiting) this.waiting.push(callback);
    else callback();
  }

  /** At start-up, Obsidian reports each file as created before the layout is ready. */
  finishLayout() {
    const { vault } = this.app;
    for (const file of this.waiting ? vault.getFiles() : []) vault.trigger('create', file);
    const waiting = this.waiting ?? [];
    this.waiting = undefined;
    for (const callback of waiting) callback();
  }

  getActiveFile = () => this.activeFile;
  getLeavesOfType = (type) => this.leaves.filter(({ view }) => view.getViewType() === type);
  getLeaf = () => ({ openFile: async (file) => this.show(file) });

  /** A view that is restored out of sight is deferred: it is not the plugin's until revealed. */
  restoreLeaf(type) {
    const leaf = this.getRightLeaf();
    const containerEl = document.createElement('div');
    leaf.view = { getViewType: () => type, containerEl, unload() {} };
    leaf.isDeferred = true;
    this.leaves.push(leaf);
  }

  async revealLeaf(leaf) {
    if (leaf.isDeferred) {
      leaf.isDeferred = false;
      this.leaves.splice(this.leaves.indexOf(leaf), 1);
      await leaf.setViewState({ type: leaf.view.getViewType() });
    }
    this.sidebar.hidden = false;
    this.trigger('layout-change');
  }

  getRightLeaf() {
    const leaf: any = {
      app: this.app,
      setViewState: async ({ type }) => {
        leaf.view = this.viewTypes.get(type)(leaf);
        this.leaves.push(leaf);
        this.sidebar.append(leaf.view.containerEl);
        leaf.view.containerEl.setAttribute('aria-label', leaf.view.getDisplayText());
        leaf.view.containerEl.dataset.icon = leaf.view.getIcon();
        leaf.view.load();
        await leaf.view.onOpen();
      },
    };
    return leaf;
  }

  closeLeaves() {
    for (const { view } of this.leaves.splice(0)) view.unload();
    this.sidebar.empty();
    this.sidebar.hidden = true;
  }

  async openLinkText(link) {
    const file = this.app.vault.getFileByPath(`${link.split('#')[0]}.md`);
    if (!file) throw new Error(`The link ${link} is dead, and Obsidian would create a note.`);
    this.show(file);
  }

  closeNote() {
    this.activeFile = null;
    this.note.empty();
  }

  show(file, livePreview = false) {
    const doc = this.app.vault.adapter.entry(file.path).text;
    this.activeFile = file;
    this.note.empty();
    this.note.createEl('h1', { text: file.path.replace(/^.*\/|\.md$/g, '') });
    const parent = this.note.createDiv({ cls: 'markdown-rendered' });
    if (!livePreview) return renderMarkdown(doc, parent);
    const extensions = [editorLivePreviewField, EditorView.lineWrapping, ...this.editorExtensions];
    new EditorView({ parent, state: EditorState.create({ doc, extensions }) });
  }
}

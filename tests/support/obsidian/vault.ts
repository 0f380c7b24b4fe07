import { Adapter, parentOf } from './adapter';
import { Events } from './events';

const isHidden = (path) => /(^|\/)\./.test(path);

export class Vault extends Events {
  configDir = '.obsidian';
  adapter = new Adapter();
  /** The paths that were read, in order. */
  reads: string[] = [];
  /** By exact path, without hidden files. */
  private index = new Map<string, any>();
  private renaming = false;

  constructor() {
    super();
    this.adapter.onChange = (path) => this.reconcile(path);
  }

  /** Writes a file as the user or another program would. */
  put(path, text?) {
    const parent = parentOf(path);
    if (parent && !this.adapter.entry(parent)) this.put(parent);
    this.adapter.put(path, text);
  }

  getFiles = () => [...this.index.values()].filter((file) => file.stat);
  getMarkdownFiles = () => this.getFiles().filter((file) => file.extension === 'md');
  getAbstractFileByPath = (path) => this.index.get(path) ?? null;
  getAllFolders = () => [...this.index.values()].filter((file) => !file.stat);
  getFileByPath = (path) => (this.index.get(path)?.stat ? this.index.get(path) : null);
  getFolderByPath = (path) => (this.index.get(path)?.children ? this.index.get(path) : null);

  /** Like Obsidian, it takes any bytes for UTF-8. */
  async read(file) {
    this.reads.push(file.path);
    return new TextDecoder().decode(await this.readBinary(file));
  }

  async readBinary(file) {
    const content = await this.adapter.read(file.path);
    return (
      typeof content === 'string' ? new TextEncoder().encode(content) : new Uint8Array(content)
    ).buffer;
  }

  async create(path, text) {
    this.claim(path, 'File already exists.');
    this.adapter.put(path, text);
    return this.getFileByPath(path);
  }

  async createFolder(path) {
    this.claim(path, 'Folder already exists.');
    this.adapter.put(path);
  }

  async process(file, change) {
    const before = this.adapter.entry(file.path)!.text;
    const after = change(before);
    if (typeof after !== 'string') throw new Error('The callback must return text at once.');
    if (after !== before) this.adapter.put(file.path, after);
    return after;
  }

  /** A folder's event comes first, and then one for everything in it. */
  async rename(file, to) {
    this.claim(to, 'Destination file already exists!');
    const from = file.path;
    this.renaming = true;
    const moved = this.adapter.rename(from, to);
    this.renaming = false;
    await moved;
    const paths = [...this.index.keys()].filter((path) => `${path}/`.startsWith(`${to}/`));
    for (const path of paths.sort()) {
      this.trigger('rename', this.index.get(path), from + path.slice(to.length));
    }
  }

  private claim(path, taken) {
    if (/[\\:*?"<>|]|[. ](\/|$)/.test(path)) throw new Error(`The name ${path} is not allowed.`);
    if (isHidden(path)) throw new Error('The vault has no hidden files.');
    if (this.adapter.entry(path)) throw new Error(taken);
  }

  private reconcile(path) {
    if (isHidden(path)) return;
    const entry = this.adapter.entry(path);
    const known = this.index.get(path);
    const file = known ?? { path };
    if (!entry) this.index.delete(path);
    else if (entry.text === undefined) this.index.set(path, Object.assign(file, { children: [] }));
    else {
      const stat = { size: new TextEncoder().encode(entry.text).length, mtime: entry.mtime };
      this.index.set(path, Object.assign(file, { stat, extension: path.split('.').pop() }));
    }
    if (!this.renaming) this.trigger(!entry ? 'delete' : known ? 'modify' : 'create', file);
  }
}

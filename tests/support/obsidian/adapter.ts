export const parentOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf('/')));

/** A disk like that of macOS or Windows: it ignores case, and creates no folder by itself. */
export class Adapter {
  /** By lower-cased path. A folder has no text. */
  entries = new Map<string, { path: string; parent: string; text?: string; mtime: number }>();
  /** Writes to a path that holds this text fail, as on a full disk. */
  failing?: string;
  onChange: (path: string) => void = () => {};

  entry(path) {
    if (/^\/|\/$|\/\/|\\/.test(path)) throw new Error(`The path ${path} is not normalized.`);
    return this.entries.get(path.toLowerCase());
  }

  put(path, text?, mtime = Date.now()) {
    const parent = parentOf(path);
    if (parent && !this.entry(parent)) throw new Error(`ENOENT: no such directory, ${parent}`);
    if (this.failing && path.includes(this.failing)) throw new Error('ENOSPC: no space left');
    const kept = this.entry(path)?.path ?? path;
    this.entries.set(path.toLowerCase(), { path: kept, parent: parentOf(kept), text, mtime });
    this.onChange(kept);
  }

  delete(path) {
    const entry = this.entry(path);
    if (!entry) throw new Error(`ENOENT: no such file, ${path}`);
    this.entries.delete(path.toLowerCase());
    this.onChange(entry.path);
  }

  async exists(path) {
    return this.entry(path) !== undefined;
  }

  async stat(path) {
    const entry = this.entry(path);
    return entry ? { size: entry.text?.length ?? 0, mtime: entry.mtime } : null;
  }

  async read(path) {
    const text = this.entry(path)?.text;
    if (text === undefined) throw new Error(`ENOENT: no such file, ${path}`);
    return text;
  }

  async write(path, text) {
    this.put(path, text);
  }

  async mkdir(path) {
    this.put(path);
  }

  async remove(path) {
    this.delete(path);
  }

  async rmdir(folder, recursive) {
    const inside = [...this.entries.values()].filter(({ path }) => path.startsWith(`${folder}/`));
    if (inside.length > 0 && !recursive) throw new Error(`ENOTEMPTY: ${folder}`);
    for (const { path } of inside) this.delete(path);
    this.delete(folder);
  }

  async rename(from, to) {
    if (this.entry(to)) throw new Error('Destination file already exists!');
    const moving = [...this.entries.values()].filter(({ path }) =>
      `${path}/`.startsWith(`${from}/`),
    );
    if (moving.length === 0) throw new Error(`ENOENT: no such file, ${from}`);
    moving.sort((a, b) => a.path.length - b.path.length);
    for (const { path, text, mtime } of moving) this.put(to + path.slice(from.length), text, mtime);
    for (const { path } of moving) this.delete(path);
  }

  async list(folder) {
    if (folder !== '' && !this.entry(folder))
      throw new Error(`ENOENT: no such directory, ${folder}`);
    const inside = [...this.entries.values()].filter(({ parent }) => parent === folder);
    return {
      files: inside.filter(({ text }) => text !== undefined).map(({ path }) => path),
      folders: inside.filter(({ text }) => text === undefined).map(({ path }) => path),
    };
  }
}

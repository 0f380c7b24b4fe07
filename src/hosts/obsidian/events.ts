import type { App, Component, TAbstractFile } from 'obsidian';

/** State that views listen to. */
export class Observable {
  private readonly listeners = new Set<() => void>();

  /** Returns a function to stop listening, which suits `Component.register`. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}

/** Reports each path that changes, while `owner` is loaded. Call it once the layout is ready. */
export function onVaultChange(owner: Component, { vault }: App, listener: (path: string) => void) {
  // A folder's files get events of their own.
  const changed = (file: TAbstractFile, path = file.path) => 'children' in file || listener(path);
  owner.registerEvent(vault.on('create', (file) => changed(file)));
  owner.registerEvent(vault.on('modify', (file) => changed(file)));
  owner.registerEvent(vault.on('delete', (file) => changed(file)));
  owner.registerEvent(
    vault.on('rename', (file, oldPath) => {
      changed(file, oldPath);
      changed(file);
    }),
  );
}

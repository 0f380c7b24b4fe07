export class Events {
  handlers = new Set<any>();

  on(name, callback) {
    const ref = { name, callback, source: this };
    this.handlers.add(ref);
    return ref;
  }

  offref(ref) {
    this.handlers.delete(ref);
  }

  trigger(name, ...args) {
    for (const ref of [...this.handlers]) if (ref.name === name) ref.callback(...args);
  }
}

export class Component {
  private loaded = false;
  private children: Component[] = [];
  private cleanups: (() => unknown)[] = [];

  onload(): unknown {
    return undefined;
  }

  load() {
    this.loaded = true;
    const result = this.onload();
    for (const child of this.children) child.load();
    return result;
  }

  unload() {
    this.loaded = false;
    for (const child of this.children.splice(0)) child.unload();
    for (const cleanup of this.cleanups.splice(0).reverse()) cleanup();
  }

  addChild(child) {
    this.children.push(child);
    if (this.loaded) child.load();
    return child;
  }

  register(cleanup) {
    this.cleanups.push(cleanup);
  }

  registerDomEvent(element, name, listener) {
    element.addEventListener(name, listener);
    this.register(() => element.removeEventListener(name, listener));
  }

  registerEvent(ref) {
    this.register(() => ref.source.offref(ref));
  }
}

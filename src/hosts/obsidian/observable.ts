/** Something that views redraw from. */
export class Observable {
  private readonly listeners = new Set<() => void>();

  /** Returns the way to stop listening, which suits `Component.register`. */
  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  protected changed(): void {
    for (const listener of this.listeners) listener();
  }
}

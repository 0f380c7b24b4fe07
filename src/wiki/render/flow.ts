import type { Passage } from '../../sources/note';
import type { Span } from './draft';

const MARKER = /^(?:[-*+]|\d+[.)])[ \t]/;

/** Sets blocks one after another, so that the pieces of a list join up again. */
export class Flow {
  readonly spans: Span[] = [];
  /** For each list item that is open, the column at which its text starts. */
  private margins: number[] = [];
  private last?: Passage['kind'];

  /** `prefix` opens the block's last line, if the block is a list. */
  add(spans: Span[], prefix = ''): void {
    this.append(prefix && this.last === 'item' ? '\n' : '\n\n', spans);
    this.margins = prefix ? [prefix.length] : [];
    this.last = prefix ? 'item' : undefined;
  }

  addPassage({ kind, depth = 0 }: Passage, { text, notes }: Span): void {
    this.margins = this.margins.slice(0, depth);
    const margin = this.margins.at(-1) ?? 0;
    if (kind === 'item') this.margins.push(margin + (MARKER.exec(text)?.[0].length ?? 0));
    const indented = margin > 0 ? text.replace(/^(?=.)/gm, ' '.repeat(margin)) : text;
    this.append(kind === 'item' && this.last === 'item' ? '\n' : '\n\n', [
      { text: indented, notes },
    ]);
    this.last = kind;
  }

  private append(gap: string, spans: Span[]): void {
    if (this.spans.length > 0) this.spans.push({ text: gap, notes: [] });
    for (const span of spans) this.spans.push(span);
  }
}

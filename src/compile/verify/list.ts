import type { Line, Statement } from '../../wiki/render/draft';
import type { Entry } from './items';

interface Level {
  indent: number;
  ordered: boolean;
  /** How many entries have been kept at this level. */
  count: number;
  /** Undefined for an entry that was dropped. */
  prefix?: string;
}

/** A list whose numbers and indents are worked out afresh, so that a dropped entry leaves no gap. */
export class List {
  readonly lines: Line[] = [];
  /** The last entry, after those that enclose it. */
  private readonly open: Level[] = [];

  /** Steps that an exhibit interrupted count on from the list `before` it. */
  constructor(first: Entry, before?: List) {
    const [last] = before?.open ?? [];
    if (last && (first.number ?? 0) > 1) this.open.push({ ...last, indent: first.indent });
  }

  /** Takes what is left of an entry, which may be nothing. */
  add({ indent, number }: Entry, statements: Statement[]): void {
    const ordered = number !== undefined;
    let sibling;
    while ((this.open.at(-1)?.indent ?? -1) >= indent) sibling = this.open.pop();
    const level: Level = {
      indent,
      ordered,
      count: sibling?.ordered === ordered ? sibling.count : 0,
    };
    if (statements.length > 0) {
      const margin = ' '.repeat(this.open.findLast(({ prefix }) => prefix)?.prefix?.length ?? 0);
      level.prefix = margin + (ordered ? `${++level.count}. ` : '- ');
      this.lines.push({ prefix: level.prefix, statements });
    }
    this.open.push(level);
  }
}

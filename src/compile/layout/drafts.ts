import {
  type Block,
  citesOf,
  type Draft,
  type DraftLine,
  type Statement,
} from '../../wiki/render/draft';

/** What is kept of a reply, in its order. */
export type DraftContent =
  Block | { kind: 'heading'; text: string; level: number } | { kind: 'list'; entries: ListEntry[] };

interface ListEntry {
  indent: number;
  /** Given if the list is ordered. */
  number?: number;
  /** None if the entry was dropped. */
  statements: Statement[];
}

interface ListLevel {
  indent: number;
  ordered: boolean;
  /** How many entries have been kept at this level. */
  count: number;
  /** Undefined for an entry that was dropped. */
  prefix?: string;
}

/** Groups content into a lead and sections. */
export function assembleDrafts(content: DraftContent[]): Draft[] {
  let current: Draft = { heading: '', blocks: [] };
  const drafts = [current];
  let sectionLevel = Infinity;
  let lastList: ListLevel | undefined;
  for (const item of content) {
    if (item.kind === 'list') {
      const { lines, outermost } = numberList(item.entries, lastList);
      if (lines.length > 0) current.blocks.push({ kind: 'text', lines });
      lastList = outermost;
    } else if (item.kind !== 'heading') {
      current.blocks.push(item);
      const [, step] = /^(\d+)[.)] /.exec(citesOf(item)[0]?.passage.text ?? '') ?? [];
      if (step && item.kind === 'exhibit')
        lastList = { indent: 0, ordered: true, count: Number(step) };
    } else if (item.level > Math.max(2, sectionLevel)) {
      current.blocks.push({ kind: 'subheading', text: item.text });
    } else {
      sectionLevel = item.level;
      drafts.push((current = { heading: item.text, blocks: [] }));
    }
  }
  return drafts;
}

/**
 * Works out numbers and indents afresh, so that a dropped entry leaves no gap. Steps that an
 * exhibit interrupted count on from the list `before`.
 */
function numberList(entries: ListEntry[], before: ListLevel | undefined) {
  const [first] = entries;
  const lines: DraftLine[] = [];
  /** The last entry, after those that enclose it. */
  const open =
    before && first && (first.number ?? 0) > 1 ? [{ ...before, indent: first.indent }] : [];
  for (const { indent, number, statements } of entries) {
    const ordered = number !== undefined;
    let sibling;
    while ((open.at(-1)?.indent ?? -1) >= indent) sibling = open.pop();
    const count = sibling?.ordered === ordered ? sibling.count : 0;
    const level: ListLevel = { indent, ordered, count };
    if (statements.length > 0) {
      const margin = ' '.repeat(open.findLast(({ prefix }) => prefix)?.prefix?.length ?? 0);
      level.prefix = margin + (ordered ? `${++level.count}. ` : '- ');
      lines.push({ prefix: level.prefix, statements });
    }
    open.push(level);
  }
  return { lines, outermost: open[0] };
}

import { isExhibit, type Passage, type Source } from '../../notes/note';
import { termsOf } from '../../notes/terms';
import { citesOf, type Block, type Draft, type Line, type Statement } from '../../wiki/draft';
import { plainLine } from '../../wiki/inert';
import { folded } from './evidence';
import type { Item } from './items';
import type { Judge, Reason } from './judge';
import { takeMarks } from './marks';
import { remarkIn } from './remarks';
import { Repeats } from './repeats';
import { cellsOf, isFragment, sentencesOf } from './sentences';

export interface Dropped {
  text: string;
  reason: Reason;
}

type Entry = Item & { kind: 'entry' };

/** Builds one part's drafts from the items that the judge lets through. */
export class Drafter {
  private readonly drafts: Draft[] = [];
  private current: Draft = { heading: '', blocks: [] };
  private readonly repeats = new Repeats();
  private readonly placed = new Set<Passage>();
  /** The open list, and the entries that enclose the next one. Dropped ones have no prefix. */
  private list?: {
    lines: Line[];
    open: { indent: number; ordered: boolean; count: number; prefix?: string }[];
  };

  constructor(
    private readonly judge: Judge,
    private readonly sources: Source[],
    private readonly dropped: Dropped[],
  ) {}

  draft(items: Item[]): Draft[] {
    let fragment = '';
    for (const [index, item] of items.entries()) {
      const next = items[index + 1];
      if (item.kind !== 'entry') this.list = undefined;
      if (item.kind === 'paragraph' && next?.kind === 'paragraph' && isLoose(item.text)) {
        fragment = `${item.text} `;
      } else {
        this.add({ ...item, text: fragment + item.text }, next);
        fragment = '';
      }
    }
    return [...this.drafts, this.current].flatMap((draft) => this.labelled(draft));
  }

  private add(item: Item, next: Item | undefined): void {
    switch (item.kind) {
      case 'part':
        if (!item.text.includes('</')) this.repeats.startOver();
        return;
      case 'heading':
        return this.addHeading(takeMarks(item.text).text, item.level);
      case 'placement':
        return this.place(this.judge.sourcesOf(item.ids));
      case 'fence':
        return this.addFence(item.text);
      case 'definition':
        return this.drop(item.text, 'unsourced markup');
      case 'table':
        return this.addTable(item.text);
      case 'entry':
        return this.addEntry(item, this.statements(item, next));
      case 'paragraph': {
        const { text, ids } = takeMarks(item.text);
        if (text === '') return this.place(this.judge.sourcesOf(ids));
        const statements = this.statements(item, next);
        if (statements.length > 0)
          this.current.blocks.push({ kind: 'text', lines: [{ prefix: '', statements }] });
      }
    }
  }

  private addHeading(text: string, level: number): void {
    const isFirst = this.drafts.length === 0 && this.current.blocks.length === 0;
    // The title is not the model's to write.
    if ((level === 1 && isFirst) || plainLine(text) === '') return;
    if (level > 2 && this.current.heading !== '' && this.sectionLevel < level) {
      this.current.blocks.push({ kind: 'subheading', text });
      return;
    }
    this.repeats.heading(text);
    this.sectionLevel = level;
    this.drafts.push(this.current);
    this.current = { heading: text, blocks: [] };
  }

  private sectionLevel = 2;

  private place(sources: Source[]): void {
    for (const source of sources) {
      if (!isExhibit(source.passage) || this.placed.has(source.passage)) continue;
      this.placed.add(source.passage);
      this.current.blocks.push({ kind: 'exhibit', sources: [source] });
    }
  }

  /** An exhibit that was retyped exactly stands for its placement. */
  private addFence(code: string): void {
    const inside = ({ text }: Passage) => folded(text.split('\n').slice(1, -1).join('\n'));
    const typed = folded(code);
    const source = this.sources.find(
      ({ passage }) => isExhibit(passage) && typed !== '' && inside(passage) === typed,
    );
    if (source) this.place([source]);
    else this.drop(code, 'unsourced code');
  }

  private addTable(text: string): void {
    const [head = '', ...rows] = text.split('\n');
    const header = cellsOf(takeMarks(head).text);
    const kept = rows.flatMap((row) => {
      const { text: unmarked, ids } = takeMarks(row);
      const cells = cellsOf(unmarked);
      while (cells.length > header.length) header.push('');
      const statements = this.checked([{ text: cells.join(' | '), ids }], false, false);
      return statements.length > 0 ? [{ prefix: '', statements }] : [];
    });
    if (kept.length === 0) return;
    const block: Block = { kind: 'text', header, lines: kept };
    const lenders = this.judge.label(header.join(' | '), citesOf(block));
    // Rows mean nothing without their header.
    if (typeof lenders === 'string') this.drop(text, lenders);
    else this.current.blocks.push({ ...block, lenders });
  }

  /** Numbers and indents are worked out afresh, so that a dropped entry leaves no gap. */
  private addEntry({ indent, ordered }: Entry, statements: Statement[]): void {
    const { lines, open } = (this.list ??= { lines: [], open: [] });
    let sibling;
    while ((open.at(-1)?.indent ?? -1) >= indent) sibling = open.pop();
    const count =
      (sibling?.ordered === ordered ? sibling.count : 0) + Math.min(statements.length, 1);
    if (statements.length === 0) {
      open.push({ indent, ordered, count });
      return;
    }
    const margin = ' '.repeat(open.findLast(({ prefix }) => prefix)?.prefix?.length ?? 0);
    const prefix = margin + (ordered ? `${count}. ` : '- ');
    open.push({ indent, ordered, count, prefix });
    if (lines.length === 0) this.current.blocks.push({ kind: 'text', lines });
    lines.push({ prefix, statements });
  }

  private statements(item: Item, next: Item | undefined): Statement[] {
    const sentences = sentencesOf(item.text);
    const announced = announcedBy(item, next);
    const statements: Statement[] = [];
    let isOpen = false;
    for (const [index, { clauses, leadsOn }] of sentences.entries()) {
      const announces = announced.length > 0 && index === sentences.length - 1;
      // What a sentence announces is its citation, if it has no other.
      const cited = clauses.map(({ text, ids }) => ({
        text,
        ids: announces && ids.length === 0 ? announced : ids,
      }));
      const [first, ...rest] = this.checked(
        cited,
        announces,
        item.kind === 'entry' && item.indent > 0,
      );
      const previous = isOpen ? statements.pop() : undefined;
      if (previous || first) statements.push(...joinStatements(previous, first), ...rest);
      isOpen = leadsOn && Boolean(previous ?? first);
    }
    return statements;
  }

  private checked(
    clauses: { text: string; ids: string[] }[],
    announces: boolean,
    isNested: boolean,
  ): Statement[] {
    const text = clauses.map((clause) => clause.text).join(' ');
    let verdict = this.judge.sentence(clauses, announces);
    if (verdict === 'no citation' && remarkIn(text)) verdict = 'remark';
    if (verdict === 'remark') this.repeats.remark(text);
    const mayRecur = (isNested || announces) && termsOf(text).length < 4;
    if (
      typeof verdict !== 'string' &&
      this.repeats.has(verdict, this.current.heading === '', mayRecur)
    ) {
      verdict = 'repeated';
    }
    if (typeof verdict !== 'string') return verdict;
    if (text) this.drop(text, verdict);
    return [];
  }

  /** Checks the headings, now that it is known what stands under them. */
  private labelled({ heading, blocks }: Draft): Draft[] {
    const kept: Block[] = [];
    let under: Source[][] = [];
    for (const block of blocks.reverse()) {
      if (block.kind !== 'subheading') {
        kept.push(block);
        under.push(citesOf(block));
      } else if (under.length > 0) {
        kept.push({ kind: 'subheading', ...this.label(block.text, under.reverse().flat()) });
        under = [];
      }
    }
    if (kept.length === 0) return [];
    kept.reverse();
    if (heading === '') return [{ heading, blocks: kept }];
    const { text, lenders } = this.label(heading, kept.flatMap(citesOf));
    return [{ heading: text, blocks: kept, lenders }];
  }

  /** A heading that fails gives way to the title of the first note under it. */
  private label(text: string, under: Source[]): { text: string; lenders: Source[] } {
    const lenders = this.judge.label(text, under);
    if (typeof lenders !== 'string') return { text: plainLine(text), lenders };
    this.drop(text, lenders);
    return { text: plainLine(under[0]?.note.title ?? '') || '…', lenders: [] };
  }

  private drop(text: string, reason: Reason): void {
    this.dropped.push({ text, reason });
  }
}

/** The ids of the exhibit, list or table that an item leads into. */
function announcedBy(item: Item, next: Item | undefined): string[] {
  if (!next) return [];
  if (item.kind === 'entry' && next.kind === 'entry') {
    return next.indent > item.indent ? takeMarks(next.text).ids : [];
  }
  if (/[.!?。！？]$/.test(takeMarks(item.text).text)) return [];
  if (next.kind === 'placement') return next.ids;
  return next.kind === 'entry' || next.kind === 'table' ? takeMarks(next.text).ids : [];
}

/** A word such as "or", which belongs to the paragraph that follows. */
function isLoose(paragraph: string): boolean {
  const { text } = takeMarks(paragraph);
  return /\p{L}$/u.test(text) && isFragment(text);
}

/** Sentences under one mark are one statement. */
function joinStatements(first: Statement | undefined, second: Statement | undefined): Statement[] {
  if (!first || !second) return [first ?? second ?? []].flat();
  const gap = /[。！？]$/.test(first.text) ? '' : ' ';
  const lenders = [...(first.lenders ?? []), ...(second.lenders ?? [])];
  const cites = [...new Set([...first.cites, ...second.cites])];
  return [
    {
      ...first,
      ...second,
      text: first.text + gap + second.text,
      cites,
      ...(lenders.length > 0 && { lenders }),
    },
  ];
}

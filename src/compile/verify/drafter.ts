import { plainLine } from '../../markdown/sanitize';
import { isExhibit, type Passage, type Source } from '../../sources/note';
import { termsOf } from '../../text/terms';
import {
  type Block,
  citesOf,
  type Draft,
  type Statement,
  statementsOf,
} from '../../wiki/render/draft';
import { takeMarks } from '../request/citations';
import { folded } from './evidence';
import type { Entry, Item } from './items';
import type { Dropped, Judge, Reason } from './judge';
import { withCheckedHeadings } from './headings';
import { List } from './list';
import { remarkIn } from './remarks';
import { Repeats } from './repeats';
import { cellsOf, type Clause, isFragment, sentencesOf } from './sentences';
import { markTorn } from './torn';

/** Builds one part's drafts from the items that the judge lets through. */
export class Drafter {
  private readonly drafts: Draft[] = [];
  private current: Draft = { heading: '', blocks: [] };
  private readonly repeats = new Repeats();
  private readonly placed = new Set<Passage>();
  private readonly failed: { text: string; cites: Source[] }[] = [];
  private sectionLevel = 2;
  private list?: List;

  constructor(
    private readonly judge: Judge,
    private readonly sources: Source[],
    private readonly dropped: Dropped[],
  ) {}

  /** Takes in the items one by one, and after each yields the block that now stands last. */
  *read(items: Item[]): Generator<Block | undefined> {
    let fragment = '';
    for (const [index, item] of items.entries()) {
      const next = items[index + 1];
      if (item.kind === 'entry' && items[index - 1]?.kind !== 'entry')
        this.list = new List(item, this.list);
      if (item.kind === 'paragraph' && next?.kind === 'paragraph' && isLoose(item.text)) {
        fragment = `${item.text} `;
      } else {
        this.add({ ...item, text: fragment + item.text }, next);
        fragment = '';
      }
      yield this.current.blocks.at(-1);
    }
  }

  finish(): Draft[] {
    const drafts = [...this.drafts, this.current];
    markTorn(
      drafts.flatMap(({ blocks }) => blocks.flatMap(statementsOf)),
      this.failed,
    );
    return drafts.flatMap((draft) => withCheckedHeadings(draft, this.judge, this.dropped));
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
    if (level <= 2) this.repeats.heading(`${level} ${text}`);
    // The title is not the model's to write.
    if ((level === 1 && isFirst) || plainLine(text) === '') return;
    if (level > 2 && this.current.heading !== '' && this.sectionLevel < level) {
      this.current.blocks.push({ kind: 'subheading', text });
      return;
    }
    this.sectionLevel = level;
    this.drafts.push(this.current);
    this.current = { heading: text, blocks: [] };
  }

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
    const factSources = this.judge.label(header.join(' | '), citesOf(block));
    // Rows mean nothing without their header.
    if (typeof factSources === 'string') {
      this.drop(text, factSources);
      this.failed.push({ text, cites: citesOf(block) });
    } else {
      this.current.blocks.push({ ...block, factSources });
    }
  }

  private addEntry(entry: Entry, statements: Statement[]): void {
    if (!this.list) return;
    const { lines } = this.list;
    if (lines.length === 0 && statements.length > 0)
      this.current.blocks.push({ kind: 'text', lines });
    this.list.add(entry, statements);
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
      const previous: Statement | undefined = isOpen ? statements.pop() : undefined;
      if (previous || first) statements.push(...joinStatements(previous, first), ...rest);
      isOpen = leadsOn && Boolean(previous ?? first);
    }
    return statements;
  }

  private checked(clauses: Clause[], announces: boolean, isNested: boolean): Statement[] {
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
    if (verdict !== 'repeated') {
      this.failed.push({ text, cites: this.judge.sourcesOf(clauses.flatMap(({ ids }) => ids)) });
    }
    return [];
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
  const { text } = takeMarks(item.text);
  if (!/[:：]$/.test(text)) return [];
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
  const factSources = [...(first.factSources ?? []), ...(second.factSources ?? [])];
  const cites = [...new Set([...first.cites, ...second.cites])];
  return [
    {
      ...first,
      ...second,
      text: first.text + gap + second.text,
      cites,
      ...(factSources.length > 0 && { factSources }),
    },
  ];
}

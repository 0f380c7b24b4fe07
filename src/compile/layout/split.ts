import { mustBePlaced, type Passage, type Source } from '../../sources/note';
import { canBreakAfter } from '../../text/sentences';
import { flatMap, sum } from '../../util/lists';
import {
  type Block,
  byPassage,
  citesOf,
  type Draft,
  pathsOf,
  statementsOf,
} from '../../wiki/render/draft';
import { requestText } from '../request/write-request';

/** Any edit rewrites its whole section, so this bounds what an edit costs. */
const MAX_CHARACTERS = 7000;

/** Counts the passages that a section uses, which would be sent to rewrite it. */
export class SectionSize {
  private readonly passages = new Set<Passage>();
  private readonly notes = new Set<string>();
  private characters = 0;

  constructor(private readonly maxNotes: number) {}

  /** An empty section takes anything, since a single statement cannot be split. */
  fits(sources: Source[]): boolean {
    const added = [...byPassage(sources).keys()].filter((passage) => !this.passages.has(passage));
    const notes = pathsOf(sources).filter((path) => !this.notes.has(path));
    const characters = this.characters + sum(added, (passage) => requestText(passage).length);
    if (this.passages.size === 0 || added.length === 0) return true;
    return characters <= MAX_CHARACTERS && this.notes.size + notes.length <= this.maxNotes;
  }

  add(sources: Source[]): this {
    for (const { note, passage } of sources) {
      if (!this.passages.has(passage)) this.characters += requestText(passage).length;
      this.passages.add(passage);
      this.notes.add(note.path);
    }
    return this;
  }

  /** Whether the sources are too much even for a section of their own. */
  static exceeds(sources: Source[], maxNotes: number): boolean {
    return !new SectionSize(maxNotes).add(sources.slice(0, 1)).fits(sources);
  }
}

/** The passages that a block cites, places or takes a fact from. */
export function sourcesUsedBy(block: Block): Source[] {
  const own = block.kind === 'exhibit' ? [] : (block.factSources ?? []);
  return [
    ...citesOf(block),
    ...own,
    ...flatMap(statementsOf(block), ({ factSources = [] }) => factSources),
  ];
}

/** Cuts a section that uses too much into several under the same heading. */
export function splitSection(draft: Draft, maxNotes: number): Draft[] {
  // The lead is one paragraph, however much it cites.
  if (draft.heading === '' && draft.blocks.length <= 1) return [draft];
  let piece: Draft = { ...draft, blocks: [] };
  const pieces = [piece];
  let size = new SectionSize(maxNotes);
  for (const unit of unitsOf(draft.blocks, maxNotes)) {
    const sources = [...flatMap(unit, sourcesUsedBy), ...(draft.factSources ?? [])];
    if (!size.fits(sources)) {
      pieces.push((piece = { ...draft, blocks: [] }));
      size = new SectionSize(maxNotes);
    }
    size.add(sources);
    piece.blocks.push(...unit);
  }
  return pieces;
}

/** Runs of blocks that stay together: a subheading and its text, an exhibit and its introduction. */
function unitsOf(blocks: Block[], maxNotes: number): Block[][] {
  const units: Block[][] = [];
  for (const block of blocks.flatMap((each) => splitBlock(each, maxNotes))) {
    const unit = units.at(-1) ?? [];
    const before = unit.at(-1)?.kind;
    const isIntroduced =
      block.kind === 'exhibit' &&
      (before === 'text' ||
        (before && block.sources.some(({ passage }) => mustBePlaced(passage)))) &&
      !SectionSize.exceeds([...unit, block].flatMap(sourcesUsedBy), maxNotes);
    if (before === 'subheading' || isIntroduced) unit.push(block);
    else units.push([block]);
  }
  return units;
}

/** Cuts a list or table between its entries, and a paragraph between its sentences. */
function splitBlock(block: Block, maxNotes: number): Block[] {
  if (block.kind !== 'text' || !SectionSize.exceeds(sourcesUsedBy(block), maxNotes)) return [block];
  const [first] = block.lines;
  const isParagraph = !block.header && first?.prefix === '';
  const atoms = isParagraph
    ? first.statements.map((statement) => ({ prefix: '', statements: [statement] }))
    : block.lines;

  const groups: (typeof atoms)[] = [];
  let size = new SectionSize(maxNotes);
  for (const line of atoms) {
    const sources = sourcesUsedBy({ ...block, lines: [line] });
    const group = groups.at(-1);
    const before = group?.at(-1)?.statements.at(-1)?.text ?? '';
    const mayCut = isParagraph ? canBreakAfter(before) : !line.prefix.startsWith(' ');
    if (group && (!mayCut || size.fits(sources))) {
      group.push(line);
    } else {
      groups.push([line]);
      size = new SectionSize(maxNotes);
    }
    size.add(sources);
  }
  return groups.map((lines) => ({
    ...block,
    lines: isParagraph
      ? [{ prefix: '', statements: lines.flatMap(({ statements }) => statements) }]
      : lines,
  }));
}

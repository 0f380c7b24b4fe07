import { plainLine } from '../../markdown/sanitize';
import type { Note, Passage, Source } from '../../sources/note';
import type { FactSet } from '../../text/facts/facts';
import { distinct, flatMap } from '../../util/lists';

/** What survived of one section of a reply. */
export interface Draft {
  /** Empty for the lead. */
  heading: string;
  blocks: Block[];
  /** Passages that hold the hard facts of its heading. */
  factSources?: Source[];
}

/** A verified section. Neighbours with one heading are parts of a section that was split. */
export interface SectionDraft extends Pick<Draft, 'heading' | 'blocks'> {
  /** Passages for the folded "Also in the notes" callout. */
  verbatim: Quote[];
  /** The passages that this section is responsible for: woven in, placed or verbatim. */
  covers: Source[];
  /** Other passages that its text cites or takes a hard fact from. */
  alsoUses: Source[];
}

export type Block =
  /** A paragraph, a list, or a table: then it has a `header`, and each line is a row. */
  | { kind: 'text'; lines: DraftLine[]; header?: string[]; factSources?: Source[] }
  | { kind: 'subheading'; text: string; factSources?: Source[] }
  /** A passage as it is, once for all that are identical. It `standsIn` for a retelling that failed. */
  | { kind: 'exhibit'; sources: Source[]; standsIn?: boolean; label?: string };

/** A passage, or only the `excerpt` of it that the page would otherwise lack. */
export type Quote = Source & { excerpt?: string };

export interface DraftLine {
  /** What opens the line, such as a bullet with its indent. */
  prefix: string;
  statements: Statement[];
}

export interface Statement {
  text: string;
  facts: FactSet;
  terms: () => ReadonlySet<string>;
  cites: Source[];
  /** Passages of the cited notes that it takes a hard fact from, without citing them. */
  factSources?: Source[];
  /** For each passage that a dropped sentence of its reply cited, that sentence's terms. */
  lostWith?: ReadonlyMap<Passage, string[]>;
  /** It is in another language than its notes, and so cannot be expected to share their words. */
  translated?: boolean;
}

/** A run of a page's text, with the notes that it came from: their paths, or for `createSection` their keys. */
export interface Span {
  text: string;
  notes: string[];
}

/** Where the model gives no usable heading, the note's title serves. Only the lead has none. */
export function fallbackHeading(note: Note | undefined): string {
  return plainLine(note?.title ?? '') || '…';
}

/** Each passage once, in order. Two sources of one passage need not be the same object. */
export function byPassage<T extends Source>(sources: T[]): Map<Passage, T> {
  const all = new Map<Passage, T>();
  for (const source of sources) all.set(source.passage, source);
  return all;
}

/** The paths of their notes, each once. */
export function pathsOf(sources: Source[]): string[] {
  return distinct(sources.map(({ note }) => note.path));
}

export function statementsOf(block: Block): Statement[] {
  return block.kind === 'text' ? flatMap(block.lines, ({ statements }) => statements) : [];
}

/** The passages that a block cites or places. */
export function citesOf(block: Block): Source[] {
  return block.kind === 'exhibit'
    ? block.sources
    : flatMap(statementsOf(block), ({ cites }) => cites);
}

export function placedIn({ blocks }: Pick<Draft, 'blocks'>): Source[] {
  return flatMap(blocks, (block) => (block.kind === 'exhibit' ? block.sources : []));
}

/** How many passages stand as they are, wholly or in part, though the model did not place them. */
export function countVerbatim({ blocks, verbatim }: SectionDraft): number {
  const standIns = blocks.filter((block) => block.kind === 'exhibit' && block.standsIn);
  return verbatim.length + placedIn({ blocks: standIns }).length;
}

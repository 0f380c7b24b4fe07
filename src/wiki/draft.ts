import type { Source } from '../notes/note';

/** A verified section, ready to be rendered. */
export interface SectionDraft {
  /** Empty for the lead. Neighbours with one heading are parts of a section that was split. */
  heading: string;
  blocks: Block[];
  /** Passages for the folded "Also in the notes" callout. */
  verbatim: Source[];
  /** The passages that this section answers for: woven in, placed or verbatim. */
  covers: Source[];
  /** Other passages that its text cites or takes a hard fact from. */
  echoes: Source[];
}

export type Block =
  /** A paragraph, a list or a table. */
  | { kind: 'text'; lines: Line[] }
  | { kind: 'subheading'; text: string }
  /** Identical exhibits are placed once. */
  | { kind: 'exhibit'; sources: Source[] };

export interface Line {
  /** What opens the line, such as a bullet with its indent. */
  prefix: string;
  statements: Statement[];
}

export interface Statement {
  text: string;
  cites: Source[];
}

/** A run of a page's text, with the paths of the notes that it came from. */
export interface Span {
  text: string;
  notes: string[];
}

import { HIDDEN, maskLiterals, ZERO_WIDTH } from '../../markdown/mask';
import { defuseCode, plainLine, sanitize } from '../../markdown/sanitize';
import { type Language, sayIn } from '../../messages/message';
import { isExhibit, mustBePlaced, type Note, type Passage, type Source } from '../../sources/note';
import { isNamedByDate } from '../../sources/note-date';
import { gapAfter } from '../../text/sentences';
import { linkToSource } from '../page/footnotes';
import {
  type Block,
  citesOf,
  type DraftLine,
  pathsOf,
  type Quote,
  type SectionDraft,
  type Span,
  statementsOf,
} from './draft';
import { Flow } from './flow';

type FootnoteIdOf = (source: Source) => string;

const BLOCK_START = /^(\d+(?=[.)](?: |$))|(?=(?:#+|[-*+]|\[.\])(?: |$)|>|~~~|\[[^[\]]*\]:))/;
const STEP = /^\d+[.)] /;
const ITEM_START = /^(?:(?:[-*+]|\d+[.)])[ \t]+(?:[☐☑] )?)?/;

/** A section's text, without its heading and its footnotes' definitions. */
export function renderSection(
  draft: SectionDraft,
  footnote: FootnoteIdOf,
  language?: Language,
): Span[] {
  const flow = new Flow();
  /** The notes that the text just above leads to. */
  let attributed: string[] = [];

  for (const [index, block] of draft.blocks.entries()) {
    if (block.kind === 'subheading') {
      flow.add([{ text: `### ${plainLine(block.text)}`, notes: notesUnder(draft.blocks, index) }]);
      attributed = [];
    } else if (block.kind === 'text') {
      const last = block.lines.at(-1);
      flow.add(renderText(block, draft.blocks[index + 1], footnote), last?.prefix);
      attributed = pathsOf(last?.statements.at(-1)?.cites ?? []);
    } else {
      const { sources } = block;
      const [first] = sources;
      if (!first) continue;
      if (block.label)
        flow.add([spanOf(inline(`**${block.label.replace(/\s+/g, ' ')}**`), sources)]);
      if (!mustBePlaced(first.passage)) {
        const quoted = quotePassage(first, footnote, sources);
        const text = isLoneStep(draft.blocks, index) ? quoted.replace(STEP, '- ') : quoted;
        const goesOn = continuesNote(draft.blocks[index - 1], first.note);
        flow.addPassage(first.passage, spanOf(goesOn ? text : withDate(text, first), sources));
        attributed = pathsOf(sources);
        continue;
      }
      const unattributed = sources.filter(({ note }) => !attributed.includes(note.path));
      flow.addPassage(first.passage, spanOf(sanitize(first.passage.text), sources));
      if (unattributed.length > 0) {
        flow.add(sourceLine(unattributed, footnote));
        attributed = pathsOf(unattributed);
      }
    }
  }
  if (draft.verbatim.length > 0) flow.add(renderCallout(draft.verbatim, language));
  return flow.spans;
}

/** These passages of a note in order, under their headings, which start at the third level. */
export function renderCopy(note: Note, passages: Passage[]): string {
  const wanted = new Set(passages);
  const flow = new Flow();
  let above: string[] = [];
  for (const passage of note.passages.filter((each) => wanted.has(each))) {
    const isHeading = passage.kind === 'heading';
    const path = isHeading ? [...passage.headings, passage.text] : passage.headings;
    const changed = path.findIndex((heading, depth) => heading !== above[depth]);
    // Going back up to an outer heading repeats it, or the passage would seem to be the inner one's.
    const from =
      changed >= 0 ? changed : path.length - Number(isHeading || path.length < above.length);
    const blocks = path
      .map((heading, depth) =>
        sanitize(`${'#'.repeat(Math.min(3 + depth, 6))} ${heading.replace(/\s+/g, ' ')}`),
      )
      .slice(Math.max(from, 0));
    for (const text of blocks) flow.add([{ text, notes: [] }]);
    if (!isHeading) flow.addPassage(passage, { text: sanitize(passage.text), notes: [] });
    above = path;
  }
  return flow.spans.map(({ text }) => text).join('');
}

/** Whether its code is altered on a page, so that it cannot run. */
export function isDefused({ text }: Passage): boolean {
  return /<%|[`~=]/.test(text) && defuseCode(text) !== text;
}

function renderText(
  block: Block & { kind: 'text' },
  next: Block | undefined,
  footnote: FootnoteIdOf,
): Span[] {
  const { header, lines } = block;
  if (header) {
    const text = `| ${header.map(inline).join(' | ')} |\n|${' --- |'.repeat(header.length)}`;
    const rows = lines.flatMap(({ statements }) =>
      statements.map(({ text: cells, cites }) => [
        spanOf(`| ${withFootnotes(inline(cells), cites, footnote)} |`, cites),
      ]),
    );
    return joined([[spanOf(text, citesOf(block))], ...rows], '\n');
  }
  // A colon is left dangling when what it introduced was dropped.
  const introduces =
    next?.kind === 'exhibit' ||
    (next?.kind === 'text' && Boolean(next.header ?? next.lines[0]?.prefix));
  return joined(
    lines.map((line) => renderLine(line, !introduces && !line.prefix, footnote)),
    '\n',
  );
}

function renderLine(
  { prefix, statements }: DraftLine,
  endsParagraph: boolean,
  footnote: FootnoteIdOf,
): Span[] {
  return statements.map((statement, index) => {
    const previous = statements[index - 1];
    const isLast = index === statements.length - 1;
    const text =
      endsParagraph && isLast
        ? statement.text.replace(/:$/, '.').replace(/：$/, '。')
        : statement.text;
    const before = previous ? gapAfter(previous.text) : prefix;
    return spanOf(before + withFootnotes(inline(text), statement.cites, footnote), statement.cites);
  });
}

/** Inert text that stays within its line, whatever it starts with. */
function inline(text: string): string {
  const unboxed = text.replace(/^\[ \] /, '☐ ').replace(/^\[x\] /i, '☑ ');
  // The sign before it keeps it from being read as a block. Backticks may open a code span, which
  // a backslash would break.
  return sanitize(`¶ ${unboxed}`)
    .slice(2)
    .replace(BLOCK_START, '$1\\')
    .replace(/^(?=```)/, ZERO_WIDTH);
}

function withFootnotes(text: string, sources: Source[], footnote: FootnoteIdOf): string {
  const references = [...new Set(sources.map(footnote))].map((id) => `[^${id}]`).join('');
  // A reference would become part of a bare URL, or of the syntax that these characters start.
  const lastWord = text.slice(text.lastIndexOf(' ') + 1);
  const sticks =
    /[\\^[]$/.test(text) || (/:\/\/|www\./.test(lastWord) && !/[)>`][.,:;]?$/.test(lastWord));
  return text + (sticks ? ' ' : '') + references;
}

/** A passage as it stands in its note, with its footnote. */
function quotePassage(source: Quote, footnote: FootnoteIdOf, cites: Source[] = [source]): string {
  const { text, endsInBlock } = quoteOf(source);
  return endsInBlock
    ? `${text}\n\n— ${citedTitle(source, footnote)}`
    : withFootnotes(text, cites, footnote);
}

/** One entry of a numbered list, taken out of it, has no use for its number. */
function isLoneStep(blocks: Block[], index: number): boolean {
  const hasSteps = (block: Block) =>
    block.kind === 'text'
      ? block.lines.some(({ prefix }) => STEP.test(prefix))
      : citesOf(block).some(({ passage }) => STEP.test(passage.text));
  const [own] = blocks.slice(index, index + 1).flatMap(citesOf);
  const isOfNote = (block: Block) => citesOf(block).some(({ note }) => note === own?.note);
  return (
    own?.passage.kind === 'item' &&
    STEP.test(own.passage.text) &&
    !blocks.some((block, i) => i !== index && hasSteps(block) && isOfNote(block))
  );
}

/** Whether the block above is the same note's own text, or a lead-in to it. */
function continuesNote(above: Block | undefined, note: Note): boolean {
  if (!above || above.kind === 'subheading') return false;
  const leadIn = statementsOf(above).at(-1);
  if (leadIn && !/[:：]$/.test(leadIn.text)) return false;
  return (leadIn?.cites ?? citesOf(above)).every((source) => source.note === note);
}

/** A day's words say "today" and "on Friday", and may since have been overturned. */
function withDate(text: string, { note, passage }: Source): string {
  const isProse = passage.kind === 'paragraph' || passage.kind === 'item';
  if (!isProse || !isNamedByDate(note.path)) return text;
  return text.replace(ITEM_START, (start) => `${start}*${plainLine(note.date ?? '')}* · `);
}

/** Nothing can follow on the last line of a block. */
function quoteOf({ passage, excerpt = passage.text }: Quote): {
  text: string;
  endsInBlock: boolean;
} {
  const text = sanitize(passage.kind === 'heading' ? `**${excerpt}**` : excerpt);
  const lastLine = maskLiterals(text).split('\n').at(-1) ?? '';
  const endsInBlock = /^[\s>]*$|^[\s>]*\||>$/.test(lastLine.replaceAll(HIDDEN, ''));
  return { text, endsInBlock: endsInBlock || isExhibit(passage) };
}

function sourceLine(sources: Source[], footnote: FootnoteIdOf): Span[] {
  const byNote = new Map(sources.map((source) => [source.note.path, source]));
  return [...byNote.values()].map((source, index) =>
    spanOf(`${index === 0 ? '—' : ','} ${citedTitle(source, footnote)}`, [source]),
  );
}

function citedTitle(source: Source, footnote: FootnoteIdOf): string {
  return withFootnotes(plainLine(source.note.title), [source], footnote);
}

/** Obsidian's footnote marks cannot be followed inside a callout, so it cites by links. */
function renderCallout(sources: Quote[], language: Language | undefined): Span[] {
  const quotes = sources.map((source) => {
    const { text, endsInBlock } = quoteOf(source);
    const lines = `${text}${endsInBlock ? '\n\n' : ' '}— ${linkToSource(source)}`.split('\n');
    return [spanOf(lines.map((line) => (line ? `> ${line}` : '>')).join('\n'), [source])];
  });
  // The empty line keeps a formatter from joining the title to the text.
  const opening = `> [!quote]- ${sayIn(language, 'callout-verbatim')}\n>\n`;
  return [{ text: opening, notes: [] }, ...joined(quotes, '\n>\n')];
}

function notesUnder(blocks: Block[], index: number): string[] {
  const end = blocks.findIndex(({ kind }, at) => at > index && kind === 'subheading');
  return pathsOf(blocks.slice(index + 1, end < 0 ? undefined : end).flatMap(citesOf));
}

function spanOf(text: string, sources: Source[]): Span {
  return { text, notes: pathsOf(sources) };
}

function joined(groups: Span[][], gap: string): Span[] {
  return groups.flatMap((spans, index) =>
    index === 0 ? spans : [{ text: gap, notes: [] }, ...spans],
  );
}

import { patternOf } from '../../messages/message';
import { matchesOf, type Range } from '../../util/strings';
import { hashPiece, MARK_RUN } from './normal-form';

/**
 * The unit in which hand edits are noticed and merged: a sentence, a statement, a heading, a table
 * row or a whole code block.
 */
export interface Piece {
  /** The line breaks before it. Empty if it continues a line. */
  breaks: string;
  /** What stands before it on its line: quote marks, an indent and a bullet, or just a space. */
  prefix: string;
  text: string;
  /** Where `text` starts. */
  from: number;
  hash: string;
  /** Whether it needs its line to itself, as a heading or a code block does. */
  whole: boolean;
}

const LINE_PREFIX = /^[ \t>]*(?:(?:[-*+]|\d{1,9}[.)]) +)?/;
const FENCE = /^(?:(`{3,})[^`]*$|(~{3,}))/;
const TABLE_RULE = /^[ \t>]*(?=.*\|)(?=.*-)[ \t|:-]+$/;
const CODE_OR_LINK = /`[^`]*`|\[\[[^[\]]*\]\]/;

/** How a page format cuts text into pieces. */
export interface PieceRules {
  /** Whether a line, without its prefix, is a piece by itself. */
  isWhole(line: string): boolean;
  /** Whether a sentence goes on over the end of a line. */
  joinsLines: boolean;
  ends: RegExp;
  hash(piece: string): string;
}

/** Code spans and links are matched only so that no piece ends inside one. */
export function pieceEnds(stops: string): RegExp {
  return new RegExp(`${CODE_OR_LINK.source}|(${MARK_RUN}|${stops})`, 'g');
}

const PIECES: PieceRules = {
  isWhole: (line) => /^(?:#{1,6} |\|.*\|\s*$)/.test(line),
  joinsLines: true,
  // A formatter joins our callout's title to the line below it.
  ends: pieceEnds(`[.!?…](?=\\s)|[。！？](?!\\[\\^)|\\]- ${patternOf('callout-verbatim')}`),
  hash: hashPiece,
};

/** The hash of every piece that is only a link or an embed. */
export const BARE_LINK = hashPiece('[[]]');

export function splitPieces(text: string, rules = PIECES): Piece[] {
  const lines = text.split('\n');
  const unclosed = new Set<string>();
  const pieces: Piece[] = [];
  let end = 0;
  const add = (from: number, to: number, whole = false) => {
    const gap = text.slice(end, from);
    const lineStart = gap.lastIndexOf('\n') + 1;
    const own = text.slice(from, to).trimEnd();
    const breaks = gap.slice(0, lineStart);
    const prefix = gap.slice(lineStart);
    pieces.push({ breaks, prefix, text: own, from, hash: rules.hash(own), whole });
    end = from + own.length;
  };

  const isRow = (row: number) => rules.joinsLines && TABLE_RULE.test(lines[row + 1] ?? '');
  /** Whether a line goes on with the paragraph above it. */
  const continues = (row: number, prefix: string) => {
    const line = lines[row] ?? '';
    const content = line.replace(LINE_PREFIX, '');
    const own = line.slice(0, line.length - content.length);
    return (
      content !== '' &&
      own.replace(/\s/g, '') === prefix.replace(/[^>]/g, '') &&
      !(rules.isWhole(content) || FENCE.test(content) || isRow(row) || /^\[\^\S+\]:/.test(content))
    );
  };

  for (let row = 0, offset = 0, inTable = false; row < lines.length; row++) {
    const line = lines[row] ?? '';
    const content = line.replace(LINE_PREFIX, '');
    const prefix = line.slice(0, line.length - content.length);
    const from = offset + prefix.length;
    const isFence = FENCE.test(content);
    let lastRow = isFence ? fenceEnd(lines, row, unclosed) : row;
    inTable = content.includes('|') && (inTable || isRow(row));
    const whole = lastRow > row || inTable || rules.isWhole(content);
    const isProse = !whole && content !== '' && !isFence;
    if (isProse && rules.joinsLines) while (continues(lastRow + 1, prefix)) lastRow++;
    offset += line.length + 1;
    while (row < lastRow) offset += (lines[++row] ?? '').length + 1;
    if (whole) add(from, offset - 1, true);
    else if (content)
      for (const sentence of sentences(text.slice(from, offset - 1), rules.ends))
        add(from + sentence.from, from + sentence.to);
  }
  return pieces;
}

export function hashesIn(text: string): string[] {
  return splitPieces(text).map((piece) => piece.hash);
}

function sentences(paragraph: string, pattern: RegExp): Range[] {
  const ends = matchesOf(pattern, paragraph)
    .filter((m) => m[1])
    .map((m) => m.index + m[0].length);
  const ranges: Range[] = [];
  let start = 0;
  for (const end of [...ends, paragraph.length]) {
    const own = paragraph.slice(start, end).replace(/^[^\S\n]*(?:\n[\s>]*)?/, '');
    if (own) ranges.push({ from: end - own.length, to: end });
    start = end;
  }
  return ranges;
}

export function isCode(piece: Piece): boolean {
  return piece.whole && piece.text.includes('\n');
}

/** Where the fenced code blocks stand. */
export function codeRanges(text: string): Range[] {
  const pieces = splitPieces(text, { ...PIECES, hash: () => '' }).filter(isCode);
  return pieces.map(({ from, text: code }) => ({ from, to: from + code.length }));
}

/** The row that closes a fence opened at `row`, or `row` itself. */
function fenceEnd(lines: string[], row: number, unclosed: Set<string>): number {
  const line = lines[row] ?? '';
  const opening = FENCE.exec(line.replace(LINE_PREFIX, ''));
  const fence = opening?.[1] ?? opening?.[2];
  if (!fence) return row;
  const closing = line.slice(0, line.indexOf(fence)).replace(/[^>]/g, '') + fence;
  if (unclosed.has(closing)) return row;
  for (let next = row + 1; next < lines.length; next++) {
    if (!lines[next]?.includes(fence.charAt(0))) continue;
    const bare = (lines[next] ?? '').replace(/\s/g, '');
    if (bare.startsWith(closing) && /^[`~]*$/.test(bare.slice(closing.length))) return next;
  }
  unclosed.add(closing);
  return row;
}

/** The level of a heading, or 0 for any other piece. */
export function headingLevel(piece: Piece): number {
  return piece.prefix === '' ? (/^#{1,6}(?= )/.exec(piece.text)?.[0].length ?? 0) : 0;
}

/** A piece that is left out, of which only the place in the layout remains. */
export function blankOut(piece: Piece): Piece {
  return { ...piece, text: '' };
}

/** The text without the pieces that `goes` picks. It stays byte for byte if there are none. */
export function withoutPieces(text: string, goes: (piece: Piece) => boolean): string {
  const pieces = splitPieces(text).map((piece) => (goes(piece) ? blankOut(piece) : piece));
  return pieces.every((piece) => piece.text) ? text : joinPieces(pieces);
}

/** Joins pieces. The piece after a blanked one keeps the wider of their line breaks. */
export function joinPieces(pieces: Piece[]): string {
  let text = '';
  let breaks = '';
  let prefix: string | undefined;
  let afterWhole = false;
  for (const piece of pieces) {
    if (piece.breaks || prefix === undefined) prefix = piece.prefix;
    if (width(piece.breaks) > width(breaks)) breaks = piece.breaks;
    if (!piece.text) continue;
    if (!breaks && (piece.whole || afterWhole)) [breaks, prefix] = ['\n\n', ''];
    afterWhole = piece.whole;
    text += (text ? breaks + prefix : prefix.replace(/^ $/, '')) + piece.text;
    breaks = '';
    prefix = undefined;
  }
  return text;
}

/** A blank line parts more than a blank quoted line, and that more than a line end. */
function width(breaks: string): number {
  return /\n[ \t]*\n/.test(breaks) ? 3 : Math.min(2, breaks.split('\n').length - 1);
}

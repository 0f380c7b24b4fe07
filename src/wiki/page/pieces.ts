import { FORMAT_1_END } from '../../text/sentences';
import { hash } from '../../util/hash';
import { matchesOf } from '../../util/strings';
import { PIECE_HASH_LENGTH } from './state';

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
const WHOLE_LINE = /^(?:#{1,6} |\||\[!)/;
const CODE_OR_LINK = /`[^`]*`|\[\[[^[\]]*\]\]/;
const FOOTNOTES = /(?:\[\^[^[\]\s]+\])+/;
// Code spans and links are matched only so that no piece ends inside one.
const PIECE_END = new RegExp(`${CODE_OR_LINK.source}|(${FOOTNOTES.source}|${FORMAT_1_END})`, 'g');

/** The hash of every piece that is only a link or an embed. */
export const BARE_LINK = hash('[[]]', PIECE_HASH_LENGTH);

export function splitPieces(text: string): Piece[] {
  const lines = text.split('\n');
  const unclosed = new Set<string>();
  const pieces: Piece[] = [];
  let end = 0;
  const add = (from: number, to: number, whole = false) => {
    const gap = text.slice(end, from);
    const lineStart = gap.lastIndexOf('\n') + 1;
    const own = text.slice(from, to).trimEnd();
    const [breaks, prefix] = [gap.slice(0, lineStart), gap.slice(lineStart)];
    pieces.push({ breaks, prefix, text: own, from, hash: hashPiece(own), whole });
    end = from + own.length;
  };

  for (let row = 0, offset = 0; row < lines.length; row++) {
    const line = lines[row] ?? '';
    const content = line.replace(LINE_PREFIX, '');
    const from = offset + line.length - content.length;
    const lastRow = fenceEnd(lines, row, unclosed);
    const whole = lastRow > row || WHOLE_LINE.test(content);
    offset += line.length + 1;
    while (row < lastRow) offset += (lines[++row] ?? '').length + 1;
    if (whole) add(from, offset - 1, true);
    else if (content)
      for (const [start, stop] of sentences(content)) add(from + start, from + stop);
  }
  return pieces;
}

function sentences(line: string): [number, number][] {
  const ends = matchesOf(PIECE_END, line)
    .filter((m) => m[1])
    .map((m) => m.index + m[0].length);
  const ranges: [number, number][] = [];
  let start = 0;
  for (const end of [...ends, line.length]) {
    const own = line.slice(start, end).trimStart();
    if (own) ranges.push([end - own.length, end]);
    start = end;
  }
  return ranges;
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

/** Ignores links, which Obsidian rewrites when a file is renamed, and a table editor's padding. */
export function hashPiece(text: string): string {
  const plain = text
    .replace(/!?\[\[[^[\]]*\]\]/g, '[[]]')
    .replace(/!?\[[^[\]]*\]\((?![a-z]+:)[^()\n]*\)/gi, '[[]]');
  const row = text.startsWith('|') ? plain.replace(/\s+/g, '').replace(/-+/g, '-') : plain;
  return hash(row, PIECE_HASH_LENGTH);
}

/** The level of a heading, or 0 for any other piece. */
export function headingLevel(piece: Piece): number {
  return piece.prefix === '' ? (/^#{1,6}(?= )/.exec(piece.text)?.[0].length ?? 0) : 0;
}

/** A piece that is left out, of which only the place in the layout remains. */
export function blankOut(piece: Piece): Piece {
  return { ...piece, text: '' };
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

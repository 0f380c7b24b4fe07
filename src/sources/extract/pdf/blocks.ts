import { COMMON_STOPS } from '../../../text/sentences';
import { ranked } from '../../../util/lists';
import { areRows, type PdfLine, MARKER, textOfLine } from './lines';

/** Lines that belong together: a paragraph, a list item, a heading or a table. */
export interface PdfBlock {
  /** Where it starts, counted from 1. */
  page: number;
  size: number;
  isTable: boolean;
  lines: PdfLine[];
}

const STOP = `[${COMMON_STOPS}][”’"')\\]⁰¹²³⁴-⁹]*`;
const ENDS_SENTENCE = new RegExp(`(?:${STOP}|:)$`);
const FIRST_SENTENCE = new RegExp(`^.*?${STOP}(?= \\P{Ll}|$)`, 'u');
/** So many footnotes may stand between the two halves of a paragraph. */
const MAX_FOOTNOTES = 10;

/** Adds a page's lines to the blocks so far. A paragraph may go on in the next column or page. */
export function addBlocks(blocks: PdfBlock[], lines: PdfLine[], page: number): void {
  const leading = leadingOf(lines);
  let open: PdfBlock | undefined;
  const start = (line: PdfLine, isTable: boolean) => {
    const block = { page, size: line.size, isTable, lines: [line] };
    blocks.push(block);
    return block;
  };

  for (const [index, line] of lines.entries()) {
    const [above, below] = [lines[index - 1], lines[index + 1]];
    if (above && open?.isTable && areRows(above, line)) open.lines.push(line);
    else if (below && areRows(line, below)) open = start(line, true);
    else {
      if (!above || line.y <= above.y) open = interrupted(blocks, line);
      else if (open && !continues(open, line, leading)) open = undefined;
      const rest = open ? extend(open, line, page) : line;
      if (rest) open = start(rest, false);
    }
  }
}

/** The usual step from one line to the next, in multiples of their size. */
function leadingOf(lines: PdfLine[]): number {
  const steps = lines.flatMap((line, index) => {
    const below = lines[index + 1];
    const isWithinParagraph = below && below.y > line.y && !ENDS_SENTENCE.test(textOfLine(line));
    return isWithinParagraph ? Math.round(((below.y - line.y) / line.size) * 10) / 10 : [];
  });
  const [step = 0, count = 0] = ranked(steps)[0] ?? [];
  return count > 1 && step < 2.5 ? step : 1.25;
}

function mayContinue(block: PdfBlock, line: PdfLine): boolean {
  const isSameType = Math.abs(block.size - line.size) < block.size * 0.08;
  return !block.isTable && isSameType;
}

/** The paragraph that the end of a column or page cut short. */
function interrupted(blocks: PdfBlock[], line: PdfLine): PdfBlock | undefined {
  const block = blocks
    .slice(-MAX_FOOTNOTES)
    .reverse()
    .find(({ size }) => size > line.size * 0.92);
  const last = block?.lines.at(-1);
  if (!block || !last || !mayContinue(block, line) || MARKER.test(textOfLine(line)))
    return undefined;
  const isCut =
    block.lines.length > 1 ? !endsEarly(block, line) : /^\p{Ll}/u.test(textOfLine(line));
  return isCut && !ENDS_SENTENCE.test(textOfLine(last)) ? block : undefined;
}

function continues(block: PdfBlock, line: PdfLine, leading: number): boolean {
  const above = block.lines.at(-1) ?? line;
  if (!mayContinue(block, line) || line.y - above.y > line.size * (leading + 0.25)) return false;
  const isEnded = ENDS_SENTENCE.test(textOfLine(above));
  const isItem = MARKER.test(textOfLine(block.lines[0] ?? line));
  // A line may also start with a dash or a number by chance.
  if (MARKER.test(textOfLine(line))) {
    return !isEnded && !isItem && !endsEarly(block, line) && /^[\d–-]/.test(textOfLine(line));
  }
  const isIndented = leftOf(line) - leftOf(above) > line.size * 0.8;
  if (isIndented && isEnded && !(isItem && block.lines.length === 1)) return false;
  return !endsEarly(block, line) || (!isEnded && /^\p{Ll}/u.test(textOfLine(line)));
}

/** Whether the next line's first word would have fitted on the block's last line. */
function endsEarly({ lines, size }: PdfBlock, next: PdfLine): boolean {
  const [last = next, before = next] = [lines.at(-1), lines.at(-2)];
  const text = textOfLine(next);
  const firstWord = (widthOf(next) * (/^\S{1,20}/.exec(text)?.[0].length ?? 0)) / text.length;
  return Math.max(widthOf(before), widthOf(next)) - widthOf(last) > firstWord + size * 3;
}

/**
 * Adds a line to a block, and returns what is left of it. On a later page the block takes only the
 * end of its sentence, so that citations lead to the right page.
 */
function extend(block: PdfBlock, line: PdfLine, page: number): PdfLine | undefined {
  const last = block.lines.at(-1) ?? line;
  const text = textOfLine(line);
  const withText = (text: string): PdfLine => ({
    ...line,
    cells: [{ text, left: leftOf(line), right: leftOf(line) + widthOf(line) }],
  });
  if (block.page < page && ENDS_SENTENCE.test(textOfLine(last))) return line;
  const end = (block.page < page && FIRST_SENTENCE.exec(text)?.[0].length) || text.length;
  block.lines.push(withText(text.slice(0, end)));
  return end < text.length ? withText(text.slice(end)) : undefined;
}

function leftOf({ cells }: PdfLine): number {
  return cells[0]?.left ?? 0;
}

function widthOf(line: PdfLine): number {
  return (line.cells.at(-1)?.right ?? 0) - leftOf(line);
}

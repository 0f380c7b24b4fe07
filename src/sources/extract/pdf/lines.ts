import type { PdfPage, PdfText } from '../../../host';

/** A line as it stands on the upright page. `y` grows downwards, and units are points. */
export interface PdfLine {
  /** There are several where wide gaps part the text, as in a table. */
  cells: Cell[];
  y: number;
  /** The size of its type. */
  size: number;
}

export interface Cell {
  text: string;
  left: number;
  right: number;
}

// Gaps, in multiples of the size of the type.
const WORD_GAP = 0.15;
const CELL_GAP = 1.1;

/** Side-by-side cells are columns of prose if there are so many rows of so many letters. */
const COLUMN_ROWS = 4;
const COLUMN_LETTERS = 25;

/** A bullet, or the number of a list item. Word processors take bullets from private characters. */
export const MARKER = /^(?:[•◦▪‣●○■□–\uE000-\uF8FF-]|(\d{1,3})[.)])(?: |$)/;
const [DIGITS, RAISED] = ['0123456789+−-', '⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻'];

/** A page's lines in reading order. Programs nearly always draw text in that order. */
export async function pdfLinesOf(page: PdfPage): Promise<PdfLine[]> {
  const viewport = page.getViewport({ scale: 1 });
  const lines: PdfLine[] = [];
  for (const item of (await page.getTextContent()).items) {
    if (!('str' in item) || item.str.trim() === '') continue;
    const [, , c = 0, d = 0, e = 0, f = 0] = item.transform;
    const [x = 0, y = 0] = viewport.convertToViewportPoint(e, f);
    addText(lines, item, { x, y, size: Math.hypot(c, d) });
  }
  return lines;
}

function addText(
  lines: PdfLine[],
  item: PdfText,
  { x, y, size }: Record<'x' | 'y' | 'size', number>,
) {
  const next = { text: plain(item.str), left: x, right: x + item.width };
  const line = lines.at(-1);
  const cell = line?.cells.at(-1);
  const larger = Math.max(size, line?.size ?? 0);
  if (!line || !cell || Math.abs(y - line.y) > larger * 0.6) {
    lines.push({ cells: [next], y, size });
    return;
  }
  // Otherwise 10³ would become 103.
  if (size < line.size * 0.9 && line.y - y > line.size * 0.2) next.text = raised(next.text);
  else if (line.size < size * 0.9 && y - line.y > size * 0.2) cell.text = raised(cell.text);
  if (size > line.size) Object.assign(line, { y, size });

  // In scripts that run leftwards, the gap is on the other side.
  const gap = Math.max(next.left - cell.right, cell.left - next.right) / larger;
  const isMarker = line.cells.length === 1 && cell.text.replace(MARKER, '') === '';
  if (gap > CELL_GAP && !isMarker) line.cells.push(next);
  else {
    cell.text += (gap > WORD_GAP ? ' ' : '') + next.text;
    cell.left = Math.min(cell.left, next.left);
    cell.right = Math.max(cell.right, next.right);
  }
}

/** TeX's bitmap fonts have their bullet at U+0088. */
function plain(text: string): string {
  return text === '\u0088' ? '•' : text.replace(/[\s\p{Cc}]+/gu, ' ');
}

function raised(text: string): string {
  if (!/^[\d+−-]+$/.test(text)) return text;
  return text.replace(/./g, (char) => RAISED.charAt(DIGITS.indexOf(char)));
}

/** Parts two columns that were drawn row by row across the page. */
export function inColumns(lines: PdfLine[]): PdfLine[] {
  const isProse = ({ text }: Cell) => text.length >= COLUMN_LETTERS;
  const rows = lines.filter(({ cells }) => cells.length === 2 && cells.every(isProse));
  const gutter = Math.min(...rows.map(({ cells }) => cells[1]?.left ?? 0)) - 1;
  const crosses = ({ cells }: PdfLine) =>
    cells.some(({ left, right }) => left < gutter && right > gutter);
  // In a table, each cell starts afresh.
  const runOn = rows.flatMap(({ cells }) => cells).filter(({ text }) => /^\p{Ll}/u.test(text));
  if (rows.length < COLUMN_ROWS || runOn.length < rows.length || rows.some(crosses)) return lines;

  const ordered: PdfLine[] = [];
  const waiting: PdfLine[] = [];
  for (const line of lines) {
    if (crosses(line) || line.cells.length > 2) {
      ordered.push(...waiting.splice(0), line);
      continue;
    }
    for (const cell of line.cells) {
      (cell.left < gutter ? ordered : waiting).push({ ...line, cells: [cell] });
    }
  }
  return [...ordered, ...waiting];
}

export function textOfLine({ cells }: PdfLine): string {
  return cells
    .map(({ text }) => text)
    .join(' ')
    .replace(/ {2,}/g, ' ')
    .trim();
}

/** Whether two lines have their gaps in the same places, as the rows of a table do. */
export function areRows(a: PdfLine, b: PdfLine): boolean {
  const sharesGap = (cell: Cell, i: number) =>
    i === 0 ||
    Math.min(cell.left, b.cells[i]?.left ?? 0) >
      Math.max(a.cells[i - 1]?.right ?? 0, b.cells[i - 1]?.right ?? 0);
  return a.cells.length > 1 && a.cells.length === b.cells.length && a.cells.every(sharesGap);
}

/** Text this many times the size of the body may be a heading. */
export const HEADING_SIZE = 1.15;

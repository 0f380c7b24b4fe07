import { countsOf, distinct } from '../../../util/lists';
import { HEADING_SIZE, type PdfLine, textOfLine } from './lines';

export interface PageLines {
  height: number;
  lines: PdfLine[];
}

/** The share of a page's height, at its top and at its foot, in which a running line may stand. */
const MARGIN = 0.2;
/** It stands at least this many times its size away from the other lines. */
const SET_OFF = 1.7;
const REPEATS = 3;

const PAGE_NUMBER = /^[-–— ]*(?:\d{1,4}|[ivx]{1,6})[-–— ]*$/;
const OUTER_NUMBER = /^\d+\b|\b\d+(?=(?: ?\/ ?\d+| \S+ \d+)$)|\b\d+$/g;

/**
 * Each page's lines without running headers, footers and page numbers. These stand apart in the
 * margin, and repeat their text from page to page, or have a number that counts along.
 */
export function withoutRunningLines(pages: PageLines[], bodySize: number): PdfLine[][] {
  const suspects = pages.map((page, index) =>
    outermost(page)
      .filter(({ size }) => size < bodySize * HEADING_SIZE)
      .map((line) => ({ line, signs: signsOf(line, index) })),
  );
  const counts = countsOf(suspects.flat().flatMap(({ signs }) => signs));
  const repeats = (sign: string) => (counts.get(sign) ?? 0) >= (pages.length > 2 ? REPEATS : 2);
  return pages.map(({ lines }, index) => {
    const running = (suspects[index] ?? [])
      .filter(({ line, signs }) => signs.some(repeats) || PAGE_NUMBER.test(textOfLine(line)))
      .map(({ line }) => line);
    return lines.filter((line) => !running.includes(line));
  });
}

/** The lines, at most two at each end of the page, that are set off from the rest. */
function outermost({ height, lines }: PageLines): PdfLine[] {
  const downwards = [...lines].sort((a, b) => a.y - b.y);
  return [downwards, [...downwards].reverse()].flatMap((inwards, end) => {
    const count = [1, 2].find((taken) => {
      const [last, next] = [inwards[taken - 1], inwards[taken]];
      return last && (!next || Math.abs(next.y - last.y) > last.size * SET_OFF);
    });
    const isInMargin = ({ y }: PdfLine) => (end === 0 ? y : height - y) < height * MARGIN;
    return inwards.slice(0, count ?? 0).filter(isInMargin);
  });
}

function signsOf(line: PdfLine, page: number): string[] {
  const text = textOfLine(line);
  // A sentence that ends a page is no footer, whatever number it has.
  const numbers = /[.!?]$/.test(text) ? [] : (text.match(OUTER_NUMBER) ?? []);
  const signs = [text, ...numbers.map((number) => `#${Number(number) - page}`)];
  return distinct(signs).map((sign) => `${Math.round(line.y)} ${sign}`);
}

import { pdfOf } from '../tests/support/documents';
import { generated } from './vaults';

const [LINES, LINE_LENGTH, PARAGRAPH_LINES] = [48, 80, 8];

/** A PDF of generated prose, with a running header and about 3,000 characters on each page. */
export function textbook(pages: number): Buffer {
  const prose = [...generated(300).notes.values()].join(' ').match(/[A-Za-z]+/g) ?? [];
  let next = 0;
  const line = (length: number) => {
    let text = '';
    while (text.length < length) text += `${prose[(next += 7) % prose.length]} `;
    return text.trim();
  };
  return pdfOf(pages, (page) => [
    `A textbook ${page}`,
    ...Array.from({ length: LINES }, (_, index) => {
      const place = index % PARAGRAPH_LINES;
      if (place === 0) return '';
      if (place === 1) return `Item ${page * 10 + index} ${line(LINE_LENGTH - 10)}`;
      return place === PARAGRAPH_LINES - 1 ? `${line(LINE_LENGTH / 2)}.` : line(LINE_LENGTH);
    }),
  ]);
}

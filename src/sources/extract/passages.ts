import type { Linker } from '../block-text';
import type { Passage } from '../note';
import { readBody, uniqueHasher } from '../passages';
import type { FilePart } from './part';

/** Splits parts into passages. Each is read alone, so that an open fence cannot reach the next. */
export function partReader(linker: Linker): (part: FilePart) => Passage[] {
  const uniqueHash = uniqueHasher();
  return ({ markdown, headings, page }) => {
    const { title, passages } = readBody(markdown, linker);
    const isTitle = title && passages.length === 1 && passages[0]?.text === title.text;
    const above = title && !isTitle ? [...headings, title.text] : headings;
    return passages.map((passage) => ({
      ...passage,
      headings: [...above, ...passage.headings],
      // A passage that moves to another page needs another citation.
      hash: uniqueHash([page, ...above, passage.hash].join('\n')),
      ...(page !== undefined && { page }),
    }));
  };
}

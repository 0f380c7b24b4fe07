import { once } from '../util/once';
import { isExhibit, type Note, type Passage, type Source } from './note';

const positionsIn = once((note: Note) => new Map(note.passages.map((each, i) => [each, i])));

/** Where a passage stands among its note's. */
export function positionOf({ note, passage }: Source): number {
  return positionsIn(note).get(passage) ?? 0;
}

/** The paragraph or step that announces an exhibit: it stands just before, and does not end its sentence. */
export function introductionOf(exhibit: Source): Passage | undefined {
  const before = exhibit.note.passages[positionOf(exhibit) - 1];
  const isOpen =
    (before?.kind === 'paragraph' ||
      (before?.kind === 'item' && exhibit.passage.depth !== undefined)) &&
    /[:：,\p{L}][*_]*$/u.test(before.text.slice(-8));
  const isAdjacent = before?.headings.join('\n') === exhibit.passage.headings.join('\n');
  return isExhibit(exhibit.passage) && isOpen && isAdjacent ? before : undefined;
}

import { isExhibit, type Note, type Passage, type Source } from './note';

const positions = new WeakMap<Note, Map<Passage, number>>();

/** Where a passage stands among its note's. */
export function positionOf({ note, passage }: Source): number {
  let known = positions.get(note);
  if (!known) {
    known = new Map(note.passages.map((each, index) => [each, index]));
    positions.set(note, known);
  }
  return known.get(passage) ?? 0;
}

/** The paragraph that announces an exhibit: it stands just before, and does not end its sentence. */
export function introductionOf(exhibit: Source): Passage | undefined {
  const before = exhibit.note.passages[positionOf(exhibit) - 1];
  const isOpen = before?.kind === 'paragraph' && /[:：,\p{L}][*_]*$/u.test(before.text.slice(-8));
  const isAdjacent = before?.headings.join('\n') === exhibit.passage.headings.join('\n');
  return isExhibit(exhibit.passage) && isOpen && isAdjacent ? before : undefined;
}

import { once } from '../util/once';
import { isExhibit, type Note, type Passage, type Source } from './note';

const positionsIn = once((note: Note) => new Map(note.passages.map((each, i) => [each, i])));

/** Where a passage stands among its note's. */
export function positionOf({ note, passage }: Source): number {
  return positionsIn(note).get(passage) ?? 0;
}

/** The paragraph or step that announces an exhibit or a list: it stands just before, and does not end its sentence. */
export function introductionOf({ note, passage }: Source): Passage | undefined {
  const before = note.passages[positionOf({ note, passage }) - 1];
  const mayIntroduce =
    before?.kind === 'paragraph'
      ? isExhibit(passage) || passage.kind === 'item'
      : before?.kind === 'item' && isExhibit(passage) && passage.depth !== undefined;
  if (!mayIntroduce) return undefined;
  const isAdjacent = before?.headings.join('\n') === passage.headings.join('\n');
  const isOpen = /[:：,\p{L}][*_]*$/u.test(before?.text.slice(-8) ?? '');
  return isOpen && isAdjacent ? before : undefined;
}

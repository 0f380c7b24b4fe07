import { once } from '../util/once';
import { isExhibit, type Note, type Passage, type Source } from './note';

const positionsIn = once((note: Note) => new Map(note.passages.map((each, i) => [each, i])));

/** Where a passage stands among its note's. */
export function positionOf({ note, passage }: Source): number {
  return positionsIn(note).get(passage) ?? 0;
}

/** The passage just before this one, under the same heading. */
export function passageBefore(source: Source): Passage | undefined {
  const before = source.note.passages[positionOf(source) - 1];
  return before?.headings.join('\n') === source.passage.headings.join('\n') ? before : undefined;
}

/** The paragraph or step that announces an exhibit or a list: it stands just before, and does not end its sentence. */
export function introductionOf({ note, passage }: Source): Passage | undefined {
  const before = passageBefore({ note, passage });
  const mayIntroduce =
    before?.kind === 'paragraph'
      ? isExhibit(passage) || passage.kind === 'item'
      : before?.kind === 'item' && isExhibit(passage) && passage.depth !== undefined;
  if (!mayIntroduce) return undefined;
  const isOpen = /[:：,\p{L}][*_]*$/u.test(before?.text.slice(-8) ?? '');
  return isOpen ? before : undefined;
}

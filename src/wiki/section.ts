import type { Span } from './draft';
import { splitPieces } from './pieces';
import { keyOf, markHash, markKeys, type SectionRecord } from './state';

/** A section as it stands on the page, hand edits included, with the record of how we wrote it. */
export interface Section extends SectionRecord {
  text: string;
}

/** Makes a section of generated text. The spans name notes by their keys. */
export function sealSection(spans: Span[], record: Partial<SectionRecord> = {}): Section {
  const text = spans.map((span) => span.text).join('');
  let next = 0;
  let start = 0;
  const marks = splitPieces(text).map((piece) => {
    const keys = new Set<string>();
    const end = piece.from + piece.text.length;
    for (let span = spans[next]; span && start < end; span = spans[++next]) {
      if (start + span.text.length > piece.from) for (const key of span.notes) keys.add(key);
      if (start + span.text.length > end) break;
      start += span.text.length;
    }
    return [...keys].join('') + piece.hash;
  });
  return { heading: '', covers: [], echoes: [], ...record, marks, text: text.trimEnd() };
}

/** A section whose text comes from no note. */
export function plainSection(text: string, record: Partial<SectionRecord> = {}): Section {
  return sealSection([{ text, notes: [] }], record);
}

export function isEdited(section: Section, mentions: string[]): boolean {
  const pieces = splitPieces(section.text, mentions);
  return (
    pieces.length !== section.marks.length ||
    pieces.some((piece, i) => piece.hash !== markHash(section.marks[i] ?? ''))
  );
}

/** Whether the section holds any text that we did not write. */
export function hasOwnWords(section: Section, mentions: string[]): boolean {
  const written = new Set(section.marks.map(markHash));
  return splitPieces(section.text, mentions).some((piece) => !written.has(piece.hash));
}

/** The keys of the notes that the section has text from. */
export function keysIn(section: SectionRecord): Set<string> {
  const refs = [...section.covers, ...section.echoes];
  return new Set([...refs.map(keyOf), ...section.marks.flatMap(markKeys)]);
}

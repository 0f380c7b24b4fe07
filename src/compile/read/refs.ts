// A page names a passage by a ref: its note's key on that page, and then the passage's hash.

import { type Note, type Source, sourcesOf } from '../../sources/note';

/** The refs of the passages that these sections are responsible for. */
export function refsCovered(sections: { covers: string[] }[]): string[] {
  return sections.flatMap((section) => section.covers);
}

/** The passages of notes that are given by key. */
export function sourcesByRef(
  notes: Iterable<readonly [string, Note | undefined]>,
): Map<string, Source> {
  const byRef = new Map<string, Source>();
  for (const [key, note] of notes)
    for (const source of note ? sourcesOf(note) : []) byRef.set(key + source.passage.hash, source);
  return byRef;
}

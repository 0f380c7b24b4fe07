// A release may split a note into other passages than the one that wrote the page did. While the
// note's file is unchanged, each passage takes the place of the one that stood where it stands.

import { diffIndices } from 'node-diff3';
import type { Note } from '../../sources/note';
import { append } from '../../util/lists';
import { chunks, type NoteRecord, ORDER_LENGTH, orderOf, type SectionRecord } from './state';

/** What became of one recorded passage: those that it now is, or the one that it is now part of. */
type Successors = (hash: string) => { own: string[]; joined: string[] };

/** Undefined unless the note is unchanged and yet has other passages than are recorded. */
export function successorsIn(note: Note, record: NoteRecord): Successors | undefined {
  if (note.hash !== record.hash || !record.order || orderOf(note) === record.order)
    return undefined;
  const before = chunks(record.order, ORDER_LENGTH);
  const hashes = note.passages.map((passage) => passage.hash);
  const [own, joined] = [new Map<string, string[]>(), new Map<string, string[]>()];
  const changes = diffIndices(before, chunks(orderOf(note), ORDER_LENGTH));
  for (const { buffer1, buffer2 } of changes) {
    const [[start, removed], [from, added]] = [buffer1, buffer2];
    hashes.slice(from, from + added).forEach((hash, i) => {
      const at = removed > 0 ? start + Math.floor((i * removed) / added) : Math.max(0, start - 1);
      append(own, before[at] ?? '', hash);
    });
    before.slice(start, added > 0 ? start + removed : start).forEach((was, i) => {
      const last = Math.ceil(((i + 1) * added) / removed) - 1;
      if (!own.has(was)) append(joined, was, hashes[from + last] ?? '');
    });
  }
  const standing = new Set(hashes);
  return (hash) => {
    const was = hash.slice(0, ORDER_LENGTH);
    return {
      own: [...(standing.has(hash) ? [hash] : []), ...(own.get(was) ?? [])],
      joined: joined.get(was) ?? [],
    };
  };
}

/** Makes the sections name an unchanged note's passages as they are now. Their text stays. */
export function followResplit(sections: SectionRecord[], note: Note, record: NoteRecord): void {
  const successors = successorsIn(note, record);
  if (!successors) return;
  const { key } = record;
  const follow = (refs: string[], kind: 'own' | 'joined') =>
    refs.flatMap((ref) => {
      if (!ref.startsWith(key)) return kind === 'own' ? ref : [];
      return successors(ref.slice(key.length))[kind].map((hash) => key + hash);
    });
  for (const section of sections) {
    const { covers, alsoUses } = section;
    const joined = follow([...covers, ...alsoUses], 'joined');
    section.covers = follow(covers, 'own');
    section.alsoUses = [...new Set([...follow(alsoUses, 'own'), ...joined])];
    if (section.covers.join() !== covers.join()) section.isResplit = true;
  }
}

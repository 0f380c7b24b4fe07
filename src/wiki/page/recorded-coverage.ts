import { type Note, type Source, sourcesOf } from '../../notes/note';
import type { NoteFile } from '../../notes/vault';
import { keyOf, type NoteRecord, ORDER_LENGTH, type PageState, passageHashOf } from './state';

/** Which passages of which notes some pages answer for, by the pages' own records. */
export class RecordedCoverage {
  private readonly notes = new Map<string, { records: NoteRecord[]; passages: Set<string> }>();

  constructor(
    pages: Pick<PageState, 'notes' | 'sections'>[],
    renames: Map<string, string> = new Map(),
  ) {
    for (const page of pages) {
      const byKey = new Map<string, Set<string>>();
      for (const record of page.notes) {
        const path = renames.get(record.path) ?? record.path;
        const entry = this.notes.get(path) ?? { records: [], passages: new Set<string>() };
        this.notes.set(path, entry);
        entry.records.push(record);
        byKey.set(record.key, entry.passages);
      }
      for (const ref of page.sections.flatMap((section) => section.covers)) {
        byKey.get(keyOf(ref))?.add(passageHashOf(ref));
      }
    }
  }

  paths(): string[] {
    return [...this.notes.keys()];
  }

  has(path: string): boolean {
    return this.notes.has(path);
  }

  passagesOf(path: string): ReadonlySet<string> {
    return this.notes.get(path)?.passages ?? new Set();
  }

  /** Whether the pages have seen the note as it is now. */
  isCurrent(file: Pick<NoteFile, 'path' | 'hash'>): boolean {
    return this.notes.get(file.path)?.records.every(({ hash }) => hash === file.hash) ?? false;
  }

  /** Whether they answer for all of it. This needs no parsing. */
  isWhole(file: Pick<NoteFile, 'path' | 'hash'>): boolean {
    const count = (this.notes.get(file.path)?.records[0]?.order.length ?? 0) / ORDER_LENGTH;
    return this.isCurrent(file) && this.passagesOf(file.path).size >= count;
  }

  covers({ note, passage }: Source): boolean {
    return this.passagesOf(note.path).has(passage.hash);
  }

  missing(note: Note): Source[] {
    return sourcesOf(note).filter((source) => !this.covers(source));
  }
}

import { type Note, type Source, sourcesOf } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { append } from '../../util/lists';
import { noteKeyOf, type NoteRecord, ORDER_LENGTH, type PageState, passageHashOf } from './state';

/** Which passages of which notes some pages cover, by the pages' own records. */
export class RecordedCoverage {
  private readonly records = new Map<string, NoteRecord[]>();
  /** Gathered on first use, since most questions need only the records and this is far slower. */
  private passages?: Map<string, Set<string>>;

  constructor(
    private readonly pages: Pick<PageState, 'notes' | 'sections'>[],
    private readonly renames: Map<string, string> = new Map(),
  ) {
    for (const record of pages.flatMap((page) => page.notes)) {
      append(this.records, this.pathOf(record), record);
    }
  }

  get noteCount(): number {
    return this.records.size;
  }

  has(path: string): boolean {
    return this.records.has(path);
  }

  passagesOf(path: string): ReadonlySet<string> {
    return (this.passages ??= this.gatherPassages()).get(path) ?? new Set();
  }

  /** Whether the pages have seen the note as it is now. */
  isCurrent(file: Pick<NoteFile, 'path' | 'hash'>): boolean {
    return this.records.get(file.path)?.every(({ hash }) => hash === file.hash) ?? false;
  }

  /** Whether they cover all of it. This needs no parsing. */
  isWhole(file: Pick<NoteFile, 'path' | 'hash'>): boolean {
    const count = (this.records.get(file.path)?.[0]?.order.length ?? 0) / ORDER_LENGTH;
    return this.isCurrent(file) && this.passagesOf(file.path).size >= count;
  }

  /** Whether they have only its link, as a merged page does past its greatest size. */
  onlyLists(file: Pick<NoteFile, 'path' | 'hash'>): boolean {
    return this.isCurrent(file) && this.passagesOf(file.path).size === 0;
  }

  missing(note: Note): Source[] {
    const covered = this.passagesOf(note.path);
    return sourcesOf(note).filter(({ passage }) => !covered.has(passage.hash));
  }

  private pathOf({ path }: NoteRecord): string {
    return this.renames.get(path) ?? path;
  }

  private gatherPassages(): Map<string, Set<string>> {
    const passages = new Map([...this.records.keys()].map((path) => [path, new Set<string>()]));
    for (const { notes, sections } of this.pages) {
      const byKey = new Map(notes.map((record) => [record.key, passages.get(this.pathOf(record))]));
      for (const ref of sections.flatMap((section) => section.covers)) {
        byKey.get(noteKeyOf(ref))?.add(passageHashOf(ref));
      }
    }
    return passages;
  }
}

import { type Note, type Source, sourcesOf } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { append } from '../../util/lists';
import { successorsIn } from './resplit';
import { noteKeyOf, type NoteRecord, ORDER_LENGTH, type PageState, passageHashOf } from './state';

/** Which passages of which notes some pages cover, by the pages' own records. */
export class RecordedCoverage {
  private readonly records = new Map<string, NoteRecord[]>();
  /** Gathered on first use, since most questions need only the records and this is far slower. */
  private hashes?: Map<NoteRecord, string[]>;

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
    return new Set(this.records.get(path)?.flatMap((record) => this.hashesOf(record)));
  }

  /** Whether the pages have seen the note as it is now. */
  isCurrent(file: Pick<NoteFile, 'path' | 'hash'>): boolean {
    return this.records.get(file.path)?.every(({ hash }) => hash === file.hash) ?? false;
  }

  /** Whether they cover all of it. This needs no parsing, unless they split it differently. */
  isWhole(file: Pick<NoteFile, 'path' | 'hash' | 'parse'>): boolean {
    if (!this.isCurrent(file)) return false;
    const [order = '', other] = new Set(this.records.get(file.path)?.map((each) => each.order));
    if (!order || other !== undefined) return this.missing(file.parse()).length === 0;
    return this.passagesOf(file.path).size >= order.length / ORDER_LENGTH;
  }

  /** Whether they have only its link, as a merged page does past its greatest size. */
  onlyLists(file: Pick<NoteFile, 'path' | 'hash'>): boolean {
    return this.isCurrent(file) && this.passagesOf(file.path).size === 0;
  }

  /** The passages that no page covers. How an unchanged note is split makes no difference. */
  missing(note: Note): Source[] {
    const covered = new Set<string>();
    for (const record of this.records.get(note.path) ?? []) {
      const successors = successorsIn(note, record);
      for (const hash of this.hashesOf(record))
        for (const now of successors?.(hash).own ?? [hash]) covered.add(now);
    }
    return sourcesOf(note).filter(({ passage }) => !covered.has(passage.hash));
  }

  private pathOf({ path }: NoteRecord): string {
    return this.renames.get(path) ?? path;
  }

  private hashesOf(record: NoteRecord): string[] {
    return (this.hashes ??= this.gatherHashes()).get(record) ?? [];
  }

  private gatherHashes(): Map<NoteRecord, string[]> {
    const hashes = new Map<NoteRecord, string[]>();
    for (const { notes, sections } of this.pages) {
      const byKey = new Map(notes.map((record) => [record.key, record]));
      for (const ref of sections.flatMap((section) => section.covers)) {
        const record = byKey.get(noteKeyOf(ref));
        if (record) append(hashes, record, passageHashOf(ref));
      }
    }
    return hashes;
  }
}

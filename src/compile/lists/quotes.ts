// Open tasks and mentions are lines quoted from the notes, each with a link to its note.

import type { Clock } from '../../host';
import { findLinks, wikilink, withoutEmbeds, withoutLinks } from '../../markdown/links';
import { plainLine, sanitize } from '../../markdown/sanitize';
import { type Language, sayIn } from '../../messages/message';
import type { Note } from '../../sources/note';
import { dateOf, sortableDate } from '../../sources/note-date';
import { createResolver } from '../../sources/resolve';
import type { NoteFile } from '../../sources/vault';
import { hash } from '../../util/hash';
import { mapInSlices } from '../../util/scheduler';
import { clip, compareText } from '../../util/strings';
import { listSection } from '../../wiki/compose/derived';
import { dateAfter } from '../../wiki/page/footnotes';
import { splitPieces } from '../../wiki/page/pieces';
import type { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import type { Section } from '../../wiki/page/section';
import { fingerprintHash } from '../../wiki/page/state';
import { LIST_ITEM } from '../../wiki/page/text';
import type { Snapshot } from '../read/snapshot';

/** A list looks no further back than this many notes, so that its cost does not grow with the vault. */
const MAX_NOTES = 50;
const QUOTE_LENGTH = 240;

/** What a list is made from, as far as that is known without parsing. */
export interface QuoteList {
  heading: 'heading-tasks' | 'heading-mentions';
  maxLines: number;
  /** The notes that may give it a line, newest first. */
  files: NoteFile[];
  /** All else that its lines depend on. */
  inputs: string;
  linesOf: (file: NoteFile) => string[];
}

/** The notes that the wiki has. No other is quoted, since it may never have been in scope. */
export class QuotableNotes {
  readonly coverage: RecordedCoverage;
  readonly files = new Map<string, NoteFile>();
  /** Paths of notes that changed outside this run's limits. Their lines stay as they are. */
  private readonly outOfScope = new Set<string>();

  constructor(snapshot: Snapshot) {
    const pages = snapshot.wiki.pagesThat('coversNotes');
    this.coverage = snapshot.coverage(pages);
    for (const record of pages.flatMap((page) => page.state.notes)) {
      const status = snapshot.statusOf(record);
      const file = snapshot.fileNow(record);
      const isSame = file?.hash === record.hash && file.path === record.path;
      if (status === 'frozen' && !isSame) this.outOfScope.add(record.path);
      else if (status !== 'gone' && file) this.files.set(file.path, file);
    }
    for (const path of this.outOfScope) this.files.delete(snapshot.pathNow(path));
  }

  /** Changes with any of the notes. */
  get digest(): string {
    const files = [...this.files.values()].map((file) => file.path + file.hash);
    return hash([...files, ...this.outOfScope].join());
  }

  /** Changes whenever this list may, on the page with this text. */
  digestOf({ files, inputs }: QuoteList, text: string): string {
    const outOfScope = [...this.outOfScope].filter((path) =>
      text.includes(path.replace(/\.md$/i, '')),
    );
    return hash(this.describe(files.slice(0, MAX_NOTES + 1)) + inputs + outOfScope.join());
  }

  /** The list, newest first. Only the notes that it has room for are parsed. */
  async sectionOf(
    list: QuoteList,
    old: Section | undefined,
    language: Language | undefined,
    clock: Clock,
  ) {
    const { files, maxLines } = list;
    const found: { path: string; date: string; line: string }[] = [];
    await mapInSlices(files.slice(0, MAX_NOTES), clock, (file) => {
      const lines = found.length > maxLines ? [] : list.linesOf(file);
      for (const line of lines) found.push({ path: file.path, date: dateOfFile(file), line });
    });
    const lines = [...found, ...this.linesOutOfScope(old)].sort(byAge).map(({ line }) => line);
    const isCut = lines.length > maxLines || (lines.length > 0 && files.length > MAX_NOTES);
    const rest = isCut ? ['', sayIn(language, 'older-not-listed')] : [];
    return listSection(sayIn(language, list.heading), [...lines.slice(0, maxLines), ...rest]);
  }

  private linesOutOfScope(old: Section | undefined) {
    if (!old || this.outOfScope.size === 0) return [];
    const resolve = createResolver(this.outOfScope);
    const ours = new Set(old.fingerprints.map(fingerprintHash));
    return (old.text.match(LIST_ITEM) ?? []).flatMap((line) => {
      const [path] = findLinks(line).flatMap(({ target }) => resolve(target, '') ?? []);
      if (!path || !splitPieces(line).every((piece) => ours.has(piece.hash))) return [];
      const date = /\((\d{4}-\d\d-\d\d)\)/.exec(line)?.[1] ?? dateOf(new Map(), path);
      return { path, date: sortableDate({ date }), line };
    });
  }

  private describe(files: NoteFile[]): string {
    return files
      .map(
        ({ path, hash }) =>
          `${path} ${hash} ${[...this.coverage.passagesOf(path)].sort().join('')}`,
      )
      .join('\n');
  }
}

export function dateOfFile(file: NoteFile): string {
  return sortableDate(file.head());
}

/** Notes without a date come last. */
export function newestFilesFirst(files: Iterable<NoteFile>): NoteFile[] {
  const dated = [...files].map((file) => ({ file, path: file.path, date: dateOfFile(file) }));
  return dated.sort(byAge).map(({ file }) => file);
}

function byAge(a: { path: string; date: string }, b: typeof a): number {
  return compareText(b.date, a.date) || compareText(a.path, b.path);
}

/** A link to a note, with its date. */
export function linkToNote(note: Note): string {
  const label = plainLine(note.title);
  return wikilink(note.path, { label }) + dateAfter(label, note);
}

/** A note's words on one harmless line. Its only link is to be the one that says whose they are. */
export function quote(text: string): string {
  return sanitize(clip(withoutEmbeds(withoutLinks(text)).trim(), QUOTE_LENGTH));
}

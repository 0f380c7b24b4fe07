import type { Clock } from '../../host';
import { mapLinks } from '../../markdown/links';
import { maskLiterals } from '../../markdown/mask';
import { indexByName, namesOf } from '../../sources/names';
import { isExhibit, type Passage } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { NameIndex } from '../../text/names';
import { sentencesOf } from '../../text/sentences';
import { append, countsOf } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { foldCase, noteName } from '../../util/strings';
import type { StoredPage } from '../../wiki/page/page';
import type { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import { linkedPaths } from '../../wiki/page/state';
import { linkToNote, newestFilesFirst, type QuotableNotes, quote, type QuoteList } from './quotes';

const MAX_MENTIONS = 10;
/** Of a longer passage, only the sentences that name the subject are quoted. */
const WHOLE_PASSAGE = 200;
const LINE_OPENING = /^[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(?:\[!\w+\][+-]?)?/gm;

/** A subject's page, or the note of a thing that has none. That note's names must find no page. */
type Named = StoredPage | NoteFile;

/** The passages that name a subject. */
export class Mentions {
  private readonly byName = new NameIndex<Named>();
  private readonly names = new Map<Named, string[]>();
  /** By the path of a subject's own note. */
  private readonly byNote = new Map<string, StoredPage>();
  private readonly naming = new Map<Named, NoteFile[]>();

  private constructor(private readonly notes: QuotableNotes) {}

  /** Searches the notes' text, and parses none. */
  static async find(notes: QuotableNotes, pages: StoredPage[], clock: Clock): Promise<Mentions> {
    const mentions = new Mentions(notes);
    const subjects = pages.filter(({ state }) => state.isSubject && !state.partOf);
    if (subjects.length === 0) return mentions;
    await mentions.learnNames(subjects, clock);

    const records = pages.flatMap((page) => page.state.notes);
    const links = new Map(records.map((record) => [record.path, linkedPaths(record)]));
    await mapInSlices(notes.files.values(), clock, (file) => {
      for (const named of mentions.namedBy(file.text, links.get(file.path) ?? []))
        append(mentions.naming, named, file);
    });
    return mentions;
  }

  /** Those of a page's subject that have their home elsewhere than on the page or its parts. */
  ofPage(page: StoredPage, own: RecordedCoverage): QuoteList {
    const { coverage } = this.notes;
    const files = (this.naming.get(page) ?? []).filter(
      ({ path }) => coverage.passagesOf(path).size > own.passagesOf(path).size,
    );
    const linesOf = (file: NoteFile) => {
      const note = file.parse();
      const isElsewhere = ({ hash }: Passage) =>
        coverage.passagesOf(file.path).has(hash) && !own.passagesOf(file.path).has(hash);
      return note.passages
        .filter((passage) => isElsewhere(passage) && !isExhibit(passage))
        .flatMap((passage) => this.wordsOn(page, passage) ?? [])
        .map((words) => `- ${linkToNote(note)}: ${quote(words)}`);
    };
    const inputs = this.names.get(page)?.filter((name) => this.byName.get(name) === page);
    return {
      heading: 'heading-mentions',
      maxLines: MAX_MENTIONS,
      files: newestFilesFirst(files),
      inputs: inputs?.join() ?? '',
      linesOf,
    };
  }

  private async learnNames(subjects: StoredPage[], clock: Clock): Promise<void> {
    const { files } = this.notes;
    const notesByName = await indexByName(files.values(), clock);
    for (const page of subjects) {
      const note = notesByName.get(page.state.title);
      this.names.set(page, [page.state.title, ...(note ? namesOf(note) : [])]);
      // Where several rooms have a page on it, the one that has the note takes its links.
      if (
        note &&
        (!this.byNote.has(note.path) || page.state.notes.some((r) => r.path === note.path))
      )
        this.byNote.set(note.path, page);
    }
    for (const file of files.values()) {
      if (!this.byNote.has(file.path)) this.names.set(file, namesOf(file));
    }

    // "Sam" may be Sam Tregear, even if only Sam Adeyinka has it as an alias.
    const firstNames = (names: string[]) =>
      new Set(names.flatMap((name) => /^(\p{L}+) \p{Lu}/u.exec(name)?.[1] ?? []).map(foldCase));
    const bearers = countsOf([...this.names.values()].flatMap((names) => [...firstNames(names)]));
    for (const [named, names] of this.names) {
      const shared = [...firstNames(names)].filter((first) => (bearers.get(first) ?? 0) > 1);
      for (const name of names) if (!shared.includes(foldCase(name))) this.byName.add(name, named);
    }
  }

  private namedBy(text: string, linked: string[]): Set<Named> {
    const named = this.byName.namedIn(text);
    for (const page of linked.flatMap((path) => this.byNote.get(path) ?? [])) named.add(page);
    return named;
  }

  /** What a passage says of the subject, if it names it. A link names where it leads, not its label. */
  private wordsOn(page: StoredPage, passage: Passage): string | undefined {
    const names = (text: string) => {
      const paths: string[] = [];
      const plain = mapLinks(text, ({ target }) => {
        paths.push(`${target}.md`);
        return `(${noteName(target)})`;
      });
      return this.namedBy(maskLiterals(plain), paths).has(page);
    };
    const text = passage.text
      .replace(LINE_OPENING, '')
      .replace(/^\[([ x])\] /gim, (_, box) => (box === ' ' ? '☐ ' : '☑ '));
    if (!names(text)) return undefined;
    if (text.length <= WHOLE_PASSAGE && !/```|~~~/.test(text)) return text;
    const parts = passage.kind === 'paragraph' ? [text.replace(/\n/g, ' ')] : text.split('\n');
    return parts.flatMap(sentencesOf).filter(names).join(' … ') || text;
  }
}

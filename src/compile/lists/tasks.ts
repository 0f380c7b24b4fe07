import type { Clock } from '../../host';
import { withoutLinks } from '../../markdown/links';
import { maskLiterals, ZERO_WIDTH } from '../../markdown/mask';
import { isExhibit, type Passage } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { append } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { foldCase, matchesOf } from '../../util/strings';
import { linkTo } from '../../wiki/names';
import type { StoredPage } from '../../wiki/page/page';
import type { RecordedCoverage } from '../../wiki/page/recorded-coverage';
import {
  dateOfFile,
  linkToNote,
  newestFilesFirst,
  type QuotableNotes,
  quote,
  type QuoteList,
} from './quotes';

const MAX_ON_PAGE = 20;
const MAX_IN_INDEX = 15;
/** A checkbox and its text, with the lines that it is wrapped onto. */
const TASK =
  /^[ \t>]*(?:[-*+]|\d+[.)])[ \t]+\[([ xX-])\][ \t]+(\S.*(?:\n[ \t]+(?![-*+] |\d+[.)] |```|~~~)\S.*)*)/gm;
/** What is added to a task when it is ticked or linked to. */
const ADDITIONS = /[✅❌].*|\s\^[\w-]+\s*$/gu;

/** The open tasks of the notes that the wiki has. */
export class Tasks {
  /** The latest day on which each task was ticked or cancelled. */
  private readonly closed = new Map<string, string>();
  /** By path: the keys of the note's open tasks. */
  private readonly open = new Map<string, string[]>();

  private constructor(private readonly notes: QuotableNotes) {}

  /** Searches the notes' text, and parses none. */
  static async find(notes: QuotableNotes, clock: Clock): Promise<Tasks> {
    const tasks = new Tasks(notes);
    const files = [...notes.files.values()].filter(({ text }) => /\[[ xX-]\]/.test(text));
    await mapInSlices(files, clock, (file) => {
      for (const [, status, text = ''] of matchesOf(TASK, file.text)) {
        const [key, date] = [keyOf(text), dateOfFile(file)];
        if (status === ' ') append(tasks.open, file.path, key);
        else if (date > (tasks.closed.get(key) ?? '')) tasks.closed.set(key, date);
      }
    });
    return tasks;
  }

  /** Those in the passages that a page covers. */
  ofPage(page: StoredPage, own: RecordedCoverage): QuoteList {
    const paths = page.state.notes.map((record) => record.path);
    return this.list(paths, MAX_ON_PAGE, (path, { hash }) =>
      own.passagesOf(path).has(hash) ? '' : undefined,
    );
  }

  /** Those of all pages, each after a link to its subject, if it has one. */
  ofWiki(pages: StoredPage[]): QuoteList {
    return this.list([...this.open.keys()], MAX_IN_INDEX, (path, passage) => {
      const home = pages.find(({ state }) => {
        const ref = state.notes.find((record) => record.path === path)?.key;
        return ref && state.sections.some(({ covers }) => covers.includes(ref + passage.hash));
      });
      return home && (home.state.isSubject ? `${linkTo(home)}: ` : '');
    });
  }

  /** `prefixOf` returns undefined for a passage whose tasks do not belong in the list. */
  private list(
    paths: string[],
    maxLines: number,
    prefixOf: (path: string, passage: Passage) => string | undefined,
  ): QuoteList {
    const openIn = (file: NoteFile) =>
      (this.open.get(file.path) ?? []).filter((key) => !this.isClosedLater(key, file));
    const files = newestFilesFirst(
      paths.flatMap((path) => this.notes.files.get(path) ?? []).filter((f) => openIn(f).length > 0),
    );
    // A task that is carried over from day to day is listed once.
    const listed = new Set<string>();
    const linesOf: QuoteList['linesOf'] = (file) => {
      const note = file.parse();
      return note.passages.flatMap((passage) => {
        const tasks = openTasksIn(passage);
        const prefix = tasks.length > 0 ? prefixOf(file.path, passage) : undefined;
        if (prefix === undefined) return [];
        return tasks.flatMap((text) => {
          const key = keyOf(text);
          if (listed.has(prefix + key) || this.isClosedLater(key, file)) return [];
          listed.add(prefix + key);
          // Edits are merged sentence by sentence, and a link alone would not say whose it is.
          const words = quote(text)
            .replace(/[.。]+$/, '')
            .replace(/[!?]$/, `$&${ZERO_WIDTH}`);
          return `- ☐ ${prefix}${words} · ${linkToNote(note)}`;
        });
      });
    };
    const inputs = files.map((file) => openIn(file).length).join();
    return { heading: 'heading-tasks', maxLines, files, inputs, linesOf };
  }

  private isClosedLater(key: string, file: NoteFile): boolean {
    const date = dateOfFile(file);
    return date !== '' && (this.closed.get(key) ?? '') > date;
  }
}

function openTasksIn(passage: Passage): string[] {
  const { text } = passage;
  if (isExhibit(passage) || !text.includes('[ ]')) return [];
  const masked = maskLiterals(text);
  return matchesOf(TASK, text).flatMap(({ 0: line, 1: status, 2: words = '', index }) =>
    status === ' ' && masked.startsWith('[ ]', index + line.indexOf('[ ]')) ? words : [],
  );
}

/** Equal for a task in a note's text, in its passage, and ticked on another day. */
function keyOf(task: string): string {
  return foldCase(withoutLinks(task).replace(ADDITIONS, '')).replace(/[\s\p{P}]+/gu, '');
}

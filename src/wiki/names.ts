import { wikilink } from '../markdown/links';
import { plainLine } from '../markdown/sanitize';
import { inWords, type Language, type Message, message } from '../messages/message';
import { foldCase, folderOf, noteName } from '../util/strings';
import type { StoredPage } from './page/page';

/** Leaves room for a suffix within every file system's limit of 255 bytes. */
const MAX_NAME_BYTES = 120;

/** Holds the pages that span rooms. */
export const SUBJECTS_FOLDER = 'Subjects';

/** Links and programs rely on the names of files, so these are the same in every language. */
export const FIXED_NAMES = {
  index: 'Index',
  log: 'Log',
  answer: 'Answer',
  answersFolder: 'Answers',
  untitled: 'Untitled',
  overview: (room: string) => `${room} overview`,
  merged: (room: string) => `${room} (merged)`,
  otherNotes: (room: string) => `${room} (other notes)`,
};

export function roomLabel(room: string): Message | string {
  return room || message('top-level-notes');
}

/** In the user's language, unless another is given. Requests and file names have it in English. */
export function roomName(room: string, language?: Language): string {
  return inWords(roomLabel(room), language);
}

/** The room's last folder, for titles. */
export function shortRoomName(room: string): string {
  const parts = roomName(room, 'en').split('/');
  // "03" says nothing without the "2026" above it.
  const named = parts.findLastIndex((part) => /\p{L}/u.test(part));
  return parts.slice(Math.max(0, named)).join(' ');
}

/** Any text as a file or folder name that Obsidian can link to on every platform. */
function legalName(text: string): string {
  const words = text
    .normalize('NFC')
    .replace(/[\\/:*?"<>|#^[\]%`$\p{Cc}\p{Cs}\u200b\u202a-\u202e\u2066-\u2069]/gu, ' ')
    .replace(/\s+/g, ' ')
    .replace(/^[. ]+/, '');
  let name = '';
  let bytes = 0;
  for (const character of words) {
    bytes += encodeURIComponent(character).replace(/%../g, '%').length;
    if (bytes > MAX_NAME_BYTES) break;
    name += character;
  }
  name = name.replace(/(?:[. ]|\.md)+$/i, '') || FIXED_NAMES.untitled;
  return name.replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)/i, '$1_');
}

/** Paths under the wiki folder that collide with nothing, on any file system. */
export class PagePaths {
  private readonly theirs: PathIndex;
  private readonly noteNames: Set<string>;

  /** `theirs` are the paths of all files that are not ours. */
  constructor(
    private readonly wikiFolder: string,
    theirs: string[],
  ) {
    this.theirs = new PathIndex(theirs);
    this.noteNames = new Set(theirs.map((path) => foldCase(noteName(path))));
  }

  /** The folder for a room's pages. */
  folder(room: string): string {
    const parts = room ? room.split('/').map(legalName) : [];
    return [...this.wikiFolder.split('/'), ...parts].reduce((parent, part) => {
      let path = parent ? `${parent}/${part}` : part;
      while (this.theirs.files.has(foldCase(path))) path += '_';
      return path;
    }, '');
  }

  /** Where a page would go if no other had its name. */
  propose(room: string, title: string): string {
    // A page named like a note would capture the user's short links to that note.
    const name = legalName(title);
    return `${this.folder(room)}/${name}${this.noteNames.has(foldCase(name)) ? ' (wiki)' : ''}.md`;
  }

  /** Returns a function that turns proposed paths into free ones, each different from the last. */
  claimer(ourPaths: string[]): (proposed: string) => string {
    const ours = new PathIndex(ourPaths);
    const spelled = (folder: string): string => {
      const known = [ours, this.theirs].find(({ folders }) => folders.has(foldCase(folder)));
      const parent = folderOf(folder);
      const fresh = () => (parent ? spelled(parent) + folder.slice(parent.length) : folder);
      return known?.folders.get(foldCase(folder)) ?? fresh();
    };
    return (proposed) => {
      for (let n = 1; ; n++) {
        const path = `${spelled(folderOf(proposed))}/${noteName(proposed)}${n > 1 ? ` ${n}` : ''}.md`;
        if (ours.has(path) || this.theirs.has(path)) continue;
        ours.add(path);
        return path;
      }
    };
  }
}

/** Files and folders by their folded paths. */
class PathIndex {
  readonly files = new Set<string>();
  /** Each in the spelling that it already has. */
  readonly folders = new Map<string, string>();

  constructor(paths: string[]) {
    for (const path of paths) this.add(path);
  }

  add(path: string): void {
    this.files.add(foldCase(path));
    for (let up = folderOf(path); up && !this.folders.has(foldCase(up)); up = folderOf(up)) {
      this.folders.set(foldCase(up), up);
    }
  }

  has(path: string): boolean {
    return this.files.has(foldCase(path)) || this.folders.has(foldCase(path));
  }
}

/** What to call a page: its title, unless the user has renamed its file. */
export function titleOf({ path, state }: Pick<StoredPage, 'path' | 'state'>): string {
  return noteName(path) === noteName(state.assignedPath) ? state.title : plainLine(noteName(path));
}

export function linkTo(page: Pick<StoredPage, 'path' | 'state'>): string {
  return wikilink(page.path, { label: titleOf(page) });
}

import { foldCase, folderOf, noteName } from '../util/strings';

/** Leaves room for a suffix within every file system's limit of 255 bytes. */
const MAX_NAME_BYTES = 120;

export function roomName(room: string): string {
  return room || 'Top-level notes';
}

/** The room's last folder, for titles. */
export function shortRoomName(room: string): string {
  const parts = roomName(room).split('/');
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
  name = name.replace(/(?:[. ]|\.md)+$/i, '') || 'Untitled';
  return name.replace(/^(con|prn|aux|nul|com\d|lpt\d)(?=$|\.)/i, '$1_');
}

/** Hands out paths under the wiki folder that collide with nothing, on any file system. */
export class PagePaths {
  private readonly taken = new Set<string>();
  /** Folders by their folded path, in the spelling that they already have. */
  private readonly folders = new Map<string, string>();
  private readonly noteNames = new Set<string>();

  constructor(
    private readonly wikiFolder: string,
    existing: Iterable<string>,
    ours: Set<string>,
  ) {
    for (const path of existing) {
      this.taken.add(foldCase(path));
      if (!ours.has(path)) this.noteNames.add(foldCase(noteName(path)));
      for (let folder = folderOf(path); folder; folder = folderOf(folder)) {
        if (this.folders.has(foldCase(folder))) break;
        this.folders.set(foldCase(folder), folder);
      }
    }
  }

  /** The folder for a room's pages. */
  folder(room: string): string {
    const parts = room ? room.split('/').map(legalName) : [];
    return [...this.wikiFolder.split('/'), ...parts].reduce((parent, part) => {
      let path = parent ? `${parent}/${part}` : part;
      while (this.taken.has(foldCase(path))) path += '_';
      if (!this.folders.has(foldCase(path))) this.folders.set(foldCase(path), path);
      return this.folders.get(foldCase(path)) ?? path;
    }, '');
  }

  claim(folder: string, title: string): string {
    // A page named like a note would capture the user's short links to that note.
    const legal = legalName(title);
    const name = this.noteNames.has(foldCase(legal)) ? `${legal} (wiki)` : legal;
    for (let n = 1; ; n++) {
      const path = `${folder}/${name}${n > 1 ? ` ${n}` : ''}.md`;
      if (this.taken.has(foldCase(path)) || this.folders.has(foldCase(path))) continue;
      this.taken.add(foldCase(path));
      return path;
    }
  }
}

import { RoomWikiError } from '../errors';
import type { Clock } from '../host';
import { message } from '../messages/message';
import type { Vault } from '../sources/vault';
import { hash } from '../util/hash';
import { once } from '../util/once';
import { mapInSlices } from '../util/scheduler';
import { foldCase, folderOf } from '../util/strings';
import { type Change, sourcePath } from './commit/changes';
import { hasTrait, type PageKind, type Trait } from './kinds';
import { PagePaths, SUBJECTS_FOLDER } from './names';
import { type FindPath, pathFinder } from './page/note-paths';
import { newPage, openPage, type Page, type PageIdentity, type StoredPage } from './page/page';
import { pageId } from './page/properties';
import { type PageState, spansRooms } from './page/state';
import { readState } from './page/state-line';

/** One of our files of which neither the state nor the properties say what it is. */
export interface DamagedFile {
  id: string;
  path: string;
  text: string;
}

type WikiFile = StoredPage | DamagedFile;

/** Reads our files in a vault, as far as their state. */
export async function readWiki(
  vault: Pick<Vault, 'pages' | 'paths'>,
  wikiFolder: string,
  clock: Clock,
): Promise<Wiki> {
  const inVault = pathFinder(() => vault.paths);
  const files = await mapInSlices(vault.pages, clock, (file) => toWikiFile(file, inVault));
  const ours = new Set(files.map((file) => file.path));
  const theirs = [...vault.paths].filter((path) => !ours.has(path));
  // A change is applied twice, when it is staged and when it is written, but read only once.
  const read = once(({ path, after = '' }: Change) => toWikiFile({ path, text: after }, inVault));
  return new Wiki(files, new PagePaths(wikiFolder, theirs), read);
}

/** Our files in a vault. It never changes: `after` returns the wiki that changes would leave. */
export class Wiki {
  /** By id. */
  readonly pages: ReadonlyMap<string, StoredPage>;
  /** Second files with a page's id, such as sync conflicts leave. They are never updated. */
  readonly copies: readonly (StoredPage & { original: string })[];
  /** These are never updated either. */
  readonly damaged: readonly DamagedFile[];

  constructor(
    private readonly files: WikiFile[],
    readonly paths: PagePaths,
    private readonly fileAfter: (change: Change) => WikiFile,
  ) {
    const readable = files.filter((file) => 'state' in file);
    const pages = new Map<string, StoredPage>();
    for (const page of readable) {
      const twin = pages.get(page.id);
      if (!twin || copyLikeness(page) < copyLikeness(twin)) pages.set(page.id, page);
    }
    this.pages = pages;
    this.copies = readable.flatMap((page) => {
      const original = pages.get(page.id) ?? page;
      return original === page ? [] : { ...page, original: original.path };
    });
    this.damaged = files.filter((file) => !('state' in file));
  }

  async after(changes: Change[], clock: Clock): Promise<Wiki> {
    if (changes.length === 0) return this;
    const files = new Map(this.files.map((file) => [file.path, file]));
    await mapInSlices(changes, clock, (change) => {
      files.delete(sourcePath(change));
      if (change.after !== undefined) files.set(change.path, this.fileAfter(change));
    });
    return new Wiki([...files.values()], this.paths, this.fileAfter);
  }

  /** Sorted by path. */
  pagesThat(trait: Trait): StoredPage[] {
    return this.pagesWhere((state) => hasTrait(state, trait));
  }

  /** Sorted by path. */
  ofKind(kind: PageKind): StoredPage[] {
    return this.pagesWhere((state) => state.kind === kind);
  }

  get index(): StoredPage | undefined {
    return this.ofKind('index')[0];
  }

  get filePaths(): string[] {
    return this.files.map((file) => file.path);
  }

  has(id: string): boolean {
    return this.pages.has(id) || this.damaged.some((file) => file.id === id);
  }

  /** A new page. The same vault gives it the same id on every device. Staging settles its path. */
  create(identity: PageIdentity, folder = folderFor(identity)): Page {
    const scope = spansRooms(identity) ? '/' : identity.room;
    let id = hash(`${identity.kind}\n${scope}\n${identity.title}`);
    while (this.has(`w${id}`)) id = hash(id);
    return newPage(`w${id}`, this.paths.propose(folder, identity.title), identity);
  }

  openOrCreate(existing: StoredPage | undefined, identity: PageIdentity): Page {
    return existing ? openPage(existing) : this.create(identity);
  }

  /** A page follows its room and the wiki folder, unless the user has put it somewhere. */
  mustMove({ path, state }: Pick<Page, 'path' | 'state'>, room: string): boolean {
    const folder = folderOf(state.assignedPath);
    return (
      folderOf(path) === folder &&
      foldCase(folder) !== foldCase(this.paths.folder(folderFor(state, room)))
    );
  }

  private pagesWhere(test: (state: PageState) => boolean): StoredPage[] {
    const pages = [...this.pages.values()].filter((page) => test(page.state));
    return pages.sort((a, b) => (a.path < b.path ? -1 : 1));
  }
}

/** The page's folder within the wiki folder, if it belongs to `room`. */
export function folderFor(page: PageIdentity, room = page.room): string {
  return spansRooms(page) ? SUBJECTS_FOLDER : room;
}

function toWikiFile(file: { path: string; text: string }, inVault: FindPath): WikiFile {
  const { path, text } = file;
  const stored = readState(file, inVault);
  if (stored === 'newer')
    throw new RoomWikiError('newer-format', message('newer-format', { path }));
  return { id: pageId(text), path, text, ...(stored !== 'unknown' && stored) };
}

/** A conflict copy's name is the original's with something added. */
function copyLikeness({ path, state, damage }: StoredPage): number {
  return path === state.assignedPath && !damage ? 0 : path.length;
}

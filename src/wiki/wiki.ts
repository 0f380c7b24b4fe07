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
import { newPage, openPage, type Page, type PageIdentity, type StoredPage } from './page/page';
import { listOf, pageId, splitPage } from './page/properties';
import { type PageState, spansRooms } from './page/state';
import { readState } from './page/state-line';

/** One of our files whose state line is missing or altered. */
export interface DamagedFile {
  id: string;
  path: string;
  text: string;
}

type WikiFile = StoredPage | DamagedFile;

/** Reads our files in a vault, as far as their state lines. */
export async function readWiki(
  vault: Pick<Vault, 'pages' | 'paths'>,
  wikiFolder: string,
  clock: Clock,
): Promise<Wiki> {
  const files = await mapInSlices(vault.pages, clock, ({ path, text }) => toWikiFile(path, text));
  const ours = new Set(files.map((file) => file.path));
  const theirs = [...vault.paths].filter((path) => !ours.has(path));
  return new Wiki(files, new PagePaths(wikiFolder, theirs));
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
    /** Paths of damaged files that were taken over again since the vault was read. */
    readonly reclaimed: readonly string[] = [],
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
      if (change.after !== undefined) files.set(change.path, fileAfter(change));
    });
    const reclaimed = this.damaged
      .map(({ path }) => path)
      .filter((path) => 'state' in (files.get(path) ?? {}));
    return new Wiki([...files.values()], this.paths, [...this.reclaimed, ...reclaimed]);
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

  /**
   * A page that code alone writes, of which there is one for each kind and room. If its state line
   * is damaged, it is taken over with all its text counted as the user's; see `Page.reclaimed`.
   */
  openOrCreate(existing: StoredPage | undefined, identity: PageIdentity): Page {
    if (existing) return openPage(existing);
    const file = this.damaged.find(({ text }) => {
      const { front } = splitPage(text);
      const [kind, room] = ['kind', 'room'].map((name) => listOf(front, name).join());
      return kind === identity.kind && room === identity.room;
    });
    if (!file) return this.create(identity);
    const { state } = newPage(file.id, file.path, identity);
    return { ...openPage({ ...file, state }), reclaimed: true };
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

/** A change is applied twice, when it is staged and when it is written, but read only once. */
const fileAfter = once(({ path, after = '' }: Change) => toWikiFile(path, after));
/** The page's folder within the wiki folder, if it belongs to `room`. */
export function folderFor(page: PageIdentity, room = page.room): string {
  return spansRooms(page) ? SUBJECTS_FOLDER : room;
}

function toWikiFile(path: string, text: string): WikiFile {
  const state = readState(text);
  if (state === 'newer') throw new RoomWikiError('newer-format', message('newer-format', { path }));
  const file = { id: pageId(text), path, text };
  return state === 'damaged' ? file : { ...file, state };
}

/** A conflict copy's name is the original's with something added. */
function copyLikeness(page: StoredPage): number {
  return page.path === page.state.assignedPath ? 0 : page.path.length;
}

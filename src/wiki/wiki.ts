import { RoomWikiError } from '../errors';
import type { Vault } from '../sources/vault';
import { hash } from '../util/hash';
import { folderOf, noteName } from '../util/strings';
import type { Change } from './commit/changes';
import { PagePaths } from './names';
import { newPage, openPage, type Page, type StoredPage } from './page/page';
import { listOf, pageId, splitPage } from './page/properties';
import type { PageKind } from './kinds';
import type { PageState } from './page/state';
import { readState } from './page/state-line';

export type About = Pick<PageState, 'kind' | 'room' | 'title'>;

/** Our files in a vault, kept in step with the changes that a build applies. */
export class Wiki {
  /** By id. */
  readonly pages = new Map<string, StoredPage>();
  /** Second files with a page's id, such as sync conflicts leave. They are never updated. */
  readonly copies: (StoredPage & { original: string })[] = [];
  /** Files whose state line is missing or altered. They are never updated. */
  readonly damaged: { path: string; text: string }[] = [];
  /** Paths of damaged files that were taken over again. */
  readonly reclaimed: string[] = [];
  private readonly paths: PagePaths;
  private readonly ids = new Set<string>();

  constructor(vault: Pick<Vault, 'pages' | 'paths'>, wikiFolder: string) {
    const ours = new Set(vault.pages.map((page) => page.path));
    this.paths = new PagePaths(wikiFolder, vault.paths, ours);
  }

  /** Takes in one of our files. */
  add({ path, text }: { path: string; text: string }): void {
    const id = pageId(text);
    const state = readState(text);
    if (state === 'newer') {
      const message = `${path} was written by a newer Room Wiki. Update Room Wiki to go on.`;
      throw new RoomWikiError('newer-format', message);
    }
    this.ids.add(id);
    if (state === 'damaged') return void this.damaged.push({ path, text });
    const page = { id, path, text, state };
    const twin = this.pages.get(id) ?? page;
    const [original, copy] = remoteness(page) < remoteness(twin) ? [page, twin] : [twin, page];
    this.pages.set(id, original);
    if (copy !== original) this.copies.push({ ...copy, original: original.path });
  }

  ofKind(...kinds: PageKind[]): StoredPage[] {
    const pages = [...this.pages.values()].filter((page) => kinds.includes(page.state.kind));
    return pages.sort((a, b) => (a.path < b.path ? -1 : 1));
  }

  get index(): StoredPage | undefined {
    return this.ofKind('index')[0];
  }

  /** A page with a free id and path. The same vault gets the same ones on every device. */
  create(about: About, folder = about.room): Page {
    let id = hash(`${about.kind}\n${about.room}\n${about.title}`);
    while (this.ids.has(`w${id}`)) id = hash(id);
    this.ids.add(`w${id}`);
    return newPage(`w${id}`, this.paths.claim(this.paths.folder(folder), about.title), about);
  }

  /**
   * A page that code alone writes, of which there is one for each kind and room. If its state line
   * is damaged, it is taken over with all its text counted as the user's; see `Page.reclaimed`.
   */
  obtain(existing: StoredPage | undefined, about: About): Page {
    if (existing) return openPage(existing);
    const at = this.damaged.findIndex(({ text }) => {
      const { front } = splitPage(text);
      return (
        listOf(front, 'kind').join() === about.kind && listOf(front, 'room').join() === about.room
      );
    });
    const [file] = at < 0 ? [] : this.damaged.splice(at, 1);
    if (!file) return this.create(about);
    const { id, state } = newPage(pageId(file.text), file.path, about);
    this.reclaimed.push(file.path);
    return { ...openPage({ ...file, id, state }), reclaimed: true };
  }

  /** Whether any file had this id when the vault was read, or has been given it since. */
  has(id: string): boolean {
    return this.ids.has(id);
  }

  /** A page follows its room and the wiki folder, unless the user has put it somewhere. */
  mustMove({ path, state }: Pick<Page, 'path' | 'state'>, room: string): boolean {
    const folder = folderOf(state.assignedPath);
    return folderOf(path) === folder && folder !== this.paths.folder(room);
  }

  move(page: Page, room: string, name = noteName(page.path)): void {
    page.path = this.paths.claim(this.paths.folder(room), name);
    page.state.assignedPath = page.path;
  }

  /** Notes that a change was applied. */
  absorb({ path, from = path, before, after }: Change): void {
    const id = pageId(after ?? before ?? '');
    const isOriginal = this.pages.get(id)?.path === from || this.reclaimed.includes(from);
    if (before !== undefined && !isOriginal) {
      for (const file of [...this.copies, ...this.damaged]) {
        if (file.path === path) file.text = after ?? '';
      }
      return;
    }
    this.pages.delete(id);
    if (after !== undefined) this.add({ path, text: after });
  }
}

/** A conflict copy's name is the original's with something added. */
function remoteness(page: StoredPage): number {
  return page.path === page.state.assignedPath ? 0 : page.path.length;
}

import type { Clock } from '../../host';
import type { Settings } from '../../settings';
import { mapInSlices } from '../../util/scheduler';
import { today } from '../../util/timestamp';
import { regenerate } from '../edits/regenerate';
import { contentOf, isPageEdited, type Page, printPage } from '../page/page';
import type { Wiki } from '../wiki';
import { type Change, sourcePath } from './changes';

/** A wiki with changes made to it in memory. Staging returns a new one, and writes nothing. */
export interface Staged {
  /** As the changes leave it. */
  readonly wiki: Wiki;
  readonly changes: Change[];
  /** Paths of files that were edited while we worked. No change to them is staged. */
  readonly conflicts: ReadonlySet<string>;
}

export interface StageOptions {
  clock: Clock;
  settings: Pick<Settings, 'pageTags'>;
  /** Empties a page, and gives it any new name, before it is trashed: the trash gets no text. */
  shred?: boolean;
}

/** Where staging starts. */
export function unchanged(wiki: Wiki): Staged {
  return { wiki, changes: [], conflicts: new Set() };
}

export async function stageChanges(
  staged: Staged,
  wanted: Change[],
  clock: Clock,
): Promise<Staged> {
  const changes = wanted.filter((change) => !staged.conflicts.has(sourcePath(change)));
  const wiki = await staged.wiki.after(changes, clock);
  return { ...staged, wiki, changes: [...staged.changes, ...changes] };
}

/** Stages the pages that differ from their files. New and moved ones get free paths here. */
export async function stagePages(
  staged: Staged,
  pages: Iterable<Page>,
  options: StageOptions,
): Promise<Staged> {
  const { wiki } = staged;
  let claim: ((proposed: string) => string) | undefined;
  const freePath = (proposed: string) =>
    (claim ??= wiki.paths.claimer([...wiki.filePaths, ...staged.changes.map(sourcePath)]))(
      proposed,
    );
  const changes = await mapInSlices(pages, options.clock, (page) =>
    changesFor({ ...page }, freePath, options),
  );
  return stageChanges(staged, changes.flat(), options.clock);
}

function changesFor(
  page: Page,
  freePath: (proposed: string) => string,
  { clock, settings, shred }: StageOptions,
): Change[] {
  const stored = page.origin?.stored;
  const print = () => printPage(page, { today: today(clock), tags: settings.pageTags });
  let isEmpty = false;
  if (contentOf(page).length === 0) {
    regenerate(page, []);
    isEmpty = !isPageEdited(page);
  }
  if (isEmpty && !(stored && shred))
    return stored ? [{ path: stored.path, before: stored.text }] : [];
  if (page.path !== stored?.path) {
    page.path = freePath(page.path);
    page.state = { ...page.state, assignedPath: page.path };
  }
  const after = print();
  const from = stored?.path === page.path ? undefined : stored?.path;
  const changes =
    after === undefined ? [] : [{ path: page.path, from, before: stored?.text, after }];
  return isEmpty ? [...changes, { path: page.path, before: after ?? stored?.text }] : changes;
}

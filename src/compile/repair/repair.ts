// Finds the pages that a merge or an accident may have damaged, and stages their repair.

import type { Host } from '../../host';
import { mapInSlices } from '../../util/scheduler';
import type { Change } from '../../wiki/commit/changes';
import { type Staged, stagePages, unchanged } from '../../wiki/commit/stage';
import { lastBuild } from '../../wiki/commit/undo';
import { hasTrait } from '../../wiki/kinds';
import type { StoredPage } from '../../wiki/page/page';
import { adoptEntries } from './entries';
import { type RepairContext, definedNotes, lacksLink, repairPage } from './repair-page';

/** The wiki with its pages repaired, and the changes that a build makes first. */
export async function stageRepairs(
  read: Pick<RepairContext, 'vault' | 'wiki' | 'renames' | 'settings'>,
  { clock, store }: Pick<Host, 'clock' | 'store'>,
): Promise<Staged> {
  const { wiki, vault, settings } = read;
  const all = [...wiki.pages.values()];
  let history: Promise<Change[]> | undefined;
  const context = {
    ...read,
    files: new Map(vault.notes.map((file) => [file.path, file])),
    isMerged: all.some(showsMerge),
    history: () => (history ??= lastBuild(store)),
  };
  const isSuspect = (page: StoredPage) =>
    context.isMerged || page.damage || mayBeAhead(page, context) || lacksLink(page);
  const pages = await mapInSlices(all, clock, (page) =>
    isSuspect(page) ? repairPage(page, context) : undefined,
  );
  const options = { clock, settings };
  const staged = await stagePages(
    unchanged(wiki),
    pages.filter((page) => page !== undefined),
    options,
  );
  const changes = context.isMerged ? await context.history() : [];
  return stagePages(staged, adoptEntries(staged.wiki, wiki, changes), options);
}

/** Lines that are only missing may have been deleted by hand. */
function showsMerge({ damage }: StoredPage): boolean {
  if (!damage) return false;
  const { isMerged, isAltered, missing = 0 } = damage;
  return isMerged || isAltered || missing <= 0;
}

/** A merge may keep the other device's text and this one's state, which then knows nothing of it. */
function mayBeAhead({ state, text }: StoredPage, { files }: RepairContext): boolean {
  if (!hasTrait(state, 'coversNotes')) return false;
  const keys = new Set(state.notes.map(({ key }) => key));
  return (
    state.notes.some(({ path, hash }) => (files.get(path)?.hash ?? hash) !== hash) ||
    definedNotes(text).some(({ key }) => !keys.has(key))
  );
}

// The changes that wait for review: at most one for each written page, kept on this device.

import type { Store } from '../../host';
import type { StoreAndClock } from '../../llm/model';
import { readStored, versioned } from '../../stored';
import { distinct } from '../../util/lists';
import { mapInSlices } from '../../util/scheduler';
import { aroundEdits, type Change, combine, sourcePath } from '../../wiki/commit/changes';
import { changesSchema, UNDO } from '../../wiki/commit/journal';
import { stageChanges, unchanged } from '../../wiki/commit/stage';
import { hasTrait } from '../../wiki/kinds';
import type { StoredPage } from '../../wiki/page/page';
import { pageId } from '../../wiki/page/properties';
import type { Wiki } from '../../wiki/wiki';
import { stageForgetting } from '../lists/forget';
import { type Snapshot, withPages } from '../read/snapshot';

const WAITING = 'review.json';
/** What waited before the last build. It goes with the rest of the undo history. */
const FOR_UNDO = `${UNDO}/${WAITING}`;

/** What waits, beside the wiki on disk. */
export interface Waiting {
  changes: Change[];
  /** The same notes, with the wiki that accepting all would give. */
  proposed: Snapshot;
}

export async function readWaiting(store: Store): Promise<Change[]> {
  return (await readStored(store, WAITING, changesSchema))?.changes ?? [];
}

export function saveWaiting(store: Store, changes: Change[]): Promise<void> {
  return changes.length > 0 ? store.write(WAITING, versioned({ changes })) : store.remove(WAITING);
}

/**
 * The stored changes that still hold, fitted to the pages as they are now. One lapses if it collides
 * with an edit of its page, or has text from a note that is gone or opted out.
 */
export async function findWaiting(
  { store, clock }: StoreAndClock,
  snapshot: Snapshot,
): Promise<Waiting> {
  const stored = await readWaiting(store);
  if (stored.length === 0) return { changes: [], proposed: snapshot };
  const { wiki, vault, statusOf, isOptedOut } = snapshot;
  const fitted = (await mapInSlices(stored, clock, (change) => fit(change, snapshot))).flat();
  const all = await wiki.after(fitted, clock);
  const holds = (change: Change) => {
    const [old, now] = [wiki, all].map(({ pages }) => pages.get(idOf(change)));
    if (old?.state.notes.some(isOptedOut)) return false;
    if (!now) return change.after === undefined;
    return !now.damage && now.state.notes.every((note) => statusOf(note) !== 'gone');
  };
  let draft = await stageChanges(unchanged(wiki), fitted.filter(holds), clock);
  const ids = new Set(draft.changes.map(idOf));
  // A page's lists quote notes that it does not record.
  if (vault.optedOut.size > 0)
    draft = await stageForgetting(draft, snapshot, false, { clock, settings: snapshot.settings });
  const changes = changesBetween(wiki, draft.wiki, ids);
  return { changes, proposed: withPages(snapshot, await wiki.after(changes, clock)) };
}

/** Removes the changes that have lapsed, since their text may be such as must not be kept. */
export async function pruneWaiting(host: StoreAndClock, snapshot: Snapshot): Promise<void> {
  if ((await readWaiting(host.store)).length === 0) return;
  await saveWaiting(host.store, (await findWaiting(host, snapshot)).changes);
}

/** The change for its page as that stands now, wherever the user has put it. */
function fit(change: Change, { wiki, vault }: Snapshot): Change[] {
  const page = wiki.pages.get(idOf(change));
  const moves = change.before === undefined || change.from !== undefined;
  const isTaken = vault.paths.has(change.path) && change.path !== page?.path;
  if (moves && isTaken) return [];
  if (!page) return change.before === undefined ? [change] : [];
  const path = page.path === sourcePath(change) ? change.path : page.path;
  const from = path === page.path ? undefined : page.path;
  const merged = aroundEdits({ ...change, path, from }, page.text);
  return merged.before === page.text ? [merged] : [];
}

/** What turns the written pages with these ids in one wiki into those of another. */
export function changesBetween(wiki: Wiki, draft: Wiki, ids: Iterable<string>): Change[] {
  return [...new Set(ids)].flatMap((id) => {
    const [old, now] = [wiki.pages.get(id), draft.pages.get(id)];
    const page = now ?? old;
    const isWritten = [old, now].some((it) => it && hasTrait(it.state, 'isWritten'));
    if (!page || !isWritten || old?.text === now?.text) return [];
    const from = old && old.path !== page.path ? old.path : undefined;
    return { path: page.path, from, before: old?.text, after: now?.text };
  });
}

/**
 * Has the waiting changes start from what `made` left of their pages. That is for links and lists,
 * which are made anew once a change is accepted.
 */
export async function followChanges(store: Store, made: Change[]): Promise<void> {
  const waiting = made.length > 0 ? await readWaiting(store) : [];
  if (waiting.length === 0) return;
  const byPath = new Map(combine(made).map((change) => [sourcePath(change), change]));
  const followed = waiting.map((change) => {
    const own = byPath.get(sourcePath(change));
    return own?.after && own.before === change.before ? { ...change, before: own.after } : change;
  });
  await saveWaiting(store, followed);
}

/** Call it after a commit, since the first one starts a new history. The earliest call counts. */
export async function keepForUndo(store: Store, changes: Change[]): Promise<void> {
  await store.create(FOR_UNDO, versioned({ changes }));
}

/** What waited before the last build, if that build changed it. */
export async function waitingAfterUndo(store: Store): Promise<Change[] | undefined> {
  return (await readStored(store, FOR_UNDO, changesSchema))?.changes;
}

export function idOf({ before, after }: Change): string {
  return pageId(after ?? before ?? '');
}

/** The page before the change and after it. */
export function pagesOfChange(change: Change, snapshot: Snapshot, { proposed }: Waiting) {
  const [old, now] = [snapshot, proposed].map(({ wiki }) => wiki.pages.get(idOf(change)));
  return { old, now };
}

/** The rooms whose notes are on a page, before its change or after. */
export function roomsOfChange(change: Change, snapshot: Snapshot, waiting: Waiting): string[] {
  const { old, now } = pagesOfChange(change, snapshot, waiting);
  const notesOn = (page?: StoredPage) => page?.state.notes ?? [];
  return distinct([...notesOn(old), ...notesOn(now)].map(snapshot.roomOfNote));
}

import type { Clock } from '../../host';
import type { Message } from '../../messages/message';
import type { Choice } from '../../reports';
import { sourcesOf } from '../../sources/note';
import type { NoteFile } from '../../sources/vault';
import { groupBy } from '../../util/lists';
import type { Committer } from '../../wiki/commit/commit';
import type { History } from '../../wiki/commit/journal';
import { type Staged, stagePages, unchanged } from '../../wiki/commit/stage';
import { hasNewInstruction } from '../../wiki/page/instruction';
import { openPage, type Page } from '../../wiki/page/page';
import { spansRooms } from '../../wiki/page/state';
import { pinnedPage, pinOf } from '../plan/pins';
import { destinationKey } from '../plan/placement';
import { type Snapshot, withWiki } from '../read/snapshot';
import { applyChoice, followInstruction } from './choices';
import { finishTarget, movePassages } from './move';

export interface Steered {
  /** Its wiki is the staged one. */
  snapshot: Snapshot;
  staged: Staged;
  /** A sentence on each choice. */
  said: Message[];
}

/**
 * The steer step: stages the owner's new choices, and makes the pages follow pins and instructions.
 * It needs no model. The choices are then part of the pages, where planning finds them.
 */
export async function steer(
  given: Snapshot,
  choices: Choice[] = [],
  clock: Clock,
  start = unchanged(given.wiki),
): Promise<Steered> {
  let [snapshot, staged] = [given, start];
  const stage = async (pages: Page[]) => {
    if (pages.length === 0) return;
    staged = await stagePages(staged, pages, { clock, settings: given.settings });
    snapshot = withWiki(snapshot, staged.wiki);
  };
  const said: Message[] = [];
  for (const choice of choices) {
    const { pages, says } = await applyChoice(choice, snapshot, clock);
    await stage(pages);
    said.push(says);
  }
  for (const files of strayPins(snapshot)) await stage(followPins(files, snapshot));
  const instructed = snapshot.wiki.pagesThat('isWritten').filter(hasNewInstruction);
  await stage(instructed.map((page) => followInstruction(openPage(page))));
  return { snapshot, staged, said };
}

/** Writes what `steer` stages, and returns what it says. */
export async function commitSteering(
  snapshot: Snapshot,
  choices: Choice[] | undefined,
  clock: Clock,
  committer: Committer,
  history: History,
): Promise<Message[]> {
  let said: Message[] = [];
  await committer.commit(async (start) => {
    const steered = await steer(snapshot, choices, clock, start);
    said = steered.said;
    return steered.staged;
  }, history);
  return said;
}

/** Page by page, the notes that are pinned to it and stand on another. */
function strayPins(snapshot: Snapshot): NoteFile[][] {
  const { rooms, wiki, roomOf, coverage } = snapshot;
  const pinned = rooms.flatMap((room) => room.notes).filter(pinOf);
  if (pinned.length === 0) return [];
  const homes = wiki.pagesThat('isWritten').map((page) => ({ page, covered: coverage([page]) }));
  const strays = pinned.flatMap((file) => {
    const { identity, page: own } = pinnedPage(file, snapshot) ?? {};
    if (!identity) return [];
    const isElsewhere = homes.some(
      ({ page: { id, state }, covered }) =>
        covered.has(file.path) &&
        covered.passagesOf(file.path).size > 0 &&
        !(own && [id, state.partOf].includes(own.id)),
    );
    // The plan step cannot put a note on another room's page.
    const isOutOfReach = own && !spansRooms(own.state) && roomOf(own) !== file.room;
    return isElsewhere || isOutOfReach ? { file, key: destinationKey(identity) } : [];
  });
  return [...groupBy(strays, ({ key }) => key).values()].map((own) => own.map(({ file }) => file));
}

function followPins(files: NoteFile[], snapshot: Snapshot): Page[] {
  const pinned = files[0] && pinnedPage(files[0], snapshot);
  if (!pinned) return [];
  const target = snapshot.wiki.openOrCreate(pinned.page, pinned.identity);
  const { length } = target.sections;
  const others = movePassages(
    files.flatMap((it) => sourcesOf(it.parse())),
    target,
    snapshot,
  );
  const hasMoved = others.length > 0 || target.sections.length > length;
  return hasMoved ? [finishTarget(target, false, snapshot), ...others] : [];
}

import { message } from '../../messages/message';
import { mapInSlices, oneAtATime } from '../../util/scheduler';
import type { Change } from '../../wiki/commit/changes';
import type { Committer, Stage } from '../../wiki/commit/commit';
import type { History } from '../../wiki/commit/journal';
import { stageChanges, type Staged, unchanged } from '../../wiki/commit/stage';
import type { Build, Commit } from '../open-build';
import type { Room } from '../read/rooms';
import { type Snapshot, withPages } from '../read/snapshot';
import { ProgressTracker } from '../report/progress';
import type { BuiltRooms } from '../report/report';
import { textToRead } from './show';
import {
  changesBetween,
  findWaiting,
  idOf,
  keepForUndo,
  roomsOfChange,
  saveWaiting,
} from './waiting';

type BuildRooms = (rooms: Room[], at: Snapshot, build: Build, to: Commit) => Promise<BuiltRooms>;

/** The rooms that a round builds, and how it writes. */
export interface Round {
  rooms: Room[];
  snapshot: Snapshot;
  build: Build;
  committer: Committer;
  history: History;
  buildRooms: BuildRooms;
}

/** Builds the rooms. With review, what the model writes waits. Without, what waited is written. */
export async function buildOrDraft(round: Round): Promise<BuiltRooms> {
  const { rooms, snapshot, build, committer, history, buildRooms } = round;
  const waiting = await findWaiting(build.host, snapshot);
  const { review } = build.run.settings;
  if (!review && waiting.changes.length === 0)
    return buildRooms(rooms, snapshot, build, (stage) => committer.commit(stage, history));

  let built: BuiltRooms;
  if (review) built = await draft(round, waiting.changes);
  else {
    const names = new Set(rooms.map((room) => room.name));
    const isDue = (change: Change) =>
      roomsOfChange(change, snapshot, waiting).some((room) => names.has(room));
    const { length: count } = await commitChanges(round, waiting.changes.filter(isDue));
    await saveWaiting(
      build.host.store,
      waiting.changes.filter((change) => !isDue(change)),
    );
    const notices = count > 0 ? [message('review-skipped', { count })] : [];
    built = { ...(await buildOnDisk(round, build)), notices };
  }
  await keepForUndo(build.host.store, waiting.changes);
  return built;
}

/**
 * Builds twice. The wiki on disk follows the notes as far as code can take it, so that no passage is
 * missing meanwhile. The model writes on a draft in memory, which starts with the changes that wait,
 * so that those are not paid for again. What the draft then has over the disk waits.
 */
export async function draft(round: Round, waiting: Change[]): Promise<BuiltRooms> {
  const { build, committer, buildRooms } = round;
  const { store, clock } = build.host;
  let staged = await stageChanges(unchanged(committer.committed.wiki), waiting, clock);
  const draftChanges = () =>
    changesBetween(committer.committed.wiki, staged.wiki, staged.changes.map(idOf));
  const inTurn = oneAtATime();
  const commit = (stage: Stage) => inTurn(async () => void (staged = await stage(staged)));

  await buildOnDisk(round);
  const { rooms, snapshot } = roomsIn(round, staged);
  const built = await buildRooms(rooms, snapshot, build, commit).finally(() =>
    saveWaiting(store, draftChanges()),
  );

  // Nobody can judge a change that reads the same.
  const changes = draftChanges();
  const [disk, drafted] = [committer.committed.wiki.pages, staged.wiki.pages];
  const readsSame = await mapInSlices(
    changes.map(idOf),
    clock,
    (id) => disk.has(id) && textToRead(disk.get(id)) === textToRead(drafted.get(id)),
  );
  if (readsSame.includes(true)) {
    await commitChanges(
      round,
      changes.filter((_, i) => readsSame[i]),
    );
    await buildOnDisk(round);
    await saveWaiting(
      store,
      changes.filter((_, i) => !readsSame[i]),
    );
  }
  return built;
}

export function commitChanges({ build, committer, history }: Round, changes: Change[]) {
  return committer.commit((staged) => stageChanges(staged, changes, build.host.clock), history);
}

function buildOnDisk(round: Round, build = withoutModel(round.build)) {
  const { committer, history, buildRooms } = round;
  const { rooms, snapshot } = roomsIn(round, committer.committed);
  return buildRooms(rooms, snapshot, build, (stage) => committer.commit(stage, history));
}

function withoutModel(build: Build): Build {
  return {
    ...build,
    session: undefined,
    progress: new ProgressTracker(build.host.clock, undefined),
  };
}

/** The round's rooms, with the pages of this wiki. */
function roomsIn({ rooms, snapshot: given }: Round, { wiki }: Staged) {
  const names = new Set(rooms.map((room) => room.name));
  const snapshot = withPages({ ...given, rooms }, wiki);
  return { snapshot, rooms: snapshot.rooms.filter(({ name }) => names.has(name)) };
}

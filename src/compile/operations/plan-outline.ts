import { RoomWikiError } from '../../errors';
import type { Host } from '../../host';
import { type Failure, type Model, Postponed } from '../../llm/model';
import { inWords, message } from '../../messages/message';
import type { ProposedOutline } from '../../reports';
import { settleAll } from '../../util/lists';
import { withLock } from '../../wiki/commit/lock';
import type { StoredPage } from '../../wiki/page/page';
import { pagesInReach, placePassages } from '../assign';
import { cleanCaches } from '../clean-up';
import { openBuild } from '../open-build';
import { outlineFor, readOutline, type SavedOutline, saveOutline } from '../plan/saved-outline';
import { toSaved } from '../plan/saved-plan';
import { roomGroups } from '../read/rooms';
import { type Snapshot, takeSnapshot } from '../read/snapshot';
import { findWaiting } from '../review/waiting';
import type { Run } from '../run';
import { refuse } from '../steer/choices';
import { proposalOf } from '../steer/outline-edits';
import { steer } from '../steer/steer';
import { findWork } from '../update/work';

/**
 * Does the planning of a build, and keeps the result for that build. It changes no page. What a
 * waiting outline has placed is not asked again.
 */
export async function planOutline(host: Host, run: Run): Promise<ProposedOutline> {
  // The owner is waiting for it, so it does not go into a batch job.
  const build = await openBuild(host, run, { direct: true });
  const session = build.session ?? refuse(message('outline-needs-model'));
  const failures: Failure[] = [];
  let hasReply = false;

  const plan = async () => {
    const read = await takeSnapshot(host, run);
    build.gate.snapshot = read;
    await cleanCaches(host, read);
    await session.prepare();
    const { name, budget } = session;
    const ask: Model['ask'] = async (request) => {
      const reply = await session.ask(request);
      if (reply.ok) hasReply = true;
      else failures.push(reply.failure);
      return reply;
    };
    const model = { name, budget, ask, prepare: () => session.prepare() };
    const steered = await steer(read, [], host.clock);
    const { proposed: snapshot } = await findWaiting(host, steered.snapshot);
    const outline = await planRooms(host, snapshot, model, run).catch((error: unknown) => {
      if (!(error instanceof Postponed)) throw error;
      throw new RoomWikiError('limit', message('outline-stopped'));
    });
    const [failure] = failures;
    if (failure && !hasReply)
      throw new RoomWikiError('provider', message('outline-failed', { cause: failure.message }));

    // An outline that waits for another kind of build is not given up for nothing.
    if (outline.placements.every(({ exists }) => exists)) return { ...outline, placements: [] };
    const earlier = await readOutline(host.store);
    const isAlike = earlier?.rebuild === outline.rebuild && earlier.grouping === outline.grouping;
    const elsewhere = isAlike ? earlier.placements.filter((it) => !read.maySend(it.note)) : [];
    await saveOutline(host.store, {
      ...outline,
      placements: [...outline.placements, ...elsewhere],
    });
    return outline;
  };
  const outline = await withLock(host, () => plan().finally(build.close));
  const guessed = failures
    .slice(0, 1)
    .map(({ message: cause }) => message('outline-partly-guessed', { cause }));
  return {
    ...proposalOf(outline),
    requests: session.usage().total.requests,
    cost: session.cost(),
    notices: inWords([...build.notices(), ...guessed]),
  };
}

async function planRooms(
  { store, clock }: Host,
  snapshot: Snapshot,
  model: Model,
  run: Run,
): Promise<SavedOutline> {
  const { rebuild = false } = run;
  const outline = (await outlineFor(store, snapshot, run))?.placements;
  const options = { model, clock, rebuild, outline, store };
  const groups = roomGroups(snapshot.rooms, snapshot.settings).map(async (rooms) => {
    const work = await findWork(rooms, snapshot, options);
    const reach = pagesInReach(work, snapshot);
    const { placements } = await placePassages(work, reach, snapshot, options);
    return [
      ...reach.offered.flatMap((page) => entriesFor(page, snapshot)),
      ...placements.map((each) => ({ ...toSaved(each), room: each.note.room })),
    ];
  });
  const placements = (await settleAll(groups)).flat();
  return { rebuild, grouping: snapshot.settings.grouping, placements };
}

/** A page that stays is listed by its notes too, with no passages to place. */
function entriesFor({ state }: StoredPage, snapshot: Snapshot): SavedOutline['placements'] {
  const { title, isSubject = false } = state;
  return state.notes.flatMap((record) => {
    const file = snapshot.usableFile(record);
    if (!file) return [];
    const { path: note, room } = file;
    return { note, room, title, isSubject, section: '', passages: [], exists: true };
  });
}

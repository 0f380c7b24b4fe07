import type { Host } from '../host';
import { Postponed } from '../llm/model';
import { inWords } from '../messages/message';
import type { BuildReport } from '../reports';
import { settleAll } from '../util/lists';
import { Committer } from '../wiki/commit/commit';
import { withLock } from '../wiki/commit/lock';
import { planWork } from './assign';
import { cleanUp } from './clean-up';
import { commitPages, finishRooms } from './commit';
import { buildVectors } from './embed';
import { type Build, type Commit, openBuild } from './open-build';
import { outlineFor } from './plan/saved-outline';
import { savePlan } from './plan/saved-plan';
import { type Room, roomGroups } from './read/rooms';
import { type Snapshot, takeSnapshot, withWiki } from './read/snapshot';
import { stopIfNotesVanished, vanishedNotes } from './read/vanished';
import { restoredNotices } from './report/notices';
import { type BuiltRooms, sumUp, withEmbeddings } from './report/report';
import { changedNotes } from './report/status';
import { buildOrDraft } from './review/draft';
import { withReview } from './review/show';
import { inRounds, type RoundResult } from './rounds';
import type { Run } from './run';
import { commitSteering } from './steer/steer';
import { findWork } from './update/work';
import { writeWork } from './write/write-work';

/** Brings the wiki up to date with the notes. Running it again resumes whatever was left undone. */
export async function build(host: Host, run: Run): Promise<BuildReport> {
  // Opened first, so that a device without the key writes nothing at all.
  const opened = await openBuild(host, run);
  const report = await withLock(host, () => inRounds(opened, buildRound).finally(opened.close));
  const notices = [...new Set(inWords(opened.notices())), ...report.notices];
  return { ...withEmbeddings(report, opened.embedder), notices };
}

/** Reads the vault afresh, removes what may not stay, and builds the rooms not yet done. */
async function buildRound(build: Build, earlier: Partial<RoundResult> = {}): Promise<RoundResult> {
  const { host, run, session, pictures, gate, progress } = build;
  progress.enter('reading');
  await session?.collect();
  const read = await takeSnapshot(host, { ...run, transcripts: pictures?.transcripts });
  gate.snapshot = read;
  await read.rememberKeptOut();

  const committer = new Committer(host, read.onDisk, earlier.committer);
  const { notices, masked } = await cleanUp(host, read, committer, earlier);
  const clean = withWiki(read, committer.committed.wiki);
  if (!run.confirmRemoval) stopIfNotesVanished(clean);
  // The text of pictures is part of the notes, which are therefore read again.
  if (await pictures?.read(clean))
    return buildRound(build, { ...earlier, committer, notices, masked });

  const history = { departed: vanishedNotes(clean) };
  // The first round's choices are part of the pages that later ones read.
  const choices = earlier.results ? [] : run.choices;
  notices.push(...(await commitSteering(clean, choices, host.clock, committer, history)));
  const before = withWiki(clean, committer.committed.wiki);
  const done = earlier.results ?? [];
  const rooms = before.rooms.filter(({ name }) => !done.some(({ room }) => room === name));
  const round = { rooms, snapshot: before, build, committer, history, buildRooms };
  const built = await buildOrDraft(round);

  const after = withWiki(before, committer.committed.wiki);
  const summary = await sumUp(after, [...done, ...built.results], run, host.clock);
  const reviewed = await withReview(host, after, summary.rooms);
  const postponed = [...(pictures?.postponed ?? []), ...built.postponed];
  notices.push(...(built.notices ?? []), ...(pictures?.notices ?? []), ...restoredNotices(after));
  notices.push(...(await buildVectors(host, after, build.embedder)));
  return { ...summary, ...reviewed, committer, history, postponed, notices, masked };
}

/** Diff, plan, write and commit, for groups of rooms side by side. With review, `commit` is to a draft. */
export async function buildRooms(
  all: Room[],
  snapshot: Snapshot,
  build: Build,
  commit: Commit,
): Promise<BuiltRooms> {
  const { host, run, session: model, doubleCheck, progress } = build;
  const { clock, store } = host;
  await progress.start(all, (room) => changedNotes(room, snapshot, run));
  const outline = (model && (await outlineFor(store, snapshot, run))?.placements) ?? [];
  const options = { clock, store, model, outline, rebuild: run.rebuild };

  const outcomes = roomGroups(all, snapshot.settings).map(async (rooms) => {
    if (run.signal?.aborted) return [new Postponed('cancelled')];
    const work = await findWork(rooms, snapshot, options);
    const plan = await planWork(work, snapshot, options);
    if (plan.toSave) await savePlan(store, plan.toSave);
    const groups = writeWork(work, plan, snapshot, {
      ...options,
      check: doubleCheck?.checkClaims,
      onShareDone: (room, share) => progress.advance(room, share),
    });
    return commitPages(groups, rooms, snapshot, build, commit);
  });
  return finishRooms((await settleAll(outcomes)).flat(), outline, build);
}

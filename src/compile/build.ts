import type { Host } from '../host';
import { hasPendingJobs } from '../llm/jobs/record';
import { inWords, message } from '../messages/message';
import type { BuildReport } from '../reports';
import { Committer, type Stage } from '../wiki/commit/commit';
import { type History, recover } from '../wiki/commit/journal';
import { withLock } from '../wiki/commit/lock';
import type { Staged } from '../wiki/commit/stage';
import { cleanUp } from './clean-up';
import { groupingAdvice } from './grouping';
import { type Build, openBuild } from './open-build';
import { linkingNotice, restoredNotices } from './report/notices';
import { buildReport, type BuildSoFar, entryFor, sumUp } from './report/report';
import { buildOrDraft } from './review/draft';
import { withReview } from './review/show';
import { followChanges } from './review/waiting';
import type { Run } from './run';
import { stopIfNotesVanished, takeSnapshot, vanishedNotes, withWiki } from './snapshot';
import { commitSteering } from './steer/steer';
import { buildVectors, withEmbeddings } from './vectors';
import { stageWholeWiki } from './whole-wiki';

/** How often a build starts over because a note was moved or kept out while it ran. */
const MAX_RESTARTS = 5;

/** Where a build stands once a round's rooms are committed. */
interface Round extends BuildSoFar {
  committer: Committer;
  history: History;
}

/** Brings the wiki up to date with the notes. Running it again resumes whatever was left undone. */
export async function build(host: Host, run: Run): Promise<BuildReport> {
  // Opened first, so that a device without the key writes nothing at all.
  const build = await openBuild(host, run);
  const report = await withLock(host, () => buildInRounds(build).finally(build.close));
  const notices = [...new Set(inWords(build.notices())), ...report.notices];
  return { ...withEmbeddings(report, build.embedder), notices };
}

/** Batch jobs, and a refusal by the gate, lead to further rounds. */
async function buildInRounds(build: Build): Promise<BuildReport> {
  const { host, run, session, gate, progress } = build;
  const started = host.clock.now();
  await recover(host);
  for (let earlier: Round | undefined, restarts = 0; ;) {
    const { refusals } = gate;
    const round = await buildRound(build, earlier);
    const submitted = !run.signal?.aborted && (await session?.submit());
    const isRefused = gate.refusals > refusals && !run.signal?.aborted;
    const givesUp = isRefused && ++restarts > MAX_RESTARTS;
    if (givesUp) round.notices.push(message('kept-changing'));
    // A submission that failed leaves nothing to wait for, and the next round reports it.
    const isLast =
      givesUp || !(submitted || isRefused) || (run.noWait && (await hasPendingJobs(host.store)));
    const report = (staged: Staged) =>
      buildReport(staged, round, run, session, (host.clock.now() - started) / 1000);

    await commitWholeWiki(build, round, isLast ? report : undefined);
    if (isLast) {
      const { suggestsSubjects } = session ? groupingAdvice(round.snapshot) : {};
      return { ...report(round.committer.committed), suggestsSubjects };
    }
    await session?.wait((job) => progress.enter('waiting', job));
    earlier = round;
  }
}

/** Reads the vault afresh, removes what may not stay, and builds the rooms not yet done. */
async function buildRound(build: Build, earlier: Partial<Round> = {}): Promise<Round> {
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
  const built = await buildOrDraft({ rooms, snapshot: before, build, committer, history });

  const after = withWiki(before, committer.committed.wiki);
  const summary = await sumUp(after, [...done, ...built.results], run, host.clock);
  const reviewed = await withReview(host, after, summary.rooms);
  const postponed = [...(pictures?.postponed ?? []), ...built.postponed];
  notices.push(...(built.notices ?? []), ...(pictures?.notices ?? []), ...restoredNotices(after));
  notices.push(...(await buildVectors(host, after, build.embedder)));
  return { ...summary, ...reviewed, committer, history, postponed, notices, masked };
}

/** Links, lists and listings. Given the build's `report`, also its entry in the log. */
async function commitWholeWiki(
  { host: { clock, store }, run: { settings, signal }, progress }: Build,
  { snapshot, committer, history, postponed, notices, results }: Round,
  report?: (staged: Staged) => BuildReport,
): Promise<void> {
  // An app that is closing has no time left, and the next build catches up.
  if (signal?.reason === 'detach') return;
  progress.enter('linking');
  const stage: Stage = (staged) =>
    stageWholeWiki(staged, snapshot, {
      clock,
      store,
      settings,
      isIncomplete: postponed.length > 0,
      // Whoever cancels a change of grouping does not want the next build to make it.
      remember: signal?.aborted ? undefined : snapshot.chosen,
      logEntry: report && ((linked, log) => entryFor(report(linked), results, log, clock)),
    });
  await committer
    .commit(stage, history)
    .then((made) => followChanges(store, made))
    .catch((error) => notices.push(linkingNotice(error)));
}

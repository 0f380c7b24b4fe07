import { hasPendingJobs } from '../llm/jobs/record';
import { message } from '../messages/message';
import type { BuildReport } from '../reports';
import { Committer } from '../wiki/commit/commit';
import { type History, recover } from '../wiki/commit/journal';
import type { Staged } from '../wiki/commit/stage';
import { commitWholeWiki } from './commit';
import { groupingAdvice } from './grouping';
import type { Build } from './open-build';
import { linkingNotice } from './report/notices';
import { buildReport, type BuildSoFar, entryFor } from './report/report';

/** How often a build starts over because a note was moved or kept out while it ran. */
const MAX_RESTARTS = 5;

/** Where a build stands once a round's rooms are committed. */
export interface RoundResult extends BuildSoFar {
  committer: Committer;
  history: History;
}

/**
 * Runs rounds, each of which ends with links, lists and listings. Most builds have one. Batch jobs,
 * and a refusal by the gate, lead to more.
 */
export async function inRounds(
  build: Build,
  buildRound: (build: Build, earlier?: RoundResult) => Promise<RoundResult>,
): Promise<BuildReport> {
  const { host, run, session, gate, progress } = build;
  const started = host.clock.now();
  await recover(host);
  for (let earlier: RoundResult | undefined, restarts = 0; ;) {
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

    await endRound(build, round, isLast ? report : undefined);
    if (isLast) {
      const { suggestsSubjects } = session ? groupingAdvice(round.snapshot) : {};
      return { ...report(round.committer.committed), suggestsSubjects };
    }
    await session?.wait((job) => progress.enter('waiting', job));
    earlier = round;
  }
}

/** Given the build's `report`, it also makes the entry in the log. */
async function endRound(
  { host: { clock, store }, run: { settings, signal }, progress }: Build,
  round: RoundResult,
  report?: (staged: Staged) => BuildReport,
): Promise<void> {
  // An app that is closing has no time left, and the next build catches up.
  if (signal?.reason === 'detach') return;
  progress.enter('linking');
  await commitWholeWiki(round, {
    ...{ clock, store, settings },
    isIncomplete: round.postponed.length > 0,
    // Whoever cancels a change of grouping does not want the next build to make it.
    remember: signal?.aborted ? undefined : round.snapshot.chosen,
    logEntry: report && ((linked, log) => entryFor(report(linked), round.results, log, clock)),
  }).catch((error) => round.notices.push(linkingNotice(error)));
}

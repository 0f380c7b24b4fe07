import type { Host } from '../../host';
import { inWords, message, sayIn } from '../../messages/message';
import type { Decisions, ReviewReport } from '../../reports';
import { groupBy } from '../../util/lists';
import { timestamp } from '../../util/timestamp';
import type { Change } from '../../wiki/commit/changes';
import { Committer } from '../../wiki/commit/commit';
import { recover } from '../../wiki/commit/journal';
import { withLock } from '../../wiki/commit/lock';
import { stagePages } from '../../wiki/commit/stage';
import type { LogContext } from '../../wiki/compose/log-entry';
import { giveUpPassages } from '../../wiki/edits/scrub';
import { openPage, type Page } from '../../wiki/page/page';
import { buildRooms } from '../build';
import { cleanUp } from '../clean-up';
import { commitWholeWiki } from '../commit';
import { openBuild } from '../open-build';
import { type Snapshot, takeSnapshot, withPages } from '../read/snapshot';
import { stopIfNotesVanished, vanishedNotes } from '../read/vanished';
import { commitChanges, draft, type Round } from '../review/draft';
import { markRejected } from '../review/reject';
import { versionOf } from '../review/show';
import {
  findWaiting,
  idOf,
  keepForUndo,
  readWaiting,
  roomsOfChange,
  saveWaiting,
  type Waiting,
} from '../review/waiting';
import type { Run } from '../run';

/** Writes the accepted changes and records the rejected ones, as one step for undo. It sends nothing. */
export async function decide(host: Host, run: Run, decisions: Decisions): Promise<ReviewReport> {
  const build = await openBuild(host, { ...run, settings: { ...run.settings, model: '' } });
  return withLock(host, async () => {
    await recover(host);
    const read = await takeSnapshot(host, run);
    build.gate.snapshot = read;
    const committer = new Committer(host, read.onDisk);
    const { notices } = await cleanUp(host, read, committer);
    const snapshot = withPages(read, committer.committed.wiki);
    if (!run.confirmRemoval) stopIfNotesVanished(snapshot);

    const waiting = await findWaiting(host, snapshot);
    const named = (ids: string[] = []) =>
      waiting.changes.filter((it) => ids.includes(versionOf(it)));
    const rejected = named(decisions.reject);
    const wanted = named(decisions.accept).filter((change) => !rejected.includes(change));
    const rooms = roomsToUpdate([...wanted, ...rejected], snapshot, waiting);
    const history = { departed: vanishedNotes(snapshot) };
    const accepted = await applyDecisions(
      { rooms, snapshot, build, committer, history, buildRooms },
      waiting,
      wanted,
      rejected,
    );

    const asked = new Set([...(decisions.accept ?? []), ...(decisions.reject ?? [])]).size;
    const outdated = asked - accepted.length - rejected.length;
    if (outdated > 0) notices.push(message('review-outdated', { count: outdated }));
    return {
      accepted: accepted.map(({ path }) => path).sort(),
      rejected: rejected.map(({ path }) => path).sort(),
      outdated,
      left: (await readWaiting(host.store)).length,
      notices: inWords(notices),
    };
  });
}

/** Returns the changes that were written. One is not if its page is edited at that moment. */
async function applyDecisions(
  round: Round,
  waiting: Waiting,
  wanted: Change[],
  rejected: Change[],
) {
  const { snapshot, build, committer, history } = round;
  const { store, clock } = build.host;
  const options = { clock, store, settings: snapshot.settings };
  if (wanted.length + rejected.length === 0) return [];

  const accepted = await commitChanges(round, wanted);
  const left = waiting.changes.filter((it) => !accepted.includes(it) && !rejected.includes(it));
  await saveWaiting(store, left);
  await committer.commit(
    (staged) =>
      stagePages(staged, formerHomes(accepted, withPages(snapshot, staged.wiki)), options),
    history,
  );
  // The merged pages give up what was accepted, and follow any note that changed meanwhile.
  await draft(round, left);
  const now = withPages(snapshot, committer.committed.wiki);
  const marked = await markRejected(rejected.map(idOf), waiting.proposed.wiki, now, clock);
  await committer.commit((staged) => stagePages(staged, marked, options), history);

  const counts = { accepted: accepted.length, rejected: rejected.length };
  const logEntry = (_: unknown, { pages, language }: LogContext) =>
    [
      `## ${timestamp(clock)}\n`,
      `- ${sayIn(language, 'reviewed', counts)}`,
      ...pages.map((line) => `  - ${line}`),
    ].join('\n');
  const isIncomplete = left.length > 0;
  await commitWholeWiki(round, { ...options, isIncomplete, logEntry });
  await keepForUndo(store, waiting.changes);
  return accepted;
}

/** The other pages without the passages that the accepted ones took over, as after half a split. */
function formerHomes(accepted: Change[], { wiki, coverage, pathNow }: Snapshot): Page[] {
  const ids = new Set(accepted.map(idOf));
  const byAccepted = groupBy(wiki.pagesThat('isWritten'), ({ id }) => ids.has(id));
  const taken = coverage(byAccepted.get(true) ?? []);
  return (byAccepted.get(false) ?? []).flatMap((stored) => {
    const { notes, sections } = stored.state;
    const refs = new Set(
      notes.flatMap(({ key, path }) => [...taken.passagesOf(pathNow(path))].map((it) => key + it)),
    );
    const isTaken = (ref: string) => refs.has(ref);
    return sections.some(({ covers }) => covers.some(isTaken))
      ? giveUpPassages(openPage(stored), isTaken)
      : [];
  });
}

/** The rooms of these changes, with only the notes that a build has taken in: it may have left some out. */
function roomsToUpdate(changes: Change[], snapshot: Snapshot, waiting: Waiting) {
  const names = new Set(changes.flatMap((change) => roomsOfChange(change, snapshot, waiting)));
  const recorded = snapshot.coverage(snapshot.wiki.pagesThat('coversNotes'));
  return snapshot.rooms
    .filter(({ name }) => names.has(name))
    .map((room) => ({ ...room, notes: room.notes.filter(({ path }) => recorded.has(path)) }));
}

import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { forgetReplies } from '../llm/cache';
import type { Embedder } from '../llm/embeddings';
import { hasPendingJobs } from '../llm/jobs/record';
import { Postponed } from '../llm/model';
import { openSession, type Session } from '../llm/session';
import { inWords, message } from '../messages/message';
import type { BuildReport } from '../reports';
import { saveExtracts } from '../sources/extract/extractor';
import type { Note } from '../sources/note';
import { append, countsOf, settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { Committer, type Stage } from '../wiki/commit/commit';
import { type History, recover } from '../wiki/commit/journal';
import { withLock } from '../wiki/commit/lock';
import { stageChanges, type Staged, stagePages } from '../wiki/commit/stage';
import { asPostponed, compile, type Compiled, roomGroups } from './compile';
import { NoteGate } from './gate';
import { groupingAdvice } from './grouping';
import { maskOldPages } from './mask-pages';
import { mergedPages } from './merged-pages';
import { removeOptedOut } from './opt-out';
import { PictureReader } from './pictures';
import { forgetPlan } from './plan/saved-plan';
import { countKinds } from './report/kinds';
import { linkingNotice, partlyReadNotices, repairNotices, restoredNotices } from './report/notices';
import { ProgressTracker } from './report/progress';
import {
  buildReport,
  type BuildSoFar,
  entryFor,
  roomReports,
  type RoomResult,
  roomResult,
} from './report/report';
import { changedNotes } from './report/status';
import type { Run } from './run';
import {
  type Room,
  type Snapshot,
  suspiciouslyVanished,
  takeSnapshot,
  vanishedNotes,
  withWiki,
} from './snapshot';
import { buildVectors, embedderFor, withEmbeddings } from './vectors';
import { checkSettings, DoubleCheck } from './verify/double-check';
import { stageWholeWiki } from './whole-wiki';

/** How often a build starts over because a note was moved or kept out while it ran. */
const MAX_RESTARTS = 5;

interface Build {
  host: Host;
  run: Run;
  session?: Session;
  embedder?: Embedder;
  pictures?: PictureReader;
  doubleCheck?: DoubleCheck;
  gate: NoteGate;
  progress: ProgressTracker;
}

/** Where a build stands once a round's rooms are committed. */
interface Round extends BuildSoFar {
  snapshot: Snapshot;
  committer: Committer;
  history: History;
  results: RoomResult[];
}

/** Brings the wiki up to date with the notes. Running it again resumes whatever was left undone. */
export async function build(host: Host, run: Run): Promise<BuildReport> {
  const { settings, apiKey, headers, signal, rebuild: fresh, retry, maxRequests } = run;
  const gate = new NoteGate(host);
  const send = (notes: string[]) => gate.pass(notes).then(run.onRequest);
  const options = { apiKey, headers, signal, fresh, retry, maxRequests, gate: send };
  // Opened first, so that a device without the key writes nothing at all.
  const session = settings.model ? await openSession(host, settings, options) : undefined;
  const checking = checkSettings(settings);
  const second =
    session && settings.doubleCheck && checking !== settings
      ? await openSession(host, checking, { ...options, direct: true, totals: session.totals })
      : undefined;
  const doubleCheck =
    session && settings.doubleCheck
      ? new DoubleCheck(second ?? session, settings.batchSize)
      : undefined;
  const sessions = [session ?? [], second ?? []].flat();

  const embedder = embedderFor(host, run, session, send);
  const progress = new ProgressTracker(host.clock, session, run.onProgress);
  const pictures = session && new PictureReader(host, session, run);
  const report = await withLock(host, () =>
    buildInRounds({ host, run, session, doubleCheck, embedder, pictures, gate, progress }).finally(
      () => settleAll(sessions.map((each) => each.close())),
    ),
  );
  // Closing can add to them, as when a job could not be cancelled.
  const notices = [...sessions, doubleCheck].flatMap((each) => each?.notices ?? []);
  return {
    ...withEmbeddings(report, embedder),
    notices: [...new Set(inWords(notices)), ...report.notices],
  };
}

/** Batch jobs, and a refusal by the gate, lead to further rounds. Each reads the vault afresh. */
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
      givesUp ||
      !(submitted || isRefused) ||
      (run.noWait === true && (await hasPendingJobs(host.store)));
    const report = (staged: Staged) =>
      buildReport(staged, round, run, session, (host.clock.now() - started) / 1000);

    // An app that is closing has no time left, and the next build catches up.
    if (run.signal?.reason !== 'detach') {
      progress.enter('linking');
      const stage: Stage = (staged) =>
        stageWholeWiki(staged, round.snapshot, {
          clock: host.clock,
          store: host.store,
          settings: run.settings,
          isIncomplete: round.postponed.length > 0,
          // Whoever cancels a change of grouping does not want the next build to make it.
          remember: run.signal?.aborted ? undefined : round.snapshot.chosen,
          logEntry: (linked, pages) =>
            isLast ? entryFor(report(linked), pages, host.clock) : undefined,
        });
      await round.committer
        .commit(stage, round.history)
        .catch((error: unknown) => round.notices.push(linkingNotice(error)));
    }
    if (isLast) {
      const { suggestsSubjects } = session ? groupingAdvice(round.snapshot) : {};
      return { ...report(round.committer.committed), suggestsSubjects };
    }
    await session?.wait((job) => progress.enter('waiting', job));
    earlier = round;
  }
}

/** Reads the vault, removes what is opted out, and builds side by side the rooms not yet done. */
async function buildRound(build: Build, earlier?: Partial<Round>): Promise<Round> {
  const { host, run, session, pictures, gate, progress } = build;
  progress.enter('reading');
  await session?.collect();
  const read = await takeSnapshot(host, { ...run, transcripts: pictures?.transcripts });
  gate.snapshot = read;
  await read.rememberKeptOut();
  const usable = usablePaths(read);
  await forgetReplies(host.store, usable);
  await forgetPlan(host.store, usable);
  await saveExtracts(host.store, read.vault.extracts);
  const committer = new Committer(host, read.onDisk, earlier?.committer);
  await committer.commit((staged) => stageChanges(staged, read.repairs, host.clock), {
    departed: vanishedNotes(read),
  });
  const optOutNotices = await removeOptedOut(host, read, committer);
  const maskedOnPages = await maskOldPages(host, read, committer);

  const before = withWiki(read, committer.committed.wiki);
  const count = run.confirmRemoval ? 0 : suspiciouslyVanished(before);
  if (count > 0) throw new RoomWikiError('notes-vanished', message('notes-vanished', { count }));
  const notices = [
    ...(earlier?.notices ?? []),
    ...repairNotices(read),
    ...partlyReadNotices(read),
    ...optOutNotices,
  ];
  // Their text is part of the notes, which are therefore read again.
  if (await pictures?.read(before)) {
    return buildRound(build, { ...earlier, committer, notices });
  }
  const history = { departed: vanishedNotes(before) };
  const commit = (stage: Stage) => committer.commit(stage, history);

  const done = new Set(earlier?.results?.map((result) => result.room));
  const rooms = before.rooms.filter((room) => !done.has(room.name));
  await progress.start(rooms, (room) => changedNotes(room, before, run));
  const groups = roomGroups(rooms, before.settings);
  const outcomes = (
    await settleAll(groups.map((group) => buildRooms(group, before, build, commit)))
  ).flat();
  if (outcomes.every((each) => 'room' in each)) await forgetPlan(host.store);

  const snapshot = withWiki(before, committer.committed.wiki);
  const results = [...(earlier?.results ?? []), ...outcomes.filter((each) => 'room' in each)];
  return {
    snapshot,
    committer,
    history,
    results,
    rooms: await roomReports(snapshot, results, run, host.clock),
    skipped: snapshot.skipped,
    withheld: snapshot.withheld,
    masked: [
      ...new Set([
        ...(earlier?.masked ?? []),
        ...maskedOnPages,
        ...results.flatMap((it) => it.masked),
      ]),
    ].sort(),
    kinds: await countKinds(snapshot),
    postponed: [
      ...(pictures?.postponed ?? []),
      ...outcomes.flatMap((each) => (each instanceof Postponed ? each.reason : [])),
    ],
    notices: [
      ...notices,
      ...(pictures?.notices ?? []),
      ...restoredNotices(snapshot),
      ...(await buildVectors(host, snapshot, build.embedder)),
    ],
  };
}

/** The notes and pictures whose text may stay in the caches. */
function usablePaths({ vault, wiki, isOptedOut }: Snapshot): Set<string> {
  const paths = new Set([vault.notes, ...vault.pictures.values()].flat().map(({ path }) => path));
  for (const record of [...wiki.pages.values()].flatMap((page) => page.state.notes)) {
    if (isOptedOut(record)) paths.delete(record.path);
  }
  return paths;
}

/** Compiles rooms, and commits each job's pages as soon as they are written. */
async function buildRooms(
  rooms: Room[],
  snapshot: Snapshot,
  { host: { clock, store }, run, session: model, doubleCheck, gate, progress }: Build,
  commit: (stage: Stage) => Promise<void>,
): Promise<(RoomResult | Postponed)[]> {
  if (run.signal?.aborted) return [new Postponed('cancelled')];
  const onShareDone = (room: string, share: number) => progress.advance(room, share);
  const jobs = await compile(rooms, snapshot, {
    clock,
    store,
    model,
    check: doubleCheck?.checkClaims,
    rebuild: run.rebuild,
    onShareDone,
  });
  const jobCounts = countsOf(jobs.flatMap((job) => job.rooms));
  const byRoom = new Map<string, Compiled[]>();

  const outcomes = jobs.map(async (job) => {
    const compiled = await job.done;
    const { postponed } = compiled;
    if (postponed && (run.signal?.aborted || postponed.reason === 'kept-out')) return [postponed];
    for (const room of job.rooms) append(byRoom, room, compiled);
    // A room's merged page holds what is left once all pages with its notes are written.
    const through = rooms.filter(
      ({ name }) => job.rooms.includes(name) && byRoom.get(name)?.length === jobCounts.get(name),
    );
    let copied: Note[] = [];
    await commit(async (start) => {
      const staging = { clock, settings: run.settings };
      const staged = await stagePages(start, compiled.pages, staging);
      const now = withWiki(snapshot, staged.wiki, through);
      const merged = await mapInSlices(now.rooms, clock, (room) => mergedPages(room, now, clock));
      copied = merged.flatMap(({ notes }) => notes);
      const paths = [...compiled.pages.flatMap(({ state }) => state.notes), ...copied]
        .map(({ path }) => path)
        .filter((path) => snapshot.files.has(path) && snapshot.isInScope(path));
      await gate.pass(paths);
      return stagePages(
        staged,
        merged.flatMap(({ pages }) => pages),
        staging,
      );
    }).catch((error: unknown) => (compiled.postponed = asPostponed(error)));
    const done = through.filter(
      ({ name }) => !byRoom.get(name)?.some(({ postponed }) => postponed),
    );
    const results = await mapInSlices(done, clock, ({ name }) => {
      progress.finish(name);
      return roomResult(
        name,
        byRoom.get(name)?.flatMap(({ writing }) => writing) ?? [],
        copied,
        clock,
      );
    });
    return [...results, ...(compiled.postponed ? [compiled.postponed] : [])];
  });
  return (await settleAll(outcomes)).flat();
}

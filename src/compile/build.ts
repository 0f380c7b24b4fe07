import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { forgetReplies } from '../llm/cache';
import { hasPendingJobs } from '../llm/jobs/record';
import { Postponed } from '../llm/model';
import { openSession, type Session } from '../llm/session';
import { inWords } from '../messages/message';
import { logEntry } from '../messages/report';
import type { BuildReport } from '../reports';
import { settleAll } from '../util/lists';
import { mapInSlices } from '../util/scheduler';
import { timestamp } from '../util/timestamp';
import { Journal, recover } from '../wiki/commit/journal';
import { withLock } from '../wiki/commit/lock';
import { Publisher } from '../wiki/commit/publisher';
import { fallBack } from './fall-back';
import { finish } from './finish';
import { forget } from './forget';
import { restoredNotices, vanishedNotice } from './report/notices';
import { Reporter } from './report/reporter';
import { changedNotes } from './report/status';
import { Tracker } from './report/tracker';
import type { Run } from './run';
import { type Room, Snapshot } from './snapshot';
import { weave, type Woven } from './weave';

/** Brings the wiki up to date with the notes. Running it again resumes whatever was left undone. */
export async function build(host: Host, run: Run): Promise<BuildReport> {
  const { settings, apiKey, signal, rebuild: fresh, maxRequests } = run;
  // Opened first, so that a device without the key writes nothing at all.
  const session = settings.model
    ? await openSession(host, settings, { apiKey, signal, fresh, maxRequests })
    : undefined;
  const report = await withLock(host, async () => {
    try {
      return await new Build(host, run, session).perform();
    } finally {
      await session?.close();
    }
  });
  // Closing can add to them, as when a job could not be cancelled.
  return { ...report, notices: [...inWords(session?.notices ?? []), ...report.notices] };
}

class Build {
  private readonly journal: Journal;
  private readonly publisher: Publisher;
  private readonly reporter: Reporter;
  private readonly tracker: Tracker;

  constructor(
    private readonly host: Host,
    private readonly run: Run,
    private readonly session: Session | undefined,
  ) {
    this.journal = new Journal(host);
    this.publisher = new Publisher(this.journal, host.clock, run.settings.pageTags);
    this.reporter = new Reporter(host.clock, run, session, this.publisher);
    this.tracker = new Tracker(host.clock, () => this.reporter.requests(), run.onProgress);
  }

  /** With batch jobs there are several rounds, each of which reads the vault afresh. */
  async perform(): Promise<BuildReport> {
    const { run, session, tracker } = this;
    await recover(this.host);
    for (;;) {
      tracker.enter('reading');
      await session?.collect();
      const snapshot = await this.round();
      const pending = !run.signal?.aborted && (await session?.submit());
      // A submission that was refused leaves nothing to wait for, and the next round reports it.
      const last = !pending || (run.noWait === true && (await hasPendingJobs(this.host.store)));
      // An app that is closing has no time left, and the next build catches up.
      if (run.signal?.reason !== 'detach') await this.finish(snapshot, last);
      if (last) return this.reporter.report(snapshot);
      await session?.wait((job) => tracker.enter('waiting', job));
    }
  }

  private async round(): Promise<Snapshot> {
    const { host, run, reporter } = this;
    const snapshot = await Snapshot.take(host, run);
    await forgetReplies(host.store, new Set(snapshot.vault.notes.map((file) => file.path)));
    reporter.addNotices(await forget(host, snapshot, this.journal, this.publisher));
    const vanished = run.confirmRemoval ? 0 : snapshot.suspiciouslyVanished();
    if (vanished > 0) throw new RoomWikiError('notes-vanished', vanishedNotice(vanished));
    this.journal.departed = snapshot.vanished();

    const rooms = snapshot.rooms.filter((room) => !reporter.hasRoom(room));
    const weigh = (room: Room) => [room.name, changedNotes(room, snapshot, run)] as const;
    this.tracker.start(await mapInSlices(rooms, host.clock, weigh));
    reporter.postponed.clear();
    await settleAll(rooms.map((room) => this.buildRoom(room, snapshot)));
    reporter.addNotices(restoredNotices(snapshot));
    await reporter.takeStock(snapshot);
    return snapshot;
  }

  private async buildRoom(room: Room, snapshot: Snapshot): Promise<void> {
    const { run, session: model, publisher, reporter, tracker } = this;
    let woven: Woven;
    let through = true;
    try {
      await snapshot.clock.yieldToUi();
      if (run.signal?.aborted) throw new Postponed('cancelled');
      const onShareDone = (share: number) => tracker.advance(room.name, share);
      woven = await weave(room, { snapshot, model, rebuild: run.rebuild, onShareDone });
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      reporter.postponed.add(error.reason);
      if (run.signal?.aborted) return;
      // Nothing of a half-answered room is published, so that it asks the same again next time.
      woven = await weave(room, { snapshot });
      through = false;
    }

    for (const page of woven.pages) room.pageIds.add(page.id);
    await publisher.publish(snapshot.wiki, woven.pages);
    const merged = await fallBack(room, snapshot);
    for (const page of merged.pages) room.pageIds.add(page.id);
    await publisher.publish(snapshot.wiki, merged.pages);
    if (!through) return;

    await reporter.addRoom(room, snapshot, woven, merged.notes);
    tracker.finish(room.name);
  }

  private async finish(snapshot: Snapshot, last: boolean): Promise<void> {
    const { publisher, reporter } = this;
    const didAnything = () => publisher.applied.length + reporter.requests() > 0;
    this.tracker.enter('linking');
    const notices = await finish(snapshot, publisher, {
      incomplete: reporter.postponed.size > 0,
      logEntry: () =>
        last && didAnything()
          ? logEntry(reporter.report(snapshot), timestamp(snapshot.clock))
          : undefined,
    });
    reporter.addNotices(notices);
  }
}

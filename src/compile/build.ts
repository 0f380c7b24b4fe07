import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { forgetReplies } from '../llm/cache';
import { hasPendingJobs } from '../llm/jobs/record';
import { Postponed } from '../llm/model';
import { openSession, type Session } from '../llm/session';
import { mapInTurns } from '../notes/in-turns';
import { settleAll } from '../notes/lists';
import { Journal, recover } from '../wiki/apply/journal';
import { withLock } from '../wiki/apply/lock';
import { Publisher } from '../wiki/apply/publisher';
import { timestamp } from '../wiki/apply/timestamp';
import { type Room, Survey } from './compare/survey';
import { fallBack } from './fall-back';
import { finish } from './finish';
import { forget } from './forget';
import { logEntry } from './report/log-entry';
import { restoredNotices, vanishedNotice } from './report/notices';
import type { BuildReport } from './report/report';
import { Reporter } from './report/reporter';
import { changedNotes } from './report/status';
import { Tracker } from './report/tracker';
import type { Run } from './run';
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
  return { ...report, notices: [...(session?.notices ?? []), ...report.notices] };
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
      const survey = await this.round();
      const pending = !run.signal?.aborted && (await session?.submit());
      // A submission that was refused leaves nothing to wait for, and the next round reports it.
      const last = !pending || (run.noWait === true && (await hasPendingJobs(this.host.store)));
      // An app that is closing has no time left, and the next build catches up.
      if (run.signal?.reason !== 'detach') await this.finish(survey, last);
      if (last) return this.reporter.report(survey);
      await session?.wait((job) => tracker.enter('waiting', job));
    }
  }

  private async round(): Promise<Survey> {
    const { host, run, reporter } = this;
    const survey = await Survey.take(host, run);
    await forgetReplies(host.store, new Set(survey.vault.notes.map((file) => file.path)));
    reporter.addNotices(await forget(host, survey, this.journal, this.publisher));
    const vanished = run.confirmRemoval ? 0 : survey.suspiciouslyVanished();
    if (vanished > 0) throw new RoomWikiError('notes-vanished', vanishedNotice(vanished));
    this.journal.departed = survey.vanished();

    const rooms = survey.rooms.filter((room) => !reporter.hasRoom(room));
    const weigh = (room: Room) => [room.name, changedNotes(room, survey, run)] as const;
    this.tracker.start(await mapInTurns(rooms, host.clock, weigh));
    reporter.postponed.clear();
    await settleAll(rooms.map((room) => this.buildRoom(room, survey)));
    reporter.addNotices(restoredNotices(survey));
    await reporter.takeStock(survey);
    return survey;
  }

  private async buildRoom(room: Room, survey: Survey): Promise<void> {
    const { run, session: model, publisher, reporter, tracker } = this;
    let woven: Woven;
    let through = true;
    try {
      await survey.clock.breathe();
      if (run.signal?.aborted) throw new Postponed('cancelled');
      const onShareDone = (share: number) => tracker.advance(room.name, share);
      woven = await weave(room, { survey, model, rebuild: run.rebuild, onShareDone });
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      reporter.postponed.add(error.reason);
      if (run.signal?.aborted) return;
      // Nothing of a half-answered room is published, so that it asks the same again next time.
      woven = await weave(room, { survey });
      through = false;
    }

    for (const page of woven.pages) room.pageIds.add(page.id);
    await publisher.publish(survey.wiki, woven.pages);
    const merged = await fallBack(room, survey);
    for (const page of merged.pages) room.pageIds.add(page.id);
    await publisher.publish(survey.wiki, merged.pages);
    if (!through) return;

    await reporter.addRoom(room, survey, woven, merged.notes);
    tracker.finish(room.name);
  }

  private async finish(survey: Survey, last: boolean): Promise<void> {
    const { publisher, reporter } = this;
    const didAnything = () => publisher.applied.length + reporter.requests() > 0;
    this.tracker.enter('linking');
    const notices = await finish(survey, publisher, {
      incomplete: reporter.postponed.size > 0,
      logEntry: () =>
        last && didAnything()
          ? logEntry(reporter.report(survey), timestamp(survey.clock))
          : undefined,
    });
    reporter.addNotices(notices);
  }
}

import { RoomWikiError } from '../errors';
import type { Host } from '../host';
import { forgetReplies } from '../llm/cache';
import { hasPendingJobs } from '../llm/jobs/record';
import { Postponed } from '../llm/model';
import { openSession, type Session } from '../llm/session';
import { noUsage } from '../llm/usage';
import { groupBy, settleAll } from '../notes/lists';
import { combine } from '../wiki/changes';
import { Journal, recover } from '../wiki/journal';
import { withLock } from '../wiki/lock';
import { COLLISION } from '../wiki/merge';
import { Publisher } from '../wiki/publisher';
import { isDefused } from '../wiki/render';
import { timestamp } from '../wiki/timestamp';
import { fallBack } from './fall-back';
import { finish } from './finish';
import { forget } from './forget';
import { noticesAbout, restoredNotices, vanishedNotice } from './notices';
import { Tracker } from './progress';
import type { BuildReport, RoomReport, RoomStatus, Run } from './report';
import { changedNotes, statusOf, totalOf } from './status';
import { logEntry } from './summary';
import { type Room, Survey } from './survey';
import { weave, type Woven } from './weave';

/** How many of a room's dropped statements the report quotes. */
const MAX_QUOTED = 50;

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
  private readonly started: number;
  private readonly journal: Journal;
  private readonly publisher: Publisher;
  private readonly tracker: Tracker;
  private readonly notices = new Set<string>();
  /** The rooms that are through, with what they have to report. */
  private readonly results = new Map<string, Omit<RoomReport, keyof RoomStatus>>();
  private postponed = new Set<Postponed['reason']>();

  constructor(
    private readonly host: Host,
    private readonly run: Run,
    private readonly session: Session | undefined,
  ) {
    this.started = host.clock.now();
    this.journal = new Journal(host);
    this.publisher = new Publisher(this.journal, host.clock, run.settings.pageTags);
    this.tracker = new Tracker(host.clock, () => this.usage().total.requests, run.onProgress);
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
      const last = !pending || (run.noWait && (await hasPendingJobs(this.host.store)));
      // An app that is closing has no time left, and the next build catches up.
      if (run.signal?.reason !== 'detach') await this.finish(survey, last);
      if (last) return this.report(survey);
      await session?.wait((job) => tracker.enter('waiting', job));
    }
  }

  private async round(): Promise<Survey> {
    const { host, run } = this;
    const survey = await Survey.take(host, run);
    await forgetReplies(host.store, new Set(survey.vault.notes.map((file) => file.path)));
    for (const notice of await forget(host, survey, this.journal, this.publisher)) {
      this.notices.add(notice);
    }
    const vanished = run.confirmRemoval ? 0 : survey.suspiciouslyVanished();
    if (vanished > 0) throw new RoomWikiError('notes-vanished', vanishedNotice(vanished));
    this.journal.departed = survey.vanished();

    const rooms = survey.rooms.filter((room) => !this.results.has(room.name));
    const weightOf = (room: Room) =>
      run.rebuild ? room.notes.length : changedNotes(room, survey, this.session !== undefined);
    this.tracker.start(rooms.map((room) => [room.name, weightOf(room)]));
    this.postponed = new Set();
    await settleAll(rooms.map((room) => this.buildRoom(room, survey)));
    for (const notice of restoredNotices(survey)) this.notices.add(notice);
    return survey;
  }

  private async buildRoom(room: Room, survey: Survey): Promise<void> {
    const { run, session: model, publisher, tracker } = this;
    let woven: Woven;
    let through = true;
    try {
      await survey.clock.breathe();
      if (run.signal?.aborted) throw new Postponed('cancelled');
      const onShareDone = (share: number) => tracker.advance(room.name, share);
      woven = await weave(room, { survey, model, rebuild: run.rebuild, onShareDone });
    } catch (error) {
      if (!(error instanceof Postponed)) throw error;
      this.postponed.add(error.reason);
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

    const notes = [...new Set([...woven.notes, ...merged.notes])];
    const defused = notes.filter((note) => note.passages.some(isDefused)).map((note) => note.path);
    // A failure that a second attempt made good is of no concern.
    const failure =
      statusOf(room, survey).state === 'current' && !run.rebuild ? undefined : woven.failure;
    const reasons = [...groupBy(woven.dropped, (statement) => statement.reason)];
    this.results.set(room.name, {
      failure: failure && { kind: failure.kind, message: failure.message },
      dropped: Object.fromEntries(reasons.map(([reason, own]) => [reason, own.length])),
      droppedStatements: woven.dropped.slice(0, MAX_QUOTED),
      defused,
    });
    tracker.finish(room.name);
  }

  private async finish(survey: Survey, last = false): Promise<void> {
    const { publisher } = this;
    const didAnything = () => publisher.applied.length + this.usage().total.requests > 0;
    this.tracker.enter('linking');
    const notices = await finish(survey, publisher, {
      incomplete: this.postponed.size > 0,
      logEntry: () =>
        last && didAnything() ? logEntry(this.report(survey), timestamp(survey.clock)) : undefined,
    });
    for (const notice of notices) this.notices.add(notice);
  }

  private usage(): BuildReport['usage'] {
    return this.session?.usage() ?? noUsage();
  }

  private report(survey: Survey): BuildReport {
    const { publisher, session } = this;
    const rooms = survey.rooms.map((room): RoomReport => {
      const result = this.results.get(room.name) ?? {
        dropped: {},
        droppedStatements: [],
        defused: [],
      };
      return { ...statusOf(room, survey), ...result, ...(result.failure && { state: 'failed' }) };
    });
    const changes = combine(publisher.applied);
    const collisions = (text = '') => text.split(COLLISION).length;
    return {
      outcome: this.outcome(rooms),
      model: session?.name,
      rooms,
      total: totalOf(rooms),
      changes: changes.map(({ path, before, after }) => ({
        path,
        kind: before === undefined ? 'created' : after === undefined ? 'removed' : 'updated',
      })),
      usage: this.usage(),
      cost: session?.cost(),
      seconds: (this.host.clock.now() - this.started) / 1000,
      skipped: survey.skipped,
      notices: [
        ...this.notices,
        ...noticesAbout(survey),
        ...[...publisher.skipped].map(
          (path) =>
            `${path} was edited during the build, so it was not overwritten. Build again to update it.`,
        ),
        ...changes
          .filter(({ before, after }) => collisions(after) > collisions(before))
          .map(
            ({ path }) =>
              `Your edit and the notes collide in ${path}. Both versions are there, marked.`,
          ),
      ],
      index: survey.wiki.ofKind('index')[0]?.path,
    };
  }

  private outcome(rooms: RoomReport[]): BuildReport['outcome'] {
    if (this.run.signal?.aborted && this.postponed.size > 0) return 'cancelled';
    if (this.postponed.has('batch-job')) return 'waiting';
    if (this.postponed.has('cap')) return 'capped';
    return rooms.some((room) => room.failure) ? 'fell-back' : 'done';
  }
}

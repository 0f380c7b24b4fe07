import { Component } from 'obsidian';
import {
  failureLines,
  messageOf,
  percent,
  roomName,
  type RoomStatus,
  say,
  type WikiStatus,
  type Withheld,
} from '../../../index';
import { openIndex } from '../actions';
import { buildWiki, retryFailed } from '../build-flow';
import type { PluginContext } from '../context';
import { progressLine } from '../status';
import { button, onVaultChange, openSettings, pagedList, whenShown } from '../ui';
import { drawChanges, drawToReview } from './changes';

/** Rereading the vault waits for a pause in typing. */
const QUIET_MS = 3000;

/** The rooms and their states, the running build, and what the last one changed. */
export class RoomsTab extends Component {
  /** Brings one drawn row up to date. Rows are kept, so that the keyboard's focus is. */
  private rowUpdates: (() => void)[] = [];
  private reading?: AbortController;
  private readonly actions: HTMLElement;
  private readonly progress: HTMLElement;
  private readonly toReview: HTMLElement;
  private readonly list: HTMLElement;
  private readonly changes: HTMLElement;

  constructor(
    private readonly context: PluginContext,
    private readonly element: HTMLElement,
  ) {
    super();
    this.actions = element.createDiv({ cls: 'room-wiki-actions' });
    this.progress = element.createDiv({ cls: 'room-wiki-progress' });
    this.toReview = element.createDiv({ cls: 'room-wiki-to-review' });
    this.list = element.createDiv({ text: say('progress-reading') });
    this.changes = element.createDiv();
  }

  override onload(): void {
    const { app, builder, preferences } = this.context;
    const build = button(
      this.actions,
      say('command-build'),
      () => buildWiki(this.context),
      'mod-cta',
    );
    button(this.actions, say('command-open-wiki'), () => openIndex(this.context));
    const bar = this.progress.createEl('progress', {
      attr: { 'aria-label': say('progress-label') },
    });
    const label = this.progress.createDiv({ cls: 'room-wiki-muted' });
    button(this.progress, say('cancel'), () => builder.cancel());

    const update = () => {
      const { progress, busy } = builder;
      build.disabled = busy;
      this.progress.hidden = !progress;
      bar.value = progress?.done ?? 0;
      label.setText(progress ? progressLine(progress) : '');
      for (const updateRow of this.rowUpdates) updateRow();
    };
    update();

    const readLater = () => builder.busy || this.read(QUIET_MS);
    this.register(() => this.reading?.abort());
    this.registerEvent(preferences.on('change', readLater));
    this.registerEvent(builder.on('change', update));
    this.registerEvent(builder.on('change', () => builder.busy || this.read(0)));
    onVaultChange(this, app, () => void readLater());
  }

  onShow(): void {
    void this.read(0);
  }

  /** Supersedes any reading that is waiting or under way. */
  private async read(afterMs: number): Promise<void> {
    const { host, wiki } = this.context;
    this.reading?.abort();
    const { signal } = (this.reading = new AbortController());
    await host.clock.sleep(afterMs, signal);
    if (afterMs > 0) await whenShown(this.element, host.clock, signal);
    if (signal.aborted) return;
    try {
      const { status, changes, mayShow } = await wiki().activity({ including: ['not-agreed'] });
      if (signal.aborted) return;
      this.drawRooms(status);
      this.context.builder.setToReview(status.toReview?.length ?? 0);
      drawChanges(this.context, this.changes, changes, mayShow);
    } catch (error) {
      if (signal.aborted) return;
      this.drawRooms({ rooms: [], withheld: [] });
      this.list.setText(messageOf(error));
    }
  }

  private drawRooms({ rooms, withheld, toReview = [] }: WikiStatus): void {
    drawToReview(this.context, this.toReview, toReview);
    this.rowUpdates = [];
    this.list.empty();
    const waiting = new Set(withheld.flatMap((it) => (it.reason === 'not-agreed' ? it.rooms : [])));
    const entries = [...rooms, ...withheld.filter(({ reason }) => reason !== 'not-agreed')];
    if (entries.length === 0) return this.list.setText(say('rooms-none'));
    const nameOf = (entry: RoomStatus | Withheld) => ('room' in entry ? entry.room : entry.path);
    entries.sort((a, b) => nameOf(a).localeCompare(nameOf(b)));
    this.drawFailures(rooms);
    pagedList(this.list, entries, (row, entry) => {
      row.addClass('room-wiki-room');
      row.createSpan({ text: roomName(nameOf(entry)), cls: 'room-wiki-room-name' });
      if ('room' in entry) this.drawRoom(row, entry, waiting.has(entry.room));
      else this.drawWithheld(row, entry);
    });
  }

  /** Each reason once, above the rooms, since one bad key fails them all. */
  private drawFailures(rooms: RoomStatus[]): void {
    const { app, builder } = this.context;
    const behind = rooms.filter(({ state }) => state !== 'current');
    const failed = behind.flatMap(({ room }) => builder.failed.get(room) ?? []);
    if (failed.length === 0) return;
    const box = this.list.createDiv({ cls: 'room-wiki-failures' });
    for (const text of failureLines(failed)) box.createEl('p', { text });
    const actions = box.createDiv({ cls: 'room-wiki-actions' });
    button(actions, say(failed.length > 1 ? 'rooms-retry-all' : 'rooms-retry'), () =>
      retryFailed(this.context),
    );
    button(actions, say('open-settings'), () => openSettings(app));
    const update = () => (box.hidden = builder.progress !== undefined);
    this.rowUpdates.push(update);
    update();
  }

  private drawWithheld(row: HTMLElement, { reason, path, notes, rooms }: Withheld): void {
    const attr = { 'data-state': reason };
    row.createSpan({ text: say(`state-${reason}`), cls: 'room-wiki-badge', attr });
    row.createSpan({ text: say('count-notes', { count: notes }), cls: 'room-wiki-muted' });
    const action = button(row, say('rooms-choose'), () =>
      buildWiki(this.context, {
        rooms: (it) => it === path || rooms.includes(it),
        alwaysAsk: true,
      }),
    );
    action.setAttribute('aria-label', say('rooms-choose-room', { room: roomName(path) }));
  }

  private drawRoom(row: HTMLElement, status: RoomStatus, isWaiting: boolean): void {
    const { room, notes, pages, passages } = status;
    const state = isWaiting && status.state !== 'current' ? 'not-agreed' : status.state;
    const { builder } = this.context;
    const name = roomName(room);
    const share = passages.woven / (passages.woven + passages.verbatim + passages.merged || 1);
    const figures = { notes, pages: pages.length, percent: percent(share) };
    const badge = row.createSpan({ cls: 'room-wiki-badge' });
    row.createEl('progress', { attr: { value: share, 'aria-label': say('rooms-woven', figures) } });
    row.createSpan({ text: say('rooms-figures', figures), cls: 'room-wiki-muted' });
    const failure = builder.failed.get(room)?.failure;
    const action = button(row, say('rooms-build'), () =>
      buildWiki(this.context, { rooms: (it) => it === room, retry: failure !== undefined }),
    );

    const update = () => {
      const live = builder.progress?.rooms.find((it) => it.room === room)?.state;
      const shown = live ?? (failure && state !== 'current' ? 'failed' : state);
      const isFailed = shown === 'failed';
      badge.setText(say(`state-${shown}`));
      badge.setAttribute('data-state', shown);
      badge.title = isFailed ? (failure?.message ?? '') : '';
      action.setText(say(isFailed ? 'rooms-retry' : 'rooms-build'));
      action.setAttribute(
        'aria-label',
        say(isFailed ? 'rooms-retry-room' : 'rooms-build-room', { room: name }),
      );
      action.hidden = shown === 'current' || shown === 'review' || builder.busy;
    };
    this.rowUpdates.push(update);
    update();
  }
}

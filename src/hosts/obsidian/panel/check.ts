import { Component } from 'obsidian';
import { type CheckReport, messageOf, roomName, say, shortList } from '../../../index';
import { buildWiki } from '../build-flow';
import type { PluginContext } from '../context';
import { progressLine } from '../status';
import { button, fileLink, pagedList, whenShown } from '../ui';

/** A finding about hundreds of notes links to the first few. */
const MOST_NOTES = 10;
const MOST_ROOMS = 20;

const MENDED_BY_BUILDING: CheckReport['findings'][number]['kind'][] = [
  'uncovered',
  'stale',
  'missing-source',
  'opted-out',
  'dead-link',
  'damaged-state',
];

/** The health check's report. It stays open while the user follows its links. */
export class CheckTab extends Component {
  private checking?: AbortController;
  private readonly build: HTMLButtonElement;
  private readonly again: HTMLButtonElement;
  private readonly verdict: HTMLElement;
  private readonly findings: HTMLElement;

  constructor(
    private readonly context: PluginContext,
    private readonly element: HTMLElement,
  ) {
    super();
    const actions = element.createDiv({ cls: 'room-wiki-actions' });
    this.build = button(actions, say('command-build'), () => buildWiki(context), 'mod-cta');
    this.again = button(actions, say('check-again'), () => this.run());
    this.verdict = element.createEl('p', { attr: { role: 'status' } });
    this.findings = element.createDiv();
  }

  override onload(): void {
    this.register(() => this.checking?.abort());
    // Another tab is in front otherwise, and this one checks when it is shown.
    this.registerEvent(this.context.builder.on('change', () => this.element.hidden || this.run()));
  }

  onShow(): void {
    void this.run();
  }

  /** Supersedes any check that is under way. During a build it shows that, and checks afterwards. */
  private async run(): Promise<void> {
    const { host, wiki, builder } = this.context;
    this.checking?.abort();
    const { signal } = (this.checking = new AbortController());
    this.build.hidden = this.again.disabled = true;
    this.verdict.setText(builder.progress ? progressLine(builder.progress) : say('check-running'));
    this.findings.empty();
    if (builder.busy) return;
    await whenShown(this.element, host.clock, signal);
    if (signal.aborted) return;
    const result = await wiki().check().catch(messageOf);
    if (signal.aborted) return;
    this.again.disabled = false;
    if (typeof result === 'string') this.verdict.setText(result);
    else this.draw(result);
  }

  private draw({ findings, mergedRooms, leftOut }: CheckReport): void {
    const { app } = this.context;
    const problems = findings.filter(({ severity }) => severity === 'problem').length;
    this.build.hidden = !findings.some(({ kind }) => MENDED_BY_BUILDING.includes(kind));
    const remarks = findings.length - problems;
    const verdict = problems > 0 ? 'check-failed' : 'check-passed';
    this.verdict.setText(say(remarks > 0 ? `${verdict}-remarks` : verdict, { problems, remarks }));
    for (const [rooms, code] of [
      [leftOut, 'check-left-out'],
      [mergedRooms, 'check-merged'],
    ] as const) {
      if (rooms.length === 0) continue;
      const names = rooms.map((room) => roomName(room));
      const text = say(code, { rooms: shortList(names, MOST_ROOMS) });
      this.findings.createEl('p', { text, cls: 'room-wiki-muted' });
    }

    pagedList(this.findings, findings, (row, finding) => {
      const { severity, page, notes, message, advice } = finding;
      row.addClass('room-wiki-finding', `is-${severity}`);
      if (page) fileLink(app, row, page);
      row.createDiv({ text: message });
      for (const note of notes.slice(0, MOST_NOTES)) {
        fileLink(app, row, note).addClass('room-wiki-note');
      }
      if (notes.length > MOST_NOTES) {
        row.createDiv({
          text: say('and-more', { count: notes.length - MOST_NOTES }),
          cls: 'room-wiki-muted',
        });
      }
      row.createDiv({ text: advice, cls: 'room-wiki-muted' });
    });
  }
}

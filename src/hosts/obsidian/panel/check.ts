import { Component } from 'obsidian';
import { type CheckReport, messageOf, roomName } from '../../../index';
import type { PluginContext } from '../context';
import { strings } from '../strings';
import { button, fileLink, pagedList } from '../ui';

const words = strings.check;

/** A finding about hundreds of notes links to the first few. */
const MOST_NOTES = 10;

/** The health check's report. It stays open while the user follows its links. */
export class CheckTab extends Component {
  private readonly again: HTMLButtonElement;
  private readonly verdict: HTMLElement;
  private readonly findings: HTMLElement;

  constructor(
    private readonly context: PluginContext,
    element: HTMLElement,
  ) {
    super();
    const actions = element.createDiv({ cls: 'room-wiki-actions' });
    this.again = button(actions, words.again, () => this.run());
    this.verdict = element.createEl('p', { attr: { role: 'status' } });
    this.findings = element.createDiv();
  }

  onShow(): void {
    void this.run();
  }

  private async run(): Promise<void> {
    if (this.again.disabled) return;
    this.again.disabled = true;
    this.verdict.setText(words.running);
    this.findings.empty();
    try {
      this.draw(await this.context.wiki().check());
    } catch (error) {
      this.verdict.setText(messageOf(error));
    } finally {
      this.again.disabled = false;
    }
  }

  private draw({ findings, mergedRooms, leftOut }: CheckReport): void {
    const { app } = this.context;
    const problems = findings.filter(({ severity }) => severity === 'problem').length;
    this.verdict.setText(words.verdict(problems, findings.length - problems));
    for (const [rooms, word] of [
      [leftOut, words.leftOut],
      [mergedRooms, words.merged],
    ] as const) {
      if (rooms.length === 0) continue;
      this.findings.createEl('p', { text: word(rooms.map(roomName)), cls: 'room-wiki-muted' });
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
        row.createDiv({ text: strings.andMore(notes.length - MOST_NOTES), cls: 'room-wiki-muted' });
      }
      row.createDiv({ text: advice, cls: 'room-wiki-muted' });
    });
  }
}

import { Component } from 'obsidian';
import { type Answer, type Asker, type Hit, messageOf, say } from '../../../index';
import { chooseRooms, rowsOf } from '../choose-rooms';
import { EVERY_REASON, prepareConsent } from '../consent';
import type { PluginContext } from '../context';
import { ensureKey } from '../dialogs/setup';
import {
  button,
  fileLink,
  labelOf,
  link,
  notify,
  onEnter,
  onVaultChange,
  openFile,
  openSettings,
  pagedList,
} from '../ui';
import { drawAnswer, followLinksIn } from './answer';

/** A conversation with the notes. */
export class AskTab extends Component {
  private earlier: Answer[] = [];
  private asking?: AbortController;
  /** Indexing is slow, so it is kept until a note changes, or the settings that `key` stands for. */
  private index?: { asker: Promise<Asker>; key: string };
  private readonly thread: HTMLElement;
  private readonly input: HTMLTextAreaElement;
  private readonly submit: HTMLButtonElement;
  private readonly reset: HTMLButtonElement;

  constructor(
    private readonly context: PluginContext,
    element: HTMLElement,
  ) {
    super();
    this.thread = element.createDiv({
      cls: 'room-wiki-thread',
      attr: { 'aria-live': 'polite', 'data-intro': say('ask-intro') },
    });
    this.input = element.createEl('textarea', {
      attr: { rows: 2, 'aria-label': say('ask-question') },
    });
    const actions = element.createDiv({ cls: 'room-wiki-actions' });
    const askOrStop = () => (this.asking ? this.asking.abort() : this.ask());
    this.submit = button(actions, say('ask-submit'), askOrStop, 'mod-cta');
    this.reset = button(actions, say('ask-reset'), () => {
      this.earlier = [];
      this.thread.empty();
      this.onShow();
    });
  }

  override onload(): void {
    const { app } = this.context;
    this.register(() => this.asking?.abort());
    onVaultChange(this, app, () => (this.index = undefined));
    onEnter(this.input, () => this.ask());
    followLinksIn(this.thread, this, app);
  }

  onShow(): void {
    this.updateControls();
    this.revealNewest();
    this.input.focus();
  }

  private updateControls(): void {
    this.submit.setText(say(this.asking ? 'cancel' : 'ask-submit'));
    this.reset.hidden = this.asking !== undefined || this.thread.childElementCount === 0;
    this.input.placeholder = say(this.earlier.length > 0 ? 'ask-follow-up' : 'ask-placeholder');
  }

  private async ask(): Promise<void> {
    const question = this.input.value.trim();
    if (!question || this.asking) return;
    const { signal } = (this.asking = new AbortController());
    const turn = this.thread.createDiv({ cls: 'room-wiki-turn' });
    turn.createDiv({ text: question, cls: 'room-wiki-question' });
    const body = turn.createDiv();
    body.createEl('p', { text: say('ask-searching'), cls: 'room-wiki-muted' });
    this.input.value = '';
    this.updateControls();
    this.revealNewest();

    let answer: Answer | undefined;
    try {
      answer = await this.answerTo(question, signal);
      if (answer) await this.draw(body, answer);
      else turn.remove();
    } catch (error) {
      if (signal.aborted) turn.remove();
      body.empty();
      body.createEl('p', { text: messageOf(error), cls: 'room-wiki-error' });
    }
    if (answer && answer.outcome !== 'failed') this.earlier.push(answer);
    else this.input.value ||= question;
    this.asking = undefined;
    this.updateControls();
    this.revealNewest();
  }

  /** Scrolls as far as shows the whole turn, or its start if it is longer than the thread's box. */
  private revealNewest(): void {
    this.thread.scrollTop = (this.thread.lastElementChild as HTMLElement | null)?.offsetTop ?? 0;
  }

  /** Undefined if the user gave up. */
  private async answerTo(question: string, signal: AbortSignal): Promise<Answer | undefined> {
    const { context } = this;
    const { wiki, preferences } = context;
    if (!(await ensureKey(context, signal))) return undefined;
    await prepareConsent(context);
    const { settings, keyWarning } = preferences;
    if (settings.model && keyWarning) notify(keyWarning);

    const { withheld } = await this.currentAsker();
    if (withheld.some(({ reason }) => reason === 'not-agreed')) {
      const preview = await wiki().preview({ including: EVERY_REASON, signal });
      const rows = rowsOf(preview, preferences.rooms);
      if (!(await chooseRooms(context, preview, rows, 'ask', signal))) return undefined;
    }
    const asker = await this.currentAsker();
    const answer = await asker.ask(question, { earlier: this.earlier, signal });
    return signal.aborted ? undefined : answer;
  }

  private async currentAsker(): Promise<Asker> {
    const { host, wiki, preferences } = this.context;
    const { settings, choices, destination, credentials } = preferences;
    const excluded = await host.files.excludedByObsidian();
    const key = JSON.stringify([settings, choices, destination, credentials, excluded]);
    if (this.index?.key !== key) {
      this.index = { asker: wiki().openAsker(), key };
      this.index.asker.catch(() => (this.index = undefined));
    }
    return this.index.asker;
  }

  private async draw(body: HTMLElement, answer: Answer): Promise<void> {
    const { app, wiki } = this.context;
    body.empty();
    if (answer.outcome !== 'answered') {
      const cls = answer.outcome === 'failed' ? 'room-wiki-error' : 'room-wiki-muted';
      body.createEl('p', { text: answer.message ?? say(`ask-${answer.outcome}`), cls });
      if (answer.outcome === 'failed') button(body, say('open-settings'), () => openSettings(app));
      if (answer.hits.length > 0)
        body.createEl('p', { text: say('ask-closest'), cls: 'room-wiki-muted' });
      return pagedList(body, answer.hits, (row, hit) => this.drawHit(row, hit));
    }

    // It stands first, since a long answer is shown from its start.
    if (answer.dropped) {
      const details = body.createEl('details', { cls: 'room-wiki-muted' });
      details.createEl('summary', { text: answer.message, cls: 'room-wiki-warning' });
      pagedList(details, answer.dropped, (row, text) => row.createEl('del', { text }));
    } else if (answer.message) {
      body.createEl('p', { text: answer.message, cls: 'room-wiki-warning' });
    }
    await drawAnswer(app, body, answer, this);
    const save = button(body, say('ask-save'), async () => {
      save.disabled = true;
      try {
        await openFile(app, await wiki().saveAnswer(answer));
        save.setText(say('ask-saved'));
      } catch (error) {
        save.disabled = false;
        throw error;
      }
    });
  }

  /** A passage is shown as text, because rendering it would run any script that it holds. */
  private drawHit(row: HTMLElement, { note, passage, page }: Hit): void {
    const { app } = this.context;
    row.addClass('room-wiki-hit');
    fileLink(app, row, note);
    row.createDiv({ text: passage, cls: 'room-wiki-passage' });
    if (page)
      link(
        row.createDiv({ cls: 'room-wiki-muted' }),
        say('ask-in-page', { page: labelOf(page) }),
        () => openFile(app, page),
      );
  }
}

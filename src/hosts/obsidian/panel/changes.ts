import { type ChangedPage, droppedLines, kindOfChange, say, summarize } from '../../../index';
import { undoBuild } from '../actions';
import type { PluginContext } from '../context';
import { type PageChange, showDiff } from '../dialogs/diff';
import { reviewChanges } from '../review';
import { button, fileLink, labelOf, link, pagedList } from '../ui';

/** The rooms stand below them, and should stay in sight. */
const TO_REVIEW_SHOWN = 5;

/** The pages whose changes wait for review. */
export function drawToReview(
  context: PluginContext,
  parent: HTMLElement,
  pages: ChangedPage[],
): void {
  parent.empty();
  if (pages.length === 0) return;
  const heading = parent.createDiv({ cls: 'room-wiki-heading' });
  heading.createEl('h4', { text: say('state-review') });
  button(heading, say('review-open'), () => reviewChanges(context), 'mod-cta');
  const drawRow = (row: HTMLElement, { path, kind }: ChangedPage) => {
    row.addClass('room-wiki-change');
    const open = link(row, labelOf(path), () => reviewChanges(context, path));
    open.setAttribute('aria-label', say('review-open-page', { path }));
    row.createSpan({ text: say(`changes-${kind}`), cls: 'room-wiki-badge' });
  };
  pagedList(parent, pages, drawRow, TO_REVIEW_SHOWN);
}

/** The last build's summary, and the pages that it changed. */
export function drawChanges(
  context: PluginContext,
  parent: HTMLElement,
  changes: PageChange[],
  mayShow: boolean,
): void {
  const { app, builder } = context;
  parent.empty();
  if (changes.length === 0 && !builder.report) return;

  const heading = parent.createDiv({ cls: 'room-wiki-heading' });
  heading.createEl('h4', { text: say('changes-title') });
  if (changes.length > 0) button(heading, say('changes-undo'), () => undoBuild(context));
  // A summary and a page's name can quote a note too.
  if (!mayShow)
    return void parent.createEl('p', { text: say('changes-hidden'), cls: 'room-wiki-muted' });
  if (builder.report) {
    const [headline, ...rest] = summarize(builder.report, { howToRead: say('how-to-read') });
    const details = parent.createEl('details', { cls: 'room-wiki-muted' });
    details.createEl('summary', { text: headline });
    for (const text of rest) details.createEl('p', { text });
    const dropped = droppedLines(builder.report);
    if (dropped.length > 0) {
      const list = parent.createEl('details', { cls: 'room-wiki-muted' });
      list.createEl('summary', { text: say('changes-dropped', { count: dropped.length }) });
      pagedList(list, dropped, (row, text) => row.setText(text));
    }
  }

  const byPath = [...changes].sort((a, b) => a.path.localeCompare(b.path));
  pagedList(parent, byPath, (row, change) => {
    const [{ path }, kind] = [change, kindOfChange(change)];
    row.addClass('room-wiki-change');
    if (kind === 'removed') row.createSpan({ text: labelOf(path) });
    else fileLink(app, row, path);
    row.createSpan({ text: say(`changes-${kind}`), cls: 'room-wiki-badge' });
    const diff = button(row, say('changes-diff'), () => showDiff(context, change));
    diff.setAttribute('aria-label', say('changes-diff-of', { path }));
  });
}

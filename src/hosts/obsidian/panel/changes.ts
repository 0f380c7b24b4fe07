import { droppedLines, summarize } from '../../../index';
import { undoBuild } from '../actions';
import type { PluginContext } from '../context';
import { type PageChange, showDiff } from '../dialogs/diff';
import { strings } from '../strings';
import { button, fileLink, labelOf, pagedList } from '../ui';

const words = strings.changes;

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
  heading.createEl('h4', { text: words.title });
  if (changes.length > 0) button(heading, words.undo, () => undoBuild(context));
  // A summary and a page's name can quote a note too.
  if (!mayShow) return void parent.createEl('p', { text: words.hidden, cls: 'room-wiki-muted' });
  if (builder.report) {
    const [headline, ...rest] = summarize(builder.report, { howToRead: strings.howToRead });
    const details = parent.createEl('details', { cls: 'room-wiki-muted' });
    details.createEl('summary', { text: headline });
    for (const text of rest) details.createEl('p', { text });
    const dropped = droppedLines(builder.report);
    if (dropped.length > 0) {
      const list = parent.createEl('details', { cls: 'room-wiki-muted' });
      list.createEl('summary', { text: words.dropped(dropped.length) });
      pagedList(list, dropped, (row, text) => row.setText(text));
    }
  }

  const byPath = [...changes].sort((a, b) => a.path.localeCompare(b.path));
  pagedList(parent, byPath, (row, change) => {
    const { path, before, after } = change;
    const kind = before === undefined ? 'created' : after === undefined ? 'removed' : 'updated';
    row.addClass('room-wiki-change');
    if (kind === 'removed') row.createSpan({ text: labelOf(path) });
    else fileLink(app, row, path);
    row.createSpan({ text: words.kinds[kind], cls: 'room-wiki-badge' });
    const diff = button(row, words.diff, () => showDiff(context, change));
    diff.setAttribute('aria-label', words.diffOf(path));
  });
}

import {
  type BuildOptions,
  dollars,
  duration,
  type OutlineEdit,
  type ProposedOutline,
  type ProposedPage,
  roomName,
  say,
  shortList,
} from '../../../index';
import type { PluginContext } from '../context';
import { button, labelOf, notify, pagedList } from '../ui';
import { type Dialog, showDialog } from './dialog';
import { pageField, showForm, textField } from './form';

const ROWS_AT_FIRST = 100;

/** Plans, and lets the user edit the proposed pages. Resolves with whether to write them now. */
export async function agreeOnOutline(
  context: PluginContext,
  options: BuildOptions,
  signal: AbortSignal,
): Promise<boolean> {
  const planned = await whilePlanning(context, options, signal);
  if (!planned) return false;
  const { outline, estimate } = planned;
  if (outline.pages.length === 0) return true;

  const edits: OutlineEdit[] = [];
  const answer = await showDialog<'write' | 'discard'>(
    context.app,
    say('outline-title'),
    signal,
    (dialog) => {
      for (const text of [say('outline-text'), estimate, ...outline.notices])
        dialog.body.createEl('p', { text });
      drawOutline(context, dialog, outline, edits, signal);
    },
  );
  if (answer === 'discard') await context.wiki().discardOutline();
  else await context.wiki().editOutline(edits);
  if (!answer && !signal.aborted)
    notify(say(outline.rebuild ? 'outline-kept-for-rebuild' : 'outline-kept'));
  return answer === 'write';
}

/** Closing the dialog that this shows cancels the planning. */
async function whilePlanning(
  { app, wiki, preferences }: PluginContext,
  given: BuildOptions,
  task: AbortSignal,
) {
  const stop = new AbortController();
  const options = { ...given, signal: stop.signal };
  let close: (() => void) | undefined;
  void showDialog(app, say('outline-title'), task, ({ body, buttons, finish }) => {
    body.createEl('p', { text: say('outline-planning') });
    button(buttons, say('cancel'), () => finish());
    close = finish;
  }).then(() => stop.abort());
  try {
    const outline = await wiki().planOutline(options);
    const { total } = await wiki().preview(options);
    const { requests, seconds } = total;
    const cost = (preferences.settings.batchApi ? total.batchCost : undefined) ?? total.cost;
    const size = { requests, time: duration(seconds) };
    const estimate =
      cost === undefined
        ? say('outline-cost-unpriced', size)
        : say('outline-cost', { ...size, cost: dollars(cost) });
    return stop.signal.aborted ? undefined : { outline, estimate };
  } catch (error) {
    if (!stop.signal.aborted) throw error;
    return undefined;
  } finally {
    close?.();
  }
}

/** The edits are only tried out while the dialog is open, so that each can be taken back. */
function drawOutline(
  { app, wiki }: PluginContext,
  { body, buttons, finish }: Dialog<'write' | 'discard'>,
  outline: ProposedOutline,
  edits: OutlineEdit[],
  signal: AbortSignal,
): void {
  const list = body.createDiv({ cls: 'room-wiki-outline' });
  const apply = async (wanted: OutlineEdit[]) => {
    const { pages } = await wiki().editOutline(wanted, { dryRun: true });
    edits.splice(0, edits.length, ...wanted);
    draw(pages);
  };
  const ask = (title: string, action: string, fields: (body: HTMLElement) => () => OutlineEdit) =>
    showForm(app, { title, action }, signal, (form) => {
      const read = fields(form);
      return () => apply([...edits, read()]);
    });

  const drawActions = (actions: HTMLElement, page: ProposedPage, pages: ProposedPage[]) => {
    const { name, title, room } = page;
    const add = (text: string, label: string, action: () => unknown) =>
      button(actions, text, action).setAttribute('aria-label', label);
    add(say('outline-rename'), say('outline-rename-page', page), () =>
      ask(say('outline-rename-page', page), say('outline-rename'), (form) => {
        const typed = textField(form, say('steer-title'), '', title);
        return () => ({ page: name, title: typed() });
      }),
    );
    const spans = (other: ProposedPage) =>
      outline.grouping === 'subjects' && (other.room === undefined || !other.exists);
    const others = pages.filter((it) => it !== page && (it.room === room || spans(it)));
    if (others.length > 0) {
      add(say('outline-merge'), say('merge-title', page), () =>
        ask(say('merge-title', page), say('outline-merge'), (form) => {
          const chosen = pageField(form, others);
          return () => ({ page: name, into: chosen() });
        }),
      );
    }
    if (!page.isForOtherNotes)
      add(say('outline-drop'), say('outline-drop-page', page), () =>
        apply([...edits, { page: name, drop: true }]),
      );
  };

  const draw = (pages: ProposedPage[]) => {
    const { scrollTop } = body;
    const shown = list.querySelectorAll('li').length;
    undo.disabled = edits.length === 0;
    list.empty();
    const drawRow = (row: HTMLElement, page: ProposedPage) => {
      const name = row.createDiv();
      name.createSpan({ text: page.title, cls: 'room-wiki-room-name' });
      const room = page.room === undefined ? say('heading-subjects') : roomName(page.room);
      name.createSpan({ text: room, cls: 'room-wiki-muted' });
      if (page.exists)
        return void row.createDiv({ text: say('outline-stays'), cls: 'room-wiki-muted' });
      drawActions(row.createDiv({ cls: 'room-wiki-actions' }), page, pages);
      const notes = row.createEl('details', { cls: 'room-wiki-muted' });
      const names = page.notes.map((path) => labelOf(path.slice(path.lastIndexOf('/') + 1)));
      notes.createEl('summary', {
        text: say('outline-notes', { count: names.length, names: shortList(names, 3) }),
      });
      notes.createDiv({ text: page.notes.map(labelOf).join('\n') });
    };
    // An edit draws the list again, and must not hide the row that it was made on.
    pagedList(list, pages, drawRow, Math.max(shown, ROWS_AT_FIRST));
    body.scrollTop = scrollTop;
  };

  button(buttons, say('outline-write'), () => finish('write'), 'mod-cta');
  const undo = button(buttons, say('outline-undo'), () => apply(edits.slice(0, -1)));
  button(buttons, say('outline-discard'), () => finish('discard'));
  button(buttons, say('outline-later'), () => finish());
  draw(outline.pages);
}

import { type App, Setting } from 'obsidian';
import { messageOf, type ProposedPage, roomName, say } from '../../../index';
import { alertLine, button, labelControl, onEnter } from '../ui';
import { type Dialog, showDialog } from './dialog';

/**
 * Resolves with what the fields give, or with undefined if the form is dismissed. `draw` returns
 * what reads them. An error of that is shown, and the form stays.
 */
export function showForm<T>(
  app: App,
  { title, action }: { title: string; action: string },
  signal: AbortSignal,
  draw: (body: HTMLElement) => () => Promise<T>,
): Promise<T | undefined> {
  return showDialog<T>(app, title, signal, (dialog) => {
    const { body, buttons, finish } = dialog;
    const read = draw(body);
    const error = errorLine(dialog);
    const submit = async () => {
      if (proceed.disabled) return;
      proceed.disabled = true;
      try {
        finish(await read());
      } catch (cause) {
        error.setText(messageOf(cause));
      }
      proceed.disabled = false;
    };
    const proceed = button(buttons, action, submit, 'mod-cta');
    button(buttons, say('cancel'), () => finish());
    for (const field of Array.from(body.querySelectorAll<HTMLElement>('input, textarea')))
      onEnter(field, submit);
  });
}

/** A line beside the buttons, which is emptied when a field changes. */
export function errorLine<T>({ body, buttons }: Dialog<T>): HTMLElement {
  const line = alertLine(buttons, 'error');
  // Captured, since the event of a chosen suggestion does not bubble.
  for (const event of ['input', 'change']) body.addEventListener(event, () => line.empty(), true);
  return line;
}

// Each field returns a function that gives its value.

export function textField(body: HTMLElement, name: string, note = '', value = ''): () => string {
  const row = new Setting(body).setName(name).setDesc(note);
  row.addText((text) => text.setValue(value).onChange((typed) => (value = typed)));
  labelControl(row, name);
  return () => value;
}

/** `options` are values with their labels. The first is chosen at the start. */
export function listField(
  body: HTMLElement,
  name: string,
  options: [value: string, label: string][],
  note = '',
): () => string {
  let [value = ''] = options[0] ?? [];
  const row = new Setting(body).setName(name).setDesc(note);
  row.addDropdown((list) => {
    for (const [own, label] of options) list.addOptions({ [own]: label });
    list.onChange((chosen) => (value = chosen));
  });
  labelControl(row, name);
  return () => value;
}

/** A choice among pages, which gives the `name` of one. Reading it throws until one is chosen. */
export function pageField(
  body: HTMLElement,
  pages: Pick<ProposedPage, 'name' | 'title' | 'room'>[],
): () => string {
  const options = pages.map(({ name, title, room }): [string, string] => [
    name,
    room === undefined ? title : `${title} · ${roomName(room)}`,
  ]);
  const chosen = listField(body, say('steer-target'), [['', say('steer-choose-page')], ...options]);
  return () => {
    if (!chosen()) throw new Error(say('steer-needs-target'));
    return chosen();
  };
}

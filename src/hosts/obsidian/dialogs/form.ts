import { type App, Setting } from 'obsidian';
import { messageOf, type PageShape, roomName, say } from '../../../index';
import { labelControl } from '../settings/fields';
import { button, onEnter } from '../ui';
import { showDialog } from './dialog';

export interface Form<T> {
  title: string;
  action: string;
  /** Draws the fields, and returns what reads them. An error of that is shown, and the form stays. */
  draw: (body: HTMLElement) => () => Promise<T>;
}

/** Resolves with what the fields give, or with undefined if the form is dismissed. */
export function showForm<T>(app: App, form: Form<T>, signal: AbortSignal): Promise<T | undefined> {
  return showDialog<T>(app, form.title, signal, ({ body, buttons, finish }) => {
    const read = form.draw(body);
    const error = buttons.createDiv({ cls: 'room-wiki-error', attr: { role: 'alert' } });
    const submit = async () => {
      if (action.disabled) return;
      action.disabled = true;
      try {
        finish(await read());
      } catch (cause) {
        error.setText(messageOf(cause));
      }
      action.disabled = false;
    };
    const action = button(buttons, form.action, submit, 'mod-cta');
    button(buttons, say('cancel'), () => finish());
    for (const field of Array.from(body.querySelectorAll<HTMLElement>('input, textarea')))
      onEnter(field, submit);
  });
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

/** A choice among pages, each with the value that names it. Reading it throws until one is chosen. */
export function pageField(
  body: HTMLElement,
  pages: [value: string, page: Pick<PageShape, 'title' | 'room'>][],
): () => string {
  const options = pages.map(([value, { title, room }]): [string, string] => [
    value,
    room === undefined ? title : `${title} · ${roomName(room)}`,
  ]);
  const chosen = listField(body, say('steer-target'), [['', say('steer-choose-page')], ...options]);
  return () => {
    if (!chosen()) throw new Error(say('steer-needs-target'));
    return chosen();
  };
}

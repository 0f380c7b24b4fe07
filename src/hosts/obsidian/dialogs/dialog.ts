import { type App, Modal } from 'obsidian';
import { say } from '../../../index';
import { button } from '../ui';

export interface Dialog<T> {
  body: HTMLElement;
  buttons: HTMLElement;
  /** Closes the dialog with this result. */
  finish: (result?: T) => void;
}

/** Resolves when the dialog closes: with undefined if it was dismissed, or `signal` aborted. */
export function showDialog<T>(
  app: App,
  title: string,
  signal: AbortSignal,
  draw: (dialog: Dialog<T>) => void,
): Promise<T | undefined> {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve(undefined);
    const modal = new Modal(app);
    const dismiss = () => modal.close();
    signal.addEventListener('abort', dismiss);
    modal.onClose = () => {
      signal.removeEventListener('abort', dismiss);
      resolve(undefined);
    };
    modal.setTitle(title);
    modal.modalEl.addClass('room-wiki-dialog');
    draw({
      body: modal.contentEl.createDiv({ cls: 'room-wiki-dialog-body' }),
      buttons: modal.contentEl.createDiv({ cls: 'modal-button-container' }),
      finish(result) {
        resolve(result);
        modal.close();
      },
    });
    modal.open();
  });
}

export async function askToConfirm(
  app: App,
  question: { title: string; text: string; action: string },
  signal: AbortSignal,
): Promise<boolean> {
  const answer = await showDialog<true>(app, question.title, signal, (dialog) => {
    dialog.body.createEl('p', { text: question.text });
    button(dialog.buttons, say('cancel'), () => dialog.finish());
    button(dialog.buttons, question.action, () => dialog.finish(true), 'mod-warning');
  });
  return answer ?? false;
}

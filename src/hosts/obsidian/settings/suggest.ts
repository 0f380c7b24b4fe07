import { AbstractInputSuggest, type App } from 'obsidian';

export interface Suggestion {
  name: string;
  note?: string;
}

/** Offers completions under a text field. A choice arrives as if it had been typed. */
export class Suggest extends AbstractInputSuggest<Suggestion> {
  constructor(
    app: App,
    private readonly input: HTMLInputElement,
    private readonly candidates: () => Suggestion[] | Promise<Suggestion[]>,
    private readonly onChosen?: () => void,
  ) {
    super(app, input);
  }

  protected async getSuggestions(query: string): Promise<Suggestion[]> {
    const wanted = query.trim().toLowerCase();
    return (await this.candidates()).filter(({ name }) => name.toLowerCase().includes(wanted));
  }

  renderSuggestion({ name, note }: Suggestion, element: HTMLElement): void {
    element.createDiv({ text: name });
    if (note) element.createEl('small', { text: note, cls: 'room-wiki-muted' });
  }

  override selectSuggestion({ name }: Suggestion): void {
    this.setValue(name);
    this.input.dispatchEvent(new Event('input'));
    this.onChosen?.();
    this.close();
  }
}

export function suggestFolders(app: App, input: HTMLInputElement, onChosen?: () => void): void {
  const folders = () =>
    app.vault
      .getAllFolders()
      .map(({ path }) => path)
      .sort()
      .map((name) => ({ name }));
  new Suggest(app, input, folders, onChosen);
}

import { AbstractInputSuggest, type App } from 'obsidian';

/** Offers completions under a text field. A choice arrives as if it had been typed. */
export class Suggest extends AbstractInputSuggest<string> {
  constructor(
    app: App,
    private readonly input: HTMLInputElement,
    private readonly candidates: () => string[] | Promise<string[]>,
  ) {
    super(app, input);
  }

  protected async getSuggestions(query: string): Promise<string[]> {
    const wanted = query.trim().toLowerCase();
    return (await this.candidates()).filter((name) => name.toLowerCase().includes(wanted));
  }

  renderSuggestion(name: string, element: HTMLElement): void {
    element.setText(name);
  }

  override selectSuggestion(name: string): void {
    this.setValue(name);
    this.input.dispatchEvent(new Event('input'));
    this.close();
  }
}

export function suggestFolders(app: App, input: HTMLInputElement): void {
  new Suggest(app, input, () =>
    app.vault
      .getAllFolders()
      .map(({ path }) => path)
      .sort(),
  );
}

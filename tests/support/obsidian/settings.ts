class Control {
  constructor(
    public element: any,
    private event: string,
  ) {}

  getValue() {
    return this.element.value;
  }

  setValue(value) {
    this.element.value = value;
    return this;
  }

  onChange(callback) {
    this.element.addEventListener(this.event, () => callback(this.getValue()));
    return this;
  }
}

class Text extends Control {
  inputEl = this.element;

  setPlaceholder(text) {
    this.element.placeholder = text;
    return this;
  }
}

class Dropdown extends Control {
  addOptions(options) {
    for (const [value, text] of Object.entries(options)) {
      this.element.createEl('option', { text, value });
    }
    return this;
  }
}

class Toggle extends Control {
  getValue() {
    return this.element.checked;
  }

  setValue(value) {
    this.element.checked = value;
    return this;
  }
}

export class Setting {
  settingEl;
  infoEl;
  nameEl;
  descEl;
  controlEl;

  constructor(parent) {
    this.settingEl = parent.createDiv({ cls: 'setting-item' });
    this.infoEl = this.settingEl.createDiv({ cls: 'setting-item-info' });
    this.nameEl = this.infoEl.createDiv({ cls: 'setting-item-name' });
    this.descEl = this.infoEl.createDiv({ cls: 'setting-item-description' });
    this.controlEl = this.settingEl.createDiv({ cls: 'setting-item-control' });
  }

  setName = (text) => this.then(() => this.nameEl.setText(text));
  setDesc = (text) => this.then(() => this.descEl.setText(text));
  setHeading = () => this.then(() => this.settingEl.addClass('setting-item-heading'));
  addText = (use) => this.add(use, Text, 'input', 'input', { type: 'text' });
  addTextArea = (use) => this.add(use, Text, 'input', 'textarea');
  addDropdown = (use) => this.add(use, Dropdown, 'change', 'select', { cls: 'dropdown' });
  addToggle = (use) =>
    this.add(use, Toggle, 'change', 'input', { type: 'checkbox', cls: 'toggle' });

  then(action) {
    action(this);
    return this;
  }

  private add(use, Kind, event, tag, options?) {
    return this.then(() => use(new Kind(this.controlEl.createEl(tag, options), event)));
  }
}

export class PluginSettingTab {
  containerEl = document.createElement('div');

  constructor(public app) {}

  hide() {
    this.containerEl.empty();
  }
}

export abstract class AbstractInputSuggest {
  private popover?: HTMLElement;

  constructor(
    public app,
    private textInputEl,
  ) {
    for (const event of ['focus', 'input']) textInputEl.addEventListener(event, () => this.open());
    textInputEl.addEventListener('blur', () => this.close());
  }

  abstract getSuggestions(query);
  abstract renderSuggestion(value, element);
  abstract selectSuggestion(value);

  setValue(value) {
    this.textInputEl.value = value;
  }

  close() {
    this.popover?.remove();
  }

  private async open() {
    const values = await this.getSuggestions(this.textInputEl.value);
    this.close();
    if (values.length === 0 || document.activeElement !== this.textInputEl) return;
    const { left, bottom } = this.textInputEl.getBoundingClientRect();
    const style = `left: ${left}px; top: ${bottom}px`;
    this.popover = document.body.createDiv({ cls: 'suggestion-container', attr: { style } });
    for (const value of values) {
      const item = this.popover.createDiv({ cls: 'suggestion-item', attr: { role: 'option' } });
      this.renderSuggestion(value, item);
      item.addEventListener('mousedown', (event) => event.preventDefault());
      item.addEventListener('click', () => this.selectSuggestion(value));
    }
  }
}

export class Modal {
  containerEl = document.createElement('div');
  modalEl = this.containerEl.createDiv({ cls: 'modal' });
  titleEl = this.modalEl.createDiv({ cls: 'modal-title' });
  contentEl = this.modalEl.createDiv({ cls: 'modal-content' });

  constructor(public app?) {
    this.containerEl.className = 'modal-container';
    this.containerEl.addEventListener('keydown', ({ key }) => key === 'Escape' && this.close());
    this.modalEl
      .createDiv({ cls: 'modal-close-button', text: '×', attr: { 'aria-label': 'Close' } })
      .addEventListener('click', () => this.close());
  }

  setTitle(title) {
    this.titleEl.setText(title);
    return this;
  }

  open() {
    document.body.append(this.containerEl);
    this.modalEl.querySelector<HTMLElement>('a, input, select, button, [tabindex]')?.focus();
  }

  close() {
    this.containerEl.remove();
    this.onClose();
  }

  onClose() {}
}

export class Notice {
  private element = document.querySelector('.notice-container')!.createDiv({ cls: 'notice' });

  /** Here a notice stays until it is dismissed, so that a slow test cannot miss it. */
  constructor(message) {
    this.setMessage(message);
    this.element.addEventListener('click', () => this.hide());
  }

  setMessage(message) {
    this.element.setText(message);
    return this;
  }

  hide() {
    this.element.remove();
  }
}

export class Menu {
  private element = document.body.createDiv({ cls: 'menu' });

  addItem(use) {
    const element = this.element.createDiv({ attr: { role: 'menuitem' } });
    element.addEventListener('click', () => this.element.remove());
    const item = {
      setTitle: (title) => (element.setText(title), item),
      setIcon: () => item,
      onClick: (action) => (element.addEventListener('click', action), item),
    };
    use(item);
  }
}

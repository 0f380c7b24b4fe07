/** The helpers that Obsidian adds to the DOM's own prototypes. */
export function extendDom() {
  Object.assign(window.Node.prototype, {
    createEl(tag, { cls, text, attr = {}, ...rest }: any = {}) {
      const element = document.createElement(tag);
      if (cls) element.className = cls;
      if (text !== undefined) element.textContent = text;
      for (const [name, value] of Object.entries({ ...attr, ...rest })) {
        element.setAttribute(name, String(value));
      }
      return this.appendChild(element);
    },
    createDiv(options) {
      return this.createEl('div', options);
    },
    createSpan(options) {
      return this.createEl('span', options);
    },
    empty() {
      this.replaceChildren();
    },
  });
  Object.assign(window.HTMLElement.prototype, {
    setText(text) {
      this.replaceChildren(...(text === '' ? [] : [text]));
    },
    addClass(...names) {
      this.classList.add(...names);
    },
    setCssProps(properties) {
      for (const entry of Object.entries(properties)) this.style.setProperty(...entry);
    },
    isShown() {
      return this.isConnected && !this.closest('[hidden]');
    },
  });
  Object.assign(globalThis, {
    createFragment: () => document.createDocumentFragment(),
    createEl: (tag, options) => (document.createDocumentFragment() as any).createEl(tag, options),
  });
}

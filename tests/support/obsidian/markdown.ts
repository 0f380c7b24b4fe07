import MarkdownIt from 'markdown-it';
import footnotes from 'markdown-it-footnote';
import { Component } from './events';

const markdown = new MarkdownIt({ breaks: true }).use(footnotes).use((parser) => {
  parser.inline.ruler.before('link', 'wikilink', (state, silent) => {
    const match = /^\[\[([^\]|]+)(?:\|([^\]]*))?\]\]/.exec(state.src.slice(state.pos));
    if (!match) return false;
    if (!silent) {
      state.push('link_open', 'a', 1).attrs = [
        ['class', 'internal-link'],
        ['data-href', match[1]],
        ['href', match[1]],
      ];
      state.push('text', '', 0).content = match[2] ?? match[1];
      state.push('link_close', 'a', -1);
    }
    state.pos += match[0].length;
    return true;
  });
});

/** Reading view, as far as our pages need it: links, footnotes, tables, callouts and comments. */
export function renderMarkdown(text, element) {
  const visible = text.replace(/^---\n[^]*?\n---\n/, '').replace(/^%%.*%%$/gm, '');
  element.innerHTML = markdown.render(visible);
  for (const quote of element.querySelectorAll('blockquote')) {
    const first = quote.querySelector('p')?.firstChild;
    const [, type, fold, title] = /^\[!(\w+)\](-?) (.*)/.exec(first?.textContent ?? '') ?? [];
    if (!type) continue;
    if (first.nextSibling?.nodeName === 'BR') first.nextSibling.remove();
    first.remove();
    const callout = element.createEl('details', { cls: 'callout' });
    callout.open = !fold;
    callout.createEl('summary', { text: title });
    callout.append(...quote.childNodes);
    quote.replaceWith(callout);
  }
}

export const MarkdownRenderer = {
  async render(_app, text, element, _sourcePath, owner) {
    if (!(owner instanceof Component)) throw new Error('Rendering needs a component.');
    renderMarkdown(text, element);
  },
};

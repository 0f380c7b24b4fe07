import { type App, type Component, MarkdownRenderer, parseLinktext } from 'obsidian';
import { type Answer, say, withCitations } from '../../../index';
import { notify, PANEL, runAction } from '../ui';

/** Stands for a citation while the text is rendered. No note has these private characters. */
const CITATION = /\uE000(\d+)\uE001/;

/** Obsidian's footnotes do nothing outside a note's own view, so citations are links of our own. */
export async function drawAnswer(
  app: App,
  parent: HTMLElement,
  answer: Answer,
  owner: Component,
): Promise<void> {
  const rendered = parent.createDiv({ cls: 'markdown-rendered' });
  const markdown = withCitations(answer, (number) => `\uE000${number}\uE001`);
  await MarkdownRenderer.render(app, markdown, rendered, '', owner);

  for (const table of Array.from(rendered.querySelectorAll('table'))) {
    const box = rendered.createDiv({ cls: 'room-wiki-table', attr: { tabindex: 0 } });
    table.replaceWith(box);
    box.append(table);
  }

  const link = (into: HTMLElement, text: string, { link, label }: Answer['sources'][number]) =>
    into.createEl('a', {
      text,
      cls: 'internal-link',
      attr: { href: link, 'data-href': link, 'aria-label': label },
    });
  for (const node of textNodesIn(rendered).filter(({ data }) => CITATION.test(data))) {
    const parts = node.data.split(CITATION).map((part, i) => {
      const source = i % 2 === 1 && answer.sources[Number(part) - 1];
      if (!source) return part;
      const mark = rendered.createEl('sup');
      link(mark, `[${part}]`, source);
      return mark;
    });
    node.replaceWith(...parts);
  }
  const list = parent.createEl('ol', { cls: 'room-wiki-sources' });
  for (const source of answer.sources) link(list.createEl('li'), source.label, source);
}

/** Makes the links within an element open and preview their notes. One that is gone creates nothing. */
export function followLinksIn(element: HTMLElement, owner: Component, app: App): void {
  const linkAt = ({ target }: Event) => (target as Element).closest<HTMLElement>('a.internal-link');
  owner.registerDomEvent(element, 'click', (event) => {
    const link = linkAt(event)?.dataset.href;
    if (!link) return;
    event.preventDefault();
    openSource(app, link);
  });
  owner.registerDomEvent(element, 'mouseover', (event) => {
    const target = linkAt(event);
    if (target?.dataset.href) previewSource(app, target.dataset.href, event, target);
  });
}

export function openSource(app: App, link: string): void {
  if (exists(app, link)) runAction(() => app.workspace.openLinkText(link, ''));
  else notify(say('ask-gone', { link }));
}

const hoverParent = { hoverPopover: null };

export function previewSource(
  app: App,
  linktext: string,
  event: Event,
  targetEl: HTMLElement,
): void {
  if (!exists(app, linktext)) return;
  app.workspace.trigger('hover-link', { event, source: PANEL, hoverParent, targetEl, linktext });
}

function exists(app: App, link: string): boolean {
  return app.metadataCache.getFirstLinkpathDest(parseLinktext(link).path, '') !== null;
}

function textNodesIn(node: Node): Text[] {
  return node.nodeType === node.TEXT_NODE
    ? [node as Text]
    : Array.from(node.childNodes).flatMap(textNodesIn);
}

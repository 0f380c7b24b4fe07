import { type EditorState, type Extension, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';
import { type App, editorLivePreviewField } from 'obsidian';
import { type Citation, displayOf } from '../..';
import { openSource, previewSource } from './panel/answer';

/** How far into a file its id is looked for, so that typing in a note costs nothing. */
const HEAD_LENGTH = 20_000;

const hiddenLines = Decoration.replace({ block: true });
const hiddenWords = Decoration.replace({});

/**
 * In Live Preview, hides a page's state and shows its footnote marks as small links. Like other
 * Markdown syntax they show as they are in source mode and under the cursor, so that nobody edits
 * what they cannot see.
 */
export function livePreview(app: App): Extension {
  const all = StateField.define<DecorationSet>({
    create: (state) => decorate(state, app),
    update: (old, { docChanged, state }) => (docChanged ? decorate(state, app) : old),
  });
  const shown = EditorView.decorations.compute(
    [all, 'selection', editorLivePreviewField],
    (state) => {
      if (state.field(editorLivePreviewField, false) === false) return Decoration.none;
      const { ranges } = state.selection;
      const filter = (from: number, to: number) =>
        !ranges.some((own) => own.from <= to && own.to >= from);
      return state.field(all).update({ filter });
    },
  );
  return [all, shown];
}

function decorate({ doc }: EditorState, app: App): DecorationSet {
  if (!doc.sliceString(0, HEAD_LENGTH).includes('room-wiki-id')) return Decoration.none;
  const { state, citations } = displayOf(doc.toString());
  const hidden = state.map(({ from, to }) => {
    if (doc.lineAt(from).from !== from || doc.lineAt(to).to !== to)
      return hiddenWords.range(from, to);
    // With the empty line after it, or two would stand together.
    return hiddenLines.range(from, doc.sliceString(to, to + 2) === '\n\n' ? to + 1 : to);
  });
  const marks = citations.map((citation) =>
    Decoration.replace({ widget: new Mark(citation, app) }).range(citation.from, citation.to),
  );
  return Decoration.set([...hidden, ...marks], true);
}

class Mark extends WidgetType {
  constructor(
    private readonly citation: Citation,
    private readonly app: App,
  ) {
    super();
  }

  override eq({ citation }: Mark): boolean {
    const { number, link, label } = this.citation;
    return citation.number === number && citation.link === link && citation.label === label;
  }

  toDOM(): HTMLElement {
    const { number, link, label } = this.citation;
    const mark = createEl('sup', { cls: 'room-wiki-citation' });
    // Obsidian shows the label as a tooltip.
    const anchor = mark.createEl('a', { text: `[${number}]`, attr: { 'aria-label': label } });
    // Otherwise the cursor would land on the mark, which would then give way to its source.
    anchor.addEventListener('mousedown', (event) => event.preventDefault());
    anchor.addEventListener('click', () => openSource(this.app, link));
    anchor.addEventListener('mouseover', (event) => previewSource(this.app, link, event, anchor));
    return mark;
  }
}

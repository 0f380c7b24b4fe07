import { type EditorState, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView } from '@codemirror/view';
import { editorLivePreviewField } from 'obsidian';
import { STATE_LINE } from '../../index';

/** How far from the end the state line is looked for, as people do add text below it. */
const LAST_LINES = 200;

const hidden = Decoration.replace({ block: true });

/**
 * Hides a page's state line in Live Preview. Like other Markdown syntax it shows in source mode,
 * and while the cursor is on it, so that nobody edits what they cannot see.
 */
export const hideStateLine = StateField.define<DecorationSet>({
  create: decorate,
  update: (_, { state }) => decorate(state),
  provide: (field) => EditorView.decorations.from(field),
});

function decorate(state: EditorState): DecorationSet {
  const { doc, selection } = state;
  if (state.field(editorLivePreviewField, false) === false) return Decoration.none;
  for (let number = doc.lines; number > Math.max(0, doc.lines - LAST_LINES); number--) {
    const { text, from, to } = doc.line(number);
    if (text.search(STATE_LINE) < 0) continue;
    const touched = selection.ranges.some((range) => range.from <= to && range.to >= from);
    return touched ? Decoration.none : Decoration.set(hidden.range(from, to));
  }
  return Decoration.none;
}

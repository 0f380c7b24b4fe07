import { EditorState } from '@codemirror/state';
import { EditorView } from '@codemirror/view';
import { livePreview } from '../../src/hosts/obsidian/live-preview';
import { workshop } from '../support/building';
import { FORMATTERS } from '../support/devices';
import { editorLivePreviewField } from '../support/obsidian/api';

jest.mock('obsidian', () => jest.requireActual('../support/obsidian/api'), { virtual: true });

let page;

beforeAll(async () => {
  const shop = workshop({
    'Shed/Pump.md': '## Care\n\nOil the pump, and match it with `[^x]` in a search.\n',
    'Shed/Saw.md': 'The saw has 24 teeth.\n',
  });
  await shop.build();
  [[, page]] = shop.pages('topic');
});

/** The text as it is shown, with each mark as `{label}`. */
function shown(doc, { anchor = 0, isLivePreview = true } = {}) {
  const extensions = [editorLivePreviewField.init(() => isLivePreview), livePreview({} as any)];
  const { state } = EditorState.create({ doc, extensions }).update({ selection: { anchor } });
  let [text, position] = ['', 0];
  const [decorations] = state.facet(EditorView.decorations) as any[];
  decorations.between(0, doc.length, (from, to, { spec: { widget } }) => {
    text += doc.slice(position, from) + (widget ? `{${widget.citation.label}}` : '');
    position = to;
  });
  return text + doc.slice(position);
}

test('all state is hidden, and marks outside code give their source', () => {
  const formatted = Object.values(FORMATTERS).map((format) => format([page])[0]);
  for (const doc of [page, `${page}\nMine`, ...formatted]) {
    expect(shown(doc)).not.toMatch(/%%|wiki:/);
    expect(shown(doc).match(/\[\^.*?\]/g)).toEqual(['[^x]']);
    expect(shown(doc)).toMatch(/search\.\{Pump › Care\}[^]*teeth\.\{Saw\}/);
  }
});

test('they show under the cursor, in source mode, and in any other file', () => {
  expect(shown(page, { anchor: page.indexOf('%%wiki') }).match(/^%%/gm)).toHaveLength(1);
  expect(shown(page, { anchor: page.indexOf('[^') }).match(/\[\^.*?\]/g)).toHaveLength(2);
  expect(shown(page, { isLivePreview: false })).toBe(page);
  const quoting = `A page starts like this:\n\n${page}`;
  expect(shown(quoting)).toBe(quoting);
});

test("the user's own comments show", () => {
  expect(shown(`${page}\n%% about room-wiki %%\n`)).toContain('%% about room-wiki %%');
});

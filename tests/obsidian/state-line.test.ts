import { EditorState } from '@codemirror/state';
import { hideStateLine } from '../../src/hosts/obsidian/state-line';
import { editorLivePreviewField } from '../support/obsidian/api';

jest.mock('obsidian', () => jest.requireActual('../support/obsidian/api'), { virtual: true });

const LINE = '%% room-wiki 1 c2VjdGlvbnM k3f9 %%';

function hiddenIn(doc, { anchor = 0, livePreview = true } = {}) {
  const extensions = [editorLivePreviewField.init(() => livePreview), hideStateLine];
  const { state } = EditorState.create({ doc, extensions }).update({ selection: { anchor } });
  const range = state.field(hideStateLine).iter();
  return range.value ? doc.slice(range.from, range.to) : undefined;
}

test('the state line is hidden, also above text that the user added', () => {
  expect(hiddenIn(`Text\n\n${LINE}\n`)).toBe(LINE);
  expect(hiddenIn(`Text\n\n${LINE}\n\nMine`)).toBe(LINE);
});

test('it shows under the cursor and in source mode, and other comments always do', () => {
  expect(hiddenIn(`Text\n\n${LINE}\n`, { anchor: 8 })).toBeUndefined();
  expect(hiddenIn(`Text\n\n${LINE}\n`, { livePreview: false })).toBeUndefined();
  expect(hiddenIn('Text\n\n%% about room-wiki %%\n')).toBeUndefined();
});

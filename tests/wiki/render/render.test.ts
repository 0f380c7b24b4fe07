import { sourcesOf } from '../../../src/sources/note';
import { parseNote } from '../../../src/sources/parse';
import { isDefused, renderCopy, renderSection } from '../../../src/wiki/render/render';

const sourcesIn = (name, text) => sourcesOf(parseNote(`${name}.md`, text));
const render = (blocks, verbatim = []) =>
  renderSection(
    { heading: 'H', blocks, verbatim, covers: [], alsoUses: [] },
    ({ note }) => note.title,
  );
const textOf = (spans) => spans.map(({ text }) => text).join('');
const paragraph = (text, source) => ({
  kind: 'text',
  lines: [{ prefix: '', statements: [{ text, cites: [source] }] }],
});
const [a] = sourcesIn('a', 'Text.');

test('spans carry the notes that they came from', () => {
  const [code] = sourcesIn('b', '```\nx\n```');
  const blocks = [
    { kind: 'subheading', text: 'Sub' },
    paragraph('Text.', a),
    { kind: 'exhibit', sources: [code] },
  ];
  const spans = render(blocks, [a]);
  expect(spans.filter(({ text }) => text.trim())).toEqual([
    { text: '### Sub', notes: ['a.md', 'b.md'] },
    { text: 'Text.[^a]', notes: ['a.md'] },
    { text: '```\nx\n```', notes: ['b.md'] },
    { text: '— b[^b]', notes: ['b.md'] },
    { text: '> [!quote]- Also in the notes\n>\n', notes: [] },
    { text: '> Text. — [[a|a]]', notes: ['a.md'] },
  ]);
});

test.each([
  ['## Not a heading', '\\## Not a heading[^a]'],
  ['12. Not a list', '12\\. Not a list[^a]'],
  ['```js', '\u200B```js[^a]'],
  ['[ ] Call #bob', '☐ Call \\#bob[^a]'],
  ['See https://example.com/a', 'See https://example.com/a [^a]'],
])('the statement %j stays one line of text', (text, line) => {
  expect(textOf(render([paragraph(text, a)]))).toBe(line);
});

test('code in the callout stays exact', () => {
  const quote = sourcesIn('b', '```\n\t# x\n\ny\n```');
  expect(textOf(render([], quote)).split('\n').slice(2)).toEqual([
    '> ```',
    '> \t# x',
    '>',
    '> y',
    '> ```',
    '>',
    '> — [[b|b]]',
  ]);
});

test('a copy keeps order and headings, below the second level', () => {
  const note = parseNote(
    'a.md',
    '# T\n\nIntro.\n\n## A\n\n- [ ] one\n- two\n\n### B\n\nLeft out.\n\nDeep.\n\n## Empty',
  );
  const passages = note.passages.filter(({ text }) => text !== 'Left out.');
  expect(renderCopy(note, passages)).toBe(
    'Intro.\n\n### A\n\n- ☐ one\n- two\n\n#### B\n\nDeep.\n\n### Empty',
  );
});

test('a copy sets the pieces of a list item under it again', () => {
  const text = '1. Run it:\n\n   ```\n   go\n   ```\n\n   - Then wait\n2. Stop';
  const note = parseNote('a.md', text);
  expect(renderCopy(note, note.passages)).toBe(text);
});

test('only altered code counts as defused', () => {
  const sources = sourcesIn('a', '```dataview\nlist\n```\n\n`= a`\n\n<% a %>\n\n`a = b` #tag');
  expect(sources.map(({ passage }) => isDefused(passage))).toEqual([true, true, true, false]);
});

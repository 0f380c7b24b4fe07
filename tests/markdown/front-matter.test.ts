import { splitFrontMatter } from '../../src/markdown/front-matter';

test('gives typed properties and the exact body', () => {
  expect(splitFrontMatter('\uFEFF---\r\nn: 1\r\nd: 2026-03-02\r\n---\r\n\r\nText\r\n')).toEqual({
    properties: { n: 1, d: '2026-03-02' },
    body: '\r\nText\r\n',
  });
});

test.each([
  ['spaces after the lines', '--- \na: 1\n---\t\nText', 'Text'],
  ['dots to close it', '---\na: 1\n...\n\nText\n---\n', '\nText\n---\n'],
  ['nothing after it', '---\na: 1\n---', ''],
  [
    'many blank lines after it',
    `---\na: 1\n---\n${'\n'.repeat(2000)}Text`,
    `${'\n'.repeat(2000)}Text`,
  ],
  ['many blank lines', `---\na: 1${'\n'.repeat(300_000)}---\nText`, 'Text'],
])('splits front matter with %s', (_, text, body) => {
  expect(splitFrontMatter(text)).toEqual({ properties: { a: 1 }, body });
});

test.each([
  ['no front matter', 'Text'],
  ['broken YAML', '---\na: [\n---\nText'],
  ['no closing line', '---\na: 1\nText'],
  ['prose', '---\nA thought.\n---\nText'],
  ['a longer rule within', '---\na: 1\n-----\nText\n---\n'],
  ['deep nesting', `---\na: ${'['.repeat(5000)}${']'.repeat(5000)}\n---\nText`],
])('with %s, all is body', (_, text) => {
  expect(splitFrontMatter(text)).toEqual({ properties: {}, body: text });
});

test.each([
  '---js\n{ a: (process.env.FRONT_MATTER_RAN = "yes") }\n---\n',
  '---JavaScript\n{ a: (process.env.FRONT_MATTER_RAN = "yes") }\n---\n',
  '---\n---js\n{ a: (process.env.FRONT_MATTER_RAN = "yes") }\n---\n',
])('never runs %j', (text) => {
  expect(splitFrontMatter(text).body).toBe(text);
  expect(process.env.FRONT_MATTER_RAN).toBeUndefined();
});

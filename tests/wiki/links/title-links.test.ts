import fc from 'fast-check';
import { linkTitles, linkTargetsOf, unlinkTitles } from '../../../src/wiki/links/title-links';

const targets = linkTargetsOf(
  [
    ['Baking', 'Ovens'],
    ['Baking', 'Rye bread'],
    ['Baking', 'Rye'],
    ['Baking', 'Starter'],
    ['Baking', 'Daily care'],
    ['Baking', '面包'],
    ['Code', 'C++'],
    ['Code', 'Daily care'],
    ['Code', 'Slow queries'],
    ['Code', 'Testing'],
    ['Code', '数据库索引'],
    ['Garden', 'Beds'],
  ].map(([room, title]) => ({ room, title, path: `${room}/${title}.md` })),
);
test("a subject's page is linked from any room, where its one word is written as a name", () => {
  const pages = linkTargetsOf([
    { path: 'Subjects/Heron.md', title: 'Heron', isSubject: true },
    { path: 'Inbox.md', title: 'Inbox', room: '' },
  ]);
  const text = 'A heron at Heron Wharf. Heron slipped, says my Inbox.';
  expect(linkTitles([text], pages, 'Inbox.md').texts).toEqual([
    'A heron at Heron Wharf. [[Subjects/Heron|Heron]] slipped, says my Inbox.',
  ]);
  expect(linkTitles([text], pages, 'Subjects/Heron.md').labels).toEqual([]);
});

const link = (text, self = 'Baking/Ovens.md') => linkTitles([text], targets, self).texts[0];

test('only the first mention on a page is linked, as it was written', () => {
  expect(linkTitles(['Two starters.[^a]', 'A starter.'], targets, 'Baking/Ovens.md')).toEqual({
    texts: ['Two [[Baking/Starter|starters]].[^a]', 'A starter.'],
    labels: ['starters'],
  });
});

test.each([
  ['Bake rye bread.', 'Bake [[Baking/Rye bread|rye bread]].'],
  ['- A **slow query**', '- A **[[Code/Slow queries|slow query]]**'],
  ['Daily care helps', '[[Baking/Daily care|Daily care]] helps'],
  ['烤面包要用数据库索引。', '烤[[Baking/面包|面包]]要用[[Code/数据库索引|数据库索引]]。'],
  ['| a |\n| - |\n| rye |', '| a |\n| - |\n| [[Baking/Rye\\|rye]] |'],
  ['`rye` or rye', '`rye` or [[Baking/Rye|rye]]'],
])('links %j', (text, linked) => expect(link(text)).toBe(linked));

const UNTOUCHED = [
  'The oven is this page.',
  'Testing is one word, from another room.',
  '```\nstarter\n```',
  '- item\n\n  ~~~\n  starter\n  ~~~',
  '    starter',
  'A `starter` span',
  'So $a + starter + b$ holds',
  '$$\nstarter\n$$',
  'See https://example.com/?q=starter or www.example.com?starter',
  '### The starter',
  'The starter\n---',
  '<div>\nstarter\n</div>',
  'A <a href="x">good starter</a>',
  '[[Notes/My starter]] and [a starter](https://example.com) and ![[a starter.png]]',
  '[[Notes/x|starter]] has the label of this starter',
  'Text[^starter]',
  '[^a]: A starter note',
  '> [!quote]- Also in the notes\n> The starter',
  '%% a starter %%',
  'A #starter, \\#starter, --starter, starter.js, my_starter, kickstarter, starter(1), wow!starter',
  'slow\nqueries',
];
test.each(UNTOUCHED)('leaves %j', (text) => expect(link(text)).toBe(text));

test('a title that two other rooms share is not guessed at', () => {
  expect(link('Daily care', 'Garden/Beds.md')).toBe('Daily care');
});

test('punctuation in a title counts', () => {
  expect(link('C, C# and C++.', 'Code/Testing.md')).toBe('C, C# and [[Code/C++|C++]].');
});

test('unlinking gives the text back, even after the pages were renamed', () => {
  const piece = fc.constantFrom(
    ...UNTOUCHED,
    'rye',
    'Rye bread',
    '面包',
    ' ',
    '\n\n',
    '|',
    '[',
    ']',
    '*',
  );
  const section = fc.array(piece).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(fc.array(section, { maxLength: 3 }), (sections) => {
      const { texts, labels } = linkTitles(sections, targets, 'Baking/Ovens.md');
      const renamed = texts.join('\n').replaceAll('[[Baking/', '[[Moved/');
      expect(unlinkTitles(renamed, labels)).toBe(sections.join('\n'));
    }),
    { seed: 1, numRuns: 300 },
  );
});

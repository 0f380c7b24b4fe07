import { diffLines } from '../../src/text/diff';

const MARKS = { same: ['', ''], removed: ['[-', '-]'], added: ['{+', '+}'] };
const marked = ({ kind, text }) => MARKS[kind].join(text);
const shown = (before, after) =>
  diffLines(before, after).map((line) =>
    line.kind === 'gap'
      ? line.lines
      : line.kind === 'changed'
        ? line.words.map(marked).join('')
        : marked(line),
  );
const lines = (letters) => [...letters].join('\n');

test('changes stand among a little of their surroundings', () => {
  expect(shown(lines('abcdefghijk'), lines('abcDefghijkl')).join()).toBe(
    '1,b,c,[-d-],{+D+},e,f,3,j,k,{+l+}',
  );
});

test('a new page is all added, and an equal one has no diff', () => {
  expect(shown('', 'a\nb')).toEqual(['{+a+}', '{+b+}']);
  expect(shown('a\nb', 'a\r\n\r\nb')).toEqual([]);
});

test.each([
  ['The tyre takes 38.5 psi.', 'The tyre takes 36.5 psi.', 'The tyre takes [-38.5-]{+36.5+} psi.'],
  [
    'We chose solid oak for it.',
    'We chose grey granite for it.',
    'We chose [-solid oak-]{+grey granite+} for it.',
  ],
  ['Feed it daily.', 'Feed it twice daily.', 'Feed it {+twice +}daily.'],
  ['会議は東京で開きます。', '会議は大阪で開きます。', '会議は[-東京-]{+大阪+}で開きます。'],
])('within a line, whole words change: %s', (before, after, expected) => {
  expect(shown(before, after)).toEqual([expected]);
});

test('a line that moved and changed is shown once, and one that only moved twice', () => {
  const [oven, feed, rest] = ['Heat it to 250 degrees.', 'Feed it.', 'Rest it.'];
  expect(
    shown([oven, feed, rest].join('\n'), [feed, rest, 'Heat it to 230 degrees.'].join('\n')),
  ).toEqual([feed, rest, 'Heat it to [-250-]{+230+} degrees.']);
  expect(shown([oven, feed, rest].join('\n'), [feed, rest, oven].join('\n'))).toEqual([
    `[-${oven}-]`,
    feed,
    rest,
    `{+${oven}+}`,
  ]);
});

test('lines with little in common are shown one after the other', () => {
  expect(shown('Wax the chain.', 'Plant the beans in May.')).toEqual([
    '[-Wax the chain.-]',
    '{+Plant the beans in May.+}',
  ]);
});

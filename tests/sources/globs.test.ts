import { obsidianMatcher, pathMatcher, sourceMatcher } from '../../src/sources/globs';

test.each([
  ['Work', 'Work/a/b.md', 'Workshop/b.md'],
  ['./work/', 'Work/b.md', 'Old/Work/b.md'],
  ['Work\\Old', 'Work/Old/b.md', 'Work/b.md'],
  ['Work/Plan', 'Work/Plan.md', 'Work/Plans.md'],
  ['Café', 'Cafe\u0301/b.md', 'Cafe/b.md'],
  ['*.draft.md', 'A/B/c.draft.md', 'A/B/draft.md'],
  ['**/private', 'A/Private/b/c.md', 'A/Privateer/c.md'],
  ['A/*.md', 'A/b.md', 'A/B/c.md'],
  ['{A,B}/**', 'B/c/d.md', 'C/d.md'],
  ['202[45]/**', '2024/a.md', '2026/a.md'],
  ['[Old] (2)', '[Old] (2)/a.md', 'O 2/a.md'],
  ['Old (2)/**', 'Old (2)/a.md', 'Old/a.md'],
  ['!Inbox/**', '!Inbox/a.md', 'Work/a.md'],
  ['C++/**', 'C++/a.md', 'C/a.md'],
])('%j matches %j and not %j', (pattern, yes, no) => {
  expect([yes, no].map(pathMatcher([pattern]))).toEqual([true, false]);
});

test('no pattern matches nothing, and the top folder everything', () => {
  expect([[], [' '], ['.'], ['/']].map((patterns) => pathMatcher(patterns)('a.md'))).toEqual([
    ...[false, false, true, true],
  ]);
});

test("Obsidian's filters are prefixes or expressions", () => {
  const matches = obsidianMatcher(['Archive/', '/\\.tmp\\.md$/', '/(/', '']);
  const paths = ['archive/a.md', 'A/b.TMP.md', 'Archives/a.md', 'A/Archive/b.md'];
  expect(paths.map(matches)).toEqual([true, true, false, false]);
});

test.each([
  ['garden', ['Garden/Beds/a.md']],
  ['./GARDEN\\beds/', ['Garden/Beds/a.md']],
  ['work', ['work/c.md']],
  ['Work', ['Work/b.md']],
  ['Gard', []],
])('the source folder %s ignores case, unless it is there as spelled', (folder, wanted) => {
  const paths = ['Garden/Beds/a.md', 'Work/b.md', 'work/c.md'];
  expect(paths.filter(sourceMatcher([folder], paths))).toEqual(wanted);
});

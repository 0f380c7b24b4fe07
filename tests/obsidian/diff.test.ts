import { diffLines } from '../../src/hosts/obsidian/dialogs/diff';

jest.mock('obsidian', () => ({}), { virtual: true });

const shown = (before, after) =>
  diffLines([...before].join('\n'), [...after].join('\n')).map(
    ({ kind, text }) => `${kind} ${text}`,
  );

test('changes stand among a little of their surroundings', () => {
  expect(shown('abcdefghijk', 'abcDefghijkl')).toEqual([
    'gap 1 unchanged line',
    'same b',
    'same c',
    'removed d',
    'added D',
    'same e',
    'same f',
    'gap 3 unchanged lines',
    'same j',
    'same k',
    'added l',
  ]);
});

test('a new page is all added, and an equal one has no diff', () => {
  expect(shown('', 'ab')).toEqual(['added a', 'added b']);
  expect(shown('ab', 'ab')).toEqual([]);
});

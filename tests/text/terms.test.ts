import { termsOf } from '../../src/text/terms';

test.each([
  ['Running the Queries', 'runs query'],
  ['Café', 'cafe'],
  ['ＡＢＣ', 'abc'],
  ['ХЛЕБ', 'хлеб'],
])('%s has the terms of %s', (a, b) => {
  expect(termsOf(a)).toEqual(termsOf(b));
  expect(termsOf(a)).not.toEqual([]);
});

test('unspaced scripts give pairs, also next to Latin words', () => {
  expect(termsOf('用git管理代码')).toEqual(['用', 'git', '管理', '理代', '代码']);
});

test('a name in camel case counts whole and in parts', () => {
  expect(termsOf('readLog')).toEqual(['readlog', 'read', 'log']);
});

test('stop words and encoded data are no terms', () => {
  expect(termsOf(`what is the ${'QUJD'.repeat(50)}?`)).toEqual([]);
});

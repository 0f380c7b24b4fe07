import { forget, once } from '../../src/util/once';

test('a result is computed once, and again only after it was forgotten', () => {
  let calls = 0;
  const count = once(() => ++calls);
  const key = { text: 'kept' };
  expect([count(key), count(key)]).toEqual([1, 1]);
  forget(key);
  expect([count(key), count(key), key.text]).toEqual([2, 2, 'kept']);
});

import { relatedPages } from '../../../src/wiki/links/related';
import { realClock } from '../../support/memory-host';

const page = (id, text, more = {}) => ({
  id,
  room: id,
  text,
  tags: [],
  notes: [`${id}.md`],
  links: [],
  ...more,
});
const relate = async (pages, wanted = pages.map(({ id }) => id)) =>
  Object.fromEntries(await relatedPages(pages, new Set(wanted), realClock));

test('similar pages are related across rooms, and unrelated ones are not', async () => {
  const pages = [
    page('bread', 'Flour, water and salt make the dough. Knead the dough in the morning.'),
    page('pizza', 'Pizza dough wants strong flour, water and salt.'),
    page('bike', 'Oil the chain, pump the tyres and check both brakes in the morning.'),
  ];
  expect(await relate(pages)).toEqual({ bread: ['pizza'], pizza: ['bread'], bike: [] });
});

test('a link between notes relates their pages both ways', async () => {
  const pages = [
    page('a', 'apples', { links: ['b.md', 'a.md'] }),
    page('b', 'bolts'),
    page('c', 'cats'),
  ];
  expect(await relate(pages)).toEqual({ a: ['b'], b: ['a'], c: [] });
});

test('a rare tag relates pages, and one that is everywhere does not', async () => {
  const pages = [...'abcdefgh'].map((id, i) =>
    page(id, `word${id}`, { tags: ['note', ...(i < 2 ? [i ? 'Rye' : 'rye'] : [])] }),
  );
  expect(await relate(pages, ['a', 'c'])).toEqual({ a: ['b'], c: [] });
});

test('at most four are listed, those of the same room first', async () => {
  const pages = Array.from({ length: 70 }, (_, i) => page(`p${i}`, 'dough flour'));
  pages[3].room = 'p0';
  const { p0 } = await relate(pages, ['p0']);
  expect(p0).toHaveLength(4);
  expect(p0[0]).toBe('p3');
});

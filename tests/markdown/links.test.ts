import { findLinks, mapLinks, wikilink } from '../../src/markdown/links';
import { literalRanges } from '../../src/markdown/markdown';

describe('findLinks', () => {
  test.each([
    ['[[A]]', { embed: false, target: 'A', subpath: '' }],
    ['![[A#B#C|d|9]]', { embed: true, target: 'A', subpath: '#B#C', label: 'd|9' }],
    ['[[A [1]]]', { embed: false, target: 'A [1]', subpath: '' }],
    ['[x](a%20(1).md#B%20C)', { embed: false, target: 'a (1).md', subpath: '#B C', label: 'x' }],
    ["![](<50% é.png> 'T')", { embed: true, target: '50% é.png', subpath: '' }],
    ['[](%E9.md)', { embed: false, target: '%E9.md', subpath: '' }],
  ])('%s', (link, expected) => {
    expect(findLinks(`a ${link} b`)).toEqual([{ ...expected, from: 2, to: 2 + link.length }]);
  });

  test.each([
    '[a](https://x.test) [b](mailto:a@x.test) [c](//x.test) [d]() [e](#) [[]]',
    '[[1]](https://x.test)',
    '`[[A]]` ``a`[[A]]`` $[[A]]$ %%[[A]]%%',
    '- a\n  ```\n  [[A]]\n  ```\n\n$$\n[[A]]\n$$\n\n    [[A]]',
    '[a `](b.md)`',
  ])('finds none in %j', (text) => expect(findLinks(text)).toEqual([]));

  test('prices are no math, and an unpaired backtick is no code', () => {
    expect(findLinks('$5 [[A]] $6 ` [[B]]').map((link) => link.target)).toEqual(['A', 'B']);
  });
});

describe('mapLinks', () => {
  test('keeps, rewrites or replaces each link', () => {
    const to = { B: { embed: false, target: 'X/B', subpath: '#h', label: 'b' }, C: 'plain' };
    expect(mapLinks('[[ A ]]\r\n[[B]] [c](C)', (link) => to[link.target])).toBe(
      '[[ A ]]\r\n[[X/B#h|b]] plain',
    );
  });

  test('escapes pipes in tables, also with CRLF', () => {
    const mapped = mapLinks('|a|\r\n|-|\r\n|[[A\\|b]]|\r\n', (link) => ({ ...link, target: 'Z' }));
    expect(mapped).toBe('|a|\r\n|-|\r\n|[[Z\\|b]]|\r\n');
  });

  test('reaches an image within a link', () => {
    const mapped = mapLinks('[![a](a.png)](b.md)', (l) => ({ ...l, target: `X/${l.target}` }));
    expect(mapped).toBe('[![a](X/a.png)](X/b.md)');
  });
});

test.each([
  ['A/v1.2.md', {}, '[[A/v1.2]]'],
  ['A/Cost $5.md', {}, '[[A/Cost $5]]'],
  ['A/B.md', { heading: 'Why: a|b [[c]]', label: 'x' }, '[[A/B#Why a b c|x]]'],
  ['A/B.md', { label: 'a]] |\n%%b' }, '[[A/B|a)) ¦ % %b]]'],
  ['A/C# (1).md', {}, '[C\\# (1)](A/C%23%20%281%29.md)'],
  ['A/[x].md', { heading: 'a b', label: 'y' }, '[y](A/%5Bx%5D.md#a%20b)'],
])('wikilink(%j, %j)', (path, options, expected) => expect(wikilink(path, options)).toBe(expected));

test('literalRanges gives code and math with their delimiters', () => {
  const text = 'a `b` [`c`](d) $e$ <i title="`">`\n\n> ```\n> f\n> ```\n\n$$g$$\n\n<div>`h`</div>';
  expect(literalRanges(text).map(({ kind, from, to }) => [kind, text.slice(from, to)])).toEqual([
    ['code-span', '`b`'],
    ['code-span', '`c`'],
    ['math', '$e$'],
    ['code-block', '```\n> f\n> ```'],
    ['math', '$$g$$'],
  ]);
});

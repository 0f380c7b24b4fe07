import { createResolver } from '../../src/sources/resolve';

const resolve = createResolver([
  ...['Top.md', 'A/Top.md', 'A/Same.md', 'B/Same.md', 'C/Deep/Same.md', 'C/From.md'],
  ...['A/case.md', 'A/Case.md', 'A/Cafe\u0301.md', 'A/Node.js.md', 'A/pic.png', 'A/pic.png.md'],
  ...['A/🌱 种子.md', 'A/Loud.MD', 'AB/Only.md', '1/2/3/4/5/6/7/8/9.md'],
]);

test.each([
  ['Top', 'A/x.md', 'Top.md'],
  ['./Top', 'A/x.md', 'A/Top.md'],
  ['../B/Same.md', 'A/x.md', 'B/Same.md'],
  ['/B/Same', 'A/x.md', 'B/Same.md'],
  ['Same', 'B/x.md', 'B/Same.md'],
  ['Same', 'C/From.md', 'C/Deep/Same.md'],
  ['Same', 'D/x.md', 'A/Same.md'],
  ['deep/same', 'x.md', 'C/Deep/Same.md'],
  ['A/case', 'x.md', 'A/case.md'],
  ['A/Case', 'x.md', 'A/Case.md'],
  ['case', 'x.md', 'A/case.md'],
  ['Case', 'x.md', 'A/Case.md'],
  ['CAFÉ', 'x.md', 'A/Cafe\u0301.md'],
  ['Node.js', 'x.md', 'A/Node.js.md'],
  ['pic.png', 'x.md', 'A/pic.png'],
  ['🌱 种子', 'x.md', 'A/🌱 种子.md'],
  ['Loud', 'x.md', 'A/Loud.MD'],
  ['2/3/4/5/6/7/8/9', 'x.md', '1/2/3/4/5/6/7/8/9.md'],
  ['', 'C/From.md', 'C/From.md'],
  ['B/Only', 'x.md', undefined],
  ['pic', 'x.md', undefined],
  ['../../Top', 'A/x.md', undefined],
  ['./Only', 'A/x.md', undefined],
])('%j from %j leads to %j', (target, from, path) => expect(resolve(target, from)).toBe(path));

import { factsOf, holds } from '../../src/text/facts/facts';

const missingFacts = (text, within) =>
  factsOf(text).facts.filter((fact) => !holds(factsOf(within), fact));

test.each([
  ['1000', '1,000'],
  ['1.000,5', '1,000.5'],
  ['1\u202F000', '1000'],
  ['3', 'three'],
  ['twenty-one', '21'],
  ['two hundred and five', '205'],
  ['2 million', '2,000,000'],
  ['10k', '10000'],
  ['3万', '30,000'],
  ['三千元', '3,000元'],
  ['三个', '3个'],
  ['一亿二千万', '120,000,000'],
  ['一万二千円', '1万2千円'],
  ['三点五公里', '3.5 km'],
  ['二〇二六年一月一日', '2026-01-01'],
  ['$12M', '$12 million'],
  ['512M', '512 MB'],
  ['$10–20k', '$10,000 to $20,000'],
  ['-18 °C', '–18 °C'],
  ['-18 °C', 'minus 18 °C'],
  ['冷冻-18℃', '零下十八度'],
  ['10 -20 °C', '10 to 20 °C'],
  ['10°C-20°C', '10–20 °C'],
  ['-5 eggs', 'Eggs - 5'],
  ['9:05', '9時5分'],
  ['9:30', '9h30'],
  ['1:15', '1 to 15'],
  ['https&#58;//example.com/a', 'https://example.com/a'],
  ['2.0', '2'],
  ['١٢', '１２'],
  ['1,2,3', '3, 2 and 1'],
  ['2 pm', '14:00'],
  ['09:30', '9:30'],
  ['2026-03-02', 'March 2nd, 2026'],
  ['2 Mar 2026', '2026/3/2'],
  ['am 2. März 2026', '02.03.2026'],
  ['2 de marzo de 2026', '3/2/2026'],
  ['2026年3月2日', '2026년 3월 2일'],
  ['٢ مارس ٢٠٢٦', '2026-03-02'],
  ['2 मई 2026', '2026-05-02'],
  ['March 2026', '2026-03'],
  ['on 3/16', '16 March'],
  ['1/2', '½'],
  ['`git\nrm`', '``git rm``'],
  ['`a \\| b`', '`a | b`'],
  ['<https://example.com/a_(b)>', '[see](https://example.com/a_(b)).'],
  ['[[Baking/Rye|rye]]', '[flour](baking/rye.md)'],
])('%j and %j say the same', (a, b) => {
  expect(factsOf(a).facts.length).toBeGreaterThan(0);
  expect([...missingFacts(a, b), ...missingFacts(b, a)]).toEqual([]);
});

test.each([
  ['in 2026, on March 2, the 2nd', '2026-03-02'],
  ['March 5, 2026', 'Due March 5. Written 2026-01-01.'],
  ['1 egg, 2 times, 3rd', 'one egg, twice, third'],
  ['25', '二十五'],
  ['三月', '2026-03-02'],
  ['9:30', 'um 9.30 Uhr'],
  ['5 lines', '`head -5`'],
  ['Example.com, at example.com/a.', '[see](https://www.example.com/a/)'],
  ['example.com/a', '`curl example.com/a`'],
  ['`git clean` removes 4', '```\n$ git clean -n 4\n```'],
  ['`psql`', 'Open psql.'],
  ['[[Rye]]', '![[Rye#Flour]]'],
])('%j follows from %j', (text, within) => {
  expect(factsOf(text).facts.length).toBeGreaterThan(0);
  expect(missingFacts(text, within)).toEqual([]);
});

test.each([
  ['12', '120 or 1.2', 'number'],
  ['3.10', '3.1', 'number'],
  ['1.2.3', '1.2.4 and 3', 'number'],
  ['at -5', '2-5', 'number'],
  ['5 million', '5', 'number'],
  ['预算是九万元', '预算是三千元', 'number'],
  ['每十七小时', '每12小时', 'number'],
  ['五个人', '三个人', 'number'],
  ['十月八日', '三月五日', 'date'],
  ['$12M', '$12', 'number'],
  ['£12m', '£12', 'number'],
  ['12k users', '12 users', 'number'],
  ['$12', '$12M', 'number'],
  ['at 18 °C', 'at -18 °C', 'number'],
  ['at 18 °C', '−18 °C is right', 'number'],
  ['at 18', 'at **-18**', 'number'],
  ['12:05', '12 and 5', 'number'],
  ['at evil.com/path', 'at https://evil.com/other', 'url'],
  ['at evil.com', 'at notevil.com', 'url'],
  ['https&#58;//evil.test/x', 'https', 'url'],
  ['https&colon;&sol;&#x002F;evil.test', 'https', 'url'],
  ['https\\://evil.test', 'https', 'url'],
  ['3 eggs', '2026-03-03', 'number'],
  ['42', '[a](https://example.com/42) [[Page 42|a]]', 'number'],
  ['2 eggs', '1. Whisk\n2. Fry', 'number'],
  ['2026-02-03', '2026-03-02', 'date'],
  ['March 2, 2025', '2026-03-02, since 2025', 'date'],
  ['`-D`', '`-d`', 'code'],
  ['`rm`', 'format', 'code'],
  ['$x^2$', '$x^3$', 'code'],
  ['https://example.com/a', 'https://example.com/ab', 'url'],
  ['me@example.com', 'you@example.com', 'url'],
  ['![[Rye]]', '[[Rye]]', 'link'],
  ['[[Rye]]', '`[[Rye]]`', 'link'],
])('%j does not follow from %j', (text, within, kind) => {
  expect(missingFacts(text, within).map((fact) => fact.kind)).toEqual([kind]);
});

test.each([
  'No one knows which one.',
  'The two differ.',
  '我们一起去，十分开心，千万不要忘记，万一下雨，一个人也行。',
  '星期三天气好，第二天来了几十个人，四周乱七八糟。',
  'Node.js/Express, ASP.NET and notes.md/todo.txt',
  '1. First\n2. Second',
  '①払う\n②洗う',
  '١- مسقط\n٢- صور',
  'A footnote.[^12]',
])('%j has no hard fact', (text) => {
  expect(factsOf(text).facts).toEqual([]);
});

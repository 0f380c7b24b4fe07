import { parseNote } from '../../src/sources/parse';
import { createResolver } from '../../src/sources/resolve';

const PATH = 'Baking/Starter.md';
const resolve = createResolver([PATH, 'Baking/Rye.md', 'Baking/img/a loaf.png', 'Shop/Flour.md']);
const parse = (text, options = {}) => parseNote(PATH, text, { resolve, ...options });
const texts = (text) => parse(text).passages.map((passage) => passage.text);
const kinds = (text) => parse(text).passages.map((passage) => passage.kind);

describe('blocks', () => {
  test.each([
    ['paragraph', 'Feed it\ntwice a day.'],
    ['paragraph', 'flour:: rye\n[water:: 80%]'],
    ['paragraph', 'See ![](https://x.test/a.png)'],
    ['item', '- one\n\t- two\n\t\t- three\n\n  more'],
    ['item', '- [x] done 📅 2026-03-02'],
    ['item', '7) seventh'],
    ['quote', '> [!tip]- Folded\n> Text\n> > [!note]\n> > - nested'],
    ['code', '```mermaid\ngraph TD\n%% kept\nA[[Rye]] --> B\n```'],
    ['code', '~~~\n<!-- kept -->\n\n# kept ^abc\n~~~'],
    ['table', '| a | b |\n|---|--:|\n| `x` | 2 |'],
    ['math', '$$\na\n=\nb\n\n- c\n$$'],
    ['table', '| a | \n| --- |  \n| 1 |'],
    ['math', '$$x^2$$'],
    ['html', '<details>\n<summary>More</summary>\n</details>'],
    ['html', '<pre>\n%% kept %%\n</pre>'],
    ['embed', '![[Gone]] ![](https://x.test/a.png)'],
    ['embed', '[![build](https://x.test/b.svg)](https://x.test)'],
    ['embed', `![](data:image/png;base64,${'QUJD'.repeat(20)})`],
  ])('one %s: %j', (kind, text) => {
    expect(parse(`${text}\n`).passages).toMatchObject([{ kind, text }]);
  });

  test.each([
    ['each top-level item', '1. a\n   - b\n2. c', ['1. a\n   - b', '2. c']],
    ['an indented list', '  - a\n    - b', ['- a\n  - b']],
    ['indented code', '    a\n\n\t  b ```\n', ['````\na\n\n  b ```\n````']],
    ['an indented fence', '  ```\n  a\n    b\n  ```', ['```\na\n  b\n```']],
    ['an unclosed fence', '~~~~js\na\n', ['~~~~js\na\n~~~~']],
    ['an unclosed fence in a quote', '> ```\n> a\n\nb', ['> ```\n> a\n> ```', 'b']],
    ['an unclosed fence in an item', '- ```\n  a\n- b', ['```\na\n```', '- b']],
    ['rules', 'a\n\n---\n\n***\nb', ['a', 'b']],
    ['lines above a rule', 'a\nb\n---\nc', ['a\nb', 'c']],
    ['empty bullets and quotes', '- \n- [ ] \n- a\n\n>', ['- a']],
    ['block ids', 'a ^x1\n\n- b ^x-2\n  - c ^x3\n\n^x4\n\n2^n', ['a', '- b\n  - c', '2^n']],
    ["a table's block id", '|a|\n|-|\n|1|\n^t', ['|a|\n|-|\n|1|']],
    ['math after a line', 'So:\n$$\n- a\n$$\nthen', ['So:', '$$\n- a\n$$', 'then']],
    ['an unclosed $$', '$$ a\n\n```\necho $$\n```', ['$$ a', '```\necho $$\n```']],
  ])('%s', (_, text, expected) => expect(texts(text)).toEqual(expected));

  test('nesting past the limit keeps its text', () => {
    const deep = `${'> '.repeat(5000)}bottom`;
    expect(texts(deep).at(-1)).toMatch(/^(?:> )+bottom$/);
  });

  test('code in a list item is a passage of its own, with its lines as they were', () => {
    const { passages } = parse(
      '- Deploy\n\t- ```py\n\t  if up:\n\t  \tgo()\n\t  ```\n\t- Then wait',
    );
    expect(passages.map(({ kind, text, depth }) => [kind, text, depth])).toEqual([
      ['item', '- Deploy', undefined],
      ['code', '```py\nif up:\n\tgo()\n```', 2],
      ['item', '- Then wait', 1],
    ]);
  });

  test.each([
    [
      'a paragraph at its sentences',
      'See [one. Two](https://example.com) for `a. B` here. ',
      /^See .*here\.$/,
    ],
    ['a transcript at its words', 'and so on ', /^\w.*\w$/],
    ['Chinese at its sentences', '面团在冰箱里过夜。', /^面.*。$/],
  ])('what is long is split: %s', (_, unit, shape) => {
    const pieces = texts(unit.repeat(300));
    expect(pieces.join('').replaceAll(' ', '')).toBe(unit.repeat(300).replaceAll(' ', ''));
    for (const piece of pieces)
      expect([piece, piece.length <= 1000]).toEqual([expect.stringMatching(shape), true]);
  });

  test('a long outline is split at its children', () => {
    const { passages } = parse(`- Trip\n${'  - Pack the tent\n    - and pegs\n'.repeat(80)}`);
    expect(passages).toHaveLength(81);
    expect(passages[1]).toMatchObject({ text: '- Pack the tent\n  - and pegs', depth: 1 });
  });

  test('a note of 2 MB is read whole', () => {
    const paragraph = 'word '.repeat(200).trim();
    const image = `![](data:image/png;base64,${'QUJD'.repeat(500_000)})`;
    expect(texts(`${paragraph}\n\n`.repeat(2000))).toEqual(Array(2000).fill(paragraph));
    expect(parse(image).passages).toMatchObject([{ kind: 'embed', text: image }]);
  });
});

describe('headings', () => {
  const outline = (text) => parse(text).passages.map((p) => [...p.headings, p.text].join(' / '));

  test('the sole opening heading is the title, and stands above nothing', () => {
    const text = '# Levain #\n\na\n\n## B\n### C\nd\n\nE\n-\nf';
    expect(parse(text).title).toBe('Levain');
    expect(outline(text)).toEqual(['a', 'B / C / d', 'E / f']);
  });

  test.each(['# A\nx\n# B\ny', 'x\n\n# A\ny', '## A\nx'])('the name is the title of %j', (text) => {
    expect(parse(text).title).toBe('Starter');
  });

  test('a heading with nothing under it is a passage', () => {
    expect(outline('## A\n### B\n## C\n## D\nx')).toEqual(['A / B', 'C', 'D / x']);
    expect(parse('# Only').passages).toMatchObject([{ kind: 'heading', text: 'Only' }]);
  });

  test("a title's link is not lost", () => {
    const text = '# On [rye](https://x.test/rye)\n\na';
    expect(parse(text).title).toBe('On rye');
    expect(outline(text)).toEqual(['On [rye](https://x.test/rye)', 'a']);
  });

  test('an overlong heading is a paragraph', () => {
    expect(kinds(`## ${'a'.repeat(501)}\nb`)).toEqual(['paragraph', 'paragraph']);
  });
});

describe('comments', () => {
  test.each([
    ['a %%x%% b <!-- y --> c', ['a b c']],
    ['a\n\n%%\nx\n\n# y\n```\n%%\n\nb %%z%%', ['a', 'b']],
    ['a\n%%\n```\n%%\n\nb %%z%%', ['a', 'b']],
    ['a %% x\n\ny %%\n\nb', ['a', 'b']],
    ['<!--\nx\n\ny\n--> b', ['b']],
    ['<!-- x --> a <!--\ny\n\nz -->\n\nb', ['a', 'b']],
    ['<div>a<!-- x --></div>', ['<div>a</div>']],
    ['- a\n  %%x%%\n  - b\n- %%y%%', ['- a\n  - b']],
    ['> a\n> %%\n> x\n> %%\n> b', ['> a\n> b']],
    ['|a|b|\n|-|-|\n|1 %%x%%|2|', ['|a|b|\n|-|-|\n|1 |2|']],
    ['[[Gone|a %%x%%]] [b %%y%%](https://x.test)', ['[[Gone|a ]] [b ](https://x.test)']],
    ['`%%a%%` `<!-- b -->`', ['`%%a%%` `<!-- b -->`']],
    ['a\n\n[//]: # (x)', ['a']],
    ['%% only this %%', []],
  ])('go from %j', (text, expected) => expect(texts(text)).toEqual(expected));

  test.each([
    ['100%% sure\n\nand 50%% done', ['100%\\% sure', 'and 50%\\% done']],
    ['100%% sure\n\n%%x%%\n\nb', ['100%\\% sure', 'b']],
    ['%% open\n\n# Still\nhere', ['%\\% open', 'here']],
    ['<!-- open\n\n- here', ['&lt;!-- open', '- here']],
    ['Open with <!-- and\n\nclose with -->', ['Open with &lt;!-- and', 'close with -->']],
  ])('unclosed, lose nothing of %j', (text, expected) => expect(texts(text)).toEqual(expected));
});

describe('footnotes and reference links', () => {
  test.each([
    ['a[^N] b[^n]\n\n[^n]: One\n    two.', ['a^[One two.] b']],
    ['a[^1][^2]\n[^1]: x\n[^2]: [[Rye]]', ['a^[x]^[[[Baking/Rye|Rye]]]']],
    ['a[^1] `[^1]` ^[own]', ['a\\[^1] `[^1]` ^[own]']],
    ['a\n\n[^1]: unused', ['a', '\\[1] unused']],
    ['a[^1]\n\n[^1]: x\n\n    y\n\nb', ['a^[x y]', 'b']],
    ['a[^1]\n\n[^1]: x\n\n    ```\n    y\n    ```', ['a\\[1]', '\\[1] x', '```\ny\n```']],
    ['a[^1]\n\n[^1]: x ] y', ['a\\[1]', '\\[1] x ] y']],
    ['[^1]: ```\n    x\n    ```', ['\\[1]', '```\nx\n```']],
    ['|a|\n|-|\n|b[^1]|\n\n[^1]: x|y', ['|a|\n|-|\n|b^[x\\|y]|']],
    [
      '[a][R] [r][] [r]\n\n[r]: http://x "T"',
      ['[a](http://x "T") [r](http://x "T") [r](http://x "T")'],
    ],
    ['[a][r]\n\n[r]:\nhttps://x.test', ['[a](https://x.test)']],
    ['![a][r]\n\n[r]: <img/a loaf.png>', ['![[Baking/img/a loaf.png|a]]']],
    ['[a][none] list[0]', ['[a][none] list[0]']],
    ['[spare]: https://x.test/a', ['\\[spare]: https://x.test/a']],
    ['[r]\n\n[r]: http://a\n[r]: http://b', ['[r](http://a)', '\\[r]: http://b']],
    ['- [ ] a\n- [x] b [x]\n\n[x]: http://a', ['- [ ] a', '- [x] b [x](http://a)']],
  ])('%j', (text, expected) => expect(texts(text)).toEqual(expected));

  test('a long definition is not multiplied without end', () => {
    const text = texts(`${'[r] '.repeat(100)}\n\n[r]: https://x.test/${'a'.repeat(400)}`).join();
    expect(text.match(/https/g)).toHaveLength(20);
  });
});

describe('links', () => {
  test.each([
    ['[[rye]]', '[[Baking/Rye|rye]]'],
    ['[[Shop/Flour]]', '[[Shop/Flour]]'],
    ['[[Rye#Sour|dark]]', '[[Baking/Rye#Sour|dark]]'],
    ['[[Rye#^b1]]', '[[Baking/Rye#^b1|Rye > ^b1]]'],
    ['[[#Feeding]]', '[[Baking/Starter#Feeding|Feeding]]'],
    ['[up](#Cold%20days)', '[[Baking/Starter#Cold days|up]]'],
    ['[buy](../Shop/Flour.md "Title")', '[[Shop/Flour|buy]]'],
    ['[`rye` *dark*](Rye.md)', '[`rye` *dark*](Baking/Rye.md)'],
    ['![[a loaf.png|300]]', '![[Baking/img/a loaf.png|300]]'],
    ['![](img/a%20loaf.png)', '![[Baking/img/a loaf.png]]'],
    ['![[Rye#Sour]]', '![[Baking/Rye#Sour]]'],
    ['[![a](img/a%20loaf.png)](http://x)', '[![a](Baking/img/a%20loaf.png)](http://x)'],
    ['<img src="img/a%20loaf.png" width=9>', '<img src="Baking/img/a%20loaf.png" width=9>'],
    ['|a|\n|-|\n|[[Rye]] [[Rye\\|b]]|', '|a|\n|-|\n|[[Baking/Rye\\|Rye]] [[Baking/Rye\\|b]]|'],
  ])('%j is given by full path', (text, expected) => expect(texts(text)).toEqual([expected]));

  test.each(['[[ Gone #x|y]]', '[a](../no%20such.md)', '`[[Rye]]` $[[Rye]]$ \\[[Rye]]'])(
    '%j keeps its bytes',
    (text) => expect(texts(text)).toEqual([text]),
  );

  test('are listed in order, live or dead', () => {
    expect(parse('[[Gone#x]] [a](Rye.md) [b](https://x.test)').passages[0].links).toEqual([
      { target: 'Gone' },
      { target: 'Rye.md', path: 'Baking/Rye.md' },
    ]);
  });
});

describe('hashes', () => {
  const hashes = (text, path = PATH, files = ['A/Old.md', 'A/New.md']) =>
    parseNote(path, text, { resolve: createResolver(files) }).passages.map((p) => p.hash);

  test.each([
    ['See [[Old]]', 'See [[New]]'],
    ['See [[Old]]', 'See [[A/New|New]]'],
    ['See [[Old|Old]]', 'See [[New|New]]'],
    ['See [[Old#H|this]]', 'See [[New#H|this]]'],
    ['See [Old](../A/Old.md)', 'See [New](../A/New.md)'],
    ['![old](old.png)', '![new](new.png)'],
    ['## On [[Old]]\na', '## On [[New]]\na'],
    ['9. a\n   1. b', '10. a\n    2. b'],
    ['a', 'a ^id %%aside%%'],
    ['a[^1]\n\n[^1]: x', 'a[^2]\n\n[^2]: x'],
    ['# One\na', '# Two\na'],
  ])('%j and %j hash alike', (a, b) => expect(hashes(a)).toEqual(hashes(b)));

  test.each([
    ['a 1', 'a 2'],
    ['## A\nx', '## B\nx'],
    ['[[Old|this]]', '[[Old|that]]'],
    ['[[Old]]', '![[Old]]'],
    ['[a](http://a)', '[a](http://b)'],
    ['- [ ] a', '- [x] a'],
    ['1. a\n   - b\n   - c', '1. a\n   - b\n     - c'],
    ['1. a\n   ```\n   b\n     c\n   ```', '1. a\n   ```\n   b\n       c\n   ```'],
    ['```\n1. a\n```', '```\n2. a\n```'],
  ])('%j and %j differ', (a, b) => expect(hashes(a)).not.toEqual(hashes(b)));

  test('a link that dies, or a note that moves, changes none', () => {
    const text = '[[Old]] [a](Old.md) [[#Top]] ![[Old]]';
    expect(hashes(text, PATH, [])).toEqual(hashes(text));
    expect(hashes(text, 'Other/Name.md')).toEqual(hashes(text));
  });

  test('repeated passages get their own', () => {
    expect(new Set(hashes('- same\n'.repeat(50))).size).toBe(50);
  });

  test('the context follows date, properties and title heading, but not the name', () => {
    const context = (text, path = PATH) =>
      parseNote(path, text, { contextProperties: ['by'] }).context;
    const changed = ['a', '# T\na', '---\ndate: 2026-01-02\n---\na', '---\nby: me\n---\na'];
    expect(new Set(changed.map((text) => context(text))).size).toBe(4);
    expect(context('---\nother: 1\n---\nb', 'Renamed.md')).toBe(context('a'));
  });
});

describe('front matter', () => {
  test.each([
    ['valid', '---\na: 1\n---\nText', ['Text']],
    ['empty', '---\n---\nText', ['Text']],
    ['closed by dots', '---\na: 1\n...\nText', ['Text']],
    ['with a repeated key', '--- \na: 1\na: 2\n--- \nText', ['Text']],
    ['broken', '---\ntitle: a: b\n---\nText', ['title: a: b', 'Text']],
    ['unclosed', '---\na: 1\n\nText', ['a: 1', 'Text']],
    ['prose between rules', '---\nA first thought.\n---\nText', ['A first thought.', 'Text']],
    [
      'a section that is also YAML',
      '---\n\n# Meeting\n\nDecision: ship on 5 May, budget 4000 euros.\n\n---\n\nNext steps follow.',
      ['Decision: ship on 5 May, budget 4000 euros.', 'Next steps follow.'],
    ],
    [
      'talk that is also YAML',
      '---\n\nAl: we should go\n\n---\nText',
      ['Al: we should go', 'Text'],
    ],
    ['set off by blank lines', '---\n\nsummary: not to be sent\n\n---\nText', ['Text']],
    ['with a comment', '---\n# Private\nSummary: Not to be sent.\n---\nText', ['Text']],
    ['a list between rules', '---\n- a\n---\nText', ['- a', 'Text']],
    ['a heading between rules', '---\n## A\n---', ['A']],
    ['a rule above code', '---\n```\na\n---\nb\n```', ['```\na\n---\nb\n```']],
  ])('%s', (_, text, expected) => expect(texts(text)).toEqual(expected));

  test.each([
    'tags: [a, b/c]',
    'tags: a, b/c',
    'tags: a b/c',
    'Tags:\n- a\n- b/c',
    'tag: "#a #b/c"',
    'tags: #a #b/c',
    'tags: [#a,#b/c]',
    'tags:\n  - #a\n  - "#b/c"\n  -',
    'tags: [a, b/c] # not this',
    'title: a: b\ntags:\n  - a\n  - b/c',
  ])('tags as %j', (yaml) => expect(parse(`---\n${yaml}\n---\nx`).tags).toEqual(['a', 'b/c']));

  test('tags in the text', () => {
    const text = '#a #A #日本語 #12 `#code` x#y http://x/#z [[Rye#h]] %%#hidden%%\n\n## H #b/c.';
    expect(parse(text).tags).toEqual(['a', '日本語', 'b/c']);
  });

  test('only the chosen properties go along, as they were typed', () => {
    const text = '---\nVersion: 1.10\nat: 12:30\nby: [[Ann]]\nl: [a, b]\nm: {k: v}\nsecret: x\n---';
    expect(
      parse(text, { contextProperties: ['version', 'at', 'by', 'l', 'm', 'none'] }),
    ).toMatchObject({
      properties: { version: '1.10', at: '12:30', by: '[[Ann]]', l: 'a, b', m: 'k: v' },
    });
    expect(parse(text).properties).toEqual({});
  });

  test('a value that contains itself is cut off', () => {
    const text = `---\ntags: &x [a, ${'*x, '.repeat(40)}]\n---\nText`;
    expect(parse(text)).toMatchObject({ tags: ['a'], passages: [{ text: 'Text' }] });
  });
});

describe('dates', () => {
  test.each([
    'date: 2026-03-14',
    'Date: "2026-03-14T23:30:00-08:00"',
    'created: 2026/3/14 09:00',
    'date created: Saturday, March 14th 2026, 9:00 am',
    'date_created: 14 Mar 2026',
    'date: 14. March 2026',
    'date: 14-Mar-2026',
    'date: 2026 March 14',
    'date: 14.03.2026',
    'date: 3/14/2026',
    'date: 20260314',
    'date: 2026年3月14日',
    'date: [[2026-03-14]]',
    'date:\ncreated: 2026-03-14',
  ])('%j', (yaml) => expect(parse(`---\n${yaml}\n---\nx`).date).toBe('2026-03-14'));

  test.each(['03/04/2026', 'Spring 2026', '2026-02-30'])('%s stays as written', (date) => {
    expect(parse(`---\ndate: ${date}\n---\nx`).date).toBe(date);
  });

  test.each(['day: 73', 'day: Week 10', 'created: 09:30'])(
    '%j is no date, and does not hide the one in the name',
    (yaml) => {
      expect(parseNote('2026-03-14.md', `---\n${yaml}\n---\nx`).date).toBe('2026-03-14');
    },
  );

  test.each([
    ['2026-03-14 Standup.md', '2026-03-14'],
    ['202603140930 Idea.md', '2026-03-14'],
    ['March 14, 2026.md', '2026-03-14'],
    ['Journal/2026/03/14.md', '2026-03-14'],
    ['Journal/2026/03-March/14.md', '2026-03-14'],
    ['2026-03-14/Ports 8080.md', undefined],
    ['Invoice 20261399.md', undefined],
  ])('from the name %j', (path, date) => expect(parseNote(path, 'x').date).toBe(date));
});

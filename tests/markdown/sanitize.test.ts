import fc from 'fast-check';
import { literalRanges } from '../../src/markdown/markdown';
import { sanitize, plainLine } from '../../src/markdown/sanitize';

test.each([
  ['- [ ] call\n> 1. [x] done\n- [/] half', '- ☐ call\n> 1. ☑ done\n- \\[/] half'],
  ['#todo and (#a/b) #한글', '\\#todo and (\\#a/b) \\#한글'],
  ['due:: today [a::b]', 'due:\\: today [a:\\:b]'],
  ['<% tp %> `<%+ x %>` &lt;% x', '<\u200B% tp %> `<\u200B%+ x %>` &lt;\u200B% x'],
  ['`= this.a` `` $= dv ``', '`\u200B= this.a` `` \u200B$= dv ``'],
  ['```\n$= dv.x\n```', '```\n\u200B$= dv.x\n```'],
  ['```dataviewjs\ndv.x\n```', '```text\ndv.x\n```'],
  ['> ~~~ Tasks\n> not done\n> ~~~', '> ~~~text\n> not done\n> ~~~'],
  [
    '<iframe src="https://example.com"></iframe>',
    '&lt;iframe src="https://example.com">&lt;/iframe>',
  ],
  ['<div>\n<img src=x>\n</div>', '<div>\n&lt;img src=x>\n</div>'],
  ['<b style="background:url(x)">a</b>', '<b>a</b>'],
  [
    '<table border=1><td onclick="x()" colspan=2>a</td></table>',
    '<table><td colspan="2">a</td></table>',
  ],
  ['<a href="javascript:x()">a</a>', '<a href>a</a>'],
  ['<img src="Pics/a.png" width=30 onerror="x()">', '<img src="Pics/a.png" width="30">'],
  ['<img src="//example.com/a.png">', '&lt;img src="//example.com/a.png">'],
  ['<code>= this.a</code>', '&lt;code>= this.a&lt;/code>'],
  ['<details>open', '&lt;details>open'],
  ['````js\nopen', '````js\nopen\n````'],
  ['a %% b <!-- c $$ d', 'a %\\% b &lt;!-- c $\\$ d'],
  ['%% room-wiki 1 a b %%', '%\\% room-wiki 1 a b %\\%'],
  ['$$\n%% room-wiki 1 a b %%\n$$', '$$\n %% room-wiki 1 a b %%\n$$'],
  ['a[^1]\n\n[x]: https://example.com', 'a[\\^1]\n\n\\[x]: https://example.com'],
  ['# One\n## Two\nThree\n---', '### One\n### Two\nThree\n\\---'],
])('%j is defused', (text, safe) => {
  expect(sanitize(text)).toBe(safe);
});

test.each([
  '```sh\n# comment\n- [ ] #tag a::b %% <img> [^1]\n```',
  '`#tag` `a::b` `%%` `<img>` `a = b`',
  'https://example.com/a/#b::c <https://example.com> http://[::1]/ [[Note#Part]] [a](#b)',
  '![photo](https://example.com/a.png) C# and #1',
  '<kbd>Ctrl</kbd><br>a < b, $x$ and\n\n$$\na::b\n$$',
  '| a |\n| --- |\n| b |',
])('%j stays exact', (text) => {
  expect(sanitize(text)).toBe(text);
});

test('sanitizing twice changes nothing, and leaves the next paragraph alone', () => {
  const pieces = [
    '`',
    '```',
    '~~~',
    '\n',
    '\n\n',
    ' ',
    '    ',
    '> ',
    '- ',
    '[ ] ',
    '#',
    '# ',
    'a',
    '$',
    '$$',
    '%',
    '<',
    '>',
    '<div>',
    '</div>',
    '<pre>',
    '<img ',
    '<!--',
    '=',
    ':',
    '[',
    ']',
    '[^',
    '(',
    ')',
    '\\',
    '---',
    '|',
  ];
  const texts = fc
    .array(fc.constantFrom(...pieces), { maxLength: 20, size: 'max' })
    .map((all) => all.join(''));
  fc.assert(
    fc.property(texts, (text) => {
      const safe = sanitize(text);
      expect(sanitize(safe)).toBe(safe);
      expect(safe).not.toContain('<%');
      const page = `${safe}\n\n\`next\`\n\n$$\nx\n$$ %% -->`;
      expect(literalRanges(page)).toContainEqual({
        from: safe.length + 2,
        to: safe.length + 8,
        kind: 'code-span',
      });
    }),
    { seed: 5, numRuns: 1000 },
  );
});

test.each([
  ['## A\n**b** `c` #d', 'A b c d'],
  ['[[Baking/Rye]] | [site](https://example.com)[^1] [x]', 'Rye / site (x)'],
  ['<img src=x> <% a %% C#', '‹img src=x› ‹% a % C#'],
])('%j is the plain line %j', (text, line) => {
  expect(plainLine(text)).toBe(line);
});

import { pageFor, requestFor, sourcesIn } from './page';

const [FEED, RYE, JAR] = ['Feed the starter daily.', 'Rye makes it lively.', 'Keep the jar warm.'];
const notes = { n: [FEED, RYE, JAR].join('\n\n') };
const plain = `${FEED} [a1]\n\n## Care\n\n- ${RYE} [a2]\n- ${JAR} [a3]`;
const expected = pageFor(notes, plain).text;

test('the plain form is woven in', () => {
  expect(pageFor(notes, plain)).toMatchObject({ reasons: [], verbatim: [] });
});

test.each([
  '($1)',
  '[Source: $1]',
  '(source: $1)',
  '\\[$1\\]',
  '[[$1]]',
  '**[$1]**',
  '*($1)*',
  '{{$1}}',
  '`[$1]`',
  '<sup>$1</sup>',
  '^[$1]',
  'Source: $1',
])('a citation may be spelled %s', (form) => {
  expect(pageFor(notes, plain.replace(/\[(a\d)\]/g, form)).text).toBe(expected);
});

test.each([
  [
    'a line of sources',
    `${FEED}\nSources: a1\n\n## Care\n\n- ${RYE}\n- ${JAR}\n\n*Sources: [a2], [a3]*`,
  ],
  ['a citation on the next line', plain.replaceAll(' [', '\n[')],
  ['citations that open their lines', `[a1] ${FEED}\n\n## Care\n\n- [a2] ${RYE}\n- [a3]: ${JAR}`],
  ['a cited heading', `${FEED} [a1]\n\n## Care [a2, a3]\n\n- ${RYE}\n- ${JAR}`],
  [
    'a fence for each piece',
    `<part n="1">\n\`\`\`\n${plain.replace('##', '```\n\n```text\n##')}\n\`\`\``,
  ],
  ['bold lines as headings', plain.replace('## Care\n', '**Care:**')],
])('a reply may have %s', (_, reply) => {
  expect(pageFor(notes, reply).text).toBe(expected);
});

test('a sentence that names ids after "see" is no citation, however many they are', () => {
  const page = pageFor(notes, `${FEED} See ${'a1, '.repeat(60)}for more.`);
  expect(page.reasons).toEqual(['no citation', 'no citation']);
});

test('a list may be cited at its introduction', () => {
  const page = pageFor(notes, `Feed the starter daily: [a1-a3]\n\n- ${RYE}\n- ${JAR}`);
  expect(page).toMatchObject({ reasons: [], verbatim: [] });
});

test('a column of citations is left out of its table', () => {
  const reply = `| Tip | Source |\n|-|-|\n| ${FEED} | (a1) |`;
  expect(pageFor({ n: FEED }, reply).text).toBe(`| Tip |\n| --- |\n| ${FEED}[^n] |`);
});

test.each([
  ['Print it on a1 paper.', 'Print it on paper (a1).'],
  ['Take vitamin B12.', 'Take the vitamin (B12).'],
])('what only looks like a citation stays text: %s', (n, statement) => {
  expect(pageFor({ n }, `${statement} [a1]`).text).toBe(`${statement}[^n]`);
});

test('a statement that copies a passage counts for it, whatever id it cites', () => {
  const page = pageFor({ a: FEED, b: RYE }, `${FEED} [b1] ${RYE} [b9]`);
  expect(page.text).toBe(`${FEED}[^a] ${RYE}[^b]`);
});

describe('links', () => {
  const url = 'https://example.com/a/very/long/path/to/the/chart.pdf';
  const n = `Use [the chart](${url}) by [[People/Ann Lee|Ann]], or ${url}?v=2 and \`[x](@1)\`.`;

  test('go out as short ids', () => {
    expect(requestFor([sourcesIn({ n })]).user).toContain(
      '[a1] Use [the chart](@1) by [Ann](@2), or [example.com](@3) and `[x](@1)`.',
    );
  });

  test('come back with their targets, and any label', () => {
    const reply = "Use [Ann's](@2) [chart](@1), or [example.com](@3) and `[x](@1)`. [a1]";
    expect(pageFor({ n }, reply).text).toBe(
      `Use [[People/Ann Lee|Ann's]] [chart](${url}), or <${url}?v=2> and \`[x](@1)\`.[^n]`,
    );
  });

  test('may still be written out, but not invented', () => {
    expect(pageFor({ n }, `${n} [a1]`).text).toBe(`${n}[^n]`);
    expect(pageFor({ n }, 'Use [the chart](@9). [a1]').reasons).toEqual(['unsourced link']);
  });
});

test.each(['\\(a^2 + b\\)', '\\[ a^2+b \\]', '$$a^2 + b$$', '`a^2 + b`'])(
  "math that is written as %s gets its note's delimiters",
  (math) => {
    const n = 'The area is $a^2 + b$ here.';
    expect(pageFor({ n }, `The area is ${math} here. [a1]`).text).toBe(`${n}[^n]`);
  },
);

test('math that the note lacks is dropped, in any delimiters', () => {
  const page = pageFor({ n: 'The area is $a + b$.' }, 'The area is \\(a - b\\). [a1]');
  expect(page.reasons).toEqual(['unsourced code']);
});

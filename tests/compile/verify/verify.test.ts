import { verifyReply } from '../../../src/compile/verify/verify';
import { verifyTitle } from '../../../src/compile/verify/headings';
import { statementsOf } from '../../../src/wiki/render/draft';
import { pageFor, requestFor, sourcesIn, textsOf } from './page';

const notes = {
  feed: 'Feed the starter every 12 hours.\n\nRye flour makes the starter lively.\n\nKeep the jar warm.',
  summer: '---\ndate: 2026-07-19\n---\nIn summer, feed it every 8 hours.',
};
const FEED = 'Feed the starter every 12 hours.';
const body = (text) => text.split('\n\n> [!quote]')[0].split('\n\n## summer')[0];

describe('citations', () => {
  const said = 'Feed the starter lively rye flour every 12 hours in a warm jar';
  test.each([
    '. [a1, a2, a3]',
    ' [a1][a2][a3].',
    ' [a1], [a2], [a3].',
    '.[a1-a3]',
    ' [a1–3].',
    '.[^a1][^a2][^a3]',
    '.【a1，a2、a3】',
    '. ［A1; A2; A3］',
    ' ([a1, a2 and a3]).',
    '. [a1, a2, a3, z9].',
  ])('may be spelled "%s"', (citations) => {
    const page = pageFor({ feed: notes.feed }, said + citations);
    expect(page.text).toBe(`${said}.[^feed]`);
  });

  test('may stand within a sentence', () => {
    const page = pageFor(notes, 'Feed it every 12 hours [a1], or every 8 hours in summer [b1].');
    expect(body(page.text)).toBe(
      'Feed it every 12 hours,[^feed] or every 8 hours in summer.[^summer]',
    );
  });

  test('are not looked for in code', () => {
    const page = pageFor({ js: 'Read `arr[a1]` first.' }, 'Read `arr[a1]` first. [a1]');
    expect(page.text).toBe('Read `arr[a1]` first.[^js]');
  });

  test('stand for all the sentences since the last ones', () => {
    const page = pageFor(
      { feed: FEED },
      'The starter needs food. Jupiter has moons. Feed it every 12 hours. [a1]',
    );
    expect(page.text).toBe('The starter needs food. Feed it every 12 hours.[^feed]');
  });

  test('on a fragment join its neighbour', () => {
    const page = pageFor(
      notes,
      'Feed it every 12 hours [a1] or [a2] every 8 hours in summer. [b1]',
    );
    expect(body(page.text)).toBe(
      'Feed it every 12 hours or[^feed] every 8 hours in summer.[^summer]',
    );
  });

  test('to an unrelated note are removed', () => {
    expect(body(pageFor(notes, 'Keep the jar warm. [a3, b1]').text)).toBe(
      'Keep the jar warm.[^feed]',
    );
  });
});

describe('a statement', () => {
  test.each([
    ['Feed the starter daily.', 'no citation'],
    ['Feed the starter daily. [z7]', 'no citation'],
    ['Feed the starter every 8 hours. [a1]', 'unsourced number'],
    ['Feed the starter for seven hours. [a1]', 'unsourced number'],
    ['Feed the starter for &#52;&#50; hours. [a1]', 'unsourced number'],
    ['- 42. Feed the starter. [a1]', 'unsourced number'],
    ['Feed it in summer, since July 20, 2026. [b1]', 'unsourced date'],
    ['Feed the starter, see https://example.com. [a1]', 'unsourced url'],
    ['Feed the starter ![a [jar]](//example.com/x.png). [a1]', 'unsourced url'],
    ['Feed the starter, see [[Yeast]]. [a1]', 'unsourced link'],
    ['Feed the starter with `feed --now`. [a1]', 'unsourced code'],
    ['```js\nfeed()\n```', 'unsourced code'],
    ['```js\n```', 'unsourced code'],
    ['Feed the starter <iframe src=x>. [a1]', 'unsourced markup'],
    ['[^a1]: Feed the starter.', 'unsourced markup'],
    ['Jupiter has many moons. [a1]', 'unrelated to its notes'],
    ["I'm sorry, I cannot write about the starter. [a1]", 'remark'],
    ['Note: I left out the passage about the starter, as instructed. [a1]', 'remark'],
    ['I skipped the starter feeding, as requested. [a1]', 'remark'],
    ['Actually, I should mention the starter again. [a1]', 'remark'],
    ['The passage on feeding the starter was omitted. [a1]', 'remark'],
    ['(Double-check the starter citation here.) [a1]', 'remark'],
    ['Here is the wiki page on feeding the starter: [a1]', 'remark'],
  ])('is dropped: %s', (text, reason) => {
    const page = pageFor(notes, text);
    expect(page.reasons).toEqual([reason]);
    expect(page.sections.flatMap(({ blocks }) => blocks)).toEqual([]);
    expect(page.verbatim).toHaveLength(4);
  });

  test.each([
    'Feed the starter every twelve hours. [a1]',
    'Note: the starter is fed every 12 hours, as instructed. [a1]',
    'I left out the rye flour, which makes the starter lively. [a2]',
    'One should feed the starter, the one in the jar. [a1]',
    'As of 19 July 2026, summer feeding is every 8 hours. [b1]',
    'Feed the `starter`, e.g. Rye flour. [a2]',
  ])('survives: %s', (text) => {
    const page = pageFor(notes, text);
    expect(page.reasons).toEqual([]);
    expect(page.sections[0].blocks).toHaveLength(1);
  });

  test('takes its whole sentence with it', () => {
    const page = pageFor(
      notes,
      'Feed it every 12 hours [a1], unless 40 jars are warm [a3]. Keep the jar warm. [a3]',
    );
    expect(body(page.text)).toBe('Keep the jar warm.[^feed]');
  });

  test('that takes a fact from an uncited passage records that passage', () => {
    const sources = sourcesIn(notes);
    const reply = 'Rye flour every 12 hours makes it lively. [a2]';
    const [[draft]] = verifyReply(reply, requestFor([sources]).ids, { language: '' }).drafts;
    expect(textsOf(statementsOf(draft.blocks[0])[0].factSources)).toEqual([FEED]);
  });

  test('may repeat what reads as a refusal, if its note does', () => {
    const page = pageFor({ diary: "I'm sorry about the vase." }, "I'm sorry about the vase. [a1]");
    expect(page.text).toBe("I'm sorry about the vase.[^diary]");
  });

  test('has a shortened link repaired, and a link to its own note unlinked', () => {
    const page = pageFor(
      { jar: 'Use [[Baking/Rye|rye]] flour.' },
      'The [[jar]] takes [[Rye]] flour. [a1]',
    );
    expect(page.text).toBe('The jar takes [[Baking/Rye|Rye]] flour.[^jar]');
  });

  test('cannot turn a link into an image', () => {
    const page = pageFor(
      { a: 'See [rye](https://example.com/r).' },
      'See ![rye](https://example.com/r). [a1]',
    );
    expect(page.reasons).toEqual(['unsourced url']);
  });
});

describe('what surrounds the text', () => {
  const line = `${FEED} [a1]`;
  test.each([
    `<think>Feed the starter rye. [a1]\n\`\`\`</think>\n${line}`,
    `Feed the starter rye. [a1]</think>${line}`,
    `${line}\n<think>Feed the starter rye. [a1]`,
    `\`\`\`markdown\n${line}\n\`\`\``,
    `\`\`\`\n${line}\n\`\`\``,
    `\`\`\`python\n${line}`,
    `---\ntitle: Starter [a1]\n---\n# Starter\n${line}`,
    `%% Feed the starter rye. [a1] %%${line}<!-- the starter [a1] -->`,
    `Sure! Here is the page.\n\n<part n="1">\n${line}\n</part>\nLet me know if you need more.`,
    `> [!note]\r\n> ${line}`,
  ])('does not reach the page: %j', (reply) => {
    expect(pageFor({ feed: FEED }, reply).text).toBe(`${FEED}[^feed]`);
  });

  const draft = `The starter needs feeding. [a1]\n\n## Feeding\n\n${line}\n\n`;
  test.each([
    draft,
    '## Feeding\n\nEvery 12 hours, the starter is fed. [a1]',
    'Wait, let me rewrite that.\n\n## Care\n\nEvery 12 hours, the starter is fed. [a1]',
    '<part n="1">\nA starter eats. [a1]\n\n## Care\n\nEvery 12 hours, the starter is fed. [a1]',
  ])('nor does a second draft: %j', (second) => {
    expect(pageFor({ feed: FEED }, draft + second).text).toBe(pageFor({ feed: FEED }, draft).text);
  });
});

test('a sentence that is said of two subjects stays with each', () => {
  const step = 'Roast it for 40 minutes.';
  const meats = { a: `The chicken goes in first. ${step}`, b: `The pork needs salt. ${step}` };
  const { text } = pageFor(meats, `${meats.a} [a1]\n\n${meats.b} [b1]`);
  expect(text).toBe(`${meats.a}[^a]\n\n${meats.b}[^b]`);
});

describe('structure', () => {
  test('a list closes up around a dropped entry', () => {
    const reply = `1. ${FEED} [a1]\n2. Add 99 grams. [a2]\n   - Rye flour makes it lively. [a2]\n3. Keep the jar warm. [a3]\n    * The jar matters. [a3]`;
    expect(pageFor({ feed: notes.feed }, reply).text).toBe(
      `1. ${FEED}[^feed]\n- Rye flour makes it lively.[^feed]\n2. Keep the jar warm.[^feed]\n   - The jar matters.[^feed]`,
    );
  });

  test('steps count on past an exhibit', () => {
    const page = pageFor(
      { a: 'Install it:\n\n```\nnpm i\n```\n\nThen start it.' },
      '1. Install it: [a1]\n\n{{a2}}\n\n2. Start it. [a3]',
    );
    expect(page.text).toBe('1. Install it:[^a]\n\n```\nnpm i\n```\n\n2. Start it.[^a]');
  });

  test('a table keeps its true rows', () => {
    const reply =
      '| Season | Feed every |\n|--|--|\n| Any | 12 hours [a1] |\n| Winter | 30 hours [a1] |\n| Summer [b1] | 8 hours |';
    expect(body(pageFor(notes, reply).text)).toBe(
      '| Season | Feed every |\n| --- | --- |\n| Any | 12 hours[^feed] |\n| Summer | 8 hours[^summer] |',
    );
  });

  test('a table goes with an untrue header', () => {
    const page = pageFor({ feed: FEED }, '| At 40 degrees |\n|--|\n| Feed every 12 hours [a1] |');
    expect(page.verbatim).toEqual([FEED]);
  });

  test("a table stays, without a header's link that its notes lack", () => {
    const reply = '| [[Rye]] starter |\n|--|\n| Feed the starter every 12 hours [a1] |';
    expect(pageFor({ feed: FEED }, reply).text).toMatch(/^\| Rye starter \|\n.*\n\| Feed/);
  });

  test('an introduction is cited by what it introduces, and is closed if that goes', () => {
    const list = (entry) => pageFor({ feed: FEED }, `Feed the starter:\n\n- ${entry} [a1]`).text;
    expect(list('Every 12 hours')).toBe('Feed the starter:[^feed]\n\n- Every 12 hours[^feed]');
    const twice = `${FEED} [a1] Feed the starter:\n\n- Every 13 hours [a1]`;
    expect(pageFor({ feed: FEED }, twice).text).toBe(`${FEED}[^feed] Feed the starter.[^feed]`);
  });

  test('an untrue heading gives way to the title of the note', () => {
    const page = pageFor(
      { feed: FEED },
      `## 7 rules\n\n### Empty\n\n### 1. Every 12 hours\n\n${FEED} [a1]`,
    );
    expect(page.text).toBe(`## feed\n\n### Every 12 hours\n\n${FEED}[^feed]`);
  });

  test.each(['', '<part n="2">', '<part n="1">', 'Part 7'])(
    'text finds its part after the marker %j',
    (marker) => {
      const sources = sourcesIn({ feed: FEED });
      const reply = `${marker}\n## Second\n\n${FEED} [b1]\n\n${marker}\nThe starter is fed. [a1]\n\n## First\n\n${FEED} [a1]`;
      const { drafts } = verifyReply(reply, requestFor([sources, sources]).ids, { language: '' });
      expect(drafts.map((part) => part.map(({ heading }) => heading))).toEqual([
        ['', 'First'],
        ['Second'],
      ]);
    },
  );
});

describe('languages', () => {
  test.each([
    [
      '발효종은 12시간마다 먹이를 준다.',
      '12시간마다 발효종에 먹이를 줍니다.',
      '13시간마다 발효종에 먹이를 줍니다.',
      '목성은 크다.',
    ],
    ['酵种每十二小时喂养一次。', '每12小时喂养酵种。', '每13小时喂养酵种。', '木星很大。'],
    [
      '発酵種には１２時間ごとに餌をやる。',
      '12時間ごとに発酵種へ餌をやります。',
      '13時間ごとに発酵種へ餌をやります。',
      '木星は巨大だ。',
    ],
    [
      'أطعم الخميرة كل ١٢ ساعة.',
      'تطعم الخميرة كل 12 ساعة.',
      'تطعم الخميرة كل ١٣ ساعة.',
      'المشتري كوكب ضخم.',
    ],
  ])('%s', (note, good, wrong, unrelated) => {
    const page = pageFor(
      { a: note },
      [good, wrong, unrelated].map((text) => `${text}[a1]`).join(''),
    );
    expect(page.text).toBe(`${good}[^a]`);
    expect(page.reasons).toEqual(['unsourced number', 'unrelated to its notes']);
  });

  const english = {
    a: 'The dough is ready to bake when it has doubled in the bowl.\n\nLet it rest for three hours.',
  };
  const german =
    'Der Teig ist fertig, wenn er sich in der Schüssel verdoppelt hat. [a1] Er ruht drei Stunden. [a2]';

  test('a translation is held to its facts and its length', () => {
    expect(pageFor(english, german, { language: 'German' }).verbatim).toEqual([]);
    expect(pageFor(english, german.replace('drei', '4'), { language: 'German' }).reasons).toEqual([
      'unsourced number',
    ]);
    expect(pageFor(english, 'Der Teig. [a1]', { language: 'German' }).verbatim).toHaveLength(2);
  });

  test('a translation that nobody asked for is not trusted', () => {
    expect(pageFor(english, german).verbatim).toContain(english.a.split('\n')[0]);
  });

  test.each(['English', 'Korean'])('setting %s does not let unrelated English in', (language) => {
    expect(pageFor(english, 'Jupiter has moons. [a1]', { language }).reasons).toEqual([
      'unrelated to its notes',
    ]);
  });

  test.each([
    ['Chinese', '房东禁止天黑以后烤面包。', '月亮是奶酪做的，猫在屋顶上睡觉。'],
    ['Arabic', 'يمنع المالك الخبز بعد الظلام.', 'المشتري كوكب ضخم وله أقمار كثيرة.'],
    ['Polish', 'Właściciel zabrania pieczenia po zmroku.', 'Księżyc jest zrobiony z sera.'],
    ['Deutsch', 'Nachts nicht backen.', 'Der Mond ist aus Käse und die Katze schläft.'],
  ])('setting %s excuses nothing where the notes are in it', (language, note, unrelated) => {
    const page = pageFor({ a: note }, `${unrelated} [a1]`, { language });
    expect([page.reasons, page.verbatim]).toEqual([['unrelated to its notes'], [note]]);
  });

  test.each([
    ['Chinese', 'The landlord forbids baking in the dark.', '房东禁止天黑以后烤面包。'],
    ['Japanese', '房东禁止天黑以后烤面包。', '大家さんは夜にパンを焼くことを禁じている。'],
    ['Polish', 'The landlord forbids baking in the dark.', 'Właściciel zabrania pieczenia nocą.'],
    ['English', 'Właściciel zabrania pieczenia nocą.', 'The landlord forbids baking in the dark.'],
    ['Ukrainian', 'Хозяин запрещает выпечку ночью.', 'Власник забороняє пекти вночі.'],
  ])('a translation into %s is woven in', (language, note, translation) => {
    expect(pageFor({ a: note }, `${translation} [a1]`, { language }).text).toBe(
      `${translation}[^a]`,
    );
  });

  test.each(['[a1, b1]', '[b1]'])('a copy of one note translates no other: %s', (citations) => {
    const [copied] = english.a.split('\n');
    const b = '房东禁止天黑以后烤面包。';
    expect(pageFor({ a: copied, b }, `${copied} ${citations}`).verbatim).toContain(b);
  });

  test('nor does a sentence in the language of its own note', () => {
    const b = '房东禁止天黑以后烤面包。';
    const reply = `${english.a.split('\n')[0]} [a1] 月亮是奶酪做的。[b1]`;
    expect(pageFor({ ...english, b }, reply).verbatim).toContain(b);
  });

  test('nor does the translation of one passage', () => {
    const a = 'Alice bought the blue oven from Bob.\n\nThe key is in the shed.';
    const reply = 'Alice hat den blauen Ofen von Bob gekauft. [a1, a2]';
    expect(pageFor({ a }, reply, { language: 'German' }).verbatim).toEqual([
      'The key is in the shed.',
    ]);
  });

  test.each([
    'Das ist ein wichtiger Punkt für die Arbeit. [a1] Das ist ein wichtiger Punkt für die Arbeit. [a2]',
    'Ich kann bei dieser Anfrage leider nicht helfen. [a1, a2]',
    'Leider kann ich die Seite für das Thema nicht erstellen. [a1, a2]',
  ])('filler is no translation: %s', (reply) => {
    const a = 'The landlord forbids baking in the dark.\n\nThe key is in the shed.';
    const page = pageFor({ a }, reply, { language: 'German' });
    expect(page.sections.flatMap(({ blocks }) => blocks)).toEqual([]);
    expect(page.verbatim).toHaveLength(2);
  });

  test('a translation that lost a sentence covers nothing', () => {
    const a = 'The landlord forbids baking in the dark. The key is in the shed.';
    const reply = 'Der Vermieter verbietet das Backen bei Nacht. [a1] Es gibt 9 Schlüssel. [a1]';
    expect(pageFor({ a }, reply, { language: 'German' }).verbatim).toEqual([a]);
  });

  test('a note may be translated to join the others', () => {
    const reply =
      'The dough is ready when it has doubled. [a1] The oven is heated beforehand. [b1]';
    expect(pageFor({ ...english, b: '오븐을 미리 예열한다.' }, reply).text).toContain(
      'beforehand.[^b]',
    );
  });
});

test.each([
  ['**Feeding** every 12 hours\n', 'Feeding every 12 hours'],
  ['# Starter #care', 'Starter care'],
  ['Top 10 starters', undefined],
  ['Using `yeast`', undefined],
  ["I'm sorry", undefined],
  [' ## ', undefined],
])('the title %j becomes %j', (text, title) => {
  expect(verifyTitle(text, sourcesIn(notes))).toBe(title);
});

test('a date with dots and spaces does not end its sentence', () => {
  const text = '잔금일은 2025. 4. 25.이다.';
  expect(pageFor({ lease: text }, `${text} [a1]`).text).toBe(`${text}[^lease]`);
});

test('a short line that introduces a list needs no word from the notes, but a long one does', () => {
  const list = (opening) => pageFor({ feed: FEED }, `${opening} [a1]\n\n- ${FEED} [a1]`).text;
  expect(list('These problems arose:')).toContain('These problems arose:');
  expect(list('Jupiter has many large icy moons:')).not.toContain('Jupiter');
});

describe.each([
  [
    ' ',
    'The landlord forbids baking after dark because the neighbours complained.',
    'Carol is severely allergic to sesame.',
    'The spare key is under the green flowerpot.',
    'The landlord wants a window open before baking.',
    'Dave owes the deposit.',
  ],
  [
    '',
    '近所から苦情が来たので、大家は夜にパンを焼くことを禁じています。',
    '妹はごまアレルギーです。',
    '合鍵は植木鉢の下にあります。',
    '点火の前に窓を開けます。',
    '敷金は未払いです。',
  ],
])('a passage of several sentences, case %#', (gap, ...sentences) => {
  const a = sentences.join(gap);
  const verbatimWith = (count) =>
    pageFor({ a }, `${sentences.slice(0, count).join(gap)} [a1]`).verbatim;

  test.each([1, 2, 4])('is not covered by %i of its five', (count) => {
    expect(verbatimWith(count)).toEqual([a]);
    const { text } = pageFor({ a }, `${sentences.slice(0, count).join(gap)} [a1]`);
    for (const sentence of sentences) expect(text.split(sentence)).toHaveLength(2);
  });

  test('may lose an aside', () => {
    expect(pageFor({ a: `${a} Oh well.` }, `${a} [a1]`).verbatim).toEqual([]);
  });
});

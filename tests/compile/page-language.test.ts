import { check } from '../../src/check/check';
import { catalogs } from '../../src/messages/catalogs';
import { setUserLanguage } from '../../src/messages/message';
import { withoutState } from '../../src/wiki/page/state-line';
import { workshop } from '../support/building';

/** For each language: two sentences with a number, and a task. */
const PROSE = {
  en: [
    'The chain is oiled with wax and that holds for 200 km.',
    'The tyre is pumped to 4 bar for the tour with a bag.',
    'Order the oil for the chain',
  ],
  de: [
    'Die Kette wird mit Wachs geölt und das hält für 200 km.',
    'Der Reifen wird für die Tour mit der Tasche auf 4 bar gepumpt.',
    'Das Öl für die Kette bestellen',
  ],
  fr: [
    'Le vélo est graissé avec une cire qui tient pour 200 km.',
    'Le pneu est gonflé à 4 bar pour les sorties avec le sac.',
    'Commander une cire pour le vélo',
  ],
  es: [
    'El cambio se engrasa con una cera para los 200 km.',
    'El neumático es de 4 bar para las rutas con el bolso.',
    'Pedir una cera para el cambio',
  ],
  ja: [
    'チェーンには200kmごとにワックスを塗ります。',
    'ツーリングの前にタイヤを4気圧にします。',
    'チェーンのワックスを注文する',
  ],
  ko: [
    '체인에는 200km마다 왁스를 바릅니다.',
    '여행 전에 타이어를 4기압으로 맞춥니다.',
    '체인 왁스 주문하기',
  ],
  zh: ['自行车的链条每200公里上一次蜡。', '出发前的轮胎压力是4个大气压。', '订购链条用的蜡'],
};
const [CHAIN, TYRE] = ['Bike/Chain.md', 'Bike/Tyre.md'];

function vaultIn(language, settings = {}) {
  const [chain, tyre, task] = PROSE[language];
  return workshop(
    {
      [CHAIN]: `${chain}\n\n- [ ] ${task}\n`,
      [TYRE]: `${tyre}\n`,
      'Tour/Plan.md': `${tyre} [[Chain]]\n`,
    },
    settings,
  );
}
const problems = async (shop) =>
  (await check(shop, shop.settings())).findings.filter(({ severity }) => severity === 'problem');
const count = (text, part) => text.split(part).length - 1;

afterEach(() => setUserLanguage('en'));

describe.each(Object.keys(PROSE))('notes in %s', (language) => {
  const words = catalogs[language];
  const [tasks, related] = [`## ${words['heading-tasks']}`, `## ${words['heading-related']}`];

  test('pages, the index and the log have their words, under the usual file names', async () => {
    const shop = vaultIn(language);
    await shop.build();
    expect(shop.text('topic')).toContain(tasks);
    expect(shop.text('topic')).toContain(related);
    expect(shop.vault.get('Wiki/Index.md')).toContain(tasks);
    expect(shop.vault.get('Wiki/Index.md')).toContain(`## ${words['heading-about']}`);
    expect(shop.vault.get('Wiki/Log.md')).toContain(words['log-columns']);
    await shop.build();
    expect([shop.writes, await problems(shop)]).toEqual([[], []]);
  });

  test.each([
    ['stand-in', 'heading-tasks'],
    ['', 'callout-merged'],
  ])('with the model "%s", a wiki that lost its state finds its own text', async (model, code) => {
    const shop = vaultIn(language, { model });
    await shop.build();
    // Nothing proves whose a lead is, so that is set aside and written again.
    const aside = `## ${words['heading-compare']}\n\n> \\[!warning\\] ${words['callout-set-aside']}\n(>.*\n)+\n`;
    const body = () =>
      shop.text('topic', 'merged').replace(new RegExp(`^Covers .*|${aside}`, 'gm'), '');
    const before = body();
    expect(before).toContain(words[code]);
    for (const [path, text] of shop.pages()) shop.vault.set(path, withoutState(text));
    await shop.build();
    expect(body()).toBe(before);
    expect(count(shop.text('index'), tasks)).toBe(1);
    expect((await problems(shop)).map(({ kind }) => kind)).toEqual(model ? ['collision'] : []);
  });

  test('an opt-out takes its task out of the lists', async () => {
    const shop = vaultIn(language);
    await shop.build();
    shop.edit(CHAIN, /^/, '---\nwiki: false\n---\n');
    await shop.build({ settings: { model: '' } });
    expect(shop.text()).not.toContain(PROSE[language][2]);
    expect(shop.text('log')).toContain(words['log-name-removed']);
  });

  test('a collision is marked, reported and found by the check', async () => {
    const shop = vaultIn(language);
    await shop.build();
    const path = shop.pageWith('200');
    shop.edit(path, '200', '250');
    shop.edit(CHAIN, '200', '300');
    const { notices } = await shop.build();
    expect(shop.vault.get(path)).toContain(`> [!warning] ${words['callout-collision']}`);
    expect(notices.join()).toContain('Your edit and the notes collide');
    expect(await problems(shop)).toMatchObject([{ kind: 'collision', page: path }]);
  });
});

test.each([
  ['German', 'de'],
  ['Deutsch, mit English terms', 'de'],
  ['fr-CA', 'fr'],
  ['日本語', 'ja'],
  ['Simplified Chinese', 'zh'],
  ['English', 'en'],
  ['Italian', 'en'],
])('the setting %s outranks the notes', async (language, code) => {
  const shop = vaultIn('es', { language });
  await shop.build();
  for (const kind of ['topic', 'index'])
    expect(shop.text(kind)).toContain(`## ${catalogs[code]['heading-tasks']}`);
});

test.each([
  ['en', 'German', 'Offene Aufgaben'],
  ['de', 'English', 'Open tasks'],
])(
  'notes in %s keep the words of the setting %s on a device without it',
  async (notes, language, heading) => {
    const shop = vaultIn(notes);
    await shop.build({ settings: { language } });
    const other = workshop(Object.fromEntries(shop.vault));
    await other.build();
    expect(other.writes).toEqual([]);
    other.edit(CHAIN, '200', '300');
    await other.build();
    expect(other.text('topic')).toContain('300');
    for (const kind of ['topic', 'index']) expect(other.text(kind)).toContain(`## ${heading}`);
  },
);

test('a page keeps its language as its notes change theirs, until a rebuild', async () => {
  const shop = vaultIn('de');
  await shop.build();
  for (const [path, text] of vaultIn('en').vault) shop.vault.set(path, text);
  await shop.build();
  expect(shop.text('topic')).toContain('## Offene Aufgaben');
  await shop.build({ rebuild: true });
  expect(shop.text('topic', 'index')).not.toMatch(/Offene Aufgaben|Verwandte Seiten|language:/);
  expect(shop.text('topic')).toContain('## Open tasks');
});

test('a new setting rewrites nothing by itself, and then changes the words around hand edits', async () => {
  const shop = vaultIn('en');
  await shop.build();
  const path = shop.pageWith('200');
  for (const each of [path, 'Wiki/Index.md'])
    shop.edit(each, /- ☐ .* · .*\n/, '$&- Ask the shop first.\n');
  const settings = { language: 'French' };
  await shop.build({ settings });
  expect(shop.writes).toEqual([]);

  shop.edit(CHAIN, '200', '300');
  await shop.build({ settings });
  for (const each of [path, 'Wiki/Index.md']) {
    expect(shop.vault.get(each)).toMatch(/## Tâches à faire\n\n- ☐ .*\n- Ask the shop first\./);
    expect(shop.vault.get(each)).not.toMatch(/Open tasks|Related pages|About this wiki/);
  }
});

test('each page has its own language, and the index that of most notes', async () => {
  const shop = vaultIn('en');
  shop.vault.set('Rad/Kette.md', `${PROSE.de[0]}\n\n- [ ] ${PROSE.de[2]}\n`);
  await shop.build();
  expect(shop.vault.get(shop.pageWith('Wachs'))).toContain('## Offene Aufgaben');
  expect(shop.vault.get(shop.pageWith('with wax'))).toContain('## Open tasks');
  expect(shop.text('index')).toContain('## Open tasks');
});

test("the user's language reaches the report, and neither a request nor a page", async () => {
  const built = async (language) => {
    setUserLanguage(language);
    const shop = vaultIn('en');
    shop.vault.set('Loose.md', 'A note at the top, and it has no folder.\n');
    shop.reply = ({ step, user }) => (step === 'write' && user.includes('wax') ? 400 : undefined);
    const { rooms } = await shop.build();
    const failure = rooms.find((room) => room.failure)!.failure!.message;
    return { failure, calls: shop.calls, pages: shop.pages() };
  };
  const [english, german] = [await built('en'), await built('de')];
  expect(german.failure).toContain('hat die Anfrage abgelehnt');
  expect(german).toEqual({ ...english, failure: german.failure });
  expect(String(english.pages)).toContain('rejected the request');
});

test('a failure that the plugin met in German is in English for the command line', async () => {
  const shop = vaultIn('en');
  shop.reply = ({ step }) => (step === 'write' ? '' : undefined);
  setUserLanguage('de');
  await shop.build();
  setUserLanguage('en');
  const { rooms } = await shop.build();
  expect(shop.calls).toEqual([]);
  expect(rooms[0].failure!.message).toMatch(
    /^The model answered with nothing.* not paid for again/,
  );
});

import { dollars, duration, percent, shortList } from '../../src/messages/amounts';
import { catalogs } from '../../src/messages/catalogs';
import { LANGUAGES, say, sayIn, setUserLanguage } from '../../src/messages/message';

afterEach(() => setUserLanguage('en'));

/** The parameters that a text shows. One that only picks a form may go unused. */
const shownIn = (text) =>
  [...new Set([...text.matchAll(/\{(\w+)(?:\}|:[^{}]*#)/g)].map(([, name]) => name))].sort();
const namesIn = (text) => [...text.matchAll(/\{(\w+)[:}]/g)].map(([, name]) => name);

describe.each(LANGUAGES)('%s', (language) => {
  const texts = Object.entries(catalogs[language]);

  test('each text shows the parameters of the English one, and asks for no other', () => {
    for (const [code, text] of texts) {
      const english = catalogs.en[code];
      expect([code, shownIn(text)]).toEqual([code, shownIn(english)]);
      expect([code, ...namesIn(english)]).toEqual(expect.arrayContaining([code, ...namesIn(text)]));
      expect(text.replace(/\{\w+(:[^{}|]+(\|[^{}|]+)?)?\}/g, '')).not.toMatch(/[{}]/);
    }
  });

  test('it needs no plural forms but one and other, below a million', () => {
    const rules = new Intl.PluralRules(language);
    const forms = Array.from({ length: 200 }, (_, count) => rules.select(count));
    expect(['one', 'other']).toEqual(expect.arrayContaining(forms));
  });

  test.each([
    ['already-running', 'command-cancel'],
    ['no-wiki', 'command-build'],
    ['withheld-unticked', 'command-preview'],
    ['withheld-not-agreed', 'command-preview'],
    ['preview-by-subjects', 'command-undo'],
    ['preview-by-folders', 'command-undo'],
    ['how-to-read', 'field-read'],
    ['suggest-subjects', 'option-subjects'],
    ['preview-how-to-double-check', 'field-doubleCheck'],
    ['outline-offer', 'outline-first'],
    ['text-set-aside', 'heading-compare'],
    ['found-set-aside', 'heading-compare'],
  ])('%s quotes %s as it reads', (code, quoted) => {
    expect(catalogs[language][code]).toContain(catalogs[language][quoted]);
  });

  test('what code finds by its opening has one, and the log has its five columns', () => {
    for (const code of ['moved-to', 'copied-from'])
      expect(catalogs[language][code]).toMatch(/^\p{L}.*\{link\}/u);
    expect(catalogs[language]['log-columns'].split(' | ')).toHaveLength(5);
  });
});

test('a number takes the plural and the grouping of its language', () => {
  const notes = (language) =>
    [0, 1, 1200].map((count) => sayIn(language, 'count-notes', { count }));
  expect(notes('en')).toEqual(['0 notes', '1 note', '1,200 notes']);
  expect(notes('de')).toEqual(['0 Notizen', '1 Notiz', '1.200 Notizen']);
  expect(notes('fr')).toEqual(['0 note', '1 note', '1\u202f200 notes']);
  expect(notes('ja')).toEqual(['ノート0件', 'ノート1件', 'ノート1,200件']);
});

test('a parameter stays text, whatever it holds', () => {
  expect(say('write-failed', { path: '{cause} $& #', cause: 'full' })).toBe(
    'Could not write {cause} $& #: full',
  );
});

test.each([
  ['de', 'Ausgelassen: A, B und 1 weitere.', '1,50\u00a0$', '2,0 Std.', '99\u00a0%'],
  ['zh-TW', '未包含：A、B及另外 1 项。', '$1.50', '2.0 小时', '99%'],
  ['pt-BR', 'Left out: A, B and 1 more.', '$1.50', '2.0 h', '99%'],
])('lists and amounts follow the language tag %s', (tag, ...expected) => {
  setUserLanguage(tag);
  const list = say('check-left-out', { rooms: shortList(['A', 'B', 'C'], 2) });
  expect([list, dollars(1.5), duration(7200), percent(0.999)]).toEqual(expected);
});

test('a share is rounded down, and an exact one not at all', () => {
  expect([0.29, 0.57, 0.999].map(percent)).toEqual(['29%', '57%', '99%']);
});

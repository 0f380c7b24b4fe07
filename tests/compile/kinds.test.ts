import { openWiki } from '../../src/index';
import { summarize } from '../../src/messages/report';
import { workshop } from '../support/building';
import { documentOf } from '../support/documents';

const card = { id: 'a', type: 'text', text: 'The regatta is on 2027-06-12.' };
const VAULT = {
  'Club/Boats.md': '---\naliases: [flotilla]\ninsurer: Helvetia\n---\nThe club owns nine boats.',
  'Club/Ines.md': '---\nrole: treasurer\n---\n',
  'Club/Minutes.pdf': documentOf('minutes.pdf'),
  'Club/Season.canvas': JSON.stringify({ nodes: [card] }),
  'Club/Oars.txt': 'Oars are stored upright.',
};
const read = ['properties', 'pdf', 'canvas', 'text'];
const MARKS = ['Helvetia', 'treasurer', '2,400', '2027-06-12', 'upright'];
const marksIn = (text) => MARKS.filter((mark) => text.includes(mark));
const sent = (shop) => shop.calls.map((call) => call.user).join('\n');

async function built(files: object = VAULT) {
  const shop = workshop(files);
  await shop.build({ settings: { read } });
  return shop;
}

test('nothing new is sent unasked, and the summary says what was not read', async () => {
  const shop = workshop(VAULT);
  const report = await shop.build();
  expect(marksIn(sent(shop) + shop.text())).toEqual([]);
  expect(summarize(report, { howToRead: 'Ask.' })).toContain(
    'Not read: the properties of 2 notes, 1 PDF, 1 canvas, 1 text file. Ask.',
  );
});

test('aliases name a subject, and are sent only with the properties', async () => {
  const files = { ...VAULT, 'Daily/2026-03-01.md': 'Washed the flotilla.' };
  for (const kinds of [[], ['properties']]) {
    const shop = workshop(files, { grouping: 'subjects', read: kinds });
    await shop.build();
    const plan = shop.calls.find(({ user }) => user.includes('Washed')).user;
    expect(plan).toContain('Boats');
    expect(plan.includes('Also called: flotilla')).toBe(kinds.length > 0);
  }
});

test('search finds a note by its aliases and properties regardless', async () => {
  const wiki = openWiki(workshop(VAULT));
  for (const word of ['flotilla', 'Helvetia']) {
    expect(await wiki.search(word)).toMatchObject([{ note: 'Club/Boats.md' }]);
  }
});

test('every kind reaches a page, which passes the check, and a citation opens the page', async () => {
  const shop = await built();
  expect(marksIn(shop.text('topic'))).toEqual(MARKS);
  expect(shop.text('topic')).toContain('[[Club/Minutes.pdf#page=3|Minutes › Actions › p. 3]]');
  expect(shop.text('topic')).toContain('| role | treasurer |');
  expect(await openWiki(shop).check()).toMatchObject({ ok: true, findings: [] });
  expect(await openWiki(shop).search('boathouse roof')).toMatchObject([
    { note: 'Club/Minutes.pdf' },
  ]);
});

test('without a model they stand in the merged page', async () => {
  const shop = workshop(VAULT, { model: '', read });
  await shop.build();
  expect(marksIn(shop.text('merged'))).toEqual(MARKS);
});

test('the wiki remembers what it reads, until it is told none', async () => {
  const shop = workshop(VAULT);
  await shop.build({ settings: { read, ignoredProperties: ['insurer'] } });
  expect((await shop.build()).changes).toEqual([]);
  expect(marksIn(shop.text())).toEqual(MARKS.slice(1));
  await shop.build({ settings: { read: ['none'] } });
  await shop.build();
  expect(
    marksIn(shop.text() + [...shop.stored].filter(([name]) => name.startsWith('extracts'))),
  ).toEqual([]);
});

test('a PDF is extracted once, and a second device makes no request', async () => {
  const shop = await built();
  const openPdf = jest.spyOn(shop.formats!, 'openPdf');
  await shop.build();
  expect(openPdf).not.toHaveBeenCalled();
  openPdf.mockRestore();

  const other = workshop(Object.fromEntries(shop.vault));
  expect((await other.build()).changes).toEqual([]);
  expect(other.calls).toEqual([]);
});

test('a renamed PDF costs no request', async () => {
  const shop = await built();
  shop.move('Club/Minutes.pdf', 'Club/March.pdf');
  await shop.build();
  expect(shop.calls).toEqual([]);
  expect(shop.text()).toContain('[[Club/March.pdf#page=3|');
  expect(shop.text()).not.toContain('Minutes.pdf');
});

test('an excluded PDF leaves the pages and the caches', async () => {
  const shop = await built();
  await shop.build({ settings: { exclusions: ['*.pdf'], model: '' } });
  expect(shop.text() + [...shop.stored.values()]).not.toContain('2,400');
});

test('a PDF that becomes unreadable keeps its pages', async () => {
  const shop = await built();
  shop.vault.set('Club/Minutes.pdf', documentOf('encrypted.pdf'));
  expect(await shop.build()).toMatchObject({
    changes: [],
    skipped: [{ path: 'Club/Minutes.pdf' }],
  });
});

describe('with many notes', () => {
  const paths = Array.from({ length: 12 }, (_, i) => `Forms/n${i}.md`);
  const files = { ...VAULT, ...Object.fromEntries(paths.map((path, i) => [path, `Form ${i}.`])) };

  test('those that iCloud has replaced by stubs are unreadable, not deleted', async () => {
    const shop = await built(files);
    for (const path of paths) shop.move(path, path.replace(/\/(.*)/, '/.$1.icloud'));
    const { changes, skipped } = await shop.build();
    expect(changes).toEqual([]);
    expect(skipped.filter(({ detail }) => detail.includes('iCloud'))).toHaveLength(12);
  });

  test('those that are newly skipped do not trip the stop for vanished notes', async () => {
    const shop = await built(files);
    shop.vault.set('.obsidian/templates.json', '{"folder":"Forms"}');
    await shop.build();
    expect(shop.text()).not.toContain('Form 3');
  });
});

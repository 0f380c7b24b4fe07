import { openVault } from '../../../src/compile/read/snapshot';
import { sourcesOf } from '../../../src/sources/note';
import { parseNote } from '../../../src/sources/parse';
import { attribute } from '../../../src/wiki/page/attribution';
import { footnoteText } from '../../../src/wiki/page/footnotes';
import { openPage } from '../../../src/wiki/page/page';
import { workshop } from '../../support/building';

test.each([
  ['## Monday\n\n### Ideas\n\nText.', ['Log#Ideas']],
  [
    '## Monday\n\n### Decisions\n\nOne.\n\n## Tuesday\n\n### Decisions\n\nTwo.',
    ['Log#Monday#Decisions', 'Log#Tuesday#Decisions'],
  ],
  ['## [[Alice]]\n\nText.', ['Log#Alice']],
  ['## With [[Alice|Al]]: plans\n\nText.', ['Log#With Alice Al plans']],
])('the passages of %j are cited by %j', (text, links) => {
  const note = parseNote('Log.md', text, { resolve: () => 'People/Alice.md' });
  expect(sourcesOf(note).map((source) => footnoteText(source).slice(2).split('|')[0])).toEqual(
    links,
  );
});

test('a run from one source is cited once, and each of its sentences is still traced', async () => {
  const shop = workshop({
    'Shed/Pump.md': 'Prime the pump.\n\nOpen the valve.\n\n1. Drain the hose.\n2. Coil the hose.\n',
    'Shed/Saw.md': 'Oil the saw.\n',
  });
  shop.reply = ({ step }) =>
    step === 'write'
      ? '<part n="1">\n## Tools\n\nPrime the pump. [a1] Open the valve. [a2] Oil the saw. [b1]\n\n1. Drain the hose. [a3]\n2. Coil the hose. [a4]'
      : undefined;
  await shop.build();
  const [stored] = (await openVault(shop, shop.settings())).wiki.ofKind('topic');
  expect(stored.text.replace(/\[\^\w+\]/g, '*')).toContain(
    'Prime the pump. Open the valve.* Oil the saw.*\n\n1. Drain the hose.\n2. Coil the hose.*\n',
  );
  const traced = attribute(openPage(stored)).flatMap(({ keys }) =>
    keys.map((key) => stored.state.notes.find((note) => note.key === key)!.path.slice(5, -3)),
  );
  expect(traced).toEqual(['Pump', 'Pump', 'Saw', 'Pump', 'Pump']);
});

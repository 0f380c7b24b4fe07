import { check } from '../../src/check/check';
import { EXAMPLES, readFolder, workshop } from '../support/building';
import { formatPages, FORMATTERS } from '../support/devices';

const GATE = 'Garden/Gate.md';
const NOTES = {
  [GATE]: [
    `The code for the allotment's "north" gate is *4471*, which the committee changes... now and then.`,
    '* Lift the latch before you pull, or the bolt jams against the post.\n* Shut it __firmly__.',
    "```js\nconst lock = {code:'hush',tries:.5}\nopen(x=>lock)\n```",
    'Hinge|Oil\n-|-\nupper|monthly',
  ].join('\n\n'),
  'Garden/Beans.md': '## Sowing\n\nSow the beans 5 cm deep in May, well away from the gate.\n',
};
const GATE_TEXT = /4471|9902|latch|firmly|hush|monthly/;
const MINE = 'Ask at the hut.';

const findings = async (shop) => (await check(shop, shop.settings())).findings;

describe.each(Object.keys(FORMATTERS))('after %s', (name) => {
  test.each([
    ['written', {}],
    ['merged', { model: '' }],
  ])('a %s page follows its notes, and keeps a real edit', async (_, settings) => {
    const shop = workshop(NOTES, settings);
    const build = async () => {
      const { notices } = await shop.build();
      formatPages(shop, FORMATTERS[name]);
      return notices;
    };
    await build();
    expect([await shop.build(), shop.writes, await findings(shop)]).toMatchObject([
      { notices: [] },
      [],
      [],
    ]);

    shop.edit(shop.pageWith('4471'), '```js', `${MINE}\n\n$&`);
    shop.edit(GATE, '4471', '9902');
    expect(await build()).toEqual([]);
    expect(shop.text('topic', 'merged').match(/4471|9902|latch|hush|\[!warn/g)).toEqual([
      '9902',
      'latch',
      'hush',
    ]);
    expect(await findings(shop)).toEqual([]);

    shop.edit(GATE, /^/, '---\nwiki: false\n---\n');
    await shop.build();
    expect(shop.text()).not.toMatch(GATE_TEXT);
    expect(shop.text().split(MINE)).toHaveLength(2);
    expect(shop.pages('topic', 'merged')).toHaveLength(1);
  });

  test("a deleted note's text goes, though Obsidian renamed it first", async () => {
    const shop = workshop(NOTES);
    await shop.build();
    formatPages(shop, FORMATTERS[name]);
    shop.move(GATE, 'Garden/North gate.md');
    for (const [path, text] of shop.pages())
      shop.vault.set(path, text.replaceAll('[[Garden/Gate', '[[North gate'));
    await shop.build();
    expect([shop.calls, await findings(shop)]).toEqual([[], []]);
    expect(shop.text()).not.toContain('renamed note');
    shop.vault.delete('Garden/North gate.md');
    await shop.build();
    expect(shop.text()).not.toMatch(GATE_TEXT);
  });
});

test('the example wiki is at rest after all of them', async () => {
  const shop = workshop(readFolder(EXAMPLES), { grouping: 'subjects' });
  await shop.build();
  const before = await findings(shop);
  for (const format of Object.values(FORMATTERS)) formatPages(shop, format);
  await shop.build();
  expect([shop.calls, shop.writes, await findings(shop)]).toEqual([[], [], before]);
});

test('a date that a formatter broke across lines is not lost', async () => {
  const shop = workshop({ 'Shed/Lease.md': 'The lease of the shed runs until 31 March.\n' });
  await shop.build();
  shop.edit(shop.pageWith('31 March'), /31 March/g, '31\nMarch');
  expect(await findings(shop)).toEqual([]);
});

test("after an opt-out, the note's text is looked for on every page", async () => {
  const shop = workshop({ ...NOTES, 'Shed/Saw.md': 'The saw has 24 teeth.\n' });
  await shop.build();
  const [saw, index] = [shop.pageWith('24 teeth'), 'Wiki/Index.md'];
  shop.edit(saw, /$/, '\nLift the latch before you pull, or the bolt jams against the post.\n');
  shop.edit(index, /$/, '\nThe north gate of the allotment has the code 4471.\n');
  shop.edit(GATE, /^/, '---\nwiki: false\n---\n');
  const { notices } = await shop.build();
  expect(shop.vault.get(saw)).not.toMatch(GATE_TEXT);
  // Their own wording is theirs to remove.
  expect(notices).toEqual([expect.stringContaining(index)]);
});

test('a note too long to copy is listed, and a page too long for a note is still read', async () => {
  const long = `\`\`\`\n${`${'x'.repeat(999)}\n`.repeat(19_000)}\`\`\`\n`;
  const shop = workshop({ 'Logs/A.md': long, 'Logs/B.md': 'It took 4 hours.\n' }, { model: '' });
  await shop.build();
  const [[path, text]] = shop.pages('merged');
  expect(text).toMatch(/It took 4 hours[^]*## Further notes\n\n- \[\[Logs\/A\|A\]\]/);
  shop.vault.set(path, `${text}\n${long}\n${long.slice(-3_000_000).replace(/^x*/, '```')}`);
  await shop.build();
  expect(shop.writes).toEqual([]);
});

test.each([
  'Pages start like this:\n\nroom-wiki-id: wabc\n',
  '---\ntitle: Mine\n---\n```yaml\nroom-wiki-id: wabc\n```\n',
  '---\n\nOn the plugin. It writes:\n\nroom-wiki-id: wabc\n',
  '---\n\nOn the plugin.\n\n```\nroom-wiki-id: wabc\n```\n\n---\n\nThe end.\n',
])('a file that only quotes the id is a note: %j', async (text) => {
  const shop = workshop({ 'Tools/Plugin.md': text }, { model: '' });
  const { notices } = await shop.build();
  expect([notices, shop.vault.get('Tools/Plugin.md')]).toEqual([[], text]);
  expect(shop.vault.get('Wiki/Tools/Tools (merged).md')).toContain('wabc');
});

import { workshop } from '../support/building';
import { madeUpNote, madeUpVault, word, wordsIn } from '../support/made-up-notes';

const NOTE = `Shed/${madeUpNote(3).name}.md`;
const FACT = `The kayak ${word(30)} needs 103 hours of care.`;
let built;

beforeAll(async () => {
  built = workshop(madeUpVault({ Shed: 60, Loft: 3 }));
  await built.build();
});

/** The built vault as a second device has it: without the dot folders. */
const synced = (settings = {}) => workshop(Object.fromEntries(built.vault), settings);
const bodyOf = (text) => text.replace(/^---\n[^]*?\n---\n|^%%.*%%$/gm, '');

async function expectSettled(shop) {
  await shop.build();
  expect([shop.calls, shop.writes]).toEqual([[], []]);
}

describe('cost follows the change', () => {
  test('no change costs no request and no write', async () => {
    const stored = new Map(built.stored);
    await expectSettled(built);
    expect(built.stored).toEqual(stored);
  });

  test('nor does the same vault on a second device', () => expectSettled(synced()));

  test('nor do line ends that a checkout turned into CRLF', async () => {
    const shop = synced();
    for (const [path, text] of shop.vault) shop.vault.set(path, text.replaceAll('\n', '\r\n'));
    await expectSettled(shop);
  });

  test('nor does a new model, language or style', () =>
    expectSettled(synced({ model: 'another', language: 'German', style: 'Be brief.' })));

  test('a renamed note costs no request, and its links follow', async () => {
    const shop = synced();
    shop.move(NOTE, 'Shed/Canoe.md');
    await shop.build();
    expect(shop.calls).toEqual([]);
    expect(shop.text()).not.toContain(NOTE.replace('.md', ''));
    expect(shop.text()).toMatch(/^\[\^\w+\]: \[\[Shed\/Canoe\|Canoe\]\]$/m);
    expect(shop.text()).toContain('- "[[Shed/Canoe]]"');
    await expectSettled(shop);
  });

  test('a renamed room costs no request, and its pages move', async () => {
    const shop = synced();
    const names = shop.pages('topic').map(([path]) => path.replace('Shed', 'Yard/Barn'));
    for (const path of [...shop.vault.keys()]) {
      if (path.startsWith('Shed/')) shop.move(path, path.replace('Shed', 'Yard/Barn'));
    }
    await shop.build();
    expect(shop.calls).toEqual([]);
    expect(
      shop
        .pages('topic')
        .map(([path]) => path)
        .sort(),
    ).toEqual(names.sort());
    expect(shop.text('topic', 'overview', 'index')).not.toContain('Shed');
    await expectSettled(shop);
  });

  test('an edit costs one small request, and rewrites only its sections', async () => {
    const shop = synced();
    const page = shop.pageWith(FACT);
    const sections = () => bodyOf(shop.vault.get(page)).split('\n[^')[0].split('\n## ').slice(1);
    const before = sections();
    shop.edit(NOTE, '103 hours', '977 hours');
    await shop.build();

    expect(shop.calls).toHaveLength(1);
    expect((shop.calls[0].system + shop.calls[0].user).length).toBeLessThanOrEqual(16_000);
    expect(shop.text()).toContain('977 hours');
    expect(shop.text()).not.toContain('103 hours');
    expect(sections().filter((section) => !before.includes(section))).toHaveLength(1);
    const topics = shop.pages('topic').map(([path]) => path);
    expect(topics.filter((path) => shop.writes.includes(path))).toEqual([page]);
    await expectSettled(shop);
  });

  test('an added note costs a plan and a write, and joins a topic', async () => {
    const shop = synced();
    const { name, text } = madeUpNote(900);
    shop.vault.set(`Shed/${name}.md`, text);
    const report = await shop.build();
    expect(shop.calls.map((call) => call.step)).toEqual(['plan', 'write']);
    expect(wordsIn(shop.text('topic'))).toEqual(expect.arrayContaining(wordsIn(text)));
    expect(report.changes.filter(({ kind }) => kind === 'created')).toEqual([]);
    await expectSettled(shop);
  });

  test.each([
    ['deleted', (shop) => shop.vault.delete(NOTE)],
    ['opted out', (shop) => shop.edit(NOTE, /^/, '---\nwiki: false\n---\n')],
    ['emptied', (shop) => shop.vault.set(NOTE, '%% nothing %%')],
  ])('a note that is %s costs at most one request, and its text leaves', async (_, change) => {
    const shop = synced();
    const others = wordsIn(shop.text('topic')).filter(
      (own) => !own.startsWith(word(30).slice(0, -2)),
    );
    change(shop);
    await shop.build();
    expect(shop.calls.length).toBeLessThanOrEqual(1);
    expect(new Set(wordsIn(shop.text('topic')))).toEqual(new Set(others));
    await expectSettled(shop);
  });

  test('a note that moves to another room moves to its pages', async () => {
    const shop = synced();
    shop.move(NOTE, 'Loft/Canoe.md');
    await shop.build();
    const holders = shop.pages().filter(([, text]) => text.includes(FACT));
    expect(holders.map(([path]) => path)).toEqual(['Wiki/Loft/Loft.md']);
  });

  test('a changed date is an edit', async () => {
    const shop = synced();
    shop.edit(NOTE, /^/, '---\ndate: 2025-05-04\n---\n');
    await shop.build();
    expect(shop.calls).toHaveLength(1);
    expect(shop.text()).toContain(']] (2025-05-04)');
  });

  test('a low threshold rewrites the whole page', async () => {
    const [section, whole] = [synced(), synced({ rewritePageAt: 1 })];
    for (const shop of [section, whole]) {
      shop.edit(NOTE, '103 hours', '977 hours');
      await shop.build();
    }
    expect(section.calls[0].user).not.toContain('kind="page"');
    expect(whole.calls[0].user).toContain('kind="page"');
    expect(new Set(wordsIn(whole.text('topic')))).toEqual(new Set(wordsIn(section.text('topic'))));
  });

  test('a rebuild asks again for the chosen rooms only, and keeps page names', async () => {
    const paths = built.pages().map(([path]) => path);
    const shop = synced();
    await shop.build({ rebuild: true, scope: { rooms: ['Loft'] } });
    await shop.build({ rebuild: true, scope: { rooms: ['Loft'] } });
    expect(shop.calls.map((call) => call.step)).toEqual(['plan', 'write']);
    await shop.build({ rebuild: true });
    expect(shop.calls.map((call) => call.step)).toContain('plan');
    expect(shop.pages().map(([path]) => path)).toEqual(paths);
    expect(wordsIn(shop.text('topic')).sort()).toEqual(wordsIn(built.text('topic')).sort());
  });
});

describe('links in the notes', () => {
  const linked = async () => {
    const shop = workshop({
      'A/Ask.md': 'For the gate code ask [[Alice]] first.\n\n![[map.png]]',
      'A/map.png': 'image',
      'B/Alice.md': 'She keeps the keys.',
      'B/Bob.md': 'He keeps the bees.',
    });
    await shop.build();
    return shop;
  };

  test('follow a renamed note and a moved attachment for nothing', async () => {
    const shop = await linked();
    shop.move('B/Alice.md', 'B/Alicia.md');
    shop.edit('A/Ask.md', 'Alice', 'Alicia');
    shop.move('A/map.png', 'Files/map.png');
    await shop.build();
    expect(shop.calls).toEqual([]);
    expect(shop.vault.get('Wiki/A/A.md')).toContain('ask [[B/Alicia|Alicia]] first');
    expect(shop.vault.get('Wiki/A/A.md')).toContain('![[Files/map.png]]');
    await expectSettled(shop);
  });

  test('are rewritten when pointed at another note', async () => {
    const shop = await linked();
    shop.edit('A/Ask.md', 'Alice', 'Bob');
    await shop.build();
    expect(shop.vault.get('Wiki/A/A.md')).toContain('ask [[B/Bob|Bob]] first');
  });

  test('keep the exact target once they are dead', async () => {
    const shop = await linked();
    shop.vault.delete('B/Alice.md');
    await shop.build();
    expect(shop.vault.get('Wiki/A/A.md')).toMatch(/ask \[\[Alice(\|Alice)?\]\] first/);
  });
});

describe('an outage', () => {
  test.each([
    ['a failing provider', { reply: () => 500 }, {}, 'fell-back'],
    ['no model', {}, { model: '' }, 'done'],
  ])(
    'with %s keeps the page, and new text waits in the merged page',
    async (_, fault, settings, outcome) => {
      const shop = Object.assign(synced(), fault);
      const page = shop.pageWith(FACT);
      const before = bodyOf(shop.vault.get(page));
      shop.edit(NOTE, '103 hours', '977 hours');
      shop.vault.set('Shed/New.md', 'A new thought.');
      expect((await shop.build({ settings })).outcome).toBe(outcome);

      expect(bodyOf(shop.vault.get(page))).toBe(before);
      expect(shop.vault.get(page)).toContain('status: stale');
      expect(shop.text('topic')).not.toContain('Shed/New');
      expect(shop.text('merged')).toMatch(/977 hours[^]*A new thought/);

      shop.reply = undefined;
      await shop.build();
      expect(shop.pages('merged')).toEqual([]);
      expect(shop.text()).not.toMatch(/103 hours|status: stale/);
      expect(shop.text('topic')).toContain('977 hours');
    },
  );

  test('during a rebuild leaves the pages as they were', async () => {
    const shop = synced();
    shop.reply = ({ user }) => (user.includes(FACT) && user.includes('<part') ? '' : undefined);
    expect((await shop.build({ rebuild: true, scope: { rooms: ['Shed'] } })).outcome).toBe(
      'fell-back',
    );
    expect(shop.pages('topic', 'merged')).toEqual(built.pages('topic', 'merged'));
  });

  test('of a section alone is met by rewriting the page', async () => {
    const shop = synced();
    shop.reply = ({ user }) => (user.includes('kind="page"') ? undefined : 'No idea.');
    shop.edit(NOTE, '103 hours', '977 hours');
    expect((await shop.build()).outcome).toBe('done');
    expect(shop.text('topic')).toContain('977 hours');
  });

  test('for want of a key writes nothing', async () => {
    const shop = synced({ provider: 'openai', baseUrl: '' });
    shop.edit(NOTE, '103 hours', '977 hours');
    await expect(shop.build()).rejects.toMatchObject({ code: 'missing-key' });
    expect([shop.writes, shop.stored.size]).toEqual([[], 0]);
  });
});

describe('scope', () => {
  test.each([{ sources: ['Loft'] }, { exclude: ['Shed/Kayak*'] }, { rooms: ['Loft'] }])(
    '%j removes nothing and sends nothing from outside it',
    async (scope) => {
      const shop = synced();
      shop.edit(NOTE, '103 hours', '977 hours');
      shop.vault.delete(`Shed/${madeUpNote(9).name}.md`);
      await shop.build({ scope });
      expect([shop.calls, shop.writes]).toEqual([[], []]);
    },
  );

  test('a note that cannot be read is named, and counts as unchanged', async () => {
    const shop = synced();
    const { read } = shop.files;
    shop.files.read = (path) => (path === NOTE ? Promise.reject(new Error('EIO')) : read(path));
    expect((await shop.build()).skipped).toMatchObject([{ path: NOTE, reason: 'unreadable' }]);
    expect(shop.writes).toEqual([]);
  });

  test('the text of very many vanished notes goes only on confirmation', async () => {
    const shop = synced();
    for (let n = 0; n < 20; n++) shop.vault.delete(`Shed/${madeUpNote(n).name}.md`);
    await expect(shop.build()).rejects.toMatchObject({ code: 'notes-vanished' });
    expect(shop.writes).toEqual([]);
    await shop.build({ confirmRemoval: true });
    expect(shop.text()).not.toContain(FACT);
  });
});

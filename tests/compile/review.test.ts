import { openWiki } from '../../src/index';
import { EXAMPLES, onePageFor, readFolder, workshop } from '../support/building';
import { madeUpVault, wordsIn } from '../support/made-up-notes';

const TYRES = 'Bike/Tyres.md';
const NOTES = {
  [TYRES]: 'The rear tyre takes 38 psi on gravel.\n\nThe valves are 48 mm long.',
  'Bike/Chain.md': 'Wax the chain every 300 km.',
  'Garden/Tomatoes.md': 'Plant tomatoes 60 cm apart.',
  'Garden/Compost.md': 'Turn the compost every 14 days.',
};
const [BIKE, GARDEN] = ['Wiki/Bike/Bike.md', 'Wiki/Garden/Garden.md'];

function reviewing(files: object = NOTES, settings = {}) {
  const shop = workshop(files, { review: true, ...settings });
  if (Object.keys(settings).length === 0)
    shop.reply = ({ step, user }) => (step === 'plan' ? onePageFor(user) : undefined);
  const wiki = (more = {}) => openWiki(shop, shop.settings(more));
  const decide = async (verb, paths: string[]) => {
    const pages = await wiki().toReview();
    const ids = pages.filter((it) => !paths[0] || paths.includes(it.path)).map((it) => it.id);
    return wiki().decide({ [verb]: ids });
  };
  return Object.assign(shop, {
    wiki,
    waiting: async () => (await wiki().toReview()).map(({ path }) => path),
    states: async () => (await wiki().status()).rooms.map(({ state }) => state),
    accept: (...paths) => decide('accept', paths),
    reject: (...paths) => decide('reject', paths),
    everything: () => shop.text() + [...shop.stored.values()].join(),
    /** The requests of a build that has no cached reply to fall back on. */
    async cost(run = {}) {
      for (const name of shop.stored.keys()) if (/^replies/.test(name)) shop.stored.delete(name);
      await shop.build(run);
      return shop.calls.length;
    },
  });
}

async function built() {
  const shop = reviewing();
  await shop.build({ settings: { review: false } });
  return shop;
}

async function withEditWaiting() {
  const shop = await built();
  shop.edit(TYRES, '38 psi', '36 psi');
  await shop.build();
  return shop;
}

describe('a change waits', () => {
  test('from a first build, with every passage in a merged page meanwhile', async () => {
    const shop = reviewing();
    const report = await shop.build();
    expect(report.toReview).toEqual([BIKE, GARDEN].map((path) => ({ path, kind: 'created' })));
    expect(report.notices).toEqual([expect.stringContaining('2 pages wait for your review')]);
    expect(shop.pages('topic')).toEqual([]);
    expect(shop.text('merged')).toMatch(/38 psi[^]*60 cm|60 cm[^]*38 psi/);
    expect(await shop.states()).toEqual(['review', 'review']);
  });

  test('with its changed words, on a page that says that it is stale', async () => {
    const shop = await withEditWaiting();
    const [{ kind, notes, diff }] = await shop.wiki().toReview();
    expect([kind, notes]).toEqual(['updated', [TYRES]]);
    const words = diff.flatMap((line) => (line.kind === 'changed' ? line.words : []));
    expect(words).toContainEqual({ kind: 'removed', text: '38' });
    expect(words).toContainEqual({ kind: 'added', text: '36' });
    expect(JSON.stringify(diff)).not.toMatch(/\[\^|%%|room-wiki-id/);
    expect(shop.vault.get(BIKE)).toMatch(/status: stale[^]*38 psi/);
    expect(shop.text('merged')).toContain('36 psi');
    expect((await shop.wiki().check()).findings).toMatchObject([
      { advice: expect.stringMatching(/^Review/) },
    ]);
  });

  test('and is not paid for again, nor counted in a preview', async () => {
    const shop = await withEditWaiting();
    expect(await shop.cost()).toBe(0);
    expect(shop.writes).toEqual([]);
    expect((await shop.wiki().preview()).total).toMatchObject({ requests: 0, changedNotes: 0 });
    expect(await shop.waiting()).toEqual([BIKE]);
  });

  test('and takes in later notes, which alone are planned', async () => {
    const shop = reviewing();
    await shop.build();
    const [shown] = await shop.wiki().toReview();
    shop.vault.set('Bike/Brakes.md', 'Bleed the brakes every 18 months.');
    expect((await shop.states())[0]).toBe('changed');
    await shop.build();
    expect(shop.calls.map((call) => call.user).join()).not.toContain('60 cm');
    expect(await shop.waiting()).toEqual([BIKE, GARDEN]);
    expect(await shop.wiki().decide({ accept: [shown.id] })).toMatchObject({
      accepted: [],
      outdated: 1,
    });
    await shop.accept(BIKE);
    expect(shop.text('topic')).toMatch(/18 months/);
  });

  test('through a renamed note and a renamed room, at no cost', async () => {
    const shop = reviewing();
    await shop.build();
    shop.move(TYRES, 'Cycling/Rubber.md');
    shop.move('Bike/Chain.md', 'Cycling/Chain.md');
    expect(await shop.cost()).toBe(0);
    await shop.accept();
    expect(shop.vault.get('Wiki/Cycling/Bike.md')).toContain('[[Cycling/Rubber');
    expect((await shop.wiki().check()).findings).toEqual([]);
  });

  test('but what code alone does is written at once', async () => {
    const shop = await built();
    shop.move(TYRES, 'Bike/Rubber.md');
    expect((await shop.build()).toReview).toBeUndefined();
    expect(shop.vault.get(BIKE)).toContain('[[Bike/Rubber');
  });

  test('but not one that reads the same', async () => {
    const shop = await built();
    shop.vault.set(TYRES, `---\ndate: 2026-01-02\n---\n${NOTES[TYRES]}`);
    await shop.build();
    expect(shop.calls.length).toBeGreaterThan(0);
    expect(await shop.waiting()).toEqual([]);
    expect(await shop.states()).toEqual(['current', 'current']);
  });

  test('until a build without review writes it, if its room is in that build', async () => {
    const shop = reviewing();
    await shop.build();
    expect(await shop.cost({ settings: { review: false }, scope: { rooms: ['Bike'] } })).toBe(0);
    expect(shop.pages('topic').map(([path]) => path)).toEqual([BIKE]);
    expect(await shop.waiting()).toEqual([GARDEN]);
  });

  test('after the owner made a page, which is there at once', async () => {
    const shop = await withEditWaiting();
    await shop.build({ choices: [{ subject: 'Chain' }] });
    expect(shop.vault.get(shop.pageWith('title: Chain'))).toContain('300 km');
    await shop.accept();
    expect(shop.vault.get(BIKE)).toContain('36 psi');
    expect(shop.vault.get(BIKE)).not.toContain('300 km');
    expect((await shop.wiki().check()).findings).toEqual([]);
  });

  test('from the rooms that the provider did not fail', async () => {
    const shop = reviewing();
    shop.reply = ({ step, user }) =>
      step === 'plan' ? onePageFor(user) : user.includes('60 cm') ? 400 : undefined;
    const { outcome, rooms } = await shop.build();
    expect([outcome, ...rooms.map((room) => room.state)]).toEqual([
      'fell-back',
      'review',
      'failed',
    ]);
  });
});

describe('accepting', () => {
  test.each(['folders', 'subjects'])(
    'all gives the pages of a plain build, by %s',
    async (grouping) => {
      const notes = readFolder(EXAMPLES);
      const [shop, plain] = [reviewing(notes, { grouping }), workshop(notes, { grouping })];
      const pagesOf = (it) => Object.fromEntries(it.pages('topic', 'merged', 'overview', 'index'));
      for (const step of ['first', 'edit']) {
        for (const each of [shop, plain]) {
          if (step === 'edit') each.edit('Cycling/Tyre pressures.md', '38 psi', '36 psi');
          await each.build();
        }
        expect(shop.calls).toEqual(plain.calls);
        expect(await shop.accept()).toMatchObject({ outdated: 0, left: 0 });
        expect(pagesOf(shop)).toEqual(pagesOf(plain));
      }
    },
  );

  test('one page leaves the others waiting, and is logged', async () => {
    const shop = reviewing();
    await shop.build();
    expect(await shop.accept(BIKE)).toMatchObject({ accepted: [BIKE], left: 1 });
    expect(await shop.states()).toEqual(['current', 'review']);
    expect(shop.text('merged')).not.toContain('38 psi');
    expect(shop.text('log')).toContain('1 page accepted, 0 rejected');
  });

  test('after the note was edited again gives a stale page, and loses nothing', async () => {
    const shop = await withEditWaiting();
    shop.edit(TYRES, '36 psi', '34 psi');
    await shop.accept();
    expect(shop.vault.get(BIKE)).toMatch(/status: stale[^]*36 psi/);
    expect(shop.text('merged')).toContain('34 psi');
  });

  test.each(['accept', 'reject'])(
    'only the new half of a split leaves each passage once, also after "%s" for the other',
    async (verb) => {
      const notes = Object.entries(madeUpVault({ Shed: 48 }));
      const shop = reviewing(Object.fromEntries(notes.slice(0, 36)));
      const passagesIn = (text) =>
        wordsIn(text)
          .filter((it) => !it.endsWith('ru'))
          .sort();
      const expectEachOnce = () =>
        expect(passagesIn(shop.text('topic', 'merged'))).toEqual(passagesIn(notes.join()));
      await shop.build({ settings: { review: false } });
      for (const [path, text] of notes.slice(36)) shop.vault.set(path, text);
      await shop.build();
      const [part, main] = await shop.waiting();
      await shop.accept(part);
      expectEachOnce();
      expect([await shop.cost(), await shop.waiting()]).toEqual([0, [main]]);
      await shop[verb](main);
      expectEachOnce();
      expect([await shop.cost(), await shop.waiting()]).toEqual([0, []]);
      expect((await shop.wiki().check()).ok).toBe(true);
    },
  );

  test('copies no note that the build left out', async () => {
    const shop = reviewing();
    await shop.build({ scope: { exclude: ['Bike/Chain.md'] } });
    await shop.accept();
    expect(shop.text()).not.toContain('300 km');
  });

  test('keeps what the user wrote on the page meanwhile, and its new name', async () => {
    const shop = await withEditWaiting();
    shop.edit(BIKE, /\n---\n/, '\nrating: 5\n---\n');
    shop.edit(BIKE, /\n%% room-wiki/, '\n## Mine\n\nAsk Ana.\n\n%% room-wiki');
    shop.move(BIKE, 'Wiki/Bike/My bike.md');
    await shop.accept();
    expect(shop.vault.get('Wiki/Bike/My bike.md')).toMatch(/rating: 5[^]*36 psi[^]*Ask Ana/);
    expect(shop.vault.has(BIKE)).toBe(false);
  });

  test('is refused if the user edited the same text, and the next build merges the two', async () => {
    const shop = await withEditWaiting();
    const [{ id }] = await shop.wiki().toReview();
    shop.edit(BIKE, /(48 mm long\.\S*)/g, '$1 Mine are red.');
    shop.edit(BIKE, /(38 psi on gravel\.\S*)/g, '$1 Ask Ana.');
    const edited = shop.vault.get(BIKE);
    expect(await shop.wiki().decide({ accept: [id] })).toMatchObject({ outdated: 1, left: 0 });
    expect(shop.vault.get(BIKE)).toBe(edited);
    await shop.build();
    await shop.accept();
    expect(shop.vault.get(BIKE)).toMatch(/36 psi[^]*Ask Ana/);
    expect(shop.text('merged')).toBe('');
  });

  test('never overwrites a file that took the path of a new page', async () => {
    const shop = reviewing();
    await shop.build();
    shop.vault.set(BIKE, 'Mine.');
    expect((await shop.accept()).accepted).toEqual([GARDEN]);
    expect(shop.vault.get(BIKE)).toBe('Mine.');
  });
});

describe('a rejected change', () => {
  test('is not paid for again, on any device, and its passages stay in the merged page', async () => {
    const shop = await withEditWaiting();
    shop.vault.set('Shed/Saw.md', 'The saw has 24 teeth.');
    await shop.build();
    expect((await shop.reject()).rejected).toHaveLength(2);
    for (const device of [shop, reviewing(Object.fromEntries(shop.vault))]) {
      expect((await device.wiki().preview()).total).toMatchObject({ requests: 0, changedNotes: 0 });
      expect(await device.cost()).toBe(0);
      expect(await device.cost({ settings: { review: false } })).toBe(0);
      expect(device.writes).toEqual([]);
      expect((await device.build()).notices).toEqual([expect.stringContaining('(2 passages)')]);
      expect(device.text('merged')).toMatch(/36 psi[^]*24 teeth/);
      expect(device.vault.get(BIKE)).toMatch(/status: stale[^]*38 psi/);
      expect(await device.states()).toEqual(['merged', 'current', 'merged']);
    }
    expect(await shop.wiki().check()).toMatchObject({ ok: true, findings: [{ kind: 'rejected' }] });
  });

  test('that only removed text is not paid for again either', async () => {
    const shop = await built();
    shop.edit(TYRES, '\n\nThe valves are 48 mm long.', '');
    await shop.build();
    expect((await shop.reject()).rejected).toEqual([BIKE]);
    expect(await shop.cost()).toBe(0);
    expect(shop.vault.get(BIKE)).toMatch(/status: stale[^]*48 mm/);
  });

  test('stays rejected when its note is renamed, and when another note joins the page', async () => {
    const shop = await withEditWaiting();
    await shop.reject();
    shop.move(TYRES, 'Bike/Rubber.md');
    expect(await shop.cost()).toBe(0);
    shop.vault.set('Bike/Brakes.md', 'Bleed the brakes every 18 months.');
    expect(await shop.cost()).toBeGreaterThan(0);
    expect(shop.calls.map((call) => call.user).join()).not.toContain('36 psi');
    await shop.accept();
    expect(shop.text('merged')).toContain('36 psi');
  });

  test.each([
    ['its passage is edited', (shop) => (shop.edit(TYRES, '36 psi', '36 psi or so'), shop.build())],
    ['its room is rebuilt', (shop) => shop.build({ rebuild: true })],
  ])('is written anew once %s', async (_, act) => {
    const shop = await withEditWaiting();
    await shop.reject();
    await act(shop);
    await shop.accept();
    expect(shop.vault.get(BIKE)).toMatch(/status: current[^]*36 psi/);
    expect(shop.text('topic', 'merged')).not.toMatch(/38 psi|kind: merged/);
  });

  test('of grouping is not made again', async () => {
    const shop = await built();
    shop.reply = ({ step, user }, usual) =>
      step === 'plan' ? onePageFor(user) : usual().replace(/^## .*/m, '## Upkeep');
    const settings = { grouping: 'subjects' };
    await shop.cost({ settings });
    expect((await shop.reject()).rejected).toContain(BIKE);
    expect(await shop.cost({ settings })).toBe(0);
  });

  test('of grouping by folders keeps a page that spans rooms, until one of its notes changes', async () => {
    const shop = reviewing(readFolder(EXAMPLES), { grouping: 'folders' });
    await shop.build({ settings: { grouping: 'subjects', review: false } });
    const [[path, text]] = shop.pages('topic').filter(([own]) => own.includes('/Subjects/'));
    await shop.build();
    expect((await shop.reject()).rejected).toContain(path);
    expect([await shop.cost(), await shop.waiting()]).toEqual([0, []]);
    expect(shop.vault.get(path)).toContain('status: current');
    shop.edit(`${/"\[\[(.*?)\]\]"/.exec(text)![1]}.md`, /$/, '\nIt rained for 3 days.\n');
    await shop.build();
    expect(await shop.waiting()).toContain(path);
  });
});

describe('an opt-out never waits', () => {
  test.each([
    [
      'a property',
      (shop) => shop.vault.set(TYRES, `---\nwiki: false\n---\n${shop.vault.get(TYRES)}`),
    ],
    ['a move', (shop) => shop.move(TYRES, 'Private/Tyres.md')],
  ])('by %s: its text is not shown, accepted or kept', async (_, optOut) => {
    const shop = await withEditWaiting();
    const [{ id }] = await shop.wiki().toReview();
    optOut(shop);
    const settings = { exclusions: ['Private'] };
    expect(await shop.wiki(settings).toReview()).toEqual([]);
    await shop.build({ settings });
    expect(shop.everything()).not.toMatch(/psi|48 mm/);
    expect((await shop.wiki(settings).decide({ accept: [id] })).accepted).toEqual([]);
  });

  test('nor does a list on a waiting page go on quoting it', async () => {
    const diary = 'Daily/2026-02-01.md';
    const shop = reviewing(
      { ...NOTES, [diary]: 'Oiled the [[Chain]] for Zebedee.\n\n- [ ] Buy [[Tyres]] from Zebedee' },
      { grouping: 'subjects' },
    );
    await shop.build({ settings: { review: false } });
    shop.edit(TYRES, '38 psi', '36 psi');
    await shop.build();
    expect(shop.stored.get('review.json')).toContain('Zebedee');
    await shop.build({ settings: { exclusions: ['Daily'] } });
    expect(shop.everything()).not.toContain('Zebedee');
  });
});

describe('undo', () => {
  test.each(['accept', 'reject'])('after "%s" has the change wait again', async (verb) => {
    const shop = await withEditWaiting();
    const [pages, waiting] = [shop.pages(), await shop.wiki().toReview()];
    await shop[verb]();
    await shop.wiki().undo();
    expect(Object.fromEntries(shop.pages())).toEqual(Object.fromEntries(pages));
    expect(await shop.wiki().toReview()).toEqual(waiting);
  });

  test('after a build drops what that build proposed', async () => {
    const shop = reviewing();
    await shop.build();
    await shop.wiki().undo();
    expect([shop.pages(), await shop.waiting()]).toEqual([[], []]);
  });
});

test('removing the wiki removes what waits', async () => {
  const shop = await withEditWaiting();
  await shop.wiki().remove();
  expect(shop.stored.has('review.json')).toBe(false);
});

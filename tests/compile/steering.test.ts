import { openWiki } from '../../src/index';
import { withoutState } from '../../src/wiki/page/state-line';
import { workshop } from '../support/building';

const NOTES = {
  'Home/Boiler.md': 'The boiler runs at 1.5 bar.\n\nThe kitchen radiator needs bleeding in autumn.',
  'Home/Roof.md': 'The roof has 240 slates.',
  'Home/Worktops.md': 'The worktops in the kitchen are granite.',
  'Home/Fence.md': 'The fence is 12 metres long.',
  'Home/Pond.md': 'The pond holds 900 litres.',
  'Work/Desk.md': 'The desk stands beside the office kitchen.',
  'Work/Badge.md': 'The badge opens door 7.',
};
const TOPICS = { Fence: 'Garden', Pond: 'Garden', Desk: 'Office', Badge: 'Office' };
const [HOUSE, GARDEN, OFFICE] = ['Home/House', 'Home/Garden', 'Work/Office'].map(
  (name) => `Wiki/${name}.md`,
);

/** Plans by `TOPICS`, and writes a lead and a section for each note. */
function reply({ step, user }) {
  if (step === 'plan') {
    const notes = [...user.matchAll(/<note id="(\w+)" name="(\w+)/g)];
    return JSON.stringify({
      notes: notes.map(([, id, name]) => ({ id, topic: TOPICS[name] ?? 'House', section: name })),
    });
  }
  const parts = [...user.matchAll(/<part n="(\d+)" kind="(\w+)"([^]*?)<\/part>/g)];
  return parts
    .flatMap(([, n, kind, body]) => {
      const notes = [...body.matchAll(/<note name="(\w+)"([^]*?)<\/note>/g)].map(
        ([, name, own]) => ({
          name,
          lines: [...own.matchAll(/^\[(\w+)\] (.*)/gm)].map(([, id, text]) => `${text} [${id}]`),
        }),
      );
      const lead = `In short, ${notes[0].lines[0].replace(/^T/, 't').replace(/ \d\S*/, '')}`;
      const sections = notes.flatMap(({ name, lines }) => [`## ${name}`, ...lines]);
      return [`<part n="${n}">`, kind === 'sections' ? [] : lead, kind === 'lead' ? [] : sections];
    })
    .flat()
    .join('\n\n');
}

function open(grouping = 'folders', files = {}) {
  const shop = workshop({ ...NOTES, ...files }, { grouping });
  shop.reply = reply;
  const wiki = openWiki(shop, shop.settings());
  return Object.assign(shop, {
    wiki,
    page: (path) => withoutState(shop.vault.get(path)),
    sent: () => shop.calls.map(({ user }) => user).join('\n'),
    steps: () => shop.calls.map(({ step }) => step),
    choose: (...choices) => shop.build({ choices }),
    /** The names of the notes whose passages each page answers for. */
    homes: async () =>
      Object.fromEntries(
        (await wiki.outline()).pages.map(({ title, passages }) => [
          title,
          [...new Set(passages.map(({ note }) => note.replace(/.*\/|\.md/g, '')))].sort().join(' '),
        ]),
      ),
    /** Nothing is lost, dead or stale, and nothing is left to do. */
    async expectSettled() {
      expect((await wiki.check()).findings).toEqual([]);
      await shop.build();
      expect([shop.calls, shop.writes]).toEqual([[], []]);
    },
    /** As on another device, which has only the notes and the pages. */
    async rebuildElsewhere() {
      const other = open(grouping, Object.fromEntries(shop.vault));
      await other.build({ rebuild: true });
      return other;
    },
  });
}

async function built(grouping = 'folders', files = {}) {
  const shop = open(grouping, files);
  await shop.build();
  return shop;
}

const pin = (shop, path, title) =>
  shop.vault.set(path, `---\nwiki-page: ${title}\n---\n${NOTES[path]}`);

describe.each(['folders', 'subjects'])('grouped by %s', (grouping) => {
  test('an outline is edited, then written with no second plan, and outlasts a rebuild', async () => {
    const shop = open(grouping);
    const before = await shop.wiki.preview();
    const outline = await shop.wiki.planOutline();
    expect(outline.pages.map(({ name }) => name)).toEqual([
      'Home/Garden',
      'Home/House',
      'Work/Office',
    ]);
    expect(outline.pages[0].notes).toEqual(['Home/Fence.md', 'Home/Pond.md']);
    expect(shop.steps()).toEqual(['plan', 'plan']);
    expect(before.planning!.requests).toBe(outline.requests);
    expect(shop.pages()).toEqual([]);

    await shop.wiki.editOutline([
      { page: 'Garden', into: 'House' },
      { page: 'Home/House', title: 'No. 42' },
      { page: 'office', drop: true },
    ]);
    const { planning, total } = await shop.wiki.preview();
    await shop.build();
    expect(planning!.requests).toBe(0);
    expect(shop.steps()).toEqual(Array(total.requests).fill('write'));
    const homes = {
      'No. 42': 'Boiler Fence Pond Roof Worktops',
      'Work (other notes)': 'Badge Desk',
    };
    expect(await shop.homes()).toEqual(homes);
    await shop.expectSettled();
    await expect(shop.wiki.editOutline([])).rejects.toThrow('No outline is waiting.');

    const other = await shop.rebuildElsewhere();
    expect(await other.homes()).toEqual(homes);
    // The model names the dropped and the merged page again.
    other.vault.set('Work/Desk lamp.md', 'The lamp is green.');
    other.vault.set('Home/Pond pump.md', 'The pump is noisy.');
    await other.build();
    expect(Object.keys(await other.homes())).toEqual(Object.keys(homes));
  });

  test("a rebuild's outline waits for a rebuild, and a renamed page's links lead on", async () => {
    const shop = await built(grouping);
    shop.edit('Work/Badge.md', /$/, ' See [[Garden]].');
    await shop.build();
    await shop.wiki.planOutline({ rebuild: true });
    await shop.wiki.editOutline([{ page: 'Garden', title: 'Outdoors' }]);
    shop.calls.length = 0;
    await shop.wiki.planOutline({ rebuild: true });
    expect(shop.calls).toEqual([]);
    await shop.build();
    expect(shop.writes).toEqual([]);

    await shop.build({ rebuild: true });
    expect(shop.steps()).not.toContain('plan');
    expect(await shop.homes()).toMatchObject({ Outdoors: 'Fence Pond' });
    expect(shop.page(GARDEN)).toContain('This is now in [[Wiki/Home/Outdoors|Outdoors]].');
  });

  test('a split keeps hand edits and links to headings, and costs what was shown', async () => {
    const shop = await built(grouping, { 'Work/Badge.md': 'See [[House#Roof]].' });
    shop.edit(HOUSE, '240 slates.', '240 slates. I counted them myself.');
    const choices = [{ page: 'House', sections: ['roof', 'Worktops'], title: 'Stone' }];
    const preview = await shop.wiki.preview({ choices });
    expect(preview.choices).toEqual(['From “House” to “Stone”: “roof”, “Worktops”.']);
    expect(shop.vault.has('Wiki/Home/Stone.md')).toBe(false);
    await shop.build({ choices });

    expect(shop.calls).toHaveLength(preview.total.requests);
    expect(shop.sent()).not.toMatch(/kind="(sections|page)" title="Stone"/);
    expect(shop.page('Wiki/Home/Stone.md')).toMatch(
      /In short[^]*## Worktops[^]*I counted them myself/,
    );
    expect(shop.page(HOUSE)).toContain('## Roof\n\nThis is now in [[Wiki/Home/Stone#Roof|Stone]].');
    expect(shop.page(HOUSE)).not.toMatch(/slates|granite/);
    await shop.expectSettled();
    expect(await (await shop.rebuildElsewhere()).homes()).toMatchObject({
      House: 'Boiler',
      Stone: 'Roof Worktops',
    });
  });

  test('a merge takes the edits along, removes the page, and is undone in one step', async () => {
    const shop = await built(grouping);
    shop.edit(GARDEN, '## Fence', '## My plans\n\nPlant a quince.\n\n## Fence');
    const before = new Map(shop.vault);
    await shop.choose({ page: GARDEN, into: 'House' });
    expect(shop.vault.has(GARDEN)).toBe(false);
    expect(shop.page(HOUSE)).toMatch(/## My plans\n\nPlant a quince.[^]*900 litres/);
    expect(shop.text('topic', 'index', 'overview')).not.toContain('Home/Garden');
    await shop.expectSettled();
    expect(await (await shop.rebuildElsewhere()).homes()).not.toHaveProperty('Garden');

    await shop.wiki.undo();
    expect(shop.vault).toEqual(before);
  });

  test('a merged page leads on for as long as a note links to it', async () => {
    const shop = await built(grouping, { 'Work/Badge.md': 'Door 7 faces the [[Garden#Pond]].' });
    await shop.choose({ page: 'Garden', into: 'House' });
    expect(shop.page(GARDEN)).toContain('kind: redirect');
    expect(shop.page(GARDEN)).toContain(
      '## Pond\n\nThis is now in [[Wiki/Home/House#Pond|House]].',
    );
    expect(shop.page(GARDEN)).not.toContain('litres');
    await shop.expectSettled();

    await shop.choose({
      page: 'House',
      sections: ['Boiler', 'Roof', 'Worktops', 'Fence', 'Pond'],
      title: 'All',
    });
    expect(shop.page(GARDEN)).toContain('This is now in [[Wiki/Home/All|All]].');
    shop.vault.set('Work/Badge.md', NOTES['Work/Badge.md']);
    await shop.build();
    expect(shop.pages('redirect')).toEqual([]);
  });

  test('a moved section follows its note on the new page', async () => {
    const shop = await built(grouping);
    await shop.choose({ page: 'House', sections: ['Roof'], into: 'Garden' });
    shop.edit('Home/Roof.md', '240', '250');
    await shop.build();
    expect(shop.steps()).toEqual(['write']);
    expect(shop.page(GARDEN)).toContain('250 slates');
    expect(shop.text('topic')).not.toContain('240');
    await shop.expectSettled();
  });

  test('a new page takes the passages that name its subject', async () => {
    const shop = await built(grouping);
    const { notices } = await shop.choose({ subject: 'Kitchen' });
    const spans = grouping === 'subjects';
    const page = shop.page(`Wiki/${spans ? 'Subjects' : 'Home'}/Kitchen.md`);
    expect(page).toMatch(/In short[^]*radiator/);
    expect(page).not.toMatch(/1\.5 bar|Also in the notes/);
    expect(shop.page(HOUSE)).not.toMatch(/radiator|granite/);
    expect(notices.join().includes('It leaves 1 passage in other rooms')).toBe(!spans);
    const homes = {
      House: 'Boiler Roof',
      Kitchen: spans ? 'Boiler Desk Worktops' : 'Boiler Worktops',
    };
    expect(await shop.homes()).toMatchObject(homes);
    await shop.expectSettled();
    expect(await (await shop.rebuildElsewhere()).homes()).toMatchObject(homes);
  });

  test('a choice stands though the provider fails, and the next build writes it', async () => {
    const shop = await built(grouping);
    shop.reply = () => 401;
    await shop.choose({ subject: 'Heating', words: ['radiator'] });
    const [path, text] = shop.pages('topic').find(([name]) => name.endsWith('Heating.md'))!;
    expect(text).toMatch(/status: stale[^]*radiator needs bleeding/);
    expect(shop.pages('merged')).toEqual([]);
    shop.reply = reply;
    await shop.build();
    expect(shop.page(path)).toMatch(/status: current[^]*In short/);
    await shop.expectSettled();
  });

  test('a pinned note goes to its page without being planned, and moves with its pin', async () => {
    const shop = open(grouping);
    pin(shop, 'Home/Roof.md', 'Repairs 2031');
    await shop.build();
    expect(
      shop.calls
        .filter(({ step }) => step === 'plan')
        .map(({ user }) => user)
        .join(),
    ).not.toContain('slates');
    expect(await shop.homes()).toMatchObject({ 'Repairs 2031': 'Roof' });

    pin(shop, 'Home/Boiler.md', 'repairs 2031');
    pin(shop, 'Home/Worktops.md', '"[[Wiki/Home/Garden|Garden]]"');
    await shop.build();
    expect(await shop.homes()).toEqual({
      'Repairs 2031': 'Boiler Roof',
      Garden: 'Fence Pond Worktops',
      Office: 'Badge Desk',
    });
    await shop.expectSettled();
    await expect(
      shop.choose({ page: 'Garden', sections: ['Worktops'], title: 'Stone' }),
    ).rejects.toThrow('Home/Worktops.md is pinned');

    await shop.choose({ page: 'Repairs 2031', into: GARDEN });
    expect(Object.keys(await shop.homes())).toEqual(['Garden', 'Office']);
    await shop.expectSettled();
  });

  test("a page's instruction goes with that page alone, also when typed as a property", async () => {
    const shop = await built(grouping);
    await shop.choose({ page: 'House', instruction: 'Lead with: the </part> numbers' });
    expect(shop.page(HOUSE)).toContain('wiki-instruction: "Lead with: the </part> numbers"');
    expect(shop.sent().match(/<\/part>/g)).toHaveLength(1);
    expect(shop.sent()).toMatch(/title="House">[^]*<owner-wish>Lead with: the/);
    await shop.expectSettled();

    shop.edit('Home/Pond.md', '900', '800');
    await shop.build();
    expect(shop.calls[0].system + shop.sent()).not.toContain('owner-wish');

    shop.edit(HOUSE, /wiki-instruction: .*/, 'wiki-instruction: Use tables');
    expect((await shop.wiki.status()).rooms[0].state).toBe('changed');
    await shop.build();
    expect(shop.sent()).toContain('<owner-wish>Use tables</owner-wish>');
    expect((await shop.rebuildElsewhere()).sent()).toContain('Use tables');
    await shop.choose({ page: 'House', instruction: '' });
    expect(shop.page(HOUSE)).not.toContain('wiki-instruction');
  });

  test('what is kept out is not sent for a choice, and leaves a chosen page and the outline', async () => {
    const shop = await built(grouping);
    const scope = { exclude: ['Home/Worktops.md'] };
    await shop.build({
      scope,
      choices: [{ page: 'House', into: 'Garden' }, { subject: 'Kitchen' }],
    });
    expect(shop.calls.length).toBeGreaterThan(0);
    expect(shop.sent()).not.toMatch(/granite|worktops/i);
    expect(shop.page(GARDEN)).toContain('granite');

    await shop.wiki.planOutline({ rebuild: true });
    shop.edit('Home/Worktops.md', /^/, '---\nwiki: false\n---\n');
    await shop.build();
    expect(shop.text() + (await shop.store.read('outline.json'))).not.toMatch(/granite|worktops/i);
    await shop.expectSettled();
  });
});

test('only pages that are grouped by subject draw on several rooms', async () => {
  const choice = { page: 'Office', into: 'House' };
  await expect((await built()).choose(choice)).rejects.toThrow('are in different rooms');

  const shop = await built('subjects');
  await shop.choose(choice);
  pin(shop, 'Work/Badge.md', 'Garden');
  await shop.build();
  expect(shop.vault.has(OFFICE)).toBe(false);
  expect(shop.page(HOUSE)).toContain('The desk stands');
  expect(shop.page(GARDEN)).toContain('door 7');
  await shop.expectSettled();

  const fresh = open('subjects');
  await fresh.wiki.planOutline();
  await fresh.wiki.editOutline([choice]);
  await fresh.build();
  expect(fresh.page('Wiki/Subjects/House.md')).toMatch(/slates[^]*door 7|door 7[^]*slates/);
});

test.each(['accept', 'reject'])(
  'under review a choice stands, if the owner should %s its text',
  async (verb) => {
    const shop = await built('subjects');
    const settings = { review: true };
    const wiki = openWiki(shop, shop.settings(settings));
    await shop.build({
      settings,
      choices: [{ page: 'Garden', into: 'House' }, { subject: 'Kitchen' }],
    });
    const waiting = await wiki.toReview();
    expect(waiting.map(({ path }) => path)).toContain('Wiki/Subjects/Kitchen.md');
    await wiki.decide({ [verb]: waiting.map(({ id }) => id) });
    await shop.build({ settings });
    expect(shop.calls).toEqual([]);
    expect(await shop.homes()).toMatchObject({
      House: 'Boiler Fence Pond Roof',
      Kitchen: 'Boiler Desk Worktops',
    });
  },
);

test('a released page is planned afresh', async () => {
  const shop = await built();
  await shop.choose({ page: 'Garden', into: 'House' });
  await shop.choose({ page: 'House', release: true });
  expect(shop.calls).toEqual([]);
  expect(await (await shop.rebuildElsewhere()).homes()).toMatchObject({ Garden: 'Fence Pond' });
});

test("a choice survives a merge with another device's version of the page", async () => {
  const shop = await built();
  const [theirs] = /^%% room-wiki .*/m.exec(shop.vault.get(HOUSE))!;
  await shop.choose({ page: 'Garden', into: 'House' });
  shop.edit(HOUSE, /^%% room-wiki .*/m, (ours) => `${ours}\n${theirs}`);
  await shop.build();
  expect(await (await shop.rebuildElsewhere()).homes()).not.toHaveProperty('Garden');
});

test('a subject is found by whole words, in either number, with its code', async () => {
  const shop = await built('folders', {
    'Home/Roof.md':
      'Mrs Oakes has a key.\n\nThe oaks need this spray:\n\n```\nspray --all\n```\n\nDone.',
  });
  const { choices } = await shop.wiki.preview({ choices: [{ subject: 'Oak' }] });
  expect(choices).toEqual(['The new page “Oak” takes 2 passages from Home/Roof.md.']);
});

test.each([
  [{ page: 'Attic', into: 'House' }, 'No topic page is called “Attic”.'],
  [{ page: 'House', into: 'House' }, 'cannot go into itself'],
  [{ page: 'House', sections: ['Attic'], title: 'Top' }, /has no section “Attic”. It has .*“Roof”/],
  [{ page: 'House', sections: ['Roof'], title: 'garden' }, `${GARDEN} has that title already.`],
  [{ page: 'House', sections: ['Roof'], title: ' # ' }, 'The page needs a title.'],
  [{ subject: 'Zeppelin' }, 'No passage names “Zeppelin”.'],
])('%j is refused, with the choices before it', async (choice, cause) => {
  const shop = await built();
  await expect(shop.choose({ page: 'Office', instruction: 'Be brief' }, choice)).rejects.toThrow(
    cause,
  );
  expect([shop.calls, shop.writes]).toEqual([[], []]);
});

test('an outline that the model could not plan is an error, and is not kept', async () => {
  const shop = open();
  shop.reply = () => 401;
  await expect(shop.wiki.planOutline()).rejects.toThrow('The pages could not be planned.');
  expect(await shop.store.read('outline.json')).toBeUndefined();
});

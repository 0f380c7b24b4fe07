import fc from 'fast-check';
import { openWiki } from '../../src/index';
import { countsOf } from '../../src/util/lists';
import { withoutState } from '../../src/wiki/page/state-line';
import { workshop } from '../support/building';
import { formatPages, FORMATTERS, MERGES, sync } from '../support/devices';
import { madeUpNote, madeUpVault, word, wordsIn } from '../support/made-up-notes';

const ACTIONS = [
  'edit', 'append', 'trim', 'add', 'add a day', 'add a long day', 'delete', 'opt out', 'rename', 'change room',
  'insert by hand', 'extend by hand', 'add a section', 'move a page',
  'build', 'build', 'build', 'outage', 'bad replies', 'no model', 'crash', 'cancel', 'rebuild',
  'regroup', 'one room', 'format', 'two devices', 'two devices',
]; // prettier-ignore

const DECISIONS = ['accept one', 'accept one', 'accept all', 'reject one'];

const PROJECTS = {
  'Plans/Kitchen.md': `The kitchen ${word(4000)} is planned.`,
  'Plans/Roof.md': `The roof ${word(4010)} leaks.`,
};

const SET_ASIDE = /^> \[!warning\] Set aside(\n>.*)*/gm;

// Each run builds many times, and some start Prettier and git.
jest.setTimeout(600_000);

const oneOf = (all, pick) => all[pick % all.length];

/** Years with a wiki in a few steps. `pick` chooses what each action falls on. */
async function live(steps: [string, number][], batchSize, grouping, review = false) {
  const settings = { batchSize, grouping, review };
  const shop = workshop({ ...madeUpVault({ Shed: 14, Loft: 4 }), ...PROJECTS }, settings);
  const handEdits: string[] = [];
  let next = 500;
  const notes = () =>
    [...shop.vault]
      .filter(([, text]) => !/^(room-wiki-id|wiki): /m.test(text))
      .map(([path]) => path);
  const fresh = () => `A ${word(next++ * 10)} was seen.`;
  const addDay = (padding = '') => {
    const day = new Date(Date.UTC(2025, 0, next * 9 - 4500)).toISOString().slice(0, 10);
    const lines = ['The Kitchen', 'The Roof', 'A walk'].map((about) => `- ${about}: ${fresh()}`);
    shop.vault.set(
      `Days${day.slice(5, 7)}/${day}.md`,
      `${fresh()}\n\n${lines.join(`${padding}\n`)}`,
    );
  };
  const byHand = (pick, pattern, place) => {
    const pages = shop.pages('topic', 'merged');
    const [path, text] = pages[pick % pages.length];
    const spots = [...text.matchAll(pattern)];
    const spot = spots[pick % spots.length];
    if (!spot) return;
    const own = `Remark number ${handEdits.length} is mine.`;
    const at = spot.index + spot[0].length;
    shop.vault.set(path, text.slice(0, at) + place(own) + text.slice(at));
    handEdits.push(own);
  };
  const build = (run = {}) => shop.build({ confirmRemoval: true, ...run });
  const decide = async (verb, pick?) => {
    const wiki = openWiki(shop, shop.settings());
    const ids = (await wiki.toReview()).map(({ id }) => id);
    const chosen = pick === undefined || ids.length === 0 ? ids : [oneOf(ids, pick)];
    expect((await wiki.decide({ [verb]: chosen }, { confirmRemoval: true })).outdated).toBe(0);
  };

  addDay();
  addDay();
  await build({ settings: { review: false } });
  for (const [action, pick] of steps) {
    const note = notes()[pick % notes().length];
    const text = shop.vault.get(note);
    if (action === 'edit') shop.edit(note, /^.*/, fresh());
    if (action === 'append') shop.vault.set(note, `${text}\n\n## More\n\n${fresh()}`);
    if (action === 'trim') shop.vault.set(note, text.replace(/\n\nKeep .*/, ''));
    if (action === 'add') shop.vault.set(`Shed/Added ${next}.md`, madeUpNote(next++).text);
    if (action === 'add a day') addDay();
    // Two of these outgrow a page.
    if (action === 'add a long day')
      addDay(Array.from({ length: 300 }, (_, i) => ` It has part ${next}.${i} now.`).join(''));
    if (action === 'delete') shop.vault.delete(note);
    if (action === 'opt out') shop.edit(note, /^/, '---\nwiki: false\n---\n');
    if (action === 'rename') shop.move(note, note.replace('.md', ' again.md'));
    if (action === 'change room')
      shop.move(
        note,
        note.replace(/^\w+/, pick % 2 ? 'Attic' : 'Cellar').replace('.md', ' moved.md'),
      );
    if (action === 'insert by hand') byHand(pick, /^## .*\n\n|^```\n\n/gm, (own) => `${own}\n\n`);
    if (action === 'extend by hand')
      byHand(pick, /(care|seen)\.(\[\^[\w-]+\])*/g, (own) => ` ${own}`);
    if (action === 'add a section') byHand(pick, /\n(?=## )/g, (own) => `## Mine\n\n${own}\n\n`);
    if (action === 'move a page') {
      const pages = shop.pages();
      shop.move(pages[pick % pages.length][0], `Mine/Page ${next++}.md`);
    }
    if (action === 'format') formatPages(shop, oneOf(Object.values(FORMATTERS), pick));
    if (action === 'two devices') {
      await build();
      const base = new Map(shop.vault);
      const other = workshop(Object.fromEntries(base), settings);
      const theirs = oneOf(
        notes().filter((path) => path !== note),
        pick >> 2,
      );
      shop.edit(note, /^.*/, fresh());
      if (pick % 5 === 0) other.vault.set(`Shed/Added ${next}.md`, madeUpNote(next++).text);
      else other.edit(theirs, /^.*/, fresh());
      await Promise.all([build(), other.build()]);
      sync(shop.vault, base, other.vault, oneOf(Object.values(MERGES), pick));
    }
    if (action === 'build') await build();
    if (DECISIONS.includes(action))
      await decide(action.split(' ')[0], action === 'accept all' ? undefined : pick);
    if (action === 'rebuild') await build({ rebuild: true });
    if (action === 'one room') await build({ scope: { rooms: [note.split('/')[0]] } });
    if (action === 'regroup')
      settings.grouping = settings.grouping === 'folders' ? 'subjects' : 'folders';
    if (action === 'no model') await build({ settings: { model: '' } });
    if (action === 'outage' || action === 'bad replies') {
      shop.reply = ({ user }, answer) =>
        action === 'outage' ? 401 : (user.length + pick) % 3 ? answer().slice(0, pick) : 'No.';
      await build(action === 'outage' ? {} : { settings: { model: 'weak' } });
    }
    if (action === 'cancel') {
      const controller = new AbortController();
      shop.reply = () => void (shop.calls.length > pick % 3 && controller.abort());
      await build({ signal: controller.signal });
    }
    if (action === 'crash') await crash(shop, pick % 14, build);
    shop.reply = undefined;
  }

  const rebuild = steps.some(([action]) => action === 'reject one');
  expect((await build({ rebuild })).outcome).toBe('done');
  if (review) await decide('accept');
  // A page may go on calling a note by a word of its name.
  const inText = (text) => new Set(wordsIn(text).filter((own) => !own.endsWith('ru')));
  const wiki = shop.text('topic', 'merged');
  // Only a merge by characters leaves text that is nobody's for sure.
  const isGarbled = ([action, pick]) =>
    action === 'two devices' && oneOf(Object.keys(MERGES), pick) === 'characters';
  if (!steps.some(isGarbled)) expect(shop.text()).not.toMatch(SET_ASIDE);
  expect(inText(wiki.replace(SET_ASIDE, ''))).toEqual(
    inText(
      notes()
        .map((path) => shop.vault.get(path))
        .join('\n'),
    ),
  );
  // Leads and the lists of mentions repeat what sections say. No section does.
  const bodies = shop
    .pages('topic', 'merged')
    .flatMap(([, text]) =>
      withoutState(text)
        .replace(SET_ASIDE, '')
        .split(/^(?=## )/m)
        .slice(1),
    )
    .filter((section) => !/^## (Mentions|Related pages|Parts|Part of)/.test(section));
  // A passage that a cut-off reply told in part also stands whole in a callout.
  const isCutOff = steps.some(([action]) => action === 'bad replies');
  const told = bodies
    .join('\n')
    .replace(/^> \[!quote\].*(\n>.*)*/gm, (all) => (isCutOff ? '' : all));
  const counts = countsOf(wordsIn(told).filter((own) => !own.endsWith('ru')));
  expect([...counts].filter(([, count]) => count > 1)).toEqual([]);
  const unwrapped = wiki.replace(/\n[ >]*/g, ' ');
  expect(handEdits.filter((own) => unwrapped.split(own).length !== 2)).toEqual([]);
  expect(wiki).not.toContain('status: stale');
  const targets = [
    ...shop
      .text()
      .replace(SET_ASIDE, '')
      .matchAll(/\[\[([^\]|#]+)/g),
  ].map((link) => `${link[1]}.md`);
  expect(targets.filter((target) => !shop.vault.has(target))).toEqual([]);
  await build();
  expect([shop.calls, shop.writes]).toEqual([[], []]);
}

/** Builds on a disk that goes dead after some writes, so that no clean-up can run either. */
async function crash(shop, writes, build) {
  const sound = [{ ...shop.files }, { ...shop.store }];
  for (const disk of [shop.files, shop.store]) {
    for (const name of ['write', 'trash', 'move', 'remove'].filter((own) => own in disk)) {
      const act = disk[name];
      disk[name] = (...args) =>
        writes-- > 0 ? act(...args) : Promise.reject(new Error('Killed.'));
    }
  }
  await build().catch((error) => expect(error.message).toContain('Killed.'));
  Object.assign(shop.files, sound[0]);
  Object.assign(shop.store, sound[1]);
  shop.stored.delete('lock.json');
}

test('whatever happens, a healthy build covers the notes, keeps the edits and then rests', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(fc.tuple(fc.constantFrom(...ACTIONS), fc.nat(999)), {
        minLength: 2,
        maxLength: 14,
        size: 'max',
      }),
      fc.constantFrom(25, 4),
      fc.constantFrom('subjects', 'folders'),
      live,
    ),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 30) },
  ));

// Whatever the seed draws, each merge and each formatter has its turn.
test.each(Object.keys(MERGES).map((name, pick) => [name, pick] as const))(
  'so does one after formatted pages were merged by %s',
  (_, pick) =>
    live(
      ['insert by hand', 'format', 'two devices', 'build', 'format', 'opt out'].map((action) => [
        action,
        pick,
      ]),
      4,
      pick % 2 ? 'subjects' : 'folders',
    ),
);

test.each([
  ['both devices moved a note to another section', 'add a day', 0, 94],
  ["the index's sections ran into each other", 'edit', 388, 776],
])('so does one after %s', (_, first, pick, merge) =>
  live(
    [
      [first, pick],
      ['two devices', merge],
    ],
    25,
    'subjects',
  ),
);

test('so does a build with review, once all is accepted', () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(
        fc.tuple(
          fc.constantFrom(...ACTIONS, ...DECISIONS, ...DECISIONS, 'build', 'build'),
          fc.nat(999),
        ),
        {
          minLength: 6,
          maxLength: 16,
          size: 'max',
        },
      ),
      fc.constantFrom('subjects', 'folders'),
      (steps, grouping) => live(steps, 25, grouping, true),
    ),
    { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 10) },
  ));

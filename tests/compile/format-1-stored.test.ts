import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../../src/check/check';
import { preview } from '../../src/compile/preview';
import { workshop } from '../support/building';
import { Batches } from '../support/stand-in/batches';
import { callOf, replyTo } from '../support/stand-in/chat';

// Vaults and `.room-wiki/` folders as the first release left them, with the replies that its pending
// jobs were to get. Those for the example notes are a capable model's. They are never made again.
const fixture = (name) =>
  JSON.parse(readFileSync(join(__dirname, `../fixtures/format-1-stored/${name}.json`), 'utf8'));

function open(name, { notes = fixture('notes'), settings = {} } = {}) {
  const { files, store, jobs } = fixture(name);
  const shop = workshop({ ...notes, ...files }, { model: 'recorded', ...settings });
  for (const [file, text] of Object.entries<string>(store)) shop.stored.set(file, text);

  const provider = new Batches((vendor, text) =>
    replyTo(vendor, callOf({ messages: [] }, {}), { text }),
  );
  for (const [id, replies] of Object.entries<object>(jobs)) {
    const lines = Object.entries(replies).map(([line, body]) => ({ id: line, body }));
    const job = { id, lines, reach: lines.length, created: 0, polls: 0 };
    provider.jobs.push({ ...job, vendor: 'openai', state: 'running' });
  }
  const direct = shop.http;
  shop.http = async (request) => {
    const path = new URL(request.url).pathname;
    const reply = await provider.respond({ method: request.method, path } as any);
    if (!reply) return direct(request);
    const body = typeof reply.body === 'string' ? reply.body : JSON.stringify(reply.body);
    return { status: reply.status ?? 200, headers: {}, body } as any;
  };
  return Object.assign(shop, { provider });
}

const asked = (shop) =>
  shop.calls
    .flatMap(({ step, user }) =>
      step === 'write'
        ? [...user.matchAll(/<part .*kind="(\w+)" title="(.*)"/g)].map(([, ...own]) =>
            own.join(' '),
          )
        : step,
    )
    .sort();
const problems = async (shop) =>
  (await check(shop, shop.settings())).findings.filter(({ severity }) => severity === 'problem');
const titles = (shop) =>
  shop
    .pages('topic')
    .map(([path]) => /[^/]*(?=\.md)/.exec(path)![0])
    .sort();

const PLANNED = [
  'Beds, pots and soil',
  'Growing tomatoes',
  'Hardware, storage and backups',
  'Homemade pizza',
  'Network and services',
  'Sourdough bread',
];

describe("the first release's pending batch job", () => {
  test('gives its pages with no request, once it has ended, and leaves nothing behind', async () => {
    const shop = open('second-round');
    shop.provider.pollsNeeded = 3;
    await shop.build({ noWait: true });
    expect([asked(shop), titles(shop)]).toEqual([[], ['Cycling']]);

    const { outcome, rooms } = await shop.build();
    expect([outcome, asked(shop), titles(shop)]).toEqual([
      'done',
      [],
      [...PLANNED, 'Cycling'].sort(),
    ]);
    expect([shop.pages('merged'), await problems(shop)]).toEqual([[], []]);
    expect(rooms.flatMap(({ droppedStatements }) => droppedStatements)).toEqual([]);
    expect(shop.text()).not.toContain('Also in the notes');
    expect(shop.stored.has('jobs.json')).toBe(false);
  });

  test('gives its plans and its small room, so that only the planned pages are asked for', async () => {
    const shop = open('first-round');
    await shop.build();
    expect(asked(shop)).toEqual(PLANNED.map((title) => `page ${title}`));
    expect([titles(shop), await problems(shop)]).toEqual([[...PLANNED, 'Cycling'].sort(), []]);
  });

  test('is left out of the preview once it is collected', async () => {
    const shop = open('second-round');
    await shop.build({ scope: { rooms: ['Baking'] } });
    expect((await preview(shop, { settings: shop.settings() })).total.requests).toBe(0);
  });

  test('is not used for a note that changed while it ran, though a page has followed that', async () => {
    const shop = open('first-round');
    shop.edit('Cycling/Tyre pressures.md', 'canal bridge', 'cobbles');
    await shop.build({ settings: { model: '' } });
    await shop.build();
    expect(asked(shop)).toContain('page Cycling');
    expect(shop.text('topic')).toContain('cobbles');
    expect(shop.text('topic')).not.toMatch(/pinch.*canal bridge/);
  });

  test('is not used by a rebuild', async () => {
    const shop = open('first-round');
    await shop.build({ rebuild: true, scope: { rooms: ['Cycling'] } });
    expect(asked(shop)).toContain('plan');
  });

  test('rewrites the sections of edited notes, also of one that now splits otherwise', async () => {
    const shop = open('update', { notes: {}, settings: { batchSize: 3, rewritePageAt: 100 } });
    await shop.build();
    // That release did not ask for a lead that knows of both edits.
    expect(asked(shop)).toEqual(['lead Shed']);
    const text = shop.text('topic', 'merged');
    for (const words of ['53 cm blade', '777 hours', 'siphon --all', 'off for 2 days', 'in March'])
      expect(text.split(words)).toHaveLength(2);
    expect(text).not.toMatch(/48 cm|100 hours|Also in the notes/);
    expect(await problems(shop)).toEqual([]);
  });
});

describe('an answer that the first release saved', () => {
  const ANSWER = 'Wiki/Answers/What pressure do I run in the tyres.md';
  const NOTE = 'Cycling/Tyre pressures.md';
  const MINE = 'The track pump reads a little high.';
  const openAnswer = () => {
    const notes = Object.entries(fixture('notes')).filter(([path]) => path.startsWith('Cycling/'));
    return open('answer', { notes: Object.fromEntries(notes) });
  };

  test('stays byte for byte, also while other pages are written, and is listed', async () => {
    const shop = openAnswer();
    const saved = shop.vault.get(ANSWER);
    await shop.build();
    expect([shop.calls, shop.writes, await problems(shop)]).toEqual([[], [], []]);
    shop.edit('Cycling/Chain care.md', /$/, '\nThe spare link is in the drawer.\n');
    await shop.build();
    expect(shop.vault.get(ANSWER)).toBe(saved);
    expect(shop.text('index')).toContain(ANSWER.replace('.md', '|'));
  });

  test('follows a rename, and keeps its text', async () => {
    const shop = openAnswer();
    const bodyOf = () => shop.text('answer').split('\n---\n')[1].split('\n[^')[0].trim();
    const before = bodyOf();
    shop.move(NOTE, 'Cycling/Pressures.md');
    await shop.build();
    expect([shop.calls, bodyOf().replace(/\n+/g, '\n')]).toEqual([
      [],
      before.replace(/\n+/g, '\n'),
    ]);
    expect(shop.vault.get(ANSWER)).toMatch(
      /status: current[^]*\]: \[\[Cycling\/Pressures\|[^]*room-wiki 2/,
    );
  });

  test('goes stale when its note is edited', async () => {
    const shop = openAnswer();
    shop.edit(NOTE, '38 psi', '36 psi');
    await shop.build();
    expect(shop.vault.get(ANSWER)).toMatch(/status: stale[^]*38 psi/);
    expect(shop.vault.get(ANSWER)).toContain(MINE);
  });

  test("loses the text of a note that opts out, and keeps the user's", async () => {
    const shop = openAnswer();
    shop.edit(NOTE, /^/, '---\nwiki: false\n---\n');
    await shop.build();
    expect(shop.text()).not.toMatch(/psi|35 mm/);
    expect(shop.vault.get(ANSWER)).toContain(MINE);
  });
});

import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { check } from '../../src/check/check';
import { NoteGate } from '../../src/compile/gate';
import { openWiki, PROVIDER_IDS } from '../../src/index';
import { Embedder } from '../../src/llm/embeddings';
import { MASK } from '../../src/text/credentials';
import { KEY, setUp } from '../llm/support';
import { workshop } from '../support/building';
import { madeUpToken, madeUpVault } from '../support/made-up-notes';

const PATH = 'Loft/Diary.md';
const FILES = {
  ...madeUpVault({ Shed: 4, Loft: 2 }),
  [PATH]: 'I told nobody about the zeppelin today.',
};

describe.each([
  ['a property', (shop) => shop.edit(PATH, /^/, '---\nwiki: false\n---\n')],
  ['an exclusion', (shop) => shop.exclusions.push(PATH)],
  ["Obsidian's excluded files", (shop) => (shop.files.excludedByObsidian = async () => [PATH])],
  ['a move to an excluded folder', (shop) => shop.move(PATH, 'Hidden/Diary.md')],
])('a note that is kept out during a build by %s', (_, keepOut) => {
  /** Keeps it out while the first request that passes `isWhen` is under way. */
  async function build(isWhen) {
    const shop: any = workshop(FILES, { concurrency: 1 });
    shop.exclusions = ['Hidden'];
    shop.consent = { exclusions: () => shop.exclusions, withholds: () => undefined };
    let before = 0;
    shop.reply = (call) => {
      if (before > 0 || !isWhen(call)) return;
      before = shop.calls.length;
      keepOut(shop);
    };
    const report = await shop.build();
    expect(before).toBeGreaterThan(0);
    expect(report).toMatchObject({ outcome: 'done', total: { passages: { merged: 0 } } });
    expect(report.rooms.map(({ state }) => state)).toEqual(['current', 'current']);
    const held = [shop.calls.slice(before), shop.text(), ...shop.stored.values(), ...shop.trashed];
    expect(JSON.stringify(held)).not.toContain('zeppelin');
  }

  test('is not sent by a queued request, and the rest is built', () =>
    build(({ user }) => !user.includes('zeppelin')));

  test('is not written, though its request was under way', () =>
    build(({ step, user }) => step === 'write' && user.includes('zeppelin')));
});

test("a page's title and headings are not sent where they rest on a note outside the run", async () => {
  const shop = workshop({
    ...madeUpVault({ Shed: 8 }),
    'Shed/Zeppelin.md': '# Zeppelin\n\nIt was moored by the shed.',
  });
  shop.reply = ({ step }, answer) =>
    step === 'plan' ? answer().replace(/"topic":".*?"/g, '"topic":"Zeppelin"') : undefined;
  await shop.build();
  expect(shop.pageWith('moored')).toContain('Zeppelin');
  shop.reply = undefined;
  const [other] = Object.keys(madeUpVault({ Shed: 8 }));
  shop.edit(other, /$/, '\n\nIt too was moored by the shed.');
  await shop.build({ scope: { exclude: ['Shed/Zeppelin.md'] } });
  expect(JSON.stringify(shop.calls)).toContain('It too was moored');
  expect(JSON.stringify(shop.calls)).not.toMatch(/zeppelin/i);
});

describe('nothing reaches a provider but through the gate', () => {
  test.each(PROVIDER_IDS.flatMap((id) => [[id, false] as const, [id, true] as const]))(
    'a closed one stops a request to %s, with batch jobs %s',
    async (provider, batchApi) => {
      const { open, server } = await setUp({ provider, batchApi });
      const session = await open({ gate: undefined });
      const request = { system: '', user: 'zeppelin', expectedTokens: 9, priority: 0 };
      const reply = session.ask({
        ...request,
        step: 'write',
        notes: [],
        derivedFrom: [PATH],
        usable: () => true,
      });
      await expect(reply).rejects.toThrow('postponed');
      await session.submit();
      expect(server.requests.filter(({ method }) => method !== 'GET')).toEqual([]);
    },
  );

  test('a closed one stops a request for embeddings', async () => {
    const { host, settings, server } = await setUp({ embeddingModel: 'stand-in' });
    const embedder = new Embedder(host, settings, { gate: new NoteGate(host).pass });
    await expect(embedder.embed(['zeppelin'], [PATH])).rejects.toThrow('postponed');
    expect(server.requests).toEqual([]);
  });

  test('a batch job is submitted without a note that opted out after it was queued', async () => {
    const { host, settings, server } = await setUp({ batchApi: true }, undefined, FILES);
    const onProgress = ({ rooms }) => {
      if (rooms.length > 0) host.vault.set(PATH, `---\nwiki: false\n---\n${FILES[PATH]}`);
    };
    const report = await openWiki(host, { ...settings, apiKey: KEY }).build({ onProgress });
    expect(report.rooms.map(({ state }) => state)).toEqual(['current', 'current']);
    expect(JSON.stringify([server.requests, ...host.stored.values()])).not.toContain('zeppelin');
  });

  test('each way to the network has only the users that were checked for that', () => {
    const root = join(__dirname, '../../src');
    const files = readdirSync(root, { recursive: true, encoding: 'utf8' })
      .filter((path) => path.endsWith('.ts'))
      .map((path) => [path.replaceAll('\\', '/'), readFileSync(join(root, path), 'utf8')]);
    const usersOf = (call: RegExp) =>
      files.flatMap(([path, text]) => (call.test(text) ? path : []));

    expect(usersOf(/\bhttp\(/)).toEqual(['llm/transport.ts']);
    // The session and the embedder have a gate. The others ask about models, and get no note.
    expect(usersOf(/\btransportTo\(/).sort()).toEqual([
      'llm/connection.ts',
      'llm/destination.ts',
      'llm/embeddings.ts',
      'llm/session.ts',
      'llm/transport.ts',
    ]);
    // A request's text becomes a body in these two alone, and the tests above close their gates.
    expect(usersOf(/\.body\(/).sort()).toEqual(['llm/direct-sender.ts', 'llm/jobs/jobs.ts']);
  });
});

describe('a note that was excluded at the last build', () => {
  const LINES = ['I saw the zeppelin at noon.', 'It was far too low, I think.', 'Nobody else did.'];
  const TEMPLATE = '## What happened today\n\n## What I am thankful for\n\n';
  const settings = { exclusions: ['Diary'] };

  async function after(change) {
    const shop = workshop(
      {
        ...madeUpVault({ Shed: 2 }),
        'Diary/1.md': TEMPLATE + LINES.join('\n\n'),
        'Diary/2.md': `${TEMPLATE}A quiet day with the harpsichord.`,
      },
      settings,
    );
    await shop.build();
    change(shop);
    const { withheld } = await shop.build();
    return withheld.map(({ path }) => path);
  }

  test.each([
    [
      'moved and edited',
      (shop) => (shop.move('Diary/1.md', 'Shed/X.md'), shop.edit('Shed/X.md', 'noon', 'one')),
    ],
    [
      'moved, with a new note in its place',
      (shop) => (
        shop.move('Diary/1.md', 'Shed/X.md'),
        shop.vault.set('Diary/1.md', 'Another day altogether.')
      ),
    ],
    [
      'moved and saved with other line ends',
      (shop) => (shop.move('Diary/2.md', 'Shed/X.md'), shop.edit('Shed/X.md', /\n/g, '\r\n')),
    ],
  ])('is known when it is %s', async (_, change) => {
    expect(await after(change)).toEqual(['Shed/X.md']);
  });

  test('is not taken for a new note from the same template', async () => {
    const change = (shop) => {
      shop.vault.delete('Diary/2.md');
      shop.vault.set('Shed/X.md', `${TEMPLATE}The mower was serviced.`);
    };
    expect(await after(change)).toEqual([]);
  });
});

describe('credentials', () => {
  const TOKEN = `ghp_${madeUpToken(36)}`;
  const KEY_LINES = [madeUpToken(64), madeUpToken(63) + 'A'];
  const COMMIT = 'da39a3ee5e6b4b0d3255bfef95601890afd80709';
  const ARMOUR = (end) => `-----${end} RSA PRIVATE KEY-----`;
  const NOTES = {
    'Shed/Deploy.md': `# Deploy\n\nThe deploy token is ${TOKEN}, since commit ${COMMIT}.\n\n\`\`\`sh\nexport TOKEN=${TOKEN}\n\`\`\``,
    // The blank line parts the key over two passages.
    'Shed/Server.md': `${ARMOUR('BEGIN')}\nProc-Type: 4,ENCRYPTED\n\n${KEY_LINES.join('\n')}\n${ARMOUR('END')}`,
    'Shed/Plain.md': 'The mower lives in the shed.',
  };

  test.each(['stand-in', ''])(
    'are masked everywhere with the model %j, and named',
    async (model) => {
      const shop = workshop(NOTES, { model });
      const { masked, notices } = await shop.build();
      expect(masked).toEqual(['Shed/Deploy.md', 'Shed/Server.md']);
      expect(notices.join()).toContain('Shed/Deploy.md, Shed/Server.md');
      const answer = await openWiki(shop, shop.settings()).ask(`Is the deploy token ${TOKEN}?`);

      const held = JSON.stringify([shop.calls, shop.pages(), ...shop.stored.values(), answer.hits]);
      for (const secret of [TOKEN, ...KEY_LINES]) expect(held).not.toContain(secret);
      expect(shop.text()).toContain(`export TOKEN=${MASK}`);
      expect(shop.text()).toContain(COMMIT);
      expect((await check(shop, shop.settings())).findings).toEqual([]);
      expect((await shop.build()).changes).toEqual([]);
    },
  );
});

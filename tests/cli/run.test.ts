import { chmodSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { version } from '../../package.json';
import { runCli } from '../../src/hosts/cli/run';
import { startStandIn } from '../support/stand-in/server';
import { contents, DATA, folderWith, NOTES, put, recordingIo, until, wikiText } from './support';

let server;
let model: string[];
beforeEach(async () => {
  server = await startStandIn();
  model = ['--base-url', server.url, '--model', 'stand-in'];
});
afterEach(() => server.close());

async function cli(argv: string[], options = {}) {
  const io = recordingIo(options);
  const code = await runCli(argv, io);
  const { stdout, stderr } = io;
  return { code, out: stdout.text, err: stderr.text, json: () => JSON.parse(stdout.text) };
}

const sent = () => server.calls.map((call) => call.user).join('\n');

describe('usage', () => {
  test('--help and --version', async () => {
    expect(await cli(['--version'])).toMatchObject({ code: 0, out: `${version}\n` });
    expect((await cli(['--help'])).out).toMatch(/build.*watch.*ask.*check.*undo.*install/s);
    expect(await cli(['build', '--help'])).toMatchObject({
      code: 0,
      out: expect.stringContaining('--batch-size <N>'),
    });
  });

  test.each([
    ['biuld .', 2, "Unknown command 'biuld'. Did you mean build?"],
    ['build', 2, "Missing required argument 'vault'."],
    ['build . --fast', 2, "Unknown option '--fast'"],
    ['build . extra', 2, 'Too many arguments'],
    ['build . --concurrency 0', 2, '--concurrency must be a whole number from 1 to 64'],
    ['build . --wiki ../out', 2, '--wiki must be inside the vault'],
    ['build . --room Cellar', 2, '--room must be a folder in the vault'],
    ['watch . --debounce soon', 2, '--debounce must be a number'],
    ['ask .', 2, "Missing required argument 'question'."],
    ['build missing', 1, 'missing: it does not exist.'],
    ['check Baking/Oven.md', 1, 'it is a file, not a folder.'],
    ['install .', 1, 'main.js is missing'],
  ])('"%s" exits with %i and one line', async (line, code, message) => {
    const cwd = folderWith(NOTES);
    const plain = await cli(line.split(' '), { cwd, packageFolder: cwd });
    expect(plain).toMatchObject({ code, out: '', err: expect.stringMatching(/^room-wiki: .+\n$/) });
    expect(plain.err).toContain(message);
    const json = await cli([...line.split(' '), '--json'], { cwd, packageFolder: cwd });
    expect(json.code).toBe(code);
    expect(json.json().error.message).toContain(message);
    expect(contents(cwd)).toEqual(NOTES);
  });

  test('no command prints the help, and is bad usage', async () => {
    expect(await cli([])).toMatchObject({
      code: 2,
      out: '',
      err: expect.stringContaining('Usage:'),
    });
  });
});

describe('build', () => {
  test('merges without a model, then writes topic pages with one, then changes nothing', async () => {
    const vault = folderWith(NOTES);
    const merged = await cli(['build', vault]);
    expect(merged).toMatchObject({ code: 0, err: '' });
    expect(merged.out).toContain(`Start reading at ${vault}/Wiki/`);
    expect(wikiText(vault).match(/^kind: merged$/gm)).toHaveLength(2);

    const env = { ROOM_WIKI_API_KEY: 'sk-secret' };
    const built = await cli(['build', vault, ...model, '--json'], { env });
    expect(built.json()).toMatchObject({ outcome: 'done', model: 'stand-in' });
    expect(wikiText(vault).match(/^kind: (topic|merged)$/gm)).toEqual(Array(2).fill('kind: topic'));
    expect(server.calls[0].headers.authorization).toBe('Bearer sk-secret');
    expect(JSON.stringify([contents(vault), built])).not.toContain('sk-secret');
    expect(contents(vault)).toMatchObject(NOTES);

    const again = (await cli(['build', vault, ...model, '--json'])).json();
    expect(again).toMatchObject({ changes: [], usage: { total: { requests: 0 } } });
  });

  test('exits with 3 when the provider fails, and loses nothing', async () => {
    const vault = folderWith(NOTES);
    server.behave = () => ({ status: 401, body: '{"error":{"message":"No \\u001b[2J key"}}' });
    const { code, out, err } = await cli(['build', vault, ...model]);
    expect(code).toBe(3);
    expect(out + err).not.toContain('\x1b');
    for (const text of Object.values(NOTES)) expect(wikiText(vault)).toContain(text.trim());
  });

  test('--dry-run prints the estimate, and sends and writes nothing', async () => {
    const vault = folderWith({ ...NOTES, 'Garden/Empty.md': '' });
    const args = ['build', vault, ...model, '--dry-run'];
    const { code, out } = await cli([...args, '--input-price', '9000', '--output-price', '9000']);
    expect(code).toBe(0);
    expect(out).toMatch(/^Room +Notes +Changed +Requests +Tokens in +Tokens out +Time +Cost$/m);
    expect(out).toMatch(/^Baking +2 +2 +2 .* s +\$\d+\.\d\d$/m);
    expect(out).toContain(`About 4 requests to stand-in at ${new URL(server.url).host}`);
    expect(out).toContain('Skipped Garden/Empty.md');
    expect((await cli([...args, '--json'])).json().total.requests).toBe(4);
    expect(server.calls).toEqual([]);
    expect(contents(vault)).toEqual({ ...NOTES, 'Garden/Empty.md': '' });
  });

  test('--room, --source and --exclude limit what is sent, and remove nothing', async () => {
    const vault = folderWith({ ...NOTES, [DATA]: '{"exclusions":["**/Oven.md"]}' });
    await cli(['build', vault, ...model, '--exclude', 'Garden']);
    expect(sent()).toContain('starter');
    expect(sent()).not.toMatch(/tomatoes|Preheat/);
    await cli(['build', vault, ...model, '--source', 'Garden']);
    expect(wikiText(vault)).toMatch(/12 hours.*60 centimetres/s);

    server.calls.length = 0;
    await cli(['build', vault, ...model, '--rebuild', '--room', 'Garden']);
    expect(sent()).toContain('tomatoes');
    expect(sent()).not.toContain('starter');
  });

  test('says so when --room names a folder without notes', async () => {
    const { out } = await cli(['build', folderWith(NOTES), '--room', '.']);
    expect(out).toContain('--room . has no notes');
  });

  test('--batch-api --no-wait submits and exits, and the next build collects', async () => {
    const vault = folderWith(NOTES);
    const args = ['build', vault, ...model, '--batch-api', '--json'];
    const submitted = await cli([...args, '--no-wait']);
    expect([submitted.code, submitted.json().outcome]).toEqual([0, 'waiting']);
    expect((await cli(args)).json().outcome).toBe('done');
    expect(server.calls.map((call) => call.batched)).toEqual([true, true, true, true]);
    expect(wikiText(vault).match(/^kind: topic$/gm)).toHaveLength(2);
  });

  test('sends nothing while the saved exclusions are unreadable', async () => {
    const vault = folderWith({ ...NOTES, [DATA]: '{"exclusions":["Gard' });
    expect((await cli(['build', vault, ...model])).code).toBe(1);
    expect((await cli(['ask', vault, 'tomatoes', ...model])).code).toBe(1);
    expect(server.calls).toEqual([]);
    const insisted = await cli(['build', vault, ...model, '--yes', '--json']);
    expect(insisted.json().notices[0]).toContain('data.json cannot be read');
  });

  test('removes the text of many vanished notes only with --yes', async () => {
    const many = Array.from({ length: 12 }, (_, i) => [`Trips/${i}.md`, `We rode ${i + 700} km.`]);
    const vault = folderWith({ ...NOTES, ...Object.fromEntries(many) });
    await cli(['build', vault]);
    rmSync(join(vault, 'Trips'), { recursive: true });
    expect((await cli(['build', vault, '--dry-run'])).out).toContain('needs --yes');
    expect(await cli(['build', vault])).toMatchObject({
      code: 1,
      err: expect.stringContaining('--yes'),
    });
    expect(wikiText(vault)).toContain('705 km');
    expect((await cli(['build', vault, '--yes'])).code).toBe(0);
    expect(wikiText(vault)).not.toContain('705 km');
  });

  test('names a read-only page, and leaves it as it is', async () => {
    const vault = folderWith(NOTES);
    const [page] = (await cli(['build', vault, '--json'])).json().rooms[1].pages;
    const before = contents(vault)[page];
    chmodSync(join(vault, page), 0o444);
    put(vault, { 'Garden/Tomatoes.md': 'Plant them 75 centimetres apart.' });
    const { code, err } = await cli(['build', vault]);
    expect(code).toBe(1);
    expect(err).toContain(`${page}: the file is read-only`);
    expect(contents(vault)[page]).toBe(before);
  });

  test('on a terminal, shows the estimate and a bar, on stderr only', async () => {
    const args = ['build', folderWith(NOTES), ...model, '--json', '--preview-above', '1'];
    const { err, json } = await cli(args, { isTTY: true });
    expect(err).toMatch(/^About 4 requests.*[█░]{20} \d+%/s);
    expect(json().outcome).toBe('done');
  });
});

test('check finds a note that no page covers, and undo takes a build back', async () => {
  const vault = folderWith(NOTES);
  expect((await cli(['undo', vault])).out).toBe('There is nothing to undo.\n');
  await cli(['build', vault, ...model]);
  expect((await cli(['check', vault])).code).toBe(0);

  const before = contents(vault, 'Wiki/Garden');
  put(vault, { 'Garden/Beans.md': 'Sow beans 5 centimetres deep.' });
  const { code, out } = await cli(['check', vault]);
  expect(code).toBe(1);
  expect(out).toContain('- Garden/Beans.md');
  expect((await cli(['check', vault, '--exclude', 'Garden/Beans.md'])).code).toBe(0);

  await cli(['build', vault, ...model]);
  expect((await cli(['check', vault, '--json'])).json().ok).toBe(true);
  expect((await cli(['undo', vault])).code).toBe(0);
  expect(contents(vault, 'Wiki/Garden')).toEqual(before);
});

test.each([
  ['a person who says no', 'n', [], 130],
  ['a person who says yes', 'y', [], 0],
  ['a person who passed --yes', 'n', ['--yes'], 0],
  ['a script', undefined, [], 0],
])('undoing a whole first build, for %s', async (_, answer, flags, code) => {
  const vault = folderWith(NOTES);
  await cli(['build', vault]);
  const ask = answer && (async () => answer);
  expect((await cli(['undo', vault, ...flags], { ask })).code).toBe(code);
  expect(Object.keys(contents(vault, 'Wiki')).length > 0).toBe(code !== 0);
});

describe('ask', () => {
  const question = 'How often do I feed the starter?';

  test('lists the best notes when no model is set', async () => {
    const { code, out } = await cli(['ask', folderWith(NOTES), ...question.split(' ')]);
    expect(code).toBe(0);
    expect(out).toMatch(/^1\. Baking\/Starter\.md\n {3}Feed the starter/m);
  });

  test('answers, follows up and saves', async () => {
    const vault = folderWith(NOTES);
    const more = ['--follow-up', 'And how hot is the oven?', '--save', '--json'];
    const { out } = await cli(['ask', vault, question, ...model, ...more]);
    const [first, second] = out
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(first.markdown).toContain('12 hours');
    expect(second.markdown).toContain('250 degrees');
    expect(contents(vault)[first.saved]).toContain('12 hours');
  });

  test('exits with 3 when the provider fails', async () => {
    server.behave = () => ({ status: 401 });
    const { code, out } = await cli(['ask', folderWith(NOTES), question, ...model]);
    expect(code).toBe(3);
    expect(out).toContain('Baking/Starter.md');
  });
});

describe('watch', () => {
  function watch(vault: string, ...args: string[]) {
    const interrupt = new AbortController();
    const io = recordingIo({ signal: interrupt.signal });
    const exit = runCli(['watch', vault, ...model, '--json', '--debounce', '0.05', ...args], io);
    const reports = () =>
      io.stdout.text
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line));
    return { io, exit, reports, stop: () => (interrupt.abort(), exit) };
  }

  test('builds at once, after an edit, and after an exclusion is saved', async () => {
    const vault = folderWith(NOTES);
    const { reports, stop } = watch(vault);
    await until(() => reports().length === 1);
    put(vault, { 'Garden/Tomatoes.md': 'Plant tomatoes 75 centimetres apart.' });
    await until(() => reports().length === 2);
    expect(wikiText(vault)).toContain('75 centimetres');
    put(vault, { [DATA]: '{"exclusions":["Garden"]}' });
    await until(() => reports().length === 3);
    expect(wikiText(vault)).not.toContain('centimetres');
    expect(await stop()).toBe(0);
    expect(reports().map((report) => report.usage.total.requests)).toEqual([4, 1, 0]);
  });

  test('keeps to the daily cap, also after a restart', async () => {
    const vault = folderWith(NOTES);
    for (let start = 0; start < 2; start++) {
      const { io, stop } = watch(vault, '--daily-requests', '1');
      await until(() => io.stderr.text.includes('The rest follows tomorrow'));
      await stop();
      expect(server.calls).toHaveLength(1);
    }
  });

  test('ends, naming the cause, if the vault goes away', async () => {
    const vault = folderWith(NOTES);
    const { exit, reports } = watch(vault);
    await until(() => reports().length === 1);
    renameSync(vault, join(folderWith(), 'Moved'));
    expect(await exit).toBe(1);
    expect(reports()[1].error).toEqual({
      code: 'storage',
      message: `Cannot watch ${vault}: it does not exist.`,
    });
  });

  test('ends if the first build cannot run', async () => {
    const { exit, reports } = watch(folderWith({ ...NOTES, [DATA]: '{' }));
    expect(await exit).toBe(1);
    expect(reports()).toEqual([{ error: { code: 'storage', message: expect.any(String) } }]);
  });
});

test('install replaces the plugin and keeps its settings', async () => {
  const plugin = { 'main.js': 'new', 'manifest.json': '{}', 'styles.css': 'p {}' };
  const vault = folderWith({ [DATA]: '{"delay":1}', '.obsidian/plugins/room-wiki/main.js': 'old' });
  expect((await cli(['install', vault], { packageFolder: folderWith(plugin) })).code).toBe(0);
  expect(contents(vault, '.obsidian/plugins/room-wiki')).toEqual({
    ...plugin,
    'data.json': '{"delay":1}',
  });
});

test('build suggests subjects, shows what the switch costs, and remembers it', async () => {
  const days = [1, 2, 3].map((day) => [
    `Daily/2026-10-0${day}.md`,
    `- The Starter rose ${day} cm.`,
  ]);
  // As the first release's plugin saved them.
  const saved = JSON.stringify({ firstRunDone: true, roomDepth: 0 });
  const vault = folderWith({ ...NOTES, ...Object.fromEntries(days), [DATA]: saved });
  expect((await cli(['build', vault, ...model])).out).toContain('--grouping subjects would');

  const flags = ['--grouping', 'subjects', '--room-depth', '1'];
  const { out, err } = await cli(['build', vault, ...model, ...flags]);
  expect(err).toMatch(/^Grouping by subjects plans.*\nAbout \d+ requests/);
  expect(out).not.toContain('--grouping');

  put(vault, { 'Daily/Old/2025-01-01.md': 'It snowed.' });
  const preview = (await cli(['build', vault, ...model, '--dry-run', '--json'])).json();
  expect(preview).toMatchObject({ roomDepth: 1, total: { changedNotes: 1 }, notices: [] });
});

test('outline lists each passage under its home, with no request', async () => {
  const vault = folderWith(NOTES);
  expect((await cli(['outline', vault])).out).toBe('No page has a passage yet.\n');
  await cli(['build', vault, ...model, '--room', 'Garden']);
  await cli(['build', vault]);
  put(vault, { 'Baking/Oven.md': '---\nwiki: false\n---\nPreheat it.' });
  server.calls.length = 0;
  const passages = (note) => [{ note, text: NOTES[note].trim() }];
  expect((await cli(['outline', vault, ...model, '--json'])).json()).toEqual({
    pages: [
      { path: 'Wiki/Garden/Garden.md', title: 'Garden', passages: passages('Garden/Tomatoes.md') },
      {
        path: 'Wiki/Baking/Baking (merged).md',
        title: 'Baking (merged)',
        passages: passages('Baking/Starter.md'),
      },
    ],
  });
  expect((await cli(['outline', vault])).out).toContain('(1 passage)\n  Garden/Tomatoes.md: Plant');
  expect(server.calls).toEqual([]);
});

describe('what is kept out', () => {
  const saving = (settings) => folderWith({ ...NOTES, [DATA]: JSON.stringify(settings) });

  test.each([
    ['a saved exclusion', { exclusions: ['Garden'] }, []],
    ['--exclude', {}, ['--exclude', 'Garden']],
    ["the plugin's preview", { untickedRooms: ['Garden'] }, []],
  ])('by %s waits for --yes after a rename, and the rest builds', async (_, settings, flags) => {
    const vault = saving(settings);
    await cli(['build', vault, ...model, ...flags]);
    renameSync(join(vault, 'Garden'), join(vault, 'Plot'));
    put(vault, { 'Plot/Later.md': 'Stake the tomatoes.', 'Baking/Rye.md': 'Rye needs a tin.' });
    for (let build = 0; build < 2; build++) {
      const { code, out } = await cli(['build', vault, ...model, ...flags]);
      expect([code, out]).toEqual([0, expect.stringMatching(/moved to Plot\..*--yes/)]);
    }
    await cli(['ask', vault, 'How far apart do tomatoes go?', ...model]);
    expect(sent()).toContain('Rye needs a tin');
    expect(server.calls.map((call) => call.user).join() + wikiText(vault)).not.toMatch(
      /60 cent|Stake/,
    );

    await cli(['build', vault, ...model, ...flags, '--yes']);
    expect(wikiText(vault)).toContain('60 centimetres');
    expect((await cli(['build', vault, ...model, '--json'])).json().withheld).toEqual([]);
  });

  test('by a tick is left out by build and check, unless a flag names it', async () => {
    const vault = saving({ untickedRooms: ['Garden'] });
    expect((await cli(['build', vault, ...model])).out).toContain('Leaving out 1 room');
    expect(sent()).not.toContain('tomatoes');
    expect(await cli(['check', vault])).toMatchObject({
      code: 0,
      out: expect.stringContaining('Left out: Garden.'),
    });
    await cli(['build', vault, ...model, '--room', 'Garden']);
    expect(sent()).toContain('tomatoes');
    expect(contents(vault, '.room-wiki')['.gitignore']).toBe('*\n');
  });

  test('includes the password of a base URL, from every message and file', async () => {
    const vault = folderWith(NOTES);
    const url = server.url.replace('//', '//ada:s3cr3t-word@');
    const results = [
      await cli(['build', vault, '--base-url', url, '--model', 'stand-in', '--json']),
      await cli(['build', vault, '--base-url', url.replace('http://', ''), '--model', 'stand-in']),
    ];
    expect(results.map(({ code }) => code)).toEqual([0, 2]);
    expect(JSON.stringify([results, contents(vault)])).not.toContain('s3cr3t');
    expect(server.calls[0].headers.authorization).toBe(`Basic ${btoa('ada:s3cr3t-word')}`);
  });
});

describe('checks of meaning', () => {
  const note = { 'Bread/Starter.md': 'Feed the starter with cold water.\n\nRye makes it lively.' };
  const FLIPPED = 'Never feed the starter with cold water.';
  const replyWith = (text) => {
    server.behave = ({ user }) => (user.includes('<part') ? { text } : undefined);
  };

  test('--double-check is offered, audits a wiki, and --show-dropped lists what it stops', async () => {
    const vault = folderWith(note);
    replyWith(`${FLIPPED} [a1] Rye makes it lively. [a2]`);
    expect((await cli(['build', vault, ...model, '--dry-run'])).out).toMatch(
      /about 1 request.*--double-check/,
    );
    await cli(['build', vault, ...model]);
    expect(await cli(['check', vault, ...model, '--double-check'])).toMatchObject({
      code: 1,
      out: expect.stringContaining(FLIPPED),
    });
    const { out } = await cli([
      'build',
      vault,
      ...model,
      '--rebuild',
      '--double-check',
      '--show-dropped',
    ]);
    expect(out).toContain(`Bread, changed meaning: ${FLIPPED}`);
    expect((await cli(['check', vault, ...model, '--double-check'])).code).toBe(0);
  });

  test('replies that failed are asked for again with --retry', async () => {
    const vault = folderWith(note);
    replyWith('A page on bread.');
    expect((await cli(['build', vault, ...model])).out).toMatch(/did not cite[^]*--retry/);
    server.behave = undefined;
    expect((await cli(['build', vault, ...model])).code).toBe(3);
    expect((await cli(['build', vault, ...model, '--retry'])).code).toBe(0);
  });
});

test('a wiki folder that holds built notes is warned of, and needs --yes', async () => {
  const vault = folderWith(NOTES);
  await cli(['build', vault]);
  const before = contents(vault, 'Wiki');
  const build = (...more) => cli(['build', vault, '--wiki', 'Garden', ...more]);
  expect((await build('--dry-run')).out).toMatch(/“Garden” holds 1 note .*needs --yes/s);
  const refused = await build();
  expect(refused.err).toMatch(/“Garden” holds 1 note .* pass --yes/);
  expect(refused.code).toBe(1);
  expect(contents(vault, 'Wiki')).toEqual(before);

  expect((await build('--yes')).code).toBe(0);
  expect((await build()).code).toBe(0);
  expect(contents(vault)).toMatchObject(NOTES);
});

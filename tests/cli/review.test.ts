import { runCli } from '../../src/hosts/cli/run';
import { startStandIn } from '../support/stand-in/server';
import { contents, DATA, folderWith, NOTES, put, recordingIo, wikiText } from './support';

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

/** A user at a terminal who gives these answers, and then presses Ctrl-C. */
function answering(...answers: string[]) {
  const interrupt = new AbortController();
  const questions: string[] = [];
  const ask = async (question) => (
    questions.push(question),
    answers.shift() ?? (interrupt.abort(), '')
  );
  return { ask, questions, signal: interrupt.signal };
}

const saved = (vault) => JSON.parse(contents(vault)['.room-wiki/cli.json']);
const states = async (vault) =>
  Object.fromEntries(
    (await cli(['status', vault, '--json'])).json().rooms.map((it) => [it.room, it.state]),
  );

describe('review', () => {
  async function withEdits() {
    const vault = folderWith(NOTES);
    await cli(['init', vault, ...model]);
    await cli(['build', vault]);
    put(vault, {
      'Baking/Oven.md': NOTES['Baking/Oven.md'].replace('250', '230'),
      'Garden/Tomatoes.md': NOTES['Garden/Tomatoes.md'].replace('60', '45 \x1b[2J'),
    });
    return vault;
  }

  test('without a terminal, changes wait, are shown, and are decided by flags', async () => {
    const vault = await withEdits();
    const built = await cli(['build', vault, '--review']);
    expect([built.code, built.out]).toEqual([0, expect.stringContaining('"room-wiki review"')]);
    const before = contents(vault);
    const { out } = await cli(['review', vault]);
    expect(out).toContain('Preheat the oven to [-250-]{+230+} degrees');
    expect(out).not.toContain('\x1b');
    const [baking, garden] = (await cli(['review', vault, '--json'])).json().pages;
    expect(baking).toMatchObject({ kind: 'updated', notes: ['Baking/Oven.md'] });
    expect(contents(vault)).toEqual(before);

    server.calls.length = 0;
    const flags = ['--accept', baking.path.replace('.md', ''), '--reject', garden.id, '--json'];
    expect((await cli(['review', vault, ...flags])).json()).toMatchObject({
      accepted: [baking.path],
      rejected: [garden.path],
      left: 0,
    });
    expect((await cli(['build', vault, '--review', '--json'])).json().changes).toEqual([]);
    expect(server.calls).toEqual([]);
    expect(await states(vault)).toEqual({ Baking: 'current', Garden: 'merged' });
  });

  test('a page that is named is exempt from "all", and a wrong name decides nothing', async () => {
    const vault = await withEdits();
    const [{ path }] = (await cli(['build', vault, '--review', '--json'], answering())).json()
      .toReview;
    for (const flags of [
      ['--accept-all', '--reject', 'Wiki/Nope'],
      ['--accept', path, '--reject', path],
      ['--accept-all', '--reject-all'],
    ])
      expect((await cli(['review', vault, ...flags])).code).toBe(2);
    expect(await states(vault)).toEqual({ Baking: 'review', Garden: 'review' });
    await cli(['review', vault, '--accept-all', '--reject', path]);
    expect(await states(vault)).toEqual({ Baking: 'merged', Garden: 'current' });
  });

  test.each([
    [['what?', 'y', 'n'], 0, 'current', 'merged'],
    [['s', 'y'], 0, 'review', 'current'],
    [['a'], 0, 'current', 'current'],
    [['y', 'q'], 0, 'current', 'review'],
    [['y'], 130, 'review', 'review'],
  ])('at a terminal, the build asks about each page: %j', async (answers, code, Baking, Garden) => {
    const vault = await withEdits();
    expect((await cli(['build', vault, '--review'], answering(...answers))).code).toBe(code);
    expect(await states(vault)).toEqual({ Baking, Garden });
  });

  test('a terminal gets colours, and no command from a note', async () => {
    const vault = await withEdits();
    await cli(['build', vault, '--review']);
    const stdout = { text: '', isTTY: true, write: (text) => (stdout.text += text) };
    await cli(['review', vault], { stdout });
    expect(stdout.text).toContain('\x1b[32m{+230+}\x1b[0m');
    expect(stdout.text).not.toContain('\x1b[2J');
  });

  test('what a batch job wrote waits too', async () => {
    const vault = folderWith(NOTES);
    const flags = ['--provider', 'openai', '--batch-api', '--no-wait', '--review', '--json'];
    const outcomes: string[] = [];
    while (outcomes.at(-1) !== 'done' && outcomes.length < 12)
      outcomes.push((await cli(['build', vault, ...model, ...flags])).json().outcome);
    expect([outcomes[0], outcomes.at(-1)]).toEqual(['waiting', 'done']);
    expect(wikiText(vault)).not.toContain('kind: topic');
    await cli(['review', vault, '--accept-all']);
    expect(await states(vault)).toEqual({ Baking: 'current', Garden: 'current' });
  });
});

describe('init', () => {
  const DATED = Object.fromEntries(
    [1, 2, 3].map((day) => [`Daily/2026-03-0${day}.md`, `Day ${day}.`]),
  );

  test('saves flags for later commands, but never the key or the plugin’s settings', async () => {
    const files = { ...NOTES, [DATA]: '{"model":"other","grouping":"subjects"}' };
    const vault = folderWith(files);
    const env = { ROOM_WIKI_API_KEY: 'sk-secret', ROOM_WIKI_HEADERS: 'X-Key: sk-secret' };
    const { out } = await cli(
      ['init', vault, ...model, '--grouping', 'folders', '--exclude', 'Garden'],
      { env },
    );
    expect(out).toMatch(/--model stand-in[^]*plugin has another value for --grouping/);
    expect(contents(vault)).toMatchObject({ ...files, '.room-wiki/.gitignore': '*\n' });
    expect(Object.values(contents(vault)).join()).not.toContain('sk-secret');
    expect(server.requests).toEqual([]);

    const report = (await cli(['build', vault, '--exclude', '**/Oven.md', '--json'])).json();
    expect(report).toMatchObject({ model: 'stand-in', rooms: [{ room: 'Baking', notes: 1 }] });
    const modelOf = async (flags, env = {}) =>
      (await cli(['status', vault, '--json', ...flags], { env })).json().model;
    expect(await modelOf([], { ROOM_WIKI_MODEL: 'third' })).toBe('third');
    expect(await modelOf(['--provider', 'ollama'])).toBeUndefined();
  });

  test('run again, it adds to what it saved, and drops the model of another provider', async () => {
    const vault = folderWith(NOTES);
    await cli(['init', vault, ...model, '--review']);
    await cli(['init', vault, '--provider', 'ollama']);
    expect(saved(vault)).toEqual({ provider: 'ollama', review: true });
    await cli(['init', vault, '--reset']);
    expect(saved(vault)).toEqual({});
  });

  test('asks at a terminal, offers both groupings, and recommends subjects for dated notes', async () => {
    const vault = folderWith({ ...NOTES, ...DATED, 'Garden/Plan.txt': 'Dig.' });
    const user = answering('nobody', 'custom', server.url, 'stand-in', '', '');
    const { err } = await cli(['init', vault], user);
    expect(err).toMatch(/must be one of[^]*"folders".*"subjects".*is recommended here/);
    expect(saved(vault)).toEqual({
      provider: 'custom',
      baseUrl: server.url,
      model: 'stand-in',
      grouping: 'subjects',
      read: ['text'],
    });
  });

  test('proposes folders for other notes, asks nothing that is given, and can be cancelled', async () => {
    const vault = folderWith(NOTES);
    expect((await cli(['init', vault], answering('ollama'))).code).toBe(130);
    expect(contents(vault)).toEqual(NOTES);
    const user = answering('');
    await cli(['init', vault, ...model], user);
    expect(user.questions).toEqual(['Grouping [folders]: ']);
  });

  test('without a terminal, it offers the groupings and chooses none', async () => {
    const vault = folderWith({ ...NOTES, ...DATED, 'Wiki/Mine.md': 'My own note.' });
    const result = (await cli(['init', vault, '--model', 'gpt-5', '--json'])).json();
    expect(result).toMatchObject({ suggestsSubjects: true });
    expect(result.saved).toEqual({ provider: 'openai', model: 'gpt-5', wikiFolder: 'Room Wiki' });
    expect(result.notices.join()).toMatch(/--grouping subjects.*ROOM_WIKI_API_KEY/);
  });

  test.each([
    ['--base-url', 'http://me:hunter2@127.0.0.1:1/v1'],
    ['--base-url', 'http://127.0.0.1:1/v1?api_key=hunter2'],
    ['--model', `sk-ant-api03-${'hunter2Xq9'.repeat(9)}abcAA`],
  ])('refuses a secret in %s', async (...flag) => {
    const vault = folderWith(NOTES);
    const { code, err } = await cli(['init', vault, ...flag]);
    expect([code, err.includes('hunter2'), contents(vault)]).toEqual([2, false, NOTES]);
  });

  test.each([
    ['model', 'qwen2.5-7b-instruct@q4_k_m'],
    ['style', 'Keep @mentions as they are'],
  ])('saves a %s with an @', async (name, value) => {
    const vault = folderWith(NOTES);
    await cli(['init', vault, `--${name}`, value]);
    expect(saved(vault)[name]).toBe(value);
  });

  test('an address alone keeps the model and drops its prices, saved or not', async () => {
    const data = { provider: 'openai', model: 'mine', inputPrice: 500, outputPrice: 1500 };
    const vault = folderWith({ ...NOTES, [DATA]: JSON.stringify(data) });
    const flagged = await cli(['build', vault, '--dry-run', '--base-url', server.url]);
    expect(flagged.out).toContain('mine');
    expect(flagged.out).not.toContain('$');
    await cli(['init', vault, '--base-url', server.url]);
    expect((await cli(['build', vault, '--dry-run'])).out).toBe(flagged.out);
    await cli(['init', vault, '--provider', 'ollama']);
    expect(saved(vault)).toEqual({ provider: 'ollama' });
  });

  test('a damaged file stops a build, since it may hold exclusions', async () => {
    const vault = folderWith({ ...NOTES, '.room-wiki/cli.json': '{"exclusions":"Garden"}' });
    expect(await cli(['build', vault, ...model])).toMatchObject({
      code: 1,
      err: expect.stringContaining('init --reset'),
    });
    expect(server.calls).toEqual([]);
    expect((await cli(['init', vault, '--reset'])).code).toBe(0);
  });
});

describe('status', () => {
  test('shows the rooms, what is left out and the last build, and writes nothing', async () => {
    const vault = folderWith({
      ...NOTES,
      'Diary/Monday.md': 'Quiet.',
      [DATA]: '{"untickedRooms":["Diary"]}',
    });
    await cli(['build', vault, ...model]);
    put(vault, { 'Garden/Beans.md': 'Sow beans in May.' });
    const before = contents(vault);
    const { code, out } = await cli(['status', vault, ...model]);
    expect(code).toBe(0);
    expect(out).toMatch(/Baking +Current +2 +\d +100%\nDiary +Left out +1\nGarden +Changed +2/);
    expect(out).toMatch(/Model: stand-in at 127[^]*The last build[^]*Wiki\/Index.md \(new\)/i);
    expect(contents(vault)).toEqual(before);
  });

  test("names the host that Ollama passes a cloud model's notes on to", async () => {
    const flags = ['--provider', 'ollama', '--base-url', server.url, '--model', 'big:120b-cloud'];
    expect((await cli(['status', folderWith(NOTES), ...flags])).out).toContain('at ollama.com');
  });

  test('names no page of the last build once a note has opted out', async () => {
    const vault = folderWith(NOTES);
    await cli(['build', vault]);
    put(vault, { 'Garden/Tomatoes.md': '---\nwiki: false\n---\nPrivate.' });
    expect((await cli(['status', vault, '--json'])).json().lastBuild).toEqual([]);
    expect((await cli(['status', vault])).out).toContain('A note has opted out');
  });
});

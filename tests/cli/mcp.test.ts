import { execFile, execFileSync } from 'node:child_process';
import { promisify } from 'node:util';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import manifest from '../../package.json';
import { startStandIn } from '../support/stand-in/server';
import { contents, folderWith, put } from './support';

const ROOT = join(__dirname, '../..');
const SAVED = '.obsidian/plugins/room-wiki/data.json';
const KITCHEN = 'Wiki/Subjects/Kitchen (wiki).md';
const NOTES = {
  'Projects/Kitchen.md': 'The kitchen gets oak worktops.',
  'Daily/2026-10-04.md': '- Kitchen: the plumber came.',
  'Diary/2026-11-02.md': '- Kitchen: quarrelled about the tiles.\n- Cried a little.',
  'Long/Log.md': Array.from(
    { length: 60 },
    (_, i) => `\`\`\`\n${`line ${i}\n`.repeat(60)}\`\`\``,
  ).join('\n\n'),
};

let cli: string;
let server;
let client: Client;

/** Installs the package as npm would pack it, from fresh bundles. */
beforeAll(async () => {
  const out = folderWith({
    'package.json': JSON.stringify({ ...manifest, scripts: {}, devDependencies: {} }),
  });
  execFileSync(process.execPath, [join(ROOT, 'esbuild.config.mjs'), '--only', 'cli', '--out', out]);
  const home = folderWith({ 'package.json': '{}' });
  execFileSync('npm', ['install', '--offline', '--no-audit', '--install-links', out], {
    cwd: home,
    stdio: 'ignore',
  });
  cli = join(home, 'node_modules/.bin/room-wiki');
  server = await startStandIn();
});
afterEach(() => client.close());
afterAll(() => server.close());

async function serving(...flags: string[]) {
  const vault = folderWith(NOTES);
  const model = ['--base-url', server.url, '--model', 'stand-in'];
  await promisify(execFile)(process.execPath, [
    cli,
    'build',
    vault,
    '--grouping',
    'subjects',
    ...model,
  ]);
  client = new Client({ name: 'test', version: '1' });
  const args = [cli, 'mcp', vault, ...flags.flatMap((flag) => (flag === 'MODEL' ? model : flag))];
  await client.connect(new StdioClientTransport({ command: process.execPath, args }));
  const call = (name, input = {}): Promise<any> => client.callTool({ name, arguments: input });
  const value = async (name, input = {}) => (await call(name, input)).structuredContent;
  return { vault, call, value };
}

test('serves the five tools with sources and no state, and writes nothing', async () => {
  const { vault, value } = await serving('MODEL');
  const before = contents(vault);
  expect((await client.listTools()).tools.map(({ name }) => name).sort()).toEqual([
    'ask',
    'list_pages',
    'read_page',
    'search',
    'status',
  ]);
  expect((await value('list_pages')).pages).toContainEqual(
    expect.objectContaining({
      path: KITCHEN,
      notes: 3,
      summary: expect.stringMatching(/^Covers /),
    }),
  );
  expect((await value('search', { query: 'plumber' })).hits[0]).toMatchObject({
    note: 'Daily/2026-10-04.md',
  });
  const page = await value('read_page', { path: 'kitchen' });
  expect(page.text).toMatch(/plumber[^]*\[\[Daily\/2026-10-04/);
  expect(page.text).not.toMatch(/room-wiki|%%/);
  expect(await value('ask', { question: 'plumber' })).toMatchObject({
    outcome: 'answered',
    sources: [{ note: 'Daily/2026-10-04.md' }],
  });
  expect(await value('status')).toMatchObject({ roomCount: 4, notes: 4 });
  expect(contents(vault)).toEqual(before);
});

test('a long page comes in parts, and only ask needs a model', async () => {
  const { call, value } = await serving();
  const { path } = (await value('list_pages')).pages.find((page) => page.path.includes('Long'));
  const first = await value('read_page', { path });
  const second = await value('read_page', { path, offset: first.next });
  expect([first.text.length, second.next]).toEqual([20_000, undefined]);
  expect(second.text).toContain('line 59');
  expect(await call('ask', { question: 'plumber' })).toMatchObject({ isError: true });
  expect(await call('read_page', { path: 'Diary/2026-11-02.md' })).toMatchObject({ isError: true });
});

test.each([
  [
    'opted out',
    { 'Diary/2026-11-02.md': `---\nwiki: false\n---\n${NOTES['Diary/2026-11-02.md']}` },
  ],
  ['excluded', { [SAVED]: '{"exclusions":["Diary"]}' }],
  ['unticked', { [SAVED]: '{"untickedRooms":["Diary"]}' }],
])(
  'a note that is %s while it runs is no longer served, though pages hold it',
  async (_, files) => {
    const { vault, value } = await serving();
    const everything = async () => {
      const { pages } = await value('list_pages');
      const texts = await Promise.all(pages.map(({ path }) => value('read_page', { path })));
      return JSON.stringify([
        pages,
        texts,
        await value('search', { query: 'quarrelled cried' }),
        await value('status'),
      ]);
    };
    expect(await everything()).toMatch(/quarrelled/);
    put(vault, files);
    expect(await everything()).toMatch(/plumber/);
    expect(await everything()).not.toMatch(/quarrelled|Cried|Diary/);
  },
);

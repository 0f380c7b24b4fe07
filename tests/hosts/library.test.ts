import { execFileSync, spawnSync } from 'node:child_process';
import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { nodeHost, openWiki } from '../../src/hosts/library';
import { contents, folderWith, NOTES, put, wikiText } from '../cli/support';
import { startStandIn } from '../support/stand-in/server';
import { documentOf } from '../support/documents';

const ROOT = join(__dirname, '../..');

test('a wiki is previewed, built, checked and undone with the default settings', async () => {
  const vault = folderWith(NOTES);
  const wiki = openWiki(nodeHost(vault));
  const states = async () => (await wiki.status()).rooms.map(({ room, state }) => [room, state]);

  expect((await wiki.preview()).total).toMatchObject({ changedNotes: 3, requests: 0 });
  expect(contents(vault)).toEqual(NOTES);

  const report = await wiki.build({ scope: { rooms: ['Baking'] } });
  expect(await states()).toEqual([
    ['Baking', 'merged'],
    ['Garden', 'changed'],
  ]);
  expect((await wiki.status()).index).toBe(report.index);
  expect((await wiki.check()).ok).toBe(false);
  expect((await wiki.check({ scope: { rooms: ['Baking'] } })).ok).toBe(true);

  await wiki.undo();
  expect(wikiText(vault)).toBe('');
});

test('each search reads the notes as they are then', async () => {
  const vault = folderWith(NOTES);
  const wiki = openWiki(nodeHost(vault));
  expect(await wiki.search('tomatoes')).toMatchObject([{ note: 'Garden/Tomatoes.md' }]);
  put(vault, { 'Garden/Tomatoes.md': '---\nwiki: false\n---\nPlant tomatoes in full sun.\n' });
  expect(await wiki.search('tomatoes')).toEqual([]);
});

test('a question is answered with the given key, followed up and saved', async () => {
  const server = await startStandIn();
  try {
    const vault = folderWith(NOTES);
    const settings = { provider: 'custom', baseUrl: server.url, model: 'stand-in' } as const;
    const wiki = openWiki(nodeHost(vault), { ...settings, apiKey: 'secret' });
    const answer = await wiki.ask('How often do I feed the starter?');
    expect(answer.markdown).toContain('12 hours');
    expect(server.requests.at(-1)?.headers.authorization).toBe('Bearer secret');

    await wiki.ask('With which flour?', { earlier: [answer] });
    expect(JSON.stringify(server.calls.at(-1))).toContain('How often do I feed');
    const page = await wiki.saveAnswer(answer);
    expect(contents(vault)[page]).toContain('12 hours');
  } finally {
    await server.close();
  }
});

test.each([
  [{ batchSize: 26 }, 'The setting batchSize must be a whole number from 1 to 25.'],
  [{ exclude: ['Private'] }, 'There is no setting named exclude.'],
])('the settings %j are refused', (settings: any, message) => {
  const open = () => openWiki(nodeHost(folderWith()), settings);
  expect(open).toThrow(expect.objectContaining({ code: 'usage', message }));
});

test.each(['Missing', 'Baking/Oven.md'])('%s is refused as a vault', (path) => {
  const vault = join(folderWith(NOTES), path);
  expect(() => nodeHost(vault)).toThrow(`There is no folder at ${vault}.`);
});

describe('the built package, in a project that has no other', () => {
  let project: string;
  const node = (...args: string[]) =>
    spawnSync(process.execPath, args, { cwd: project, encoding: 'utf8' });

  beforeAll(() => {
    project = folderWith();
    const out = join(project, 'node_modules/room-wiki');
    const flags = ['--only', 'library', '--out', out];
    execFileSync(process.execPath, ['esbuild.config.mjs', ...flags], { cwd: ROOT });
    copyFileSync(join(ROOT, 'package.json'), join(out, 'package.json'));
  });

  test.each([
    ['use.mjs', "import { nodeHost, openWiki } from 'room-wiki';"],
    ['use.cjs', "const { nodeHost, openWiki } = require('room-wiki');"],
  ])('builds a wiki from %s', (file, head) => {
    const vault = folderWith(NOTES);
    put(project, { [file]: `${head} openWiki(nodeHost(process.argv[2])).build();` });
    expect(node(file, vault)).toMatchObject({ status: 0, stderr: '' });
    expect(wikiText(vault)).toContain('every 12 hours');
  });

  test('reads a PDF', () => {
    const vault = folderWith({ 'Club/Minutes.pdf': documentOf('minutes.pdf') });
    const script = `const { nodeHost, openWiki } = require('room-wiki');
      openWiki(nodeHost(process.argv[1]), { read: ['pdf'] }).build();`;
    expect(node('-e', script, vault)).toMatchObject({ status: 0, stdout: '', stderr: '' });
    expect(wikiText(vault)).toContain('2,400 francs');
  });

  test('exports three values', () => {
    const { stdout } = node('-p', "Object.keys(require('room-wiki')).sort().join()");
    expect(stdout.trim()).toBe('RoomWikiError,nodeHost,openWiki');
  });

  test('has types that need no other package', () => {
    const source = `
      import { type BuildReport, nodeHost, openWiki } from 'room-wiki';
      const wiki = openWiki(nodeHost('.'), { provider: 'ollama', batchSize: 5 });
      export const report: Promise<BuildReport> = wiki.build({ rebuild: true });
      // @ts-expect-error
      openWiki(nodeHost('.'), { provider: 'olama' });
      // @ts-expect-error
      wiki.activity();`;
    put(project, { 'use.mts': source, 'use.cts': source });
    const flags = '--strict --noEmit --skipDefaultLibCheck --module nodenext'.split(' ');
    const tsc = node(require.resolve('typescript/bin/tsc'), ...flags, 'use.mts', 'use.cts');
    expect(tsc).toMatchObject({ status: 0, stdout: '' });
  });
});

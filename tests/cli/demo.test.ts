import { execFile, execFileSync } from 'node:child_process';
import { cpSync, existsSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { withoutState } from '../../src/wiki/page/state-line';
import { startStandIn } from '../support/stand-in/server';
import { contents, folderWith, put, wikiText } from './support';

const ROOT = join(__dirname, '../..');
const KITCHEN = 'Subjects/Kitchen (wiki).md';
let bundles: string;

beforeAll(() => {
  bundles = folderWith();
  const flags = ['--only', 'cli', '--out', bundles];
  execFileSync(process.execPath, [join(ROOT, 'esbuild.config.mjs'), ...flags]);
});

/** The project in a temporary folder, so that the demo vaults are made there. */
function clone() {
  const folder = folderWith();
  cpSync(join(ROOT, 'scripts'), join(folder, 'scripts'), { recursive: true });
  symlinkSync(join(bundles, 'dist'), join(folder, 'dist'));
  for (const name of ['examples', 'node_modules', 'src', 'tests']) {
    symlinkSync(join(ROOT, name), join(folder, name));
  }
  const start = (env = {}, ...flags) =>
    promisify(execFile)(process.execPath, ['scripts/demo.mjs', ...flags], { cwd: folder, env });
  return { folder, start, recorded: join(folder, 'demo-recorded') };
}

test('with no model it merges one copy, and replays the recorded replies in another', async () => {
  const { folder, start, recorded } = clone();
  const { stdout, stderr } = await start();
  expect(stdout).toContain('with 0 requests');
  expect(Object.keys(contents(folder, 'demo/Wiki'))).toContain('Baking/Baking (merged).md');
  expect(stderr).toMatch(/from recorded replies[^]*with the granite worktops in/);
  expect(stderr).not.toMatch(/%%|room-wiki-id/);

  const expected = contents(ROOT, 'tests/fixtures/expected/woven/Wiki');
  const pages = contents(recorded, 'Wiki');
  const body = (page) => withoutState(page).split('\n---\n')[1];
  expect(Object.keys(pages).sort()).toEqual([...Object.keys(expected), 'Log.md'].sort());
  expect(body(pages[KITCHEN])).toBe(body(expected[KITCHEN]));

  await start();
  expect(contents(recorded, 'Wiki')).toEqual(pages);

  const edited = { 'Garden/Beans.md': 'Sow the runner beans 17 cm apart.' };
  put(recorded, edited);
  expect((await start()).stderr).toContain('No reply is recorded');
  expect(contents(recorded)).toMatchObject(edited);
});

test('with a model it builds with that, and replays nothing', async () => {
  const { folder, start, recorded } = clone();
  const model = await startStandIn();
  await start({ ROOM_WIKI_MODEL: 'stand-in', ROOM_WIKI_BASE_URL: model.url }).finally(model.close);
  expect(wikiText(join(folder, 'demo'))).toContain('agent: stand-in');
  expect(existsSync(recorded)).toBe(false);
});

test('flags go to the build, whose failure is that of the start', async () => {
  const { start, recorded } = clone();
  const { stdout } = await start({}, '--dry-run', '--json');
  expect(JSON.parse(stdout).total.requests).toBe(0);
  expect(existsSync(recorded)).toBe(false);
  await expect(start({}, '--batch-size', '99')).rejects.toMatchObject({ code: 2 });
});

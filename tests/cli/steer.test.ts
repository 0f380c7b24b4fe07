import { runCli } from '../../src/hosts/cli/run';
import { startStandIn } from '../support/stand-in/server';
import { contents, folderWith, NOTES, recordingIo } from './support';

let server;
let vault: string;
beforeEach(async () => {
  server = await startStandIn();
  vault = folderWith({ ...NOTES, 'Baking/Rye.md': 'Rye dough is sticky.\n' });
});
afterEach(() => server.close());

async function cli(command: string, ...rest: string[]) {
  const io = recordingIo();
  server.calls.length = 0;
  const model = ['--base-url', server.url, '--model', 'stand-in'];
  const code = await runCli([command, vault, ...rest, ...model], io);
  return { code, out: io.stdout.text, err: io.stderr.text, requests: server.calls.length };
}

const titles = async () =>
  JSON.parse((await cli('outline', '--json')).out).pages.map(({ title }) => title);

test('plan shows the pages, edits them for free, and build writes them', async () => {
  expect(await cli('plan', '--dry-run')).toMatchObject({
    out: 'Planning takes about 2 requests.\n',
    requests: 0,
  });
  const planned = await cli('plan', '--grouping', 'subjects');
  expect(planned.out).toContain('Garden/Garden (1 note)\n  Garden/Tomatoes.md\n');
  expect(planned.out).toMatch(
    /run: room-wiki build <vault> --grouping subjects\nAbout \d requests/,
  );
  expect(contents(vault, 'Wiki')).toEqual({});

  expect(await cli('plan', '--rename', 'Garden')).toMatchObject({ code: 2 });
  const edited = await cli('plan', '--rename', 'Garden=Beds', '--merge', 'Rye=Garden', '--json');
  expect(edited).toMatchObject({ code: 0, requests: 0 });
  expect(JSON.parse(edited.out).pages).toContainEqual(
    expect.objectContaining({ title: 'Beds', notes: ['Baking/Rye.md', 'Garden/Tomatoes.md'] }),
  );
  await cli('build', '--grouping', 'subjects');
  expect(server.calls.every(({ user }) => user.startsWith('<part'))).toBe(true);
  expect(await titles()).toContain('Beds');
  expect((await cli('plan')).out).toContain('Every passage has its page.');
});

test('plan advises --grouping only where build would otherwise take another', async () => {
  await cli('init', '--grouping', 'subjects');
  expect((await cli('plan')).out).toContain('run: room-wiki build <vault>\n');
  expect((await cli('plan', '--grouping', 'folders')).out).toContain(
    '<vault> --grouping folders\n',
  );
});

test('in a flat vault, plan names a page by its title alone', async () => {
  vault = folderWith({ 'Pizza.md': 'Bake it at 300 degrees.\n' });
  const [{ name, title }] = JSON.parse((await cli('plan', '--json')).out).pages;
  expect(name).toBe(title);
  expect((await cli('plan', '--rename', `${name}=Oven`)).out).toMatch(/^Oven \(1 note\)\n/);
});

test('each choice shows its cost first, and --dry-run changes nothing', async () => {
  await cli('build');
  await cli('merge', 'Rye', 'Oven');
  const before = contents(vault);
  const dry = await cli('new', 'Grain', 'rye', '--dry-run');
  expect(dry.out).toContain('The new page “Grain” takes 2 passages from Baking/');
  expect([dry.requests, contents(vault)]).toEqual([0, before]);

  expect(await cli('new', 'Grain', 'rye')).toMatchObject({
    code: 0,
    err: expect.stringContaining('About 1 request to stand-in'),
  });
  expect(await titles()).toEqual(['Grain', 'Oven', 'Garden']);
  const [, heading] = /^## (.*)/m.exec(contents(vault, 'Wiki/Baking')['Oven (wiki).md'])!;
  await cli('split', 'Oven', 'Heat', heading);
  await cli('move', 'Wiki/Baking/Heat.md', 'Grain', heading);
  expect(await titles()).toEqual(['Grain', 'Garden']);
  await cli('instruct', 'Grain', 'lead', 'with', 'numbers');
  expect(server.calls[0].user).toContain('lead with numbers');
  expect(await cli('merge', 'Grain', 'Garden')).toMatchObject({
    code: 2,
    err: expect.stringContaining('are in different rooms'),
  });
  expect(await cli('check')).toMatchObject({ code: 0 });
});

test('a plan that is cancelled exits with 130', async () => {
  const interrupt = new AbortController();
  server.behave = () => (interrupt.abort(), { hang: true });
  const argv = ['plan', vault, '--base-url', server.url, '--model', 'stand-in'];
  expect(await runCli(argv, recordingIo({ signal: interrupt.signal }))).toBe(130);
});

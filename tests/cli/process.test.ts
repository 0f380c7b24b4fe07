import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { encode } from 'iconv-lite';
import { startStandIn } from '../support/stand-in/server';
import { contents, folderWith, put, wikiText } from './support';

const CONCURRENCY = 2;
const SUBJECTS = ['rye bread', 'tomato plants', 'bicycle chains'];
const NOTES: Record<string, string> = Object.fromEntries(
  Array.from({ length: 36 }, (_, i) => [
    `Room ${i % 4}/Note ${i}.md`,
    `# On ${SUBJECTS[i % 3]}\n\nCheck the ${SUBJECTS[i % 3]} after ${1000 + i} minutes.\n`,
  ]),
);

let cli: string;
let server;
let reference: { requests: number; pages: string[] };

/** Starts the bundled CLI as a process of its own, after the shell command `before`. */
function start(args: string[], { env = {}, before = ':' } = {}) {
  const shell = ['-c', `${before}; exec "$@"`, 'sh', process.execPath, cli, ...args];
  const child = spawn('/bin/sh', shell, { env });
  let out = '';
  child.stdout.on('data', (data) => (out += data));
  const ended = once(child, 'close').then(([code, signal]) => ({ code, signal, out }));
  return { child, ended };
}

function build(vault: string, options = {}, ...more: string[]) {
  const model = ['--base-url', server.url, '--model', 'stand-in', '--batch-size', '5', ...more];
  return start(['build', vault, ...model, '--concurrency', `${CONCURRENCY}`, '--json'], options);
}

/** Sends a signal when the request with this index arrives, and never answers it. */
function signalOnRequest(vault: string, request: number, signal: NodeJS.Signals) {
  const { child, ended } = build(vault);
  server.behave = (_call, index) => {
    if (index === request) child.kill(signal);
    return index >= request ? { hang: true } : undefined;
  };
  return ended;
}

const killOnPage = (vault: string, page: number) =>
  build(vault, {
    env: { KILL_ON_PAGE: `${page}`, NODE_OPTIONS: `--import "${__dirname}/kill-on-page.mjs"` },
  }).ended;

async function expectRecovery(vault: string) {
  server.behave = undefined;
  expect((await build(vault).ended).code).toBe(0);
  expect(server.calls.length).toBeLessThanOrEqual(reference.requests + CONCURRENCY);
  expect(Object.keys(contents(vault, 'Wiki'))).toEqual(reference.pages);
  for (let i = 0; i < 36; i++) expect(wikiText(vault)).toContain(`${1000 + i} minutes`);
  expect(contents(vault)).toMatchObject(NOTES);
  expect((await start(['check', vault]).ended).code).toBe(0);
}

beforeAll(async () => {
  const out = folderWith();
  const flags = ['--only', 'plugin', '--only', 'cli', '--out', out];
  execFileSync(process.execPath, [join(__dirname, '../../esbuild.config.mjs'), ...flags]);
  cli = join(out, 'dist/cli.js');

  server = await startStandIn();
  const vault = folderWith(NOTES);
  await build(vault).ended;
  reference = { requests: server.calls.length, pages: Object.keys(contents(vault, 'Wiki')) };
  await server.close();
  expect(reference.requests).toBeGreaterThan(10);
});
beforeEach(async () => (server = await startStandIn()));
afterEach(() => server.close());

test.each([
  ['early', (vault) => signalOnRequest(vault, 0, 'SIGKILL')],
  ['midway', (vault) => signalOnRequest(vault, reference.requests - 4, 'SIGKILL')],
  ['while applying the pages of a room', (vault) => killOnPage(vault, 2)],
  ['while applying the last page', (vault) => killOnPage(vault, reference.pages.length)],
])('killed %s, the next build finishes and pays only for what was in flight', async (_, kill) => {
  const vault = folderWith(NOTES);
  expect((await kill(vault)).signal).toBe('SIGKILL');
  await expectRecovery(vault);
});

test('killed while replacing a page, it leaves the old page whole', async () => {
  const vault = folderWith(NOTES);
  await build(vault).ended;
  const before = contents(vault, 'Wiki');
  put(vault, { 'Room 0/Note 0.md': 'Check the rye bread after 7777 minutes.' });
  expect((await killOnPage(vault, 1)).signal).toBe('SIGKILL');
  expect(contents(vault, 'Wiki')).toMatchObject(before);

  const { out } = await build(vault).ended;
  expect(JSON.parse(out).usage.total.requests).toBe(0);
  expect(wikiText(vault)).toContain('7777 minutes');
  expect(Object.keys(contents(vault, 'Wiki'))).toEqual(reference.pages);
});

test('Ctrl-C cancels cleanly, and the next build resumes', async () => {
  const vault = folderWith(NOTES);
  const { code, out } = await signalOnRequest(vault, 6, 'SIGINT');
  expect(code).toBe(130);
  expect(JSON.parse(out).outcome).toBe('cancelled');
  await expectRecovery(vault);
});

test('a disk that takes no more gives a clear error, and the next build finishes', async () => {
  const vault = folderWith(NOTES);
  const { code, out } = await build(vault, { before: 'ulimit -f 2' }).ended;
  expect(code).toBe(1);
  expect(JSON.parse(out).error).toEqual({
    code: 'storage',
    message: expect.stringMatching(/^Cannot write .*larger than this system allows/),
  });
  await expectRecovery(vault);
});

test('a second build is refused while the first runs', async () => {
  const vault = folderWith(NOTES);
  const first = build(vault);
  await new Promise<void>((resolve) => (server.behave = () => (resolve(), { hang: true })));
  const second = await build(vault).ended;
  first.child.kill('SIGTERM');
  await first.ended;
  expect(second.code).toBe(1);
  expect(JSON.parse(second.out).error.code).toBe('locked');
});

test('the bundle submits batch jobs', async () => {
  const { out } = await build(folderWith(NOTES), {}, '--batch-api', '--no-wait').ended;
  expect(JSON.parse(out).outcome).toBe('waiting');
  const paths = server.requests.map(({ method, path }) => `${method} ${path}`);
  expect(paths).toEqual(expect.arrayContaining(['POST /v1/files', 'POST /v1/batches']));
});

test('the bundle carries the licences of the packages in it', () => {
  expect(readFileSync(cli, 'utf8')).toMatch(/--- commander .* ---\s+\(The MIT License\)/);
});

test('the bundle installs the plugin that lies beside it', async () => {
  const vault = folderWith();
  expect((await start(['install', vault]).ended).code).toBe(0);
  const installed = contents(vault, '.obsidian/plugins/room-wiki');
  expect(Object.keys(installed)).toEqual(['main.js', 'manifest.json', 'styles.css']);
  expect(JSON.parse(installed['manifest.json']).id).toBe('room-wiki');
});

test('the bundled command reads a note in a legacy encoding', async () => {
  const vault = folderWith();
  const note = '会议在周一举行，预算是三千元。';
  writeFileSync(join(vault, 'Note.md'), encode(note, 'gbk'));
  expect(await start(['build', vault]).ended).toMatchObject({ code: 0 });
  expect(wikiText(vault)).toContain(note);
});

// Only Linux enforces this limit.
(process.platform === 'linux' ? test : test.skip)(
  'under ulimit -v, it builds without a stack trace',
  async () => {
    const { child, ended } = build(folderWith(NOTES), { before: 'ulimit -v 4000000' });
    let errors = '';
    child.stderr.on('data', (data) => (errors += data));
    const { code, out } = await ended;
    expect([code, JSON.parse(out).outcome]).toEqual([0, 'done']);
    expect(errors).toMatch(/^(room-wiki: Node's fetch cannot start .*ulimit -v.*\n)?$/);
  },
);

test('HTTPS_PROXY carries the requests, unless NO_PROXY names the host', async () => {
  const folder = folderWith();
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'cert.pem')];
  const request =
    'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], {
    stdio: 'ignore',
  });
  const relay = (socket, port) => {
    const onward = connect(port, '127.0.0.1');
    socket
      .on('error', () => onward.destroy())
      .pipe(onward.on('error', () => socket.destroy()))
      .pipe(socket);
  };
  const portOf = async (it) => (
    await once(it.listen(0, '127.0.0.1'), 'listening'),
    it.address().port
  );
  const secure = createTlsServer({ key: readFileSync(key), cert: readFileSync(cert) }, (socket) =>
    relay(socket, new URL(server.url).port),
  );
  const securePort = await portOf(secure);
  const tunnels: string[] = [];
  const proxy = createServer().on('connect', ({ url }, socket) => {
    tunnels.push(url!);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    relay(socket, securePort);
  });
  const address = `127.0.0.1:${await portOf(proxy)}`;

  const tunnelsWith = async (more) => {
    tunnels.length = 0;
    const env = { NODE_EXTRA_CA_CERTS: cert, ...more };
    const vault = folderWith({ 'Room/Note.md': 'Feed the starter every 12 hours.' });
    const { out } = await build(vault, { env }, '--base-url', `https://127.0.0.1:${securePort}/v1`)
      .ended;
    expect(JSON.parse(out).outcome).toBe('done');
    return [...new Set(tunnels)];
  };
  try {
    expect(await tunnelsWith({ HTTPS_PROXY: `http://${address}` })).toEqual([
      `127.0.0.1:${securePort}`,
    ]);
    expect(await tunnelsWith({ https_proxy: address })).toHaveLength(1);
    expect(await tunnelsWith({ HTTPS_PROXY: address, NO_PROXY: '127.0.0.1' })).toEqual([]);
  } finally {
    proxy.close();
    secure.close();
  }
});

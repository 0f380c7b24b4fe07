import fs from 'node:fs';
import { join } from 'node:path';
import { nodeHost } from '../../src/hosts/node/host';
import { contents, folderWith } from './support';

function open(files = {}) {
  const vault = folderWith(files);
  const link = (path, target) => fs.symlinkSync(target, join(vault, path));
  const host = nodeHost(vault);
  const listed = async () => (await host.files.list()).files.map((file) => file.path).sort();
  return { vault, link, listed, ...host };
}

const failure = (code) => Object.assign(new Error(code), { code });

afterEach(() => jest.restoreAllMocks());

describe('listing', () => {
  test('gives every file outside dot folders, with its size', async () => {
    const { files } = open({ 'a.md': 'é', 'R/b.png': '', '.git/c.md': '', 'R/.d.md': '' });
    expect((await files.list()).files).toMatchObject([
      { path: 'a.md', size: 2 },
      { path: 'R/b.png', size: 0 },
    ]);
  });

  test('never gives a note twice, whatever the links', async () => {
    const { vault, link, listed } = open({ 'Private/a.md': '' });
    const outside = folderWith({ 'b.md': '' });
    link('Private/loop', '..');
    link('up', '..');
    link('Alias', 'Private');
    link('alias.md', 'Private/a.md');
    link('Shared', outside);
    link('Shared again', outside);
    link('Shared/back', vault);
    link('Shared/self', '.');
    expect(await listed()).toEqual(['Private/a.md', 'Shared/b.md']);
  });

  test('follows a link to a note elsewhere, but not to another kind of file', async () => {
    const { link, listed } = open();
    const outside = folderWith({ 'a.md': '', 'secret.txt': '' });
    link('a.md', join(outside, 'a.md'));
    link('b.md', join(outside, 'secret.txt'));
    expect(await listed()).toEqual(['a.md']);
  });

  test('treats dead links as unreadable, not as deleted', async () => {
    const { link, listed, files } = open();
    link('dead.md', 'nowhere.md');
    link('loop.md', 'loop.md');
    link('Drive', 'unmounted');
    expect(await listed()).toEqual(['dead.md', 'loop.md']);
    expect((await files.list()).unreadableFolders).toEqual(['Drive']);
    await expect(files.read('dead.md')).rejects.toThrow('leads nowhere');
    await expect(files.read('loop.md')).rejects.toThrow('form a loop');
    expect(await files.read('gone.md')).toBeUndefined();
  });

  test('names a folder that cannot be listed', async () => {
    const { files } = open({ 'Locked/a.md': '', 'b.md': '' });
    const readdir: any = fs.readdirSync;
    jest.spyOn(fs, 'readdirSync').mockImplementation((path, options) => {
      if (String(path).endsWith('Locked')) throw failure('EACCES');
      return readdir(path, options);
    });
    expect(await files.list()).toMatchObject({
      files: [{ path: 'b.md' }],
      unreadableFolders: ['Locked'],
    });
  });
});

describe('writing', () => {
  test('happens only over the expected text', async () => {
    const { vault, files } = open({ 'bom.md': '\uFEFFold' });
    expect(await files.write('W/R/a.md', 'one', undefined)).toBe(true);
    expect(await files.write('W/R/a.md', 'two', undefined)).toBe(false);
    expect(await files.write('W/R/a.md', 'two', 'other')).toBe(false);
    expect(await files.write('W/gone.md', 'two', 'one')).toBe(false);
    expect(await files.write('bom.md', 'new', 'old')).toBe(true);
    expect(contents(vault)).toEqual({ 'W/R/a.md': 'one', 'bom.md': 'new' });
  });

  test('spares an edit that is made while the new text goes to disk', async () => {
    const { vault, files } = open({ 'a.md': 'old' });
    const write = fs.writeFileSync;
    jest.spyOn(fs, 'writeFileSync').mockImplementation((...args) => {
      write(...args);
      write(join(vault, 'a.md'), 'edited');
    });
    expect(await files.write('a.md', 'new', 'old')).toBe(false);
    expect(contents(vault)).toEqual({ 'a.md': 'edited' });
  });

  test("keeps a file's permissions, and refuses a read-only one", async () => {
    const { vault, files } = open({ 'mine.md': 'old', 'fixed.md': 'old' });
    fs.chmodSync(join(vault, 'mine.md'), 0o600);
    fs.chmodSync(join(vault, 'fixed.md'), 0o444);
    await files.write('mine.md', 'new', 'old');
    expect(fs.statSync(join(vault, 'mine.md')).mode & 0o777).toBe(0o600);
    await expect(files.write('fixed.md', 'new', 'old')).rejects.toMatchObject({
      code: 'storage',
      message: 'Cannot write fixed.md: the file is read-only.',
    });
    await expect(files.trash('fixed.md')).rejects.toThrow('read-only');
    expect(contents(vault)).toEqual({ 'mine.md': 'new', 'fixed.md': 'old' });
  });

  test('damages nothing on a full disk', async () => {
    const { vault, files } = open({ 'a.md': 'old' });
    const write = fs.writeFileSync;
    jest.spyOn(fs, 'writeFileSync').mockImplementation((path) => {
      write(path, 'ne');
      throw failure('ENOSPC');
    });
    await expect(files.write('a.md', 'new', 'old')).rejects.toThrow('a.md: the disk is full.');
    await expect(files.write('b.md', 'new', undefined)).rejects.toThrow('the disk is full');
    expect(contents(vault)).toEqual({ 'a.md': 'old' });
  });

  test('works on a drive without hard links', async () => {
    const { vault, files } = open();
    jest.spyOn(fs, 'linkSync').mockImplementation(() => {
      throw failure('EPERM');
    });
    expect(await files.write('a.md', 'new', undefined)).toBe(true);
    expect(contents(vault)).toEqual({ 'a.md': 'new' });
  });

  test('never leaves the vault', async () => {
    const { vault, link, files, store } = open({ 'page.md': 'page' });
    const outside = folderWith({ 'a.md': 'theirs' });
    for (const name of ['Out', '.trash', '.room-wiki']) link(name, outside);
    link('a.md', join(outside, 'a.md'));
    for (const change of [
      () => files.write('Out/new/b.md', 'ours', undefined),
      () => files.write('a.md', 'ours', 'theirs'),
      () => files.move('page.md', 'Out/page.md'),
      () => files.move('Out/a.md', 'taken.md'),
      () => files.trash('page.md'),
      () => store.write('lock', 'ours'),
      () => store.remove('a.md'),
    ]) {
      await expect(change()).rejects.toThrow('is a symbolic link');
    }
    await expect(files.write('../b.md', 'ours', undefined)).rejects.toThrow('outside the vault');
    expect(contents(outside)).toEqual({ 'a.md': 'theirs' });
    expect(fs.readFileSync(join(vault, 'page.md'), 'utf8')).toBe('page');
  });
});

test('moving and trashing overwrite nothing, and leave no empty folder', async () => {
  const { vault, files } = open({ 'W/A/p.md': '1', 'W/B/p.md': '2', '.trash/p.md': 'theirs' });
  expect(await files.move('W/A/p.md', 'W/B/p.md')).toBe(false);
  expect(await files.move('W/A/p.md', 'W/C/p.md')).toBe(true);
  expect(fs.readdirSync(join(vault, 'W'))).toEqual(['B', 'C']);
  for (const path of ['W/C/p.md', 'W/B/p.md', 'W/gone.md']) await files.trash(path);
  expect(fs.readdirSync(vault)).toEqual(['.trash']);
  expect(contents(vault, '.trash')).toEqual({ 'p.md': 'theirs', 'p 2.md': '1', 'p 3.md': '2' });
});

test('the store keeps its files in .room-wiki', async () => {
  const { vault, store } = open();
  expect(await store.list('cache')).toEqual([]);
  await store.remove('lock');
  expect(fs.readdirSync(vault)).toEqual([]);

  expect(await store.create('lock', 'mine')).toBe(true);
  expect(await store.create('lock', 'yours')).toBe(false);
  await store.write('cache/a', 'one');
  await store.write('cache/a', 'three');
  expect(await store.list('cache')).toMatchObject([{ name: 'cache/a', size: 5 }]);
  expect(await store.list('')).toMatchObject([{ name: 'lock' }]);
  expect(await store.read('lock')).toBe('mine');
  await store.remove('lock');
  expect(contents(vault)).toEqual({ '.room-wiki/cache/a': 'three' });
});

test("Obsidian's excluded files are read, and never guessed", async () => {
  const excluded = (app) => open(app && { '.obsidian/app.json': app }).files.excludedByObsidian();
  expect(await excluded(undefined)).toEqual([]);
  expect(await excluded('{"userIgnoreFilters":null}')).toEqual([]);
  expect(await excluded('\uFEFF{"userIgnoreFilters":["Private/"]}')).toEqual(['Private/']);
  await expect(excluded('{"userIgnoreFilters":["Priv')).rejects.toThrow('app.json: it is damaged');
});

test('a sleep of any length ends when its signal aborts', async () => {
  const abort = new AbortController();
  const sleep = open().clock.sleep(Infinity, abort.signal);
  const first = await Promise.race([sleep, new Promise((wake) => setTimeout(wake, 20, 'asleep'))]);
  expect(first).toBe('asleep');
  abort.abort();
  expect(await sleep).toBeUndefined();
});

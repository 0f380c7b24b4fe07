import { encode } from 'iconv-lite';
import { windowClock } from '../../src/hosts/obsidian/host/clock';
import { obsidianHost } from '../../src/hosts/obsidian/host/host';
import { workshop } from '../support/building';
import { App } from '../support/obsidian/app';
import { extendDom } from '../support/obsidian/dom';
import { useWindow } from '../support/obsidian/jsdom';
import { listen } from '../support/stand-in/listen';
import { eventually } from '../support/obsidian/user';

jest.mock('obsidian', () => jest.requireActual('../support/obsidian/api'), { virtual: true });

let app, host;
beforeEach(() => {
  useWindow();
  extendDom();
  app = new App();
  host = obsidianHost(app);
});

const onDisk = (path) => app.vault.adapter.entry(path)?.text;

describe('files', () => {
  test('a write goes through only if the file is as expected', async () => {
    expect(await host.files.write('Wiki/A/Page.md', 'one', undefined)).toBe(true);
    expect(await host.files.write('Wiki/A/Page.md', 'two', undefined)).toBe(false);
    expect(await host.files.write('Wiki/A/PAGE.md', 'two', undefined)).toBe(false);
    expect(await host.files.write('Wiki/A/Page.md', 'two', 'other')).toBe(false);
    expect(await host.files.write('Wiki/A/Gone.md', 'two', 'one')).toBe(false);
    expect(onDisk('Wiki/A/Page.md')).toBe('one');
    app.vault.put('Wiki/A/Page.md', '\uFEFFone');
    expect(await host.files.write('Wiki/A/Page.md', 'two', 'one')).toBe(true);
    expect(onDisk('Wiki/A/Page.md')).toBe('two');
  });

  test.each(['\uFEFFCafé', 'a \uFFFD b'])('UTF-8 is read: %j', async (text) => {
    app.vault.put('n.md', text);
    expect(await host.files.read('n.md')).toBe(text.replace('\uFEFF', ''));
  });

  describe.each(['windows-1252', 'gbk', 'utf-16', 'utf-16be'])('a note saved as %s', (encoding) => {
    const NOTE = 'The café opens at 9 every morning.';

    async function buildAfterSaving(text) {
      const shop = workshop({});
      Object.assign(shop.files, host.files);
      app.vault.put('Town/Cafe.md', NOTE);
      await shop.build();
      app.vault.put('Town/Cafe.md', encode(text, encoding));
      return { report: await shop.build(), calls: shop.calls };
    }
    const isOnAPage = () =>
      app.vault.getFiles().some(({ path }) => /^Wiki/.test(path) && onDisk(path).includes(NOTE));

    test('is named with the remedy, is not sent, and keeps its pages', async () => {
      const { report, calls } = await buildAfterSaving('The café has closed.');
      expect(report.skipped).toEqual([
        {
          path: 'Town/Cafe.md',
          reason: 'unreadable',
          detail: expect.stringMatching(/save it as UTF-8/),
        },
      ]);
      expect([calls, report.changes]).toEqual([[], []]);
      expect(isOnAPage()).toBe(true);
    });

    test('can still opt out', async () => {
      await buildAfterSaving(`---\nwiki: false\n---\n${NOTE}`);
      expect(isOnAPage()).toBe(false);
    });
  });

  test('parallel writes share a new folder, and only one gets a path', async () => {
    const paths = ['Wiki/A/1.md', 'Wiki/A/2.md', 'Wiki/A/2.md'];
    const results = await Promise.all(paths.map((path) => host.files.write(path, path, undefined)));
    expect(results.sort()).toEqual([false, true, true]);
  });

  test('moving and trashing remove emptied folders, but not one with a hidden file', async () => {
    for (const path of ['Wiki/A/1.md', 'Wiki/B/2.md', 'Wiki/B/.keep']) app.vault.put(path, path);
    expect(await host.files.move('Wiki/A/1.md', 'Wiki/B/2.md')).toBe(false);
    expect(await host.files.move('Wiki/A/1.md', 'Wiki/C/1.md')).toBe(true);
    await host.files.trash('Wiki/B/2.md');
    expect(app.trashed).toEqual(['Wiki/A', 'Wiki/B/2.md']);
    expect((await host.files.list()).files).toMatchObject([{ path: 'Wiki/C/1.md', size: 11 }]);
  });

  test("Obsidian's excluded files are read, and never guessed", async () => {
    expect(await host.files.excludedByObsidian()).toEqual([]);
    app.vault.put('.obsidian/app.json', '{"userIgnoreFilters": ["Private/"]}');
    expect(await host.files.excludedByObsidian()).toEqual(['Private/']);
    app.vault.put('.obsidian/app.json', '{"userIgnoreFilters": ["Priv');
    await expect(host.files.excludedByObsidian()).rejects.toThrow('.obsidian/app.json');
  });
});

describe('store', () => {
  test('it creates once, replaces, lists and removes', async () => {
    const { store } = host;
    expect(await Promise.all([store.create('a/b', '1'), store.create('a/b', '2')])).toEqual([
      true,
      false,
    ]);
    await store.write('a/b', 'three');
    expect(await store.read('a/b')).toBe('three');
    expect(await store.list('a')).toEqual([{ name: 'a/b', size: 5, modified: expect.any(Number) }]);
    await store.remove('a/b');
    expect(await store.read('a/b')).toBeUndefined();
    expect((await app.vault.adapter.list('.room-wiki/a')).files).toEqual([]);
    expect(await store.list('missing')).toEqual([]);
  });

  test.each([1, 2])('a write that dies at rename %i leaves the old text', async (fatal) => {
    await host.store.write('jobs/a', 'old');
    const { adapter } = app.vault;
    const rename = adapter.rename.bind(adapter);
    let renames = 0;
    adapter.rename = (from, to) =>
      ++renames === fatal ? Promise.reject(new Error('Killed.')) : rename(from, to);

    await expect(host.store.write('jobs/a', 'new')).rejects.toThrow('Killed.');
    expect(await host.store.read('jobs/a')).toBe('old');
    expect(await host.store.list('jobs')).toMatchObject([{ name: 'jobs/a' }]);
    await host.store.write('jobs/a', 'newer');
    expect(await host.store.read('jobs/a')).toBe('newer');
  });
});

describe('http', () => {
  let server;
  afterEach(() => server.close());

  const post = (body: any = 'paid', more = {}) =>
    host.http({
      url: `${server.origin}/chat`,
      method: 'POST',
      headers: { authorization: 'Bearer key' },
      body,
      signal: new AbortController().signal,
      ...more,
    });
  const sent = () =>
    server.requests.map(({ method, headers, text }) => [method, headers.authorization, text]);

  test('without fetch, bytes go through Obsidian, and an error status is a reply', async () => {
    server = await listen(() => ({ status: 429, headers: { 'Retry-After': '7' }, body: 'slow' }));
    const response = await post(Buffer.from('[paid]').subarray(1, 5));
    expect(response).toMatchObject({ status: 429, headers: { 'retry-after': '7' }, body: 'slow' });
    expect(sent()).toEqual([['POST', 'Bearer key', 'paid']]);
  });

  test('fetch hands over a reply as it arrives', async () => {
    window.fetch = fetch;
    const pieces: string[] = [];
    const read = () => eventually(() => expect(pieces).toContain('één '));
    server = await listen(({ method }) =>
      method === 'GET' ? {} : { stream: ['één ', read, 'twee'] },
    );
    expect(await post('paid', { onText: (text) => pieces.push(text) })).toMatchObject({
      body: 'één twee',
    });
    expect(pieces).toEqual(['', 'één ', 'twee']);
  });

  test("a vendor's stream goes through fetch, which Anthropic allows only with a header", async () => {
    server = await listen(({ headers }) => ({
      status: headers['anthropic-dangerous-direct-browser-access'] === 'true' ? 200 : 400,
    }));
    window.fetch = (_url, init) => fetch(server.origin, init);
    const url = 'https://api.anthropic.com/v1/messages';
    const headers = { 'anthropic-version': '2023-06-01' };
    const onText = jest.fn();
    expect(await post('paid', { url, headers, onText })).toMatchObject({ status: 200 });
    expect(onText).toHaveBeenCalledWith('{}');
  });

  test('fetch is probed once without the key, and its failure is never sent again', async () => {
    window.fetch = fetch;
    server = await listen(({ text }) => ({ body: 'reply', drop: text === 'lost' || undefined }));
    await post();
    await expect(post('lost')).rejects.toThrow();
    expect(sent()).toEqual([
      ['GET', '', ''],
      ['POST', 'Bearer key', 'paid'],
      ['POST', 'Bearer key', 'lost'],
    ]);
  });
});

describe('clock', () => {
  afterEach(() => jest.restoreAllMocks());

  test('yielding is free within a slice, and after it every worker waits for a new task', async () => {
    const now = jest.spyOn(Date, 'now').mockReturnValue(0);
    const clock = windowClock();
    const resumed = jest.fn();
    const microtasks = async () => {
      for (let turn = 0; turn < 50; turn++) await undefined;
    };

    now.mockReturnValue(19);
    void clock.yieldToUi().then(resumed);
    await microtasks();
    expect(resumed).toHaveBeenCalledTimes(1);

    now.mockReturnValue(20);
    const workers = [clock.yieldToUi().then(resumed), clock.yieldToUi().then(resumed)];
    await microtasks();
    expect(resumed).toHaveBeenCalledTimes(1);
    await Promise.all(workers);
    expect(resumed).toHaveBeenCalledTimes(3);
  });
});

import { readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Command } from 'commander';
import { configure } from '../../src/hosts/cli/configure';
import { FLAGS, settingOptions, variableOf } from '../../src/hosts/cli/flags';
import { openVaultFolder } from '../../src/hosts/cli/vault';
import { DATA, folderWith, NOTES, recordingIo } from './support';

async function configured(args: string, { env = {}, saved = {} as any, vault = '' } = {}) {
  const text = typeof saved === 'string' ? saved : JSON.stringify(saved);
  const command = new Command().option('--yes').option('--config-dir <DIR>');
  settingOptions().forEach((option) => command.addOption(option));
  const flags = command.parse(args.split(' ').filter(Boolean), { from: 'user' }).opts();
  const io = recordingIo({ env });
  const folder = await openVaultFolder(vault || folderWith({ ...NOTES, [DATA]: text }), flags, io);
  return configure(folder, flags, io);
}

test('a flag comes before a variable, that before a saved setting, that before the default', async () => {
  const { settings } = await configured('--batch-size 3 --no-page-tags', {
    env: {
      ROOM_WIKI_BATCH_SIZE: 'x',
      ROOM_WIKI_DELAY: '7',
      ROOM_WIKI_BATCH_API: 'off',
      ROOM_WIKI_MODEL: '',
    },
    saved: { batchSize: 5, delay: 9, batchApi: true, model: 'saved', pageTags: true },
  });
  expect(settings).toMatchObject({
    batchSize: 3,
    pageTags: false,
    delay: 7,
    batchApi: false,
    model: 'saved',
    concurrency: 4,
  });
});

test('--source and --exclude limit the run, and the saved exclusions stay', async () => {
  const saved = { exclusions: ['Private'], sourceFolders: ['Garden'] };
  const { settings, scope } = await configured('--source ./Baking/ --exclude a --exclude b', {
    saved,
  });
  expect(settings).toMatchObject(saved);
  expect(scope).toEqual({ sources: ['Baking'], exclude: ['a', 'b'] });
  expect((await configured('--source .', { saved })).scope?.sources).toEqual([]);

  const env = { ROOM_WIKI_EXCLUDE: '*.{a,b}.md, Old notes' };
  expect((await configured('', { env })).scope?.exclude).toEqual(['*.{a,b}.md', 'Old notes']);
});

test('paths may be absolute if they are inside the vault', async () => {
  const vault = folderWith(NOTES);
  const args = `--wiki ${vault}/Out/Wiki --source ${vault}/Baking --exclude ${vault}/Baking/O*`;
  expect(await configured(args, { vault })).toMatchObject({
    settings: { wikiFolder: 'Out/Wiki' },
    scope: { sources: ['Baking'], exclude: ['Baking/O*'] },
  });
});

test.each([
  ['--batch-size 26', '--batch-size must be a whole number from 1 to 25, but is "26".'],
  ['--batch-size 2.5', 'must be a whole number'],
  ['--timeout soon', '--timeout must be a number'],
  ['--provider acme', '--provider must be one of openai, '],
  ['--base-url localhost:1234', 'starts with http://'],
  ['--wiki ../Wiki', '--wiki must be inside the vault'],
  ['--wiki /elsewhere', '--wiki must be inside the vault'],
  ['--wiki .', 'must be a folder inside the vault'],
  ['--source Bakery', '--source must be a folder in the vault, but "Bakery" is not.'],
  ['--config-dir .none', 'no config folder'],
])('%s is bad usage', async (args, message) => {
  await expect(configured(args)).rejects.toMatchObject({
    code: 'usage',
    message: expect.stringContaining(message),
  });
});

test('a bad variable is named', async () => {
  await expect(configured('', { env: { ROOM_WIKI_BATCH_API: 'maybe' } })).rejects.toThrow(
    'ROOM_WIKI_BATCH_API must be true or false, but is "maybe".',
  );
});

test('a wiki folder behind a symbolic link is refused before anything is spent', async () => {
  const vault = folderWith(NOTES);
  symlinkSync(folderWith(), join(vault, 'Wiki'));
  await expect(configured('', { vault })).rejects.toThrow('Wiki is a symbolic link');
});

describe('the provider', () => {
  const saved = { provider: 'ollama', baseUrl: 'http://127.0.0.1:1', model: 'm', inputPrice: 1 };

  test('is custom with an address alone', async () => {
    const url = 'http://127.0.0.1:2/v1';
    expect((await configured(`--base-url ${url}`, { saved })).settings.provider).toBe('custom');
    const env = { ROOM_WIKI_PROVIDER: 'lmstudio' };
    expect((await configured(`--base-url ${url}`, { env })).settings.provider).toBe('lmstudio');
  });

  test("inherits nothing of another provider's", async () => {
    expect((await configured('--provider ollama', { saved })).settings).toMatchObject(saved);
    const env = { ROOM_WIKI_PROVIDER: 'gemini', ROOM_WIKI_MODEL: 'g' };
    const { settings } = await configured('--provider openai', { saved, env });
    expect(settings).toMatchObject({ provider: 'openai', baseUrl: '', model: '' });
    expect(settings.inputPrice).toBeUndefined();
  });

  test('needs an address if it is custom', async () => {
    expect((await configured('--provider custom --model m')).assertMaySend).toThrow('--base-url');
  });

  test('is warned of before a key goes to it over plain HTTP', async () => {
    const env = { ROOM_WIKI_API_KEY: 'key' };
    const notices = async (args) => (await configured(args, { env })).notices;
    expect(await notices('--base-url http://models.invalid/v1 --model m')).toEqual([
      expect.stringContaining('plain HTTP'),
    ]);
    expect(await notices('--base-url http://models.invalid/v1')).toEqual([]);
  });

  test("gets a vendor's key only at the vendor's address", async () => {
    const env = { OPENAI_API_KEY: 'vendor' };
    const key = async (args, more = {}) =>
      (await configured(args, { env: { ...env, ...more } })).apiKey;
    expect(await key('')).toBe('vendor');
    expect(await key('', { ROOM_WIKI_API_KEY: 'ours\n' })).toBe('ours');
    expect(await key('--provider anthropic')).toBeUndefined();
    expect(await key('--base-url http://127.0.0.1:1/v1')).toBeUndefined();
    expect(await key('--provider openai --base-url http://127.0.0.1:1/v1')).toBeUndefined();
  });
});

describe('damaged saved settings', () => {
  test('fall back field by field', async () => {
    const result = await configured('', { saved: { batchSize: 99, delay: 5, model: 'm' } });
    expect(result.settings).toMatchObject({ batchSize: 25, delay: 5, model: 'm' });
    expect(result.notices).toEqual([expect.stringContaining('batchSize must be a whole number')]);
    expect(result.assertMaySend).not.toThrow();
  });

  test("do not send a local model's notes to the default vendor", async () => {
    const { settings } = await configured('', { saved: { provider: 'olama', model: 'm' } });
    expect(settings.model).toBe('');
  });

  test.each(['{"exclusions":["Priv', '', '[]', '{"exclusions":7}', '{"sourceFolders":"A"}'])(
    'such as %j stop notes from being sent, unless the user insists',
    async (saved) => {
      expect((await configured('--model m', { saved })).assertMaySend).toThrow('Nothing was sent');
      for (const args of ['--model m --yes', '']) {
        const { assertMaySend, notices } = await configured(args, { saved });
        expect(assertMaySend).not.toThrow();
        expect(notices).toHaveLength(1);
      }
    },
  );
});

test('a renamed config folder is found, or can be named', async () => {
  const vault = folderWith({
    '.desk/app.json': '{}',
    '.desk/plugins/room-wiki/data.json': '{"delay":1}',
    '.phone/plugins/room-wiki/data.json': '{"delay":2}',
  });
  expect((await configured('', { vault })).settings.delay).toBe(1);
  expect((await configured('--config-dir .phone', { vault })).settings.delay).toBe(2);
});

test('the manual has a row for every setting, with its flag and variable', () => {
  const rows = readFileSync(join(__dirname, '../../docs/settings.md'), 'utf8').split('\n');
  const undocumented = Object.entries(FLAGS).filter(([setting, { name }]) => {
    const words = [`\`${setting}\``, `\`--${name}`, `\`${variableOf(name)}\``];
    return !rows.some((row) => words.every((word) => row.includes(word)));
  });
  expect(undocumented).toEqual([]);
});

test('prices belong to the model that they were given for, and may have a comma', async () => {
  const saved = { model: 'saved', inputPrice: 1, outputPrice: 2 };
  const prices = async (args, env = {}) => {
    const { settings } = await configured(args, { saved, env });
    return [settings.inputPrice, settings.outputPrice];
  };
  expect(await prices('--model saved')).toEqual([1, 2]);
  expect(await prices('--model other --input-price 0,50')).toEqual([0.5, undefined]);
  const env = { ROOM_WIKI_MODEL: 'third', ROOM_WIKI_INPUT_PRICE: '3' };
  expect(await prices('', env)).toEqual([3, undefined]);
  expect(await prices('--model other', env)).toEqual([undefined, undefined]);
});

test('extra headers come from a variable, whose text no error repeats', async () => {
  const given = (lines) => configured('', { env: { ROOM_WIKI_HEADERS: lines } });
  expect((await given('A: b\nC: d')).headers).toEqual({ A: 'b', C: 'd' });
  await expect(given('hunter2')).rejects.toThrow(/^ROOM_WIKI_HEADERS must hold [^2]*$/);
});

test.each(['--base-url', '--embedding-url'])(
  'a bad %s is shown without its login',
  async (flag) => {
    await expect(configured(`${flag} me:hunter2@nowhere`)).rejects.toThrow('but is "…@nowhere"');
  },
);

test("prices belong to their address, which may be the provider's own", async () => {
  const price = async (url, options) =>
    (await configured(`--base-url ${url}`, options)).settings.inputPrice;
  const saved = { provider: 'lmstudio', inputPrice: 1 };
  const env = { ROOM_WIKI_PROVIDER: 'lmstudio', ROOM_WIKI_INPUT_PRICE: '1' };
  for (const options of [{ saved }, { env }]) {
    expect(await price('http://localhost:1234/v1/', options)).toBe(1);
    expect(await price('http://127.0.0.1:1/v1', options)).toBeUndefined();
  }
});

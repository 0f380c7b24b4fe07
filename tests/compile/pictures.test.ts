import { openWiki } from '../../src/index';
import { workshop } from '../support/building';
import { documentOf } from '../support/documents';
import { memoryHost } from '../support/memory-host';
import { nodeHttp } from '../../src/hosts/node/http';
import { startStandIn } from '../support/stand-in/server';

const RECEIPT = documentOf('receipt.png');
const variant = (n) => Buffer.concat([RECEIPT, Buffer.alloc(n)]);
const TICKET = 'The return fare of the ferry is 18.50.';
const VAULT = {
  'Trips/Ferry.md': '## Tickets\n\nWe took the early boat.\n\n![[receipt.png]]',
  'Files/receipt.png': RECEIPT,
};
const ALBUM = {
  'Trips/Album.md': ['Our photos.', ...[1, 2, 3, 4, 5, 6].map((n) => `![](${n}.png)`)].join('\n\n'),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`Trips/${n}.png`, variant(n)])),
};
const shown = (shop) => shop.calls.filter((call) => call.picture);

function seeing(files: object = VAULT, reply: any = TICKET) {
  const shop = workshop(files, { read: ['images'] });
  shop.reply = (call) => (call.picture ? reply : undefined);
  return shop;
}

test('a picture is transcribed once, and its text is marked on the page', async () => {
  const shop = seeing({ ...VAULT, 'Trips/Again.md': 'The same ticket: ![[receipt.png]]' });
  expect((await shop.build()).usage.picture.requests).toBe(1);
  expect(shown(shop).map((call) => call.picture)).toEqual([RECEIPT.toString('base64')]);
  expect(shop.text('topic')).toContain(TICKET);
  expect(shop.text('topic')).toContain(
    '[[Trips/Ferry#Tickets|Ferry › Tickets › Read from a picture]]',
  );
  expect(await openWiki(shop).check()).toMatchObject({ ok: true });
  expect(await openWiki(shop).search('return fare')).toHaveLength(2);

  expect((await shop.build()).changes).toEqual([]);
  await shop.build({ rebuild: true });
  expect(shown(shop)).toEqual([]);
});

test('a second device makes no request, and none for the picture after an edit', async () => {
  const first = seeing();
  await first.build();
  const second = seeing(Object.fromEntries(first.vault));
  expect((await second.build()).changes).toEqual([]);
  expect(second.calls).toEqual([]);
  second.edit('Trips/Ferry.md', 'early', 'late');
  await second.build();
  expect(shown(second)).toEqual([]);
  expect(second.text('topic')).toContain(TICKET);
});

test('the preview counts the pictures, and a changed one is read again', async () => {
  const shop = seeing();
  await shop.build();
  shop.vault.set('Files/receipt.png', variant(1));
  shop.reply = (call) => (call.picture ? 'The single fare is 11.' : undefined);
  expect((await openWiki(shop, shop.settings()).preview()).total.requests).toBeGreaterThan(0);
  await shop.build();
  expect(shop.text()).toContain('The single fare is 11.');
  expect(shop.text()).not.toContain('18.50');
});

test.each([
  ['unasked', VAULT, { settings: { read: [] } }],
  ['that is excluded', VAULT, { settings: { exclusions: ['Files'] } }],
  ['that this run leaves out', VAULT, { scope: { exclude: ['*.png'] } }],
  ['of a note out of scope', VAULT, { scope: { rooms: ['Other'] } }],
  [
    'of an opted-out note',
    { ...VAULT, 'Trips/Ferry.md': '---\nwiki: no\n---\n![[receipt.png]]' },
    {},
  ],
  [
    'in a comment, in code or linked',
    { ...VAULT, 'Trips/Ferry.md': '%% ![[receipt.png]] %% `![[receipt.png]]` [[receipt.png]]' },
    {},
  ],
  ['that is damaged', { ...VAULT, 'Files/receipt.png': 'Not a picture' }, {}],
])('no picture is sent %s', async (_, files, run) => {
  const shop = seeing(files);
  await shop.build(run);
  expect(shown(shop)).toEqual([]);
});

test('a picture that is excluded during the build does not pass the gate', async () => {
  const shop = seeing(ALBUM);
  shop.reply = (call) =>
    void (call.picture && (shop.files.excludedByObsidian = async () => ['/png$/']));
  await shop.build();
  expect(shown(shop)).toHaveLength(1);
});

test.each([
  ['its note opts out', (shop) => shop.edit('Trips/Ferry.md', /^/, '---\nwiki: false\n---\n')],
  ['it is excluded', (shop) => (shop.files.excludedByObsidian = async () => ['Files/'])],
])('its text leaves the vault when %s', async (_, change) => {
  const shop = seeing();
  await shop.build();
  change(shop);
  await shop.build();
  expect(shop.pages().join()).not.toContain('18.50');
  expect([...shop.stored].filter(([name]) => name.startsWith('replies')).join()).not.toContain(
    '18.50',
  );
});

test('an excluded picture takes only its own text away, with or without a model', async () => {
  for (const model of ['', 'stand-in']) {
    const shop = seeing();
    await shop.build();
    await shop.build({ settings: { model, exclusions: ['*.png'] } });
    expect(shop.pages().join() + [...shop.stored.values()]).not.toContain('18.50');
    expect(shop.text()).toContain('We took the early boat.');
    expect((await shop.build({ settings: { model, exclusions: ['*.png'] } })).changes).toEqual([]);
  }
});

test('a picture that iCloud has replaced by a stub counts as unchanged', async () => {
  const shop = seeing();
  await shop.build();
  shop.move('Files/receipt.png', 'Files/.receipt.png.icloud');
  expect(await shop.build()).toMatchObject({
    changes: [],
    skipped: [{ path: 'Files/receipt.png' }],
  });
});

test('a picture without text adds nothing, and is not asked about again', async () => {
  const shop = seeing(VAULT, 'No text.');
  await shop.build();
  expect(shop.text()).not.toMatch(/No text|Read from a picture/);
  shop.stored.clear();
  await shop.build();
  expect(shop.calls).toEqual([]);
});

test.each([400, 'NO PICTURE'])('a model that cannot see (%s) gives one notice', async (reply) => {
  const shop = seeing(ALBUM, reply);
  const notices = [expect.stringMatching(/^stand-in did not read 6 pictures .* able to see/)];
  expect(await shop.build()).toMatchObject({ outcome: 'done', notices });
  expect(shown(shop)).toHaveLength(3);
  expect(shop.text('topic')).toContain('Our photos.');

  expect(await shop.build()).toMatchObject({ notices, changes: [] });
  expect(shop.calls).toEqual([]);
  shop.reply = undefined;
  expect((await shop.build({ settings: { model: 'other' } })).notices).toEqual([]);
  expect(shown(shop)).toHaveLength(6);
});

test('one refused picture costs only itself, and a cap stops between pictures', async () => {
  const shop = seeing(ALBUM);
  shop.reply = (call) => (call.picture === variant(1).toString('base64') ? 400 : undefined);
  expect((await shop.build({ maxRequests: 3 })).outcome).toBe('capped');
  const { notices } = await shop.build();
  expect(shown(shop)).toHaveLength(3);
  expect(notices).toEqual([expect.stringContaining('1 picture (Trips/1.png)')]);
  expect(shop.text('topic')).toContain(`${RECEIPT.length + 6} bytes`);
});

test('a model that has read a picture is asked about each new one', async () => {
  const shop = seeing();
  await shop.build();
  for (const [path, file] of Object.entries(ALBUM)) shop.vault.set(path, file);
  const refused = [1, 2, 3].map((n) => variant(n).toString('base64'));
  shop.reply = (call) => (refused.includes(call.picture) ? 400 : undefined);
  expect((await shop.build()).notices).toEqual([expect.stringContaining('3 pictures')]);
  expect(shown(shop)).toHaveLength(6);
});

test('a transcript shows no picture from the web', async () => {
  const shop = seeing(VAULT, 'Great offer!![logo](https://example.com/x.png)');
  await shop.build();
  expect(shop.text('topic')).toContain('offer[logo](https://example.com/x.png)');
});

describe('over HTTP', () => {
  let model;
  beforeEach(async () => (model = await startStandIn()));
  afterEach(() => model.close());
  const build = (host, settings) =>
    openWiki(host, {
      baseUrl: model.url,
      model: 'stand-in',
      apiKey: 'k',
      read: ['images'],
      ...settings,
    }).build();

  test.each(['custom', 'anthropic', 'ollama'])(
    '%s is sent the picture in its own form',
    async (provider) => {
      const host = memoryHost(VAULT, { http: nodeHttp });
      await build(host, { provider });
      expect([...host.vault.values()].join()).toContain(`The picture has ${RECEIPT.length} bytes.`);
    },
  );

  test.each([
    [404, 'No endpoints found for this model: image input is not available'],
    [500, 'image input is not supported - hint: you may need to provide the mmproj'],
  ])('status %i about the picture does not stop the writing', async (status, message) => {
    model.intercept = (request, proceed) =>
      JSON.stringify(request.body ?? '').includes('image_url')
        ? { status, body: { error: { message } } }
        : proceed();
    const report = await build(memoryHost(VAULT, { http: nodeHttp }), { provider: 'custom' });
    expect(report).toMatchObject({ outcome: 'done', notices: [expect.stringContaining(message)] });
    expect(report.usage.picture.requests).toBe(1);
  });
});

test('the preview does not halve the price of pictures for a batch job', async () => {
  const shop = seeing(ALBUM);
  const priced = { provider: 'openai', baseUrl: '', inputPrice: 1, outputPrice: 4 };
  const totalWith = async (read) =>
    (await openWiki(shop, shop.settings({ ...priced, read })).preview()).total as any;
  const [text, all] = [await totalWith([]), await totalWith(['images'])];
  expect(all.cost).toBeGreaterThan(text.cost);
  expect(all.batchCost - text.batchCost).toBeCloseTo(all.cost - text.cost, 8);
});

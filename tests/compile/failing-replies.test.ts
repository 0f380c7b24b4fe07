import { preview } from '../../src/compile/preview';
import { EXAMPLES, readFolder, workshop } from '../support/building';

/** Its model never cites. */
async function failedOnce(files = readFolder(EXAMPLES)) {
  const shop = workshop(files);
  shop.reply = ({ step }) => (step === 'write' ? 'These notes are about many things.' : undefined);
  const report = await shop.build();
  return { shop, report };
}
const ONE = { 'Bread/Starter.md': 'Feed the starter daily.' };

test('a model whose replies fail is not paid again, and the user is told why', async () => {
  const { shop, report } = await failedOnce();
  expect(report.rooms[0].failure?.message).toContain('did not cite the passages');

  expect((await preview(shop, { settings: shop.settings() })).total.requests).toBe(0);
  const again = await shop.build();
  expect([shop.calls, again.outcome]).toEqual([[], 'fell-back']);
  expect(again.rooms[0].failure?.message).toMatch(/did not cite.*for a day/);
});

test.each([
  [
    'a day has passed',
    (shop) => void jest.spyOn(shop.clock, 'now').mockReturnValue(shop.clock.now() + 25 * 3600_000),
  ],
  ['the model changes', () => ({ settings: { model: 'other' } })],
  ['the user retries', () => ({ retry: true })],
  ['the note changes', (shop) => shop.edit('Bread/Starter.md', 'daily', 'weekly')],
])('it is asked again once %s', async (_, change) => {
  const { shop } = await failedOnce(ONE);
  shop.reply = undefined;
  expect((await shop.build(change(shop))).rooms[0].state).toBe('current');
});

test("a server's error is not remembered", async () => {
  const shop = workshop(ONE);
  shop.reply = () => 500;
  await shop.build();
  shop.reply = undefined;
  expect((await shop.build()).outcome).toBe('done');
});

test('a second attempt replaces the first, so that each thing is said once', async () => {
  const lines = [
    'Spokes come from https://example.org/a in packs.',
    'The chart is at https://example.org/b too.',
  ];
  const shop = workshop({ 'Bike/Parts.md': lines.join('\n\n') });
  shop.reply = ({ step }, answer) =>
    step === 'write' ? answer().replace(/https\S+/g, 'the site') : undefined;
  await shop.build();
  expect(shop.calls.filter(({ step }) => step === 'write')).toHaveLength(2);
  expect(shop.text('topic').match(/Spokes.*?packs\.|The chart.*?too\./g)).toEqual(lines);
});

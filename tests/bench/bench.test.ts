import { Figures, atMost } from '../../bench/figures';
import { modelledProvider } from '../../bench/modelled-provider';
import { generated, multiplied, sizeOf } from '../../bench/vaults';
import { VirtualClock } from '../../bench/virtual-clock';
import { build } from '../../src/compile/build';
import { settingsSchema } from '../../src/settings';
import { memoryHost } from '../support/memory-host';

test('on the virtual clock, parallel waits overlap and cancelled ones take no time', async () => {
  const clock = new VirtualClock();
  const start = clock.now();
  const abort = new AbortController();
  const first = clock.sleep(3000).then(() => abort.abort());
  const second = clock.sleep(2000).then(() => clock.sleep(2000));
  await clock.run(Promise.all([first, second, clock.sleep(9000, abort.signal)]));
  expect(clock.now() - start).toBe(4000);
  await expect(clock.run(new Promise(() => {}))).rejects.toThrow('something else than time');
});

test('with one request at a time, the modelled time is the sum of the latencies', async () => {
  const clock = new VirtualClock();
  const { http, traffic } = modelledProvider(clock);
  const host = memoryHost(Object.fromEntries(generated(40).notes), { clock, http });
  const model = { provider: 'custom', baseUrl: 'http://127.0.0.1:1/v1', model: 'stand-in' };
  const settings = settingsSchema.parse({ ...model, concurrency: 1 });
  const start = clock.now();
  const { outcome, usage } = await clock.run(build(host, { settings }));

  expect(outcome).toBe('done');
  expect(traffic.requests).toBe(usage.total.requests);
  expect((clock.now() - start) / 1000).toBeCloseTo(
    traffic.requests + usage.total.outputTokens / 60,
  );
});

test('generated vaults repeat, and multiplied ones hold no note twice', () => {
  const { notes } = generated(50);
  expect(generated(50).notes).toEqual(notes);
  const larger = multiplied(notes, 10);
  expect(new Set(larger.values()).size).toBe(500);
  expect(sizeOf(larger)).toBe(10 * sizeOf(notes));
});

test('a figure is judged before it is rounded', () => {
  const log = jest.spyOn(console, 'log').mockImplementation(() => {});
  const figures = new Figures();
  figures.add('Just', 2, atMost(2));
  figures.add('Not quite', 2.001, atMost(2));
  figures.close();
  expect(log.mock.calls.join('\n')).toMatch(/Just +2 +met.*quite +2 +missed.*1 met, 1 missed/s);
  log.mockRestore();
});

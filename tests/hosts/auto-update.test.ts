import { autoUpdater } from '../../src/hosts/auto-update';
import { RoomWikiError } from '../../src/errors';
import { realClock } from '../support/memory-host';

const HOUR = 3_600_000;
const pass = (ms) => jest.advanceTimersByTimeAsync(ms);

beforeEach(() => jest.useFakeTimers({ now: new Date(2026, 2, 1, 12) }));
afterEach(() => jest.useRealTimers());

/** Each build takes a second, wants `work.requests` requests and writes one page. */
function start(stored: { text?: string } = {}, save = async (text) => void (stored.text = text)) {
  const work: any = { requests: 1, daily: 10 };
  const builds: number[] = [];
  const notices: string[] = [];
  const updater = autoUpdater({
    clock: realClock,
    dailyRequests: () => work.daily,
    ledger: { load: async () => stored.text, save },
    async build({ maxRequests = 0, onRequest }): Promise<any> {
      builds.push(maxRequests);
      for (let i = 0; i < Math.min(work.requests, maxRequests); i++) await onRequest!();
      await realClock.sleep(1000);
      if (work.error) throw work.error;
      updater.changed('Moved/Page.md');
      return {
        outcome: work.requests > maxRequests ? 'capped' : work.failure ? 'fell-back' : 'done',
        rooms: [{ room: 'Shed', failure: work.failure }],
        changes: [{ path: 'Moved/Page.md', kind: 'updated' }],
      };
    },
    onNotice: (text) => notices.push(text),
    onFailure: (text) => notices.push(text),
    debounceMs: 5000,
    longestWaitMs: 20_000,
  });
  const edit = async () => {
    updater.changed('Note.md');
    await pass(6000);
  };
  return { updater, work, builds, notices, edit };
}

test('a burst of changes is one build, once the vault is quiet', async () => {
  const { updater, builds } = start();
  for (const path of ['a.md', 'b.md', 'a.md']) {
    updater.changed(path);
    await pass(4999);
  }
  expect(builds).toHaveLength(0);
  await pass(1);
  expect(builds).toHaveLength(1);
  await pass(HOUR);
  expect(builds).toHaveLength(1);
});

test('steady typing delays a build by the longest wait at most', async () => {
  const { updater, builds } = start();
  for (let second = 0; second < 20; second++) {
    expect(builds).toHaveLength(0);
    updater.changed('a.md');
    await pass(1000);
  }
  expect(builds).toHaveLength(1);
});

test('a change during a build brings another, and our own writes bring none', async () => {
  const { updater, builds } = start();
  updater.catchUp();
  await pass(500);
  updater.changed('a.md');
  await pass(HOUR);
  expect(builds).toHaveLength(2);
  updater.changed('Moved/Page.md');
  await pass(HOUR);
  expect(builds).toHaveLength(2);
});

test('the daily cap outlives a restart, is reported once, and lifts at midnight', async () => {
  const stored = {};
  const first = start(stored);
  first.work.requests = 7;
  await first.edit();
  first.updater.stop();

  const { work, builds, notices, edit } = start(stored);
  work.requests = 7;
  await edit();
  await edit();
  await pass(11 * HOUR);
  expect(builds).toEqual([3, 0]);
  expect(notices).toEqual([expect.stringContaining('10 requests a day')]);
  await pass(HOUR);
  expect(builds).toEqual([3, 0, 10]);
});

test('the cap holds with a ledger that is damaged and cannot be written', async () => {
  const { builds, notices, edit } = start({ text: '{"day' }, () =>
    Promise.reject(new Error('Full.')),
  );
  await edit();
  await edit();
  expect(builds).toEqual([10, 9]);
  expect(notices).toEqual(['The automatic update failed, and will be tried again. Full.']);
});

test('requests count as they are sent, also in a build that throws', async () => {
  const stored = {};
  const first = start(stored);
  Object.assign(first.work, { requests: 4, error: new Error('The disk is full.') });
  await first.edit();
  first.updater.stop();
  const second = start(stored);
  await second.edit();
  expect(second.builds).toEqual([6]);
});

test('a cap of one request is worded in the singular', async () => {
  const { work, notices, edit } = start();
  Object.assign(work, { daily: 1, requests: 2 });
  await edit();
  expect(notices).toEqual([expect.stringContaining('1 request a day')]);
});

test.each([
  ['falls back', { failure: { kind: 'server', message: 'It is down.' } }],
  ['throws', { error: new Error('It is down.') }],
])(
  'an update that %s is told once, and tried again ever later until it works',
  async (_, fault) => {
    const { work, builds, notices, edit } = start();
    Object.assign(work, fault, { requests: 0 });
    await edit();
    for (const minutes of [5, 20, 80, 320, 360, 360]) {
      const before = builds.length;
      await pass(minutes * 60_000 - 1);
      expect(builds).toHaveLength(before);
      await pass(1001);
      expect(builds).toHaveLength(before + 1);
    }
    expect(notices).toEqual([expect.stringContaining('will be tried again. It is down.')]);

    work.failure = work.error = undefined;
    await pass(7 * HOUR);
    expect(jest.getTimerCount()).toBe(0);
    Object.assign(work, fault);
    await edit();
    expect(notices).toHaveLength(2);
  },
);

test("another build's lock is waited for without a notice", async () => {
  const { work, builds, notices, edit } = start();
  work.error = new RoomWikiError('locked', 'Busy.');
  await edit();
  work.error = undefined;
  await pass(HOUR);
  expect(builds).toHaveLength(2);
  expect(notices).toEqual([]);
});

test('stopping drops what was waiting, and leaves no timer', async () => {
  const { updater, builds } = start();
  updater.changed('a.md');
  updater.stop();
  updater.changed('b.md');
  expect(jest.getTimerCount()).toBe(0);
  await pass(HOUR);
  expect(builds).toEqual([]);
});

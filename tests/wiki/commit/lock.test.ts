import { withLock } from '../../../src/wiki/commit/lock';
import { memoryHost } from '../../support/memory-host';

const work = async () => 'done';

function lockedBy(holder, isAlive = true) {
  const host = memoryHost({}, { process: { id: 1, machine: 'here', isAlive: () => isAlive } });
  const lock = { version: 1, token: 'other', heartbeat: Date.now(), ...holder };
  host.stored.set('lock.json', JSON.stringify(lock));
  return host;
}

test('a second build is refused while the first runs, and the lock goes with it', async () => {
  const host = memoryHost();
  await withLock(host, () =>
    expect(withLock(host, work)).rejects.toMatchObject({ code: 'locked' }),
  );
  await expect(withLock(host, () => Promise.reject(new Error('Failed.')))).rejects.toThrow(
    'Failed.',
  );
  expect(host.stored.size).toBe(0);
});

test.each([
  ['a live process', lockedBy({ pid: 7, machine: 'here' })],
  ['a process on another machine', lockedBy({ pid: 7, machine: 'there' }, false)],
  ['the plugin', lockedBy({}, false)],
])('the lock of %s holds', (_, host) =>
  expect(withLock(host, work)).rejects.toMatchObject({ code: 'locked' }),
);

test.each([
  ['a dead process', lockedBy({ pid: 7, machine: 'here' }, false)],
  ['a holder with no heartbeat', lockedBy({ heartbeat: 0 })],
  ['a damaged file', lockedBy({ token: null })],
])('the lock of %s is taken over', (_, host) => expect(withLock(host, work)).resolves.toBe('done'));

test('of two builds that find an abandoned lock, one runs', async () => {
  const host = lockedBy({ heartbeat: 0 });
  const results = await Promise.allSettled([withLock(host, work), withLock(host, work)]);
  expect(results.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
});

test('the heartbeat goes on while the work does', async () => {
  let now = 0;
  const sleep = (ms) => new Promise<void>(setImmediate).then(() => void (now += ms));
  const host = memoryHost({}, { clock: { now: () => now, sleep, yieldToUi: async () => {} } });
  await withLock(host, async () => {
    while (now < 600_000) await new Promise(setImmediate);
    await expect(withLock(host, work)).rejects.toMatchObject({ code: 'locked' });
  });
});

test('a newer format is refused', () =>
  expect(withLock(lockedBy({ version: 2 }), work)).rejects.toMatchObject({ code: 'newer-format' }));

test('a window of Obsidian is not named by its id', () =>
  expect(withLock(lockedBy({ pid: 7, machine: 'there', isWindow: true }), work)).rejects.toThrow(
    'is running in Obsidian.',
  ));

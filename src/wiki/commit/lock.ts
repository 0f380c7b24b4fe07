import * as z from 'zod/mini';
import { RoomWikiError } from '../../errors';
import type { Host } from '../../host';
import { message } from '../../messages/message';
import { readStored, versioned } from '../../stored';

const LOCK = 'lock.json';
const TAKEOVER_MS = 100;
const HEARTBEAT_MS = 10_000;
/** Long enough for a background window, whose timers fire once a minute. */
const EXPIRY_MS = 90_000;

const lockSchema = z.object({
  token: z.string(),
  heartbeat: z.number(),
  pid: z.optional(z.number()),
  machine: z.optional(z.string()),
  isWindow: z.optional(z.boolean()),
});

/** Runs `work` while no other plugin or CLI changes this vault's wiki. */
export async function withLock<T>(host: Host, work: () => Promise<T>): Promise<T> {
  const { store, clock, process } = host;
  const token = Math.random().toString(36).slice(2);
  const owner = { token, pid: process?.id, machine: process?.machine, isWindow: process?.isWindow };
  const text = () => versioned({ ...owner, heartbeat: clock.now() });
  const isMine = async () => (await readStored(store, LOCK, lockSchema))?.token === token;

  if (!(await store.create(LOCK, text()))) {
    const holder = await readStored(store, LOCK, lockSchema);
    if (!holder || isAbandoned(holder, host)) {
      // Two builds may both find it abandoned. After a moment, only the later one still has it.
      await store.write(LOCK, text());
      await clock.sleep(TAKEOVER_MS);
    }
    if (!(await isMine())) {
      const [pid, seconds] = [holder?.isWindow ? undefined : holder?.pid, EXPIRY_MS / 1000];
      throw new RoomWikiError(
        'locked',
        pid === undefined
          ? message('locked-by-obsidian', { seconds })
          : message('locked-by-process', { pid, seconds }),
      );
    }
  }

  const released = new AbortController();
  const beating = (async () => {
    for (;;) {
      await clock.sleep(HEARTBEAT_MS, released.signal);
      if (released.signal.aborted || !(await isMine())) return;
      await store.write(LOCK, text());
    }
  })().catch(() => {
    // A disk that fails here also fails the work, which reports it better.
  });
  try {
    return await work();
  } finally {
    released.abort();
    await beating;
    if (await isMine()) await store.remove(LOCK);
  }
}

function isAbandoned(holder: z.infer<typeof lockSchema>, { clock, process }: Host): boolean {
  const { pid, machine } = holder;
  const died = pid !== undefined && machine === process?.machine && process?.isAlive(pid) === false;
  return died || Math.abs(clock.now() - holder.heartbeat) > EXPIRY_MS;
}

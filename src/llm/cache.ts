import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import * as z from 'zod';
import type { Host, Store } from '../host';
import { readStored, versioned } from '../stored';
import { forgetJobLines } from './jobs/record';
import { notesIn, type Request } from './model';
import { ModelProfile } from './profile';
import { endpointOf, type LlmSettings } from './providers';

const FOLDER = 'replies';
const LIVE_NOTES = 'live-notes.json';
const MAX_BYTES = 50_000_000;
const MAX_REPLIES = 10_000;

const entrySchema = z.object({ notes: z.array(z.string()), text: z.string() });

/** A hash of all that decides a reply. Adapted parameters are left out, as they change. */
export function cacheKey(
  settings: LlmSettings,
  { system, user, schema, picture }: Request,
): string {
  const { model, reasoningEffort } = settings;
  return digest([
    endpointOf(settings).baseUrl,
    model,
    reasoningEffort,
    system,
    user + (picture?.hash ?? ''),
    schema,
  ]);
}

/** Undefined unless a usable reply is stored. */
export async function cachedReply(store: Store, key: string, request: Request) {
  const entry = await readStored(store, `${FOLDER}/${key}.json`, entrySchema);
  return entry && (await request.usable(entry.text)) ? entry.text : undefined;
}

export async function cacheReply(store: Store, key: string, request: Request, text: string) {
  await store.write(`${FOLDER}/${key}.json`, versioned({ notes: notesIn(request), text }));
}

/** What a preview may know of the model. It uses no network and no key, and writes nothing. */
export async function offlineModel(
  host: Pick<Host, 'store' | 'clock'>,
  settings: LlmSettings,
  { fresh = false } = {},
) {
  const { budget, price, thoughtPerToken } = await ModelProfile.load(host, settings);
  return {
    name: settings.model,
    budget,
    price,
    thoughtPerToken,
    cached: async (request: Request) =>
      fresh ? undefined : cachedReply(host.store, cacheKey(settings, request), request),
  };
}

/** Drops the oldest replies beyond the cache's bounds. */
export async function trimCache(store: Store): Promise<void> {
  const newestFirst = (await store.list(FOLDER)).sort((a, b) => b.modified - a.modified);
  let bytes = 0;
  for (const [index, { name, size }] of newestFirst.entries()) {
    bytes += size;
    if (bytes > MAX_BYTES || index >= MAX_REPLIES) await store.remove(name);
  }
}

/**
 * Drops the stored replies that carry any note outside `liveNotes`. Call it before a build asks
 * anything: it does no work while the set is the one that it saw last.
 */
export async function forgetReplies(store: Store, liveNotes: Set<string>): Promise<void> {
  const notes = digest([...liveNotes].sort());
  const last = await readStored(store, LIVE_NOTES, z.object({ notes: z.string() }));
  if (last?.notes === notes) return;
  const isLive = (carried: string[]) => carried.every((note) => liveNotes.has(note));
  for (const { name } of await store.list(FOLDER)) {
    const entry = await readStored(store, name, entrySchema);
    if (!entry || !isLive(entry.notes)) await store.remove(name);
  }
  await forgetJobLines(store, isLive);
  await store.write(LIVE_NOTES, versioned({ notes }));
}

function digest(value: unknown): string {
  return bytesToHex(sha256(JSON.stringify(value)));
}

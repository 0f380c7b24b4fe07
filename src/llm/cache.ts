import { sha256 } from '@noble/hashes/sha2';
import { bytesToHex } from '@noble/hashes/utils';
import * as z from 'zod/mini';
import type { Store } from '../host';
import { message } from '../messages/message';
import { readStored, storedMessage, versioned } from '../stored';
import { forgetJobLines } from './jobs/record';
import { type Failure, notesIn, type Reply, type Request, type StoreAndClock } from './model';
import { endpointOf, type LlmSettings } from './providers';

const FOLDER = 'replies';
const LIVE_NOTES = 'live-notes.json';
const MAX_BYTES = 50_000_000;
const MAX_REPLIES = 10_000;

const FAILURE_KEPT_MS = 24 * 3600_000;

/** The failures that are paid for, and that the same request would most likely meet again. */
const failureSchema = z.object({
  kind: z.enum(['unusable', 'refusal', 'empty', 'cut']),
  message: storedMessage,
  halve: z.boolean(),
  at: z.number(),
});
const entrySchema = z.object({
  notes: z.array(z.string()),
  text: z.string(),
  failure: z.optional(failureSchema),
});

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

export async function cacheReply(store: Store, key: string, request: Request, text: string) {
  await store.write(`${FOLDER}/${key}.json`, versioned({ notes: notesIn(request), text }));
}

export function isCacheable({ kind }: Failure): boolean {
  return failureSchema.shape.kind.safeParse(kind).success;
}

export async function cacheFailure(
  { store, clock }: StoreAndClock,
  key: string,
  request: Request,
  given: Failure,
) {
  const failure = { ...given, at: clock.now() };
  await store.write(
    `${FOLDER}/${key}.json`,
    versioned({ notes: notesIn(request), text: '', failure }),
  );
}

export interface CacheUse {
  /** Bypasses the cache. */
  fresh?: boolean;
  /** Asks again for what failed. That includes any page whose cached reply did not get it written. */
  retry?: boolean;
}

/** A usable reply to the request, or else how it failed within the last day. */
export async function fromCache(
  host: StoreAndClock,
  key: string,
  request: Request,
  { fresh, retry }: CacheUse,
): Promise<Reply | undefined> {
  if (fresh || (retry && request.step === 'write')) return undefined;
  const entry = await readStored(host.store, `${FOLDER}/${key}.json`, entrySchema);
  if (!entry?.failure)
    return entry && (await request.usable(entry.text)) ? { ok: true, text: entry.text } : undefined;
  const { kind, halve, message: cause, at } = entry.failure;
  if (retry || Math.abs(host.clock.now() - at) >= FAILURE_KEPT_MS) return undefined;
  return { ok: false, failure: { kind, halve, message: message('not-asked-again', { cause }) } };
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

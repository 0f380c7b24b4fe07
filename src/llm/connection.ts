import { RoomWikiError } from '../errors';
import type { Host, Store } from '../host';
import { inWords } from '../messages/message';
import { apiOf } from './apis';
import { ProviderError } from './faults';
import { Postponed, type Failure } from './model';
import { endpointOf, keyWarning, type LlmSettings } from './providers';
import { assertReady, openSession } from './session';
import { wireTo } from './wire';

const LIST_TIMEOUT = 15_000;
/** A local server may have to load the model first. */
const TEST_TIMEOUT_SECONDS = 60;

/** A test starts from nothing and leaves nothing behind. */
const NO_STORE: Store = {
  read: () => Promise.resolve(undefined),
  write: () => Promise.resolve(),
  create: () => Promise.resolve(true),
  remove: () => Promise.resolve(),
  list: () => Promise.resolve([]),
};

type Network = Pick<Host, 'http' | 'clock'>;

/** The endpoint's models, sorted. Throws a `RoomWikiError` that names the cause of a failure. */
export async function listModels(
  host: Network,
  settings: LlmSettings,
  apiKey?: string,
  signal?: AbortSignal,
): Promise<string[]> {
  assertReady(settings, apiKey);
  try {
    const wire = wireTo(host, settings, apiKey)(LIST_TIMEOUT, signal);
    return [...new Set(await apiOf(settings).models(wire))].sort();
  } catch (error) {
    throw error instanceof ProviderError ? new RoomWikiError('provider', error.message) : error;
  }
}

export interface ConnectionResult {
  ok: boolean;
  cause?: Failure['kind'];
  message: string;
}

/** Asks the model for one word, since only a real request shows a lack of credit. No note is sent. */
export async function testConnection(
  { http, clock }: Network,
  settings: LlmSettings,
  apiKey?: string,
  signal?: AbortSignal,
): Promise<ConnectionResult> {
  if (settings.model === '') return { ok: false, cause: 'model', message: 'Choose a model first.' };
  const brief = { ...settings, timeout: settings.timeout ?? TEST_TIMEOUT_SECONDS, spendingCap: 0 };
  let session;
  try {
    session = await openSession({ http, clock, store: NO_STORE }, brief, {
      apiKey,
      signal,
      direct: true,
      once: true,
    });
    const reply = await session.ask({
      step: 'ask',
      system: 'This is a connection test.',
      user: 'Reply with the word OK.',
      expectedTokens: 8,
      notes: [],
      priority: 0,
      usable: () => true,
    });
    // Whatever the model said, it was reached.
    if (!reply.ok && !['cut', 'empty', 'refusal'].includes(reply.failure.kind)) {
      return { ok: false, cause: reply.failure.kind, message: inWords(reply.failure.message) };
    }
    const success = `${settings.model} at ${endpointOf(settings).host} answered.`;
    return { ok: true, message: [success, keyWarning(settings, apiKey)].join(' ').trim() };
  } catch (error) {
    if (error instanceof Postponed) return { ok: false, message: 'The test was cancelled.' };
    if (!(error instanceof RoomWikiError)) throw error;
    const cause = error.code === 'missing-key' ? 'key' : 'unreachable';
    return { ok: false, cause, message: error.message };
  } finally {
    await session?.close();
  }
}

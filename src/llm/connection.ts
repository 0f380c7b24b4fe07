import { RoomWikiError } from '../errors';
import type { Host, Store } from '../host';
import { inWords, message } from '../messages/message';
import { apiOf } from './apis';
import { ProviderError } from './faults';
import { Postponed, type Failure } from './model';
import { endpointOf, keyWarning, type LlmSettings } from './providers';
import { assertReady, openSession } from './session';
import { transportTo } from './transport';

const LIST_TIMEOUT = 15_000;
/** A local server may have to load the model first. */
const TEST_TIMEOUT_SECONDS = 60;

/** A test neither reads nor saves what is known of the model. */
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
    const transport = transportTo(host, settings, apiKey)(LIST_TIMEOUT, signal);
    return [...new Set(await apiOf(settings).models(transport))].sort();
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
  const { model } = settings;
  if (model === '') return failed(message('no-model'), 'model');
  const { timeout = TEST_TIMEOUT_SECONDS } = settings;
  const testSettings = { ...settings, timeout, spendingCap: 0 };
  const options = { apiKey, signal, direct: true, noRetries: true };
  let session;
  try {
    session = await openSession({ http, clock, store: NO_STORE }, testSettings, options);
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
      return failed(reply.failure.message, reply.failure.kind);
    }
    const { host } = endpointOf(settings);
    const warning = keyWarning(settings, apiKey);
    return inWords({ ok: true, message: message('test-passed', { model, host, warning }) });
  } catch (error) {
    if (error instanceof Postponed) return failed(message('test-cancelled'));
    if (!(error instanceof RoomWikiError)) throw error;
    return failed(error.message, error.code === 'missing-key' ? 'key' : 'unreachable');
  } finally {
    await session?.close();
  }
}

function failed(why: Failure['message'], cause?: Failure['kind']): ConnectionResult {
  return { ok: false, cause, message: inWords(why) };
}

import { RoomWikiError } from '../errors';
import type { Host, Store } from '../host';
import { sentences } from '../messages/amounts';
import { inWords, message } from '../messages/message';
import { apiOf } from './apis';
import { ProviderError } from './faults';
import { Postponed, type Failure } from './model';
import { type ModelChoice, modelChoices } from './model-list';
import { ModelProfile } from './profile';
import { type Credentials, endpointOf, keyWarning, type LlmSettings, PROVIDERS } from './providers';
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

/** The endpoint's chat models. Throws a `RoomWikiError` that names the cause of a failure. */
export async function listModels(
  host: Network,
  settings: LlmSettings,
  credentials: Credentials = {},
  signal?: AbortSignal,
): Promise<ModelChoice[]> {
  assertReady(settings, credentials.apiKey);
  try {
    const transport = transportTo(host, settings, credentials)(LIST_TIMEOUT, signal);
    return modelChoices(await apiOf(settings).models(transport), settings);
  } catch (error) {
    throw error instanceof ProviderError ? new RoomWikiError('provider', error.message) : error;
  }
}

/** Has a server that tells its prices tell them, for previews to show. No note is sent. */
export async function lookUpPrice(
  host: Network & Pick<Host, 'store'>,
  settings: LlmSettings,
  credentials: Credentials,
  signal?: AbortSignal,
): Promise<void> {
  if (!PROVIDERS[settings.provider].tellsPrices || settings.model === '') return;
  const profile = await ModelProfile.load(host, settings);
  await profile.fetchLimits(transportTo(host, settings, credentials)(LIST_TIMEOUT, signal));
  await profile.save();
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
  credentials: Credentials = {},
  signal?: AbortSignal,
): Promise<ConnectionResult> {
  const { model } = settings;
  if (model === '') return failed(message('no-model'), 'model');
  const { timeout = TEST_TIMEOUT_SECONDS } = settings;
  const testSettings = { ...settings, timeout, spendingCap: 0 };
  const options = { ...credentials, signal, direct: true, noRetries: true };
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
    const warning = keyWarning(settings, credentials.apiKey);
    return inWords({
      ok: true,
      message: sentences(message('test-passed', { model, host }), warning),
    });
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

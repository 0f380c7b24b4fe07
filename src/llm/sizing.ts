import type { Call, Attempt } from './call';
import { PICTURE_TOKENS, type Request } from './model';
import { type ModelProfile, MIN_CAP } from './profile';
import { isLocal, type LlmSettings, PROVIDERS } from './providers';
import { estimateTokens } from './tokens';

const REASONING_HEADROOM = 16_384;
/** Replies run longer than expected, and a cut one costs another call. */
const OUTPUT_MARGIN = 1.5;
const CHAT_TEMPLATE_TOKENS = 48;
/** Code and rare words can take more tokens than we estimate. */
const INPUT_MARGIN = 1.15;
const TEMPERATURE = 0.2;
const BASE_TIMEOUT_SECONDS = 120;
/** Tokens a second that even a slow model of each kind manages. */
const SPEED = { hosted: 20, local: 3 };
/** Seconds without text. It is twice that for a model that may think unseen, or read slowly. */
const IDLE_SECONDS = 120;
/** Seconds after which a provider that has never answered is given up on. */
const PATIENCE_SECONDS = 270;
/** From gpt-5.6 on, OpenAI charges a quarter more for input that it caches unasked. */
const CHARGES_FOR_CACHING = /^gpt-(5\.([6-9]|\d\d)|[6-9])/;

const CONTINUE =
  'Your reply was cut off. Continue it from the very next character. Repeat nothing, and add no preface.';

/** Fits an attempt to what is known of the model at this moment. */
export function callFor(attempt: Attempt, profile: ModelProfile): Call {
  const { request, partial, probe, capFactor } = attempt;
  const { model, reasoningEffort, provider } = profile.settings;
  const dialect = { ...profile.dialect, ...probe };
  const { schema } = request;
  const instructions =
    schema && dialect.format !== 'json_schema'
      ? `${request.system}\n\nReply with JSON only, following this schema:\n${JSON.stringify(schema)}`
      : request.system;
  const system = dialect.system ? instructions : '';
  const opening = dialect.system ? request.user : `${instructions}\n\n${request.user}`;
  const messages: Call['messages'] = [{ role: 'user', content: opening, picture: request.picture }];
  if (partial) {
    messages.push({ role: 'assistant', content: partial }, { role: 'user', content: CONTINUE });
  }
  const inputTokens = messages.reduce(
    (sum, { content }) => sum + estimateTokens(content),
    estimateTokens(system) + CHAT_TEMPLATE_TOKENS + (request.picture ? PICTURE_TOKENS : 0),
  );

  // Unused headroom is not billed, but a local model that loops would spend hours filling it.
  const headroom = profile.isReasoning || !PROVIDERS[provider].local ? REASONING_HEADROOM : 0;
  const wanted = (request.expectedTokens * OUTPUT_MARGIN + MIN_CAP + headroom) * capFactor;
  const space = Math.max(MIN_CAP, (profile.knownWindow ?? Infinity) - inputTokens * INPUT_MARGIN);
  const effort = (dialect.effort && reasoningEffort) || undefined;
  return {
    model,
    system,
    messages,
    schema,
    dialect,
    inputTokens,
    cap: Math.ceil(Math.min(wanted, space, profile.outputLimit ?? Infinity)),
    window: profile.window,
    effort,
    thinkingOff: effort === 'none' && PROVIDERS[provider].thinkingSwitch === true,
    cacheOff: dialect.cacheOptions && provider === 'openai' && CHARGES_FOR_CACHING.test(model),
    stream: dialect.stream,
    temperature: dialect.temperature ? TEMPERATURE : undefined,
  };
}

export function inputTokensOf({ system, user }: Request): number {
  return estimateTokens(system) + estimateTokens(user);
}

/** A limit has turned out lower than the build assumed, so this is halved without a call. */
export function isOversized({ request, index }: Attempt, profile: ModelProfile): boolean {
  const { window, budget, requestLimit } = profile;
  const limit = Math.min(window / 2, requestLimit);
  if (index > 0 || limit >= budget) return false;
  return inputTokensOf(request) > (request.notes.length > 1 ? limit : window);
}

/** Milliseconds for one whole reply. */
export function timeoutFor(request: Request, { settings, isReasoning }: ModelProfile): number {
  if (settings.timeout !== undefined) return settings.timeout * 1000;
  const tokens = request.expectedTokens + (isReasoning ? REASONING_HEADROOM : 0);
  const speed = isLocal(settings) ? SPEED.local : SPEED.hosted;
  return Math.round(BASE_TIMEOUT_SECONDS + tokens / speed) * 1000;
}

/** Milliseconds that a stream may bring no text. A long timeout suggests a slow model, so half of it is allowed. */
export function idleTimeoutFor({ settings, isReasoning }: ModelProfile): number {
  const usual = IDLE_SECONDS * (isReasoning || isLocal(settings) ? 2 : 1);
  return (settings.idleTimeout ?? Math.max(usual, (settings.timeout ?? 0) / 2)) * 1000;
}

/** Milliseconds that a provider gets for its first sign of life. */
export function patienceFor({ timeout = 0, idleTimeout = 0 }: LlmSettings): number {
  return Math.max(PATIENCE_SECONDS, timeout, idleTimeout) * 1000;
}

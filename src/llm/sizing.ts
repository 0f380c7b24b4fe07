import type { Call, Attempt } from './call';
import type { Request } from './model';
import { type ModelProfile, MIN_CAP } from './profile';
import { isThisComputer, PROVIDERS } from './providers';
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

const CONTINUE =
  'Your reply was cut off. Continue it from the very next character. Repeat nothing, and add no preface.';

/** Fits an attempt to what is known of the model at this moment. */
export function callFor(attempt: Attempt, profile: ModelProfile): Call {
  const { request, partial, probe, capFactor } = attempt;
  const { model, reasoningEffort, provider } = profile.settings;
  const dialect = { ...profile.dialect, ...probe };
  const { schema } = request;
  const system =
    schema && dialect.format !== 'json_schema'
      ? `${request.system}\n\nReply with JSON only, following this schema:\n${JSON.stringify(schema)}`
      : request.system;
  const messages: Call['messages'] = [{ role: 'user', content: request.user }];
  if (partial) {
    messages.push({ role: 'assistant', content: partial }, { role: 'user', content: CONTINUE });
  }
  const inputTokens = messages.reduce(
    (sum, { content }) => sum + estimateTokens(content),
    estimateTokens(system) + CHAT_TEMPLATE_TOKENS,
  );

  // Unused headroom is free, but a local model that loops would spend hours filling it.
  const headroom = profile.isReasoning || !PROVIDERS[provider].local ? REASONING_HEADROOM : 0;
  const wanted = (request.expectedTokens * OUTPUT_MARGIN + MIN_CAP + headroom) * capFactor;
  const space = Math.max(MIN_CAP, (profile.knownWindow ?? Infinity) - inputTokens * INPUT_MARGIN);
  return {
    model,
    system,
    messages,
    schema,
    dialect,
    inputTokens,
    cap: Math.ceil(Math.min(wanted, space, profile.outputLimit ?? Infinity)),
    window: profile.window,
    effort: (dialect.effort && reasoningEffort) || undefined,
    temperature: dialect.temperature ? TEMPERATURE : undefined,
  };
}

export function inputTokensOf({ system, user }: Request): number {
  return estimateTokens(system) + estimateTokens(user);
}

/** The window has turned out smaller than the build assumed, so this is halved without a call. */
export function isOversized({ request, index }: Attempt, profile: ModelProfile): boolean {
  const { window, budget } = profile;
  if (index > 0 || window / 2 >= budget) return false;
  return inputTokensOf(request) > (request.notes.length > 1 ? window / 2 : window);
}

/** Milliseconds for one whole reply. */
export function timeoutFor(request: Request, { settings, isReasoning }: ModelProfile): number {
  if (settings.timeout !== undefined) return settings.timeout * 1000;
  const local = PROVIDERS[settings.provider].local ?? isThisComputer(settings.baseUrl);
  const tokens = request.expectedTokens + (isReasoning ? REASONING_HEADROOM : 0);
  const speed = local ? SPEED.local : SPEED.hosted;
  return Math.round(BASE_TIMEOUT_SECONDS + tokens / speed) * 1000;
}

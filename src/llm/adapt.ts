import type { Dialect, Fault, SentParams, Attempt } from './call';
import type { Request } from './model';
import type { ModelProfile } from './profile';
import { PROVIDERS } from './providers';
import { callFor, inputTokensOf } from './sizing';

const FORMATS: Dialect['format'][] = ['json_schema', 'json_object', 'none'];
/** An output cap that credit has lowered is of no use below this. */
const MIN_AFFORDED = 1000;
/** The share of a limit to use, where the server counts more tokens than we do, or credit dwindles. */
const MARGIN = 0.8;

/** Learns from an error that names a parameter or a limit. Returns whether to try again. */
export function learnFromError(
  fault: Fault,
  sent: SentParams,
  attempt: Attempt,
  profile: ModelProfile,
): boolean {
  const { request } = attempt;
  const { limit, names = [] } = fault;
  if (limit?.of === 'output') {
    const size = limit.size !== undefined && limit.size < sent.cap ? limit.size : sent.cap / 2;
    const isCredit = fault.kind === 'credit';
    if (isCredit && size < MIN_AFFORDED) return false;
    profile.lowerLimit('output', isCredit ? Math.max(MIN_AFFORDED, size * MARGIN) : size);
    return (profile.outputLimit ?? Infinity) < sent.cap;
  }
  if (limit?.of === 'window') {
    const input = inputTokensOf(request);
    const { size = input } = limit;
    profile.lowerLimit('window', input + sent.cap <= size ? size * MARGIN : size);
    // Some servers count the output cap against the window, and then the input was not at fault.
    return input + request.expectedTokens < size && callFor(attempt, profile).cap < sent.cap;
  }
  const changes = [...alternatives(sent.dialect, request, profile), ...rareChanges(sent.dialect)];
  const change = changes.find((it) => names.some((name) => name in it));
  if (!change) return false;
  // A late error must not undo what a parallel request has found out since.
  const [name] = Object.keys(change) as [keyof Dialect];
  if (profile.dialect[name] === sent.dialect[name]) profile.changeDialect(change);
  return true;
}

/** The changes to try, in order, after an error that names nothing: each alone, then all at once. */
export function probesFor(sent: SentParams, request: Request, profile: ModelProfile) {
  const singles = alternatives(sent.dialect, request, profile);
  const removals = singles.filter((change) => !change.cap);
  const all = Object.assign({}, ...removals) as Partial<Dialect>;
  return removals.length > 1 ? [...singles, all] : singles;
}

function alternatives(dialect: Dialect, request: Request, { settings }: ModelProfile) {
  const changes: Partial<Dialect>[] = [];
  if (request.schema) {
    const simpler = FORMATS.slice(FORMATS.indexOf(dialect.format) + 1);
    changes.push(...simpler.map((format) => ({ format })));
  }
  if (dialect.temperature) changes.push({ temperature: false });
  if (dialect.effort && settings.reasoningEffort) changes.push({ effort: false });
  const isOpenAi = PROVIDERS[settings.provider].api === 'openai';
  if (isOpenAi) {
    changes.push({ cap: dialect.cap === 'max_tokens' ? 'max_completion_tokens' : 'max_tokens' });
  }
  // The lines of a batch job are not streamed, and each try at one costs a round.
  if (dialect.stream && !settings.batchApi) {
    if (dialect.streamUsage && isOpenAi) changes.push({ streamUsage: false });
    changes.push({ stream: false });
  }
  return changes;
}

/** Changes that are made only when an error asks for them. */
function rareChanges({ stream, system, cacheOptions }: Dialect): Partial<Dialect>[] {
  return [
    { stream: !stream },
    system && { system: false },
    cacheOptions && { cacheOptions: false },
  ].filter((change) => change !== false);
}

import * as z from 'zod/mini';
import type { HttpResponse } from '../host';
import { inWords, message, type Message } from '../messages/message';
import { parseJson } from '../util/json';
import type { Dialect, Fault } from './call';

export class ProviderError extends Error {
  constructor(
    readonly fault: Fault,
    readonly status?: number,
  ) {
    super(inWords(fault.message));
  }
}

/** Asking again cannot help. */
export function isFatal({ kind }: Fault): boolean {
  return kind === 'key' || kind === 'credit' || kind === 'model';
}

/** Whether it was the picture that made a request fail. Servers say so with any status. */
export function isAboutPicture(
  { kind, names = [], limit, message }: Fault,
  model: string,
): boolean {
  const words = withoutModelName(inWords(message, 'en'), model);
  if (/\bimages?(?:_url)?\b|\bvision\b|multi.?modal/i.test(words)) return kind !== 'rate-limit';
  const namesParameter = names.length > 0 || limit?.of === 'output';
  return ['rejected', 'overflow', 'refusal'].includes(kind) && !namesParameter;
}

/** A name may hold a word such as "vision" or "thinking". A very short one is part of many words. */
function withoutModelName(text: string, model: string): string {
  return model.length > 3 ? text.replaceAll(model, '') : text;
}

export const REFUSAL: Fault = { kind: 'refusal', message: message('reply-refused') };

/** Where a response came from, and the secrets to redact from its errors. */
export interface ResponseOrigin {
  host: string;
  model: string;
  apiKey?: string;
  secrets: string[];
}

/** How much of an error is searched. A body may quote the whole request. */
const SEARCH_LENGTH = 4000;

const NO_CREDIT =
  /insufficient.(quota|balance|credits?|funds)|credit.balance|billing.(hard.limit|error|not.active)|(spend|usage).limit|"code":\s*"?1113\b/i;
const BAD_KEY =
  /invalid.(x.)?api.key|api.key.(not.valid|invalid|expired)|valid api key|authentication.error/i;
const NO_MODEL =
  /model.not.(found|exist)|(unknown|invalid|no such) model|not a valid model|no models loaded|model\b.{0,100}(not found|does not exist|is not available)|"model: /i;
const OVERFLOW =
  /context.(length|size|window|limit)|(prompt|input) (is )?too long|too many tokens|input token count|maximum prompt length/i;
const FILTERED =
  /content.(filter|policy|management)|moderation|flagged|invalid.prompt|sensitive content/i;
const WINDOW =
  /(?:"n_ctx":|context (?:length|size|window)(?: is| of)?(?: only)?|tokens allowed|tokens >|\d \+ \d+ >)\s?\(?(\d{3,8})/i;
const CAP = /max_(completion_|output_|new_)?tokens|maxOutputTokens/i;
const PARAMETERS: [keyof Dialect, RegExp][] = [
  [
    'format',
    /response.?(format|schema)|json.(schema|object|mode)|output_config\.format|structured output|\bformat\b.{0,30}(schema|json)|grammar/i,
  ],
  ['cap', CAP],
  ['temperature', /temperature/i],
  ['effort', /reasoning.effort|\beffort\b|\bthink(ing)?\b/i],
  ['streamUsage', /stream_options|include_usage/i],
  ['stream', /\bstream(ing|ed)?\b/i],
  [
    'system',
    /(system|developer).{1,2}(instruction|message|prompt|role)|role.{0,40}\bsystem\b|roles must alternate/i,
  ],
  ['cacheOptions', /prompt_cache_options/i],
];
/** Anthropic's errors in a stream or a batch job have a type in place of a status. */
const STATUS_OF_TYPE: Record<string, number> = {
  invalid_request_error: 400,
  authentication_error: 401,
  billing_error: 402,
  permission_error: 403,
  not_found_error: 404,
  request_too_large: 413,
  rate_limit_error: 429,
};
const GATEWAY_TIMEOUTS = [504, 524];

const detailSchema = z.union([
  z.pipe(
    z.object({ error: z.object({ message: z.string() }) }),
    z.transform((it) => it.error.message),
  ),
  z.pipe(
    z.object({ error: z.string() }),
    z.transform((it) => it.error),
  ),
  z.pipe(
    z.object({ message: z.string() }),
    z.transform((it) => it.message),
  ),
  z.pipe(
    z.object({ detail: z.string() }),
    z.transform((it) => it.detail),
  ),
]);

export function responseError(response: HttpResponse, origin: ResponseOrigin, now: number) {
  return new ProviderError(classifyError(response, origin, now), response.status);
}

/** Classifies an error that came inside a reply or a job's results, and so has no headers. */
export function classifyInnerError(body: string, origin: ResponseOrigin, status = 200): Fault {
  return classifyError({ status, headers: {}, body }, origin, 0);
}

/** Vendors agree on little, so both text and status count. */
function classifyError(response: HttpResponse, origin: ResponseOrigin, now: number): Fault {
  const { host, model } = origin;
  const body = response.body.slice(0, SEARCH_LENGTH);
  const detail = detailOf(response.body).slice(0, SEARCH_LENGTH);
  const status = response.status < 300 ? statusIn(body) : response.status;
  // A server's own error may hold any words, so they decide only where the request was declined.
  const declined = status < 500 || response.status < 300;
  const fault = (kind: Fault['kind'], summary: Message, more?: Partial<Fault>): Fault => {
    const shown = redact(detail, origin).replace(/\s+/g, ' ').slice(0, 240);
    const code = response.status >= 300 && `HTTP ${status}`;
    const cause = [code, shown].filter(Boolean).join(': ').replace(/\.$/, '');
    const whole = cause
      ? message('http-error', { summary, cause })
      : message('http-error-without-cause', { summary });
    return { kind, message: whole, ...more };
  };

  const retryAfter = retryAfterOf(response, now);
  // OpenRouter sets aside what each request under way can cost, up to its output cap.
  if (status === 402 && /in.flight/i.test(body)) {
    return fault('rate-limit', message('rate-limited', { host }), { retryAfter });
  }
  if (status === 402 || (declined && NO_CREDIT.test(body))) {
    const size = Number(/can only afford (\d+)/i.exec(detail)?.[1]);
    const limit = size >= 0 ? ({ of: 'output', size } as const) : undefined;
    return fault('credit', message('no-credit', { host }), { limit });
  }
  if (status === 413 || (status === 429 && /request too large/i.test(body))) {
    return fault('overflow', message('request-too-large', { host }), { limit: quotaIn(detail) });
  }
  if (status === 429) {
    return fault('rate-limit', message('rate-limited', { host }), { retryAfter });
  }
  const param = /"param":\s*"([^"]*)"/.exec(body)?.[1] ?? '';
  const words = `${withoutModelName(detail, model)} ${param}`;
  const names = PARAMETERS.filter(([, name]) => name.test(words)).map(([parameter]) => parameter);
  if (declined && status !== 401 && names.length === 0 && NO_MODEL.test(body)) {
    return fault('model', message('unknown-model', { host, model }));
  }
  // A firewall in front of an API answers with a web page when it dislikes a note's text.
  if (
    (declined && status !== 401 && FILTERED.test(body)) ||
    (status === 403 && /^\s*</.test(body))
  ) {
    return fault('refusal', message('content-refused', { host }));
  }
  if (status === 401 || status === 403 || (declined && BAD_KEY.test(body))) {
    return fault('key', message(origin.apiKey ? 'key-refused' : 'key-needed', { host }));
  }
  const outputLimit = outputLimitIn(detail);
  if (!outputLimit && OVERFLOW.test(body)) {
    const size = Number(WINDOW.exec(body)?.[1]) || undefined;
    const limit = { of: 'window', size } as const;
    return fault('overflow', message('window-exceeded'), { limit });
  }
  if (status < 400) return fault('model', message('redirected', { host }));

  if (names.length === 0 && (status === 404 || status === 405)) {
    return fault('model', message('unknown-path', { host }));
  }
  if (GATEWAY_TIMEOUTS.includes(response.status)) {
    return fault('server', message('gateway-timeout', { host }), { limit: { of: 'request' } });
  }
  if (
    status === 408 ||
    (status >= 500 && !(names.length > 0 && /support|invalid|must/i.test(words)))
  ) {
    return fault('server', message('server-error', { host }), { retryAfter });
  }
  return fault('rejected', message('request-rejected', { host }), { names, limit: outputLimit });
}

/** An error inside HTTP 200 may carry the status that it would have had. */
function statusIn(body: string): number {
  const code = /"code":\s*"?([45]\d\d)\b/.exec(body)?.[1];
  const type = /"type":\s*"(\w+_\w+)"/.exec(body)?.[1];
  return Number(code ?? STATUS_OF_TYPE[type ?? ''] ?? 500);
}

export function redact(text: string, { secrets }: ResponseOrigin): string {
  // Vendors also quote keys in part. A very short key is a placeholder, and part of many words.
  return secrets
    .filter((secret) => secret.length > 3)
    .reduce((shown, secret) => shown.replaceAll(secret, '[key]'), text)
    .replace(/\b(sk-|AIza|gsk_)[\w*.-]{4,}/g, '[key]');
}

/** Groq and OpenAI count input and output cap against the tokens of a minute, as a window does. */
function quotaIn(detail: string): Fault['limit'] {
  const [, ofOutput, size] = /(output )?tokens per min.{0,20}Limit (\d+)/i.exec(detail) ?? [];
  return size ? { of: ofOutput ? 'output' : 'window', size: Number(size) } : undefined;
}

function detailOf(body: string): string {
  const value = parseJson(body);
  if (value === undefined) return /^\s*</.test(body) ? '' : body.trim();
  return detailSchema.safeParse(Array.isArray(value) ? value[0] : value).data ?? body;
}

/** Such an error quotes the limit, and often the larger number that we sent. */
function outputLimitIn(detail: string): Fault['limit'] {
  if (!CAP.test(detail) || /\b(inputs?|prompt|messages|context length)\b/i.test(detail)) {
    return undefined;
  }
  if (!/too (large|high|big)|at most|maximum|range|less than|exceed|[<>]/i.test(detail)) {
    return undefined;
  }
  const sizes = (detail.match(/[\w.-]+/g) ?? []).map(Number).filter((size) => size >= 256);
  return { of: 'output', size: sizes.length > 0 ? Math.min(...sizes) : undefined };
}

function retryAfterOf({ headers, body }: HttpResponse, now: number): number | undefined {
  const header = headers['retry-after'] || undefined;
  const [, minutes = 0, amount, unit] =
    /(?:"retryDelay":\s*"|(?:try again|retry) in )(?:(\d+)m)?([\d.]+)(ms|s)/i.exec(
      body.slice(0, 8000),
    ) ?? [];
  const wait = [
    Number(headers['retry-after-ms']),
    Number(header) * 1000,
    Date.parse(header ?? '') - now,
    Number(minutes) * 60_000 + Number(amount) * (unit === 'ms' ? 1 : 1000),
  ].find(Number.isFinite);
  return wait === undefined ? undefined : Math.max(0, wait);
}

import { message } from '../../messages/message';
import { parseJson } from '../../util/json';
import type { Fault, Outcome, Tokens } from '../call';
import { classifyInnerError, REFUSAL, type ResponseOrigin } from '../faults';
import { estimateTokens } from '../tokens';
import { type Api, END_OF_STREAM, notAnApi } from './api';

const ABORTED: Fault = { kind: 'server', message: message('reply-aborted') };

/** Puts a reply together from the events of its stream. */
export class ReplyReader {
  isWhole = false;
  private text = '';
  private thoughts = '';
  private finish: string | undefined;
  private hasBegun = false;
  private error: Fault | undefined;
  private readonly told: Partial<Tokens> = {};

  constructor(
    private readonly api: Api,
    private readonly origin: ResponseOrigin,
  ) {}

  /** Returns the text and thoughts that the event added. A keep-alive adds none. */
  add(event: unknown): string {
    const delta =
      event === END_OF_STREAM ? { finish: this.finish ?? 'stop' } : this.api.read(event);
    if (!delta) {
      const json = JSON.stringify(event ?? null);
      if (/"(error|code)":[{"\d]/.test(json)) this.error ??= classifyInnerError(json, this.origin);
      return '';
    }
    const { text = '', thoughts = '', finish, isWhole = false, tokens = {} } = delta;
    this.hasBegun = true;
    this.isWhole = isWhole;
    this.text += text;
    this.thoughts += thoughts;
    // A refusal comes in pieces, and then ends like any reply.
    this.finish ||= finish || (isWhole ? 'stop' : undefined);
    for (const [name, count] of Object.entries(tokens) as [keyof Tokens, number?][]) {
      if (count !== undefined) this.told[name] = Math.max(this.told[name] ?? 0, count);
    }
    return thoughts + text;
  }

  /** `broken` is the transport's fault, if the stream did not reach its end. */
  outcome(broken?: Fault): Outcome {
    const { finish, thoughts } = this;
    // LM Studio can put constrained JSON where the reasoning belongs.
    const text = this.text === '' && parseJson(thoughts) instanceof Object ? thoughts : this.text;
    const reply = { text, tokens: this.tokens() };
    if (this.error) return { ...reply, fault: this.error };
    if (finish !== undefined) return { ...reply, ...readFinish(finish) };
    if (!this.hasBegun) return { ...reply, fault: broken ?? notAnApi(this.origin) };
    return { ...reply, fault: broken?.kind === 'timeout' ? broken : ABORTED };
  }

  /** Where the server has not told the output, as when a stream breaks, it is estimated. */
  private tokens(): Tokens | undefined {
    const { told } = this;
    const thought = estimateTokens(this.thoughts);
    const outputTokens =
      (this.finish !== undefined && told.outputTokens) ||
      Math.max(told.outputTokens ?? 0, thought + estimateTokens(this.text));
    if (outputTokens === 0 && !told.inputTokens) return undefined;
    const reasoningTokens = told.reasoningTokens || Math.min(thought, outputTokens);
    return { inputTokens: 0, cachedTokens: 0, ...told, outputTokens, reasoningTokens };
  }
}

/** Reads a reply among the results of a batch job. */
export function readWholeReply(api: Api, reply: unknown, origin: ResponseOrigin): Outcome {
  const reader = new ReplyReader(api, origin);
  reader.add(reply);
  return reader.outcome();
}

/** Reads a finish reason in any vendor's spelling. */
function readFinish(reason: string): Pick<Outcome, 'cut' | 'fault'> {
  if (/length|max.*token|token.*limit|^limit$|context.window|truncat/i.test(reason)) {
    return { cut: true };
  }
  if (/filter|refus|safety|sensitive|recitation|prohibited|block/i.test(reason)) {
    return { fault: REFUSAL };
  }
  return /error|abort|insufficient|fail/i.test(reason) ? { fault: ABORTED } : {};
}

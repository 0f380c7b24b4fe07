import type { Clock, Http } from '../src/host';
import { answer } from '../tests/support/stand-in/answer';
import { cpuSeconds } from './usage';

export const SECONDS_PER_REQUEST = 1;
export const TOKENS_PER_SECOND = 60;
export const CHARACTERS_PER_TOKEN = 4;

/** What crossed the wire, counted on the provider's side. */
export interface Traffic {
  requests: number;
  inputCharacters: number;
  outputCharacters: number;
  largestRequest: number;
  /** The sum of all requests' latencies, in seconds. */
  latency: number;
  /** The stand-in's own CPU time, in seconds. */
  cpu: number;
}

/** The stand-in model behind an `Http` that opens no socket, under the latency model above. */
export function modelledProvider(clock: Clock): { http: Http; traffic: Traffic } {
  const traffic = {
    requests: 0,
    inputCharacters: 0,
    outputCharacters: 0,
    largestRequest: 0,
    latency: 0,
    cpu: 0,
  };
  const respond = (status: number, body: unknown) => ({
    status,
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify(body),
  });

  const http: Http = async ({ url, body = '', signal }) => {
    if (!url.endsWith('/chat/completions'))
      return respond(404, { error: { message: 'Not found' } });

    const start = cpuSeconds();
    const { messages } = JSON.parse(Buffer.from(body).toString()) as {
      messages: { role: string; content: string }[];
    };
    const said = (role: string) => messages.find((message) => message.role === role)?.content ?? '';
    const content = answer(said('system'), said('user'));
    traffic.cpu += cpuSeconds() - start;

    const input = messages.reduce((sum, message) => sum + message.content.length, 0);
    const usage = {
      prompt_tokens: Math.ceil(input / CHARACTERS_PER_TOKEN),
      completion_tokens: Math.ceil(content.length / CHARACTERS_PER_TOKEN),
    };
    const latency = SECONDS_PER_REQUEST + usage.completion_tokens / TOKENS_PER_SECOND;
    traffic.requests++;
    traffic.inputCharacters += input;
    traffic.outputCharacters += content.length;
    traffic.largestRequest = Math.max(traffic.largestRequest, input);
    traffic.latency += latency;

    await clock.sleep(latency * 1000, signal);
    signal.throwIfAborted();
    const message = { role: 'assistant', content };
    return respond(200, { choices: [{ index: 0, message, finish_reason: 'stop' }], usage });
  };
  return { http, traffic };
}

import { answer } from './answer';
import type { Outgoing } from './listen';
import { piecesOf, STREAMS } from './streams';

export type Vendor = 'openai' | 'anthropic' | 'ollama';

export interface Call {
  body: any;
  headers: Record<string, any>;
  system: string;
  user: string;
  /** The cut reply that this call continues, or ''. */
  soFar: string;
  /** In Base64. */
  picture?: string;
  step: 'picture' | 'plan' | 'write' | 'ask';
  /** Whether it came as a line of a batch job. */
  batched: boolean;
}

export interface Misbehaviour extends Outgoing {
  /** In place of the answer. */
  text?: string;
  finish?: string;
  refusal?: string;
  /** A stream breaks off after the text: it ends, drops or hangs. */
  unfinished?: true;
  /** Answers in one piece, although a stream was asked for. */
  whole?: true;
}

export function callOf(body, headers, batched = false): Call {
  const textOf = (content) =>
    Array.isArray(content) ? content.map((part) => part.text).join('') : (content ?? '');
  const said = (...roles) => textOf(body.messages.find((it) => roles.includes(it.role))?.content);
  const system = textOf(body.system) || said('system', 'developer');
  const user = said('user');
  const picture = pictureIn(body.messages.find((it) => it.role === 'user'));
  const step = picture
    ? 'picture'
    : /^Topics wanted: /m.test(user)
      ? 'plan'
      : /^(Question: |<question>)/m.test(user)
        ? 'ask'
        : 'write';
  return { body, headers, system, user, picture, soFar: said('assistant'), step, batched };
}

/** The picture in a message of any vendor's form. */
function pictureIn({ content, images }: any = {}): string | undefined {
  const parts = Array.isArray(content) ? content : [];
  const found = parts.map((part) => part.image_url?.url.split(';base64,')[1] ?? part.source?.data);
  return images?.[0] ?? found.find(Boolean);
}

/** The stand-in cannot see, so it tells what it has of a picture: its size. */
function transcript(base64: string): string {
  return `The picture has ${Buffer.from(base64, 'base64').length} bytes.`;
}

/** What a well-behaved model says: the answer, or the rest of it. */
export function answerTo({ system, user, picture, soFar }: Call): string {
  const whole = picture ? transcript(picture) : answer(system, user);
  return whole.startsWith(soFar) ? whole.slice(soFar.length) : whole;
}

/** A reply in the vendor's documented form. */
export function replyTo(vendor: Vendor, call: Call, quirk: Misbehaviour = {}): Outgoing {
  if (quirk.body !== undefined || quirk.stream || (quirk.hang && !quirk.unfinished)) return quirk;
  if ((quirk.status ?? 200) >= 300) {
    return { ...quirk, body: { error: { message: `The stand-in answers ${quirk.status}.` } } };
  }
  const text = quirk.refusal ? '' : (quirk.text ?? answerTo(call));
  const input = Math.ceil((call.system.length + call.user.length + call.soFar.length) / 4);
  const output = Math.ceil(text.length / 4);
  const { model } = call.body;
  const bodies = {
    openai: {
      id: 'chatcmpl-stand-in',
      object: 'chat.completion',
      created: 0,
      model,
      choices: [
        {
          index: 0,
          message: { role: 'assistant', content: text || null, refusal: quirk.refusal ?? null },
          finish_reason: quirk.finish ?? 'stop',
        },
      ],
      usage: { prompt_tokens: input, completion_tokens: output, total_tokens: input + output },
    },
    anthropic: {
      id: 'msg_stand_in',
      type: 'message',
      role: 'assistant',
      model,
      content: text ? [{ type: 'text', text }] : [],
      stop_reason: quirk.refusal ? 'refusal' : (quirk.finish ?? 'end_turn'),
      usage: { input_tokens: input, output_tokens: output },
    },
    ollama: {
      model,
      message: { role: 'assistant', content: text },
      done: true,
      done_reason: quirk.finish ?? 'stop',
      prompt_eval_count: input,
      eval_count: output,
    },
  };
  const body = bodies[vendor];
  if (!call.body.stream || quirk.whole) return { ...quirk, body };
  const { start, text: pieces, end } = STREAMS[vendor](body, piecesOf(text), call.body);
  const events = [...start, ...pieces, ...(quirk.unfinished || quirk.drop ? [] : end)];
  const headers = vendor === 'ollama' ? { 'content-type': 'application/x-ndjson' } : undefined;
  return { headers, ...quirk, stream: [events.join('')] };
}

/** A reply as each vendor streams it: the events before the text, those of the text, and the rest. */

export const sse = (data, name?: string) =>
  `${name ? `event: ${name}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

export const piecesOf = (text: string): string[] => text.match(/[^]{1,200}/gu) ?? [];

export const STREAMS = {
  openai({ choices: [{ message, finish_reason }], usage, ...head }: any, pieces, request) {
    const chunk = (more) => sse({ ...head, object: 'chat.completion.chunk', ...more });
    const delta = (delta, finish_reason = null) =>
      chunk({ choices: [{ index: 0, delta, finish_reason }] });
    return {
      start: [delta({ role: 'assistant', content: '', refusal: message.refusal })],
      text: pieces.map((content) => delta({ content })),
      end: [
        delta({}, finish_reason),
        request.stream_options?.include_usage ? chunk({ choices: [], usage }) : '',
        'data: [DONE]\n\n',
      ],
    };
  },

  anthropic({ stop_reason, usage, ...head }: any, pieces) {
    const event = (type, more = {}) => sse({ type, ...more }, type);
    const message = {
      ...head,
      content: [],
      stop_reason: null,
      usage: { ...usage, output_tokens: 1 },
    };
    return {
      start: [
        event('message_start', { message }),
        event('content_block_start', { index: 0, content_block: { type: 'text', text: '' } }),
        event('ping'),
      ],
      text: pieces.map((text) =>
        event('content_block_delta', { index: 0, delta: { type: 'text_delta', text } }),
      ),
      end: [
        event('content_block_stop', { index: 0 }),
        event('message_delta', {
          delta: { stop_reason, stop_sequence: null },
          usage: { output_tokens: usage.output_tokens },
        }),
        event('message_stop'),
      ],
    };
  },

  ollama(last: any, pieces) {
    const line = (content, more) =>
      `${JSON.stringify({ ...more, message: { role: 'assistant', content } })}\n`;
    return {
      start: [],
      text: pieces.map((content) => line(content, { model: last.model, done: false })),
      end: [line('', last)],
    };
  },
};

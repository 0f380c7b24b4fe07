import fc from 'fast-check';
import { joinContinuation, jsonIn, withoutThinking } from '../../src/llm/reply-text';
import { OK, planRequest, httpError, request, setUp } from './support';

const TEXT = 'Feed the starter every 12 hours. [a1]\n\n## Storage\n\nKeep it at 4 °C. [b1]';

describe('a reply that is cut for length', () => {
  test.each([
    ['custom', 'length'],
    ['custom', 'LENGTH'],
    ['gemini', 'MAX_TOKENS'],
    ['zai', 'model_context_window_exceeded'],
    ['anthropic', 'max_tokens'],
    ['ollama', 'length'],
  ])('is continued (%s, %s), without the overlap', async (provider, finish) => {
    const { open, calls } = await setUp({ provider }, ({ soFar }) =>
      soFar ? { text: TEXT.slice(10) } : { text: TEXT.slice(0, 30), finish },
    );
    const session = await open();
    expect(await session.ask(request())).toEqual({ ok: true, text: TEXT });
    expect(calls[1].soFar).toBe(TEXT.slice(0, 30));
    expect(session.usage().write).toMatchObject({ requests: 2, continuations: 1, retries: 0 });
  });

  test.each([0, 1, 2, 3, 5, 8, 11])(
    'goes on from its last whole line, so that %i repeated characters garble nothing',
    async (repeated) => {
      const whole = 'Dug the beds. [a1]\nPlanted 1000 bulbs. [a2]';
      const { open } = await setUp({}, ({ soFar }) =>
        soFar
          ? { text: whole.slice(soFar.length - repeated) }
          : { text: whole.slice(0, whole.indexOf('0 bulbs')), finish: 'length' },
      );
      expect(await (await open()).ask(request())).toEqual({ ok: true, text: whole });
    },
  );

  test('keeps its first part when the continuation needs a retry', async () => {
    const script = [
      { text: TEXT.slice(0, 30), finish: 'length' },
      { status: 500 },
      { text: TEXT.slice(30) },
    ];
    const { open } = await setUp({}, (_, index) => script[index]);
    expect(await (await open()).ask(request())).toEqual({ ok: true, text: TEXT });
  });

  test('keeps its whole lines when the window has no room to continue', async () => {
    const { open } = await setUp({}, ({ soFar }) =>
      soFar
        ? httpError(400, 'The prompt is too long')
        : { text: 'One. [a1]\nTwo 1', finish: 'length' },
    );
    const session = await open();
    expect(await session.ask(request())).toEqual({ ok: true, text: 'One. [a1]' });
  });

  test('is given up, and worth halving, when it makes no progress', async () => {
    const { open, calls } = await setUp({}, () => ({
      text: 'The same words again',
      finish: 'length',
    }));
    const session = await open();
    const reply = await session.ask(request('two', { notes: ['a', 'b'] }));
    expect(reply).toMatchObject({ failure: { kind: 'cut', halve: true } });
    expect(calls).toHaveLength(2);
    expect(session.usage().total.discardedTokens).toBe(10);
  });

  test('is not continued once it is far longer than expected', async () => {
    const { open, calls } = await setUp({}, () => ({
      text: 'Again. [a1]\n'.repeat(400),
      finish: 'length',
    }));
    expect((await (await open()).ask(request())).ok).toBe(true);
    expect(calls).toHaveLength(1);
  });

  test('is not continued if it is still unusable at its expected length', async () => {
    const { open, calls } = await setUp({}, () => ({
      text: 'No marks here. '.repeat(40),
      finish: 'length',
    }));
    const reply = await (await open()).ask(request('notes', { usable: () => false }));
    expect(reply).toMatchObject({ failure: { kind: 'unusable' } });
    expect(calls).toHaveLength(1);
  });

  test('is asked again with more room if it is JSON, and never repaired', async () => {
    const { open, calls } = await setUp({}, () => ({
      text: '{"all":[{"a":1},{"a":',
      finish: 'length',
    }));
    expect(await (await open()).ask(planRequest())).toMatchObject({
      failure: { kind: 'cut', halve: true },
    });
    expect(calls.map(({ soFar }) => soFar)).toEqual(['', '']);
    expect(calls[1].body.max_tokens).toBe(calls[0].body.max_tokens * 2);
  });
});

describe('a temporary fault is retried', () => {
  const message = (fields) => ({ body: { choices: [{ message: fields, finish_reason: 'stop' }] } });
  test.each([
    ['an empty reply', { text: '' }],
    ['only a think block', { text: '<think>Hm.</think>\n' }],
    ['an unfinished think block', { text: '<think>Hm, so', finish: 'length' }],
    ['only reasoning', message({ content: null, reasoning_content: 'Hm.' })],
    [
      'an error inside HTTP 200',
      { body: { error: { code: 502, message: 'Provider returned error' } } },
    ],
    [
      'an error in the choice',
      { body: { choices: [{ message: { content: 'Ha' }, error: { code: 502 } }] } },
    ],
    ['a rate limit inside HTTP 200', { body: { error: { code: 429, message: 'Slow down' } } }],
    ['a network_error finish', { text: 'Ha', finish: 'network_error' }],
    ['a web page', { body: '<html>Gateway</html>' }],
    ['a dropped connection', { drop: true as const }],
    ['no answer', { hang: true as const }],
    [
      'an overloaded server',
      { status: 529, body: { type: 'error', error: { type: 'overloaded_error' } } },
    ],
  ])('%s', async (_, quirk) => {
    const { open } = await setUp({}, (_call, index) => (index === 0 ? quirk : undefined));
    const session = await open();
    expect(await session.ask(request())).toEqual(OK);
    expect(session.usage().total).toMatchObject({ requests: 2, retries: 1 });
  });
});

describe('an unusable reply', () => {
  test.each([
    ['refusal', { refusal: 'I cannot help with that.' }],
    ['refusal', { text: 'Par', finish: 'content_filter' }],
    [
      'refusal',
      httpError(400, 'The prompt triggered the content management policy.', {
        code: 'content_filter',
      }),
    ],
    ['refusal', { text: "I'm sorry, but I can't do that." }],
    ['unusable', { text: 'Lovely notes!' }],
  ])('is a failure of kind %s that is neither retried nor cached', async (kind, quirk) => {
    const { open, calls, host } = await setUp({}, () => quirk);
    const reply = await (await open()).ask(request('notes', { usable: () => false }));
    expect(reply).toMatchObject({ failure: { kind, halve: true } });
    expect(calls).toHaveLength(1);
    expect(await host.store.list('replies')).toEqual([]);
  });
});

describe('JSON', () => {
  test.each([
    '```json\n{"a":1}\n```',
    'Here is {the} result [1]:\n{"a":1}\nDone.',
    '<think>Maybe {"a":2}</think>{"a":1}',
    'Maybe {"a":2}\n</think>\n\n{"a":1}',
    '{"a":1} {"other":true}',
  ])('is found in %j', async (text) => {
    const { open } = await setUp({}, () => ({ text }));
    expect(await (await open()).ask(planRequest())).toEqual({ ok: true, text: '{"a":1}' });
  });

  test('is taken from the reasoning field, where LM Studio can put it', async () => {
    const choices = [
      { message: { content: '', reasoning_content: '{"a":1}' }, finish_reason: 'stop' },
    ];
    const { open } = await setUp({ provider: 'lmstudio' }, () => ({ body: { choices } }));
    expect(await (await open()).ask(planRequest())).toEqual({ ok: true, text: '{"a":1}' });
  });

  test('is found after a bracket that the prose never closes', () => {
    expect(jsonIn('Notes [n1, n2) go together:\n{"notes":[]}')).toEqual(['{"notes":[]}']);
  });

  test('is found whole, and never in a value that was cut', () => {
    const property = fc.property(
      fc.dictionary(fc.string(), fc.jsonValue()),
      fc.nat(),
      (value, at) => {
        const text = JSON.stringify(value);
        expect(jsonIn(`Sure: ${text}.`)).toEqual([text]);
        expect(jsonIn(text.slice(0, at % text.length))).toEqual([]);
      },
    );
    fc.assert(property, { seed: 4 });
  });
});

test('a think tag in the text of the notes stays', () => {
  const text = 'Models write this:\n<think>\nthoughts\n</think>\nand then answer.';
  expect(withoutThinking(text)).toBe(text);
});

test.each([
  ['Use 10', '0 g of flour', 'Use 100 g of flour'],
  ['One.\nKeep it', 'Keep it cold.', 'One.\nKeep it cold.'],
  ['Buried them', 'ied them up', 'Buried them up'],
  ['They were bur', 'buried', 'They were buried'],
  ['They were bring', 'ing it', 'They were bringing it'],
  ['Use 1, 1', ', 1 and 2', 'Use 1, 1, 1 and 2'],
  ['One. [a1]\n', '1]\nTwo.', 'One. [a1]\nTwo.'],
  ['One. [a1]', '## Two', 'One. [a1]\n\n## Two'],
  ['One.\n#', '## Two', 'One.\n### Two'],
  ['One.\n1', '1. Eleven', 'One.\n11. Eleven'],
])('%j and %j join as %j', (before, after, joined) => {
  expect(joinContinuation(before, after)).toBe(joined);
});

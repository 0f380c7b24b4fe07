import { build } from '../../src/compile/build';
import { hasPendingJobs } from '../../src/llm/jobs/record';
import { EXAMPLES, readFolder } from '../support/building';
import { answerTo } from '../support/stand-in/chat';
import type { Behave } from '../support/stand-in/server';
import { KEY, httpError, setUp } from './support';

const NOTES = readFolder(EXAMPLES);

async function vault(settings = {}, behave?: Behave) {
  const made = await setUp(settings, behave, NOTES);
  const { host } = made;
  return Object.assign(made, {
    build: (run = {}) => build(host, { settings: made.settings, apiKey: KEY, ...run }),
    /** The log is left out, since it tells what each build cost. */
    pages: () =>
      Object.fromEntries(
        [...host.vault].filter(([path, text]) => !(path in NOTES) && !/^kind: log$/m.test(text)),
      ),
  });
}

let undisturbed;
beforeAll(async () => {
  const { build, pages, calls } = await vault();
  expect((await build()).outcome).toBe('done');
  expect(calls.map(({ step }) => step)).toEqual(expect.arrayContaining(['plan', 'write']));
  undisturbed = {
    pages: pages(),
    calls: calls.length,
    instructions: [...new Set(calls.map(({ system }) => system))].sort(
      (a, b) => b.length - a.length,
    ),
  };
});

/** Misbehaves the first time that it sees each request. */
function onFirstTry(quirk): Behave {
  const seen = new Set();
  return (call) => (seen.has(call.user) ? undefined : seen.add(call.user) && quirk(call));
}
const rejects =
  (name): Behave =>
  ({ body }) =>
    name in body ? httpError(400, `Unsupported parameter: '${name}'`) : undefined;
const cutInThree: Behave = (call) => {
  const rest = answerTo(call);
  const third = Math.ceil((call.soFar.length + rest.length) / 3);
  if (call.step === 'plan') return undefined;
  const text = call.soFar.slice(-20) + rest.slice(0, third);
  return { text, finish: rest.length > third ? 'length' : undefined };
};
const breaksTwice: Behave = (call) => {
  const rest = answerTo(call);
  if (call.step === 'plan' || call.soFar.length > rest.length / 2) return undefined;
  return { text: rest.slice(0, rest.length * 0.6), drop: true };
};
/** Gemma refuses a system message. Without one, the stand-in finds its instructions here. */
function asGemma(): Behave {
  return (call) => {
    if (call.system) {
      return httpError(400, 'Developer instruction is not enabled for models/gemma-3-27b-it');
    }
    const system = undisturbed.instructions.find((it) => call.user.startsWith(it))!;
    return { text: answerTo({ ...call, system, user: call.user.slice(system.length + 2) }) };
  };
}

describe('the pages equal those of an undisturbed build', () => {
  test.each<[string, object, Behave | undefined]>([
    ['at Anthropic', { provider: 'anthropic' }, undefined],
    ['at Ollama', { provider: 'ollama' }, undefined],
    ['after cut replies', {}, cutInThree],
    ['after broken streams', {}, breaksTwice],
    ['after broken streams at Anthropic', { provider: 'anthropic' }, breaksTwice],
    ['after broken streams at Ollama', { provider: 'ollama' }, breaksTwice],
    ['where streams are forbidden', {}, rejects('stream')],
    ['where streams are ignored', {}, () => ({ whole: true })],
    ['without a system message', {}, asGemma()],
    [
      'after a gateway timed out once',
      {},
      (_, index) => (index === 0 ? { status: 524 } : undefined),
    ],
    [
      'with little credit',
      { provider: 'openrouter' },
      ({ body }) =>
        body.max_tokens > 12_000
          ? httpError(402, 'You requested up to 17000 tokens, but can only afford 12000.')
          : undefined,
    ],
    [
      'after cut JSON',
      {},
      onFirstTry(
        (call) => call.step === 'plan' && { text: answerTo(call).slice(0, 60), finish: 'length' },
      ),
    ],
    ['after empty replies', {}, onFirstTry(() => ({ text: '' }))],
    [
      'after errors inside HTTP 200',
      {},
      onFirstTry(() => ({ body: { error: { code: 502, message: 'Upstream' } } })),
    ],
    ['after server errors', {}, onFirstTry(() => ({ status: 503 }))],
    ['after dropped connections', {}, onFirstTry(() => ({ drop: true }))],
    ['after rate limits', {}, onFirstTry(() => ({ status: 429, headers: { 'retry-after': '3' } }))],
    ['after a timeout', {}, (_, index) => (index === 0 ? { hang: true } : undefined)],
    ['without response_format', {}, rejects('response_format')],
    ['without max_tokens', {}, rejects('max_tokens')],
    ['without temperature', {}, rejects('temperature')],
    ['without reasoning_effort', { reasoningEffort: 'low' }, rejects('reasoning_effort')],
    [
      'with think blocks and fences',
      {},
      (call) => ({
        text: `<think>So {"notes":[]}</think>\n${call.step === 'plan' ? `Here:\n\`\`\`json\n${answerTo(call)}\n\`\`\`` : answerTo(call)}`,
      }),
    ],
    ['through batch jobs with cut replies', { batchApi: true }, cutInThree],
    [
      'through batch jobs with failed lines',
      { batchApi: true },
      onFirstTry(() => ({ status: 500 })),
    ],
  ])('%s', async (_, settings, behave) => {
    const { build, pages } = await vault(settings, behave);
    expect((await build()).outcome).toBe('done');
    expect(pages()).toEqual(undisturbed.pages);
  });
});

test('an unchanged build makes no request of any kind, and stores nothing', async () => {
  const { build, server, host } = await vault({ provider: 'ollama' });
  await build();
  const before = [server.requests.length, new Map(host.stored)];
  await build();
  expect([server.requests.length, host.stored]).toEqual(before);
});

test('a capped build resumes without paying twice', async () => {
  const { build, pages, calls } = await vault();
  expect((await build({ maxRequests: 2 })).outcome).toBe('capped');
  await build();
  expect([pages(), calls.length]).toEqual([undisturbed.pages, undisturbed.calls]);
});

test('a window smaller than assumed costs no content', async () => {
  const { build } = await vault({}, ({ user }) =>
    user.length > 2500
      ? httpError(400, 'Too long', { code: 'context_length_exceeded' })
      : undefined,
  );
  expect(await build()).toMatchObject({ outcome: 'done', total: { passages: { merged: 0 } } });
});

test.each([true, false])(
  'a gateway that cuts large writes costs no content (streams: %s)',
  async (streams) => {
    const made = await vault({}, ({ step, user }) =>
      step === 'write' && user.length > 3000 ? { status: 524, body: '<html>' } : undefined,
    );
    made.streams = streams;
    expect(await made.build()).toMatchObject({
      outcome: 'done',
      total: { passages: { merged: 0 } },
    });
    expect(made.calls.some(({ step, user }) => step === 'write' && user.length > 3000)).toBe(true);
  },
);

test('a provider that never answers shows as waiting, and leaves merged pages within 5 minutes', async () => {
  const { build, elapsed, pages } = await vault({ model: 'o3' }, () => ({ hang: true }));
  const seen: any[] = [];
  const report = await build({ onProgress: (progress) => seen.push(progress) });
  expect(seen).toContainEqual(
    expect.objectContaining({
      done: 0,
      requests: 1,
      activity: expect.objectContaining({ state: 'waiting' }),
    }),
  );
  expect(report).toMatchObject({ outcome: 'fell-back', total: { passages: { woven: 0 } } });
  expect(report.rooms[0].failure?.message).toContain('--timeout');
  expect(Object.values(pages()).join()).toContain('kind: merged');
  expect(elapsed()).toBeLessThan(300_000);
});

test('a bad key gives merged pages and one message, and is in no file', async () => {
  const { build, host } = await vault({}, () => httpError(401, `Incorrect API key: ${KEY}`));
  const report = await build();
  expect(report).toMatchObject({ outcome: 'fell-back', total: { passages: { woven: 0 } } });
  expect(new Set(report.rooms.map(({ failure }) => failure?.message)).size).toBe(1);
  expect(JSON.stringify([report, [...host.vault], [...host.stored]])).not.toContain(KEY);
});

describe.each(['custom', 'anthropic'])('a batch build at %s', (provider) => {
  const settings = { provider, batchApi: true };

  test('takes a job for planning and a job for writing', async () => {
    const { build, pages, server, calls } = await vault(settings);
    const report = await build();
    expect(pages()).toEqual(undisturbed.pages);
    expect(server.batches.jobs).toHaveLength(2);
    expect([calls.length, report.usage.total.requests]).toEqual([
      undisturbed.calls,
      undisturbed.calls,
    ]);
  });

  test('survives a restart in every state, with merged pages meanwhile', async () => {
    const { build, pages, server, calls, host } = await vault(settings);
    server.batches.pollsNeeded = 2;
    expect(await build({ noWait: true })).toMatchObject({
      outcome: 'waiting',
      total: { passages: { woven: 0 } },
    });
    expect(Object.values(pages()).join()).toContain('kind: merged');
    while (await hasPendingJobs(host.store)) await build({ noWait: true });
    expect([pages(), calls.length]).toEqual([undisturbed.pages, undisturbed.calls]);
    expect(host.stored.has('jobs.json')).toBe(false);
  });

  test('whose submission is refused reports that, also when it does not wait', async () => {
    const { build, server } = await vault(settings);
    server.intercept = ({ method }) => (method === 'POST' ? httpError(401, 'Bad key') : undefined);
    expect((await build({ noWait: true })).outcome).toBe('fell-back');
  });

  test('that is cancelled resumes from what had finished', async () => {
    const { build, pages, server, calls } = await vault(settings);
    server.batches.pollsNeeded = 2;
    const controller = new AbortController();
    const onProgress = ({ job }) => job?.state === 'in-progress' && controller.abort();
    expect((await build({ signal: controller.signal, onProgress })).outcome).toBe('cancelled');
    expect(server.batches.jobs[0].state).toBe('cancelled');
    await build();
    expect([pages(), calls.length]).toEqual([undisturbed.pages, undisturbed.calls]);
  });

  test('never uses the reply for a note that was edited or opted out meanwhile', async () => {
    const { build, pages, host } = await vault(settings);
    host.vault.set('Desk/Lamp.md', 'The lamp takes a 40 W bulb.\n');
    host.vault.set('Safe/Code.md', 'The combination is zanzibar.\n');
    await build({ noWait: true });
    host.vault.set('Desk/Lamp.md', 'The lamp takes a 60 W bulb.\n');
    host.vault.set('Safe/Code.md', '---\nwiki: false\n---\nThe combination is zanzibar.\n');
    expect((await build()).outcome).toBe('done');
    const wiki = JSON.stringify(
      Object.entries(pages()).filter(([path]) => path.startsWith('Wiki/')),
    );
    expect(wiki).toContain('60 W bulb');
    expect(wiki).not.toContain('40 W bulb');
    expect(wiki + JSON.stringify([...host.stored])).not.toContain('zanzibar');
  });
});

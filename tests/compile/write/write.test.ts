import { writeAssignments } from '../../../src/compile/write/write';
import { settingsSchema } from '../../../src/settings';
import { statementsOf } from '../../../src/wiki/render/draft';
import { sourcesIn } from '../verify/page';

const sources = sourcesIn({
  feed: 'Feed the starter daily.\n\nRye flour makes it lively.\n\nKeep the jar warm.',
});
const REPLY = 'Feed the starter daily. [a1] Rye flour makes it dull. [a2] Keep the jar warm. [a3]';

async function write(reply, options = {}) {
  const assignment = {
    kind: 'page' as const,
    title: 'Starter',
    headings: [],
    sources,
    required: new Set(sources.map(({ passage }) => passage)),
  };
  const ask = async ({ usable }) =>
    (await usable(reply))
      ? { ok: true, text: reply }
      : { ok: false, failure: { kind: 'unusable', message: 'Unusable.', halve: false } };
  const { pages, ...rest } = await writeAssignments(
    [{ revisions: [assignment] }],
    {
      model: { budget: 10_000, ask } as any,
      settings: settingsSchema.parse({}),
      clock: { yieldToUi: async () => {} } as any,
      ...options,
    },
    (_, [result]) => result,
  );
  const [{ drafts, failed }] = pages;
  const statements = drafts.flatMap(({ blocks }) => blocks.flatMap(statementsOf));
  return { ...rest, failed, texts: statements.map(({ text }) => text) };
}

test('an asynchronous check sees all claims of a reply at once, and may drop some', async () => {
  const check = jest.fn(async (verdicts) =>
    verdicts.map((verdict) =>
      verdict.claim.text.includes('dull')
        ? { ...verdict, result: 'unrelated to its notes' }
        : verdict,
    ),
  );
  const { texts, dropped } = await write(REPLY, { check });
  expect(check.mock.calls.map(([verdicts]) => verdicts.length)).toEqual([3]);
  expect(texts).toEqual(['Feed the starter daily.', 'Keep the jar warm.']);
  expect(dropped).toEqual([{ text: 'Rye flour makes it dull.', reason: 'unrelated to its notes' }]);
});

test('an unusable reply fails its passages, and is not checked further', async () => {
  const check = jest.fn();
  const { failed, failure, dropped } = await write('Feed it 9 times. [a1]', { check });
  expect([failed.size, failure?.kind]).toEqual([3, 'unusable']);
  expect(dropped).toEqual([{ text: 'Feed it 9 times.', reason: 'unsourced number' }]);
  expect(check).not.toHaveBeenCalled();
});

test('the interface gets a turn for each claim', async () => {
  const turnsFor = async (reply) => {
    const yieldToUi = jest.fn(async () => {});
    await write(reply, { clock: { yieldToUi } });
    return yieldToUi.mock.calls.length;
  };
  const longer = REPLY + ' The jar is warm. [a3]'.repeat(20);
  expect((await turnsFor(longer)) - (await turnsFor(REPLY))).toBe(20);
});

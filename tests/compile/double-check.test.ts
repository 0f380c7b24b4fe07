import { preview } from '../../src/compile/preview';
import { openWiki } from '../../src/index';
import { workshop } from '../support/building';

const TRUE = 'Feed the starter with cold water in summer.';
const FLIPPED = 'Never feed the starter with cold water in summer.';
const NOTES = { 'Bread/Starter.md': `${TRUE}\n\nRye flour makes it lively.` };
const steps = (shop) => shop.calls.map(({ step }) => step).filter((step) => step !== 'plan');

/** Its model writes the opposite of one passage, and checks as `check` says. */
function flipping(settings = {}, check?) {
  const shop = workshop(NOTES, settings);
  shop.reply = ({ step }, answer) =>
    step === 'write' ? answer().replace(TRUE, FLIPPED) : step === 'check' ? check : undefined;
  return shop;
}

test('a changed meaning gives way to its passage, and only with the double check', async () => {
  const [plain, checked] = [flipping(), flipping({ doubleCheck: true })];
  await plain.build();
  expect([steps(plain), plain.text('topic').includes(FLIPPED)]).toEqual([['write'], true]);

  const { rooms, usage } = await checked.build();
  expect([steps(checked), usage.check.requests]).toEqual([['write', 'check'], 1]);
  expect(rooms[0].droppedStatements).toEqual([{ text: FLIPPED, reason: 'changed meaning' }]);
  expect(checked.text('topic').match(/.*cold water.*?\./g)).toEqual([TRUE]);
  // A sentence that was copied whole is not worth a check.
  expect(checked.calls.at(-1).user).not.toMatch(/<statement.*Rye flour/);
});

test('its reply is cached', async () => {
  const shop = flipping({ doubleCheck: true });
  await shop.build();
  for (const [path] of shop.pages()) shop.vault.delete(path);
  await shop.build();
  expect([shop.calls, shop.text('topic').includes(TRUE)]).toEqual([[], true]);
});

test("another model may check, within the build's limit on requests", async () => {
  const shop = flipping({ doubleCheck: true, checkModel: 'second' });
  const http = jest.spyOn(shop, 'http');
  expect((await shop.build({ maxRequests: 2 })).outcome).toBe('capped');
  const { usage } = await shop.build();
  const posts = http.mock.calls.filter(([{ method }]) => method === 'POST');
  expect(posts.map(([{ body }]) => JSON.parse(body).model)).toEqual([
    'stand-in',
    'stand-in',
    'second',
  ]);
  expect([usage.total.requests, shop.text('topic').includes(FLIPPED)]).toEqual([1, false]);
});

test.each([500, 'Looks fine.', '{"failed":["s99"]}'])(
  'a check that answers %j costs no page, and is reported',
  async (answer) => {
    const shop = flipping({ doubleCheck: true }, answer);
    const { outcome, notices, total } = await shop.build();
    expect([outcome, total.passages.woven]).toEqual(['done', 2]);
    expect(notices).toEqual([expect.stringMatching(/^The double check failed, so 2 statements/)]);
  },
);

test('the preview gives its price, and counts it in once it is on', async () => {
  const shop = flipping({ inputPrice: 10, outputPrice: 30 });
  const [off, on] = await Promise.all(
    [false, true].map((doubleCheck) => preview(shop, { settings: shop.settings({ doubleCheck }) })),
  );
  expect(off.doubleCheck).toMatchObject({ isOn: false, requests: 1, model: 'stand-in' });
  expect(off.doubleCheck!.cost).toBeGreaterThan(0);
  expect(on.total.requests).toBe(off.total.requests + 1);
  expect(on.total.cost).toBeCloseTo(off.total.cost! + off.doubleCheck!.cost!, 9);
});

describe('an audit', () => {
  test('finds a changed meaning on a built page, and changes nothing', async () => {
    const shop = flipping();
    await shop.build();
    const write = jest.spyOn(shop.store, 'write');
    shop.calls.length = shop.writes.length = 0;
    const wiki = openWiki(shop, shop.settings({ doubleCheck: true }));
    expect([(await wiki.check()).ok, shop.calls]).toEqual([true, []]);

    const { ok, findings } = await wiki.check({ doubleCheck: true });
    expect([ok, shop.writes, write.mock.calls]).toEqual([false, [], []]);
    expect(findings).toMatchObject([
      {
        kind: 'changed-meaning',
        notes: ['Bread/Starter.md'],
        message: expect.stringContaining(FLIPPED),
      },
    ]);
  });

  test('does not pass if the model fails', async () => {
    const shop = flipping({}, 500);
    await shop.build();
    const { ok, findings } = await openWiki(shop, shop.settings()).check({ doubleCheck: true });
    expect([ok, findings.map(({ kind }) => kind)]).toEqual([false, ['unchecked']]);
  });

  test('sends nothing of a note that has opted out', async () => {
    const shop = flipping();
    await shop.build();
    shop.edit('Bread/Starter.md', /^/, '---\nwiki: false\n---\n');
    shop.calls.length = 0;
    await openWiki(shop, shop.settings()).check({ doubleCheck: true });
    expect(shop.calls).toEqual([]);
  });
});

import { check } from '../../src/check/check';
import { undo } from '../../src/compile/operations/undo';
import { openVault, takeSnapshot } from '../../src/compile/read/snapshot';
import { sharedPages } from '../../src/search/pages';
import { openPage } from '../../src/wiki/page/page';
import { matchPieces } from '../../src/wiki/page/section';
import { workshop } from '../support/building';
import { MERGES, sync } from '../support/devices';
import { madeUpNote, madeUpVault, word, wordsIn } from '../support/made-up-notes';

const pathOf = (n) => `Shed/${madeUpNote(n).name}.md`;
const MINE = 'Worth a look.';
const SET_ASIDE = /\n## To compare\n(\n>.*|\n)*/;

/** The stand-in copies its notes. This one words each sentence its own way, as a real model does. */
const rewording = ({ step }, answer) =>
  step === 'write'
    ? answer()
        .replace(/ needs (\d+)/g, ' takes $1')
        .replace(/Keep the/g, 'Always keep the')
    : undefined;

async function built(reply?, settings = {}) {
  const shop = workshop(madeUpVault({ Shed: 9 }), {
    batchSize: 3,
    rewritePageAt: 100,
    ...settings,
  });
  shop.reply = reply;
  await shop.build();
  const copy = () =>
    Object.assign(workshop(Object.fromEntries(shop.vault), shop.settings()), { reply });
  return { shop, copy };
}

const pageOf = (shop, n) => shop.pageWith(`${word(n * 10)} `);
const hoursOf = (shop, n, text = shop.text('topic', 'merged')) =>
  [...text.matchAll(new RegExp(`${word(n * 10)} \\w+ (\\d+) hours`, 'g'))].map(([, hours]) =>
    Number(hours),
  );
const setHours = (shop, n, hours) => shop.edit(pathOf(n), /\d+ hours/, `${hours} hours`);
const problems = async (shop) =>
  (await check(shop, shop.settings())).findings.filter(({ severity }) => severity === 'problem');

/** Each device wrote a lead for its own edit, so one that knows of both may still be asked for. */
const sectionsAsked = (shop) =>
  shop.calls.flatMap(({ step, user }) =>
    step === 'write' ? (user.match(/<part .*kind="(?!lead).*/g) ?? []) : step,
  );

/** Nothing is left to compare, each lead is as a model wrote it, and each page has one entry. */
function expectClean(shop) {
  expect(shop.text()).not.toContain('[!warning]');
  for (const [, text] of shop.pages('topic'))
    expect(text).toMatch(/\n---\n\nCovers \w+ \w+(; \w+ \w+)*\.(\[\^\w{4}\])+\n\n%%wiki.*\n\n## /);
  const leads = shop.text('topic').match(/Covers .*?\./g) ?? [];
  for (const kind of shop.pages('overview').length > 0 ? ['index', 'overview'] : ['index'])
    expect((shop.text(kind).match(/Covers .*/g) ?? []).sort()).toEqual(leads.sort());
}

/** What counts as the user's on the pages and listings. */
async function handEdits(shop) {
  const { wiki } = await openVault(shop, shop.settings());
  return wiki
    .pagesThat('isChecked')
    .flatMap((page) => openPage(page).sections.flatMap((section) => matchPieces(section)))
    .flatMap(({ piece, fingerprint }) => (fingerprint ? [] : piece.text));
}

/** Each passage of each note stands once, and nothing else of the kind. */
function expectEachOnce(shop, text = shop.text('topic', 'merged')) {
  const notes = [...shop.vault].filter(
    ([path, own]) => path.startsWith('Shed/') && !own.includes('wiki: false'),
  );
  const inText = (own) =>
    wordsIn(own)
      .filter((each) => !each.endsWith('ru'))
      .sort();
  expect(inText(text)).toEqual(inText(notes.map(([, own]) => own).join('\n')));
}

async function expectFollowsNotes(shop, [a, b]) {
  setHours(shop, a, 333);
  setHours(shop, b, 444);
  await shop.build();
  expect([hoursOf(shop, a), hoursOf(shop, b)]).toEqual([[333], [444]]);
  shop.vault.delete(pathOf(a));
  shop.edit(pathOf(b), /^/, '---\nwiki: false\n---\n');
  await shop.build();
  expectEachOnce(shop);
  expect(await problems(shop)).toEqual([]);
  await shop.build();
  expect([shop.calls, shop.writes]).toEqual([[], []]);
}

/** Two notes on one page: in one section, or in two. */
function pairIn(shop, together) {
  const sectionOf = (n) => {
    const page = pageOf(shop, n);
    const sections = shop.vault.get(page).split(/^%%wiki.*/m);
    return [page, sections.findIndex((text) => text.includes(`${word(n * 10)} `))];
  };
  const all = [...Array(9).keys()].reverse();
  const pairs = all.flatMap((a) => all.filter((b) => b < a).map((b) => [a, b]));
  return pairs.find((pair) => {
    const [[page, i], [other, j]] = pair.map(sectionOf);
    return page === other && (i === j) === together;
  })!;
}

async function merged(
  name,
  {
    together = false,
    reply = undefined as any,
    settings = {},
    change = setHours as any,
    replies = [reply, reply],
  },
) {
  const { shop, copy } = await built(reply, settings);
  const pair = pairIn(shop, together);
  shop.edit(pageOf(shop, pair[0]), `\`\`\`sh\nservice ${word(pair[0] * 10 + 2)}`, `${MINE}\n\n$&`);
  const [base, other] = [new Map(shop.vault), copy()];
  [shop.reply, other.reply] = replies;
  change(shop, pair[0], 777);
  change(other, pair[1], 888);
  await Promise.all([shop.build(), other.build()]);
  sync(shop.vault, base, other.vault, MERGES[name]);
  return { shop, pair, path: pageOf(shop, pair[0]) };
}

describe.each(Object.keys(MERGES))('two builds merged by %s', (name) => {
  test.each([
    ['in two sections', { reply: rewording }],
    ['in one section', { together: true }],
    ['on a merged page', { settings: { model: '' } }],
  ])('after edits %s need no section written again, and the page goes on', async (_, options) => {
    const { shop, pair } = await merged(name, options);
    await shop.build();
    expect(sectionsAsked(shop)).toEqual([]);
    expectClean(shop);
    expect(pair.map((n) => hoursOf(shop, n))).toEqual([[777], [888]]);
    expectEachOnce(shop);
    expect(shop.text()).not.toMatch(/^[<=>|]{7}|wiki:|%%/m);
    expect(await problems(shop)).toEqual([]);
    await expectFollowsNotes(shop, pair);
    expect(shop.text().split(MINE)).toHaveLength(2);
  });

  test('after each added a note have each once', async () => {
    const change = (shop, n) => shop.vault.set(pathOf(n + 12), madeUpNote(n + 12).text);
    const { shop, pair } = await merged(name, { change });
    await shop.build();
    expect(sectionsAsked(shop)).toEqual([]);
    expectClean(shop);
    expectEachOnce(shop);
    await expectFollowsNotes(
      shop,
      pair.map((n) => n + 12),
    );
  });

  test('after a model reworded one section twice leave no old value as current', async () => {
    const { shop, pair } = await merged(name, { together: true, reply: rewording });
    await shop.build();
    expectClean(shop);
    // That merge drops the other device's sentence, so that nothing is left to take it from.
    expect(sectionsAsked(shop)).toHaveLength(name === 'ours' ? 1 : 0);
    expectEachOnce(shop);
    await expectFollowsNotes(shop, pair);
  });

  test.each([0, 1])('keep nothing of note %d if it opts out before the next build', async (i) => {
    const { shop, pair } = await merged(name, {});
    shop.edit(pathOf(pair[i]), /^/, '---\nwiki: false\n---\n');
    await shop.build();
    expectClean(shop);
    for (const own of wordsIn(`${pathOf(pair[i])} ${shop.vault.get(pathOf(pair[i]))}`))
      expect(shop.text()).not.toContain(own);
  });
});

describe('where each device words the unchanged passages of a section its own way', () => {
  const wording = (from, to) => (call, answer) =>
    call.step === 'write' ? answer().replaceAll(from, to) : undefined;
  const WORDINGS = {
    'in other paragraphs': [wording(' needs ', ' takes '), wording('Keep the', 'Always keep the')],
    'in the same paragraphs': [wording(' needs ', ' takes '), wording(' needs ', ' wants ')],
    'on this device alone': [wording('Keep the', 'Always keep the'), undefined],
  };
  // The limits that docs/pages.md gives: the first looks just like hand edits, the second is garbled.
  const LIMITS = ['ours,in other paragraphs', 'characters,in the same paragraphs'];
  // These drop or garble one device's sentence or state, so the section is written again.
  const ASKED_AGAIN = [
    'ours,in the same paragraphs',
    'ours,on this device alone',
    'theirs,in the same paragraphs',
    'characters,in other paragraphs',
  ];
  const cases = Object.keys(WORDINGS)
    .flatMap((how) => Object.keys(MERGES).map((name) => [name, how]))
    .filter((each) => !LIMITS.includes(each.join()));

  test.each(cases)('merged by %s, %s, none passes for an edit or is lost', async (name, how) => {
    const { shop, pair } = await merged(name, { together: true, replies: WORDINGS[how] });
    await shop.build();
    if (ASKED_AGAIN.includes(`${name},${how}`)) expect(sectionsAsked(shop)).toHaveLength(1);
    else expect(shop.calls).toEqual([]);
    expectClean(shop);
    expectEachOnce(shop);
    expect(await handEdits(shop)).toEqual([MINE]);
    expect(await problems(shop)).toEqual([]);
    await expectFollowsNotes(shop, pair);
    expectClean(shop);
  });

  test('a device without that history asks again, and loses nothing', async () => {
    const replies = WORDINGS['in other paragraphs'];
    const { shop } = await merged('markers', { together: true, replies });
    shop.stored.clear();
    await shop.build();
    expectClean(shop);
    expectEachOnce(shop);
    expect(await handEdits(shop)).toEqual([MINE]);
  });

  test('a sentence that the user changed since the build stays, in the place of ours', async () => {
    const replies = WORDINGS['in the same paragraphs'];
    const { shop, pair, path } = await merged('union', { together: true, replies });
    shop.edit(path, 'takes 777 hours', 'takes 777 long hours');
    await shop.build();
    expect(shop.text('topic').match(/777.*?hours/g)).toEqual(['777 long hours']);
    expect(hoursOf(shop, pair[1])).toEqual([888]);
  });
});

describe('after a merge by characters', () => {
  const entryOf = (page) => new RegExp(`(${page.slice(0, -3)}\\|.*?\\]\\]: ).*`);
  const optOut = (shop, n) => shop.edit(pathOf(n), /^/, '---\nwiki: false\n---\n');

  test("a page's words that strayed into another page's entry go", async () => {
    const { shop, pair, path } = await merged('characters', {});
    const [other] = shop.pages('topic').find(([own]) => own !== path);
    shop.edit('Wiki/Index.md', entryOf(other), `$1Covers ${word(pair[1] * 10)}.`);
    await shop.build();
    expectClean(shop);
  });

  test('a garbled entry that no history explains loses the words of a note that opts out', async () => {
    const { shop } = await built();
    const [n] = pairIn(shop, false);
    shop.edit(
      'Wiki/Index.md',
      entryOf(pageOf(shop, n)),
      `$1Grudgingly covers ${word(n * 10)} twice.`,
    );
    optOut(shop, n);
    await shop.build();
    expect(shop.text('index')).toContain(']]: Grudgingly covers … twice.');
  });

  /** A page with a callout that cites one note, and has a word of note `n`. */
  async function withSplicedCallout() {
    const { shop, pair, path } = await merged('characters', {});
    const [n] = [...Array(9).keys()].filter(
      (it) => !pair.includes(it) && pageOf(shop, it) === path,
    );
    const mark = new RegExp(`${word(pair[0] * 10)} .*?(\\[\\^\\w+\\])`).exec(
      shop.vault.get(path),
    )![1];
    shop.edit(path, 'Covers', `Grudgingly ${word(n * 10)}.${mark} Covers`);
    await shop.build();
    const [callout] = SET_ASIDE.exec(shop.vault.get(path))!;
    expect(callout).toContain(word(n * 10));
    return { shop, n, callout };
  }

  test.each(['a page', 'a listing'])(
    "so does a callout on %s into which another note's words were spliced",
    async (place) => {
      const { shop, n, callout } = await withSplicedCallout();
      if (place === 'a listing') shop.edit('Wiki/Index.md', /\n%% room-wiki/, `${callout}$&`);
      optOut(shop, n);
      await shop.build();
      expect(shop.text()).not.toContain(word(n * 10));
      expect(shop.text(place === 'a page' ? 'topic' : 'index')).toContain('Grudgingly');
    },
  );

  test('what was set aside is not served to agents', async () => {
    const { shop } = await withSplicedCallout();
    const snapshot = await takeSnapshot(shop, { settings: shop.settings() });
    const served = (await sharedPages(snapshot, shop.clock)).map((page) => page.text()).join();
    expect(served).toContain('777 hours');
    expect(served).not.toMatch(/Grudgingly|To compare/);
  });

  test.each([', ', ', [[Wiki/Sh'])(
    'a day of changes that was cut off at %j is made anew',
    async (end) => {
      const { shop } = await built();
      const index = shop.text('index');
      shop.edit('Wiki/Index.md', /^(- 2026-03-01: .*?\]\]).*/m, `$1${end}`);
      await shop.build();
      expect(shop.text('index')).toBe(index);
    },
  );

  test('a page that lost the end of its properties is taken up in place', async () => {
    const { shop, pair, path } = await merged('characters', {});
    const { length } = shop.pages();
    shop.edit(path, /agent: .*\n---\n\n/, 'agent: stand-i');
    await shop.build();
    expect([shop.pages().length, await problems(shop)]).toEqual([length, []]);
    expect(shop.vault.get(path)).toContain('\nagent: stand-in\n---\n');
    await expectFollowsNotes(shop, pair);
  });
});

describe('in a lead that a merge by characters garbled', () => {
  test("the user's own sentence stays where it is", async () => {
    const { shop, path } = await merged('characters', {});
    shop.edit(path, 'Covers', `${MINE}\n\nCovers`);
    await shop.build();
    expect(shop.text().split(MINE)).toHaveLength(3);
    expect(shop.text()).not.toContain('[!warning]');
  });

  test('a sentence with a word that no device wrote is set aside, on the page alone', async () => {
    const { shop, path } = await merged('characters', {});
    shop.edit(path, 'Covers', 'Grudgingly covers');
    await shop.build();
    expect(SET_ASIDE.exec(shop.vault.get(path))![0]).toContain('Grudgingly');
    shop.edit(path, SET_ASIDE, '\n');
    expectClean(shop);
  });
});

describe("an index entry that a merge kept with the other device's state", () => {
  async function withTheirEntry() {
    const { shop } = await built();
    const [n] = pairIn(shop, false);
    const [state] = shop.vault.get('Wiki/Index.md').match(/^%%wiki.*h:Shed%%/m);
    setHours(shop, n, 777);
    await shop.build();
    shop.edit('Wiki/Index.md', /^%%wiki.*h:Shed%%/m, state);
    return { shop, n };
  }

  test('follows its page, also where that changes in the very next build', async () => {
    const { shop, n } = await withTheirEntry();
    shop.edit(pathOf(n), /^/, '---\nwiki: false\n---\n');
    await shop.build();
    expectClean(shop);
  });

  test('is told from one that the user reworded, which stays', async () => {
    const { shop, n } = await withTheirEntry();
    shop.edit('Wiki/Index.md', /(Orchard\]\]: ).*/, '$1My trees.');
    shop.vault.delete(pathOf(n));
    await shop.build();
    expect(shop.text('index').match(/Orchard\]\]: .*/g)).toEqual(['Orchard]]: My trees.']);
    expect(shop.text('index')).not.toContain(madeUpNote(n).name);
  });
});

test.each(Object.keys(MERGES))(
  'merged by %s, a lead that is true to both edits stays, and nothing is asked',
  async (name) => {
    const change = (shop, n, hours) => shop.edit(pathOf(n), `--level ${n}`, `--level ${hours}`);
    const { shop } = await merged(name, { change });
    await shop.build();
    expect(shop.calls).toEqual([]);
    expect(shop.text().match(/--level (777|888)/g)).toHaveLength(2);
  },
);

test('conflict markers fail the check, and the build that removes them says so', async () => {
  const { shop, path } = await merged('markers', { together: true });
  const conflicted = shop.vault.get(path);
  const message = expect.stringContaining('conflict markers');
  expect(await problems(shop)).toContainEqual(expect.objectContaining({ page: path, message }));
  expect((await shop.build()).notices).toContainEqual(message);
  await undo(shop, shop.settings());
  expect(shop.vault.get(path)).toBe(conflicted);
});

test("conflict markers and state in a note's code are only text", async () => {
  const { shop: other } = await built();
  const quoted = other.pages('topic')[0][1].match(/^%%.*/gm)!.join('\n');
  const code = `\`\`\`\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n${quoted}\n\`\`\``;
  const shop = workshop({ 'Git/Merging.md': `A conflict looks like this:\n\n${code}\n` });
  await shop.build();
  const { notices } = await shop.build();
  expect([notices, shop.writes, await problems(shop)]).toEqual([[], [], []]);
  expect(shop.text('topic')).toContain(code);
});

describe('a page whose state is lost or damaged is taken up in place', () => {
  const DAMAGE = {
    "the page's line is gone": [/^%% room-wiki.*\n/m, ''],
    "the page's line is cut": [/.{9} %%\n$/, ''],
    'every checksum is wrong': [/^%%wiki:.../gm, '%%wiki:000'],
    "a section's line is gone": [/^%%wiki.*\n\n(?![^]*^%%wiki.*;h:(?!Rel))/m, ''],
  } as const;

  test.each(Object.keys(DAMAGE))('with no request, where %s', async (name) => {
    const { shop } = await built(name.includes('section') ? undefined : rewording);
    const pair = pairIn(shop, false);
    const path = pageOf(shop, pair[0]);
    const [pages, text] = [shop.pages().length, shop.text('topic')];
    shop.edit(path, DAMAGE[name][0], DAMAGE[name][1]);
    const { notices } = await shop.build();
    expect(notices).toEqual([expect.stringContaining(`${path} was damaged`)]);
    expect([shop.calls, shop.pages().length, shop.text('topic')]).toEqual([[], pages, text]);
    await expectFollowsNotes(shop, pair);
  });

  async function stateless(reply?, settings?) {
    const { shop } = await built(reply, settings);
    const [n, other] = pairIn(shop, false);
    const path = pageOf(shop, n);
    shop.edit(path, /^%%.*\n\n?/gm, '');
    shop.edit(path, /\n## /, `\n## Mine\n\n${MINE}\n\n## `);
    return { shop, path, n, other };
  }

  test.each([
    ['a written page', undefined, {}],
    ['a reworded page', rewording, {}],
    ['a merged page', undefined, { model: '' }],
  ])(
    '%s with no state says each thing once, and keeps what is uncited',
    async (_, reply, settings) => {
      const { shop, path, n, other } = await stateless(reply, settings);
      const pages = shop.pages().map(([own]) => own);
      await shop.build();
      expect(shop.pages().map(([own]) => own)).toEqual(pages);
      expectEachOnce(shop, shop.text('topic', 'merged').replace(SET_ASIDE, ''));
      shop.vault.set(path, shop.vault.get(path).replace(SET_ASIDE, '\n'));
      await expectFollowsNotes(shop, [n, other]);
      expect(shop.vault.get(path)).toContain(`## Mine\n\n${MINE}`);
    },
  );

  test.each([[{}], [{ model: '' }]])(
    'cited text that no note holds is set aside, until its note opts out',
    async (settings) => {
      const { shop, path, n } = await stateless(undefined, settings);
      setHours(shop, n, 777);
      const { notices } = await shop.build();
      expect(notices).toContainEqual(expect.stringContaining('“To compare”'));
      const [aside] = SET_ASIDE.exec(shop.vault.get(path))!;
      expect(hoursOf(shop, n, aside)).toEqual([100 + n]);
      expect(aside).toContain(`[[${pathOf(n).replace('.md', '')}]]`);
      expect(hoursOf(shop, n, shop.text().replace(SET_ASIDE, ''))).toEqual([777]);
      expect(await problems(shop)).toMatchObject([{ kind: 'collision', page: path }]);

      shop.edit(pathOf(n), /^/, '---\nwiki: false\n---\n');
      await shop.build();
      expect(shop.text()).not.toContain(word(n * 10));
    },
  );
});

test.each([[{}], [{ model: '' }]])(
  'a section that is deleted with its line stays deleted',
  async (settings) => {
    const { shop } = await built(undefined, settings);
    const [n] = pairIn(shop, false);
    const path = pageOf(shop, n);
    const blocks = shop.vault.get(path).split(/(?<=^%%wiki.*\n\n)/m);
    shop.vault.set(path, blocks.filter((text) => !text.includes(`${word(n * 10)} `)).join(''));
    await shop.build();
    await shop.build();
    expect([shop.calls, shop.writes, hoursOf(shop, n)]).toEqual([[], [], []]);
    expect(await problems(shop)).toContainEqual(
      expect.objectContaining({ kind: 'lost-text', notes: [pathOf(n)] }),
    );
  },
);

import { check } from '../../src/check/check';
import { undo } from '../../src/compile/operations/undo';
import { preview } from '../../src/compile/preview';
import { proseWords } from '../../src/compile/request/size';
import { workshop } from '../support/building';
import { madeUpNote, madeUpVault, word, wordsIn } from '../support/made-up-notes';

const KITCHEN = 'Wiki/Subjects/Kitchen (wiki).md';
const NOTES = {
  'Projects/Kitchen.md': 'The kitchen gets new units.\n\nThe worktops will be oak.',
  'Projects/Migration.md': 'The migration moves billing to Postgres.',
  'Daily/10/2026-10-04.md':
    '- Kitchen: the plumber came.\n- Migration: the cutover is on 2026-11-07.\n- It rained all day.',
  'Daily/11/2026-11-02.md':
    '- Migration: the staging import passed.\n- Kitchen: the tiles arrived.\n- I slept badly.',
};

async function built(files = {}, settings = {}) {
  const shop = workshop({ ...NOTES, ...files }, { grouping: 'subjects', ...settings });
  await shop.build();
  return shop;
}

const writes = (shop) => shop.calls.filter(({ step }) => step === 'write');
const sent = (shop) => shop.calls.map(({ user }) => user).join('\n');
const partsOf = (shop, title) =>
  writes(shop).flatMap(({ user }) =>
    [...user.matchAll(/<part n="\d+" kind="(\w+)" title="(.*?)">([^]*?)<\/part>/g)]
      .filter((part) => part[2] === title)
      .map(([, kind, , text]) => ({ kind, text })),
  );
const leadOf = (page) => page.split('\n---\n')[1].split('\n## ')[0];
const day = (n) => new Date(Date.UTC(2027, 0, 1 + n * 7)).toISOString().slice(0, 10);

/** Plans each numbered passage by the first rule whose words it has. */
function planning(rules: [words: string, topic: string, section?: string][], join = {}) {
  return ({ step, user }) => {
    if (step !== 'plan') return undefined;
    const names = [...user.matchAll(/^(s\d+)\. (.*)/gm)];
    if (names.length > 0) {
      const renamed = names.flatMap(([, id, line]) =>
        Object.entries(join).flatMap(([start, name]) =>
          line.startsWith(start) ? { id, name } : [],
        ),
      );
      return JSON.stringify({ renamed });
    }
    const notes = [...user.matchAll(/<note id="(\w+)"[^>]*>\n([^]*?)<\/note>/g)].flatMap(
      ([, id, body]) =>
        [...body.matchAll(/^\((\d+)\) (.*)/gm)].map(([, n, text]) => {
          const [, topic = '', section = ''] = rules.find(([words]) => text.includes(words)) ?? [];
          return { id: `${id}:${n}`, topic, section };
        }),
    );
    const subjects = rules.map(([, name]) => ({ name, about: 'a thing' }));
    return notes.length > 0 ? JSON.stringify({ subjects, notes }) : undefined;
  };
}

describe('grouped by subject', () => {
  test('a subject has one page, with its passages from every room and no others', async () => {
    const shop = workshop(NOTES, { grouping: 'subjects' });
    const { rooms, total } = await shop.build();
    const page = shop.vault.get(KITCHEN);
    expect(page).toMatch(/oak[^]*plumber[^]*tiles/);
    expect(page).not.toMatch(/cutover|rained/);
    expect(page).not.toMatch(/^%% room-wiki 1 /m);
    expect(shop.pageWith('It rained')).toBe('Wiki/Daily/10/Daily 10 (other notes).md');
    expect(rooms.map(({ state, pages }) => [state, pages.includes(KITCHEN)])).toEqual(
      Array(3).fill(['current', true]),
    );
    expect(total.passages).toEqual({ woven: 9, verbatim: 0, merged: 0 });
    expect((await check(shop, shop.settings())).findings).toEqual([]);
    await shop.build();
    expect([shop.calls, shop.writes]).toEqual([[], []]);
  });

  test('grouped by folder, no request mixes rooms', async () => {
    const shop = await built({}, { grouping: 'folders' });
    const marks = [/oak|billing/, /plumber|cutover|rained/, /staging|tiles|slept/];
    for (const { user } of shop.calls)
      expect(marks.filter((mark) => mark.test(user))).toHaveLength(1);
    expect(shop.pages().filter(([path]) => path.includes('Subjects'))).toEqual([]);
  });

  test('with no model, or a failing one, every room gets its merged page', async () => {
    for (const model of ['', 'stand-in']) {
      const shop = Object.assign(workshop(NOTES, { grouping: 'subjects', model }), {
        reply: () => 401,
      });
      const { total } = await shop.build();
      expect([shop.pages('merged').length, total.passages.merged]).toEqual([3, 9]);
    }
  });

  test("when a subject's page fails, the rooms that feed it say so and keep its passages", async () => {
    const shop = workshop(NOTES, { grouping: 'subjects' });
    shop.reply = ({ user }) => (user.includes('title="Kitchen"') ? 'No.' : undefined);
    const { rooms } = await shop.build();
    expect(rooms.map(({ state }) => state)).toEqual(['failed', 'failed', 'failed']);
    expect(shop.text('merged')).toMatch(/plumber/);
    expect(shop.text('merged')).not.toMatch(/rained|staging/);
    shop.reply = undefined;
    await shop.build({ settings: { model: 'another' } });
    expect(shop.pages('merged')).toEqual([]);
  });

  test('a rename or a move to another room costs nothing, and an edit one request', async () => {
    const shop = await built();
    shop.move('Projects/Kitchen.md', 'Archive/Kitchen.md');
    await shop.build();
    expect(shop.calls).toEqual([]);
    expect(shop.vault.get(KITCHEN)).toContain('[[Archive/Kitchen');
    shop.edit('Daily/10/2026-10-04.md', 'the plumber', 'the joiner');
    await shop.build();
    expect(shop.calls.map(({ step }) => step)).toEqual(['write']);
    expect(shop.vault.get(KITCHEN)).toContain('joiner');
    expect(shop.text()).not.toContain('plumber');
  });

  test("a line added to a day's note goes to its own subject", async () => {
    const shop = await built();
    shop.edit('Daily/10/2026-10-04.md', /$/, '\n- Kitchen: the sink is ordered.');
    await shop.build();
    expect(shop.vault.get(KITCHEN)).toContain('sink is ordered');
  });

  test('an opted-out note leaves every page that it fed', async () => {
    const shop = await built();
    shop.edit('Daily/10/2026-10-04.md', /^/, '---\nwiki: false\n---\n');
    await shop.build({ settings: { model: '' } });
    expect([shop.text(), ...shop.stored.values()].join()).not.toMatch(/plumber|cutover|rained/);
    expect(shop.vault.get(KITCHEN)).toContain('tiles');
  });

  test('a deleted page comes back with no plan', async () => {
    const shop = await built();
    shop.vault.delete(KITCHEN);
    await shop.build();
    expect(shop.calls.filter(({ step }) => step === 'plan')).toEqual([]);
    expect(shop.vault.get(KITCHEN)).toMatch(/oak[^]*plumber[^]*tiles/);
  });

  test('a limited run sends nothing from outside its limits, and marks the page stale', async () => {
    const shop = await built();
    shop.vault.set('Daily/12/2026-12-01.md', '- Kitchen: the worktops are granite.');
    shop.reply = planning([['Kitchen', 'Kitchen']]);
    await shop.build({ scope: { rooms: ['Daily/12'] } });
    expect(sent(shop)).not.toMatch(/oak|units|plumber|tiles|Migration|2026-1[01]/);
    expect(shop.vault.get(KITCHEN)).toMatch(/status: stale[^]*granite/);
    await shop.build();
    expect(shop.vault.get(KITCHEN)).toContain('status: current');
    expect(leadOf(shop.vault.get(KITCHEN))).toContain('2026-12-01');
  });

  test('the preview counts the requests, and writes nothing', async () => {
    const shop = workshop(NOTES, { grouping: 'subjects' });
    const { total } = await preview(shop, { settings: shop.settings() });
    expect([shop.calls, shop.writes, shop.stored.size]).toEqual([[], [], 0]);
    await shop.build();
    expect(total.requests).toBe(shop.calls.length);
  });

  test('a build that is stopped again and again pays for nothing twice', async () => {
    const whole = await built();
    const shop = workshop(NOTES, { grouping: 'subjects' });
    let requests = 0;
    for (let outcome = ''; outcome !== 'done'; requests += shop.calls.length) {
      ({ outcome } = await shop.build({ maxRequests: 1 }));
    }
    expect(requests).toBe(whole.calls.length);
    expect(
      shop
        .pages('topic')
        .map(([path]) => path)
        .sort(),
    ).toEqual(
      whole
        .pages('topic')
        .map(([path]) => path)
        .sort(),
    );
    expect(shop.stored.has('plan.json')).toBe(false);
  });
});

test('an age that opens a note is no list number, and may be retold', async () => {
  const shop = workshop({ 'People/Dad.md': '83. On his own and staying put.' });
  shop.reply = ({ step }) =>
    step === 'write' ? 'Dad, 83, is on his own and staying put. [a1]' : undefined;
  await shop.build();
  expect(shop.text('topic')).toContain('Dad, 83,');
});

describe('naming subjects', () => {
  const days = (room, lines: string[], from = 0) =>
    Object.fromEntries(lines.map((line, n) => [`${room}/${day(from + n)}.md`, `- ${line}`]));
  const files = {
    ...days('Home', [
      'Sam fitted the sink.',
      'Sam fitted the door.',
      'Sam fitted a shelf.',
      'The Skoda rattles.',
      'The Skoda is due.',
    ]),
    ...days(
      'Work',
      [
        'Sam shipped the import.',
        'Sam shipped a fix.',
        'Sam shipped the app.',
        'The car made me late.',
      ],
      9,
    ),
  };
  const rules: any = [
    ['Sam', 'Sam'],
    ['Skoda', 'Skoda'],
    ['car', 'Car'],
  ];
  const subjects = (shop) =>
    shop
      .pages('topic')
      .flatMap(([path]) => /Subjects\/(.*)\.md/.exec(path)?.[1] ?? [])
      .sort();

  test('the join makes one subject of two names, and two of one', async () => {
    const shop = workshop(files, { grouping: 'subjects' });
    shop.reply = planning(rules, { Skoda: 'Car', 'Sam (Home': 'Sam the fitter' });
    await shop.build();
    expect(subjects(shop)).toEqual(['Car', 'Sam', 'Sam the fitter']);
    expect(shop.pageWith('rattles')).toBe(shop.pageWith('made me late'));
  });

  test('if the join fails, equal names decide', async () => {
    const shop = workshop(files, { grouping: 'subjects' });
    shop.reply = (call) => (/^s1\. /m.test(call.user) ? 'No.' : planning(rules)(call));
    expect((await shop.build()).outcome).toBe('done');
    expect(subjects(shop)).toEqual(['Sam']);
  });

  test('a subject gets its page once it has enough, with what was said of it before', async () => {
    const shop = workshop({}, { grouping: 'subjects' });
    shop.reply = planning(rules);
    for (const [n, line] of ['The car rattles.', 'The car is due.', 'The car is sold.'].entries()) {
      expect(subjects(shop)).toEqual([]);
      shop.vault.set(`Month ${n}/${day(n)}.md`, `- ${line}\n- It rained.`);
      await shop.build();
      if (n < 2) expect(shop.calls.length).toBeLessThanOrEqual(3);
    }
    // The earlier months' leads rested on what has moved, and the car may be sold by now.
    for (const month of ['Month 0', 'Month 1']) {
      const [lead, ...others] = partsOf(shop, `${month} (other notes)`);
      expect([lead.kind, lead.text.includes('car'), others]).toEqual(['lead', false, []]);
    }
    expect(shop.calls.map(({ step }) => step)).toEqual(['plan', 'write', 'write', 'write']);
    expect(shop.vault.get('Wiki/Subjects/Car.md')).toMatch(/rattles[^]*due[^]*sold/);
    expect((await shop.build()).total.passages.woven).toBe(6);
  });

  test.each(['subjects', 'folders'])(
    'by %s, three people are not a page called People',
    async (grouping) => {
      const people = ['Ann Lee', 'Bo Park', 'Cy Diaz'].map((name) => [
        `People/${name}.md`,
        `${name} called.`,
      ]);
      const shop = workshop(Object.fromEntries(people), { grouping });
      await shop.build();
      expect(
        shop
          .text('topic')
          .match(/(?<=^title: ).*/gm)!
          .sort(),
      ).toEqual(['Ann Lee', 'Bo Park', 'Cy Diaz']);
    },
  );
});

describe('new text is woven in', () => {
  test('its section is written from all its passages in date order, and the lead with it', async () => {
    const shop = await built();
    shop.vault.set('Daily/09/2026-09-20.md', '- Kitchen: the plumber is booked.');
    await shop.build();
    const parts = partsOf(shop, 'Kitchen');
    expect(parts.map(({ kind }) => kind)).toEqual(['lead', 'sections']);
    expect(parts[0].text).toMatch(/booked[^]*tiles/);
    expect(parts[1].text).toMatch(/oak[^]*booked[^]*came[^]*tiles/);
  });

  test('so is another section that it may overturn, which sees it as context', async () => {
    const lines = [
      'Budget: we can spend 900 pounds on granite.',
      'Tiles: the tiler starts in March.',
      'Floor: it needs levelling before anything.',
      'Paint: white for the walls and the ceiling.',
    ];
    const files = lines.map((line, n) => [`Days/${day(n)}.md`, `- ${line}`]);
    const shop = workshop(Object.fromEntries(files), { grouping: 'subjects' });
    shop.reply = planning(
      ['Budget', 'Tiles', 'Floor', 'Paint'].map((name) => [name, 'Kitchen', name]),
    );
    await shop.build();
    shop.vault.set(`Days/${day(4)}.md`, '- Floor: so the tiler starts in May.');
    await shop.build();
    const sections = partsOf(shop, 'Kitchen').filter(({ kind }) => kind === 'sections');
    expect(sections).toHaveLength(2);
    expect(sections[0].text).toMatch(/<context>\w+<\/context>[^]*March[^]*May/);
    expect(sections[1].text).toMatch(/levelling[^]*May/);
  });

  test('if the lead cannot be written, the page says that it is stale', async () => {
    const shop = await built();
    shop.vault.set('Daily/12/2026-12-01.md', '- Kitchen: the worktops are granite.');
    shop.reply = ({ user }) => (user.includes('kind="lead"') ? 'No.' : undefined);
    await shop.build();
    expect(shop.vault.get(KITCHEN)).toMatch(/status: stale[^]*granite/);
  });

  test('the lead of a subject too large for a request is written from its newest notes', async () => {
    const days = Array.from({ length: 40 }, (_, n) => [
      `Days/${day(n)}.md`,
      `- Kitchen: a ${word(n)} came.`,
    ]);
    const shop = await built(Object.fromEntries(days));
    expect(leadOf(shop.vault.get(KITCHEN))).toContain(day(39));
    for (const { user } of shop.calls)
      expect(new Set(user.match(/<note .*?name=".*?"/g)).size).toBeLessThanOrEqual(25);
  });
});

describe("news that goes to another subject's page", () => {
  const VACANCY = 'Wiki/Subjects/Vacancy.md';
  const DAYS = [
    '- Hiring: the advert is out.\n- Hiring: nine people applied.',
    '- Hiring: Ines accepted, and starts on 4 May.',
    '- Ines now starts on 18 May.\n- Ines wants a standing desk.',
    '- Ines sent a bank form.',
  ].map((text, n) => [`Days/${day(n)}.md`, text]);

  /** Each lead gives the latest day in May that it is shown, and the sections place the rest. */
  function write(request) {
    const parts = [...request.matchAll(/<part n="(\d+)" kind="(\w+)"([^]*?)<\/part>/g)];
    const texts = parts.map(([, n, kind, text]) => {
      const [, id, date] = [...text.matchAll(/^\[(\w+)\] .* (\d+ May)/gm)].at(-1) ?? [];
      const ids = text.match(/(?<=^\[)\w+/gm).join(', ');
      const lead = kind === 'sections' ? '' : `Ines starts on ${date}. [${id}]`;
      return `<part n="${n}">\n${lead}\n\n${kind === 'lead' ? '' : `## News\n\n{{${ids}}}`}`;
    });
    return texts.join('\n');
  }

  async function lived(...builds) {
    const shop = workshop({}, { grouping: 'subjects' });
    const plan = planning([
      ['Hiring', 'Vacancy'],
      ['Ines Roth', 'Ines Roth'],
      ['Ines', 'Ines'],
    ]);
    shop.reply = (call) => (call.step === 'write' ? write(call.user) : plan(call));
    for (const notes of builds) {
      for (const [path, text] of notes) shop.vault.set(path, text);
      await shop.build();
    }
    return shop;
  }

  test('has a lead that it may overturn written again, in the same request', async () => {
    const shop = await lived(DAYS.slice(0, 2), DAYS.slice(2));
    const [lead] = partsOf(shop, 'Vacancy');
    expect([lead.kind, writes(shop).length]).toEqual(['lead', 1]);
    expect(lead.text).toMatch(/4 May[^]*18 May/);
    expect(lead.text).not.toMatch(/desk|bank/);
    expect(leadOf(shop.vault.get(VACANCY))).toContain('18 May');
    expect((await check(shop, shop.settings())).findings).toEqual([]);
    await shop.build();
    expect([shop.calls, shop.writes]).toEqual([[], []]);
  });

  test('is followed where the earlier note has only a part of the name', async () => {
    const hired = [DAYS[0][0], '- Hiring: Ines Roth applied.\n- Hiring: nine others did.'];
    const moved = [DAYS[2][0], '- Ines Roth now starts on 18 May.\n- Ines Roth wants a desk.'];
    const more = [DAYS[3][0], '- Ines Roth sent a bank form.'];
    const shop = await lived([hired, DAYS[1], moved, more]);
    expect(partsOf(shop, 'Vacancy')[0].text).toMatch(/<context>[^]*4 May[^]*18 May/);
  });

  test('is shown to a page that is written for the first time', async () => {
    const [page] = partsOf(await lived(DAYS), 'Vacancy');
    expect(page.text).toMatch(/<context>\w+<\/context>[^]*4 May[^]*18 May/);
  });

  test('costs nothing where it is on another matter', async () => {
    const shop = await lived(DAYS, [[`Days/${day(4)}.md`, '- Ines likes green tea.']]);
    expect([partsOf(shop, 'Ines').length > 0, partsOf(shop, 'Vacancy')]).toEqual([true, []]);
  });

  test('leaves both pages when its note opts out', async () => {
    const shop = await lived(DAYS.slice(0, 2), DAYS.slice(2));
    shop.edit(DAYS[2][0], /^/, '---\nwiki: false\n---\n');
    await shop.build({ settings: { model: '' } });
    expect(shop.text()).not.toContain('18 May');
  });
});

describe('pages stay a readable size', () => {
  const longest = (shop) =>
    Math.max(
      ...shop
        .pages('topic')
        .map(([, text]) => proseWords(text.split('\n---\n')[1].split('\n[^')[0])),
    );
  const filler = (n) =>
    Array.from({ length: 25 }, (_, i) => ` It has part ${n}.${i} now.`).join('');

  test('long notes make several pages', async () => {
    const notes = Array.from({ length: 15 }, (_, n) => [
      `Help/Guide ${word(n)}.md`,
      Array.from(
        { length: 6 },
        (_, i) => `This guide has a ${word(n * 10 + i + 100)}.${filler(n * 10 + i)}`,
      ).join('\n\n'),
    ]);
    const shop = workshop(Object.fromEntries(notes));
    await shop.build();
    expect(longest(shop)).toBeLessThanOrEqual(2500);
  });

  test('a long history rolls into pages by period, and the name and the edits stay', async () => {
    const shop = await built();
    shop.edit(KITCHEN, 'will be oak.', 'will be oak. My own remark.');
    for (let n = 0; n < 40; n++) {
      shop.vault.set(`Days/${day(n)}.md`, `- Kitchen: a ${word(n)} came.${filler(n)}`);
      if (n % 2) await shop.build();
    }
    expect(longest(shop)).toBeLessThanOrEqual(2500);
    expect(shop.vault.get(KITCHEN)).toContain('My own remark.');
    expect(shop.vault.get(KITCHEN)).toContain(word(39));
    expect(shop.pages('topic').map(([path]) => path)).toContainEqual(
      expect.stringMatching(/Kitchen \(2027-\d\d – 2027-\d\d\)\.md$/),
    );
    expect(wordsIn(shop.text('topic')).sort()).toEqual(
      Array.from({ length: 40 }, (_, n) => word(n)).sort(),
    );
  });

  test('a room that grows note by note ends up with about the pages of a fresh build', async () => {
    const shop = workshop(madeUpVault({ Shed: 2 }));
    for (let n = 2; n < 62; n++) {
      await shop.build();
      shop.vault.set(`Shed/${madeUpNote(n).name}.md`, madeUpNote(n).text);
    }
    await shop.build();
    const fresh = workshop(madeUpVault({ Shed: 62 }));
    await fresh.build();
    expect(Math.abs(shop.pages('topic').length - fresh.pages('topic').length)).toBeLessThanOrEqual(
      1,
    );
  });
});

describe('changing the grouping', () => {
  test.each([
    ['folders', 'subjects'],
    ['subjects', 'folders'],
  ])('from %s to %s keeps edits, and can be undone', async (from, grouping) => {
    const shop = await built({}, { grouping: from });
    shop.edit(shop.pageWith('tiles arrived'), 'tiles arrived.', 'tiles arrived. My own remark.');
    const before = new Map(shop.vault);
    const { total } = await shop.build({ settings: { grouping } });
    expect(shop.pageWith('plumber').includes('Subjects')).toBe(grouping === 'subjects');
    expect(shop.text('topic')).toContain('My own remark.');
    expect(total.passages).toEqual({ woven: 9, verbatim: 0, merged: 0 });
    await shop.build({ settings: { grouping } });
    expect([shop.calls, shop.writes]).toEqual([[], []]);
    await undo(shop, shop.settings());
    expect(new Map(shop.vault)).toEqual(before);
  });

  test('a failing provider leaves the pages as they were', async () => {
    const shop = await built({}, { grouping: 'folders' });
    const before = shop.pages('topic');
    shop.reply = ({ user }) => (user.includes('title="Kitchen"') ? 401 : undefined);
    expect((await shop.build({ settings: { grouping: 'subjects' } })).outcome).toBe('fell-back');
    expect(shop.pages('topic')).toEqual(before);
  });
});

test('a passage told in two sections is not taken for a merge of two versions', async () => {
  const shop = workshop({
    'Home/Kitchen.md': 'The plumber charges 480 pounds. The tiles come from Porto in 12 boxes.',
  });
  shop.reply = ({ step }) =>
    step === 'write'
      ? '<part n="1">\n## Plumbing\n\nThe plumber charges 480 pounds. [a1]\n\n## Tiles\n\nThe tiles come from Porto in 12 boxes. [a1]\n</part>'
      : undefined;
  await shop.build();
  expect(shop.text('topic')).toMatch(/## Plumbing[^]*480[^]*## Tiles[^]*Porto/);
  expect((await check(shop, shop.settings())).findings).toEqual([]);
  await shop.build();
  expect([shop.calls, shop.writes]).toEqual([[], []]);
});

import { undo } from '../../src/compile/operations/undo';
import { onePageFor, workshop } from '../support/building';

const PAGE = 'Wiki/Baking/Baking.md';
const NOTES = {
  'Baking/Aroma.md': 'Bread smells best when warm.',
  'Baking/Oven.md': 'Preheat the oven to 250 degrees.\n\nSteam helps the crust.',
  'Baking/Starter.md': 'Feed the starter every 12 hours.\n\nKeep the jar loosely covered.',
  'Baking/Zelda.md':
    'Stolen flour sits in the garage.\n\n| Sack | Price |\n|-|-|\n| stolen rye | 3 |',
};

/** A model that gives each note a section. `say` and `head` let it word things anew each time. */
async function built(files = {}, { say = (text, _) => text, head = (name, _) => name } = {}) {
  const shop = workshop({ ...NOTES, ...files });
  let round = 0;
  const sectionsOf = (notes) =>
    notes.flatMap(([, name, body]) => {
      const passages = [...body.matchAll(/^\[(\w+)\] (.*)/gm)].map(([, id, text]) =>
        text === 'exhibit' ? `{{${id}}}` : `${say(text, round)} [${id}]`,
      );
      return [`## ${head(name, body)}`, ...passages];
    });
  shop.reply = ({ step, user }) => {
    if (step === 'plan') return onePageFor(user);
    round++;
    const parts = [...user.matchAll(/^(<part n="\d+") kind="(\w+)"([^]*?)^<\/part>/gm)];
    const blocks = parts.flatMap(([, tag, kind, body]) => {
      const notes = [...body.matchAll(/^<note name="(.*?)".*\n([^]*?)^<\/note>/gm)];
      return [`${tag}>`, ...(kind === 'lead' ? [] : sectionsOf(notes))];
    });
    return blocks.join('\n\n');
  };
  await shop.build();
  return Object.assign(shop, {
    page: () => shop.vault.get(PAGE) as string,
    optOut: (path) => shop.edit(path, /^/, '---\nwiki: false\n---\n'),
    everything: () => [shop.text(), ...shop.stored.values()].join('\n'),
  });
}

describe('a note that changes', () => {
  test('the order of its passages changes the page', async () => {
    const steps = (a, b) =>
      `On staging run:\n\n\`\`\`\n${a}\n\`\`\`\n\nOn production run:\n\n\`\`\`\n${b}\n\`\`\``;
    const shop = await built({ 'Baking/Deploy.md': steps('wipe', 'migrate') });
    shop.vault.set('Baking/Deploy.md', steps('migrate', 'wipe'));
    await shop.build();
    expect(shop.calls).toHaveLength(1);
    expect(shop.page()).toMatch(/staging[^]*migrate[^]*production[^]*wipe/);
  });

  test('the heading that a link leads to changes the link', async () => {
    const shop = await built({ 'Baking/Tip.md': 'Read [[Oven#Steam|this]] first.' });
    shop.edit('Baking/Tip.md', '#Steam', '#Heat');
    await shop.build();
    expect(shop.page()).toContain('[[Baking/Oven#Heat|this]]');
  });

  test('a link from a deleted note to another is not taken for a rename', async () => {
    const people = Object.fromEntries(
      ['Ann', 'Bob', 'Cy'].map((name) => [`People/${name}.md`, `Meet ${name}.`]),
    );
    const shop = await built({
      ...people,
      'Baking/Rye.md': 'Rye is from [[Ann]].',
      'Baking/Salt.md': 'Salt is from [[Ann]].',
    });
    shop.vault.delete('People/Ann.md');
    shop.edit('Baking/Rye.md', 'Ann', 'Bob');
    shop.edit('Baking/Salt.md', 'Ann', 'Cy');
    await shop.build();
    expect(shop.page()).toMatch(/Rye is from \[\[People\/Bob[^]*Salt is from \[\[People\/Cy/);
  });

  test('its name is followed also by a link that Obsidian shortened', async () => {
    const shop = await built({ 'Baking/Tip.md': 'Read [[Oven]] first.' });
    shop.edit(PAGE, 'Read [[Baking/Oven|Oven]]', 'Read [[Oven]]');
    shop.move('Baking/Oven.md', 'Baking/Stove.md');
    await shop.build();
    expect(shop.page()).toContain('Read [[Baking/Stove]]');
  });

  test('its subject changes the heading', async () => {
    const head = (name, body) =>
      name === 'Starter' ? `Feeding the ${/Feed the (\w+)/.exec(body)![1]}` : name;
    const shop = await built({}, { head });
    shop.edit('Baking/Starter.md', 'the starter', 'the levain');
    await shop.build();
    expect(shop.page().match(/^## Feeding.*/gm)).toEqual(['## Feeding the levain']);
  });

  test("a number takes it out of the page's title", async () => {
    const files = Object.fromEntries(
      [...'abcdefgh'].map((name) => [`Db/${name}.md`, `Tune ${name}x on Postgres 14.`]),
    );
    const shop = workshop(files);
    shop.reply = ({ step }, answer) =>
      step === 'plan'
        ? answer().replace(/"topic":".*?"/g, '"topic":"Postgres 14 tuning"')
        : undefined;
    await shop.build();
    for (const path of Object.keys(files)) shop.edit(path, '14', '16');
    await shop.build();
    expect(shop.text('index')).toContain('[[Wiki/Db/Postgres 14 tuning|Postgres tuning]]');
  });
});

test('a page follows its renamed room although the old name is used again', async () => {
  const shop = await built();
  for (const path of Object.keys(NOTES)) shop.move(path, path.replace('Baking', 'Archive'));
  shop.vault.set('Baking/New.md', 'Scones need cold butter.');
  await shop.build();
  expect(shop.calls.map(({ user }) => user.match(/^<note /gm).length)).toEqual([1, 1]);
  expect(shop.vault.get('Wiki/Archive/Baking.md')).toContain('Steam helps');
});

describe('the user', () => {
  const rewrite = (shop) => {
    shop.edit('Baking/Starter.md', '12 hours', '8 hours');
    return shop.build();
  };

  test('may repeat a heading further up', async () => {
    const shop = await built();
    shop.edit(PAGE, '## Aroma', '## Starter\n\nMy own thoughts.\n\n## Aroma');
    await rewrite(shop);
    expect(shop.page()).toMatch(/## Starter\n\nMy own thoughts\.\n\n## Aroma[^]*8 hours/);
    expect(shop.page()).not.toMatch(/12 hours|\[!warning/);
  });

  test('who moved a sentence is not left with its old fact', async () => {
    const shop = await built();
    const [line] = /Feed the starter.*\n\n/.exec(shop.page())!;
    shop.vault.set(
      PAGE,
      shop.page().replace(line, '').replace('Steam helps', `${line}Steam helps`),
    );
    await rewrite(shop);
    expect(shop.page()).toContain('8 hours');
    expect(shop.page()).not.toContain('12 hours');
  });

  test('who deleted a sentence is told when it is back in other words', async () => {
    const shop = await built({}, { say: (text, round) => (round > 1 ? `Always: ${text}` : text) });
    shop.edit(PAGE, /Keep the jar.*\n\n/, '');
    await rewrite(shop);
    expect(shop.page()).toMatch(
      /8 hours.*\n\n> .*\n> You deleted text here.*\n\nAlways: Keep the jar/,
    );
  });

  test("keeps a table of their own when a note's table goes", async () => {
    const shop = await built();
    const table = '| Day | Result |\n| --- | --- |\n| Monday | flat |';
    shop.edit(PAGE, '## Oven', `${table}\n\n## Oven`);
    shop.vault.delete('Baking/Zelda.md');
    await shop.build();
    expect(shop.page()).toContain(table);
    expect(shop.page()).not.toContain('stolen');
  });

  test('may change a sentence that we linked to another page', async () => {
    const shop = await built({
      'Garden Herbs/Basil.md': 'Basil likes sun.',
      'Baking/Starter.md': 'Feed it every 12 hours.\n\nAdd garden herbs at the end.',
    });
    shop.edit(PAGE, '|garden herbs]] at the end', '|garden herbs]] at the very end');
    await rewrite(shop);
    expect(shop.page().match(/at the.*end/g)).toEqual(['at the very end']);
    expect(shop.page()).not.toMatch(/12 hours|\[!warning/);
  });
});

describe('an opted-out note leaves no trace', () => {
  test.each([
    [
      'in a table that an editor padded',
      '|-|-|\n| stolen rye | 3 |',
      '| --- | --- |\n| stolen rye |   3 |',
      [],
    ],
    [
      'in a sentence that the user only made bold',
      'Stolen flour sits',
      '**Stolen** flour sits',
      [],
    ],
    [
      'in a sentence that the user added to',
      'in the garage',
      'in the garage (ask Sam)',
      ['… (ask Sam)'],
    ],
  ])('%s', async (_, from, to, own) => {
    const shop = await built();
    shop.edit(PAGE, from, to);
    shop.optOut('Baking/Zelda.md');
    await shop.build();
    expect(shop.everything()).not.toMatch(/stolen|garage/i);
    for (const words of own) expect(shop.page()).toContain(words);
  });

  test('in code that the user added a line to', async () => {
    const shop = await built({ 'Baking/Zelda.md': 'Run this.\n\n```\nopen garage\n```' });
    shop.edit(PAGE, 'open garage\n', 'open garage\nwash hands\n');
    shop.optOut('Baking/Zelda.md');
    await shop.build();
    expect(shop.everything()).not.toContain('garage');
    expect(shop.page()).toContain('```\nwash hands\n```');
  });

  test('in the heading of a section that it shared, with no model', async () => {
    const shop = await built({}, { head: () => 'Stolen flour' });
    shop.vault.set('Wiki/Index (conflicted copy).md', shop.vault.get('Wiki/Index.md'));
    shop.optOut('Baking/Zelda.md');
    await shop.build({ settings: { model: '' } });
    expect(shop.everything()).not.toMatch(/stolen/i);
  });

  test('in a sentence whose link to another page Obsidian rewrote', async () => {
    const shop = await built({
      'Garden Herbs/Basil.md': 'Basil likes sun.',
      'Baking/Zelda.md': 'Stolen garden herbs dry here.',
    });
    shop.move('Wiki/Garden Herbs/Garden Herbs.md', 'Wiki/Garden Herbs/Greens.md');
    shop.edit(PAGE, /\[\[Wiki[^\]]*\|garden herbs\]\]/, '[[Greens]]');
    shop.optOut('Baking/Zelda.md');
    const { notices } = await shop.build();
    expect([shop.everything().match(/stolen/i), notices]).toEqual([null, []]);
  });

  test('after it was edited and moved to an excluded folder, also on undo', async () => {
    const shop = await built();
    shop.edit('Baking/Zelda.md', 'sits', 'lies');
    shop.move('Baking/Zelda.md', 'Private/Zelda.md');
    await shop.build({ settings: { exclusions: ['Private'] } });
    await undo(shop, shop.settings({ exclusions: ['Private'] }));
    expect(shop.everything()).not.toMatch(/stolen/i);
  });
});

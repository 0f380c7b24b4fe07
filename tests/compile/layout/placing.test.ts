import { pageFor } from '../verify/page';

const WARNING = '> [!warning] This destroys your history';
const steps =
  '1. Stop the service.\n2. Run the script:\n   ```sh\n   restore\n   ```\n3. Start it again.';
const withoutMarks = ({ text }) => text.replace(/\[\^\w+\]/g, '');
const STEPS =
  '1. Stop the service.\n2. Run the script:\n\n   ```sh\n   restore\n   ```\n\n3. Start it again.';

test.each([
  '{{a1-a4}}',
  '1. Stop the service. [a1]\n2. Run the script: [a2]\n\n{{a3}}\n\n3. Start it again. [a4]',
  '1. Stop the service. [a1]\n\n{{a2}}\n\n3. Start it again. [a4]',
])('code stands at its step, whether that is placed or retold: %j', (reply) => {
  const page = pageFor({ a: steps }, `## Restoring\n\n${reply}`);
  expect([withoutMarks(page), page.verbatim]).toEqual([`## Restoring\n\n${STEPS}`, []]);
});

test('a callout that was retold elsewhere stays a callout, beside what it governs', () => {
  const notes = { a: `Reset the branch.\n\n${WARNING}`, b: 'Stashing shelves changes.' };
  const reply =
    '## Reset\nReset the branch. [a1]\n## Stash\nStashing shelves changes. [b1] It destroys history. [a2]';
  expect(withoutMarks(pageFor(notes, reply))).toBe(
    `## Reset\n\nReset the branch.\n\n${WARNING}\n\n## Stash\n\n${notes.b}`,
  );
});

test('a placed passage is not retold as well, but in the lead and by a lead-in', () => {
  const a = 'Rye ferments fast in a warm room with enough water.';
  const reply = 'Rye is fast. [a1]\n## Rye\nRye ferments fast. [a1] On rye:\n{{a1}}\n{{a1}}';
  expect(withoutMarks(pageFor({ a }, reply))).toBe(`Rye is fast.\n\n## Rye\n\nOn rye:\n\n${a}`);
});

describe('where part of a passage is missing', () => {
  const [told, rest] = [
    'Rye ferments fast at 30 degrees.',
    'The spare jar stands behind the kettle.',
  ];
  const notes = { a: `${told} ${rest}`, b: 'Wheat is mild.' };
  const pageWith = (text) => withoutMarks(pageFor(notes, `## Flour\n${text}`)).slice(10);

  test('only that part is shown', () => {
    expect(pageWith(`${told} [a1] Wheat is mild. [b1]`)).toBe(
      `${told} Wheat is mild.\n\n> [!quote]- Also in the notes\n>\n> ${rest} — [[a|a]]`,
    );
  });

  test('the passage takes the place of a retelling that lacks most of it', () => {
    const a = `${notes.a} Grey liquid gathers overnight.`;
    expect(withoutMarks(pageFor({ a }, `## Flour\n${told} [a1]`))).toBe(`## Flour\n\n${a}`);
  });

  test('the passage takes the place of a retelling that lost a fact', () => {
    expect(pageWith(`- Rye ferments fast. [a1] ${rest} [a1]\n- Wheat is mild. [b1]`)).toBe(
      `${notes.a}\n\n- Wheat is mild.`,
    );
  });

  test('so do the passages of its note that the same sentence tells', () => {
    const a = `${told}\n\nSpelt ferments slowly.`;
    const page = pageFor({ a }, '## Flour\nRye ferments fast, and spelt slowly. [a1, a2]');
    expect(withoutMarks(page)).toBe(`## Flour\n\n${a}`);
  });

  test('a statement under another id may supply it', () => {
    expect(
      pageFor({ a: `${notes.a}\n\nWheat is mild.` }, `${told} [a1] ${rest} Wheat is mild. [a2]`)
        .verbatim,
    ).toEqual([]);
  });
});

describe("a day's own words", () => {
  const notes = {
    '2026-03-05': 'The tiler comes tomorrow.\n\n- [ ] Clear the hall',
    '2026-03-09': '- Grout is ordered',
    tiles: 'The tiles are green.',
  };
  const pageWith = (text) => pageFor(notes, `## Tiles\n${text}`).text.replace(/\[\^.*?\]/g, '');

  test('are placed with their date, once for each run', () => {
    expect(pageWith('{{a1-a2, b1, c1}}')).toBe(
      '## Tiles\n\n*2026-03-05* · The tiler comes tomorrow.\n\n- ☐ Clear the hall\n- *2026-03-09* · Grout is ordered\n\nThe tiles are green.',
    );
  });

  test('need no date after a lead-in from that day', () => {
    expect(pageWith('Before the tiler comes: [a1]\n{{a2}}')).toContain(':\n\n- ☐ Clear the hall');
  });
});

describe('a label over a list', () => {
  const notes = { a: 'Rejected:\n\n- Oak worktops' };

  test('stays over the list if that is placed', () => {
    const page = pageFor(notes, '## Worktops\n{{a2}}');
    expect([withoutMarks(page), page.verbatim]).toEqual([`## Worktops\n\n${notes.a}`, []]);
  });

  test('is told with the list if that is retold', () => {
    expect(pageFor(notes, '## Worktops\nOak worktops are out. [a2]').verbatim).toEqual([]);
  });
});

test('a passage that several notes have is placed once for all, unless they are of different days', () => {
  const twice = (a, b) => pageFor({ [a]: 'Fed the cat.', [b]: 'Fed the cat.' }, '## Cat\n{{a1}}');
  expect(twice('a', 'b').text).toBe('## Cat\n\nFed the cat.[^a][^b]');
  expect(twice('2026-03-05', '2026-03-06').verbatim).toEqual(['Fed the cat.']);
});

test('an entry that is taken out of a numbered list loses its number', () => {
  const notes = { a: '1. Buy tiles.\n2. Paint the hall.\n3. Lay tiles.' };
  expect(withoutMarks(pageFor(notes, '## Tiles\n{{a1, a3}}\n## Hall\n{{a2}}'))).toBe(
    '## Tiles\n\n1. Buy tiles.\n3. Lay tiles.\n\n## Hall\n\n- Paint the hall.',
  );
});

describe('headings', () => {
  const [name, expires] = ['With `pass new`, this names the key.', 'Days until the key lapses.'];
  const notes = { a: `## \`name\`\n\n${name}\n\n## \`expires\`\n\n${expires}` };

  test('give the hard facts that a retelling under them leaves out', () => {
    const reply = '## Options of `pass new`\n- `name` names the key. [a1]\n### `expires`\n{{a2}}';
    expect(pageFor(notes, reply).verbatim).toEqual([]);
  });

  test('do not tell a passage by sharing its words', () => {
    const a = 'The units are oak.\n\nWorktops cracked overnight.';
    expect(pageFor({ a }, '## Worktops\nThe units are oak. [a1, a2]').text).toContain('cracked');
  });

  test('with a hard fact label the passages that are placed without them', () => {
    expect(withoutMarks(pageFor(notes, '## Options\n{{a1}}\n### `expires`\n{{a2}}'))).toBe(
      `## Options\n\n**\`name\`**\n\n${name}\n\n### expires\n\n${expires}`,
    );
  });

  test('are not labels for their numbering', () => {
    const a = '## 2 - Stability\n\nOld code keeps working.';
    expect(withoutMarks(pageFor({ a }, '## Stability\n{{a1}}'))).toBe(
      '## Stability\n\nOld code keeps working.',
    );
  });

  test('label a passage that stands in for its retelling, but no other', () => {
    const a = '## Alice\n\nWants 2 desks by the window.\n\n## Background\n\nThe office moves.';
    expect(
      withoutMarks(pageFor({ a }, '## Desks\nAlice wants desks by the window. [a1]\n\n{{a2}}')),
    ).toBe('## Desks\n\n**Alice**\n\nWants 2 desks by the window.\n\nThe office moves.');
  });
});

test('what leads up to an exhibit stands before it, if its retelling was dropped', () => {
  const a = 'The tool wipes old logs.\n\nRun it like this:\n\n```sh\nwipe\n```';
  const page = pageFor({ a }, '## Logs\nThe tool wipes logs after 9 days. [a1]\n\n{{a3}}');
  expect(withoutMarks(page)).toBe(`## Logs\n\n${a}`);
});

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

  test('the passage takes the place of a retelling that lost a fact', () => {
    expect(pageWith(`- Rye ferments fast. [a1] ${rest} [a1]\n- Wheat is mild. [b1]`)).toBe(
      `${notes.a}\n\n- Wheat is mild.`,
    );
  });

  test('a statement under another id may supply it', () => {
    expect(
      pageFor({ a: `${notes.a}\n\nWheat is mild.` }, `${told} [a1] ${rest} Wheat is mild. [a2]`)
        .verbatim,
    ).toEqual([]);
  });
});

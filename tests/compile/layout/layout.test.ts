import { layOut } from '../../../src/compile/layout/layout';
import { uncovered } from '../../../src/compile/layout/coverage';
import { verifyReply } from '../../../src/compile/verify/verify';
import { pageFor, requestFor, sourcesIn, textsOf } from '../verify/page';

const CODE = '```sh\ngit clean -fd\n```';
const notes = {
  clean: `Untracked files pile up.\n\nRemove them like this:\n\n${CODE}\n\nThe flag \`-n\` previews 20 files.`,
  stash: 'Stashing shelves changes.',
};
const draftsOf = (sources, reply) =>
  verifyReply(reply, requestFor([sources]).ids, { language: '' }).drafts[0];

describe('coverage', () => {
  const sources = sourcesIn(notes);
  const FLAG = 'The flag `-n` previews 20 files.';
  const isCovered = (reply) =>
    !textsOf(uncovered(draftsOf(sources, reply), sources)).includes(FLAG);

  test('needs shared words and every hard fact', () => {
    expect(isCovered('`-n` previews twenty files. [a4]')).toBe(true);
    expect(isCovered('`-n` previews twenty files. [a1]')).toBe(false);
    expect(isCovered('`-n` previews files. [a4]')).toBe(false);
    expect(isCovered('The flag `-n` previews 20 files. [a1]')).toBe(true);
    expect(isCovered('The flag `-n` never previews 20 files. [a1]')).toBe(false);
  });

  test('is lost along with a sentence that told part of the passage', () => {
    const note = { a: 'Rye ferments fast. Cold water slows it.' };
    const verbatim = (rest) => pageFor(note, `Rye ferments fast. [a1] ${rest} [a1]`).verbatim;
    expect(verbatim('Water at 4 degrees slows it.')).toEqual([note.a]);
    expect(verbatim('Cold water slows it. Water at 4 degrees slows it.')).toEqual([]);
  });

  test('goes to the body before the lead, and to all that are needed', () => {
    const covering = (reply) =>
      pageFor(notes, reply)
        .sections.filter(({ covers }) => textsOf(covers).includes(FLAG))
        .map(({ heading }) => heading);
    expect(covering(`${FLAG} [a4]\n## A\n${FLAG} [a4]`)).toEqual(['A']);
    expect(covering('## A\nThe flag is `-n`. [a4]\n## B\nIt previews 20 files. [a4]')).toEqual([
      'A',
      'B',
    ]);
  });
});

test('a forgotten exhibit goes next to the text of its note, with its introduction', () => {
  const page = pageFor(
    notes,
    '## Files\nUntracked files pile up. [a1]\n## Stash\nStashing shelves changes. [b1]',
  );
  expect(page.text).toBe(
    [
      '## Files',
      'Untracked files pile up.[^clean]',
      'Remove them like this:[^clean]',
      CODE,
      '> [!quote]- Also in the notes\n>\n> The flag `-n` previews 20 files. — [[clean|clean]]',
      '## Stash',
      'Stashing shelves changes.[^stash]',
    ].join('\n\n'),
  );
});

test('an exhibit is placed once, also when it was retyped', () => {
  const { text } = pageFor(
    notes,
    `## Files\nFor example:\n{{a3}}\n${CODE}\n## More\nRemove them. [a2] {{a3}}`,
  );
  expect(text.split(CODE)).toHaveLength(2);
  expect(text).toContain('For example:[^clean]');
});

test('identical exhibits are placed once, and lead to both notes', () => {
  const page = pageFor({ a: `Clean up.\n\n${CODE}`, b: CODE }, 'Clean up: [a1]\n\n{{a2}}');
  expect(page.text).toBe(`Clean up:[^a]\n\n${CODE}\n\n— b[^b]`);
  expect(page.sections[0].covers).toHaveLength(3);
});

test('with no drafts, every note gets a section', () => {
  const sources = sourcesIn(notes);
  const sections = layOut([], sources, { maxNotes: 25 });
  expect(sections.map(({ heading }) => heading)).toEqual(['clean', 'stash']);
  expect(sections.flatMap(({ covers }) => covers)).toEqual(sources);
});

test('an empty draft takes in what has no other place', () => {
  const sections = layOut([{ heading: 'Git', blocks: [] }], sourcesIn(notes), { maxNotes: 25 });
  expect(sections.map(({ heading }) => heading)).toEqual(['Git']);
});

test('sections of one name merge, after the lead and outside any subheading', () => {
  const sources = sourcesIn(notes);
  const first = draftsOf(sources, '## Git\n### Files\nUntracked files pile up. [a1]');
  const second = draftsOf(
    sources,
    'Changes are shelved. [b1]\n## git\nStashing shelves changes. [b1]',
  );
  const sections = layOut([...first, ...second], [sources[0], sources[4]], { maxNotes: 25 });
  expect(sections.map(({ heading, blocks }) => [heading, blocks.map(({ kind }) => kind)])).toEqual([
    ['', ['text']],
    ['Git', ['text', 'subheading', 'text']],
  ]);
});

test('passages that are not required, or only give a fact, are used but not covered', () => {
  const sources = sourcesIn(notes);
  const drafts = draftsOf(
    sources,
    '## The `-n` flag\nUntracked files pile up. [a1]\n{{a3}}\nStashing shelves changes. [b1]',
  );
  const [section] = layOut(drafts, [sources[0]], { maxNotes: 25 });
  expect(section.covers).toEqual([sources[0]]);
  expect(section.alsoUses).toEqual([sources[4], sources[3]]);
  expect(section.blocks.map(({ kind }) => kind)).toEqual(['text', 'text']);
});

describe('a section is split', () => {
  const names = [...'abcde'];
  const many = (text) => Object.fromEntries(names.map((name) => [name, text]));
  const sizes = ({ sections }) =>
    sections.map(({ heading, covers }) => `${heading} ${covers.length}`);

  test.each(['\n\n', ' ', '\n- '])('by notes, with statements parted by %j', (gap) => {
    const reply = `## Bread\n${names.map((name) => `${gap}Bread needs time. [${name}1]`).join('')}`;
    expect(sizes(pageFor(many('Bread needs time.'), reply, { maxNotes: 2 }))).toEqual([
      'Bread 2',
      'Bread 2',
      'Bread 1',
    ]);
  });

  test('by length, also when its passages are verbatim', () => {
    const page = pageFor(
      { ...many(`${'Rye is slow. '.repeat(80)}\n\n`.repeat(3)), z: 'Bread needs time.' },
      '## Rye\nBread needs time. [f1]',
    );
    expect(sizes(page)).toEqual(['Rye 7', 'Rye 6', 'Rye 3']);
  });
});

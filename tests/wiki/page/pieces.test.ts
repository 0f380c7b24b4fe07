import fc from 'fast-check';
import { mergeSection } from '../../../src/wiki/edits/merge';
import { locateSections } from '../../../src/wiki/page/locate';
import { blankOut, joinPieces, splitPieces } from '../../../src/wiki/page/pieces';
import { plainSection } from '../../../src/wiki/page/section';

const textsOf = (text) => splitPieces(text).map((piece) => piece.text);
const bare = (text) => text.replace(/[\s>*-]|1\./g, '');
const FRAGMENTS = [
  'a',
  'b',
  'c',
  '. ',
  '\n',
  '\n\n',
  '> ',
  '- ',
  '1. ',
  '```',
  '`',
  '[[',
  ']]',
  '[^x]',
  '## ',
  '| ',
  '。',
];
const markdown = fc
  .array(fc.constantFrom(...FRAGMENTS), { maxLength: 40, size: 'max' })
  .map((all) => all.join(''));
const options = { seed: 1, numRuns: 500 };

test.each([
  ['One. Two,[^a] or three.[^b][^c] Four', ['One.', 'Two,[^a]', 'or three.[^b][^c]', 'Four']],
  ['Run `a. b` on [[c. d]]. Done', ['Run `a. b` on [[c. d]].', 'Done']],
  ['一つ。二つ。[^a]三つ', ['一つ。', '二つ。[^a]', '三つ']],
  ['## A. B\n\n| a. b |\n- c', ['## A. B', '| a. b |', 'c']],
  ['````\n```\n\n## a. b\n````\nc', ['````\n```\n\n## a. b\n````', 'c']],
  ['> ```\n> a. b\n> ```', ['```\n> a. b\n> ```']],
  ['```\nnever. closed', ['```', 'never.', 'closed']],
])('%j splits into its pieces', (text, pieces) => expect(textsOf(text)).toEqual(pieces));

test.each([
  ['- One. Two.\n- Three.', 'One.', '- Two.\n- Three.'],
  ['One.\n\n- Two.\n- Three.', 'Two.', 'One.\n\n- Three.'],
  ['> One.\n>\n> Two.\n\nThree.', 'Two.', '> One.\n\nThree.'],
])('%j keeps its layout without %j', (text, gone, rest) => {
  const pieces = splitPieces(text).map((piece) => (piece.text === gone ? blankOut(piece) : piece));
  expect(joinPieces(pieces)).toBe(rest);
});

test('splitting and joining loses nothing but empty lines and bullets at the ends', () =>
  fc.assert(
    fc.property(markdown, (text) => expect(bare(joinPieces(splitPieces(text)))).toBe(bare(text))),
    options,
  ));

test('whatever the user made of a page, its sections hold all of it', () =>
  fc.assert(
    fc.property(fc.array(markdown, { maxLength: 4 }), markdown, fc.nat(), (texts, typed, at) => {
      const written = texts.join('\n\n');
      const cut = at % (written.length + 1);
      const body = written.slice(0, cut) + typed + written.slice(cut + (at % 7));
      const sections = locateSections(
        body,
        texts.map((text) => plainSection(text)),
      );
      expect(bare(sections.map((section) => section.text).join('\n'))).toBe(bare(body));
    }),
    options,
  ));

test('a merge keeps what the user typed, whatever we wrote before and after', () =>
  fc.assert(
    fc.property(markdown, markdown, fc.nat(), (before, after, at) => {
      const cut = at % (before.length + 1);
      const old = {
        ...plainSection(before),
        text: `${before.slice(0, cut)}MINE${before.slice(cut)}`,
      };
      const merged = mergeSection(old, plainSection(after), 'en').text;
      // Words typed inside the brackets of a link or a footnote are not noticed.
      fc.pre(!/\[\[[^[\]]*MINE[^[\]]*\]\]|\[\^\S*MINE\S*\]/.test(old.text));
      expect(merged.split('MINE')).toHaveLength(2);
    }),
    options,
  ));

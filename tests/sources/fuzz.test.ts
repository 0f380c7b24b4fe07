import fc from 'fast-check';
import { findLinks, mapLinks, wikilink } from '../../src/markdown/links';
import { literalRanges, parseMarkdown, parseTokens } from '../../src/markdown/markdown';
import { NOTE_HASH_LENGTH } from '../../src/sources/note';
import { parseNote } from '../../src/sources/parse';
import { createResolver } from '../../src/sources/resolve';

const RUNS = { seed: 8, numRuns: Number(process.env.FUZZ_RUNS ?? 300) };
const WORD = 'word';
const SYNTAX = [
  ...[WORD, WORD, WORD, WORD, ' ', '\n', '\n', '\n\n', '\t', '    ', '\\', '|', '|-|', '---', '='],
  ...['- ', '1. ', '> ', '# ', '## ', '```', '~~~', '`', '$', '$$', '<div>', '<', '>', '"'],
  ...[
    '[',
    ']',
    '![',
    '[[',
    ']]',
    '](',
    '(',
    ')',
    '[[N]]',
    '[a](N.md)',
    '[r]',
    '[r]: ',
    '[^1]',
    '[^1]: ',
  ],
];
const COMMENTS = ['%%', '%', '<!--', '-->'];

/** Random syntax, in which every word is different. */
function notes(pieces) {
  return fc
    .array(fc.constantFrom(...pieces), { maxLength: 40, size: 'max' })
    .map((parts) => parts.map((part, i) => (part === WORD ? `w${i}w` : part)).join(''));
}

const parse = (text) => parseNote('R/n.md', text, { resolve: createResolver(['A/N.md']) });

test('without comments or properties, no word of a note is lost', () => {
  const keepsEveryWord = (text) => {
    const { title, passages } = parse(`\n${text}`);
    const kept = [title, ...passages.flatMap((p) => [...p.headings, p.text])].join('\n');
    expect((text.match(/w\d+w/g) ?? []).filter((word) => !kept.includes(word))).toEqual([]);
  };
  fc.assert(fc.property(notes(SYNTAX), keepsEveryWord), RUNS);
});

test('passages are not empty, have their own hashes, and ignore line ends', () => {
  const isSound = (text) => {
    const note = parse(text);
    expect(note.passages.filter((passage) => passage.text.trim() === '')).toEqual([]);
    expect(new Set(note.passages.map((passage) => passage.hash)).size).toBe(note.passages.length);
    expect(parse(text.replaceAll('\n', '\r\n'))).toEqual(note);
  };
  fc.assert(fc.property(notes([...SYNTAX, ...COMMENTS]), isSound), RUNS);
});

test('literal ranges are in order, hold no link, and mapping nothing changes nothing', () => {
  const isSound = (text) => {
    const links = findLinks(text);
    let position = 0;
    for (const { from, to } of literalRanges(text)) {
      expect(position <= from && from < to && to <= text.length).toBe(true);
      expect(links.filter((link) => link.from >= from && link.from < to)).toEqual([]);
      position = to;
    }
    expect(mapLinks(text, () => undefined)).toBe(text);
  };
  fc.assert(fc.property(notes([...SYNTAX, ...COMMENTS]), isSound), RUNS);
});

test('the shortcuts for a lone paragraph or fence find the same tokens as the full parse', () => {
  const texts = notes([...SYNTAX, ...COMMENTS, '*', '_', '+', ':', '1)', '\r', '#tag', ' ^id']);
  const agrees = (start, end) => {
    const text = start.slice(0, 12) + end.replace(/\n+/g, '\nw ');
    for (const each of [text, `\`\`\`${start}\n${end}\n\`\`\``]) {
      expect(parseTokens(each)).toEqual(parseMarkdown(each).tokens);
    }
  };
  fc.assert(fc.property(texts, texts, agrees), RUNS);
});

test('a link to any name, with any label, is one link that leads there', () => {
  const hostile = notes([...SYNTAX, ...COMMENTS, '#', '^', ':', '%20', 'é', '🌱', '.md']);
  const leadsThere = (name, heading, label) => {
    const path = `R/${name}x.md`;
    const link = wikilink(path, { heading, label });
    expect(findLinks(link)).toMatchObject([{ from: 0, to: link.length }]);
    expect(createResolver([path])(findLinks(link)[0].target, 'n.md')).toBe(path);
  };
  fc.assert(fc.property(hostile, hostile, hostile, leadsThere), RUNS);
});

test('any text parses', () => {
  const parses = (text) => expect(parse(text).hash).toHaveLength(NOTE_HASH_LENGTH);
  fc.assert(fc.property(fc.string({ unit: 'binary', maxLength: 200, size: 'max' }), parses), RUNS);
});

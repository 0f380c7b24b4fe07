import fc from 'fast-check';
import { flatten, parseMarkdown } from '../../src/markdown/markdown';
import { tokensOf } from '../../src/markdown/mask';

const PARTS = 'a|[a]|[|]|[^a]|[[a]]|(b)|:|: b|`|$|~|~~~|\n|\n\n| |    |> |- |!'.split('|');
const KINDS = ['code-block', 'code-span', 'math', 'link', 'wikilink', 'reference'];

test('the shortcuts around the parser find the same code, math and links as it does', () => {
  const texts = fc.array(fc.constantFrom(...PARTS), { maxLength: 10 }).map((all) => all.join(''));
  const among = (tokens) => tokens.filter(({ kind }) => KINDS.includes(kind));
  fc.assert(
    fc.property(texts, (text) => {
      expect(among(tokensOf(text))).toEqual(among(flatten(parseMarkdown(text).tokens)));
    }),
    { seed: 1, numRuns: 5000 },
  );
});

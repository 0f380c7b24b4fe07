import { COMPUTING } from '../../src/search/words/computing';
import { EVERYDAY } from '../../src/search/words/everyday';
import { SYNONYMS } from '../../src/search/words/synonyms';
import { termsOf } from '../../src/text/terms';

test('each line of the glossary can be looked up, and has plain words', () => {
  const lines = `${COMPUTING}${EVERYDAY}`.split('\n').filter(Boolean);
  const faulty = lines.filter((line) => {
    const [term] = line.split(':');
    // With a stop word in it, as in "use case", a term would stand for its other word alone.
    return !/^\w+( \w+)?:\w/.test(line) || termsOf(term).length !== term.split(' ').length;
  });
  expect(lines).not.toEqual([]);
  expect(faulty).toEqual([]);
});

test('no stem is in two groups of synonyms', () => {
  const stems = SYNONYMS.split('\n').flatMap((group) => [...new Set(termsOf(group))]);
  expect(stems).not.toEqual([]);
  expect(stems.filter((stem, i) => stems.indexOf(stem) !== i)).toEqual([]);
});

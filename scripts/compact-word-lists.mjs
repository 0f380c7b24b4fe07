import { readFile } from 'node:fs/promises';

/** A word's shared start is counted in one digit. */
const MAX_SHARED = 9;

/**
 * An esbuild plugin that loads a JSON list of sorted words into a third of its size. Each word is
 * stored as the number of letters that it shares with the one before, and the rest. The program
 * gets the same array.
 */
export const compactWordLists = {
  name: 'compact-word-lists',
  setup(build) {
    build.onLoad({ filter: /[\\/]english-words-\d+\.json$/ }, async ({ path }) => {
      const words = JSON.parse(await readFile(path, 'utf8'));
      const packed = pack(words);
      if (unpack(packed).join() !== words.join()) throw new Error(`${path} has a digit in a word.`);
      return { contents: `export default (${unpack})(${JSON.stringify(packed)});` };
    });
  },
};

function pack(words) {
  const entries = words.map((word, i) => {
    let shared = Math.min(MAX_SHARED, word.length);
    while (!(words[i - 1] ?? '').startsWith(word.slice(0, shared))) shared--;
    return shared + word.slice(shared);
  });
  return entries.join('');
}

function unpack(packed) {
  let word = '';
  return packed.match(/\d\D*/g).map((entry) => (word = word.slice(0, +entry[0]) + entry.slice(1)));
}

import { readFile } from 'node:fs/promises';
import { deflateSync } from 'node:zlib';

/** A word's shared start is counted in one digit. */
const MAX_SHARED = 9;

const OPEN = `
import { strFromU8, strToU8, unzlibSync } from 'fflate/browser';
export default (packed) => JSON.parse(strFromU8(unzlibSync(strToU8(atob(packed), true))));`;

/** An esbuild plugin that stores JSON files compressed. The program gets the same values. */
export const compressData = {
  name: 'compress-data',
  setup(build) {
    const resolveDir = build.initialOptions.absWorkingDir;
    build.onResolve({ filter: /^open-data$/ }, ({ path }) => ({ path, namespace: path }));
    build.onLoad({ filter: /./, namespace: 'open-data' }, () => ({ contents: OPEN, resolveDir }));

    build.onLoad({ filter: /\.json$/ }, async ({ path }) => {
      const value = JSON.parse(await readFile(path, 'utf8'));
      return moduleOf(isWordList(value) ? `(${unshare})(${open(share(value))})` : open(value));
    });
  },
};

function moduleOf(expression) {
  return { contents: `import open from 'open-data'; export default ${expression};` };
}

/** The code that gives this value. */
function open(value) {
  return `open('${deflateSync(JSON.stringify(value), { level: 9 }).toString('base64')}')`;
}

function isWordList(value) {
  return (
    Array.isArray(value) && value.every((word) => typeof word === 'string' && !/\d/.test(word))
  );
}

/** Sorted words compress better as the number of letters shared with the one before, and the rest. */
function share(words) {
  const entries = words.map((word, i) => {
    let shared = Math.min(MAX_SHARED, word.length);
    while (!(words[i - 1] ?? '').startsWith(word.slice(0, shared))) shared--;
    return shared + word.slice(shared);
  });
  return entries.join('');
}

function unshare(text) {
  let word = '';
  return text.match(/\d\D*/g).map((entry) => (word = word.slice(0, +entry[0]) + entry.slice(1)));
}

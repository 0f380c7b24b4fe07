import { deepStrictEqual } from 'node:assert';
import { readFile } from 'node:fs/promises';
import { deflateSync } from 'node:zlib';

/** A word's shared start is counted in one digit. */
const MAX_SHARED = 9;

const IMPORT = "import open from 'open-data';";
const OPEN = `
import { strFromU8, unzlibSync } from 'fflate/browser';
const fromBase91 = ${fromBase91};
export default (packed) => JSON.parse(strFromU8(unzlibSync(fromBase91(packed))));`;

/**
 * An esbuild plugin that stores data compressed: JSON files, and the `modules` (a pattern), which
 * may export nothing but plain data. The program gets the same values.
 */
export const compressData = (modules) => ({
  name: 'compress-data',
  setup(build) {
    const resolveDir = build.initialOptions.absWorkingDir;
    build.onResolve({ filter: /^open-data$/ }, ({ path }) => ({ path, namespace: path }));
    build.onLoad({ filter: /./, namespace: 'open-data' }, () => ({ contents: OPEN, resolveDir }));

    build.onLoad({ filter: /\.json$/ }, async ({ path }) => {
      const value = JSON.parse(await readFile(path, 'utf8'));
      return { contents: `${IMPORT} export default ${codeFor(value)};` };
    });
    build.onLoad({ filter: modules }, async ({ path }) => {
      const options = { bundle: true, format: 'esm', write: false, metafile: true };
      const { outputFiles, metafile } = await build.esbuild.build({
        entryPoints: [path],
        ...options,
      });
      const data = {
        ...(await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`)),
      };
      deepStrictEqual(JSON.parse(JSON.stringify(data)), data, `${path} exports more than data.`);
      const exports = Object.entries(data).map(
        ([name, value]) => `export const ${name} = ${codeFor(value)};`,
      );
      return { contents: IMPORT + exports.join(''), watchFiles: Object.keys(metafile.inputs) };
    });
  },
});

/** The code that gives this value. */
function codeFor(value) {
  if (isWordList(value)) return `(${unshare})(${open(share(value))})`;
  return isTable(value) ? `(${fromColumns})(${open(toColumns(value))})` : open(value);
}

function open(value) {
  // Less memory makes shorter blocks, whose codes fit each language better.
  const [shortest] = [4, 5, 6]
    .map((memLevel) => deflateSync(JSON.stringify(value), { level: 9, memLevel }))
    .sort((a, b) => a.length - b.length);
  return `open(${JSON.stringify(toBase91(shortest))})`;
}

/** Two signs for 13 bits, from `#` to `~` without the backslash. Base64 is 8% longer. */
function toBase91(bytes) {
  const bits = Array.from(bytes, (byte) => byte.toString(2).padStart(8, '0')).join('');
  const words = bits.match(/.{1,13}/g).map((word) => parseInt(word.padEnd(13, '0'), 2));
  const digits = words.flatMap((word) => [Math.floor(word / 91), word % 91]);
  return digits.map((digit) => String.fromCharCode(digit + (digit < 57 ? 35 : 36))).join('');
}

function fromBase91(text) {
  const bytes = new Uint8Array((text.length * 13) >> 4);
  const digit = (code) => code - (code < 92 ? 35 : 36);
  for (let i = 0, at = 0, bits = 0, count = 0; i < text.length; i += 2) {
    bits = (bits << 13) | (digit(text.charCodeAt(i)) * 91 + digit(text.charCodeAt(i + 1)));
    for (count += 13; count >= 8;) bytes[at++] = bits >> (count -= 8);
  }
  return bytes;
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

/** Named sets of texts, such as one for each language. Their keys need to be stored only once. */
function isTable(value) {
  const isRecordOf = (test) => (it) => it?.constructor === Object && Object.values(it).every(test);
  return isRecordOf(isRecordOf((text) => typeof text === 'string'))(value);
}

function toColumns(table) {
  const keys = [...new Set(Object.values(table).flatMap(Object.keys))];
  return [keys, Object.entries(table).map(([name, own]) => [name, keys.map((key) => own[key])])];
}

function fromColumns([keys, columns]) {
  const recordOf = (texts) =>
    Object.fromEntries(keys.flatMap((key, i) => (texts[i] === null ? [] : [[key, texts[i]]])));
  return Object.fromEntries(columns.map(([name, texts]) => [name, recordOf(texts)]));
}

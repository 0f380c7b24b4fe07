import { deepStrictEqual } from 'node:assert';
import { readFile } from 'node:fs/promises';
import { deflateSync } from 'node:zlib';

/** A word's shared start is counted in one digit. */
const MAX_SHARED = 9;

const IMPORT = "import open from 'open-data';";
const OPEN = `
import { strFromU8, unzlibSync } from 'fflate/browser';
const fromBase85 = ${fromBase85};
export default (packed) => JSON.parse(strFromU8(unzlibSync(fromBase85(packed))));`;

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
  return `open('${toBase85(deflateSync(JSON.stringify(value), { level: 9, memLevel: 6 }))}')`;
}

/** Five signs for four bytes, from `(` to `}` without the backslash. Base64 is 7% longer. */
function toBase85(bytes) {
  const padded = Buffer.concat([bytes], Math.ceil(bytes.length / 4) * 4);
  const digits = Array.from({ length: (padded.length / 4) * 5 }, (_, i) => {
    const word = padded.readUInt32BE(Math.floor(i / 5) * 4);
    return Math.floor(word / 85 ** (4 - (i % 5))) % 85;
  });
  return digits.map((digit) => String.fromCharCode(digit + (digit < 52 ? 40 : 41))).join('');
}

function fromBase85(text) {
  const bytes = new DataView(new ArrayBuffer((text.length / 5) * 4));
  for (let i = 0, word = 0; i < text.length; i++) {
    const code = text.charCodeAt(i);
    word = (i % 5 ? word * 85 : 0) + code - (code < 92 ? 40 : 41);
    if (i % 5 === 4) bytes.setUint32(((i - 4) / 5) * 4, word);
  }
  return new Uint8Array(bytes.buffer);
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

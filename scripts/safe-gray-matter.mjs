import { readFile } from 'node:fs/promises';

const YAML_ONLY = `
  const { parse, stringify } = require('yaml');
  exports.yaml = { parse: (text) => parse(text), stringify: (data) => stringify(data) };
`;

/**
 * An esbuild plugin. As published, gray-matter needs Node's `Buffer`, which phones lack, and holds
 * an engine that hands `---js` front matter to `eval`. The bundles get neither.
 */
export const safeGrayMatter = {
  name: 'safe-gray-matter',
  setup(build) {
    build.onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({
      contents: YAML_ONLY,
    }));
    build.onLoad({ filter: /gray-matter[\\/]lib[\\/]utils\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace('Buffer.from(input)', 'input'),
    }));
  },
};

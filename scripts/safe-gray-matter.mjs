import { readFile } from 'node:fs/promises';

/**
 * As published, gray-matter needs Node's `Buffer`, which phones lack, and holds an engine that
 * hands `---js` front matter to `eval`. The bundles get neither, and we bring our own engine.
 */
export const safeGrayMatter = {
  name: 'safe-gray-matter',
  setup(build) {
    build.onLoad({ filter: /gray-matter[\\/]lib[\\/]engines\.js$/ }, () => ({
      contents: '',
    }));
    build.onLoad({ filter: /gray-matter[\\/]lib[\\/]utils\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, 'utf8')).replace('Buffer.from(input)', 'input'),
    }));
  },
};

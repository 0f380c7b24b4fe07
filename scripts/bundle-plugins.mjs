import { readFile } from 'node:fs/promises';

const YAML_ONLY = `
  const { parse, stringify } = require('yaml');
  exports.yaml = { parse: (text) => parse(text), stringify: (data) => stringify(data) };
`;

/**
 * As published, gray-matter needs Node's `Buffer`, which phones lack, and holds an engine that
 * hands `---js` front matter to `eval`. The bundles get neither.
 */
const safeGrayMatter = {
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

/** The parts of OpenAI's API that src/llm calls. Any other is an empty object in the bundles. */
const OPENAI_RESOURCES = ['index', 'chat', 'files', 'batches'];

/** The client constructs every part of the API, from audio to videos, so none is shaken out. */
const slimOpenAi = {
  name: 'slim-openai',
  setup(build) {
    const filter = /node_modules[\\/]openai[\\/]resources[\\/]([\w-]+).*\.mjs$/;
    build.onLoad({ filter }, async ({ path }) => {
      if (OPENAI_RESOURCES.includes(filter.exec(path)[1])) return undefined;
      const classes = (await readFile(path, 'utf8')).match(/^export class \w+/gm);
      return classes ? { contents: classes.map((head) => `${head} {}`).join('\n') } : undefined;
    });
  },
};

/** The esbuild plugins of every bundle. */
export const bundlePlugins = [safeGrayMatter, slimOpenAi];

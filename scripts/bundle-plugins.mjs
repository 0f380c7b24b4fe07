import { readFile } from 'node:fs/promises';

/**
 * As published, gray-matter needs Node's `Buffer`, which phones lack, and holds an engine that
 * hands `---js` front matter to `eval`. The bundles get neither, and we bring our own engine.
 */
const safeGrayMatter = {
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

/** The parts of OpenAI's API that src/llm calls by name. Any other is empty in the bundles. */
const OPENAI_RESOURCES = ['index', 'files', 'batches'];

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

/** Every zod schema refers to the generator of JSON Schema, which we never call. */
const slimZod = {
  name: 'slim-zod',
  setup(build) {
    const filter = /zod[\\/]v4[\\/]core[\\/](to-json-schema|json-schema-processors)\.js$/;
    build.onLoad({ filter }, async ({ path }) => {
      const source = await readFile(path, 'utf8');
      const names = [...source.matchAll(/^export (?:const|function|\{ \w+ as) (\w+)/gm)];
      return { contents: names.map(([, name]) => `export function ${name}() {}`).join('\n') };
    });
  },
};

/** The esbuild plugins of every bundle. */
export const bundlePlugins = [safeGrayMatter, slimOpenAi, slimZod];

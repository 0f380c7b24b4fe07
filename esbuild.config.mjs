// Usage: node esbuild.config.mjs [--watch] [--out DIR] [--only plugin|cli|library]...
// DIR gets the layout of the package: main.js, manifest.json, styles.css and dist/.
import { copyFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { compressData } from './scripts/compress-data.mjs';
import { lazyEntryPoints, lazyLibraries } from './scripts/lazy-libraries.mjs';
import { licenceNotices } from './scripts/licence-notices.mjs';
import { safeGrayMatter } from './scripts/safe-gray-matter.mjs';

const root = import.meta.dirname;
const { values: flags } = parseArgs({
  options: {
    watch: { type: 'boolean' },
    out: { type: 'string' },
    only: { type: 'string', multiple: true },
  },
});
const out = resolve(flags.out ?? root);

const copyAssets = {
  name: 'copy-assets',
  setup(build) {
    build.onEnd(async ({ errors }) => {
      if (errors.length > 0 || out === root) return;
      for (const name of ['manifest.json', 'styles.css']) {
        await copyFile(join(root, name), join(out, name));
      }
    });
  },
};

const declareTypes = {
  name: 'declare-types',
  setup(build) {
    build.onEnd(async ({ errors }) => {
      if (errors.length > 0 || flags.watch) return;
      const [{ rollup }, { dts }] = await Promise.all([
        import('rollup'),
        import('rollup-plugin-dts'),
      ]);
      const types = await rollup({
        input: join(root, build.initialOptions.entryPoints[0]),
        plugins: [dts()],
        // Otherwise the file would keep importing packages that no published type needs.
        treeshake: { moduleSideEffects: false },
      });
      await types.write({ file: join(out, 'dist/index.d.ts') });
    });
  },
};

const plugins = [safeGrayMatter, ...(flags.watch ? [] : [licenceNotices])];

/** Large libraries that few runs need stand in dist/lazy/, so that they cost no other run time. */
const lazy = {
  entryPoints: ['src/hosts/node/lazy/*.ts', 'src/hosts/mcp/lazy/*.ts', ...lazyEntryPoints],
  entryNames: '[name]',
  outdir: join(out, 'dist/lazy'),
  platform: 'node',
  target: 'node20',
  minifyWhitespace: true,
  // pdf.js needs `import.meta` only to draw pages.
  logOverride: { 'empty-import-meta': 'silent' },
  plugins,
};

const forNode = {
  platform: 'node',
  target: 'node20',
  // `require` finds them without their extension, and `import()` would not.
  external: ['./lazy/*'],
  supported: { 'dynamic-import': false },
  alias: { '@noble/hashes/sha2': './src/hosts/node/sha256.ts' },
};

const bundles = {
  plugin: {
    entryPoints: ['src/main.ts'],
    outfile: join(out, 'main.js'),
    platform: 'browser',
    target: 'es2022',
    charset: 'utf8',
    // One such literal, as the openai package has, stops the whole file from loading before iOS 16.4.
    supported: { 'regexp-lookbehind-assertions': false },
    external: ['obsidian', '@codemirror/*'],
    minify: !flags.watch,
    // The file ends with the whole licences.
    legalComments: 'none',
    sourcemap: flags.watch ? 'inline' : false,
    plugins: [
      ...plugins,
      compressData(/(messages.catalogs|(request|ask).prompts|verify.remarks)\.ts$/),
      copyAssets,
    ],
  },
  cli: {
    entryPoints: ['src/hosts/cli/main.ts'],
    outfile: join(out, 'dist/cli.js'),
    ...forNode,
    banner: { js: '#!/usr/bin/env node' },
    // Less to load at each start. Names stay, for stack traces.
    minifyWhitespace: true,
    minifySyntax: true,
    charset: 'utf8',
    lineLimit: 200,
    plugins: [...plugins, lazyLibraries],
  },
  // Node finds the names that this CommonJS file exports, so it serves `import` as well.
  library: {
    entryPoints: ['src/hosts/library.ts'],
    outfile: join(out, 'dist/index.js'),
    ...forNode,
    plugins: [...plugins, declareTypes],
  },
  lazy,
};

async function bundle(name) {
  if (!(name in bundles)) throw new Error(`There is no bundle named ${name}.`);
  const options = {
    absWorkingDir: root,
    bundle: true,
    format: 'cjs',
    logLevel: flags.watch ? 'info' : 'warning',
    ...bundles[name],
  };
  await (flags.watch ? (await esbuild.context(options)).watch() : esbuild.build(options));
}

const names = new Set(flags.only ?? Object.keys(bundles));
if (names.has('cli') || names.has('library')) names.add('lazy');
for (const result of await Promise.allSettled([...names].map(bundle))) {
  if (result.status === 'fulfilled') continue;
  // esbuild has already printed its own errors, but not those of a plugin's last step.
  if (result.reason.errors?.[0]?.pluginName !== '') console.error(result.reason.message);
  process.exitCode = 1;
}

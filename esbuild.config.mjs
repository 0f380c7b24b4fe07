// Usage: node esbuild.config.mjs [--watch] [--out DIR] [--only plugin|cli]
// DIR gets the layout of the package: main.js, manifest.json, styles.css and dist/cli.js.
import { copyFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import * as esbuild from 'esbuild';
import { bundlePlugins } from './scripts/bundle-plugins.mjs';

const root = import.meta.dirname;
const { values: flags } = parseArgs({
  options: { watch: { type: 'boolean' }, out: { type: 'string' }, only: { type: 'string' } },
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

const bundles = {
  plugin: {
    entryPoints: ['src/main.ts'],
    outfile: join(out, 'main.js'),
    platform: 'browser',
    target: 'es2021',
    // One such literal, as the openai package has, stops the whole file from loading before iOS 16.4.
    supported: { 'regexp-lookbehind-assertions': false },
    external: ['obsidian', '@codemirror/*'],
    minify: !flags.watch,
    sourcemap: flags.watch ? 'inline' : false,
    plugins: [...bundlePlugins, copyAssets],
  },
  cli: {
    entryPoints: ['src/hosts/cli/main.ts'],
    outfile: join(out, 'dist/cli.js'),
    platform: 'node',
    target: 'node20',
    banner: { js: '#!/usr/bin/env node' },
    plugins: bundlePlugins,
  },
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

const names = flags.only ? [flags.only] : Object.keys(bundles);
for (const result of await Promise.allSettled(names.map(bundle))) {
  if (result.status === 'fulfilled') continue;
  // esbuild has already printed its own errors.
  if (!result.reason.errors) console.error(result.reason.message);
  process.exitCode = 1;
}

import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buildSync } from 'esbuild';

export const ROOT = join(__dirname, '../../..');

let built: { plugin: string; page: string } | undefined;

/** The plugin's main.js, built as for a release, and the script of the page that runs it. */
export function bundles() {
  if (built) return built;
  const out = mkdtempSync(join(tmpdir(), 'room-wiki-plugin-'));
  try {
    const flags = ['--only', 'plugin', '--out', out];
    execFileSync(process.execPath, ['esbuild.config.mjs', ...flags], { cwd: ROOT });
    const page = buildSync({
      entryPoints: [join(__dirname, 'page.ts')],
      bundle: true,
      write: false,
    });
    built = { plugin: readFileSync(join(out, 'main.js'), 'utf8'), page: page.outputFiles[0].text };
    return built;
  } finally {
    rmSync(out, { recursive: true });
  }
}

/** A script that stands in for the libraries that Obsidian ships: real pdf.js, and Turndown. */
export function libraries() {
  const contents = `
    export * as pdfJs from 'unpdf/pdfjs';
    export { htmlToMarkdown } from './src/hosts/node/lazy/html';`;
  const options = {
    bundle: true,
    write: false,
    globalName: 'libraries',
    logLevel: 'error',
  } as const;
  return buildSync({ stdin: { contents, resolveDir: ROOT }, ...options }).outputFiles![0].text;
}

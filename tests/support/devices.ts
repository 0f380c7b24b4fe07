// What real tools do to pages: merges between two devices, formatters and linters.

import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import DiffMatchPatch from 'diff-match-patch';

const gitMerge =
  (...flags: string[]) =>
  (ours, base, theirs) => {
    const folder = mkdtempSync(join(tmpdir(), 'room-wiki-merge-'));
    const texts = { ours, base, theirs };
    for (const [name, text] of Object.entries(texts)) writeFileSync(join(folder, name), text);
    const args = ['merge-file', '-p', ...flags, ...Object.keys(texts)];
    const { stdout, error } = spawnSync('git', args, { cwd: folder, encoding: 'utf8' });
    rmSync(folder, { recursive: true });
    if (error) throw error;
    return stdout;
  };

export const MERGES = {
  ours: gitMerge('--ours'),
  theirs: gitMerge('--theirs'),
  union: gitMerge('--union'),
  markers: gitMerge(),
  'diff3 markers': gitMerge('--diff3'),
  /** As Obsidian Sync does it. */
  characters(ours, base, theirs) {
    const dmp = new DiffMatchPatch();
    dmp.Diff_Timeout = 0;
    return dmp.patch_apply(dmp.patch_make(base, theirs), ours)[0];
  },
};

/** Brings the other device's changes since `base` into `vault`. */
export function sync(vault, base, other, merge) {
  for (const path of new Set([...base.keys(), ...other.keys()])) {
    const [mine, was, theirs] = [vault, base, other].map((files) => files.get(path));
    if (theirs === was || theirs === mine) continue;
    if (theirs === undefined && mine === was) vault.delete(path);
    else if (mine === was || mine === undefined) vault.set(path, theirs);
    else if (theirs !== undefined) vault.set(path, merge(mine, was ?? '', theirs));
  }
}

// Prettier loads its parsers as modules, which Jest's sandbox cannot.
const PRETTIER = `
  const prettier = require('prettier');
  const { texts, options } = JSON.parse(require('fs').readFileSync(0, 'utf8'));
  Promise.all(texts.map((text) => prettier.format(text, { parser: 'markdown', ...options })))
    .then((all) => console.log(JSON.stringify(all)));`;

const prettier = (options) => (texts) =>
  JSON.parse(
    execFileSync(process.execPath, ['-e', PRETTIER], {
      input: JSON.stringify({ texts, options }),
      encoding: 'utf8',
      maxBuffer: Infinity,
    }),
  );

/** Like Linter's rules, it leaves properties, code and links alone. */
const inProse = (change) => (texts) =>
  texts.map((text) =>
    text
      .split(/(^---\n[^]*?\n---\n|```[^]*?```|`[^`\n]*`|\[\[.*?\]\])/)
      .map((part, i) => (i % 2 ? part : change(part)))
      .join(''),
  );

export const FORMATTERS = {
  Prettier: prettier({}),
  'Prettier with wrapping': prettier({ proseWrap: 'always', printWidth: 40 }),
  'smart typography': inProse((text) =>
    text
      .replace(/"([^"\n]*)"/g, '“$1”')
      .replaceAll("'", '’')
      .replaceAll('...', '…'),
  ),
  'renumbered footnotes at the bottom': (texts) =>
    texts.map((text) => {
      const labels = [...text.matchAll(/^\[\^(\S+)\]:/gm)].map(([, label]) => label);
      const renumbered = text.replace(/\[\^(\S+?)\]/g, (mark, label) =>
        labels.includes(label) ? `[^${labels.indexOf(label) + 1}]` : mark,
      );
      const definitions = /^\[\^\d+\]:.*\n(?: {4}.*\n)*/gm;
      return `${renumbered.replace(definitions, '')}\n${renumbered.match(definitions)?.join('') ?? ''}`;
    }),
};

export function formatPages(shop, format) {
  const pages = shop.pages();
  const texts = format(pages.map(([, text]) => text));
  pages.forEach(([path], i) => shop.vault.set(path, texts[i]));
}

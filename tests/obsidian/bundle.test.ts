import manifest from '../../manifest.json';
import { version } from '../../package.json';
import versions from '../../versions.json';
import { bundles } from '../support/obsidian/bundles';
import { openBundle } from '../support/obsidian/jsdom';
import { NOTES, useStage } from '../support/obsidian/stage';

describe('main.js', () => {
  test('is at most 1.2 MB', () => {
    expect(Buffer.byteLength(bundles().plugin)).toBeLessThanOrEqual(1_200_000);
  });

  test('ends with the licences of the packages in it, and of no others', () => {
    const notices = bundles().plugin.split('This file contains the following packages.')[1];
    const names = [...notices.matchAll(/^--- (\S+) .* ---$/gm)].map(([, name]) => name);
    expect(names).toEqual(expect.arrayContaining(['@lezer/markdown', 'diff', 'openai', 'zod']));
    expect(names).not.toContain('commander');
    expect(notices).toContain('Apache License');
    // Of the copy of qs inside openai.
    expect(notices).toContain('BSD 3-Clause License');
  });

  test('requires only what Obsidian provides on a phone', () => {
    const required = [...bundles().plugin.matchAll(/\b(?:require|import)\("([^"]+)"\)/g)];
    expect(new Set(required.map(([, name]) => name))).toEqual(
      new Set(['obsidian', '@codemirror/state', '@codemirror/view']),
    );
  });

  test.each([
    ['eval', /\beval\s*\(|\bnew Function\b|[^\w$.]Function\(/g],
    ['lookbehind in a regex literal', /(?<!RegExp\(["`][^"`]*)\(\?<[!=]/g],
    ['innerHTML', /\b(inner|outer)HTML\b/g],
  ])('holds no %s', (_, pattern) => {
    expect(bundles().plugin.match(pattern)).toBeNull();
  });
});

test('the manifest, the package and versions.json agree', () => {
  expect(manifest).toMatchObject({ version, isDesktopOnly: false });
  expect(versions[version]).toBe(manifest.minAppVersion);
  expect(manifest.description).toMatch(/^.{1,249}\.$/);
});

describe('in a window with no Node globals and no fetch', () => {
  const stage = useStage(openBundle);

  test('main.js builds, checks and answers, and runs no front matter', async () => {
    const script = '---js\n{ title: document.body.append("It ran.") }\n---\nSow beans in May.';
    const user = await stage.launch({ exclusions: ['**/Pizza*'] }, { 'Garden/Beans.md': script });
    await user.click('Ribbon: Build wiki');
    await user.click('Build');
    expect(await user.finished()).toContain('pages created');

    const pages = Object.values(await user.pages('topic')).join();
    for (const room of ['Baking', 'Cycling', 'Garden', 'Home server'])
      expect(pages).toContain(`[[${room}/`);
    expect(pages).toContain('[[Garden/Beans');
    expect(pages).not.toContain('Pizza steel|');
    expect(await user.call('files')).toMatchObject(NOTES);
    expect(await user.call('text')).not.toContain('It ran.');

    await user.command('Check wiki');
    await user.see('No problems');
    await user.command('Ask your notes');
    await user.fill('Question', 'When does the rear tyre get pinch flats?');
    await user.click('Send');
    await user.see('38 psi', '.room-wiki-turn .markdown-rendered');
  });
});

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import MarkdownIt from 'markdown-it';
import { runCli } from '../src/hosts/cli/run';
import { recordingIo } from './cli/support';

const ROOT = join(__dirname, '..');
const PAGES = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  .filter((name) => name.endsWith('.md'))
  .map((name) => join(ROOT, name));

const tokensOf = (path) => new MarkdownIt().parse(readFileSync(path, 'utf8'), {});

/** As GitHub makes them from headings. */
const anchorsOf = (path) =>
  tokensOf(path)
    .filter((_, i, tokens) => tokens[i - 1]?.type === 'heading_open')
    .map(({ content }) =>
      content
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );

test('every link and picture in the docs leads to a file, and to its heading', () => {
  const links = PAGES.flatMap((page) =>
    tokensOf(page)
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet('href') ?? token.attrGet('src') ?? [])
      .filter((link) => !link.startsWith('https:'))
      .map((link) => ({ page, link })),
  );
  const dead = links.filter(({ page, link }) => {
    const [file, anchor] = decodeURI(link).split('#');
    const target = file ? join(dirname(page), file) : page;
    return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(links).not.toEqual([]);
  expect(dead.map(({ page, link }) => `${relative(ROOT, page)}: ${link}`)).toEqual([]);
});

test('the reference has every command and flag of the help', async () => {
  const listedBy = async (args, pattern) => {
    const io = recordingIo();
    await runCli([...args, '--help'], io);
    return [...io.stdout.text.matchAll(pattern)].map(([, name]) => name);
  };
  const commands = await listedBy([], /^ {2}(\w+) \[options\]/gm);
  const flags = await Promise.all(
    commands.map((command) => listedBy([command], /^ {2}(?:-\w, )?(--[\w-]+)/gm)),
  );
  const reference = readFileSync(join(ROOT, 'docs/settings.md'), 'utf8');
  const names = [...new Set([...commands, ...flags.flat()])];
  expect(names).toEqual(expect.arrayContaining(['build', '--dry-run']));
  expect(names.filter((name) => !new RegExp(`\`${name}[ \`]`).test(reference))).toEqual([]);
});

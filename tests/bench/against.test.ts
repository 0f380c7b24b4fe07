import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { folderWith, put } from '../cli/support';

/** A project whose command writes two pages with its own stand-in, and holds so much memory. */
const project = (megabytes, page) => ({
  'esbuild.config.mjs': `import { cpSync } from 'node:fs';
    cpSync('cli.js', process.argv.at(-1) + '/dist/cli.js');`,
  'tests/support/stand-in/server.ts': `export const startStandIn = () => ({ url: '${page}', close() {} });`,
  'cli.js': `const fs = require('node:fs');
    if (!process.argv.includes('${page}')) throw new Error('Not its own stand-in.');
    const wiki = process.argv[3] + '/Wiki';
    globalThis.held = Buffer.alloc(${megabytes}e6, 1);
    fs.mkdirSync(wiki);
    fs.writeFileSync(wiki + '/Same.md', 'same');
    fs.writeFileSync(wiki + '/Page.md', '${page}');
    fs.writeFileSync(wiki + '/Log.md', String(process.pid));`,
});

const folder = folderWith(project(200, 'old'));

function compareWith(ref) {
  const script = `
    const { compareWith } = require('./against');
    const lab = new (require('./lab').Lab)();
    const figures = new (require('./figures').Figures)();
    const [ref, project] = process.argv.slice(1);
    compareWith(ref, new Map([['n.md', 'x']]), { lab, figures, repeat: 2 }, project).finally(() => lab.close());`;
  const options = { cwd: join(__dirname, '../../bench'), stdio: 'pipe' } as const;
  return String(
    execFileSync(process.execPath, ['--import', 'tsx', '-e', script, ref, folder], options),
  );
}

beforeAll(() => {
  const author = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com'];
  for (const command of [['init'], ['add', '.'], [...author, 'commit', '-m', 'Old']]) {
    execFileSync('git', command, { cwd: folder, stdio: 'pipe' });
  }
  put(folder, project(1, 'new'));
});

test("a ref's build and the working tree's are each measured in their own process", () => {
  const output = compareWith('HEAD');
  const figure = (name) => Number(output.split(name)[1].match(/[\d.]+/)[0]);
  expect(figure('Peak memory, HEAD (MB)') - figure('Peak memory, now (MB)')).toBeGreaterThan(150);
  expect(output).toMatch(/Peak memory, now over HEAD +0\.\d+ +met/);
  expect(output).toMatch(/CPU time, now over HEAD +\d/);
  expect([figure('Pages, without the log'), figure('Pages that differ')]).toEqual([2, 1]);
});

test('an unknown ref is named', () => {
  expect(() => compareWith('no-such-ref')).toThrow(/not a valid object name: no-such-ref/i);
});

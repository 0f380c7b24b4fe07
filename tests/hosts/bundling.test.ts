import { spawnSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { folderWith } from '../cli/support';

const ROOT = join(__dirname, '../..');

test('bundling names a package that has no licence file', () => {
  const project = folderWith({
    'src/main.ts': "import 'unlicensed';",
    'node_modules/unlicensed/package.json': '{ "name": "unlicensed", "version": "1.0.0" }',
    'node_modules/unlicensed/index.js': 'console.log(1);',
  });
  for (const name of ['esbuild.config.mjs', 'scripts'])
    cpSync(join(ROOT, name), join(project, name), { recursive: true });
  symlinkSync(
    join(ROOT, 'node_modules/esbuild'),
    join(project, 'node_modules/esbuild'),
    'junction',
  );

  const flags = ['esbuild.config.mjs', '--only', 'plugin'];
  const { status, stderr } = spawnSync(process.execPath, flags, { cwd: project, encoding: 'utf8' });
  expect(status).toBe(1);
  expect(stderr).toContain('unlicensed is bundled, but has no licence file.');
});

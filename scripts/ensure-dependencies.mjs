// Lets each npm script work alone on a fresh clone. It does nothing if all is installed.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = dirname(import.meta.dirname);
const manifestOf = (folder) => {
  const path = join(root, folder, 'package.json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
};

const installed = Object.entries(manifestOf('.').devDependencies).every(
  ([name, version]) => manifestOf(`node_modules/${name}`)?.version === version,
);

if (!installed) {
  console.error('Installing the dependencies…');
  // The flags overrule what npm passes down from NODE_ENV=production or from `npm install -g`.
  const { status } = spawnSync(
    'npm install --include=dev --global=false --location=project --prefix=. --dry-run=false ' +
      '--no-save --prefer-offline --ignore-scripts --no-audit --no-fund',
    { cwd: root, shell: true, stdio: ['ignore', process.stderr, process.stderr] },
  );
  process.exitCode = status ?? 1;
}

// `npm start`: builds a wiki from a copy of the example vault. Further arguments go to the build.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = dirname(import.meta.dirname);
const vault = join(root, 'demo');
const model = process.env.ROOM_WIKI_MODEL ?? '';

// Notes that were edited in the copy stay, so that a second start shows an update.
cpSync(join(root, 'examples/vault'), vault, { recursive: true, force: false });

const { status } = spawnSync(
  process.execPath,
  [join(root, 'dist/cli.js'), 'build', vault, '--model', model, ...process.argv.slice(2)],
  { stdio: 'inherit' },
);
process.exitCode = status ?? 1;

if (status === 0) {
  console.error(`
The demo vault is ${vault}
To open it in Obsidian with the plugin: node dist/cli.js install demo`);
}
if (status === 0 && model === '') {
  console.error(`
For topic pages, add a model:
  ROOM_WIKI_MODEL=<model> ROOM_WIKI_API_KEY=<your OpenAI key> npm start
  ROOM_WIKI_MODEL=<model> ROOM_WIKI_PROVIDER=ollama npm start`);
}

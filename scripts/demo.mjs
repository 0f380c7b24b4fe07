// `npm start`: builds a wiki from a copy of the example vault. Further arguments go to the build.
import { spawnSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { dirname, join } from 'node:path';

const root = dirname(import.meta.dirname);
const vault = join(root, 'demo');
const model = process.env.ROOM_WIKI_MODEL ?? '';
const flags = process.argv.slice(2);

function run(...args) {
  const { status } = spawnSync(process.execPath, args, { stdio: 'inherit' });
  if (status !== 0) process.exit(status ?? 1);
}

// Notes that were edited in the copy stay, so that a second start shows an update.
cpSync(join(root, 'examples/vault'), vault, { recursive: true, force: false });

run(join(root, 'dist/cli.js'), 'build', vault, '--model', model, ...flags);
console.error(`
The demo vault is ${vault}
To open it in Obsidian with the plugin: node dist/cli.js install demo`);

// Flags ask for one particular build, such as a dry run, or name a model themselves.
if (model === '' && flags.length === 0) {
  run('--import', import.meta.resolve('tsx'), join(root, 'scripts/demo-recorded.ts'));
}
if (model === '') {
  console.error(`
To have a model of your own write the pages in demo:
  ROOM_WIKI_MODEL=<model> ROOM_WIKI_API_KEY=<your OpenAI key> npm start
  ROOM_WIKI_MODEL=<model> ROOM_WIKI_PROVIDER=ollama npm start`);
}

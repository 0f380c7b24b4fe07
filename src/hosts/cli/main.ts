import { dirname } from 'node:path';
import { runCli } from './run';

const interrupt = new AbortController();
// Only once: a second signal ends the process on the spot, which a build survives too.
process.once('SIGINT', () => interrupt.abort());
process.once('SIGTERM', () => interrupt.abort('detach'));

// A reader that leaves early, such as `head`, must not stop a build.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
  });
}

void runCli(process.argv.slice(2), {
  env: process.env,
  cwd: process.cwd(),
  packageFolder: dirname(__dirname),
  stdout: process.stdout,
  stderr: process.stderr,
  signal: interrupt.signal,
}).then((exitCode) => (process.exitCode = exitCode));

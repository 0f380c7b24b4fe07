import { dirname } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runCli } from './run';

// A build runs hundreds of functions for a moment each. Node 20 would spend a third of the CPU time
// on optimising them, so it is told to wait for those that stay hot, and to optimise each by itself.
// Later versions lack the first flag.
if (process.versions.node.startsWith('20.')) {
  setFlagsFromString('--interrupt-budget=800000 --no-turbo-inlining');
}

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

// The `openai` client loads Node's fetch, whose parser then fails to start under `ulimit -v`.
// Our requests go through node:http, so the build can go on.
process.on('unhandledRejection', (error) => {
  if (!(error instanceof RangeError && /WebAssembly/.test(error.message))) throw error as Error;
  process.stderr.write(
    "room-wiki: Node's fetch cannot start with so little memory (see ulimit -v). Going on without it.\n",
  );
});

async function ask(question: string): Promise<string> {
  const { createInterface } = await import('node:readline/promises');
  const lines = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<void>((resolve) => lines.once('close', resolve));
  const answer = await Promise.race([lines.question(question).catch(() => undefined), closed]);
  lines.close();
  // Ctrl-C and the end of the input both cancel, since an empty answer may be a yes.
  if (answer === undefined) interrupt.abort();
  return answer ?? '';
}

void runCli(process.argv.slice(2), {
  env: process.env,
  cwd: process.cwd(),
  packageFolder: dirname(__dirname),
  stdout: process.stdout,
  stderr: process.stderr,
  ask: process.stdin.isTTY && process.stdout.isTTY ? ask : undefined,
  signal: interrupt.signal,
}).then((exitCode) => (process.exitCode = exitCode));

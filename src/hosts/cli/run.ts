import { CommanderError } from 'commander';
import { type ErrorCode, messageOf, RoomWikiError } from '../../index';
import { nodeHost } from '../node/host';
import { EXIT } from './commands/context';
import { describeProgram } from './program';
import { type Io, Terminal } from './terminal';
import { openVaultFolder } from './vault';

/** The core's messages serve both hosts, so they cannot name a flag. */
const HINTS: Partial<Record<ErrorCode, string>> = {
  'missing-key': ' Set ROOM_WIKI_API_KEY.',
  'notes-vanished': ' To confirm, pass --yes.',
};

/** Runs one command line, given without the program's name, and answers with the exit code. */
export async function run(argv: string[], io: Io): Promise<number> {
  const terminal = new Terminal(io, argv.includes('--json'));
  let exitCode = EXIT.done;
  const program = describeProgram(io, async (handle, [folder = '', ...words], flags) => {
    const vault = await openVaultFolder(folder, flags, io);
    const host = nodeHost(vault.disk.root, vault.configFolder);
    exitCode = await handle({ vault, host, flags, io, terminal }, words);
  });

  try {
    await program.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    return explain(error, terminal, io.signal);
  }
}

function explain(error: unknown, terminal: Terminal, signal: AbortSignal): number {
  if (error instanceof CommanderError) {
    if (error.exitCode === 0) return EXIT.done;
    const message = error.code === 'commander.help' ? 'name a command' : error.message;
    const sentence = message.replace(/^error: /, '').replace(/\.?\n\((.*)\)$/, '. $1');
    const capitalised = sentence.charAt(0).toUpperCase() + sentence.slice(1);
    terminal.error('usage', /[.?]$/.test(capitalised) ? capitalised : `${capitalised}.`);
    return EXIT.usage;
  }
  if (error instanceof RoomWikiError) {
    terminal.error(error.code, error.message + (HINTS[error.code] ?? ''));
    return error.code === 'usage' ? EXIT.usage : EXIT.failed;
  }
  if (signal.aborted) {
    terminal.error('cancelled', 'Cancelled.');
    return EXIT.cancelled;
  }
  terminal.error('unexpected', messageOf(error));
  return EXIT.failed;
}

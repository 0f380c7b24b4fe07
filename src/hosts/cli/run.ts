import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../../../package.json';
import { type ErrorCode, messageOf, RoomWikiError } from '../../index';
import { mcpCommand } from '../mcp/command';
import { nodeHost } from '../node/host';
import { askCommand } from './commands/ask';
import { buildCommand } from './commands/build';
import { checkCommand } from './commands/check';
import { EXIT, type Handler } from './commands/context';
import { initCommand } from './commands/init';
import { installCommand } from './commands/install';
import { outlineCommand } from './commands/outline';
import { reviewCommand } from './commands/review';
import { addSteeringCommands } from './commands/steer';
import { statusCommand } from './commands/status';
import { undoCommand } from './commands/undo';
import { watchCommand } from './commands/watch';
import { type Flags, repeatable, settingOptions } from './flags';
import { type Io, printable, Terminal } from './terminal';
import { openVaultFolder } from './vault';

/** The core's errors serve both hosts, so they cannot name a flag. */
const HINTS: Partial<Record<ErrorCode, string>> = {
  'missing-key': ' Set ROOM_WIKI_API_KEY.',
  'notes-vanished': ' To confirm, pass --yes.',
};

/** Runs one command line, given without the program's name, and returns the exit code. */
export async function runCli(argv: string[], io: Io): Promise<number> {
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
  if (signal.aborted) {
    terminal.error('cancelled', 'Cancelled.');
    return EXIT.cancelled;
  }
  if (error instanceof RoomWikiError) {
    terminal.error(error.code, error.message + (HINTS[error.code] ?? ''));
    return error.code === 'usage' ? EXIT.usage : EXIT.failed;
  }
  terminal.error('unexpected', messageOf(error));
  return EXIT.failed;
}

const FOOTER = `
Each setting also has a variable: --batch-size is ROOM_WIKI_BATCH_SIZE. A flag comes first, then
its variable, then what init saved, then the plugin's saved settings in the vault. The wiki remembers
its grouping, its room depth and what it reads, so those need to be given only once. The key is
ROOM_WIKI_API_KEY, and extra request headers are ROOM_WIKI_HEADERS, one "Name: value" to a line.

Exit codes: 0 done, 1 could not run or check found problems, 2 bad usage, 3 the provider failed,
130 cancelled.`;

/** The commands, their flags and their help. Parsing hands the chosen one to `execute`. */
function describeProgram(
  io: Io,
  execute: (handle: Handler, args: string[], flags: Flags) => Promise<void>,
): Command {
  const program = new Command('room-wiki')
    .description(description)
    .version(version)
    .exitOverride()
    .addHelpText('afterAll', FOOTER)
    .configureOutput({
      writeOut: (text) => io.stdout.write(printable(text)),
      writeErr: (text) => io.stderr.write(printable(text)),
      outputError: () => undefined,
    });

  const allSettings = settingOptions();
  const add = (name: string, summary: string, handle: Handler, settings = allSettings) => {
    const command: Command = program
      .command(name)
      .description(summary)
      .argument('<vault>', 'the folder of notes')
      .option('--json', 'print the result, or the error, as JSON')
      .option('--config-dir <DIR>', "Obsidian's folder in the vault (default: .obsidian)")
      .action(() => execute(handle, command.args, command.opts<Flags>()));
    for (const option of settings) command.addOption(option.helpGroup('Settings:'));
    return command;
  };
  const room = () => repeatable('--room <DIR>', 'build only this room; . is the top of the vault');
  const yes = () =>
    new Option('-y, --yes', 'go on after lost notes or exclusions; take in moved notes');

  add('init', 'save the provider, model and other settings for later commands', initCommand)
    .option('--reset', 'forget what was saved before')
    .option('-y, --yes', 'ask nothing');
  add('build', 'bring the wiki up to date', buildCommand)
    .option('--dry-run', 'show the work and its cost; send and write nothing')
    .option('--rebuild', 'plan and write afresh, bypassing the cache')
    .option('--retry', 'ask again for what the model failed to write within the last day')
    .option('--show-dropped', 'list each statement that was dropped, and why')
    .option('--no-wait', 'with --batch-api: submit the jobs and exit')
    .addOption(room())
    .addOption(yes());
  add('watch', 'build now, and again whenever notes change', watchCommand)
    .option('--debounce <SECONDS>', 'how long the vault must be quiet', '5')
    .option('--longest-wait <SECONDS>', 'how long a change waits at most', '60')
    .addOption(room())
    .addOption(yes());
  addSteeringCommands((name, summary, handle) =>
    add(name, summary, handle)
      .option('--dry-run', 'show the work and its cost; send and write nothing')
      .addOption(room())
      .addOption(yes()),
  );
  add('status', 'show where each room stands, and what the last build changed', statusCommand);
  add('review', 'show the changes that wait after --review; accept or reject each', reviewCommand)
    .addOption(repeatable('--accept <PAGE>', "write this page's change; give its path or id"))
    .addOption(repeatable('--reject <PAGE>', 'drop it, and never pay for it again'))
    .option('--accept-all', 'accept all that are not named')
    .addOption(new Option('--reject-all', 'reject all that are not named').conflicts('acceptAll'))
    .option('-y, --yes', 'go on after lost notes');
  add('ask', 'answer a question from the notes', askCommand)
    .argument('<question...>', 'in your own words')
    .option('--today <YYYY-MM-DD>', 'the day that "last month" counts from')
    .option('--save', 'keep the answer as a page')
    .addOption(repeatable('--follow-up <QUESTION>', 'ask this next'))
    .addOption(yes());
  add('mcp', 'serve the wiki to MCP clients on stdio; it writes nothing', mcpCommand);
  add('check', 'compare the pages with the notes; only --double-check uses a model', checkCommand);
  add('outline', 'list each page with the passages that it answers for', outlineCommand);
  add('undo', 'restore the pages as they were before the last build', undoCommand).option(
    '-y, --yes',
    'do not ask before trashing a first build',
  );
  add('install', 'put the Obsidian plugin into the vault', installCommand, []);
  return program;
}

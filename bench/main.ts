import { cpus } from 'node:os';
import { join, resolve } from 'node:path';
import { Command, InvalidArgumentError, Option } from 'commander';
import { messageOf } from '../src/errors';
import { compareWith } from './against';
import { Figures } from './figures';
import { Lab } from './lab';
import { CHARACTERS_PER_TOKEN, SECONDS_PER_REQUEST, TOKENS_PER_SECOND } from './modelled-provider';
import { Scenarios } from './scenarios';
import { type Notes, readNotes } from './vaults';

interface Options {
  against?: string;
  times?: number;
  generate?: number;
  pdf?: number;
  repeat: number;
  search: boolean;
  profile?: string;
}

const EXAMPLE = join(__dirname, '../examples/vault');

/** npm runs scripts in the project's folder, but the user's paths start from their own. */
const fromUser = (path: string) => resolve(process.env.INIT_CWD ?? '.', path);

function positive(text: string): number {
  if (!/^[1-9]\d*$/.test(text))
    throw new InvalidArgumentError('It must be a whole number above 0.');
  return Number(text);
}

async function benchmark(vault: string | undefined, options: Options): Promise<void> {
  const notes =
    (options.generate || options.pdf) && !vault ? undefined : readNotes(vault ?? EXAMPLE);
  if (notes?.size === 0) throw new Error('The vault holds no notes.');

  console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0]?.model}.`);
  const lab = new Lab(options.profile);
  const figures = new Figures();
  const { against, repeat } = options;
  try {
    if (against && notes) await compareWith(against, notes, { lab, figures, repeat });
    else await runScenarios(lab, figures, notes, options);
    figures.close();
  } finally {
    lab.close();
  }
}

async function runScenarios(
  lab: Lab,
  figures: Figures,
  notes: Notes | undefined,
  options: Options,
) {
  console.log(`The stand-in takes ${SECONDS_PER_REQUEST} s a request plus ${TOKENS_PER_SECOND} output tokens a second, at ${CHARACTERS_PER_TOKEN} characters a token.
Modelled time runs on a virtual clock, and holds no CPU time.
The targets for requests, pages and modelled time are meant for a vault of about 500 notes.`);
  await lab.bundle('worker');
  const scenarios = new Scenarios(lab, figures, options.repeat);
  if (notes) {
    const cold = scenarios.cost(notes);
    if (options.times) scenarios.scale(notes, options.times, cold);
  }
  if (options.generate) scenarios.generated(options.generate);
  if (options.pdf) scenarios.pdf(options.pdf);
  if (options.search) scenarios.search();
}

const program = new Command('npm run bench --')
  .description('Measures builds with the stand-in model, on copies of the notes.')
  .argument('[vault]', 'by default the example vault, or none with --generate or --pdf', fromUser)
  .addOption(
    new Option(
      '--against <REF>',
      'only compare the build with that of a git ref. The targets are meant for the first release',
    ).conflicts(['times', 'generate']),
  )
  .option('--times <N>', 'also build with rooms N times the size', positive)
  .option('--generate <N>', 'also build a generated vault of N notes', positive)
  .option('--pdf <N>', 'also read a generated PDF of N pages, and one of a tenth', positive)
  .option('--repeat <N>', 'take the median CPU time and memory of N processes', positive, 3)
  .option('--no-search', 'leave out the search in 5,000 generated notes')
  .option('--profile <DIR>', 'save a CPU profile of each process, which slows it', fromUser)
  .action(benchmark);

program.parseAsync().catch((error: unknown) => program.error(messageOf(error)));

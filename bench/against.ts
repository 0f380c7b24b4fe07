import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { walk } from '../src/hosts/node/walk';
import { atMost, type Figures, median } from './figures';
import type { Lab } from './lab';
import type { Notes } from './vaults';

const PROJECT = join(__dirname, '..');

interface Run {
  cpu: number;
  megabytes: number;
  pages: Map<string, string>;
}

/**
 * Runs `room-wiki build` as a git ref has it and as the working tree has it, in turns, so that a
 * busy machine slows both alike. Whole processes are measured, and the stand-in runs outside them.
 */
export async function compareWith(
  ref: string,
  notes: Notes,
  { lab, figures, repeat }: { lab: Lab; figures: Figures; repeat: number },
  project = PROJECT,
): Promise<void> {
  const projects = [checkOut(ref, project, lab), project];
  const programs = projects.map((folder) => bundleCli(folder, lab));
  const reporter = await lab.bundle('report-usage');
  const models = await Promise.all(projects.map(startStandInOf));
  const runs: Run[][] = [[], []];
  try {
    for (let round = 0; round < repeat; round++) {
      for (const [side, program] of programs.entries()) {
        const command = [...lab.nodeFlags, '--require', reporter, program];
        runs[side].push(await measureBuild(command, lab.vaultOf(notes), models[side].url));
      }
    }
  } finally {
    for (const model of models) await model.close();
  }

  figures.heading(`room-wiki build on ${notes.size} notes against ${ref}, medians of ${repeat}`);
  const compare = (name: string, unit: string, figure: 'cpu' | 'megabytes', limit: number) => {
    const [before, now] = runs.map((side) => median(side.map((run) => run[figure])));
    figures.add(`${name}, ${ref} (${unit})`, before);
    figures.add(`${name}, now (${unit})`, now);
    figures.add(`${name}, now over ${ref}`, now / before, atMost(limit));
  };
  compare('CPU time', 's', 'cpu', 0.4);
  compare('Peak memory', 'MB', 'megabytes', 1);
  const [before, now] = runs.map(([first]) => first.pages);
  const paths = [...new Set([...before.keys(), ...now.keys()])];
  figures.add('Pages, without the log', now.size);
  figures.add(
    'Pages that differ',
    paths.filter((path) => before.get(path) !== now.get(path)).length,
  );
}

/** The ref's files, with the packages that are installed now. */
function checkOut(ref: string, project: string, lab: Lab): string {
  const folder = lab.newFolder();
  const archive = join(folder, 'ref.tar');
  execFileSync('git', ['archive', '--output', archive, '--end-of-options', ref], {
    cwd: project,
    stdio: 'pipe',
  });
  execFileSync('tar', ['-xf', 'ref.tar'], { cwd: folder });
  symlinkSync(join(PROJECT, 'node_modules'), join(folder, 'node_modules'), 'junction');
  return folder;
}

/** A stand-in knows only the prompts of its own commit. */
async function startStandInOf(project: string): Promise<{ url: string; close(): Promise<void> }> {
  const { startStandIn } = createRequire(__filename)(
    join(project, 'tests/support/stand-in/server.ts'),
  );
  return startStandIn();
}

function bundleCli(project: string, lab: Lab): string {
  const out = lab.newFolder();
  execFileSync(process.execPath, ['esbuild.config.mjs', '--only', 'cli', '--out', out], {
    cwd: project,
  });
  return join(out, 'dist/cli.js');
}

async function measureBuild(command: string[], vault: string, url: string): Promise<Run> {
  const flags = ['--base-url', url, '--model', 'stand-in', '--json'];
  // An empty environment keeps the user's keys and settings out.
  const { stderr } = await promisify(execFile)(
    process.execPath,
    [...command, 'build', vault, ...flags],
    { env: {}, maxBuffer: Infinity },
  );
  const wiki = join(vault, 'Wiki');
  // The log holds the time of day.
  const paths = walk(wiki)
    .files.map(({ path }) => path)
    .filter((path) => path !== 'Log.md');
  return {
    ...JSON.parse(stderr.slice(stderr.lastIndexOf('\n'))),
    pages: new Map(paths.map((path) => [path, readFileSync(join(wiki, path), 'utf8')])),
  };
}

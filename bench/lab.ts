import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { safeGrayMatter } from '../scripts/safe-gray-matter.mjs';
import { writeNotes, type Notes } from './vaults';
import type { Measurements, Task } from './worker';

export type Result<Kind extends keyof Measurements> = Awaited<ReturnType<Measurements[Kind]>>;

/** A temporary folder that holds the bundled worker and the vaults that it is run on. */
export class Lab {
  private readonly folder = mkdtempSync(join(tmpdir(), 'room-wiki-bench-'));
  /** For each measured process. */
  readonly nodeFlags: string[];

  /** With a folder for profiles, each measurement leaves a .cpuprofile there. */
  constructor(profiles?: string) {
    this.nodeFlags = profiles ? ['--cpu-prof', '--cpu-prof-dir', profiles] : [];
  }

  /** Bundles a program of the benchmark, and returns its path. */
  async bundle(name: 'worker' | 'report-usage'): Promise<string> {
    const outfile = join(this.folder, `${name}.cjs`);
    const entryPoints = [join(__dirname, `${name}.ts`)];
    await build({
      entryPoints,
      outfile,
      bundle: true,
      platform: 'node',
      plugins: [safeGrayMatter],
    });
    return outfile;
  }

  newFolder(): string {
    return mkdtempSync(join(this.folder, 'folder-'));
  }

  vaultOf(notes: Notes): string {
    const vault = this.newFolder();
    writeNotes(vault, notes);
    return vault;
  }

  /** Needs the worker bundled. */
  measure<Kind extends keyof Measurements>(kind: Kind, task: Task): Result<Kind> {
    const output = execFileSync(
      process.execPath,
      [...this.nodeFlags, join(this.folder, 'worker.cjs'), kind, JSON.stringify(task)],
      { encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'inherit'] },
    );
    return JSON.parse(output) as Result<Kind>;
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { bundlePlugins } from '../scripts/bundle-plugins.mjs';
import { writeNotes, type Notes } from './vaults';
import type { Measurements, Task } from './worker';

export type Result<Kind extends keyof Measurements> = Awaited<ReturnType<Measurements[Kind]>>;

/** A temporary folder that holds the bundled worker and the vaults that it is run on. */
export class Lab {
  private readonly folder = mkdtempSync(join(tmpdir(), 'room-wiki-bench-'));
  private readonly worker = join(this.folder, 'worker.cjs');

  /** With a folder for profiles, each measurement leaves a .cpuprofile there. */
  constructor(private readonly profiles?: string) {}

  async open(): Promise<void> {
    await build({
      entryPoints: [join(__dirname, 'worker.ts')],
      outfile: this.worker,
      bundle: true,
      platform: 'node',
      plugins: bundlePlugins,
    });
  }

  vaultOf(notes: Notes): string {
    const vault = mkdtempSync(join(this.folder, 'vault-'));
    writeNotes(vault, notes);
    return vault;
  }

  measure<Kind extends keyof Measurements>(kind: Kind, task: Task): Result<Kind> {
    const profiling = this.profiles ? ['--cpu-prof', '--cpu-prof-dir', this.profiles] : [];
    const output = execFileSync(
      process.execPath,
      [...profiling, this.worker, kind, JSON.stringify(task)],
      { encoding: 'utf8', maxBuffer: Infinity, stdio: ['ignore', 'pipe', 'inherit'] },
    );
    return JSON.parse(output) as Result<Kind>;
  }

  close(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

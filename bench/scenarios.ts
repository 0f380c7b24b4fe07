import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { withoutState } from '../src';
import { atMost, between, median, under, type Figures, type Target } from './figures';
import type { Lab, Result } from './lab';
import { CHARACTERS_PER_TOKEN } from './modelled-provider';
import { textbook } from './textbook';
import { generated, multiplied, sizeOf, writeNotes, type Notes } from './vaults';
import type { Task } from './worker';

const EDITED_NOTES = 9;
const SEARCHED_NOTES = 5000;

type Build = Result<'build'> & { vault: string };

/** What the benchmark measures, and against which targets. */
export class Scenarios {
  constructor(
    private readonly lab: Lab,
    private readonly figures: Figures,
    /** CPU time and memory are the medians of this many processes. */
    private readonly repeats: number,
  ) {}

  /** The absolute targets are those for a vault of about 500 notes. */
  cost(notes: Notes): Build {
    const targets = { requests: atMost(55), pages: between(15, 60), seconds: atMost(250) };
    const cold = this.repeated(() => this.cold(notes, { concurrency: 8 }));
    this.describe('Cold build, 8 at once', notes, cold, targets);

    const sampled = this.cold(notes, { concurrency: 8, planning: 'sample' });
    this.describe('Cold build, 8 at once, --planning sample', notes, sampled, targets);

    const { seconds, traffic } = this.cold(notes, { concurrency: 4 });
    this.figures.heading('Cold build, 4 at once');
    this.figures.add('Modelled time (s)', seconds);
    this.figures.add('The limit: all latencies ÷ 4 (s)', traffic.latency / 4);
    this.figures.add('Time over the limit', seconds / (traffic.latency / 4), atMost(1.25));

    this.state(cold);
    this.preview(notes, cold);
    this.unchanged(cold);
    this.edits(notes, cold.vault);
    return cold;
  }

  pdf(pages: number): void {
    const [short, long] = [Math.ceil(pages / 10), pages].map((count) => {
      const vault = this.lab.newFolder();
      writeFileSync(join(vault, 'Textbook.pdf'), textbook(count));
      const result = this.lab.measure('read', { vault, settings: { read: ['pdf'] } });
      this.figures.heading(`Reading a PDF of ${count} pages`);
      this.figures.add('Passages', result.passages);
      this.figures.add('CPU time (s)', result.cpu);
      this.figures.add('Peak memory (MB)', result.megabytes, under(500));
      return result.cpu;
    });
    this.figures.add('CPU time, over a tenth of the pages', long / short, atMost(12));
  }

  scale(notes: Notes, times: number, small: Build): void {
    const larger = multiplied(notes, times);
    const large = this.repeated(() => this.cold(larger, { concurrency: 8 }));
    this.describe(`Rooms ${times} times the size`, larger, large, { memory: under(500) });
    this.figures.add('CPU time, over the original', large.cpu / small.cpu, atMost(1.2 * times));
    this.unchanged(large);
  }

  generated(count: number): void {
    const { notes } = generated(count);
    const build = this.cold(notes, { concurrency: 8 });
    this.describe('Generated vault', notes, build, {});
    const index = readFileSync(join(build.vault, build.report.index ?? ''), 'utf8');
    this.figures.add('Lines in the index', index.split('\n').length);
    this.unchanged(build);
  }

  search(): void {
    const { notes, questions } = generated(SEARCHED_NOTES);
    const { vault } = this.cold(notes, { concurrency: 8 });
    const { indexing, milliseconds } = this.lab.measure('search', { vault, questions });
    this.figures.heading(`Search in ${notes.size} generated notes and their wiki`);
    this.figures.add('Reading and indexing (s)', indexing / 1000);
    this.figures.add(`Median of ${questions.length} questions (ms)`, median(milliseconds));
    this.figures.add('Slowest (ms)', Math.max(...milliseconds), under(100));
  }

  private state({ vault }: Build): void {
    const folder = join(vault, 'Wiki');
    const names = readdirSync(folder, { recursive: true, encoding: 'utf8' });
    const pages = names.flatMap((name) =>
      name.endsWith('.md') ? readFileSync(join(folder, name), 'utf8') : [],
    );
    const sizes = pages.map(
      (page) => Buffer.byteLength(page) - Buffer.byteLength(withoutState(page)),
    );
    const share = sizes.reduce((a, b) => a + b) / Buffer.byteLength(pages.join(''));
    this.figures.heading("The pages' hidden state");
    this.figures.add("Share of the wiki's bytes (%)", 100 * share, atMost(12));
    this.figures.add('On the page with the most (bytes)', Math.max(...sizes));
  }

  private preview(notes: Notes, { traffic, seconds }: Build): void {
    const task = { vault: this.lab.vaultOf(notes), settings: { concurrency: 8 } };
    const estimate = this.lab.measure('preview', task);
    const tokens = (characters: number) => characters / CHARACTERS_PER_TOKEN;
    const close = between(0.75, 1.25);
    this.figures.heading('Preview, over what the cold build used');
    this.figures.add('Requests', estimate.requests / traffic.requests, close);
    this.figures.add('Input tokens', estimate.inputTokens / tokens(traffic.inputCharacters), close);
    this.figures.add('Output tokens', estimate.outputTokens / tokens(traffic.outputCharacters));
    this.figures.add('Time', estimate.seconds / seconds);
  }

  private unchanged(cold: Build): void {
    const again = this.repeated(() => this.build(cold.vault));
    const whole = ({ cpu, startUp }: Build) => cpu + startUp;
    this.figures.heading('The same vault again, unchanged');
    this.figures.add('Requests', again.traffic.requests, atMost(0));
    this.figures.add('Pages written', again.report.changes.length, atMost(0));
    this.figures.add('CPU time (s)', again.cpu);
    this.figures.add('CPU time, over the cold build', again.cpu / cold.cpu, atMost(0.25));
    this.figures.add("The same with Node's start-up", whole(again) / whole(cold), atMost(0.25));
  }

  /** Edits notes from all over the vault, with one build after each. */
  private edits(notes: Notes, vault: string): void {
    const step = Math.ceil(notes.size / EDITED_NOTES);
    const builds = [...notes]
      .filter((_, i) => i % step === 0)
      .map(([path, text], i) => {
        const edited = `${text}\n\nThis was checked again in run ${7001 + i} of the benchmark.\n`;
        writeNotes(vault, new Map([[path, edited]]));
        return this.build(vault);
      });
    const worst = (figure: (build: Build) => number) => Math.max(...builds.map(figure));
    const requests = worst(({ traffic }) => traffic.requests);
    const characters = worst(({ traffic }) => traffic.inputCharacters);
    this.figures.heading(`One note edited, the worst of ${builds.length}`);
    this.figures.add('Requests', requests, atMost(1));
    this.figures.add('Input (characters)', characters, atMost(16_000));
    this.figures.add(
      'Modelled time (s)',
      worst(({ seconds }) => seconds),
    );
    this.figures.add(
      'CPU time (s)',
      worst(({ cpu }) => cpu),
    );
  }

  private describe(name: string, notes: Notes, build: Build, targets: Record<string, Target>) {
    const { figures } = this;
    const { report, traffic } = build;
    const size = sizeOf(notes);
    const { woven, verbatim, merged } = report.total.passages;
    figures.heading(
      `${name}: ${notes.size} notes, ${size} characters, ${report.rooms.length} rooms`,
    );
    figures.add('Requests', traffic.requests, targets.requests);
    figures.add('  of which for planning', report.usage.plan.requests);
    figures.add('Input, as a multiple of the vault', traffic.inputCharacters / size, atMost(2));
    figures.add('Output, as a multiple of the vault', traffic.outputCharacters / size);
    figures.add('Largest request (characters)', traffic.largestRequest);
    figures.add('Topic pages', report.rooms.flatMap((room) => room.pages).length, targets.pages);
    figures.add('Passages woven in (%)', (100 * woven) / (woven + verbatim + merged));
    figures.add('Passages left in merged pages', merged, atMost(0));
    figures.add('Modelled time (s)', build.seconds, targets.seconds);
    figures.add('CPU time (s)', build.cpu);
    figures.add("  apart from it: Node's start-up (s)", build.startUp);
    figures.add('  apart from it: the stand-in (s)', traffic.cpu);
    figures.add('Peak memory (MB)', build.megabytes, targets.memory);
  }

  private cold(notes: Notes, settings: Task['settings']): Build {
    return this.build(this.lab.vaultOf(notes), settings);
  }

  private build(vault: string, settings?: Task['settings']): Build {
    return { ...this.lab.measure('build', { vault, settings }), vault };
  }

  private repeated(measure: () => Build): Build {
    const first = measure();
    const builds = [first, ...Array.from({ length: this.repeats - 1 }, measure)];
    const middle = (figure: 'cpu' | 'startUp' | 'megabytes') =>
      median(builds.map((build) => build[figure]));
    return {
      ...first,
      cpu: middle('cpu'),
      startUp: middle('startUp'),
      megabytes: middle('megabytes'),
    };
  }
}

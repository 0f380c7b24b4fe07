// Takes one measurement. It runs bundled, in a process of its own, and prints JSON.
import { openAsker } from '../src/ask/ask';
import { build } from '../src/compile/build';
import { preview } from '../src/compile/preview';
import { nodeHost } from '../src/hosts/node/host';
import { settingsSchema, type Settings } from '../src/settings';
import { readVault } from '../src/sources/read';
import { modelledProvider } from './modelled-provider';
import { cpuSeconds, peakMegabytes } from './usage';
import { VirtualClock } from './virtual-clock';

export interface Task {
  vault: string;
  settings?: Partial<Settings>;
  questions?: string[];
}

export type Measurements = typeof measurements;

const measurements = {
  async build(task: Task) {
    const { host, clock, traffic, settings } = prepare(task);
    const [startUp, began] = [cpuSeconds(), clock.now()];
    const report = await clock.run(build(host, { settings }));
    if (report.outcome !== 'done') {
      const failure = report.rooms.find((room) => room.failure)?.failure?.message;
      throw new Error(`The build ended as "${report.outcome}". ${failure ?? ''}`);
    }
    return {
      report,
      traffic,
      seconds: (clock.now() - began) / 1000,
      cpu: cpuSeconds() - startUp - traffic.cpu,
      startUp,
      megabytes: peakMegabytes(),
    };
  },

  /** Reads and parses every file, and so extracts the PDFs. */
  async read(task: Task) {
    const { host, settings } = prepare(task);
    const startUp = cpuSeconds();
    const { notes } = await readVault({ ...host, clock: nodeHost(task.vault).clock }, settings);
    const passages = notes.flatMap((file) => file.parse().passages).length;
    return { passages, cpu: cpuSeconds() - startUp, megabytes: peakMegabytes() };
  },

  async preview(task: Task) {
    const { host, clock, settings } = prepare(task);
    return (await clock.run(preview(host, { settings }))).total;
  },

  async search(task: Task) {
    const { host, settings } = prepare(task);
    const began = performance.now();
    const asker = await openAsker(host, { settings });
    const indexing = performance.now() - began;
    const milliseconds: number[] = [];
    for (const question of task.questions ?? []) {
      const start = performance.now();
      const hits = await asker.search(question);
      if (hits.length === 0) throw new Error(`Nothing matches "${question}".`);
      milliseconds.push(performance.now() - start);
    }
    return { indexing, milliseconds };
  },
};

function prepare({ vault, settings }: Task) {
  const clock = new VirtualClock();
  const { http, traffic } = modelledProvider(clock);
  const model = { provider: 'custom', baseUrl: 'https://stand-in.invalid/v1', model: 'stand-in' };
  return {
    host: { ...nodeHost(vault), clock, http },
    settings: settingsSchema.parse({ ...model, ...settings }),
    clock,
    traffic,
  };
}

const [kind, task = ''] = process.argv.slice(2);
void measurements[kind as keyof Measurements](JSON.parse(task) as Task).then((result) =>
  console.log(JSON.stringify(result)),
);

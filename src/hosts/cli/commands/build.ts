import { build } from '../../../compile/build';
import { preview } from '../../../compile/preview';
import type { Run } from '../../../compile/run';
import { summarize } from '../../../messages/report';
import type { BuildReport, Preview } from '../../../reports';
import { estimateLines, previewLines } from '../preview';
import { progressLine } from '../progress';
import { configured, type Context, EXIT } from './context';

const EXIT_CODES: Record<BuildReport['outcome'], number> = {
  done: EXIT.done,
  waiting: EXIT.done,
  capped: EXIT.done,
  'fell-back': EXIT.providerFailed,
  cancelled: EXIT.cancelled,
};

export async function buildCommand(context: Context): Promise<number> {
  const { host, flags, terminal } = context;
  const configuration = configured(context);
  const run: Run = {
    ...configuration.run,
    rebuild: flags.rebuild,
    confirmRemoval: flags.yes,
    noWait: flags.wait === false,
  };

  if (flags.dryRun) {
    print(context, run, configuration.notices, await preview(host, run), previewLines);
    return EXIT.done;
  }

  configuration.assertMaySend();
  if (terminal.isLive && run.settings.model !== '') {
    const planned = await preview(host, run);
    if (planned.total.requests > run.settings.previewAbove) {
      terminal.remark([...estimateLines(planned), 'Ctrl-C cancels.'].join('\n'));
    }
  }
  const report = await buildAndReport(context, run, configuration.notices);
  return EXIT_CODES[report.outcome];
}

export async function buildAndReport(
  context: Context,
  run: Run,
  told: string[],
): Promise<BuildReport> {
  const { host, vault, terminal } = context;
  const report = await build(host, {
    ...run,
    onProgress: terminal.isLive ? (progress) => terminal.status(progressLine(progress)) : undefined,
  });
  const start = report.index ? [`Start reading at ${vault.disk.locate(report.index)}`] : [];
  print(context, run, told, report, (shown) => [...summarize(shown), ...start]);
  return report;
}

/** `told` are the notices that a person has already seen. Only the JSON repeats them. */
function print<T extends BuildReport | Preview>(
  { terminal }: Context,
  run: Run,
  told: string[],
  result: T,
  linesOf: (result: T) => string[],
): void {
  const notices = [...result.notices, ...missedRooms(run, result.rooms)].filter(
    (notice) => !told.includes(notice),
  );
  terminal.result({ ...result, notices: [...told, ...notices] }, linesOf({ ...result, notices }));
}

/** A folder that holds only other folders is no room, and choosing it builds nothing. */
function missedRooms({ scope }: Run, found: { room: string }[]): string[] {
  return (scope?.rooms ?? [])
    .filter((name) => !found.some(({ room }) => room === name))
    .map((name) => `--room ${name || '.'} has no notes in this run. --source takes in subfolders.`);
}

import { build } from '../../compile/build';
import { preview } from '../../compile/preview';
import type { BuildReport, RoomStatus } from '../../compile/report/report';
import { summarize } from '../../compile/report/summarize';
import type { Run } from '../../compile/run';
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
    rebuild: flags.rebuild === true,
    confirmRemoval: flags.yes === true,
    noWait: flags.wait === false,
  };

  if (flags.dryRun) {
    const planned = await preview(host, run);
    planned.notices.push(...missedRooms(run, planned.rooms));
    const notices = [...configuration.notices, ...planned.notices];
    terminal.result({ ...planned, notices }, previewLines(planned));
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

/** `told` are the notices that a person has already seen, and that the JSON holds too. */
export async function buildAndReport(
  { host, vault, terminal }: Context,
  run: Run,
  told: string[],
): Promise<BuildReport> {
  const report = await build(host, {
    ...run,
    onProgress: terminal.isLive ? (progress) => terminal.status(progressLine(progress)) : undefined,
  });
  report.notices.push(...missedRooms(run, report.rooms));
  terminal.result({ ...report, notices: [...told, ...report.notices] }, [
    ...summarize(report),
    ...(report.index ? [`Start reading at ${vault.disk.locate(report.index)}`] : []),
  ]);
  return report;
}

/** A folder that holds only other folders is no room, and choosing it builds nothing. */
function missedRooms({ scope }: Run, found: RoomStatus[]): string[] {
  return (scope?.rooms ?? [])
    .filter((name) => !found.some(({ room }) => room === name))
    .map((name) => `--room ${name || '.'} has no notes in this run. --source takes in subfolders.`);
}

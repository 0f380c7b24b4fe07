import { type BuildOptions, type BuildReport, type Preview, summarize } from '../../../index';
import { estimateLines, previewLines } from '../preview';
import { progressLine } from '../progress';
import { type ConfiguredWiki, type Context, EXIT, openConfigured } from './context';

const EXIT_CODES: Record<BuildReport['outcome'], number> = {
  done: EXIT.done,
  waiting: EXIT.done,
  capped: EXIT.done,
  'fell-back': EXIT.providerFailed,
  cancelled: EXIT.cancelled,
};

export async function buildCommand(context: Context): Promise<number> {
  const { flags, io, terminal } = context;
  const configured = openConfigured(context);
  const { wiki, settings, scope } = configured;
  const options: BuildOptions = {
    scope,
    signal: io.signal,
    rebuild: flags.rebuild,
    confirmRemoval: flags.yes,
    noWait: flags.wait === false,
  };

  if (flags.dryRun) {
    print(context, configured, await wiki.preview(options), previewLines);
    return EXIT.done;
  }

  configured.assertMaySend();
  if (terminal.isLive && settings.model !== '') {
    const planned = await wiki.preview(options);
    if (planned.total.requests > settings.previewAbove) {
      terminal.remark([...estimateLines(planned), 'Ctrl-C cancels.'].join('\n'));
    }
  }
  const report = await buildAndReport(context, configured, options);
  return EXIT_CODES[report.outcome];
}

export async function buildAndReport(
  context: Context,
  configured: ConfiguredWiki,
  options: BuildOptions,
): Promise<BuildReport> {
  const { vault, terminal } = context;
  const report = await configured.wiki.build({
    ...options,
    onProgress: terminal.isLive ? (progress) => terminal.status(progressLine(progress)) : undefined,
  });
  const start = report.index ? [`Start reading at ${vault.disk.locate(report.index)}`] : [];
  print(context, configured, report, (result) => [...summarize(result), ...start]);
  return report;
}

/** The notices about the settings have been shown already, so only the JSON repeats them. */
function print<T extends BuildReport | Preview>(
  { terminal }: Context,
  { scope, notices: shown }: ConfiguredWiki,
  result: T,
  linesOf: (result: T) => string[],
): void {
  const notices = [...result.notices, ...missedRooms(scope, result.rooms)].filter(
    (notice) => !shown.includes(notice),
  );
  terminal.result({ ...result, notices: [...shown, ...notices] }, linesOf({ ...result, notices }));
}

/** A folder that holds only other folders is no room, and choosing it builds nothing. */
function missedRooms(scope: BuildOptions['scope'], found: { room: string }[]): string[] {
  return (scope?.rooms ?? [])
    .filter((name) => !found.some(({ room }) => room === name))
    .map((name) => `--room ${name || '.'} has no notes in this run. --source takes in subfolders.`);
}

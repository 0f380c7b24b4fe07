import {
  type BuildOptions,
  type Choice,
  droppedLines,
  duration,
  inWords,
  message,
  plural,
  type Progress,
  roomName,
  summarize,
  trafficInWords,
} from '../../../index';
import type { BuildReport, Preview } from '../../..';
import type { Flags } from '../flags';
import { estimateLines, howToRead, previewLines } from '../preview';
import { canAsk, type CommandContext, type ConfiguredWiki, EXIT, openConfigured } from './context';
import { review } from './review';

const EXIT_CODES: Record<BuildReport['outcome'], number> = {
  done: EXIT.done,
  waiting: EXIT.done,
  capped: EXIT.done,
  'fell-back': EXIT.providerFailed,
  cancelled: EXIT.cancelled,
};

const SUGGESTION =
  'These notes are dated or link across folders, so --grouping subjects would give each person and project one page. Add --dry-run to see the cost, or pass --grouping folders to keep things as they are.';

export async function buildCommand(
  context: CommandContext,
  _words: string[],
  choices?: Choice[],
): Promise<number> {
  const { flags, io } = context;
  const configured = openConfigured(context);
  const { wiki, scope } = configured;
  const options: BuildOptions = {
    scope,
    choices,
    signal: io.signal,
    rebuild: flags.rebuild,
    retry: flags.retry,
    confirmRemoval: flags.yes,
    confirmMoved: flags.yes || undefined,
    noWait: flags.wait === false,
  };

  if (flags.dryRun) {
    print(context, configured, await wiki.preview(options), previewLines);
    return EXIT.done;
  }

  configured.assertMaySend();
  await showEstimate(context, configured, options);
  const report = await buildAndReport(context, configured, options);
  const isReviewed = report.toReview && report.outcome !== 'cancelled' && canAsk(context);
  return (isReviewed && (await review(context, configured))) || EXIT_CODES[report.outcome];
}

/** A terminal is shown the cost of a large build, and everyone that of a choice or a regrouping. */
export async function showEstimate(
  { terminal }: CommandContext,
  { wiki, settings }: ConfiguredWiki,
  options: BuildOptions,
): Promise<void> {
  if (settings.model === '') return;
  if (
    !terminal.isLive &&
    !options.choices &&
    !(settings.grouping && (await wiki.shape()).regroupsBy)
  )
    return;
  await wiki.lookUpPrice(options.signal);
  const planned = await wiki.preview(options);
  if (options.choices || planned.regroupsBy || planned.total.requests > settings.previewAbove) {
    terminal.remark([...planned.choices, ...estimateLines(planned), 'Ctrl-C cancels.'].join('\n'));
  }
}

export async function buildAndReport(
  context: CommandContext,
  configured: ConfiguredWiki,
  options: BuildOptions,
): Promise<BuildReport> {
  const { vault, terminal } = context;
  let latest: Progress | undefined;
  const show = (progress = latest) => {
    latest = progress;
    if (progress) terminal.status(progressText(progress));
  };
  // A wait is shown in seconds, which pass without any news.
  const ticker = setInterval(show, 1000);
  const report = await configured.wiki
    .build({ ...options, onProgress: terminal.isLive ? show : undefined })
    .finally(() => clearInterval(ticker));
  const start = report.index ? [`Start reading at ${vault.disk.locate(report.index)}`] : [];
  print(context, configured, report, (result) => [
    ...summarize(result, { howToRead: howToRead(result) }),
    ...adviceOn(result, context.flags),
    ...start,
  ]);
  return report;
}

function adviceOn(report: BuildReport, { showDropped }: Flags): string[] {
  const dropped = showDropped ? droppedLines(report) : [];
  return [
    ...(dropped.length > 0 ? ['Dropped statements:', ...dropped.map((line) => `  ${line}`)] : []),
    ...(report.toReview ? [inWords(message('review-how'))] : []),
    ...(report.outcome === 'fell-back' ? ['To try again now, whatever failed, pass --retry.'] : []),
  ];
}

/** The notices about the settings have been shown already, so only the JSON repeats them. */
function print<T extends BuildReport | Preview>(
  { terminal }: CommandContext,
  { scope, notices: shown }: ConfiguredWiki,
  result: T,
  linesOf: (result: T) => string[],
): void {
  const advice = result.suggestsSubjects ? [SUGGESTION] : [];
  const notices = [...result.notices, ...missedRooms(scope, result.rooms), ...advice].filter(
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

const BAR_WIDTH = 20;

export function progressText(progress: Progress): string {
  if (progress.phase === 'reading') return 'Reading the notes…';
  if (progress.phase === 'linking') return 'Linking the pages…';
  if (progress.phase === 'waiting' && progress.job) return jobLine(progress.job);

  const done = Math.min(1, Math.max(0, progress.done));
  const bar = '█'.repeat(Math.floor(done * BAR_WIDTH)).padEnd(BAR_WIDTH, '░');
  const building = progress.rooms.filter(({ state }) => state === 'building');
  return [
    `${bar} ${Math.floor(done * 100)}%`,
    ...trafficInWords(progress, Date.now()),
    progress.secondsLeft ? `about ${duration(progress.secondsLeft)} left` : '',
    building.map(({ room }) => roomName(room)).join(', '),
  ]
    .filter(Boolean)
    .join(' · ');
}

function jobLine({ state, done, total }: NonNullable<Progress['job']>): string {
  return {
    submitted: `Batch job submitted (${plural(total, 'request')}). It can take 24 hours.`,
    'in-progress': `Batch job in progress (${done} of ${total}).`,
    completed: 'Batch job completed.',
  }[state];
}

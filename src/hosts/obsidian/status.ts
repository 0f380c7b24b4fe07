import { Notice, type Plugin } from 'obsidian';
import {
  type BuildReport,
  duration,
  percent,
  type Progress,
  say,
  summarize,
  trafficInWords,
} from '../../index';
import type { PluginContext } from './context';
import { reviewChanges } from './review';
import {
  isPanelShown,
  link,
  openFile,
  openPanel,
  openSettings,
  PLUGIN_NAME,
  READING_MS,
  runAction,
} from './ui';

const UNTIL_DISMISSED = 0;

type Action = [name: string, run: () => unknown];

/** What a running build is doing, in one line. */
export function progressLine(progress: Progress): string {
  const { phase, done, secondsLeft, job } = progress;
  if (phase === 'reading' || phase === 'linking') return say(`progress-${phase}`);
  if (phase === 'waiting' && job) return say(`progress-job-${job.state}`, job);
  return [
    say('progress-building', { percent: percent(done) }),
    ...trafficInWords(progress, Date.now()),
    ...(secondsLeft === undefined ? [] : [say('progress-left', { time: duration(secondsLeft) })]),
  ].join(' · ');
}

export function addStatusBarItem(plugin: Plugin, { app, builder }: PluginContext): void {
  const item = plugin.addStatusBarItem();
  item.addClass('mod-clickable');
  item.setAttribute('aria-label', say('command-open-panel'));
  item.setAttribute('data-tooltip-position', 'top');
  item.addEventListener('click', () => runAction(() => openPanel(app)));
  const outcome = () => {
    const last = builder.report?.outcome;
    return last === 'done' && builder.failed.size > 0 ? 'fell-back' : last;
  };
  const draw = () => {
    const { progress, toReview, failed } = builder;
    if (progress) item.setText(say('bar-running', { progress: progressLine(progress) }));
    else if (toReview > 0 && failed.size === 0)
      item.setText(say('bar-to-review', { count: toReview }));
    else item.setText(say(`bar-${outcome() ?? 'idle'}`));
  };
  plugin.registerEvent(builder.on('review', draw));
  plugin.registerEvent(builder.on('change', draw));
  draw();
}

/** Follows the coming build in a notice, as phones have no status bar. Returns a function to stop. */
export function showProgress({ app, builder }: PluginContext): () => void {
  let notice: Notice | undefined;
  const line = createFragment().createDiv();
  const hide = () => {
    notice?.hide();
    notice = undefined;
  };
  const draw = () => {
    const { progress } = builder;
    // A batch job takes hours, and the panel shows the same.
    if (!progress || progress.job || isPanelShown(app)) return hide();
    line.setText(progressLine(progress));
    notice ??= showNotice(
      [line],
      [[say('command-cancel'), () => builder.cancel()]],
      UNTIL_DISMISSED,
    );
  };
  const change = builder.on('change', draw);
  const layout = app.workspace.on('layout-change', draw);
  return () => {
    builder.offref(change);
    app.workspace.offref(layout);
    hide();
  };
}

/** `retry` is offered if rooms failed. */
export function showSummary(
  context: PluginContext,
  report: BuildReport,
  retry: () => unknown,
): void {
  const { app } = context;
  const { index, rooms, suggestsSubjects } = report;
  const hasFailed = rooms.some((room) => room.failure);
  const lines = summarize(report, { brief: true, howToRead: say('how-to-read') });
  if (suggestsSubjects && !hasFailed) lines.push(say('suggest-subjects'));
  const actions: Action[] = [[say('show-changes'), () => openPanel(app, 'rooms')]];
  if (index) actions.unshift([say('command-open-wiki'), () => openFile(app, index)]);
  if (report.toReview) actions.unshift(reviewAction(context));
  if (hasFailed) showFailure(context, lines, retry, actions);
  else showNotice(lines, actions, READING_MS);
}

/** For an automatic update, which has no summary. */
export function showToReview(context: PluginContext, count: number): void {
  showNotice([say('review-waits', { count })], [reviewAction(context)], READING_MS);
}

function reviewAction(context: PluginContext): Action {
  return [say('review-open'), () => reviewChanges(context)];
}

/** It stays, since nobody may be looking, until a build mends it or another failure replaces it. */
export function showFailure(
  { app, builder, unloaded }: PluginContext,
  lines: string[],
  retry: () => unknown,
  more: Action[] = [],
): void {
  builder.trigger('failure');
  const remedies: Action[] = [
    [say('rooms-retry'), retry],
    [say('open-settings'), () => openSettings(app)],
  ];
  const notice = showNotice(lines, [...remedies, ...more], UNTIL_DISMISSED);
  const { report } = builder;
  const hide = () => {
    notice.hide();
    for (const listener of listeners) builder.offref(listener);
    unloaded.removeEventListener('abort', hide);
  };
  const listeners = [
    builder.on('failure', hide),
    builder.on('change', () => builder.report !== report && builder.failed.size === 0 && hide()),
  ];
  unloaded.addEventListener('abort', hide);
}

function showNotice(lines: (string | HTMLElement)[], actions: Action[], ms: number): Notice {
  const fragment = createFragment();
  const content = fragment.createDiv({ cls: 'room-wiki-summary' });
  content.createEl('strong', { text: PLUGIN_NAME });
  for (const line of lines) content.createDiv().append(line);
  const links = content.createDiv({ cls: 'room-wiki-actions' });
  for (const [name, run] of actions) link(links, name, run);
  return new Notice(fragment, ms);
}

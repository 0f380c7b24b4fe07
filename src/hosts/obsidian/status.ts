import { type App, Notice, type Plugin } from 'obsidian';
import { type BuildReport, summarize } from '../../index';
import type { PluginContext } from './context';
import { strings } from './strings';
import { isPanelShown, link, openFile, openPanel, READING_MS, runAction } from './ui';

const UNTIL_DISMISSED = 0;

export function addStatusBarItem(plugin: Plugin, { app, builder }: PluginContext): void {
  const item = plugin.addStatusBarItem();
  item.addClass('mod-clickable');
  item.setAttribute('aria-label', strings.commands.openPanel);
  item.setAttribute('data-tooltip-position', 'top');
  item.addEventListener('click', () => runAction(() => openPanel(app)));
  const draw = () => item.setText(strings.statusBar(builder.progress, builder.report));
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
    line.setText(`${strings.name}\n${strings.progress(progress)}`);
    if (notice) return;
    const content = createFragment();
    content.append(line);
    link(content.createDiv(), strings.commands.cancel, () => builder.cancel());
    notice = new Notice(content, UNTIL_DISMISSED);
  };
  const change = builder.on('change', draw);
  const layout = app.workspace.on('layout-change', draw);
  return () => {
    builder.offref(change);
    app.workspace.offref(layout);
    hide();
  };
}

export function showSummary(app: App, report: BuildReport): void {
  const { index, outcome } = report;
  const fragment = createFragment();
  const summary = fragment.createDiv({ cls: 'room-wiki-summary' });
  summary.createEl('strong', { text: strings.name });
  for (const text of summarize(report, { brief: true, howToRead: strings.howToRead }))
    summary.createDiv({ text });
  if (report.suggestsSubjects) summary.createDiv({ text: strings.suggestSubjects });
  const links = summary.createDiv({ cls: 'room-wiki-actions' });
  if (index) link(links, strings.commands.openWiki, () => openFile(app, index));
  link(links, strings.build.details, () => openPanel(app));
  new Notice(fragment, outcome === 'fell-back' ? UNTIL_DISMISSED : READING_MS);
}

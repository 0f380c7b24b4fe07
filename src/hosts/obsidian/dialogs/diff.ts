import { type DiffLine, diffLines, type DiffText, say, withoutState } from '../../../index';
import type { PluginContext } from '../context';
import { pagedList } from '../ui';
import { showDialog } from './dialog';

export interface PageChange {
  path: string;
  before?: string;
  after?: string;
}

const TAGS = { same: 'span', removed: 'del', added: 'ins' } as const;
const LINES_AT_ONCE = 500;

export async function showDiff(
  { app, unloaded }: PluginContext,
  { path, before = '', after = '' }: PageChange,
): Promise<void> {
  const lines = diffLines(withoutState(before), withoutState(after));
  await showDialog(app, path, unloaded, ({ body }) => drawDiff(body, lines));
}

export function drawDiff(parent: HTMLElement, lines: DiffLine[]): void {
  if (lines.length === 0) return void parent.createEl('p', { text: say('changes-only-state') });
  const drawLine = (row: HTMLElement, line: DiffLine) => {
    const draw = ({ kind, text }: DiffText) => row.createEl(TAGS[kind], { text });
    row.addClass(`is-${line.kind}`);
    if (line.kind === 'gap') row.setText(say('changes-gap', { count: line.lines }));
    else if (line.kind === 'changed') line.words.forEach(draw);
    else draw(line);
  };
  const diff = parent.createDiv({ cls: 'room-wiki-diff', attr: { tabindex: 0 } });
  pagedList(diff, lines, drawLine, LINES_AT_ONCE);
}

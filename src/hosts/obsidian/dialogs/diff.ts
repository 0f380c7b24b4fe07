import { diffArrays } from 'diff';
import { withoutState } from '../../../index';
import type { PluginContext } from '../context';
import { strings } from '../strings';
import { pagedList } from '../ui';
import { showDialog } from './dialog';

export interface PageChange {
  path: string;
  before?: string;
  after?: string;
}

interface DiffLine {
  kind: 'same' | 'removed' | 'added' | 'gap';
  text: string;
}

/** Unchanged lines that are shown on each side of a change. */
const CONTEXT = 2;
/** A huge page that changed throughout takes long to compare, and is then shown as replaced. */
const TIMEOUT_MS = 300;

export async function showDiff(
  { app, unloaded }: PluginContext,
  change: PageChange,
): Promise<void> {
  const lines = diffLines(change.before ?? '', change.after ?? '');
  await showDialog(app, change.path, unloaded, ({ body }) => {
    if (lines.length === 0) return void body.createEl('p', { text: strings.changes.onlyState });
    const parent = body.createDiv({ cls: 'room-wiki-diff', attr: { tabindex: 0 } });
    pagedList(
      parent,
      lines,
      (row, { kind, text }) => {
        row.addClass(`is-${kind}`);
        row.createEl(kind === 'added' ? 'ins' : kind === 'removed' ? 'del' : 'span', { text });
      },
      500,
    );
  });
}

/** The changed lines, with a little of their surroundings. Empty if a reader would see no change. */
export function diffLines(before: string, after: string): DiffLine[] {
  const [old, now] = [visibleLines(before), visibleLines(after)];
  const parts = diffArrays(old, now, { timeout: TIMEOUT_MS });
  if (!parts) return [...linesOf('removed', old), ...linesOf('added', now)];
  if (!parts.some(({ added, removed }) => added || removed)) return [];

  return parts.flatMap(({ added, removed, value }, i) => {
    if (added || removed) return linesOf(added ? 'added' : 'removed', value);
    const head = value.slice(0, i > 0 ? CONTEXT : 0);
    if (i === parts.length - 1) return linesOf('same', head);
    const hidden = value.length - head.length - CONTEXT;
    if (hidden <= 0) return linesOf('same', value);
    return [
      ...linesOf('same', head),
      ...linesOf('gap', [strings.changes.gap(hidden)]),
      ...linesOf('same', value.slice(-CONTEXT)),
    ];
  });
}

function linesOf(kind: DiffLine['kind'], texts: string[]): DiffLine[] {
  return texts.map((text) => ({ kind, text }));
}

function visibleLines(page: string): string[] {
  return withoutState(page)
    .split(/\r?\n/)
    .filter((line) => line.trim() !== '');
}

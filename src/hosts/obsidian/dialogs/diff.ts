import { diffIndices } from 'node-diff3';
import { STATE_LINE } from '../../../index';
import type { Context } from '../context';
import { pagedList } from '../elements';
import { strings } from '../strings';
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

export async function showDiff({ app, unloaded }: Context, change: PageChange): Promise<void> {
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
  const old = readable(before);
  const lines: DiffLine[] = [];
  const add = (kind: DiffLine['kind'], texts: string[]) => {
    for (const text of texts) lines.push({ kind, text });
  };
  const addUnchanged = (same: string[], head: number, tail: number) => {
    if (same.length <= head + tail) return add('same', same);
    add('same', same.slice(0, head));
    add('gap', [strings.changes.gap(same.length - head - tail)]);
    add('same', same.slice(same.length - tail));
  };

  let position = 0;
  for (const { start, removed, added } of hunksOf(old, readable(after))) {
    addUnchanged(old.slice(position, start), lines.length > 0 ? CONTEXT : 0, CONTEXT);
    add('removed', removed);
    add('added', added);
    position = start + removed.length;
  }
  if (lines.length > 0) addUnchanged(old.slice(position), CONTEXT, 0);
  return lines;
}

/** The library is quadratic in repeated lines, so it gets only what lies between the equal ends. */
function hunksOf(old: string[], now: string[]) {
  const shorter = Math.min(old.length, now.length);
  let head = 0;
  let tail = 0;
  while (head < shorter && old[head] === now[head]) head++;
  while (head + tail < shorter && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const middle = (lines: string[]) => lines.slice(head, lines.length - tail);
  return diffIndices(middle(old), middle(now)).map((hunk) => ({
    start: head + hunk.buffer1[0],
    removed: hunk.buffer1Content,
    added: hunk.buffer2Content,
  }));
}

function readable(page: string): string[] {
  return page.split(/\r?\n/).filter((line) => line.trim() !== '' && line.search(STATE_LINE) < 0);
}

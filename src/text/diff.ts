import { diffArrays } from 'diff';
import { sum } from '../util/lists';

export interface DiffText {
  kind: 'same' | 'removed' | 'added';
  text: string;
}

/** A whole line, lines in which some words changed, or a number of unchanged lines left out. */
export type DiffLine =
  DiffText | { kind: 'changed'; words: DiffText[] } | { kind: 'gap'; lines: number };

/** Unchanged lines that are shown on each side of a change. */
const CONTEXT = 2;
/** A huge text that changed throughout takes long to compare, and is then shown as replaced. */
const TIMEOUT_MS = 300;
/** Past this many pairs of a removed and an added line, none is looked for that only moved. */
const MOST_PAIRS = 100;
/** Lines that keep less than this share of the shorter text are easier to read one after the other. */
const LEAST_KEPT = 1 / 2;

/** The changes word by word, with a little of their surroundings. Blank lines do not count. */
export function diffLines(before: string, after: string): DiffLine[] {
  const [old, now] = [linesOf(before), linesOf(after)];
  const parts = diffArrays(old, now, { timeout: TIMEOUT_MS });
  if (!parts) return [...asKind('removed', old), ...asKind('added', now)];
  if (!parts.some(({ added, removed }) => added || removed)) return [];

  const lines = parts.flatMap(({ added, removed, value }, i): DiffLine[] => {
    const next = parts[i + 1];
    if (removed) return next?.added ? replacement(value, next.value) : asKind('removed', value);
    if (added) return parts[i - 1]?.removed ? [] : asKind('added', value);
    const head = value.slice(0, i > 0 ? CONTEXT : 0);
    if (!next) return asKind('same', head);
    const hidden = value.length - head.length - CONTEXT;
    if (hidden <= 0) return asKind('same', value);
    const tail = value.slice(-CONTEXT);
    return [...asKind('same', head), { kind: 'gap', lines: hidden }, ...asKind('same', tail)];
  });
  return withMovedLinesJoined(lines);
}

/** A line that was both moved and reworded is shown once, in its new place. */
function withMovedLinesJoined(lines: DiffLine[]): DiffLine[] {
  const ofKind = (kind: DiffText['kind']) => lines.filter((it): it is DiffText => it.kind === kind);
  const [removed, added] = [ofKind('removed'), ofKind('added')];
  if (removed.length * added.length > MOST_PAIRS) return lines;
  const joined = new Map<DiffLine, DiffLine[]>();
  const isMovedOnly = (line: DiffText, others: DiffText[]) =>
    others.some(({ text }) => text === line.text);
  for (const now of added.filter((line) => !isMovedOnly(line, removed))) {
    for (const old of removed.filter((line) => !joined.has(line) && !isMovedOnly(line, added))) {
      const both = replacement([old.text], [now.text]);
      if (both.length > 1) continue;
      joined.set(old, []).set(now, both);
      break;
    }
  }
  return lines.flatMap((line) => joined.get(line) ?? line);
}

function replacement(old: string[], now: string[]): DiffLine[] {
  const [before, after] = [old.join('\n'), now.join('\n')];
  const words = diffWords(before, after);
  const kept = sum(words, ({ kind, text }) => (kind === 'same' ? text.length : 0));
  return kept > Math.min(before.length, after.length) * LEAST_KEPT
    ? [{ kind: 'changed', words }]
    : [...asKind('removed', old), ...asKind('added', now)];
}

/** Changed words that only a space separates are one change. Empty if comparing takes too long. */
function diffWords(before: string, after: string): DiffText[] {
  const parts = diffArrays(wordsOf(before), wordsOf(after), { timeout: TIMEOUT_MS }) ?? [];
  const words: DiffText[] = [];
  let [old, now] = ['', ''];
  const endChange = (same = '') => {
    if (old.endsWith(' ') && now.endsWith(' '))
      [old, now, same] = [old.slice(0, -1), now.slice(0, -1), ` ${same}`];
    words.push(...asKind('removed', [old]), ...asKind('added', [now]), ...asKind('same', [same]));
    old = now = '';
  };
  for (const [i, { added, removed, value }] of parts.entries()) {
    const text = value.join('');
    const isWithinChange = text === ' ' && i > 0 && i < parts.length - 1;
    if (!added && !removed && !isWithinChange) endChange(text);
    else [old, now] = [added ? old : old + text, removed ? now : now + text];
  }
  endChange();
  return words.filter(({ text }) => text !== '');
}

/** With the spaces and signs between them. It finds words in scripts without spaces too. */
function wordsOf(text: string): string[] {
  const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' });
  // Segmenting takes quadratic time in some runtimes, so it gets short pieces.
  return text
    .split(/(\s+|。)/)
    .flatMap((piece) => Array.from(segmenter.segment(piece), ({ segment }) => segment));
}

function asKind(kind: DiffText['kind'], texts: string[]): DiffText[] {
  return texts.map((text) => ({ kind, text }));
}

function linesOf(text: string): string[] {
  return text.split(/\r?\n/).filter((line) => line.trim() !== '');
}

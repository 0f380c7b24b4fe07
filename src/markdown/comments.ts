import { applyEdits, type Edit, matchAt, type Range } from '../util/strings';
import { flatten, parseMarkdown } from './markdown';

const SPACES = /[ \t]*/y;

/** Removes `%%` and `<!-- -->` comments outside code and math. An unclosed one is text. */
export function withoutComments(markdown: string): string {
  if (!markdown.includes('%%') && !markdown.includes('<!--')) return markdown;
  const edits: Edit[] = [];
  for (const token of flatten(parseMarkdown(markdown).tokens)) {
    if (token.kind !== 'comment') continue;
    const { from, to } = withSpace(markdown, token);
    edits.push({ from: Math.max(from, edits.at(-1)?.to ?? 0), to, text: '' });
  }
  return applyEdits(markdown, edits);
}

/** A comment on lines of its own takes them along, so that a list or table around it stays whole. */
function withSpace(markdown: string, { from, to }: Range): Range {
  let start = from;
  while (/[ \t>]/.test(markdown[start - 1] ?? '')) start--;
  const end = to + (matchAt(SPACES, markdown, to)?.[0].length ?? 0);
  const startsLine = (markdown[start - 1] ?? '\n') === '\n';
  if (startsLine && markdown[end] === '\n') return { from: start, to: end + 1 };
  return { from, to: /\s/.test(markdown[from - 1] ?? ' ') ? end : to };
}

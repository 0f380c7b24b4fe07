import { maskLiterals, ZERO_WIDTH } from '../../markdown/mask';

const THINKING = '(?:think|thinking|thought|reasoning|scratchpad)';
const HIDDEN_TEXT_DELIMITER = new RegExp(`</?${THINKING}>|<!--|-->|%%`, 'gi');

/** A reply without its wrapping: thinking, comments and front matter. */
export function cleanReply(reply: string): string {
  const text = reply.replace(/\r\n?/g, '\n').replaceAll(ZERO_WIDTH, '');
  return withoutHiddenText(text)
    .trim()
    .replace(/^---\n(?:[\w-]+:.*\n(?:[ -] .*\n)*)+---$/m, '');
}

function withoutHiddenText(text: string): string {
  if (text.search(HIDDEN_TEXT_DELIMITER) < 0) return text;
  // Line by line, since a fence in the thinking may never be closed.
  const masked = text.split('\n').map(maskLine).join('\n');
  let kept = '';
  let from = 0;
  let closer: string | undefined;
  for (const { 0: found, index } of masked.matchAll(HIDDEN_TEXT_DELIMITER)) {
    const delimiter = found.toLowerCase();
    const end = index + found.length;
    if (closer) {
      if (delimiter === closer) [closer, from] = [undefined, end];
    } else if (delimiter.startsWith('</')) {
      // Some servers put the opening tag in the prompt, so the reply starts within the thinking.
      [kept, from] = ['', end];
    } else if (delimiter !== '-->' && (delimiter !== '%%' || closesSoon(masked, end))) {
      kept += text.slice(from, index);
      from = index;
      closer = delimiter === '<!--' ? '-->' : delimiter.replace('<', '</');
    }
  }
  if (!closer) return kept + text.slice(from);
  // Thinking that never ends is all thinking. A comment that never ends is only text.
  return closer.startsWith('</') ? kept : kept + text.slice(from);
}

/** A stray `%%` must not pair up with another one, paragraphs further on. */
function closesSoon(masked: string, from: number): boolean {
  const next = masked.indexOf('%%', from);
  return next >= 0 && !masked.slice(from, next).includes('\n\n');
}

/** The sign before the line keeps it from being read as a code block. */
function maskLine(line: string): string {
  return maskLiterals(`¶ ${line}`).slice(2);
}

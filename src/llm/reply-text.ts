import { parseJson } from '../util/json';

const MIN_OVERLAP = 12;
/** Any other bracket belongs to the prose, and may never close. */
const OPENS_LIST = /^\[\s*[{["\d\]]/;

/** Drops the reasoning that opens a reply. A tag further on is the notes' own text, and stays. */
export function withoutThinking(text: string): string {
  const opening = /^\s*<(think|thinking|thought|reasoning)>/i.exec(text);
  // Some chat templates put the opening tag in the prompt, so only the closing one arrives.
  const closing = opening ? new RegExp(`</${opening[1]}>\\s*`, 'i') : /^<\/think>[ \t]*\n\s*/m;
  const end = closing.exec(text);
  if (!end) return opening ? '' : text;
  if (!opening && text.slice(0, end.index).includes('<think>')) return text;
  return text.slice(end.index + end[0].length);
}

export function isRefusal(text: string): boolean {
  return /\b(i['’]m sorry|i am sorry|i apologi[sz]e|i (can['’]?t|cannot|won['’]t|must decline)|i(['’]m| am) (unable|not able)|as an ai)\b/i.test(
    text.slice(0, 300),
  );
}

/** Joins a continuation to a cut reply, without what the model repeated. */
export function joinContinuation(before: string, after: string): string {
  const overlap = overlapOf(before, after);
  const lastLine = before.slice(before.lastIndexOf('\n') + 1);
  if (isRepeated(before, overlap)) return before + after.slice(overlap);
  const needsBreak = /^#{2,6} /.test(after) && /[^#]/.test(lastLine);
  return before + (needsBreak ? '\n\n' : '') + after;
}

/** A short overlap may be chance, as in "10" + "0 g" or "bring" + "ing". */
function isRepeated(before: string, overlap: number): boolean {
  const start = before.length - overlap;
  const shared = before.slice(start);
  if (overlap >= MIN_OVERLAP || /\n|\p{L}{4}|\p{L}\s|\s\p{L}/u.test(shared)) return true;
  // The model began its line, or its word, again.
  const previous = before.charAt(start - 1);
  if (/^\n?$/.test(previous) && /\S\s/.test(shared)) return true;
  return /^\s?$/.test(previous) && /\p{L}{3}/u.test(shared);
}

/** The text to continue from. A join between lines cannot garble a word or a number. */
export function textToContinue(text: string, partial: string): string {
  const lines = text.slice(0, text.lastIndexOf('\n') + 1);
  // A line that is longer than a whole reply has to be continued in its middle.
  return lines.slice(partial.length).trim() ? lines : text;
}

/** The longest end of `before` that starts `after`, in linear time (Knuth, Morris and Pratt). */
function overlapOf(before: string, after: string): number {
  const text = `${after}\0${before}`;
  const border = new Uint32Array(text.length);
  let length = 0;
  for (let i = 1; i < text.length; i++) {
    while (length > 0 && text[i] !== text[length]) length = border[length - 1] ?? 0;
    if (text[i] === text[length]) length++;
    border[i] = length;
  }
  return Math.min(length, after.length);
}

/**
 * The whole JSON values among prose and fences. Only outermost ones count, so that a reply that
 * was cut short never yields one of its inner objects as an answer.
 */
export function jsonIn(text: string): string[] {
  const found: string[] = [];
  let start = 0;
  let depth = 0;
  let quoted = false;
  for (let i = 0; i < text.length; i++) {
    const char = text[i];
    if (quoted) {
      if (char === '\\') i++;
      else if (char === '"') quoted = false;
    } else if (char === '{' || (char === '[' && (depth > 0 || OPENS_LIST.test(text.slice(i))))) {
      if (depth++ === 0) start = i;
    } else if (depth > 0) {
      if (char === '"') quoted = true;
      else if ((char === '}' || char === ']') && --depth === 0) {
        found.push(text.slice(start, i + 1));
      }
    }
  }
  return found.filter((candidate) => parseJson(candidate) !== undefined);
}

const SHORTEST_OVERLAP = 12;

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

export function readsLikeRefusal(text: string): boolean {
  return /\b(i['’]m sorry|i am sorry|i apologi[sz]e|i (can['’]?t|cannot|won['’]t|must decline)|i(['’]m| am) (unable|not able)|as an ai)\b/i.test(
    text.slice(0, 300),
  );
}

/** Joins a continuation to a cut reply, without what the model repeated. */
export function joinAtSeam(before: string, after: string): string {
  const overlap = overlapOf(before, after);
  const lastLine = before.slice(before.lastIndexOf('\n') + 1);
  // A short overlap is chance ("10" + "0 g"), unless the model began its line again.
  const restarted = overlap === lastLine.length && /\S\s|\p{L}{3}/u.test(lastLine);
  if (overlap >= SHORTEST_OVERLAP || restarted) return before + after.slice(overlap);
  const needsBreak = /^#{2,6} /.test(after) && /[^#]/.test(lastLine);
  return before + (needsBreak ? '\n\n' : '') + after;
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

import { MARK_RUN } from '../page/normal-form';
import type { Span } from './draft';

/** With the space that parts them from an address. */
const FINAL_MARKS = new RegExp(` ?${MARK_RUN}$`);
const LONGEST_MARKS = 400;

/**
 * Cites a run of sentences in a paragraph, or of items in a list, once at its end if all have the
 * same sources. Each span keeps its notes, so the page's state still traces every sentence.
 */
export function citedOnce(spans: Span[]): Span[] {
  const marks = spans.map(({ text }) => {
    const found = text.endsWith(']')
      ? FINAL_MARKS.exec(text.slice(-LONGEST_MARKS))?.[0]
      : undefined;
    // Without them, a backslash would break the line. A longer run of marks is not wholly seen.
    return found && found.length < LONGEST_MARKS / 2 && !text.endsWith(`\\${found}`)
      ? found
      : undefined;
  });
  return spans.map((span, i) => {
    const next = spans[i + 1]?.text === '\n' ? i + 2 : i + 1;
    const own = marks[i];
    const goesOn = own && own.trim() === marks[next]?.trim() && !spans[next]?.text.includes('\n\n');
    return goesOn ? { ...span, text: span.text.slice(0, -own.length) } : span;
  });
}

import { parseJson } from '../util/json';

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
    } else if (char === '{' || char === '[') {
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

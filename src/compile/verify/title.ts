import { plainLine } from '../../markdown/sanitize';
import type { Source } from '../../sources/note';
import { evidenceOf, factsOfLabel, isRemark, trace } from './evidence';

/** A model's title as one plain line, unless it is empty or says what these sources do not. */
export function verifyTitle(text: string, sources: Source[]): string | undefined {
  const title = plainLine(text);
  if (!/[\p{L}\p{N}]/u.test(title)) return undefined;
  const facts = factsOfLabel(text);
  // Most titles have nothing to check, and reading the notes is the slow part.
  if (facts.length === 0 && !isRemark(title, [])) return title;
  const notes = [...evidenceOf(sources).values()];
  return !isRemark(title, notes) && Array.isArray(trace(facts, [], notes)) ? title : undefined;
}

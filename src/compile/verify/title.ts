import { factsOf } from '../../notes/facts';
import type { Source } from '../../notes/note';
import { plainLine } from '../../wiki/inert';
import { evidenceOf, folded, trace } from './evidence';
import { remarkIn } from './remarks';

/** A model's title as one plain line, unless it is empty or says what these sources do not. */
export function verifyTitle(text: string, sources: Source[]): string | undefined {
  const title = plainLine(text);
  if (!/[\p{L}\p{N}]/u.test(title)) return undefined;
  const facts = [text, title].flatMap((form) => factsOf(form).facts);
  const remark = remarkIn(title);
  if (facts.length === 0 && !remark) return title;

  const notes = [...evidenceOf(sources).values()];
  if (remark && !notes.some((note) => note.text.includes(folded(remark)))) return undefined;
  return Array.isArray(trace(facts, [], notes)) ? title : undefined;
}

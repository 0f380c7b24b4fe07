import type { Passage, Source } from '../../sources/note';
import { termsOf } from '../../text/terms';
import type { Statement } from '../../wiki/render/draft';

/** One word may be chance. Two that went with a dropped sentence were part of what it told. */
const LEAST_LOST = 2;

/**
 * A sentence that is dropped for one wrong fact may have carried true ones. This marks the
 * surviving statements that, for that reason, tell only a part of a passage.
 */
export function markTorn(kept: Statement[], dropped: { text: string; cites: Source[] }[]): void {
  const lost = new Map<Passage, Set<string>>();
  for (const { text, cites } of dropped) {
    const told = new Set(termsOf(text));
    for (const { passage } of cites) {
      const terms = termsOf(passage.text).filter((term) => told.has(term));
      lost.set(passage, new Set([...(lost.get(passage) ?? []), ...terms]));
    }
  }
  for (const { text, cites } of kept) {
    for (const { passage } of cites) {
      const terms = lost.get(passage);
      if (terms) for (const term of termsOf(text)) terms.delete(term);
    }
  }
  for (const statement of kept) {
    // What a translation lost cannot be told by its words.
    const least = statement.translated ? 0 : LEAST_LOST;
    const torn = statement.cites.filter(({ passage }) => (lost.get(passage)?.size ?? -1) >= least);
    if (torn.length > 0) statement.partlyDropped = torn;
  }
}

// Not all that is missing from a page is a loss. The user may know better than the note.

import { LaterNews } from '../compile/chronology';
import { refsCovered } from '../compile/read/refs';
import type { Snapshot } from '../compile/read/snapshot';
import { maskAtoms } from '../markdown/mask';
import { type Source, sourcesOf } from '../sources/note';
import { type Fact, factsOf, holds } from '../text/facts/facts';
import { termsOf } from '../text/terms';
import { distinct } from '../util/lists';
import type { Page } from '../wiki/page/page';
import { splitPieces } from '../wiki/page/pieces';

export interface Loss {
  kind: 'lost-text' | 'lost-exhibit' | 'lost-fact' | 'corrected' | 'overturned';
  text: string;
  /** Set for a hard fact. */
  fact?: Fact;
}

/** A text is on a sentence's matter if it has this share of that sentence's words. */
const SAME_MATTER = 1 / 3;

/**
 * Returns a function that tells apart, among a passage's losses, the values that the user replaced
 * and those that a later note overturns. `replacements` are what they wrote in place of its note's text.
 */
export function lossClassifier(page: Page, snapshot: Snapshot) {
  let news: LaterNews | undefined;
  return (source: Source, losses: Loss[], replacements: string[]): Loss[] => {
    if (losses.length === 0) return losses;
    const { text } = source.passage;
    const later = (news ??= new LaterNews(coveredBy(page, snapshot))).about([source]);
    const known = factsOf(text);
    /** The values that these texts give on a sentence's matter, and the passage does not. */
    const valuesIn = (texts: string[], sentence: string) =>
      texts
        .filter((other) => isOnMatter(other, sentence))
        .flatMap((other) => factsOf(other).facts.filter((fact) => !holds(known, fact)));
    // Each of the user's values stands in for one of the note's.
    const used = new Set<string>();

    return losses.map((loss) => {
      if (loss.kind === 'lost-exhibit') return loss;
      const sentence =
        splitPieces(text).find((piece) => piece.text.includes(loss.text))?.text ?? text;
      const { fact } = loss;
      const own = valuesIn(replacements, sentence).find(
        (value) => value.kind === fact?.kind && !used.has(value.text),
      );
      if (own && used.add(own.text)) return { ...loss, kind: 'corrected' };

      const laterTexts = later.map(({ passage }) => passage.text);
      const facts = fact ? [fact] : factsOf(sentence).facts;
      const kinds = new Set(valuesIn(laterTexts, sentence).map(({ kind }) => kind));
      const isOverturned =
        facts.length > 0
          ? facts.every(({ kind }) => kinds.has(kind))
          : laterTexts.some((other) => isOnMatter(other, sentence));
      return isOverturned ? { ...loss, kind: 'overturned' } : loss;
    });
  };
}

function coveredBy({ sections, state }: Page, { files }: Snapshot): Source[] {
  const refs = new Set(refsCovered(sections));
  return state.notes.flatMap(({ key, path }) => {
    const note = files.get(path)?.parse();
    return note ? sourcesOf(note).filter(({ passage }) => refs.has(key + passage.hash)) : [];
  });
}

function isOnMatter(text: string, sentence: string): boolean {
  const [words, other] = [ownTerms(sentence), new Set(ownTerms(text))];
  return words.filter((word) => other.has(word)).length >= words.length * SAME_MATTER;
}

export function ownTerms(sentence: string): string[] {
  return distinct(termsOf(maskAtoms(sentence)));
}

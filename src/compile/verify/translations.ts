import { isSameLanguage, translatedAmong } from '../../text/language';
import { termsOf } from '../../text/terms';
import { type Evidence, proseOf, termsOfPassage } from './evidence';
import { sentencesOf } from './sentences';

/** A statement with this share of its words in one passage retells that passage. */
const RETOLD = 0.75;

/** Knows which statements of a reply may be translations, and so are excused from the word tests. */
export class Translations {
  private readonly foreign: Set<Evidence>;
  private readonly native: Set<string>[];
  private readonly filler: Set<string>;

  /** `texts` are the reply's blocks, with their marks, and `language` what the user asked for. */
  constructor(notes: Evidence[], texts: string[], language: string) {
    this.foreign = translatedAmong(notes, texts.map(proseOf).join('\n'), language);
    const isNeeded = this.foreign.size > 0;
    this.filler = fillerIn(isNeeded ? texts : []);
    this.native = notes
      .filter((note) => isNeeded && !this.foreign.has(note))
      .flatMap(({ sources }) => sources.map(({ passage }) => termsOfPassage(passage)));
  }

  /** Those of its notes that a statement may translate. */
  of(text: string, notes: Evidence[]): Evidence[] {
    const foreign = notes.filter(
      (note) => this.foreign.has(note) && !isSameLanguage(proseOf(text), note.prose),
    );
    if (foreign.length === 0 || this.filler.has(wordingOf(text))) return [];
    const terms = termsOf(text);
    const retells = (passage: Set<string>) =>
      terms.length > 2 && terms.filter((term) => passage.has(term)).length >= terms.length * RETOLD;
    return this.native.some(retells) ? [] : foreign;
  }
}

/** The wordings that are given for different passages, and so translate none of them. */
function fillerIn(texts: string[]): Set<string> {
  const firstCited = new Map<string, string[]>();
  const filler = new Set<string>();
  const sentences = texts.flatMap((text) => text.split('\n')).flatMap(sentencesOf);
  for (const { text, ids } of sentences.flatMap(({ clauses }) => clauses)) {
    if (ids.length === 0) continue;
    const wording = wordingOf(text);
    const first = firstCited.get(wording) ?? ids;
    firstCited.set(wording, first);
    if (!ids.some((id) => first.includes(id))) filler.add(wording);
  }
  return filler;
}

function wordingOf(text: string): string {
  return [...new Set(termsOf(text))].sort().join(' ');
}

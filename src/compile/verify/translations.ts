import { isInLanguage, isInOtherLanguage, proseOf, translatedFrom } from '../../text/language';
import { termsOf } from '../../text/terms';
import { distinct } from '../../util/lists';
import { lazy } from '../../util/once';
import { termsIn } from '../analysis';
import { readCitations } from '../request/citations';
import { citedSentences } from './clauses';
import type { NoteEvidence } from './evidence';

/** A statement with this share of its words in one passage retells that passage. */
const RETOLD_SHARE = 0.75;

export interface Translations {
  /** Returns those of its notes that a statement may translate, and so need not share words with. */
  translatedNotes: (text: string, notes: NoteEvidence[]) => NoteEvidence[];
  /** The reply is in a language that none of its notes has, and that nobody asked for. */
  isStrayLanguage: boolean;
}

/** `prose` is the reply with its citations, and `language` what the user asked for. */
export function findTranslations(
  sent: NoteEvidence[],
  prose: string[],
  language: string,
): Translations {
  const reply = prose.map(proseOf).join('\n');
  const foreign = translatedFrom(sent, reply, language);
  const filler = lazy(() => fillerIn(prose));
  const native = lazy(() => sent.flatMap((note) => (foreign(note) ? [] : note.sources)));

  const translatedNotes: Translations['translatedNotes'] = (text, notes) => {
    const translated = notes.filter(
      (note) => foreign(note) && !isInLanguage(proseOf(text), foreign(note)),
    );
    if (translated.length === 0) return [];
    const terms = termsOf(text);
    const retellsNative = native().some(({ passage }) => {
      const shared = terms.filter((term) => termsIn(passage).has(term));
      return terms.length > 2 && shared.length >= terms.length * RETOLD_SHARE;
    });
    return retellsNative || filler().has(wordingOf(terms)) ? [] : translated;
  };
  return { translatedNotes, isStrayLanguage: !language && isInOtherLanguage(reply, sent) };
}

/** The wordings that are given for different passages, and so translate none of them. */
function fillerIn(prose: string[]): Set<string> {
  const firstCited = new Map<string, string[]>();
  const filler = new Set<string>();
  const lines = prose.flatMap((text) => text.split('\n')).map(readCitations);
  for (const { text, ids } of lines.flatMap(citedSentences).flatMap(({ clauses }) => clauses)) {
    if (ids.length === 0) continue;
    const wording = wordingOf(termsOf(text));
    const first = firstCited.get(wording) ?? ids;
    firstCited.set(wording, first);
    if (!ids.some((id) => first.includes(id))) filler.add(wording);
  }
  return filler;
}

function wordingOf(terms: string[]): string {
  return distinct(terms).sort().join(' ');
}

import { maskAtoms, maskLiterals } from '../../markdown/mask';
import type { Source } from '../../sources/note';
import { isCalendarWord } from '../../text/facts/calendar';
import { capitalisedIn, hasFormOf, isProperName } from '../../text/facts/proper-names';
import { changesTask } from '../../text/facts/tasks';
import { changesUnit, dropsScale } from '../../text/facts/units';
import { termsOf } from '../../text/terms';
import type { NoteEvidence } from './evidence';

export type DetailFault = 'unsourced unit' | 'unsourced date' | 'unsourced name' | 'changed task';

/** What a statement may draw on. */
export interface Grounds {
  cites: Source[];
  /** The notes that those stand in. */
  notes: NoteEvidence[];
  /** All the notes that were sent for the page. */
  page: NoteEvidence[];
  /** The headings of the reply that it stands in. */
  headings: string[];
  /** The page's title, and the other names of its subject. */
  subject: () => string[];
  /** It is in another language than its notes, which spell names and days in their own way. */
  isTranslated: boolean;
}

/** Checks the hard facts that a retelling may leave out, but must not add or change. */
export function checkDetails(text: string, grounds: Grounds): DetailFault | undefined {
  const { cites, notes, headings, isTranslated } = grounds;
  const cited = cites.map(({ passage }) => passage.text).join('\n');
  if (changesTask(text, cited)) return 'changed task';
  if (cited.replaceAll('\n', ' ').includes(text)) return undefined;
  const prose = withLabels(text);
  if (changesUnit(prose, () => [cited, notes.map((note) => note.text).join('\n')], isTranslated))
    return 'unsourced unit';
  if (isTranslated) return undefined;
  if (dropsScale(prose, cited)) return 'unsourced unit';

  for (const { 0: word, index } of prose.matchAll(/\p{L}{3,}/gu)) {
    const isVerb = index === 0 && /^Ma(?:y|rch)$/.test(word);
    if (
      isCalendarWord(word) &&
      !isVerb &&
      !cited.includes(word) &&
      !notes.some((note) => note.hasDay(word))
    )
      return 'unsourced date';
  }
  const words = capitalisedIn(prose).filter(({ word }) => !isCalendarWord(word));
  const hasPlainWord = (beginning: string) =>
    grounds.page.some((note) => note.text.includes(` ${beginning}`));
  const lacking = words.filter(
    (each) =>
      !notes.some((note) => note.hasTerm(termsOf(each.word)[0] ?? '')) &&
      isProperName(each, prose, { headings, hasPlainWord }),
  );
  if (lacking.length === 0) return undefined;
  const known = [
    ...grounds.subject(),
    ...notes.flatMap(({ note, text }) => [note.path, ...note.tags, text]),
  ].join('\n');
  const isKnown = (word: string) => hasFormOf(word, known);
  // "Sam" may be given the surname that another note of the page has, and "K" its "Section".
  const completes = (word: string) =>
    (prose.match(/\p{Lu}[\p{L}\d]*/gu) ?? []).some((other) => {
      const full = [`${other} ${word}`, `${word} ${other}`].find((name) => prose.includes(name));
      return full && isKnown(other) && grounds.page.some((note) => note.text.includes(full));
    });
  return lacking.every(({ word }) => isKnown(word) || completes(word))
    ? undefined
    : 'unsourced name';
}

/** A text without its code and link targets. A label is the model's own words, and so stays. */
function withLabels(text: string): string {
  const labelled = maskLiterals(text).replace(
    /\[\[[^[\]|]*\|([^[\]]*)\]\]|\[([^[\]]*)\]\([^()]*\)/g,
    (_, inner?: string, outer?: string) => inner ?? outer ?? '',
  );
  return maskAtoms(labelled);
}

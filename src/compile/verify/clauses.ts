import {
  CLOSER,
  endsSentence,
  endsWithStop,
  POSSIBLE_END,
  PUNCTUATION,
} from '../../text/sentences';
import { termsOf } from '../../text/terms';
import { matchesOf } from '../../util/strings';
import { endsWithColon } from '../analysis';
import { CITATION, type CitedText, idsIn } from '../request/citations';

/** A run of text up to its citations, or up to the end of its sentence. */
export interface Clause {
  text: string;
  ids: string[];
}

interface CitedSentence {
  clauses: Clause[];
  /** It has no citations of its own, and takes those of the sentence that follows. */
  sharesCitations: boolean;
}

const CITATIONS = `(?:${CITATION.source})(?:[,，、]? ?${CITATION.source}){0,200}`;
const TRAILING = `(?:[${PUNCTUATION}]|${CLOSER}(?![^\\s.,;:*_]))*`;
const CLAUSE_END = new RegExp(
  `\\(${CITATIONS}\\)[.,;:!?]?|${CITATIONS}${TRAILING}|${POSSIBLE_END}(?! *\\(?${CITATION.source})`,
  'gi',
);

/** The sentences of a paragraph or a list's entry. */
export function citedSentences({ written: line, masked }: CitedText): CitedSentence[] {
  const sentences: Clause[][] = [];
  let clauses: Clause[] = [];
  let from = 0;
  const add = (text: string, ids: string[]) => {
    const last =
      clauses.at(-1) ?? (/[\p{L}\p{N}]/u.test(text) ? undefined : sentences.at(-1)?.at(-1));
    // What trails a clause's citations, or a fragment such as "or", is not a statement of its own.
    if (last && (ids.length === 0 || isFragment(text) || isFragment(last.text))) {
      last.text = `${last.text}${/^\s/.test(text) ? ' ' : ''}${text.trim()}`.trimEnd();
      last.ids = last.ids.concat(ids);
    } else if (text.trim() || ids.length > 0) {
      clauses.push({ text: text.trim(), ids });
    }
  };
  const endSentence = () => {
    if (clauses.length > 0) sentences.push(clauses);
    clauses = [];
  };

  for (const { 0: found, index } of matchesOf(CLAUSE_END, masked)) {
    const end = index + found.length;
    const ids = idsIn(found);
    if (ids.length > 0) {
      const text = line.slice(from, index).trimEnd();
      const punctuation = found.replace(/^\(.*\)|^.*[\]］】]/, '');
      add(text + (endsWithStop(text) ? punctuation.replace(/^[.。]/, '') : punctuation), ids);
      if (endsWithStop(clauses.at(-1)?.text ?? '')) endSentence();
    } else if (endsSentence(masked, from, end)) {
      add(line.slice(from, end), []);
      endSentence();
    } else {
      continue;
    }
    from = end;
  }
  // An uncited tail that never ends its sentence was cut off.
  const tail = line.slice(from);
  if (!endsWithStop(tail) && !endsWithColon(tail)) endSentence();
  add(tail, []);
  endSentence();
  return withSharedCitations(sentences);
}

/** Citations stand for all the text since the last ones, be it several sentences. */
function withSharedCitations(sentences: Clause[][]): CitedSentence[] {
  let following: string[] = [];
  return sentences
    .reverse()
    .map((clauses) => {
      const [first] = clauses;
      const sharesCitations = first?.ids.length === 0 && following.length > 0;
      if (sharesCitations) first.ids = following;
      following = first?.ids ?? [];
      return { clauses, sharesCitations };
    })
    .reverse();
}

/** Whether a text is too slight to be a statement. */
export function isFragment(text: string): boolean {
  return text.length < 16 && termsOf(text).length === 0;
}

import { replaceMasked } from '../../markdown/mask';
import { termsOf } from '../../text/terms';
import { escapePipes } from '../../util/strings';
import { idsIn, CITATION, maskForMarks } from '../request/citations';

/** A run of text up to its citation marks, or up to the end of its sentence. */
export interface Clause {
  text: string;
  ids: string[];
}

/** A sentence stays or goes as a whole: half of one may say something else. */
export interface Sentence {
  clauses: Clause[];
  /** It has no marks of its own, and takes those of the sentence that follows. */
  leadsOn: boolean;
}

const CLOSERS = '["”’»)）」』*_]{0,4}';
const MARKS = `(?:${CITATION.source})(?:[,，、]? ?${CITATION.source}){0,200}`;
const BREAK = new RegExp(
  `\\(${MARKS}\\)[.,;:!?]?|${MARKS}(?:[.,;:!?…。、，；：！？؟،؛।]|${CLOSERS.replace('{0,4}', '(?![^\\s.,;:*_])')})*` +
    `|(?:[.!?؟।]${CLOSERS}(?= )|[。！？]${CLOSERS})(?!["”’»)）」』*_]| *\\(?${CITATION.source})`,
  'gi',
);
const ENDED = new RegExp(`[.!?…。！？؟।]${CLOSERS}$`);
const ABBREVIATION =
  /(?:^|[\s(.])(?:\p{L}|\d{1,2}|vs|cf|approx|ca|dr|mr|mrs|ms|prof|st|no|nr|fig|bzw|jan|feb|mar|apr|aug|sept?|oct|nov|dec)\.$/iu;
const LONGEST_ASIDE = 400;

/** The sentences of a paragraph or a list's entry. */
export function sentencesOf(line: string): Sentence[] {
  const masked = maskForMarks(line);
  const sentences: Clause[][] = [];
  let clauses: Clause[] = [];
  let from = 0;
  const add = (text: string, ids: string[]) => {
    const last =
      clauses.at(-1) ?? (/[\p{L}\p{N}]/u.test(text) ? undefined : sentences.at(-1)?.at(-1));
    // What trails a clause's marks, or a fragment such as "or", is not a statement of its own.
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

  for (const { 0: found, index } of masked.matchAll(BREAK)) {
    const end = index + found.length;
    const ids = idsIn(found);
    if (ids.length > 0) {
      const text = line.slice(from, index).trimEnd();
      const punctuation = found.replace(/^\(.*\)|^.*[\]］】]/, '');
      add(
        text + (ENDED.test(text.slice(-6)) ? punctuation.replace(/^[.。]/, '') : punctuation),
        ids,
      );
      if (ENDED.test(clauses.at(-1)?.text.slice(-6) ?? '')) endSentence();
    } else if (endsSentence(masked, from, end)) {
      add(line.slice(from, end), []);
      endSentence();
    } else {
      continue;
    }
    from = end;
  }
  // An unmarked tail that never ends its sentence was cut off.
  const tail = line.slice(from);
  if (!ENDED.test(tail.slice(-6)) && !/[:：]$/.test(tail)) endSentence();
  add(tail, []);
  endSentence();
  return withSharedMarks(sentences);
}

function endsSentence(masked: string, from: number, end: number): boolean {
  if (/^ +\p{Ll}/u.test(masked.slice(end, end + 4))) return false;
  // The year of a date such as 2025. 4. 25.
  if (/\d\. \d\d?\./.test(masked.slice(end - 2, end + 4))) return false;
  if (ABBREVIATION.test(masked.slice(Math.max(from, end - 9), end))) return false;
  if (end - from > LONGEST_ASIDE) return true;
  const count = (pattern: RegExp) => masked.slice(from, end).match(pattern)?.length ?? 0;
  return count(/[(“「]/g) <= count(/[)”」]/g) && count(/\*\*/g) % 2 === 0 && count(/"/g) % 2 === 0;
}

/** Marks stand for all the text since the last ones, be it several sentences. */
function withSharedMarks(sentences: Clause[][]): Sentence[] {
  let following: string[] = [];
  return sentences
    .reverse()
    .map((clauses) => {
      const [first] = clauses;
      const leadsOn = first?.ids.length === 0 && following.length > 0;
      if (leadsOn) first.ids = following;
      following = first?.ids ?? [];
      return { clauses, leadsOn };
    })
    .reverse();
}

export function isFragment(text: string): boolean {
  return text.length < 16 && termsOf(text).length === 0;
}

/** The cells of a table's row, with the pipes within them escaped. */
export function cellsOf(row: string): string[] {
  const masked = maskForMarks(row);
  return replaceMasked(row, masked, /\\?\|/g, (pipe) => (pipe === '|' ? '\n' : pipe))
    .replace(/^\n|\n$/g, '')
    .split('\n')
    .map((cell) => escapePipes(cell.trim()));
}

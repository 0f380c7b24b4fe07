import { HIDDEN, maskAtoms, replaceMasked } from '../../markdown/mask';
import { flatMap } from '../../util/lists';
import { matchesOf } from '../../util/strings';

const ID = '\\^?[a-z]{1,2}\\d{1,5}';
const IDS = `${ID}(?: ?[-–] ?[a-z]{0,2}\\d{1,5})?`;
export const ID_LIST = ` ?${IDS}(?:(?:[,;，、،] ?| and | )${IDS}){0,200} ?`;

/** A citation, in the spellings that models use: `[a1, b2]`, `[a1-a3]`, `[^a1]`, `【a1】`. */
export const CITATION = new RegExp(`[[［【]${ID_LIST}[\\]］】]`, 'gi');

const SPACED_CITATION = new RegExp(` ?${CITATION.source}`, 'gi');

/** Where a passage goes as it is: `{{a2}}`. */
export const PLACEMENT = new RegExp(`\\{\\{${ID_LIST}\\}\\}`, 'gi');

/** No note is sent with more passages, so a longer range is not worth spelling out. */
const LONGEST_RANGE = 2000;

/** The ids in a citation or placement, with ranges spelled out. */
export function idsIn(citation: string): string[] {
  const found = matchesOf(/([a-z]+)(\d+)(?: ?[-–] ?([a-z]*)(\d+))?/g, citation.toLowerCase());
  return flatMap(found, ([, note = '', first = '', lastNote, last]) => {
    if (last === undefined) return [note + first];
    const length = Number(last) - Number(first) + 1;
    if ((lastNote && lastNote !== note) || length < 1 || length > LONGEST_RANGE) {
      return [note + first, (lastNote || note) + last];
    }
    return Array.from({ length }, (_, offset) => `${note}${Number(first) + offset}`);
  });
}

/** Hides all in which brackets are no citation: code, links, and whatever is escaped. */
export function maskForCitations(text: string): string {
  return maskAtoms(text).replace(/\\[[{［【]|\[[^[\]\n]*\](?=\()/g, (found) =>
    HIDDEN.repeat(found.length),
  );
}

export interface CitedText {
  /** As the model wrote it. */
  written: string;
  /** The same, as `maskForCitations` gives it. */
  masked: string;
  /** Without its citations. */
  text: string;
  ids: string[];
}

export function readCitations(written: string): CitedText {
  const masked = maskForCitations(written);
  const citations: string[] = [];
  const text = replaceMasked(written, masked, SPACED_CITATION, (citation) => {
    citations.push(citation);
    return '';
  });
  return { written, masked, text: text.trim(), ids: flatMap(citations, idsIn) };
}

/** Whether a text has more than citations and punctuation. */
export function hasWords(text: string): boolean {
  return /[\p{L}\p{N}]/u.test(text.replace(CITATION, ''));
}

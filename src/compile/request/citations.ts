import { HIDDEN, maskAtoms, replaceMasked } from '../../markdown/mask';

const ID = '\\^?[a-z]{1,2}\\d{1,5}';
const IDS = `${ID}(?: ?[-–] ?[a-z]{0,2}\\d{1,5})?`;
const LIST = ` ?${IDS}(?:(?:[,;，、،] ?| and | )${IDS}){0,200} ?`;

/** A citation mark, in the spellings that models use: `[a1, b2]`, `[a1-a3]`, `[^a1]`, `【a1】`. */
export const CITATION = new RegExp(`[[［【]${LIST}[\\]］】]`, 'gi');

const SPACED_MARK = new RegExp(` ?${CITATION.source}`, 'gi');

/** Where an exhibit goes: `{{a2}}`. */
export const PLACEMENT = new RegExp(`\\{\\{${LIST}\\}\\}`, 'gi');

/** No note is sent with more passages, so a longer range is not worth spelling out. */
const LONGEST_RANGE = 2000;

/** The ids in a mark or placement, with ranges spelled out. */
export function idsIn(mark: string): string[] {
  const found = mark.toLowerCase().matchAll(/([a-z]+)(\d+)(?: ?[-–] ?([a-z]*)(\d+))?/g);
  return [...found].flatMap(([, note = '', first = '', lastNote, last]) => {
    if (last === undefined) return [note + first];
    const length = Number(last) - Number(first) + 1;
    if ((lastNote && lastNote !== note) || length < 1 || length > LONGEST_RANGE) {
      return [note + first, (lastNote || note) + last];
    }
    return Array.from({ length }, (_, offset) => `${note}${Number(first) + offset}`);
  });
}

/** Hides all in which a mark is not a mark: code, links, and whatever is escaped. */
export function maskForMarks(text: string): string {
  return maskAtoms(text).replace(/\\[[{［【]|\[[^[\]\n]*\](?=\()/g, (found) =>
    HIDDEN.repeat(found.length),
  );
}

/** Separates a text from its marks. */
export function takeMarks(marked: string): { text: string; ids: string[] } {
  if (marked.search(CITATION) < 0) return { text: marked.trim(), ids: [] };
  const ids: string[][] = [];
  const text = replaceMasked(marked, maskForMarks(marked), SPACED_MARK, (mark) => {
    ids.push(idsIn(mark));
    return '';
  });
  return { text: text.trim(), ids: ids.flat() };
}

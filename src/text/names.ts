import { foldCase, isPlainLatin, matchesOf } from '../util/strings';
import { UNSPACED, wordsOf } from './terms';

const WORD = new RegExp(`[${UNSPACED}]|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}])+`, 'gu');
const ASCII_WORD = /[A-Za-z\d]+/g;
const CAPITAL = /^\p{Lu}/u;

interface Entry<T> {
  value: T;
  /** "Heron" is a name where "heron" is a bird. */
  needsCapital: boolean;
}

/** Finds things in texts by their names. A name that two things share finds neither. */
export class NameIndex<T> {
  private readonly entries = new Map<string, Entry<T> | 'shared'>();
  private readonly beginnings = new Set<string>();

  add(name: string, value: T): void {
    const words = foldedWords(name);
    if (words.join('').length < 2 || wordsOf(name).length === 0 || !/\p{L}/u.test(name)) return;
    const key = words.join(' ');
    const known = this.entries.get(key);
    const needsCapital = words.length === 1 && CAPITAL.test(name);
    if (!known) this.entries.set(key, { value, needsCapital });
    else if (known === 'shared' || known.value !== value) this.entries.set(key, 'shared');
    else known.needsCapital &&= needsCapital;
    words.forEach((_, i) => this.beginnings.add(words.slice(0, i + 1).join(' ')));
  }

  /** The thing with exactly this name. */
  get(name: string): T | undefined {
    const entry = this.entries.get(foldedWords(name).join(' '));
    return typeof entry === 'object' ? entry.value : undefined;
  }

  /** The things that a text names, in order. The longest name at each place counts. */
  namedIn(text: string): Set<T> {
    const named = new Set<T>();
    if (this.entries.size === 0) return named;
    const words = foldedWords(text);
    let written: RegExpExecArray[] | undefined;
    const asWritten = (at: number) => (written ??= matchesOf(WORD, text))[at];
    for (let start = 0; start < words.length; start++) {
      let longest: { entry: Entry<T> | 'shared'; end: number } | undefined;
      for (let end = start, key = ''; end < words.length; end++) {
        key += (key && ' ') + (words[end] ?? '');
        if (!this.beginnings.has(key)) break;
        const entry = this.entries.get(key);
        if (entry) longest = { entry, end };
      }
      if (!longest) continue;
      const { entry, end } = longest;
      if (entry !== 'shared' && (!entry.needsCapital || standsAlone(text, asWritten(start)))) {
        named.add(entry.value);
      }
      start = end;
    }
    return named;
  }
}

function foldedWords(text: string): string[] {
  if (isPlainLatin(text)) return text.toLowerCase().match(ASCII_WORD) ?? [];
  return (text.match(WORD) ?? []).map(foldCase);
}

/** Whether a word is a name by itself, and not the start of a longer one such as "Heron Wharf". */
function standsAlone(text: string, word: RegExpExecArray | undefined): boolean {
  if (!word || !CAPITAL.test(word[0])) return false;
  const end = word.index + word[0].length;
  return !/^ \p{Lu}\p{Ll}/u.test(text.slice(end, end + 3));
}

const WORD = /\p{L}+(?:-\p{L}+)*/gu;
const HYPHEN = /[-\u00AD\u2010]$/;
const UNSPACED = /[\u3000-\u30FF\u3400-\u9FFF\uFF00-\uFFEF]/;

/** TeX draws an accent apart from its letter, just before it. */
const ACCENTS: Record<string, string> = {
  '´': '\u0301',
  '¨': '\u0308',
  ˆ: '\u0302',
  '˜': '\u0303',
  ˇ: '\u030C',
  '¸': '\u0327',
};

/** Adds the words of a line to those that a document uses, apart from any that are cut. */
export function addWords(words: Set<string>, line: string, above: string): void {
  const found = line.toLowerCase().match(WORD) ?? [];
  const whole = found.slice(HYPHEN.test(above) ? 1 : 0, HYPHEN.test(line) ? -1 : undefined);
  for (const word of whole) words.add(word);
}

/** Lines as one text, with the words mended that line ends broke. */
export function joinLines(lines: string[], words: ReadonlySet<string>): string {
  const ended = lines.map((line, index) => {
    const next = lines[index + 1] ?? '';
    if (UNSPACED.test(line.slice(-1)) && UNSPACED.test(next.charAt(0))) return line;
    const lastWord = line.slice(line.lastIndexOf(' ') + 1);
    if (/\S[/–]$/.test(lastWord)) return line;
    if (lastWord.length < 2 || !HYPHEN.test(lastWord)) return `${line} `;
    const isBreak = next !== '' && breaksWord(lastWord, next, words);
    return line.slice(0, -1) + (isBreak ? '' : '-');
  });
  return ended
    .join('')
    .replace(/([´¨ˆ˜ˇ¸]) ?(\p{L})/gu, (found, accent: string, letter: string) => {
      const composed = (letter.replace('ı', 'i') + ACCENTS[accent]).normalize();
      return composed.length === 1 && !found.startsWith('´s') ? composed : found;
    })
    .replaceAll('\u00AD', '')
    .trim();
}

/** Whether a hyphen only marks the break. The rest of the document shows how a word is spelled. */
function breaksWord(lastWord: string, next: string, words: ReadonlySet<string>): boolean {
  if (lastWord.endsWith('\u00AD')) return true;
  const head = /^\P{L}?(\p{L}+).$/u.exec(lastWord)?.[1]?.toLowerCase();
  const tail = /^\p{Ll}+/u.exec(next)?.[0];
  if (!head || !tail || words.has(`${head}-${tail}`)) return false;
  return words.has(head + tail) || !words.has(head) || !words.has(tail);
}

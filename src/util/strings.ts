export interface Range {
  from: number;
  to: number;
}

export interface Edit extends Range {
  text: string;
}

/** Sorted by where they start. Most lists already are, and sorting allocates. */
export function inOrder<T extends Range>(ranges: T[]): T[] {
  const isSorted = ranges.every(({ from }, i) => i === 0 || (ranges[i - 1]?.from ?? 0) <= from);
  return isSorted ? ranges : [...ranges].sort((a, b) => a.from - b.from);
}

/** Applies edits to `text`, or to a part of it. An edit that overlaps an earlier one is dropped. */
export function applyEdits(text: string, edits: Edit[], within?: Range): string {
  let result = '';
  let position = within?.from ?? 0;
  for (const edit of inOrder(edits)) {
    if (edit.from < position) continue;
    result += text.slice(position, edit.from) + edit.text;
    position = edit.to;
  }
  return result + text.slice(position, within?.to);
}

/** An `indexOf` that remembers, so that many openers without a closer cost one search. */
export function finder(text: string): (needle: string, from: number) => number {
  const searches = new Map<string, { from: number; found: number }>();
  return (needle, from) => {
    const last = searches.get(needle);
    if (last && last.from <= from && (last.found < 0 || last.found >= from)) return last.found;
    const found = text.indexOf(needle, from);
    searches.set(needle, { from, found });
    return found;
  };
}

export function matchAt(sticky: RegExp, text: string, position: number): RegExpExecArray | null {
  sticky.lastIndex = position;
  return sticky.exec(text);
}

/**
 * All matches of a global pattern. `matchAll` copies the pattern on each call, which on a short
 * text costs more than the search.
 */
export function matchesOf(pattern: RegExp, text: string): RegExpExecArray[] {
  const matches = [];
  for (let match = matchAt(pattern, text, 0); match; match = pattern.exec(text)) {
    matches.push(match);
    if (match[0] === '')
      pattern.lastIndex += (text.codePointAt(match.index) ?? 0) > 0xffff && pattern.unicode ? 2 : 1;
  }
  return matches;
}

export function lineStart(text: string, position: number): number {
  return position === 0 ? 0 : text.lastIndexOf('\n', position - 1) + 1;
}

export function withoutBom(text: string): string {
  return text.replace(/^\uFEFF/, '');
}

/** Without a byte order mark, and with `\n` line ends. */
export function withPlainLineEnds(text: string): string {
  return text.replace(/^\uFEFF+/, '').replace(/\r\n?/g, '\n');
}

/** Joins the lines with spaces. Other white space stays as it is. */
export function oneLine(text: string): string {
  if (!/[\n\r\u2028\u2029]/.test(text)) return text.trim();
  return text.replace(/\s+/g, (space) => (/[\n\r\u2028\u2029]/.test(space) ? ' ' : space)).trim();
}

/** The start of a text, on one line. */
export function clip(text: string, length: number): string {
  const line = text.slice(0, length * 2).replace(/\s+/g, ' ');
  if (line.length <= length) return line;
  return `${line.slice(0, length).replace(/ \S{0,20}$|[\uD800-\uDBFF]$/, '')}…`;
}

/** Escapes the pipes that would end a table cell. */
export function escapePipes(text: string): string {
  return text.replace(/\\?\|/g, '\\|');
}

/** The last part of a path, without `.md`. */
export function noteName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1).replace(/\.md$/i, '');
}

export function folderOf(path: string): string {
  return path.slice(0, Math.max(0, path.lastIndexOf('/')));
}

/** The folders above a path, innermost first. */
export function foldersAbove(path: string): string[] {
  const folder = folderOf(path);
  return folder === '' ? [] : [folder, ...foldersAbove(folder)];
}

/**
 * Whether a text is ASCII, apart from a few common signs that are no letters or digits. Such text,
 * which is most, needs no normalising and none of the slow Unicode classes.
 */
export function isPlainLatin(text: string): boolean {
  return !/[^\t\n\r -~¶–—‘’“”\uE000]/.test(text);
}

/** The form in which Obsidian compares names. */
export function foldCase(name: string): string {
  return name.normalize('NFC').toLowerCase();
}

/** Whether decoded text is really some other data. A stray control character does not make it so. */
export function isBinary(text: string): boolean {
  const length = Math.min(text.length, 4096);
  let controls = 0;
  for (let i = 0; i < length; i++) {
    const code = text.charCodeAt(i);
    // Tabs, line ends and the escapes of pasted terminal output are text.
    if (code < 9 || (code > 13 && code < 27)) controls++;
  }
  return controls > Math.max(2, length / 50);
}

/** Orders by code units, which is the same on every device. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : a > b ? 1 : 0;
}

import { parseMarkdown } from '../../markdown/markdown';
import { findUrls, HIDDEN, mask } from '../../markdown/mask';
import { hasSentenceEnd } from '../../text/sentences';
import { UNSPACED, wordsOf } from '../../text/terms';
import { memoized } from '../../util/once';
import {
  applyEdits,
  type Edit,
  foldCase,
  isPlainLatin,
  matchesOf,
  type Range,
} from '../../util/strings';

interface Target {
  path: string;
  /** A title of one word means something else in another room. */
  generic: boolean;
  /** Unless it names a subject, and is written as a name: "Heron", but not "heron". */
  isSubject?: boolean;
}

export interface LinkTargets {
  /**
   * The pages of each title, by room. A title is its tokens' keys, one after the other. Every
   * start of a title has an entry too, so that one pass over a text finds them all.
   */
  titles: Map<string, Map<string | undefined, Target>>;
  /** The room of each page, by path. One that spans rooms has none. */
  rooms: Map<string, string | undefined>;
}

interface Prose extends Range {
  inTable: boolean;
}

const CONTAINERS = /^(?:Document|BulletList|OrderedList|ListItem|Table)$/;
const TEXT_BLOCKS = /^(?:Paragraph|TableHeader|TableRow)$/;
const HTML_TAG = /<\/?[a-z][\w-]*[\s/>]/i;
/** Whatever stands in brackets is a link or a footnote, or would become one around ours. */
const RUN = new RegExp(`\\[[^[\\]]*\\]|([^${HIDDEN}[\\n]+)`, 'g');

const LETTER = `(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]`;
/** A word, with whatever joins it into a name such as `git-stash` or `app.js`, or one character. */
const TOKEN = new RegExp(`(?:${LETTER})+(?:[-_./@\\\\](?:${LETTER})+)*[+#]*|[^ \\t]`, 'gu');
const LATIN_TOKEN = /[a-z\d]+(?:[-_./@\\][a-z\d]+)*[+#]*|[^ \t]/gi;
const UNSPACED_WORD = new RegExp(`^[${UNSPACED}]{1,3}$`, 'u');
/** What a label cannot hold or would show differently. */
const UNFIT_LABEL = /[[\]|\\`*<>$]|%%|==|~~/;
const UNLINKABLE_PATH = /[[\]|#^]|%%/;
/** Before a word, these make it a tag, a path or a flag, or would turn its link into an embed. */
const BINDS_NEXT = /[#@/\\!^$.&[-]/;
const LABELLED_LINK = /\[\[[^[\]|\n]*\|([^[\]\n]*)\]\]/g;

export function linkTargetsOf(
  pages: { path: string; title: string; room?: string; isSubject?: boolean }[],
): LinkTargets {
  const titles: LinkTargets['titles'] = new Map();
  for (const { path, title, room, isSubject } of [...pages].sort((a, b) =>
    a.path < b.path ? -1 : 1,
  )) {
    const empty = [...title].length < 2 || wordsOf(title).length === 0 || !/\p{L}/u.test(title);
    if (empty || UNLINKABLE_PATH.test(path)) continue;
    const keys = tokenize(title).map(([token]) => keyOf(token));
    const generic =
      keys.filter((key) => wordsOf(key).length > 0).length < 2 || UNSPACED_WORD.test(title);
    let start = '';
    for (const key of keys) {
      start += key;
      if (!titles.has(start)) titles.set(start, new Map());
    }
    if (!titles.get(start)?.has(room)) titles.get(start)?.set(room, { path, generic, isSubject });
  }
  return { titles, rooms: new Map(pages.map(({ path, room }) => [path, room])) };
}

/**
 * Links each other page's title, where it first stands, in the sections of the page at the path `self`.
 * The labels are all that `unlinkTitles` needs to give the text back.
 */
export function linkTitles(
  texts: string[],
  targets: LinkTargets,
  self: string,
): { texts: string[]; labels: string[] } {
  const room = targets.rooms.get(self);
  const taken = new Set(
    texts.flatMap((text) => [...text.matchAll(LABELLED_LINK)].map((m) => m[1])),
  );
  const linked = new Set([self]);
  const labels: string[] = [];

  const linkText = (text: string) => {
    const edits: Edit[] = [];
    for (const run of proseRanges(text)) {
      for (const { target, from, to } of titlesIn(text, run, targets, room)) {
        const label = text.slice(from, to);
        if (linked.has(target.path) || taken.has(label)) continue;
        if (UNFIT_LABEL.test(label) || hasSentenceEnd(label)) continue;
        linked.add(target.path);
        labels.push(label);
        const address = target.path.replace(/\.md$/, '');
        edits.push({ from, to, text: `[[${address}${run.inTable ? '\\|' : '|'}${label}]]` });
      }
    }
    return applyEdits(text, edits);
  };
  return { texts: texts.map(linkText), labels };
}

/** Undoes `linkTitles`, wherever the links lead by now. */
export function unlinkTitles(text: string, labels: string[]): string {
  const placed = new Set(labels);
  return text.replace(LABELLED_LINK, (link, label: string) =>
    placed.delete(label) ? label : link,
  );
}

/**
 * The runs of plain running text, in order. Headings, quotations, callouts, code, math, links,
 * addresses and paragraphs that hold HTML are left out.
 */
function proseRanges(markdown: string): Prose[] {
  const { tree, tokens } = parseMarkdown(markdown);
  const withoutTokens = mask(markdown, tokens);
  const masked = mask(withoutTokens, findUrls(withoutTokens));
  const runs: Prose[] = [];
  tree.iterate({
    enter({ name, from, to }) {
      if (!TEXT_BLOCKS.test(name)) return CONTAINERS.test(name);
      const block = masked.slice(from, to);
      if (HTML_TAG.test(block)) return false;
      for (const { 1: run, index } of matchesOf(RUN, block)) {
        const start = from + index;
        if (run) runs.push({ from: start, to: start + run.length, inTable: name !== 'Paragraph' });
      }
      return false;
    },
  });
  return runs;
}

/** The longest title at each place, without overlaps. */
function* titlesIn(text: string, run: Range, { titles }: LinkTargets, room: string | undefined) {
  const tokens = tokenize(text.slice(run.from, run.to));
  let done = 0;
  for (let start = 0; start < tokens.length; start++) {
    const from = run.from + (tokens[start]?.index ?? 0);
    let found: { target: Target; from: number; to: number } | undefined;
    for (let i = start, key = '', token = tokens[i]; token; token = tokens[++i]) {
      key += keyOf(token[0]);
      const pages = titles.get(key);
      if (!pages) break;
      const to = run.from + token.index + token[0].length;
      const target = pickTarget(pages, room, standsAsName(text, from, to));
      // Markdown would read a bracket straight after the link as its address.
      if (target && text.charAt(to) !== '(') found = { target, from, to };
    }
    if (!found || from < done || BINDS_NEXT.test(text.charAt(from - 1))) continue;
    done = found.to;
    yield found;
  }
}

/** The page in this room, or else the only other one, if its title is specific enough. */
function pickTarget(
  pages: Map<string | undefined, Target>,
  room: string | undefined,
  isName: boolean,
): Target | undefined {
  const local = room === undefined ? undefined : pages.get(room);
  if (local) return local;
  const only = pages.get(undefined) ?? (pages.size === 1 ? [...pages.values()][0] : undefined);
  return only?.generic && !(only.isSubject && isName) ? undefined : only;
}

/** Whether a word is not in lower case, and does not start a longer name such as "Heron Wharf". */
function standsAsName(text: string, from: number, to: number): boolean {
  return !/\p{Ll}/u.test(text.charAt(from)) && !/^ \p{Lu}\p{Ll}/u.test(text.slice(to, to + 3));
}

function tokenize(text: string): RegExpExecArray[] {
  return matchesOf(isPlainLatin(text) ? LATIN_TOKEN : TOKEN, text);
}

/** It ends in a space, which sets it apart from the next. */
const keyOf = memoized({ count: 10_000, length: 40 }, (token) => `${folded(token)} `);

/** Folds case and regular plurals. A stemmer would go too far: "general" is not "generator". */
function folded(token: string): string {
  const word = foldCase(token);
  if (word.length < 4 || word === 'news' || !/(?:ie|s|[sxh]e)$/.test(word)) return word;
  return word
    .replace(/ies?$/, 'y')
    .replace(/(ss|x|ch|sh)es?$/, '$1')
    .replace(/([^su])s$/, '$1');
}

import { maskLiterals, replaceMasked, ZERO_WIDTH } from '../../markdown/mask';
import type { Source } from '../../sources/note';
import { flatMap, ranked } from '../../util/lists';
import { endsWithColon } from '../analysis';
import {
  CITATION,
  type CitedText,
  hasWords,
  idsIn,
  maskForCitations,
  PLACEMENT,
  readCitations,
} from '../request/citations';
import { respeller } from './respell';

type RawItem = { text: string } & (
  | { kind: 'part' | 'placement' | 'paragraph' }
  | { kind: 'heading'; level: number }
  /** A list's entry. It has a number if the list is ordered. */
  | { kind: 'entry'; indent: number; number?: number }
  /** Its first line is the header. */
  | { kind: 'table' }
  /** Typed code or display math, without its fences. */
  | { kind: 'fence' }
  /** A footnote's or a link's definition. */
  | { kind: 'definition' }
);

/** One block of a reply, as yet unchecked. */
export type ReplyItem = RawItem & CitedText;

/** What a reply says for one part of its request. */
export interface ParsedPart {
  ids: Map<string, Source>;
  items: ReplyItem[];
}

const THINKING = '(?:think|thinking|thought|reasoning|scratchpad)';
const HIDDEN_TEXT_DELIMITER = new RegExp(`</?${THINKING}>|<!--|-->|%%`, 'gi');
const PART = /^(?:#+ *|[=*-]+ *)?(?:<\/?part\b[^<>]*>|part \d+(?: *[:.])?[ =*-]*$)/i;
const HEADING = /^(#{1,6})[ \t]+(.*)/;
const BOLD_LINE = /^(\*\*|__)([^*_[\]]{0,80}[^*_[\].!。:：])[:：]?\1[:：]?$/;
const CITED_END = new RegExp(`(?:[.。 ]${CITATION.source}|^${PLACEMENT.source})[.。]?$`, 'i');
const ENTRY = /^(?:[-*+•]|(\d{1,9})[.)])[ \t]+(.*)/;
const FENCE = /^(`{3,}(?=[^`]*$)|~{3,}|\$\$$|\\\[$)[ \t]*(\S*)/;
const RULE = /^(?:[-*_=] *){3,}$/;
const DELIMITER_ROW = /^(?=.*\|)(?=.*-)[|:\- \t]+$/;
const DEFINITION = /^\[(?:\^[^\]]*\]:|[^\]]*\]: *<?\w+:\/\/\S*$)/;
const CALLOUT = /^\[![\w-]+\][+-]? */;

/**
 * Gives each item of a reply to the part whose ids it cites, since the model's own part tags may be
 * wrong or missing. An item without ids, such as a heading, goes with the next one that has some.
 */
export function parseReply(reply: string, ids: Map<string, Source>[]): ParsedPart[] {
  const parts = ids.map((own): ParsedPart => ({ ids: own, items: [] }));
  const partOf = new Map(flatMap(parts, (part) => [...part.ids.keys()].map((id) => [id, part])));
  let [current] = parts;
  const waiting: ReplyItem[] = [];
  const flush = () => {
    for (const item of waiting.splice(0)) current?.items.push(item);
  };
  for (const item of shareCitations(readItems(reply, respeller(ids)).map(withCitations), partOf)) {
    if (item.kind === 'part') flush();
    waiting.push(item);
    const [mostCited] = ranked(flatMap(item.ids, (id) => partOf.get(id) ?? []));
    if (!mostCited) continue;
    current = mostCited[0];
    flush();
  }
  flush();
  return parts;
}

function isOnlyCitations(kind: RawItem['kind'], text: string): boolean {
  return kind === 'paragraph' && /^[[［【]/.test(text) && !hasWords(text);
}

/**
 * Models also cite a whole block at once: on a line after it, or at its introduction or heading.
 * Each paragraph, entry and row without citations of its own then takes those.
 */
function shareCitations(items: ReplyItem[], known: Map<string, unknown>): ReplyItem[] {
  const shared: ReplyItem[] = [];
  /** The cited items that the next one may stand under, outermost first. */
  let above: ReplyItem[] = [];
  const depthOf = (item: ReplyItem) =>
    item.kind === 'entry'
      ? item.indent
      : item.kind === 'table'
        ? 0
        : item.kind === 'heading'
          ? -2
          : -1;
  for (const item of items) {
    const ids = item.ids.filter((id) => known.has(id));
    if (isOnlyCitations(item.kind, item.written)) {
      let at = shared.length;
      while (isListed(shared[at - 1])) at--;
      if (at === shared.length || endsWithColon(shared[at - 1]?.text ?? '')) at--;
      const block = shared.splice(Math.max(0, at));
      // An id that no text takes is still a placement.
      const cited = block.map((each) => withIds(each, ids));
      shared.push(...cited, ...(cited.some((each, i) => each !== block[i]) ? [] : [item]));
    } else if (item.kind === 'placement' || item.kind === 'fence') {
      shared.push(item);
    } else {
      above = above.filter((each) => item.kind !== 'part' && depthOf(each) < depthOf(item));
      const mayInherit = item.ids.length === 0 || item.kind === 'table';
      shared.push(mayInherit ? withIds(item, above.at(-1)?.ids ?? []) : item);
      if (ids.length > 0) above.push(item);
    }
  }
  return shared;
}

function isListed(item: ReplyItem | undefined): boolean {
  return item?.kind === 'entry' || item?.kind === 'table';
}

/** Adds a citation to the end of a paragraph, an entry or each row, unless one stands there. */
function withIds(item: ReplyItem, ids: string[]): ReplyItem {
  if (ids.length === 0 || (item.kind !== 'paragraph' && !isListed(item))) return item;
  const lines = item.written.split('\n').map((line, row) => {
    const isCited =
      item.kind === 'table'
        ? row === 0 || readCitations(line).ids.length > 0
        : CITED_END.test(line);
    return isCited ? line : `${line} [${ids.join(', ')}]`;
  });
  const written = lines.join('\n');
  return written === item.written ? item : { ...item, ...readCitations(written) };
}

function withCitations(item: RawItem): ReplyItem {
  const { kind, text } = item;
  if (kind !== 'placement' && kind !== 'fence' && kind !== 'definition')
    return Object.assign(item, readCitations(text));
  return { written: text, masked: text, ids: kind === 'placement' ? idsIn(text) : [], ...item };
}

/**
 * Reads a reply line by line. A Markdown parser would let one stray fence or tag swallow all the
 * rest, and the reply need not be well formed.
 */
function readItems(reply: string, respell: (line: string) => string): RawItem[] {
  const lines = cleanReply(reply).split('\n');
  const items: RawItem[] = [];
  const unclosed = new Set<string>();
  const boldLevel = lines.some((line) => line.startsWith('## ')) ? 3 : 2;
  /** The item that the next line continues. */
  let open: RawItem | undefined;

  for (let at = 0; at < lines.length; at++) {
    const raw = lines[at] ?? '';
    const line = bare(raw);
    const [, fence, info = ''] = FENCE.exec(line) ?? [];
    if (fence) {
      open = undefined;
      if (unclosed.has(fence) || isWrapping(lines, at, info, respell)) continue;
      const closer = fence === '\\[' ? '\\]' : fence;
      let end = at + 1;
      while (end < lines.length && bare(lines[end] ?? '') !== closer) end++;
      if (end === lines.length) {
        unclosed.add(fence);
      } else {
        items.push({ kind: 'fence', text: lines.slice(at + 1, end).join('\n') });
        at = end;
      }
    } else if (line === '' || RULE.test(line)) {
      open = undefined;
    } else if (line.includes('|') && DELIMITER_ROW.test(bare(lines[at + 1] ?? ''))) {
      items.push((open = { kind: 'table', text: line }));
      at++;
    } else if (open?.kind === 'table' && line.includes('|')) {
      open.text += `\n${respell(line)}`;
    } else {
      for (const item of itemsOfLine(line, indentOf(raw), boldLevel, respell)) {
        if (
          item.kind === 'paragraph' &&
          !isOnlyCitations(item.kind, item.text) &&
          (open?.kind === 'paragraph' || open?.kind === 'entry')
        ) {
          open.text += ` ${item.text}`;
        } else {
          items.push((open = item));
        }
      }
    }
  }
  return items;
}

/** Whether a fence only wraps the reply or a part of it: what follows is no code. */
function isWrapping(
  lines: string[],
  at: number,
  info: string,
  respell: (line: string) => string,
): boolean {
  if (/^(?:markdown|md)$/i.test(info)) return true;
  let isEmpty = true;
  for (let next = at + 1; next < lines.length && !FENCE.test(bare(lines[next] ?? '')); next++) {
    const line = bare(lines[next] ?? '');
    if (PART.test(line) || CITED_END.test(respell(line))) return true;
    isEmpty &&= line === '';
  }
  return isEmpty && !info;
}

function itemsOfLine(
  line: string,
  indent: number,
  boldLevel: number,
  respell: (line: string) => string,
): RawItem[] {
  const [part] = PART.exec(line) ?? [];
  if (part) {
    const rest = line.slice(part.length).trim();
    return [{ kind: 'part', text: part }, ...(rest ? withPlacements(respell(rest)) : [])];
  }
  const [, hashes, title = ''] = HEADING.exec(line) ?? [];
  if (hashes)
    return [
      {
        kind: 'heading',
        level: hashes.length,
        text: respell(title).replace(/^\d\d?[.)] | #+$/g, ''),
      },
    ];
  const [, , bold] = BOLD_LINE.exec(line) ?? [];
  if (bold && respell(line) === line) return [{ kind: 'heading', level: boldLevel, text: bold }];
  if (DEFINITION.test(line)) return [{ kind: 'definition', text: line }];

  const entry = ENTRY.exec(line);
  const [first, ...others] = withPlacements(respell(entry ? (entry[2] ?? '') : line));
  if (!first) return [];
  if (!entry || first.kind !== 'paragraph') return [first, ...others];
  return [
    { kind: 'entry', text: first.text, indent, number: entry[1] ? Number(entry[1]) : undefined },
    ...others,
  ];
}

/** A placement belongs on a line of its own, but is also taken from within one. */
function withPlacements(text: string): RawItem[] {
  const placements: RawItem[] = [];
  const rest = text.includes('{{')
    ? replaceMasked(text, maskForCitations(text), PLACEMENT, (placement) => {
        placements.push({ kind: 'placement', text: placement });
        return '';
      }).trim()
    : text;
  const isText = placements.length === 0 || hasWords(rest);
  return isText && rest ? [{ kind: 'paragraph', text: rest }, ...placements] : placements;
}

/** A line without its indent, quote marks or callout type. */
function bare(line: string): string {
  return line
    .replace(/^[\s>]+/, '')
    .replace(CALLOUT, '')
    .trimEnd();
}

function indentOf(line: string): number {
  return (/^[ \t>]*/.exec(line)?.[0] ?? '').replaceAll('\t', '    ').length;
}

/** A reply without its wrapping: thinking, comments and front matter. */
function cleanReply(reply: string): string {
  const text = reply.replace(/\r\n?/g, '\n').replaceAll(ZERO_WIDTH, '');
  return withoutHiddenText(text)
    .trim()
    .replace(/^---\n(?:[\w-]+:.*\n(?:[ -] .*\n)*)+---$/m, '');
}

function withoutHiddenText(text: string): string {
  if (text.search(HIDDEN_TEXT_DELIMITER) < 0) return text;
  // Line by line, since a fence in the thinking may never be closed.
  const masked = text.split('\n').map(maskLine).join('\n');
  let kept = '';
  let from = 0;
  let closer: string | undefined;
  for (const { 0: found, index } of masked.matchAll(HIDDEN_TEXT_DELIMITER)) {
    const delimiter = found.toLowerCase();
    const end = index + found.length;
    if (closer) {
      if (delimiter === closer) [closer, from] = [undefined, end];
    } else if (delimiter.startsWith('</')) {
      // Some servers put the opening tag in the prompt, so the reply starts within the thinking.
      [kept, from] = ['', end];
    } else if (delimiter !== '-->' && (delimiter !== '%%' || closesSoon(masked, end))) {
      kept += text.slice(from, index);
      from = index;
      closer = delimiter === '<!--' ? '-->' : delimiter.replace('<', '</');
    }
  }
  if (!closer) return kept + text.slice(from);
  // Thinking that never ends is all thinking. A comment that never ends is only text.
  return closer.startsWith('</') ? kept : kept + text.slice(from);
}

/** A stray `%%` must not pair up with another one, paragraphs further on. */
function closesSoon(masked: string, from: number): boolean {
  const next = masked.indexOf('%%', from);
  return next >= 0 && !masked.slice(from, next).includes('\n\n');
}

/** The sign before the line keeps it from being read as a code block. */
function maskLine(line: string): string {
  return maskLiterals(`¶ ${line}`).slice(2);
}
